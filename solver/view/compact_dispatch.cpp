// The part of CompactProblem that carries the rules of docs/dispatch.md.
#include <algorithm>
#include <utility>

#include "solver/support/disjoint_sets.hpp"
#include "solver/view/compact.hpp"

namespace waypost {
namespace {

constexpr Cost kMostCost = 12'509'998'964;

bool lists_task(const VehicleStep& step) { return step.kind == VehicleStep::Kind::task; }

bool has_own_timing(const Vehicle& vehicle) {
  return vehicle.max_span || vehicle.rest || vehicle.costs.per_wait_hour > 0 ||
         vehicle.costs.per_overtime_hour > 0;
}

bool may_reload(const Vehicle& vehicle) {
  return !vehicle.reloads.empty() && vehicle.max_reloads != 0;
}

bool uses_dispatch(const Vehicle& vehicle) {
  return has_own_timing(vehicle) || !vehicle.reloads.empty() || !vehicle.load_at_start ||
         vehicle.costs.per_moved_task > 0 ||
         ((vehicle.lock != Lock::none || vehicle.locked_prefix > 0) &&
          std::ranges::any_of(vehicle.steps, lists_task)) ||
         std::ranges::any_of(vehicle.initial_load, [](auto amount) { return amount > 0; });
}

bool weighs_balance(const Problem& problem) {
  return problem.balance.longest > 0 || problem.balance.spread > 0;
}

std::vector<std::int64_t> signature(const Reload& reload) {
  std::vector<std::int64_t> key{reload.location.place, reload.service, std::ssize(reload.windows)};
  for (const TimeWindow& window : reload.windows)
    key.insert(key.end(), {window.open, window.close});
  return key;
}

int other_end(const Problem& problem, int task) {
  const TaskKind kind = problem.tasks[task].kind;
  return kind == TaskKind::job ? task : kind == TaskKind::pickup ? task + 1 : task - 1;
}

}  // namespace

bool has_dispatch(const Problem& problem) {
  const auto of_task = [](const Task& task) {
    return task.vehicle || task.prize || task.release > 0 || task.lateness || task.max_ride_time;
  };
  return !problem.relations.empty() || weighs_balance(problem) ||
         std::ranges::any_of(problem.vehicles, uses_dispatch) ||
         std::ranges::any_of(problem.tasks, of_task);
}

void CompactProblem::find_dispatch() {
  singular_.resize(problem_.vehicles.size());
  const auto lock = [&](int task, int vehicle) {
    locked_to_.resize(problem_.tasks.size(), -1);
    locked_to_[task] = locked_to_[other_end(problem_, task)] = vehicle;
    singular_[vehicle] = view_.has_locks = true;
  };
  view_.vehicles = static_cast<int>(problem_.vehicles.size());
  view_.has_dispatch = has_dispatch(problem_);
  if (!view_.has_dispatch) return;
  for (int index = 0; index < view_.tasks; ++index) {
    const Task& task = problem_.tasks[index];
    if (task.vehicle) lock(index, *task.vehicle);
    view_.has_prizes |= task.prize.has_value();
    view_.has_releases |= task.release > 0;
  }
  for (int index = 0; index < std::ssize(problem_.vehicles); ++index) {
    const Vehicle& vehicle = problem_.vehicles[index];
    int rank = 0;
    for (const VehicleStep& step : vehicle.steps) {
      if (!lists_task(step)) continue;
      if (vehicle.lock != Lock::none || rank++ < vehicle.locked_prefix) lock(step.index, index);
      if (vehicle.costs.per_moved_task > 0) singular_[index] = true;
    }
    view_.has_reloads |= may_reload(vehicle);
  }
  view_.has_relations = !problem_.relations.empty();
  view_.has_balance = weighs_balance(problem_);
}

void CompactProblem::extend_signature(int index, std::vector<std::int64_t>& key) const {
  const Vehicle& vehicle = problem_.vehicles[index];
  const Rest rest = vehicle.rest.value_or(Rest{});
  // The list of breaks before this has no length of its own.
  key.insert(key.end(), {-2, singular_[index] ? index : -1, vehicle.max_span.value_or(-1),
                         vehicle.overtime_after.value_or(-1), vehicle.costs.per_wait_hour,
                         vehicle.costs.per_overtime_hour, rest.after, rest.service,
                         rest.driving_only ? 1 : 0, vehicle.load_at_start ? 1 : 0,
                         vehicle.max_reloads.value_or(-1), std::ssize(vehicle.initial_load)});
  key.insert(key.end(), vehicle.initial_load.begin(), vehicle.initial_load.end());
  for (const Reload& reload : vehicle.reloads) {
    std::ranges::copy(signature(reload), std::back_inserter(key));
  }
}

void CompactProblem::add_dispatch_type(const Vehicle& vehicle) {
  DispatchType type;
  if (vehicle.max_span) type.max_span = *vehicle.max_span * kTicksPerSecond;
  if (vehicle.overtime_after) type.overtime_after = *vehicle.overtime_after * kTicksPerSecond;
  type.per_wait = vehicle.costs.per_wait_hour;
  type.per_overtime = vehicle.costs.per_overtime_hour;
  if (vehicle.rest) {
    type.rest_after = vehicle.rest->after * kTicksPerSecond;
    type.rest_length = vehicle.rest->service * kTicksPerSecond;
    type.rest_counts_work = !vehicle.rest->driving_only;
  }
  type.timed = has_own_timing(vehicle);

  type.first_reload = static_cast<int>(reloads_.size());
  type.reloads = static_cast<int>(vehicle.reloads.size());
  for (const Reload& reload : vehicle.reloads) reloads_.push_back(reload_node(reload));
  if (may_reload(vehicle)) {
    type.max_reloads = std::min<std::int64_t>(vehicle.max_reloads.value_or(kMaxTasks), view_.tasks);
  }
  const Amounts none(view_.dimensions);
  type.initial_load = add_amounts(vehicle.initial_load.empty() ? none : vehicle.initial_load);
  type.on_board = add_amounts(none);
  type.load_at_start = vehicle.load_at_start;
  dispatch_types_.push_back(type);
}

int CompactProblem::reload_node(const Reload& reload) {
  const auto [entry, added] = node_of_reload_.try_emplace(signature(reload), std::ssize(nodes_));
  if (added) {
    const WindowSet windows = add_windows(reload.windows);
    nodes_.push_back({.windows = windows, .place = reload.location.place});
    reload_services_[entry->second] = reload.service;
    view_.has_times |= windows.count > 1 || windows.hull.close != Window{}.close;
    view_.plain_times &= windows.count == 1;
  }
  return entry->second;
}

void CompactProblem::add_dispatch_nodes() {
  dispatch_nodes_.resize(nodes_.size());
  bool all_timed = view_.has_balance && problem_.balance.measure == Balance::Measure::span;
  for (int node = 0; node < view_.tasks; ++node) {
    const Task& task = problem_.tasks[task_of_node_[node]];
    DispatchNode& added = dispatch_nodes_[node];
    added.release = task.release * kTicksPerSecond;
    if (task.lateness && !task.windows.empty() && task.windows.back().close != kEndOfTime) {
      added.due = task.windows.back().close * kTicksPerSecond;
      added.per_late = task.lateness->per_hour;
    }
    if (task.max_ride_time) added.max_ride = *task.max_ride_time * kTicksPerSecond;
    all_timed |= task.lateness || task.max_ride_time;

    if (!view_.has_locks || locked_to_[task_of_node_[node]] < 0) continue;
    added.locked_to = type_of_vehicle_[locked_to_[task_of_node_[node]]];
    added.on_board = task.on_board;
    for (int dimension = 0; task.on_board && dimension < view_.dimensions; ++dimension) {
      capacities_[dispatch_types_[added.locked_to].on_board + dimension] +=
          task.delivery[dimension];
    }
  }
  for (DispatchType& type : dispatch_types_) {
    type.timed |= all_timed;
    view_.has_times |= type.timed;
  }
  view_.has_skills |= view_.has_locks;
  add_steps();
  add_weights();
  add_relations();
  add_balance();

  view_.dispatch_nodes = dispatch_nodes_;
  view_.dispatch_types = dispatch_types_;
  view_.reloads = reloads_;
  view_.links = links_;
  view_.relations = relations_;
  view_.members = members_;
}

void CompactProblem::add_steps() {
  for (std::size_t index = 0; index < problem_.vehicles.size(); ++index) {
    const Vehicle& vehicle = problem_.vehicles[index];
    const int type = type_of_vehicle_[index];
    int rank = 0;
    for (const VehicleStep& step : vehicle.steps) {
      if (!lists_task(step)) continue;
      DispatchNode& node = dispatch_nodes_[node_of_task_[step.index]];
      node.home = type;
      node.move_cost = kTicksPerCost * vehicle.costs.per_moved_task;
      node.in_prefix = rank < vehicle.locked_prefix;
      dispatch_types_[type].has_prefix |= node.in_prefix;
      if (node.in_prefix || vehicle.lock == Lock::order) node.rank = rank;
      ++rank;
    }
  }
}

void CompactProblem::add_weights() {
  std::int64_t total = 0;
  for (int node = 0; node < view_.tasks; ++node) {
    const Task& task = problem_.tasks[task_of_node_[node]];
    DispatchNode& added = dispatch_nodes_[node];
    if (!task.prize || added.locked_to >= 0) {
      added.weight = std::int64_t{task.priority} * (view_.tasks + 1) + 1;
    } else if (task.kind != TaskKind::delivery) {
      added.prize = kTicksPerCost * *task.prize;
    }
    if (view_.has_locks) total += added.weight;
    view_.all_prizes += added.prize;
  }
  for (DispatchNode& node : dispatch_nodes_) node.weight += node.locked_to >= 0 ? total + 1 : 0;
}

void CompactProblem::add_relations() {
  if (!view_.has_relations) return;
  DisjointSets kin(view_.tasks);
  for (int node = 0; node < view_.tasks; ++node) {
    if (nodes_[node].partner >= 0) kin.join(node, nodes_[node].partner);
  }
  for (const Relation& relation : problem_.relations) {
    const int first = static_cast<int>(members_.size());
    relations_.push_back({relation.kind, first, static_cast<int>(relation.tasks.size())});
    Cost all = 0;
    Cost largest = 0;
    for (const int task : relation.tasks) {
      const bool whole = relation.kind != Relation::Kind::in_order &&
                         problem_.tasks[task].kind == TaskKind::delivery;
      const int node = node_of_task_[whole ? task - 1 : task];
      members_.push_back(node);
      kin.join(node, members_[first]);
      ++dispatch_nodes_[node].links;
      all += dispatch_nodes_[node].prize;
      largest = std::max(largest, dispatch_nodes_[node].prize);
    }
    if (relation.kind == Relation::Kind::one_of) view_.all_prizes -= all - largest;
  }

  for (int node = 0, first = 0; node < view_.tasks; ++node) {
    dispatch_nodes_[node].kin = kin.find(node);
    dispatch_nodes_[node].first_link = first;
    first += std::exchange(dispatch_nodes_[node].links, 0);
  }
  links_.resize(members_.size());
  for (int index = 0; index < std::ssize(relations_); ++index) {
    for (int rank = 0; rank < relations_[index].count; ++rank) {
      DispatchNode& node = dispatch_nodes_[members_[relations_[index].first + rank]];
      links_[node.first_link + node.links++] = {index, rank};
    }
  }
}

void CompactProblem::add_balance() {
  const Balance& balance = problem_.balance;
  const Cost unit = balance.measure == Balance::Measure::tasks      ? kTicksPerCost
                    : balance.measure == Balance::Measure::distance ? kTicksPerCost / 1000
                                                                    : 1;
  view_.balance = {balance.measure, unit * balance.longest, unit * balance.spread};
  const bool capped =
      view_.has_balance ||
      std::ranges::any_of(dispatch_nodes_, [](const auto& node) { return node.per_late > 0; }) ||
      std::ranges::any_of(dispatch_types_,
                          [](const auto& type) { return type.per_wait + type.per_overtime > 0; });
  view_.most_cost = capped ? kMostCost * kTicksPerCost : 0;
}

std::vector<Cost*> CompactProblem::dispatch_rates() {
  std::vector<Cost*> rates{&view_.all_prizes, &view_.most_cost, &view_.balance.longest,
                           &view_.balance.spread};
  for (DispatchNode& node : dispatch_nodes_) {
    rates.insert(rates.end(), {&node.prize, &node.per_late, &node.move_cost});
  }
  for (DispatchType& type : dispatch_types_) {
    rates.insert(rates.end(), {&type.per_wait, &type.per_overtime});
  }
  return rates;
}

}  // namespace waypost
