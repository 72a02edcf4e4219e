// 64-bit indices, copied into a type that the other kernels read.
#pragma once

#include <cstdint>
#include <limits>

namespace waypost::costs {

inline constexpr int kNarrowingThreads = 256;
inline constexpr int kNarrowedByThread = 8;  ///< Its loads in flight.
inline constexpr int kNarrowedByBlock = kNarrowingThreads * kNarrowedByThread;

/// An index that does not fit, or is negative, becomes the type's largest.
template <class Index>
__global__ void __launch_bounds__(kNarrowingThreads)
    narrow_indices(const std::uint64_t* __restrict__ wide, std::int64_t size,
                   Index* __restrict__ copy) {
  constexpr std::uint64_t kLargest = std::numeric_limits<Index>::max();
  for (std::int64_t first = blockIdx.x * kNarrowedByBlock + threadIdx.x; first < size;
       first += gridDim.x * kNarrowedByBlock) {
    std::uint64_t loaded[kNarrowedByThread];
#pragma unroll
    for (int turn = 0; turn < kNarrowedByThread; ++turn) {
      const std::int64_t at = first + turn * kNarrowingThreads;
      loaded[turn] = at < size ? wide[at] : 0;
    }
#pragma unroll
    for (int turn = 0; turn < kNarrowedByThread; ++turn) {
      const std::int64_t at = first + turn * kNarrowingThreads;
      if (at < size) copy[at] = loaded[turn] < kLargest ? loaded[turn] : kLargest;
    }
  }
}

}  // namespace waypost::costs
