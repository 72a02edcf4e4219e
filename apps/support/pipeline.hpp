// From a problem that has been read to the report that is printed, for every front end.
#pragma once

#include <functional>
#include <optional>

#include "apps/support/process.hpp"
#include "apps/support/roads.hpp"
#include "instances/report/report.hpp"
#include "solver/solve.hpp"

namespace waypost::app {

using Solver = std::function<Solution(const Problem&, const SolveOptions&)>;

struct Order {
  Clock::time_point started = process_start();
  std::optional<double> time_limit;  ///< Seconds from `started` until the report is written.
  SolveOptions options;              ///< Its deadline follows from the two above.
  Solver solver = solve_valid;
  bool plan_mode = false;
  bool geometry = false;
  Roads roads;
};

/// Fetches what road data a problem from a reader lacks, solves it, and schedules the plan.
Report answer(const Order& order, Problem& problem);

/// More seconds to keep for work that is `expected` to take so many before `end`, since a busy
/// machine takes over twice as long. It is never much of the time that is left.
double slack_for(double expected, Clock::time_point end);

/// SolveOptions::effort for VROOM's exploration level. Levels past 0 to 5 count as the nearest.
double effort_of_level(double level);

/// Throws StepsError if the vehicles' steps are infeasible and would not be repaired.
void require_usable_steps(const Problem& problem, const SolveOptions& options);

}  // namespace waypost::app
