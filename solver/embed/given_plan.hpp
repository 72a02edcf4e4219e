// Taking in a plan that the library's user made.
#pragma once

#include <algorithm>
#include <string>

#include "waypost/check.hpp"

namespace waypost {

/// The plan without its empty routes and with the others in order. Throws an InputError that starts
/// with `name` unless it is feasible.
inline Plan accept_plan(const Problem& problem, Plan plan, const std::string& name) {
  std::erase_if(plan.routes, [](const Route& route) { return route.tasks.empty(); });
  std::ranges::sort(plan.routes, {}, &Route::vehicle);
  const CheckResult result = check(problem, plan);
  if (!result.feasible()) throw InputError(name + ": " + result.violations.front().message);
  return plan;
}

/// A copy of the valid `problem` whose vehicles' steps are the routes of `start`. Throws
/// InputError if that would change the problem, as it does where the steps are locked or priced.
inline Problem starting_from(Problem problem, const Plan& start) {
  for (Vehicle& vehicle : problem.vehicles) {
    if (vehicle.lock != Lock::none || vehicle.locked_prefix > 0 ||
        vehicle.costs.per_moved_task > 0) {
      throw InputError("start: cannot replace the steps of vehicle " + std::to_string(vehicle.id) +
                       ", which has a lock or a price for moved tasks");
    }
    vehicle.steps.clear();
  }
  for (const Route& route : accept_plan(problem, start, "start").routes) {
    std::vector<VehicleStep>& steps = problem.vehicles[route.vehicle].steps;
    auto reload = route.reloads.begin();
    for (int at = 0; at < std::ssize(route.tasks); ++at) {
      if (reload != route.reloads.end() && reload->before == at) {
        steps.push_back({.kind = VehicleStep::Kind::reload, .index = reload++->reload});
      }
      steps.push_back({.index = route.tasks[at]});
    }
  }
  return problem;
}

}  // namespace waypost
