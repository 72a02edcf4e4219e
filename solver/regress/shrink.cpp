#include "solver/regress/shrink.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "solver/model/dispatch.hpp"
#include "solver/model/validate.hpp"
#include "solver/replan/repair.hpp"
#include "waypost/check.hpp"

namespace waypost {
namespace {

// An edit changes item `index` of a problem, and returns false if there was nothing to change.

template <class Value>
bool reset(Value& value, const Value& plain = {}) {
  return std::exchange(value, plain) != plain;
}

template <class Item>
void erase_at(std::vector<Item>& items, int index, int count = 1) {
  items.erase(items.begin() + index, items.begin() + index + count);
}

void erase_steps(Vehicle& vehicle, VehicleStep::Kind kind, int index, int count) {
  std::erase_if(vehicle.steps, [&](const VehicleStep& step) {
    return step.kind == kind && step.index >= index && step.index < index + count;
  });
  for (VehicleStep& step : vehicle.steps) {
    if (step.kind == kind && step.index > index) step.index -= count;
  }
  int tasks = 0;
  auto next = VehicleStep::Kind::end;
  for (int at = static_cast<int>(vehicle.steps.size()) - 1; at >= 0; --at) {
    const VehicleStep::Kind own = vehicle.steps[at].kind;
    if (own == VehicleStep::Kind::reload && next != VehicleStep::Kind::task) {
      erase_at(vehicle.steps, at);
    } else if (own == VehicleStep::Kind::reload || own == VehicleStep::Kind::task) {
      next = own;
    }
    tasks += own == VehicleStep::Kind::task ? 1 : 0;
  }
  vehicle.locked_prefix = std::min(vehicle.locked_prefix, tasks);
}

/// Calls `change` on a job, or on both ends of the shipment that begins at `index`.
template <class Change>
bool change_order(Problem& problem, int index, const Change& change) {
  const TaskKind kind = problem.tasks[index].kind;
  if (kind == TaskKind::delivery) return false;
  if (kind == TaskKind::pickup) change(problem.tasks[index + 1]);
  return change(problem.tasks[index]);
}

bool remove_order(Problem& problem, int index) {
  const TaskKind kind = problem.tasks[index].kind;
  const int count = kind == TaskKind::job ? 1 : 2;
  if (kind == TaskKind::delivery || count == std::ssize(problem.tasks)) return false;
  erase_at(problem.tasks, index, count);
  for (Vehicle& vehicle : problem.vehicles) {
    erase_steps(vehicle, VehicleStep::Kind::task, index, count);
  }
  for (Relation& relation : problem.relations) {
    std::erase_if(relation.tasks, [&](int task) { return task >= index && task < index + count; });
    for (int& task : relation.tasks) task -= task > index ? count : 0;
  }
  std::erase_if(problem.relations, [](const Relation& one) { return one.tasks.size() < 2; });
  return true;
}

bool remove_relation(Problem& problem, int index) {
  erase_at(problem.relations, index);
  return true;
}

bool remove_balance_rate(Problem& problem, int which) {
  return reset(which == 0 ? problem.balance.longest : problem.balance.spread);
}

bool remove_vehicle(Problem& problem, int index) {
  for (Task& task : problem.tasks) {
    if (task.vehicle == index) {
      task.vehicle.reset();
      task.on_board = false;
    }
    if (task.vehicle && *task.vehicle > index) --*task.vehicle;
  }
  erase_at(problem.vehicles, index);
  return !problem.vehicles.empty();
}

bool remove_dimension(Problem& problem, int index) {
  --problem.dimensions;
  for (Task& task : problem.tasks) {
    erase_at(task.delivery, index);
    erase_at(task.pickup, index);
  }
  for (Vehicle& vehicle : problem.vehicles) {
    erase_at(vehicle.capacity, index);
    if (!vehicle.initial_load.empty()) erase_at(vehicle.initial_load, index);
    for (Break& pause : vehicle.breaks) {
      if (pause.max_load) erase_at(*pause.max_load, index);
      if (problem.dimensions == 0) pause.max_load.reset();
    }
  }
  return true;
}

bool remove_profile(Problem& problem, int index) {
  erase_at(problem.profiles, index);
  for (Vehicle& vehicle : problem.vehicles) {
    vehicle.profile = std::max(vehicle.profile - (vehicle.profile >= index ? 1 : 0), 0);
  }
  return !problem.profiles.empty();
}

bool remove_matrices(Problem& problem, int which) {
  bool removed = false;
  for (Profile& profile : problem.profiles) {
    removed |= !std::exchange(which == 0 ? profile.costs : profile.distances, {}).empty();
  }
  return removed;
}

bool remove_unused_places(Problem& problem, int /*index*/) {
  std::vector<Location*> locations;
  for_each_location(problem, [&](Location& location) { locations.push_back(&location); });
  std::map<int, int> new_place;
  for (const Location* location : locations) new_place[location->place] = 0;
  int places = 0;
  for (auto& entry : new_place) entry.second = places++;
  if (places == problem.profiles.front().durations.size()) return false;

  for (Location* location : locations) location->place = new_place[location->place];
  for (Profile& profile : problem.profiles) {
    for (Matrix* matrix : {&profile.durations, &profile.distances, &profile.costs}) {
      if (matrix->empty()) continue;
      std::vector<std::uint32_t> cells;
      for (const auto& from : new_place) {
        for (const auto& to : new_place) cells.push_back((*matrix)(from.first, to.first));
      }
      *matrix = {places, std::move(cells)};
    }
  }
  problem.first_node.reset();
  problem.units.unrounded = false;
  return true;
}

class Shrinker {
 public:
  Shrinker(Problem problem, const std::function<bool(const Problem&)>& shows_fault,
           const std::function<bool()>& may_go_on)
      : problem_(std::move(problem)), shows_fault_(shows_fault), may_go_on_(may_go_on) {}

