// What follows from a problem's dispatch keys alone, as docs/dispatch.md defines it.
#pragma once

#include <map>
#include <vector>

#include "waypost/problem.hpp"

namespace waypost {

/// How many of the tasks in the vehicle's `steps`, from the first on, are locked to it.
int locked_step_count(const Vehicle& vehicle);

/// For each task the vehicle that it is locked to, or -1. Empty if no task is locked. Throws
/// InputError for a task that is locked to two, so never for a valid problem.
std::vector<int> locked_vehicles(const Problem& problem);

/// The deliveries of the jobs that are on board, for each vehicle that has any.
std::map<int, Amounts> loads_on_board(const Problem& problem);

/// Whether the balance has a rate.
bool is_weighed(const Balance& balance);

/// Whether a soft window, a ride limit or a balance of spans makes every vehicle a timed one.
bool times_every_vehicle(const Problem& problem);

/// Whether the vehicle's own keys make it a timed one.
bool has_own_timing(const Vehicle& vehicle);

/// Calls `visit` on the location of each start, end, reload and task. `AnyProblem` may be const.
template <typename AnyProblem, typename Visit>
void for_each_location(AnyProblem& problem, Visit visit) {
  for (auto& vehicle : problem.vehicles) {
    if (vehicle.start) visit(*vehicle.start);
    if (vehicle.end) visit(*vehicle.end);
    for (auto& reload : vehicle.reloads) visit(reload.location);
  }
  for (auto& task : problem.tasks) visit(task.location);
}

/// The task itself, or for a shipment's delivery its pickup.
inline int first_end(const Problem& problem, int task) {
  return problem.tasks[task].kind == TaskKind::delivery ? task - 1 : task;
}

}  // namespace waypost
