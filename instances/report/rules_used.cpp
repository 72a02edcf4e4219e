#include "instances/report/rules_used.hpp"

#include "solver/model/dispatch.hpp"

namespace waypost {

RulesUsed::RulesUsed(const Problem& problem)
    : timed(times_every_vehicle(problem)), balance(is_weighed(problem.balance)) {
  for (const Task& task : problem.tasks) {
    soft_windows = soft_windows || task.lateness;
    rides = rides || task.max_ride_time;
    prizes = prizes || task.prize;
  }
  for (const Vehicle& vehicle : problem.vehicles) {
    timed = timed || has_own_timing(vehicle) || vehicle.overtime_after;
    reloads = reloads || !vehicle.reloads.empty();
    moves = moves || vehicle.costs.per_moved_task > 0;
  }
}

}  // namespace waypost
