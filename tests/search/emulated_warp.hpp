// CUDA's warp primitives on the CPU, so that gpu/search/warp.cuh is tested where there is no GPU.
// Each lane is a fiber that runs alone until its next primitive. The lanes take turns from either
// end, which shows up a missing barrier.
#pragma once

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <vector>

inline struct { unsigned x; } threadIdx;

namespace waypost::gpu {

class EmulatedWarp {
 public:
  enum class Primitive { none, barrier, ballot, shuffle, reduce };
  using Values = std::array<std::int64_t, 32>;

  /// Throws if the lanes part ways.
  static void run(const std::function<void()>& body) {
    body_ = &body;
    for (int lane = 0; lane < kSize; ++lane) {
      ucontext_t& fiber = fibers_[lane];
      getcontext(&fiber);
      fiber.uc_stack = {.ss_sp = &stacks_[lane * kStackBytes], .ss_size = kStackBytes};
      fiber.uc_link = &scheduler_;
      makecontext(&fiber, run_lane, 0);
    }
    backwards_ = !backwards_;
    do {
      for (int turn = 0; turn < kSize; ++turn) {
        threadIdx.x = backwards_ ? kSize - 1 - turn : turn;
        swapcontext(&scheduler_, &fibers_[threadIdx.x]);
      }
      if (std::ranges::count(waiting_, waiting_[0]) != kSize) {
        throw std::logic_error("the lanes wait at different primitives");
      }
      exchanged_ = offered_;
    } while (waiting_[0] != Primitive::none);
  }

  /// Waits for all lanes, and returns their values.
  static const Values& exchange(Primitive primitive, std::int64_t value) {
    waiting_[threadIdx.x] = primitive;
    offered_[threadIdx.x] = value;
    swapcontext(&fibers_[threadIdx.x], &scheduler_);
    return exchanged_;
  }

 private:
  static constexpr int kSize = 32;
  static constexpr std::size_t kStackBytes = 1 << 17;

  static void run_lane() {
    (*body_)();
    waiting_[threadIdx.x] = Primitive::none;
  }

  static inline const std::function<void()>* body_;
  static inline std::vector<std::byte> stacks_{kSize * kStackBytes};
  static inline std::array<ucontext_t, kSize> fibers_;
  static inline ucontext_t scheduler_;
  static inline std::array<Primitive, kSize> waiting_;
  static inline Values offered_;
  static inline Values exchanged_;
  static inline bool backwards_;
};

// The names are CUDA's, and every mask is taken to be full.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __device__
#define __forceinline__ inline

inline void __syncwarp() { EmulatedWarp::exchange(EmulatedWarp::Primitive::barrier, 0); }
inline int __popc(unsigned bits) { return std::popcount(bits); }
inline void atomicAnd(unsigned* target, unsigned bits) { *target &= bits; }

inline unsigned __ballot_sync(unsigned /*mask*/, bool vote) {
  const auto& votes =
      EmulatedWarp::exchange(EmulatedWarp::Primitive::ballot, vote ? 1U << threadIdx.x : 0);
  return std::reduce(votes.begin(), votes.end());
}

inline bool __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }

template <class T>
T __shfl_sync(unsigned /*mask*/, T value, int source) {
  return EmulatedWarp::exchange(EmulatedWarp::Primitive::shuffle, value)[source & 31];
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned reach) {
  return __shfl_sync(mask, value, threadIdx.x - (threadIdx.x < reach ? 0 : reach));
}

template <class T>
T __reduce_add_sync(unsigned /*mask*/, T value) {
  const auto& values = EmulatedWarp::exchange(EmulatedWarp::Primitive::reduce, value);
  return std::reduce(values.begin(), values.end());
}

template <class T>
T __reduce_min_sync(unsigned /*mask*/, T value) {
  return std::ranges::min(EmulatedWarp::exchange(EmulatedWarp::Primitive::reduce, value));
}

template <class T>
T __reduce_max_sync(unsigned /*mask*/, T value) {
  return std::ranges::max(EmulatedWarp::exchange(EmulatedWarp::Primitive::reduce, value));
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace waypost::gpu
