// Every rule at once, applied to a whole route from its start.
#pragma once

#include "solver/rules/dispatch.hpp"
#include "solver/rules/load.hpp"
#include "solver/rules/skills.hpp"
#include "solver/rules/time.hpp"
#include "solver/rules/travel.hpp"

namespace waypost {

// In this file a route is `length` tasks, `task_at(0)` first, without its terminals. Each
// shipment on it has both ends there, pickup first. In `replay` alone, reloads may stand among
// them.

template <class TaskAt>
WAYPOST_SHARED bool loads_fit(const ProblemView& view, const VehicleType& type, int length,
                              const TaskAt& task_at) {
  for (int dimension = 0; dimension < view.dimensions; ++dimension) {
    LoadSummary load;
    for (int index = 0; index < length; ++index) {
      load = load + load_step(view, task_at(index), dimension);
    }
    if (load.peak > capacity_of(view, type, dimension)) return false;
  }
  return true;
}

/// The route's sums, or a cost of kImpossible when a road is missing or no timing works. Breaks
/// keep their load limits.
template <int MaxBreaks, class TaskAt>
WAYPOST_SHARED Travel drive_route(const ProblemView& view, const VehicleType& type, int length,
                                  const TaskAt& task_at) {
  const int watched = MaxBreaks > 0 && type.breaks_limit_load ? view.dimensions : 0;
  std::int64_t aboard[MaxBreaks > 0 ? kMaxDimensions : 1];
  for (int dimension = 0; dimension < watched; ++dimension) {
    aboard[dimension] = 0;
    for (int index = 0; index < length; ++index) {
      aboard[dimension] += load_step(view, task_at(index), dimension).preload;
    }
  }

  Travel travel;
  auto clock = Clock<MaxBreaks>::at_start(type);
  for (int index = 0, from = type.start; index <= length; ++index) {
    const int to = index < length ? task_at(index) : type.end;
    const Leg leg = leg_between(view, type, from, to);
    const std::uint32_t allowed =
        watched == 0 ? ~0U : breaks_allowed(view, type, [&](int which) { return aboard[which]; });
    if (!leg.drivable() || !clock.advance(view, type, leg, to, allowed)) return {kImpossible};
    for (int dimension = 0; dimension < watched; ++dimension) {
      aboard[dimension] += load_step(view, to, dimension).change;
    }
    travel = travel + leg;
    from = to;
  }
  return clock.ends_in_time(type) ? travel : Travel{kImpossible};
}

/// As `replay`, for a problem without `has_dispatch`.
template <int MaxBreaks = kMaxBreaks, class TaskAt>
WAYPOST_SHARED Travel replay_plain(const ProblemView& view, int type_index, int length,
                                   const TaskAt& task_at) {
  if (length == 0) return {};
  const VehicleType& type = view.types[type_index];
  if (length > type.max_tasks || !loads_fit(view, type, length, task_at)) return {kImpossible};
  for (int index = 0; index < length; ++index) {
    if (!may_serve(view, type_index, task_at(index))) return {kImpossible};
  }
  Travel travel = drive_route<MaxBreaks>(view, type, length, task_at);
  if (travel.cost == kImpossible || !within_limits(type, travel)) return {kImpossible};
  travel.cost += type.fixed;
  return travel;
}

/// The route's sums with the fixed cost added, or a cost of kImpossible when it breaks any rule.
/// An empty route is free.
template <int MaxBreaks = kMaxBreaks, class TaskAt>
WAYPOST_SHARED Travel replay(const ProblemView& view, int type_index, int length,
                             const TaskAt& task_at) {
  if (!view.has_dispatch) return replay_plain<MaxBreaks>(view, type_index, length, task_at);
  return replay_dispatch(view, type_index, route_of(view, type_index, length, task_at)).travel;
}

}  // namespace waypost
