// The plan that a search starts from: the vehicles' steps, less what can no longer be driven.
#pragma once

#include <vector>

#include "waypost/solve.hpp"

namespace waypost {

struct WarmStart {
  Plan plan;  ///< Feasible.
  std::vector<Repair> repairs;

  /// Lists the repairs in `solution`, with the vehicles that serve their tasks there.
  void report_in(Solution& solution) const;
};

/// Whether the options or the problem ask for steps to be repaired instead of refused.
bool repairs_steps(const Problem& problem, const SolveOptions& options);

/// Keeps the order of the steps. Of tasks that do not fit together, it keeps the locked prefix
/// first, then other locked tasks, then higher priorities, then the earlier. Without
/// repairs_steps(), it throws StepsError instead of taking anything out.
WarmStart warm_start(const Problem& problem, const SolveOptions& options);

}  // namespace waypost
