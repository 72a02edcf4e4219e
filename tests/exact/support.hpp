// What the tests of exact mode share.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <tuple>

#include "instances/generate.hpp"
#include "instances/regress/tight.hpp"
#include "waypost/check.hpp"
#include "waypost/exact.hpp"

namespace waypost {

/// How many random problems a property is tried on. WAYPOST_TEST_SCALE multiplies it.
inline int scaled(int count) {
  const char* scale = std::getenv("WAYPOST_TEST_SCALE");
  return count * (scale != nullptr ? std::stoi(scale) : 1);
}

inline Problem dispatch_sample(int tasks, std::uint64_t seed) {
  Problem problem = generate({ProblemKind::dispatch, tasks, seed, seed % 4 == 3});
  if (seed % 7 == 0) problem.objective = Objective::fleet_first;
  return problem;
}

/// Everything that the objective compares, by the checker, in a form that prints.
inline auto rank_of(const Problem& problem, const Plan& plan) {
  const CheckResult result = check(problem, plan);
  return std::tuple(result.feasible(), result.locked, result.priority,
                    result.assigned - result.prized, static_cast<double>(result.search_cost),
                    result.routes, static_cast<double>(result.driving_time),
                    static_cast<double>(result.distance));
}

/// With no moves the first plan is a poor one, so that branch has to find the optimum by itself.
inline ExactOptions with(ExactMethod method, Device device = Device::cpu, int threads = 1) {
  return {.method = method, .solve = {.iterations = 0, .threads = threads, .device = device}};
}

inline auto optimum(const Problem& problem, const ExactOptions& options) {
  const Solution solution = solve_exact(problem, options);
  EXPECT_TRUE(solution.optimal);
  return rank_of(problem, solution.plan);
}

inline Plan best_plan(const Problem& problem) {
  return solve_exact(problem, {ExactMethod::dp, {.threads = 1, .device = Device::cpu}}).plan;
}

/// Asks the checker about every choice of reloads from one task of one route on.
inline void try_every_reload(const Problem& problem, Plan& plan, std::size_t index, int position,
                             Plan& best) {
  if (index == plan.routes.size()) {
    const CheckResult result = check(problem, plan);
    if (result.feasible() && is_better(result, check(problem, best), problem.objective))
      best = plan;
    return;
  }
  Route& route = plan.routes[index];
  if (position == std::ssize(route.tasks))
    return try_every_reload(problem, plan, index + 1, 0, best);
  try_every_reload(problem, plan, index, position + 1, best);
  for (int reload = 0; reload < std::ssize(problem.vehicles[route.vehicle].reloads); ++reload) {
    route.reloads.push_back({position, reload});
    try_every_reload(problem, plan, index, position + 1, best);
    route.reloads.pop_back();
  }
}

/// Puts each task in turn at every position of every route, or nowhere, and asks the checker.
inline void try_every_plan(const Problem& problem, Plan& partial, int task, Plan& best) {
  if (task == std::ssize(problem.tasks)) {
    Plan plan = partial;
    std::erase_if(plan.routes, [](const Route& route) { return route.tasks.empty(); });
    return try_every_reload(problem, plan, 0, 0, best);
  }
  try_every_plan(problem, partial, task + 1, best);
  for (Route& route : partial.routes) {
    for (std::size_t position = 0; position <= route.tasks.size(); ++position) {
      route.tasks.insert(route.tasks.begin() + position, task);
      try_every_plan(problem, partial, task + 1, best);
      route.tasks.erase(route.tasks.begin() + position);
    }
  }
}

inline Plan best_by_checker(const Problem& problem) {
  Plan partial;
  for (int vehicle = 0; vehicle < std::ssize(problem.vehicles); ++vehicle) {
    partial.routes.push_back({vehicle, {}});
  }
  Plan best;
  try_every_plan(problem, partial, 0, best);
  return best;
}

}  // namespace waypost
