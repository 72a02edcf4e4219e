// What must hold of every problem, whatever its rules.
#include <gtest/gtest.h>

#include "tests/exact/support.hpp"
#include "waypost/exact.hpp"

namespace waypost {
namespace {

Problem sample(int seed) {
  const int tasks = 1 + seed / 3 % 7;
  if (seed % 3 == 0) return generate_tight(tasks, seed);
  return seed % 3 == 1 ? dispatch_sample(tasks, seed)
                       : generate({ProblemKind::mixed, tasks, std::uint64_t(seed), true});
}

/// The jobs and shipments in reverse.
Problem renumbered(const Problem& problem) {
  Problem other = problem;
  std::vector<int> index(problem.tasks.size());
  for (int task = 0; task < std::ssize(index); ++task) {
    const TaskKind kind = problem.tasks[task].kind;
    const int shift = kind == TaskKind::job ? 0 : kind == TaskKind::pickup ? -1 : 1;
    index[task] = static_cast<int>(index.size()) - 1 - task + shift;
    other.tasks[index[task]] = problem.tasks[task];
  }
  for (Relation& relation : other.relations) {
    for (int& task : relation.tasks) task = index[task];
  }
  for (Vehicle& vehicle : other.vehicles) {
    for (VehicleStep& step : vehicle.steps) {
      if (step.kind == VehicleStep::Kind::task) step.index = index[step.index];
    }
  }
  return other;
}

/// Nothing if a cost matrix or a rounded rate keeps the costs from scaling exactly.
std::optional<Problem> with_costs_times(Problem problem, int factor) {
  for (Vehicle& vehicle : problem.vehicles) {
    if (vehicle.speed_factor != 1 || !problem.profiles[vehicle.profile].costs.empty()) return {};
    VehicleCosts& costs = vehicle.costs;
    for (std::int64_t* rate :
         {&costs.fixed, &costs.per_hour, &costs.per_task_hour, &costs.per_km, &costs.per_wait_hour,
          &costs.per_overtime_hour, &costs.per_moved_task}) {
      *rate *= factor;
    }
  }
  for (Task& task : problem.tasks) {
    if (task.prize) *task.prize *= factor;
    if (task.lateness) task.lateness->per_hour *= factor;
  }
  problem.balance.longest *= factor;
  problem.balance.spread *= factor;
  return problem;
}

TEST(Properties, RenumberingOrScalingCostsLeavesTheOptimumAlone) {
  int with_scaling = 0;
  for (int seed = 0; seed < scaled(300); ++seed) {
    const Problem problem = sample(seed);
    const auto expected = rank_of(problem, best_plan(problem));
    const Problem other = renumbered(problem);
    ASSERT_EQ(rank_of(other, best_plan(other)), expected) << seed;
    if (const std::optional<Problem> dearer = with_costs_times(problem, 3)) {
      ASSERT_EQ(rank_of(problem, best_plan(*dearer)), expected) << seed;
      ++with_scaling;
    }
  }
  EXPECT_GT(with_scaling, 50);
}

TEST(Properties, TheSearchIsFeasibleNeverBeatsTheOptimumAndIgnoresThreads) {
  for (int seed = 0; seed < scaled(300); ++seed) {
    const Problem problem = sample(seed);
    SolveOptions options{.iterations = 100, .threads = 1, .device = Device::cpu};
    options.prove_when_cheaper = false;
    options.repair = true;
    const Plan plan = solve(problem, options).plan;
    const CheckResult result = check(problem, plan);
    ASSERT_TRUE(result.feasible()) << seed;
    ASSERT_FALSE(is_better(result, check(problem, best_plan(problem)), problem.objective)) << seed;
    options.threads = 2;
    ASSERT_EQ(solve(problem, options).plan, plan) << seed;
  }
}

}  // namespace
}  // namespace waypost
