// Ranks that are threads of this process.
#pragma once

#include "solver/cluster/island.hpp"

namespace waypost {

/// Runs `solver` on so many ranks, which divide the options' threads, and returns the best plan of
/// all. Rank 0 is the calling thread, and it alone reports progress. If one throws, all stop.
Solution solve_on_threads(int ranks, const Problem& problem, const SolveOptions& options,
                          const RankSolver& solver);

}  // namespace waypost
