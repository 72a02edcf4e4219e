// A plan with its clock times, loads and costs, as docs/output.md describes them.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "waypost/check.hpp"

namespace waypost {

/// The rules that a step, a route or a plan breaks. Only plan mode has any.
struct Breaches {
  std::uint32_t causes = 0;  ///< One bit for each Cause.
  Seconds lead_time = 0;
  Seconds delay = 0;

  bool has(Cause cause) const { return (causes >> static_cast<int>(cause) & 1U) != 0; }
  void add(Cause cause) { causes |= 1U << static_cast<int>(cause); }
  Breaches& operator+=(const Breaches& other);
};

/// Times, distances and costs, here and in Totals, are in the problem's units. They are whole
/// numbers unless Units::unrounded.
struct ScheduledStep {
  VehicleStep::Kind kind = VehicleStep::Kind::task;
  int index = 0;  ///< Into Problem::tasks, Vehicle::breaks or Vehicle::reloads, by kind.
  double arrival = 0;
  double waiting_time = 0;
  Seconds setup = 0;
  Seconds service = 0;
  double duration = 0;  ///< Driven since the start.
  double distance = 0;  ///< Covered since the start.
  Breaches breaches;
  double lateness = 0;              ///< Past a soft window.
  std::optional<double> ride_time;  ///< At the delivery of a shipment with a limit.
};

struct Totals {
  double cost = 0;
  Seconds setup = 0;
  Seconds service = 0;  ///< Breaks, rests and reloads included.
  double duration = 0;  ///< Driving only.
  double waiting_time = 0;
  double distance = 0;
  std::int64_t priority = 0;
  Amounts delivery;
  Amounts pickup;
  Breaches breaches;
  double span = 0;
  double overtime = 0;
  double lateness = 0;
  double time_cost = 0;  ///< Part of `cost`, as is `move_cost`.
  int reloads = 0;
  int moved = 0;
  double move_cost = 0;

  Totals& operator+=(const Totals& other);
};

struct ScheduledRoute {
  int vehicle = 0;                   ///< Into Problem::vehicles.
  Location start;                    ///< The vehicle's, or else that of its first task.
  Location end;                      ///< The vehicle's, or else that of its last task.
  std::vector<ScheduledStep> steps;  ///< From the start to the end.
  Amounts loads;                     ///< After each step, Problem::dimensions entries a step.
  Totals totals;
  std::string geometry;  ///< An encoded polyline, if a router was asked for one.
};

struct Schedule {
  std::vector<ScheduledRoute> routes;
  std::vector<int> unassigned;  ///< Into Problem::tasks.
  Totals totals;
  /// Both are part of `totals.cost`, on top of the routes' costs.
  double lost_prizes = 0;
  double balance_cost = 0;
  int hurried_routes = 0;  ///< See schedule_steps().
};

/// `plan` must have passed check().
Schedule make_schedule(const Problem& problem, const Plan& plan);

/// The same for a plan whose indices are in range, but that may break rules. A route that does is
/// timed as in plan mode, without its breaks. Throws StepsError for a leg with no road.
Schedule make_lenient_schedule(const Problem& problem, const Plan& plan);

/// Plan mode: keeps each vehicle's `steps` in their order and reports the rules that they break.
/// The times minimise the sum of earliness and lateness, then the route's span, and are then the
/// earliest. A timed vehicle then gets its usual timing within what is left. Throws StepsError when
/// no times meet the steps' `service_*` bounds. After a stop request, the routes that are not yet
/// timed are left out. After the deadline they are hurried: each step begins as soon as it can in
/// its next window, which keeps the bounds but may break more rules than it must.
Schedule schedule_steps(const Problem& problem, const std::stop_token& stop = {},
                        std::optional<std::chrono::steady_clock::time_point> deadline = {});

}  // namespace waypost
