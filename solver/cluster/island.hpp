// One rank's share of a search or of a proof.
#pragma once

#include "solver/cluster/meetings.hpp"
#include "waypost/exact.hpp"

namespace waypost {

/// Its result is for Meetings::conclude().
using RankSolver = std::function<Solution(Meetings&, const Problem&, const SolveOptions&)>;

/// solve() with the rank added to the seed, and a population that mixes with the other ranks'.
Solution search_island(Meetings& meetings, const Problem& problem, SolveOptions options);

/// False for a valid problem whose islands would search alone: a plain tour, or a small one.
bool has_migration(const Problem& problem);

/// Each rank scores one range of the orders. The method must be `permutations`.
RankSolver prover_of_parts(const ExactOptions& options);

}  // namespace waypost
