// Reading a plan that any solver wrote.
#pragma once

#include <iosfwd>
#include <optional>
#include <vector>

#include "waypost/check.hpp"

namespace waypost {

struct StatedPlan {
  Plan plan;
  std::optional<double> cost;  ///< What its author says it costs.
  /// The tasks that it admits to leaving out. Nothing for JSON without an `unassigned` list.
  std::optional<std::vector<int>> unassigned;
};

/// Reads JSON in VROOM's output shape, a .sol or a .tour, telling them apart by content. Of JSON it
/// takes the order of the tasks and reloads, and ignores times, loads and breaks. Throws
/// InputError, also for an id that the problem does not have.
StatedPlan read_plan(const Problem& problem, std::istream& stream);

/// check(), and besides a violation for each task that the plan loses or lists twice over.
CheckResult check(const Problem& problem, const StatedPlan& stated);

}  // namespace waypost
