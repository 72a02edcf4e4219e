// The kernel of a shared launch: a block proposes and commits round after round on one individual.
#pragma once

#include "gpu/batch/stint.hpp"
#include "gpu/search/crew.cuh"
#include "solver/search/move/commit.hpp"
#include "solver/search/move/propose.hpp"

namespace waypost::gpu {

/// A block gives way after this long, some 5 ms, so that the host can keep its deadlines and no
/// search waits long for another.
inline constexpr long long kCyclesInStint = 10'000'000;

/// Takes a workspace of shared memory for each warp.
template <class Evaluator>
__global__ void __launch_bounds__(kMostWarpsOnStint* kLanes, Evaluator::kGeneral ? 2 : 4)
    stint_kernel(const Stint* stints, const unsigned workspace_bytes) {
  extern __shared__ __align__(16) std::byte workspaces[];
  __shared__ int4 words[sizeof(Stint) / sizeof(int4)];
  const ClusterCrew crew;  // Of one block.
  crew.for_each(sizeof words / sizeof words[0], [&](int word) {
    words[word] = reinterpret_cast<const int4*>(stints + blockIdx.x)[word];
  });
  const Stint& stint = *reinterpret_cast<const Stint*>(words);
  const search::SearchState& state = stint.state;
  const int warp = __shfl_sync(~0U, threadIdx.x / kLanes, 0);
  const long long begun = clock64();

  for (int left = stint.rounds - state.individuals[stint.individual].round; left > 0; --left) {
#pragma unroll 1
    for (int proposal = warp; proposal < state.proposals; proposal += blockDim.x / kLanes) {
      search::propose<WarpTeam, Evaluator>(state, stint.individual, proposal,
                                           workspaces + warp * workspace_bytes);
    }
    search::Committer committer(state, stint.individual);
    if (__syncthreads_or(clock64() - begun > kCyclesInStint) != 0) left = 0;
    committer.run<Evaluator>(crew);
  }
}

/// Null under dispatch rules, whose searches share no launches.
template <class Evaluator>
const void* stint_kernel_of() {
  if constexpr (Evaluator::kDispatch) {
    return nullptr;
  } else {
    return reinterpret_cast<const void*>(stint_kernel<Evaluator>);
  }
}

}  // namespace waypost::gpu
