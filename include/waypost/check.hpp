// Replaying a plan against its problem, with no code from the search.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "waypost/errors.hpp"
#include "waypost/plan.hpp"
#include "waypost/problem.hpp"

namespace waypost {

/// Holds any sum of costs or times without overflow.
__extension__ using Wide = __int128;

/// The kinds of rule that a plan can break. The first ten are the causes of VROOM's plan mode.
enum class Cause {
  lead_time,
  delay,
  load,
  max_tasks,
  skills,
  precedence,
  missing_break,
  max_travel_time,
  max_load,
  max_distance,
  no_road,
  malformed,  ///< An index out of range, an empty route, or a task or vehicle used twice.
  lock,
  relation,
  not_loaded,  ///< A delivery comes before any reload, on a vehicle that does not load at its
               ///< start.
  max_reloads,
  release_time,  ///< The route would be on time, were it not for a release.
  max_span,
  max_ride_time,
  missing_rest,
};

/// The enumerator's own name.
std::string_view name_of(Cause cause);

struct Violation {
  Cause cause = Cause::malformed;
  int vehicle = -1;  ///< Into Problem::vehicles, or -1.
  int task = -1;     ///< Into Problem::tasks, or -1.
  std::string
      message;  ///< "vehicle 3, job 17: arrives at 950, after its last window closes at 900"
};

/// The totals cover infeasible routes too.
struct CheckResult {
  std::vector<Violation> violations;
  std::int64_t priority = 0;  ///< Summed over the assigned tasks, so a shipment counts twice.
  int assigned = 0;           ///< Tasks on a route.
  int routes = 0;
  double cost = 0;  ///< As `summary.cost` prints it, in the file's units.
  /// What the search minimises, in 1/360000 of the problem's cost unit. Like the next two, it adds
  /// up the matrices' integer entries, even under Units::unrounded.
  Wide search_cost = 0;
  Wide driving_time = 0;  ///< In hundredths of a second.
  Wide distance = 0;
  int locked = 0;  ///< Of the assigned tasks, those that are locked.
  int prized = 0;  ///< Of the assigned tasks, those with a prize that counts.
  /// Both are part of `cost`, and in its units.
  double lost_prizes = 0;
  double balance_cost = 0;

  bool feasible() const { return violations.empty(); }
};

/// `problem` must be valid; `plan` may hold anything. A route is feasible if any timing of it
/// is. Without timed vehicles, the time taken is linear in the size of the problem.
CheckResult check(const Problem& problem, const Plan& plan);

/// Whether `first` strictly beats `second` under `objective`. Violations play no part.
bool is_better(const CheckResult& first, const CheckResult& second, Objective objective);

/// A vehicle's `steps` cannot be driven.
struct StepsError : InputError {
  StepsError(const std::string& message, const std::string& vroom_message)
      : InputError(message), vroom_message(vroom_message) {}

  std::string vroom_message;  ///< The sentence with which VROOM refuses the same steps.
};

/// The routes that the vehicles' `steps` give. Throws StepsError unless they are feasible.
Plan plan_from_steps(const Problem& problem);

}  // namespace waypost
