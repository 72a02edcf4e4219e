#include "solver/explain/remedy.hpp"

#include <utility>

#include "solver/check/route_rules.hpp"
#include "solver/explain/openings.hpp"

namespace waypost::reasons {
namespace {

using enum Change::Kind;

constexpr std::int64_t kLargest = kEndOfTime;  // That a limit can be.

Seconds whole_seconds(Ticks ticks) { return (ticks + kTicks - 1) / kTicks; }

/// Adds `change` if it raises a limit that is set.
void raise(Changes& changes, Change change) {
  if (change.from && change.to > change.from) changes.push_back(std::move(change));
}

double size_of(const Remedy& remedy) {
  constexpr double kSkill = 2;
  constexpr double kDrop = 2.5;
  double size = 0;
  for (const Change& change : remedy.changes) {
    if (!change.from || !change.to) {
      size += change.kind == skill ? kSkill : kDrop;
      continue;
    }
    const bool is_moment = change.kind == shift_end || change.kind == window_end;
    const auto excess = static_cast<double>(*change.to - *change.from);
    size += 1 + excess / (excess + (is_moment ? 1.0 * remedy.span / kTicks : *change.from));
  }
  return size;
}

}  // namespace

Remedies::Remedies(const Ties& ties) : ties_(ties), problem_(ties.problem), facts_(problem_) {}

std::optional<Remedy> Remedies::draft(Route new_route, int task) const {
  if (!ties_.keeps_order(new_route)) return {};
  Remedy remedy{.route = std::move(new_route)};
  const Route& route = remedy.route;
  const int index = route.vehicle;
  const Vehicle& vehicle = problem_.vehicles[index];
  Changes& changes = remedy.changes;
  for (const int relation : ties_.broken_relations(route, task)) {
    changes.push_back({.kind = drop_relation, .index = relation});
  }
  for (const std::uint32_t needed : problem_.tasks[task].skills) {
    if (std::ranges::binary_search(vehicle.skills, needed)) continue;
    changes.push_back({.kind = skill, .vehicle = index, .to = needed});
  }
  const Amounts loads = loads_along(ties_, route);
  for (int dimension = 0; dimension < problem_.dimensions; ++dimension) {
    raise(changes, {capacity, index, -1, dimension, vehicle.capacity[dimension],
                    loads[loads.size() - problem_.dimensions + dimension]});
  }
  raise(changes, {max_tasks, index, -1, -1, vehicle.max_tasks, std::ssize(route.tasks)});
  if (!add_time_changes(remedy)) return {};
  if (std::ranges::any_of(changes, [](const Change& change) { return change.to > kLargest; })) {
    return {};
  }
  remedy.size = size_of(remedy);
  return remedy;
}

/// False if a road is missing.
bool Remedies::add_time_changes(Remedy& remedy) const {
  const Route& route = remedy.route;
  const Vehicle& vehicle = problem_.vehicles[route.vehicle];
  const Profile& profile = problem_.profiles[vehicle.profile];
  const Ticks slowness = slowness_of(vehicle);
  Ticks now = kTicks * vehicle.shift.open;
  Ticks driven = 0;
  std::int64_t distance = 0;
  int place = place_of(vehicle.start);
  const auto go = [&](int to) {
    const Ticks drive = driving(entry(profile.durations, place, to), slowness);
    now = std::min(now + drive, kFar);
    driven = std::min(driven + drive, kFar);
    distance = std::min(distance + entry(profile.distances, place, to), kFar);
    return std::exchange(place, to) != to;
  };
  const auto await = [&](const Task& task) { now = std::max(now, kTicks * task.release); };
  each_of_trip(problem_, route, 0, false, await);
  const Ticks departure = now;
  each_stop(problem_, route, [&](int position, const Task* task, const Reload* reload) {
    const bool moved = go(task ? task->location.place : reload->location.place);
    if (reload != nullptr) {
      each_of_trip(problem_, route, position, true, await);
      now = opening(reload->windows, now) + kTicks * reload->service;
      return;
    }
    now = opening(task->windows, now);
    if (now > closing(*task) && !task->windows.empty()) {
      const Seconds close = task->windows.back().close;
      raise(remedy.changes, {window_end, -1, route.tasks[position], -1, close,
                             close + whole_seconds(now - closing(*task))});
    }
    now += work_of(*task, vehicle, moved);
  });
  go(place_of(vehicle.end));
  if (now >= kFar || distance == kFar) return false;
  remedy.span = std::max<Ticks>(now - departure, 1);
  const auto raise_own = [&](Change::Kind kind, std::optional<std::int64_t> from, std::int64_t to) {
    raise(remedy.changes, {kind, route.vehicle, -1, -1, from, to});
  };
  raise_own(max_travel_time, vehicle.max_travel_time, whole_seconds(driven));
  raise_own(max_distance, vehicle.max_distance, distance);
  raise_own(shift_end, vehicle.shift.close, std::min(whole_seconds(now), kLargest));
  return true;
}

/// The limits that breaks, rests and waiting may break besides, each at the value that it has in
/// the remedy. Those that are least welcome to change come first.
Changes Remedies::slack_changes(const Remedy& remedy, int task) const {
  constexpr int kLongestWithAllWindows = 8;
  const int index = remedy.route.vehicle;
  const Vehicle& vehicle = problem_.vehicles[index];
  Changes changes;
  for (int pause = 0; pause < std::ssize(vehicle.breaks); ++pause) {
    changes.push_back({.kind = drop_break, .vehicle = index, .index = pause});
  }
  const auto add = [&](Change change) {
    if (change.from.value_or(kLargest) == kLargest) return;
    const auto known = std::ranges::find_if(remedy.changes, [&](const Change& other) {
      return other.kind == change.kind && other.task == change.task;
    });
    change.to = known == remedy.changes.end() ? change.from : known->to;
    changes.push_back(std::move(change));
  };
  const auto add_task = [&](int other) {
    const Task& stop = problem_.tasks[other];
    if (!stop.windows.empty()) add({window_end, -1, other, -1, stop.windows.back().close});
    if (stop.kind == TaskKind::pickup) add({max_ride_time, -1, other, -1, stop.max_ride_time});
  };
  const int end = task + visits_of(problem_.tasks[task]);
  if (std::ssize(remedy.route.tasks) <= kLongestWithAllWindows) {
    for (const int other : remedy.route.tasks) {
      if (other < task || other >= end) add_task(other);
    }
  }
  add({max_span, index, -1, -1, vehicle.max_span});
  add({shift_end, index, -1, -1, vehicle.shift.close});
  for (int own = task; own < end; ++own) add_task(own);
  return changes;
}

bool Remedies::holds(const Route& route, const Changes& changes) {
  constexpr int kOverhead = 10;
  work_ += kOverhead + std::ssize(route.tasks);
  const TrialEdit edit(problem_, route.vehicle, changes);
  violations_.clear();
  replay::check_route(replay::Itinerary(facts_, route), violations_);
  return violations_.empty();
}

/// Lowers a limit that holds as far as `least`, by doubling steps and then by halving.
void Remedies::tighten(const Route& route, Changes& changes, std::size_t index,
                       std::int64_t least) {
  std::int64_t enough = kLargest;
  for (std::int64_t step = 0; least < enough;) {
    const std::int64_t value = least + std::min(step, (enough - least) / 2);
    changes[index].to = value;
    if (holds(route, changes)) {
      enough = value;
    } else {
      least = value + 1;
      step = 8 * step + 64;
    }
  }
  changes[index].to = enough;
}

bool Remedies::complete(Remedy& remedy, int task) {
  if (holds(remedy.route, remedy.changes)) return true;
  const Changes slack = slack_changes(remedy, task);
  Changes changes = remedy.changes;
  std::erase_if(changes, [&](const Change& change) {
    return std::ranges::any_of(slack, [&](const Change& other) {
      return other.kind == change.kind && other.task == change.task;
    });
  });
  std::size_t index = changes.size();
  for (const Change& change : slack) {
    changes.push_back(change);
    if (change.to) changes.back().to = kLargest;
  }
  if (!holds(remedy.route, changes)) {
    obstacle_ = violations_.front().cause;
    return false;
  }

  for (const Change& change : slack) {
    const auto at = [&] { return changes.begin() + static_cast<std::ptrdiff_t>(index); };
    if (change.to) {
      tighten(remedy.route, changes, index, *change.to);
      if (changes[index].to != change.from) {
        ++index;
      } else {
        changes.erase(at());
      }
    } else if (changes.erase(at()); !holds(remedy.route, changes)) {
      changes.insert(at(), change);
      ++index;
    }
  }
  remedy.changes = std::move(changes);
  remedy.size = size_of(remedy);
  return true;
}

ReasonCode Remedies::obstacle() const {
  if (obstacle_ == Cause::no_road) return ReasonCode::no_road;
  if (obstacle_ == Cause::not_loaded) return ReasonCode::reload;
  if (obstacle_ == Cause::max_ride_time) return ReasonCode::max_ride_time;
  return obstacle_ == Cause::missing_rest ? ReasonCode::breaks : ReasonCode::time_window;
}

Wide Remedies::added_cost(const Remedy& remedy, const Route& old_route, const Plan* whole_plan) {
  const TrialEdit edit(problem_, remedy.route.vehicle, remedy.changes);
  const auto cost_of = [&](const Route& route) {
    return route.tasks.empty() ? 0 : replay::search_cost(replay::Itinerary(facts_, route));
  };
  work_ += 2 * std::ssize(remedy.route.tasks);
  if (whole_plan == nullptr) return cost_of(remedy.route) - cost_of(old_route);

  Plan plan = *whole_plan;
  const auto without_prizes = [&] {
    const CheckResult result = check(problem_, plan);
    return result.search_cost -
           Wide{replay::kCostUnit} * std::llround(result.lost_prizes * problem_.units.scale);
  };
  const Wide before = without_prizes();
  std::erase(plan.routes, old_route);
  plan.routes.push_back(remedy.route);
  work_ += 2 * std::ssize(problem_.tasks);
  return without_prizes() - before;
}

}  // namespace waypost::reasons
