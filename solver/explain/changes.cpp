#include "solver/explain/changes.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "solver/check/route_rules.hpp"
#include "solver/model/dispatch.hpp"

namespace waypost {
namespace reasons {
namespace {

using enum Change::Kind;

/// Does nothing for a change that is not of a number.
void set_value(Problem& problem, const Change& change, std::int64_t value) {
  const auto on_both_ends = [&](auto Task::*field) {
    Task* task = &problem.tasks[change.task];
    task->*field = value;
    if (task->kind == TaskKind::pickup) task[1].*field = value;
  };
  const auto vehicle = [&]() -> Vehicle& { return problem.vehicles[change.vehicle]; };
  if (change.kind == capacity) vehicle().capacity[change.index] = value;
  if (change.kind == max_tasks) vehicle().max_tasks = value;
  if (change.kind == max_distance) vehicle().max_distance = value;
  if (change.kind == max_travel_time) vehicle().max_travel_time = value;
  if (change.kind == max_span) vehicle().max_span = value;
  if (change.kind == shift_end) vehicle().shift.close = value;
  if (change.kind == window_end) problem.tasks[change.task].windows.back().close = value;
  if (change.kind == max_ride_time) on_both_ends(&Task::max_ride_time);
  if (change.kind == prize) on_both_ends(&Task::prize);
}

/// Takes out the items that the changes of `kind` name. They are listed in rising order.
template <class Item>
void drop(std::vector<Item>& items, const Changes& changes, Change::Kind kind) {
  for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
    if (change->kind == kind) items.erase(items.begin() + change->index);
  }
}

void edit(Problem& problem, Vehicle& vehicle, const Changes& changes) {
  for (const Change& change : changes) {
    const std::int64_t value = change.to.value_or(0);
    set_value(problem, change, value);
    if (change.kind != skill) continue;
    vehicle.skills.insert(std::ranges::lower_bound(vehicle.skills, value), value);
  }
  drop(vehicle.breaks, changes, drop_break);
}

bool has(const Changes& changes, Change::Kind kind) {
  return std::ranges::count(changes, kind, &Change::kind) > 0;
}

Vehicle fresh_copy(const Problem& problem, int index) {
  Vehicle copy = problem.vehicles[index];
  std::set<Id> taken;
  for (const Vehicle& vehicle : problem.vehicles) taken.insert(vehicle.id);
  while (taken.contains(copy.id)) ++copy.id;
  copy.steps.clear();
  copy.lock = Lock::none;
  copy.locked_prefix = 0;
  return copy;
}

std::string number(const Problem& problem, const Change& change, std::int64_t value) {
  return change.is_scaled() ? replay::in_file_units(problem, static_cast<double>(value))
                            : std::to_string(value);
}

}  // namespace

TrialEdit::TrialEdit(Problem& problem, int vehicle, const Changes& changes)
    : problem_(problem), vehicle_(problem.vehicles[vehicle]), changes_(changes) {
  if (has(changes, skill)) skills_ = vehicle_.skills;
  if (has(changes, drop_break)) breaks_ = vehicle_.breaks;
  edit(problem, vehicle_, changes);
}

TrialEdit::~TrialEdit() {
  for (const Change& change : changes_) set_value(problem_, change, change.from.value_or(0));
  if (has(changes_, skill)) vehicle_.skills = std::move(skills_);
  if (has(changes_, drop_break)) vehicle_.breaks = std::move(breaks_);
}

ReasonCode rule_behind(const Problem& problem, const Change& change) {
  using Code = ReasonCode;
  constexpr std::array kCodes{
      Code::skills,   Code::capacity, Code::max_tasks, Code::max_distance, Code::max_travel_time,
      Code::max_span, Code::shift,    Code::breaks,    Code::time_window,  Code::max_ride_time,
      Code::prize,    Code::relation, Code::fleet};
  const bool is_choice = change.kind == drop_relation &&
                         problem.relations[change.index].kind == Relation::Kind::one_of;
  return is_choice ? Code::alternative : kCodes.at(static_cast<int>(change.kind));
}

std::string wording(const Problem& problem, const Change& change) {
  const std::string index = "[" + std::to_string(change.index) + "]";
  if (change.kind == drop_relation) return "drop relations" + index;
  const std::string owner = change.task >= 0
                                ? replay::name_of(problem.tasks[change.task])
                                : "vehicle " + std::to_string(problem.vehicles[change.vehicle].id);
  if (change.kind == add_vehicle) return "add a vehicle like " + owner;
  if (change.kind == drop_break) {
    const Id id = problem.vehicles[change.vehicle].breaks[change.index].id;
    return "drop break " + std::to_string(id) + " of " + owner;
  }
  const std::string to = number(problem, change, change.to.value_or(0));
  if (change.kind == skill) return "give " + owner + " skill " + to;
  const std::string values = " from " + number(problem, change, change.from.value_or(0)) + " to ";
  if (change.kind == shift_end || change.kind == window_end) {
    return "move the end of the time window of " + owner + values + to;
  }
  return "raise " + std::string(name_of(change.kind)) + (change.kind == capacity ? index : "") +
         " of " + owner + values + to;
}

Route with_order(const Problem& problem, Route route, int task, int position,
                 int delivery_position) {
  const auto put = [&](int at, int index) {
    route.tasks.insert(route.tasks.begin() + at, index);
    for (ReloadStop& stop : route.reloads) stop.before += stop.before > at ? 1 : 0;
  };
  put(position, task);
  if (problem.tasks[task].kind == TaskKind::pickup) put(delivery_position, task + 1);
  return route;
}

}  // namespace reasons

bool Change::is_scaled() const {
  return kind != Kind::skill && kind != Kind::capacity && kind != Kind::max_tasks;
}

std::string_view name_of(ReasonCode code) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"skills", "capacity", "max_tasks", "no_road", "max_distance", "max_travel_time",
       "time_window", "shift", "breaks", "max_span", "max_ride_time", "reload", "relation",
       "alternative", "prize", "fleet", "not_placed", "not_examined"});
  return kNames.at(static_cast<int>(code));
}

std::string_view name_of(Change::Kind kind) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"skill", "capacity", "max_tasks", "max_distance", "max_travel_time", "max_span", "shift_end",
       "drop_break", "window_end", "max_ride_time", "prize", "drop_relation", "add_vehicle"});
  return kNames.at(static_cast<int>(kind));
}

void let_in(const Reason& reason, Problem& problem, Plan& plan) {
  using namespace reasons;
  if (reason.vehicle < 0) throw InputError("reason: names no vehicle that could take the task");
  int index = reason.vehicle;
  if (has(reason.changes, Change::Kind::add_vehicle)) {
    problem.vehicles.push_back(fresh_copy(problem, index));
    index = static_cast<int>(problem.vehicles.size()) - 1;
  }
  Vehicle& vehicle = problem.vehicles[index];
  edit(problem, vehicle, reason.changes);
  drop(problem.relations, reason.changes, Change::Kind::drop_relation);
  if (has(reason.changes, Change::Kind::drop_break)) {
    std::erase_if(vehicle.steps,
                  [](const VehicleStep& step) { return step.kind == VehicleStep::Kind::pause; });
  }

  auto route = std::ranges::lower_bound(plan.routes, index, {}, &Route::vehicle);
  if (route == plan.routes.end() || route->vehicle != index) {
    route = plan.routes.insert(route, {index});
  }
  const int task = first_end(problem, reason.task);
  *route = with_order(problem, *route, task, reason.position, reason.delivery_position);
  route->reloads = reason.reloads;
}

}  // namespace waypost
