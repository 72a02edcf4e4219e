#include <gtest/gtest.h>

#include "solver/exact/dispatch/dispatch.hpp"
#include "tests/exact/support.hpp"
#include "waypost/exact.hpp"

namespace waypost {
namespace {

using enum ExactMethod;

TEST(ExactDispatch, PermutationsAndDpFindWhatTryingEveryPlanOnTheCheckerFinds) {
  for (int seed = 0; seed < scaled(200); ++seed) {
    const Problem problem = dispatch_sample(1 + seed % 4, seed);
    const auto expected = rank_of(problem, best_by_checker(problem));
    for (const ExactMethod method : {permutations, dp}) {
      ASSERT_EQ(optimum(problem, with(method)), expected) << name_of(method) << ", seed " << seed;
    }
  }
}

TEST(ExactDispatch, PermutationsAgreeWithDp) {
  for (int seed = 0; seed < scaled(60); ++seed) {
    const Problem problem = dispatch_sample(5, seed);
    ASSERT_EQ(optimum(problem, with(permutations)), optimum(problem, with(dp))) << "seed " << seed;
  }
}

TEST(ExactDispatch, BranchFindsTheOptimumFromAnEmptyPlan) {
  for (int seed = 0; seed < scaled(200); ++seed) {
    const Problem problem = dispatch_sample(3 + seed % 4, seed);
    const CompactProblem compact(problem);
    if (!compact.view().has_dispatch) continue;
    const exact::TermTables tables(compact.view());
    exact::DispatchBranch search(tables, {}, true);
    const Cost bound = search.lower_bound();
    ASSERT_TRUE(search.run(Device::cpu, {.threads = 1}));
    ASSERT_EQ(rank_of(problem, compact.to_plan(search.best())), optimum(problem, with(dp))) << seed;
    ASSERT_LE(bound, exact::score_of(compact.view(), search.best()).cost) << seed;
  }
}

TEST(ExactDispatch, TheBestOfThePartsIsTheOptimum) {
  for (int seed = 0; seed < 80; ++seed) {
    const Problem problem =
        seed % 2 == 0 ? dispatch_sample(5, seed) : generate({.size = 9, .seed = 1U + seed});
    ExactOptions options = with(seed % 8 == 0 ? permutations : branch);
    Plan best;
    for (options.parts = 3; options.part < options.parts; ++options.part) {
      const Plan plan = solve_exact(problem, options).plan;
      if (is_better(check(problem, plan), check(problem, best), problem.objective)) best = plan;
    }
    ASSERT_EQ(rank_of(problem, best), optimum(problem, with(dp))) << seed;
  }
}

TEST(ExactDispatch, ThreadsAndBatchesDoNotChangeThePlan) {
  std::vector<Problem> problems(20);
  for (int seed = 0; seed < std::ssize(problems); ++seed) problems[seed] = dispatch_sample(7, seed);
  const std::vector<Solution> batch = solve_exact(problems, with(dp, Device::cpu, 2));
  for (std::size_t index = 0; index < problems.size(); ++index) {
    EXPECT_EQ(solve_exact(problems[index], with(dp, Device::cpu, 3)).plan, batch[index].plan);
  }
}

TEST(ExactDispatch, TheGpuAgreesWithTheCpu) {
  if (!gpu_status().usable) GTEST_SKIP() << gpu_status().description;
  for (int seed = 0; seed < 40; ++seed) {
    const Problem problem = dispatch_sample(2 + seed % 6, seed);
    const Plan plan = solve_exact(problem, with(dp)).plan;
    EXPECT_EQ(solve_exact(problem, with(dp, Device::gpu)).plan, plan) << seed;
    if (problem.tasks.size() > 5) continue;
    for (const ExactMethod method : {permutations, branch}) {
      EXPECT_EQ(optimum(problem, with(method, Device::gpu)), rank_of(problem, plan)) << seed;
    }
  }
}

TEST(ExactDispatch, ADearSpreadMakesRoutesLongerOnPurpose) {
  for (std::uint64_t seed = 1; seed <= scaled(12); ++seed) {
    Problem problem = generate({ProblemKind::cvrp, 6, seed});
    problem.vehicles.resize(2 + seed % 2, problem.vehicles.front());
    for (Vehicle& vehicle : problem.vehicles) vehicle.capacity = {100'000};
    problem.balance.spread = seed % 3 == 0 ? 3000 : 50'000;
    ASSERT_EQ(optimum(problem, with(dp)), optimum(problem, with(permutations))) << seed;
  }
}

TEST(ExactDispatch, ASampleShowsThatReloadsPutDpOutOfReach) {
  // Lateness is all that a plan costs and any trips will do, so the bounds rule out little.
  Problem problem = generate({ProblemKind::vrptw, 14});
  problem.vehicles.resize(1);
  Vehicle& van = problem.vehicles.front();
  van.shift = {};
  van.costs.per_hour = 0;
  van.reloads = {{1, *van.start}, {2, problem.tasks.front().location}};
  for (Task& task : problem.tasks) task.lateness.emplace();
  const CompactProblem compact(problem);
  const exact::TermTables tables(compact.view());
  const double limit = 4 * exact::estimate_sets(compact.view()).work;
  const SolveOptions options;
  exact::Meter meter(options, {limit, exact::kUnlimited});
  EXPECT_THROW(exact::solve_by_sets(tables, {}, meter), exact::Halt);
  EXPECT_LT(meter.charged(), limit / 10);
}

TEST(ExactDispatch, ATourLeavesOutWhatDoesNotPay) {
  Problem problem = generate({.kind = ProblemKind::tsp, .size = 8});
  for (Task& task : problem.tasks) task.prize = 0;
  EXPECT_TRUE(solve_exact(problem).plan.routes.empty());
  EXPECT_TRUE(solve(problem).plan.routes.empty());
}

}  // namespace
}  // namespace waypost
