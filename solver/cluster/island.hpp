// One rank's share of a search or of a proof.
#pragma once

#include "solver/cluster/meetings.hpp"
#include "solver/exact/prove.hpp"
#include "waypost/exact.hpp"

namespace waypost {

/// Its result is for Meetings::conclude().
using RankSolver = std::function<Solution(Meetings&, const Problem&, const SolveOptions&)>;

/// solve() with the rank added to the seed. Where the plan has enough routes, the best one then
/// migrates to all ranks, which improve a region of it each.
Solution search_island(Meetings& meetings, const Problem& problem, SolveOptions options);

/// False for a valid problem that one GPU serves as well: a plain tour, or a small one.
bool repays_islands(const Problem& problem);

/// Each rank takes one part of the orders, or of the tree. The method must have parts.
RankSolver prover_of_parts(const ExactOptions& options);

}  // namespace waypost
