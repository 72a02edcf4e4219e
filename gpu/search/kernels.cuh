// The definitions of what kernels.hpp declares.
#pragma once

#include "gpu/batch/kernel.cuh"
#include "gpu/search/crew.cuh"
#include "gpu/search/kernels.hpp"
#include "gpu/search/warp.cuh"
#include "solver/search/move/commit.hpp"
#include "solver/search/move/evaluators.hpp"
#include "solver/search/move/propose.hpp"

namespace waypost::gpu {

/// Bounds the registers of a thread, and so sets how many warps hide each other's waits.
template <class Evaluator>
inline constexpr int kBlocksOnProcessor = Evaluator::kGeneral     ? 4
                                          : Evaluator::kShipments ? 5
                                          : Evaluator::kDispatch  ? 6
                                          : Evaluator::kWindows   ? 7
                                                                  : 10;

template <class Evaluator>
__global__ void __launch_bounds__(kWarpsInBlock* kLanes, kBlocksOnProcessor<Evaluator>)
    propose_kernel(const __grid_constant__ search::SearchState state, const Launch launch) {
  extern __shared__ __align__(16) std::byte workspaces[];
  const int warp = __shfl_sync(~0U, threadIdx.x / kLanes, 0);
  const int move = blockIdx.x * kWarpsInBlock + warp;
  if (move >= launch.count * state.proposals) return;
  search::propose<WarpTeam, Evaluator>(state, launch.first + move / state.proposals,
                                       move % state.proposals,
                                       workspaces + warp * launch.workspace_bytes);
}

template <class Evaluator>
__global__ void __launch_bounds__(kWarpsInBlock* kLanes)
    propose_spilled_kernel(const __grid_constant__ search::SearchState state, const Launch launch) {
  const std::size_t warp = blockIdx.x * kWarpsInBlock + threadIdx.x / kLanes;
  for (int move = warp; move < launch.count * state.proposals; move += gridDim.x * kWarpsInBlock) {
    search::propose<WarpTeam, Evaluator>(state, launch.first + move / state.proposals,
                                         move % state.proposals,
                                         launch.workspaces + warp * launch.workspace_bytes);
  }
}

template <class Evaluator>
__global__ void __launch_bounds__(1024)
    commit_kernel(const __grid_constant__ search::SearchState state, const Launch launch) {
  search::Committer committer(state, launch.first + ClusterCrew::index());
  ClusterCrew::meet();  // Every thread has read the round's number before one advances it.
  committer.run<Evaluator>(ClusterCrew{});
}

template <class Evaluator>
RoundKernels round_kernels() {
  using VisitType = typename Evaluator::Space::VisitType;
  return {reinterpret_cast<const void*>(propose_kernel<Evaluator>),
          reinterpret_cast<const void*>(propose_spilled_kernel<Evaluator>),
          reinterpret_cast<const void*>(commit_kernel<Evaluator>),
          stint_kernel_of<Evaluator>(),
          search::workspace_bytes<Evaluator>,
          sizeof(VisitType)};
}

}  // namespace waypost::gpu
