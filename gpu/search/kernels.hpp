// The kernels of a round, for one evaluator.
#pragma once

#include <cstddef>

#include "solver/search/move/state.hpp"
#include "solver/search/tables/tables.hpp"

namespace waypost::gpu {

inline constexpr int kWarpsInBlock = 4;  ///< Of the kernels that propose.

/// The individuals that one launch works on.
struct Launch {
  int first = 0;
  int count = 0;
  unsigned workspace_bytes = 0;
  std::byte* workspaces = nullptr;  ///< One for each warp of the grid, or null for shared memory.
};

/// Each is a __global__ function of a SearchState and a Launch.
struct RoundKernels {
  const void* propose;          ///< A warp for each move, with its workspace in shared memory.
  const void* propose_spilled;  ///< The same with workspaces in global memory, and any grid.
  const void* commit;           ///< A cluster of blocks for each individual.
  const void* stint;            ///< For shared launches: see gpu/batch/kernel.cuh.
  std::size_t (*workspace_bytes)(const search::SearchState&);
  std::size_t visit_bytes;
};

/// Instantiated in one file for each evaluator, so that they compile side by side.
template <class Evaluator>
RoundKernels round_kernels();

/// Those of the evaluator that the problem needs.
RoundKernels kernels_of(const search::Tables& tables);

}  // namespace waypost::gpu