  Problem run() {
    do {
      shrunk_ = false;
      try_each(std::ssize(problem_.tasks), remove_order);
      try_each(std::ssize(problem_.vehicles), remove_vehicle);
      if (shrunk_) continue;
      try_each(problem_.dimensions, remove_dimension);
      try_each(std::ssize(problem_.profiles), remove_profile);
      try_each(2, remove_matrices);
      try_each(std::ssize(problem_.relations), remove_relation);
      try_each(2, remove_balance_rate);
      simplify_dispatch();
      simplify_vehicles();
      simplify_tasks();
      try_each(1, remove_unused_places);
    } while (shrunk_);
    return std::move(problem_);
  }

 private:
  /// From the last item down, so that a removal moves none that is still to come.
  void try_each(std::ptrdiff_t count, const std::function<bool(Problem&, int)>& edit) {
    for (int index = static_cast<int>(count) - 1; index >= 0 && may_go_on_(); --index) {
      Problem smaller = problem_;
      if (!edit(smaller, index) || !is_valid(smaller) || !shows_fault_(smaller)) continue;
      problem_ = std::move(smaller);
      shrunk_ = true;
    }
  }

  static bool is_valid(const Problem& problem) {
    try {
      validate(problem);
      warm_start(problem, {});
      return true;
    } catch (const InputError&) {
      return false;
    }
  }

  void each_task(bool (*change)(Task&)) {
    try_each(std::ssize(problem_.tasks),
             [&](Problem& problem, int index) { return change(problem.tasks[index]); });
  }

  void each_order(bool (*change)(Task&)) {
    try_each(std::ssize(problem_.tasks),
             [&](Problem& problem, int index) { return change_order(problem, index, change); });
  }

  void each_vehicle(const std::function<bool(Vehicle&)>& change) {
    try_each(std::ssize(problem_.vehicles),
             [&](Problem& problem, int index) { return change(problem.vehicles[index]); });
  }

  void simplify_dispatch() {
    each_task([](Task& task) { return std::exchange(task.lateness, {}).has_value(); });
    each_task([](Task& task) { return reset(task.release); });
    each_task([](Task& task) { return reset(task.on_board); });
    each_order([](Task& task) { return reset(task.max_ride_time); });
    each_order([](Task& task) { return reset(task.prize); });
    each_order([](Task& task) { return reset(task.vehicle); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.lock); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.locked_prefix); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.initial_load); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.load_at_start, true); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.max_reloads); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.max_span); });
    each_vehicle([](Vehicle& vehicle) { return std::exchange(vehicle.rest, {}).has_value(); });
    each_vehicle([](Vehicle& vehicle) {
      vehicle.costs.per_overtime_hour = 0;
      return reset(vehicle.overtime_after);
    });
    for (int index = kMaxReloadPlaces - 1; index >= 0; --index) {
      each_vehicle([&](Vehicle& vehicle) {
        if (index >= std::ssize(vehicle.reloads)) return false;
        erase_at(vehicle.reloads, index);
        erase_steps(vehicle, VehicleStep::Kind::reload, index, 1);
        return true;
      });
    }
  }

  void simplify_tasks() {
    each_task([](Task& task) { return reset(task.windows); });
    each_task([](Task& task) { return reset(task.setup_per_type); });
    each_task([](Task& task) { return reset(task.service_per_type); });
    each_task([](Task& task) { return reset(task.setup); });
    each_task([](Task& task) { return reset(task.service); });
    each_order([](Task& task) { return reset(task.skills); });
    each_order([](Task& task) { return reset(task.priority); });
    each_order([](Task& task) {
      const Amounts nothing(task.pickup.size());
      const bool had_pickup = reset(task.pickup, nothing);
      return reset(task.delivery, nothing) || had_pickup;
    });
  }

  void simplify_vehicles() {
    each_vehicle([](Vehicle& vehicle) { return !std::exchange(vehicle.steps, {}).empty(); });
    for (int index = kMaxBreaks - 1; index >= 0; --index) {
      each_vehicle([&](Vehicle& vehicle) {
        if (index >= std::ssize(vehicle.breaks)) return false;
        erase_at(vehicle.breaks, index);
        erase_steps(vehicle, VehicleStep::Kind::pause, index, 1);
        return true;
      });
      each_vehicle([&](Vehicle& vehicle) {
        return index < std::ssize(vehicle.breaks) && reset(vehicle.breaks[index].max_load);
      });
    }
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.shift); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.max_tasks); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.max_travel_time); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.max_distance); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.speed_factor, 1.0); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.skills); });
    each_vehicle([](Vehicle& vehicle) { return reset(vehicle.type); });
    for (const auto rate :
         {&VehicleCosts::fixed, &VehicleCosts::per_hour, &VehicleCosts::per_task_hour,
          &VehicleCosts::per_km, &VehicleCosts::per_wait_hour, &VehicleCosts::per_moved_task}) {
      each_vehicle(
          [&](Vehicle& vehicle) { return reset(vehicle.costs.*rate, VehicleCosts{}.*rate); });
    }
  }

  Problem problem_;
  const std::function<bool(const Problem&)>& shows_fault_;
  const std::function<bool()>& may_go_on_;
  bool shrunk_ = false;
};

}  // namespace

Problem shrink(Problem problem, const std::function<bool(const Problem&)>& shows_fault,
               const std::function<bool()>& may_go_on) {
  return Shrinker(std::move(problem), shows_fault, may_go_on).run();
}

}  // namespace waypost
