#include "solver/model/dispatch.hpp"

#include <algorithm>

#include "solver/model/validate.hpp"
#include "waypost/errors.hpp"

namespace waypost {

int locked_step_count(const Vehicle& vehicle) {
  if (vehicle.lock == Lock::none) return vehicle.locked_prefix;
  return static_cast<int>(
      std::ranges::count(vehicle.steps, VehicleStep::Kind::task, &VehicleStep::kind));
}

std::vector<int> locked_vehicles(const Problem& problem) {
  std::vector<int> owners;
  const auto lock = [&](int task, int vehicle) {
    owners.resize(problem.tasks.size(), -1);
    if (owners[task] >= 0 && owners[task] != vehicle) {
      throw InputError(task_path(problem, task) + ": is locked to both vehicles[" +
                       std::to_string(owners[task]) + "] and vehicles[" + std::to_string(vehicle) +
                       "]");
    }
    const int first = first_end(problem, task);
    owners[first] = vehicle;
    if (problem.tasks[first].kind == TaskKind::pickup) owners[first + 1] = vehicle;
  };
  for (int task = 0; task < problem.tasks.size(); ++task) {
    if (const std::optional<int> vehicle = problem.tasks[task].vehicle) lock(task, *vehicle);
  }
  for (int vehicle = 0; vehicle < problem.vehicles.size(); ++vehicle) {
    int left = locked_step_count(problem.vehicles[vehicle]);
    for (const VehicleStep& step : problem.vehicles[vehicle].steps) {
      if (step.kind == VehicleStep::Kind::task && left-- > 0) lock(step.index, vehicle);
    }
  }
  return owners;
}

std::map<int, Amounts> loads_on_board(const Problem& problem) {
  std::map<int, Amounts> loads;
  for (const Task& task : problem.tasks) {
    if (!task.on_board || !task.vehicle) continue;
    Amounts& load = loads.try_emplace(*task.vehicle, problem.dimensions).first->second;
    for (int d = 0; d < problem.dimensions; ++d) load[d] += task.delivery[d];
  }
  return loads;
}

bool is_weighed(const Balance& balance) { return balance.longest > 0 || balance.spread > 0; }

bool times_every_vehicle(const Problem& problem) {
  return (is_weighed(problem.balance) && problem.balance.measure == Balance::Measure::span) ||
         std::ranges::any_of(problem.tasks,
                             [](const Task& task) { return task.lateness || task.max_ride_time; });
}

bool has_own_timing(const Vehicle& vehicle) {
  return vehicle.max_span || vehicle.rest || vehicle.costs.per_wait_hour > 0 ||
         vehicle.costs.per_overtime_hour > 0;
}

}  // namespace waypost
