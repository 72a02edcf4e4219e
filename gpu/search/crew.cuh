// The teams that commit one individual's round together, as ThreadCrew describes them.
#pragma once

#include <cooperative_groups.h>

#include "gpu/search/warp.cuh"

namespace waypost::gpu {

/// The warps of a cluster of blocks. Before compute capability 9.0 that is one block.
class ClusterCrew {
 public:
  /// Of this crew, in the grid.
  static __device__ __forceinline__ int index() { return blockIdx.x / blocks(); }

  static __device__ __forceinline__ void meet() {
#if __CUDA_ARCH__ >= 900
    if (blocks() > 1) return cooperative_groups::this_cluster().sync();
#endif
    __syncthreads();
  }

  template <class Body>
  __device__ __forceinline__ void once(const Body& body) const {
    if (rank() == 0) body();
    meet();
  }

  template <class Body>
  __device__ __forceinline__ void for_each(int count, const Body& body) const {
    for (int index = rank(); index < count; index += threads()) body(index);
    meet();
  }

  template <class Body>
  __device__ __forceinline__ void for_each_team(int count, const Body& body) const {
    for (int index = rank() / kLanes; index < count; index += threads() / kLanes) {
      body(WarpTeam{}, index);
    }
    meet();
  }

  static __device__ __forceinline__ void lower(std::uint64_t* target, std::uint64_t value) {
    atomicMin(reinterpret_cast<unsigned long long*>(target), value);
  }

  static __device__ __forceinline__ int add(int* target, int amount) {
    return atomicAdd(target, amount);
  }

  static __device__ __forceinline__ void add(std::uint64_t* target, std::uint64_t amount) {
    atomicAdd(reinterpret_cast<unsigned long long*>(target), amount);
  }

 private:
  static __device__ __forceinline__ int blocks() {
#if __CUDA_ARCH__ >= 900
    return cooperative_groups::this_cluster().num_blocks();
#else
    return 1;
#endif
  }

  static __device__ __forceinline__ int threads() { return blocks() * blockDim.x; }
  static __device__ __forceinline__ int rank() {
    return blockIdx.x % blocks() * blockDim.x + threadIdx.x;
  }
};

}  // namespace waypost::gpu
