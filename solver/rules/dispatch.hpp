// Every rule at once, for a route of a problem with `has_dispatch`.
#pragma once

#include "solver/rules/pauses.hpp"
#include "solver/rules/relations.hpp"
#include "solver/rules/skills.hpp"

namespace waypost {

struct RouteOutcome {
  /// Its cost includes the fixed cost, the time cost and the moved tasks, but no prize. It is
  /// kImpossible if the route breaks a rule.
  Travel travel;
  Cost time_cost = 0;
  std::int64_t measure = 0;  ///< What balance compares.

  WAYPOST_SHARED bool feasible() const { return travel.cost != kImpossible; }
};

WAYPOST_SHARED Cost move_cost(const ProblemView& view, int type, int task) {
  const DispatchNode& node = view.dispatch_nodes[task];
  return node.home == type ? 0 : node.move_cost;
}

/// Windows, breaks and releases. For a vehicle that is not timed, those are all the rules of time.
template <int MaxBreaks, class Route>
WAYPOST_SHARED bool meets_windows(const ProblemView& view, int type_index, const Route& route) {
  const VehicleType& type = view.types[type_index];
  auto clock = Clock<MaxBreaks>::at_start(type);
  clock.hold(type, trip_release(view, route, 0));
  for (int at = 0; at <= route.length; ++at) {
    const Leg leg = route.leg(at);
    const int node = route.node(at);
    const bool watched = MaxBreaks > 0 && type.breaks_limit_load;
    clock.drive(view, type, leg, watched ? breaks_allowed_on(view, type_index, route, at) : ~0U);
    if (at < route.length && is_reload(view, node)) {
      clock.hold(type, trip_release(view, route, at + 1));
    }
    if (!clock.serve(view, type, leg, node)) return false;
  }
  return clock.ends_in_time(type);
}

/// `route` is as in route.hpp. Each shipment on it has both ends there, pickup first. An empty
/// route is free.
template <class Route>
WAYPOST_SHARED_ONCE RouteOutcome replay_dispatch(const ProblemView& view, int type_index,
                                                 const Route& route) {
  if (route.length == 0) return {};
  const RouteOutcome refused{{kImpossible}};
  const VehicleType& type = view.types[type_index];
  const DispatchType& extra = view.dispatch_types[type_index];
  if (!trips_fit(view, type_index, route)) return refused;

  Travel travel{type.fixed};
  Time work = 0;
  int tasks = 0;
  for (int at = 0; at <= route.length; ++at) {
    const Leg leg = route.leg(at);
    if (!leg.drivable()) return refused;
    travel = travel + leg;
    work += work_time(leg);
    if (at == route.length) break;
    const int node = route.node(at);
    if (is_reload(view, node)) {
      if (!may_reload_at(view, extra, node) || is_reload(view, route.node(at + 1))) return refused;
    } else {
      if (!may_serve(view, type_index, node)) return refused;
      travel.cost += move_cost(view, type_index, node);
      ++tasks;
    }
  }
  if (tasks > type.max_tasks || route.length - tasks > extra.max_reloads ||
      !within_limits(type, travel) || !keeps_locked_order(view, route) ||
      !keeps_relations(view, route)) {
    return refused;
  }

  if (type.breaks > 0 ? !meets_windows<kMaxBreaks>(view, type_index, route)
                      : !extra.timed && !meets_windows<0>(view, type_index, route)) {
    return refused;
  }
  const Time driving = travel.duration * type.drive_ticks;
  const Timing timing =
      extra.timed ? PauseSearch<Route>(view, type_index, route, driving, work).run() : Timing{0};
  if (timing.cost == kImpossible) return refused;
  travel.cost += timing.cost;

  using Measure = Balance::Measure;
  const Measure measure = view.balance.measure;
  return {travel, timing.cost,
          measure == Measure::work       ? driving + work
          : measure == Measure::duration ? driving
          : measure == Measure::span     ? timing.span
          : measure == Measure::distance ? travel.distance
                                         : tasks};
}

}  // namespace waypost
