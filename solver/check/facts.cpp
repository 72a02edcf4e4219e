#include "solver/check/facts.hpp"

#include <algorithm>

#include "solver/model/dispatch.hpp"

namespace waypost::replay {
namespace {

bool has_any_window(const Problem& problem) {
  const auto limits = [](const TimeWindow& window) { return window != TimeWindow{}; };
  const auto of_vehicle = [&](const Vehicle& vehicle) {
    return limits(vehicle.shift) || !vehicle.breaks.empty();
  };
  const auto of_task = [&](const Task& task) { return std::ranges::any_of(task.windows, limits); };
  return std::ranges::any_of(problem.vehicles, of_vehicle) ||
         std::ranges::any_of(problem.tasks, of_task);
}

}  // namespace

Facts::Facts(const Problem& problem)
    : problem(problem),
      has_windows(has_any_window(problem)),
      every_vehicle_is_timed_(times_every_vehicle(problem)),
      owners_(locked_vehicles(problem)),
      on_board_(loads_on_board(problem)) {
  for (int vehicle = 0; vehicle < problem.vehicles.size(); ++vehicle) {
    if (problem.vehicles[vehicle].costs.per_moved_task == 0) continue;
    homes_.resize(problem.tasks.size(), -1);
    for (const VehicleStep& step : problem.vehicles[vehicle].steps) {
      if (step.kind == VehicleStep::Kind::task) homes_[step.index] = vehicle;
    }
  }
}

std::int64_t Facts::move_cost(int task, int vehicle) const {
  const int home = task < homes_.size() ? homes_[task] : -1;
  return home < 0 || home == vehicle ? 0 : problem.vehicles[home].costs.per_moved_task;
}

Amounts Facts::already_aboard(int vehicle) const {
  const auto found = on_board_.find(vehicle);
  Amounts load = found == on_board_.end() ? Amounts(problem.dimensions) : found->second;
  const Amounts& initial = problem.vehicles[vehicle].initial_load;
  for (int d = 0; d < initial.size(); ++d) load[d] += initial[d];
  return load;
}

bool Facts::is_timed(const Vehicle& vehicle) const {
  return every_vehicle_is_timed_ || has_own_timing(vehicle);
}

}  // namespace waypost::replay
