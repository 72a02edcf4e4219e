#include "solver/view/compact.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "solver/view/locality.hpp"

namespace waypost {
namespace {

MatrixView view_of(const Matrix& matrix) {
  const auto size = static_cast<std::size_t>(matrix.size());
  return {{matrix.cells(), matrix.cells() != nullptr ? size * size : 0},
          {matrix.points(), matrix.points() != nullptr ? size : 0},
          matrix.metric(),
          matrix.size()};
}

/// A window that closes at the end of time never closes.
Window in_ticks(const TimeWindow& window) {
  return {window.open * kTicksPerSecond,
          window.close == kEndOfTime ? Window{}.close : window.close * kTicksPerSecond};
}

/// A soft window lasts until the most lateness that is allowed.
TimeWindows widened_windows(const Task& task) {
  TimeWindows windows = task.windows;
  if (task.lateness && !windows.empty()) {
    Seconds& close = windows.back().close;
    close = task.lateness->most == kEndOfTime || close == kEndOfTime ? kEndOfTime
                                                                     : close + task.lateness->most;
  }
  return windows;
}

/// Numbers keys in the order in which they are first seen.
template <class Key>
int number_of(std::map<Key, int>& numbers, const Key& key) {
  return numbers.try_emplace(key, static_cast<int>(numbers.size())).first->second;
}

/// Everything about a vehicle that a rule looks at.
std::vector<std::int64_t> signature(const Vehicle& vehicle, int work_table) {
  const auto place = [](const auto& location) { return location ? location->place : kNowhere; };
  const VehicleCosts& costs = vehicle.costs;
  std::vector<std::int64_t> key{place(vehicle.start),
                                place(vehicle.end),
                                vehicle.profile,
                                work_table,
                                vehicle.shift.open,
                                vehicle.shift.close,
                                costs.fixed,
                                costs.per_hour,
                                costs.per_task_hour,
                                costs.per_km,
                                std::bit_cast<std::int64_t>(vehicle.speed_factor),
                                vehicle.max_tasks.value_or(-1),
                                vehicle.max_travel_time.value_or(-1),
                                vehicle.max_distance.value_or(-1)};
  const auto add_list = [&](const auto& list) {
    key.push_back(std::ssize(list));
    key.insert(key.end(), list.begin(), list.end());
  };
  add_list(vehicle.capacity);
  add_list(vehicle.skills);
  for (const Break& pause : vehicle.breaks) {
    key.insert(key.end(), {pause.service, std::ssize(pause.windows)});
    for (const TimeWindow& window : pause.windows)
      key.insert(key.end(), {window.open, window.close});
    add_list(pause.max_load.value_or(Amounts{}));
  }
  return key;
}

std::uint32_t for_type(const std::map<std::string, Seconds>& per_type, const std::string& type,
                       Seconds otherwise) {
  const auto found = per_type.find(type);
  return found == per_type.end() ? otherwise : found->second;
}

}  // namespace

CompactProblem::CompactProblem(const Problem& problem, Cutoff cutoff)
    : problem_(problem), cutoff_(std::move(cutoff)) {
  view_.tasks = static_cast<int>(problem.tasks.size());
  view_.dimensions = problem.dimensions;
  view_.fleet_first = problem.objective == Objective::fleet_first;
  for (const Profile& profile : problem.profiles) {
    profiles_.push_back(
        {view_of(profile.durations), view_of(profile.distances), view_of(profile.costs)});
  }
  find_dispatch();
  for (const auto add :
       {&CompactProblem::add_tasks, &CompactProblem::add_vehicles, &CompactProblem::add_demands,
        &CompactProblem::add_work, &CompactProblem::add_skills}) {
    cutoff_.throw_if_reached();
    (this->*add)();
  }
  if (view_.has_dispatch) add_dispatch_nodes();
  reduce_costs();

  view_.nodes = nodes_;
  view_.priorities = priorities_;
  view_.demands = demands_;
  view_.work = work_;
  view_.windows = windows_;
  view_.may_serve = may_serve_;
  view_.types = types_;
  view_.capacities = capacities_;
  view_.breaks = breaks_;
  view_.profiles = profiles_;
}

void CompactProblem::add_tasks() {
  std::vector<int> places;
  for (const Task& task : problem_.tasks) places.push_back(task.location.place);
  task_of_node_ =
      locality_order(profiles_[problem_.vehicles.front().profile].durations, places, cutoff_);
  node_of_task_.resize(view_.tasks);
  for (int node = 0; node < view_.tasks; ++node) node_of_task_[task_of_node_[node]] = node;

  for (const int index : task_of_node_) {
    const Task& task = problem_.tasks[index];
    Node node{
        .windows = task.lateness ? add_windows(widened_windows(task)) : add_windows(task.windows),
        .place = task.location.place,
        .kind = task.kind};
    if (task.kind != TaskKind::job) {
      node.partner = node_of_task_[task.kind == TaskKind::pickup ? index + 1 : index - 1];
      view_.has_shipments = true;
    }
    view_.has_times |= node.windows.count > 1 || node.windows.hull.close != Window{}.close;
    view_.plain_times &= node.windows.count == 1;
    nodes_.push_back(node);
    priorities_.push_back(task.priority);
    for (const auto* per_type : {&task.setup_per_type, &task.service_per_type}) {
      for (const auto& entry : *per_type) work_tables_.try_emplace(entry.first, 0);
    }
  }
}

void CompactProblem::add_vehicles() {
  std::map<std::vector<std::int64_t>, int> type_of_signature;
  int tables = 1;  // Table 0 serves every vehicle whose type no task names.
  for (const Vehicle& vehicle : problem_.vehicles) {
    int table = 0;
    if (const auto named = work_tables_.find(vehicle.type); named != work_tables_.end()) {
      if (named->second == 0) named->second = tables++;
      table = named->second;
    }
    std::vector<std::int64_t> key = signature(vehicle, table);
    if (view_.has_dispatch) extend_signature(static_cast<int>(type_of_vehicle_.size()), key);
    const int type = number_of(type_of_signature, key);
    if (type == std::ssize(types_)) {
      types_.push_back(describe(vehicle));
      types_.back().work_table = table;
      vehicles_of_type_.emplace_back();
      if (view_.has_dispatch) add_dispatch_type(vehicle);
    }
    ++types_[type].count;
    vehicles_of_type_[type].push_back(static_cast<int>(type_of_vehicle_.size()));
    type_of_vehicle_.push_back(type);
  }
  std::erase_if(work_tables_, [](const auto& entry) { return entry.second == 0; });
}

VehicleType CompactProblem::describe(const Vehicle& vehicle) {
  VehicleType type;
  type.start = terminal(vehicle.start);
  type.end = terminal(vehicle.end);
  type.capacity = add_amounts(vehicle.capacity);
  type.profile = vehicle.profile;
  type.shift = in_ticks(vehicle.shift);
  type.drive_ticks = std::llround(kTicksPerSecond / vehicle.speed_factor);
  type.max_tasks = std::min<std::int64_t>(vehicle.max_tasks.value_or(view_.tasks), view_.tasks);
  if (vehicle.max_travel_time) {
    type.max_duration = *vehicle.max_travel_time * kTicksPerSecond / type.drive_ticks;
  }
  type.max_distance = vehicle.max_distance.value_or(kImpossible);

  const VehicleCosts& costs = vehicle.costs;
  type.fixed = kTicksPerCost * costs.fixed;
  type.per_work = kTicksPerSecond * costs.per_task_hour;
  if (problem_.profiles[vehicle.profile].costs.empty()) {
    type.per_duration = std::llround(kTicksPerSecond * costs.per_hour / vehicle.speed_factor);
    type.per_distance = kTicksPerCost / 1000 * costs.per_km;
  } else {
    type.per_toll = kTicksPerCost;
  }

  add_breaks(vehicle, type);
  view_.has_times |= type.breaks > 0 || type.shift.close != Window{}.close;
  return type;
}

void CompactProblem::add_breaks(const Vehicle& vehicle, VehicleType& type) {
  type.first_break = static_cast<int>(breaks_.size());
  type.breaks = static_cast<int>(vehicle.breaks.size());
  for (const Break& pause : vehicle.breaks) {
    breaks_.push_back({add_windows(pause.windows), pause.service * kTicksPerSecond,
                       pause.max_load ? add_amounts(*pause.max_load) : -1});
    type.breaks_limit_load |= pause.max_load.has_value();
  }
  view_.max_breaks = std::max(view_.max_breaks, type.breaks);
  view_.plain_times &= type.breaks == 0;
}

int CompactProblem::add_amounts(const Amounts& amounts) {
  capacities_.insert(capacities_.end(), amounts.begin(), amounts.end());
  return static_cast<int>(capacities_.size() - amounts.size());
}

WindowSet CompactProblem::add_windows(const TimeWindows& windows) {
  if (windows.empty()) return {};
  const WindowSet set{in_ticks({windows.front().open, windows.back().close}),
                      static_cast<int>(windows_.size()), static_cast<int>(windows.size())};
  if (set.count > 1) std::ranges::transform(windows, std::back_inserter(windows_), in_ticks);
  return set;
}

int CompactProblem::terminal(const std::optional<Location>& location) {
  const int place = location ? location->place : kNowhere;
  const auto [entry, added] = terminal_of_place_.try_emplace(place, std::ssize(nodes_));
  if (added) nodes_.emplace_back().place = place;
  return entry->second;
}

void CompactProblem::add_demands() {
  for (const int index : task_of_node_) {
    const Task& task = problem_.tasks[index];
    for (int dimension = 0; dimension < view_.dimensions; ++dimension) {
      demands_.push_back({static_cast<std::uint32_t>(task.delivery[dimension]),
                          static_cast<std::uint32_t>(task.pickup[dimension])});
      view_.has_pickups |= demands_.back().pickup > 0;
    }
  }
  demands_.resize(nodes_.size() * view_.dimensions);
}

void CompactProblem::add_work() {
  work_.resize((work_tables_.size() + 1) * nodes_.size());
  for (int node = 0; node < view_.tasks; ++node) {
    const Task& task = problem_.tasks[task_of_node_[node]];
    work_[node] = {static_cast<std::uint32_t>(task.setup),
                   static_cast<std::uint32_t>(task.service)};
    for (const auto& [type, table] : work_tables_) {
      work_[table * nodes_.size() + node] = {for_type(task.setup_per_type, type, task.setup),
                                             for_type(task.service_per_type, type, task.service)};
    }
  }
  for (const auto& [node, service] : reload_services_) {
    for (std::size_t table = 0; table <= work_tables_.size(); ++table) {
      work_[table * nodes_.size() + node].service = service;
    }
  }
}

void CompactProblem::add_skills() {
  std::map<Skills, int> needed;
  std::map<Skills, int> offered;
  for (int node = 0; node < view_.tasks; ++node) {
    nodes_[node].skill_set = number_of(needed, problem_.tasks[task_of_node_[node]].skills);
  }
  for (std::size_t type = 0; type < types_.size(); ++type) {
    types_[type].skill_set =
        number_of(offered, problem_.vehicles[vehicles_of_type_[type].front()].skills);
  }
  view_.vehicle_skill_sets = static_cast<int>(offered.size());
  may_serve_.resize(needed.size() * offered.size());
  for (const auto& [need, row] : needed) {
    cutoff_.throw_if_reached();
    for (const auto& [offer, column] : offered) {
      const auto& skills = offer;
      const bool able = std::ranges::all_of(
          need, [&](std::uint32_t skill) { return std::ranges::binary_search(skills, skill); });
      may_serve_[row * offered.size() + column] = able;
      view_.has_skills |= !able;
    }
  }
}

void CompactProblem::reduce_costs() {
  constexpr auto kRates =
      std::to_array({&VehicleType::fixed, &VehicleType::per_duration, &VehicleType::per_distance,
                     &VehicleType::per_toll, &VehicleType::per_work});
  std::int64_t unit = 0;
  for (const VehicleType& type : types_) {
    for (const auto rate : kRates) unit = std::gcd(unit, type.*rate);
  }
  const std::vector<Cost*> others = dispatch_rates();
  for (const Cost* rate : others) unit = std::gcd(unit, *rate);
  view_.cost_unit = std::max<std::int64_t>(unit, 1);
  for (Cost* rate : others) *rate /= view_.cost_unit;
  for (VehicleType& type : types_) {
    for (const auto rate : kRates) type.*rate /= view_.cost_unit;
  }
}

Plan CompactProblem::to_plan(const std::vector<TypedRoute>& routes) const {
  Plan plan;
  std::vector<int> used(types_.size());
  for (const TypedRoute& route : routes) {
    if (route.nodes.empty()) continue;
    Route& added = plan.routes.emplace_back();
    added.vehicle = vehicles_of_type_[route.type].at(used[route.type]++);
    for (const int node : route.nodes) {
      if (node < view_.tasks) {
        added.tasks.push_back(task_of_node_[node]);
        continue;
      }
      const auto own = reloads_.begin() + dispatch_types_[route.type].first_reload;
      added.reloads.push_back({static_cast<int>(added.tasks.size()),
                               static_cast<int>(std::find(own, reloads_.end(), node) - own)});
    }
  }
  std::ranges::sort(plan.routes, {}, &Route::vehicle);
  return plan;
}

std::vector<TypedRoute> CompactProblem::from_plan(const Plan& plan) const {
  std::vector<TypedRoute> routes;
  for (const Route& route : plan.routes) {
    TypedRoute& added = routes.emplace_back();
    added.type = type_of_vehicle_[route.vehicle];
    auto stop = route.reloads.begin();
    for (int at = 0; at < std::ssize(route.tasks); ++at) {
      for (; stop != route.reloads.end() && stop->before == at; ++stop) {
        added.nodes.push_back(reloads_[dispatch_types_[added.type].first_reload + stop->reload]);
      }
      added.nodes.push_back(node_of_task_[route.tasks[at]]);
    }
  }
  return routes;
}

double CompactProblem::file_cost(Cost cost) const {
  return static_cast<double>(cost) * view_.cost_unit / kTicksPerCost / problem_.units.scale;
}

}  // namespace waypost
