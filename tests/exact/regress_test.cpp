#include "waypost/regress.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "instances/generate.hpp"
#include "tests/exact/support.hpp"

namespace waypost {
namespace {

std::vector<Problem> mixed(int count, int most_tasks) {
  std::vector<Problem> problems;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    const int size = most_tasks - static_cast<int>(seed % 4);
    problems.push_back(generate({.kind = ProblemKind::mixed, .size = size, .seed = seed}));
  }
  return problems;
}

Plan proven_plan(const Problem& problem) { return solve_exact(problem).plan; }

TEST(Regress, OurSearchFindsTheOptimumOfSmallMixedProblems) {
  const RegressReport report =
      regress(mixed(200, 9), search_heuristic({.threads = 1}), {.jobs = 2});
  for (const Trial& trial : report.trials) {
    EXPECT_EQ(trial.verdict, Verdict::passed) << trial.name << ": " << trial.message;
  }
}

TEST(Regress, ShrinksAFailureToWhatCausesIt) {
  const auto fears_setups = [](const Problem& problem) {
    const auto has_setup = [](const Task& task) { return task.setup > 0; };
    if (std::ranges::count_if(problem.tasks, has_setup) >= 2) throw std::runtime_error("setups");
    return proven_plan(problem);
  };
  const RegressReport report = regress(mixed(30, 8), fears_setups, {.shrink = 30});
  ASSERT_GT(report.count(Verdict::crash), 2);
  ASSERT_GT(report.count(Verdict::passed), 2);
  for (const Trial& trial : report.trials) {
    ASSERT_EQ(trial.shrunk.has_value(), trial.failed());
    if (!trial.shrunk) continue;
    const Problem& smallest = trial.shrunk->problem;
    EXPECT_EQ(trial.message, "setups");
    EXPECT_EQ(std::ranges::count_if(smallest.tasks, &Task::setup), 2);
    EXPECT_LE(smallest.tasks.size(), 4);
    EXPECT_EQ(smallest.vehicles.size(), 1);
    EXPECT_EQ(smallest.dimensions, 0);
    EXPECT_LE(smallest.profiles[0].durations.size(), smallest.tasks.size() + 2);
    for (const Task& task : smallest.tasks) EXPECT_TRUE(task.windows.empty() && task.service == 0);
  }
}

TEST(Regress, MeasuresTheGapAndAllowsWhatIsAsked) {
  const std::vector<Problem> problems{generate({.kind = ProblemKind::tsp, .size = 8})};
  const Plan in_order{{{0, {0, 1, 2, 3, 4, 5, 6, 7}}}};
  const double gap =
      check(problems[0], in_order).cost / check(problems[0], proven_plan(problems[0])).cost - 1;
  const auto heuristic = [&](const Problem& /*problem*/) { return Plan(in_order); };
  const RegressReport strict = regress(problems, heuristic, {.max_gap = gap * 0.99, .shrink = 0});
  EXPECT_EQ(strict.count(Verdict::miss), 1);
  EXPECT_NEAR(strict.worst_gap(), gap, 1e-12);
  EXPECT_EQ(regress(problems, heuristic, {.max_gap = gap * 1.01}).count(Verdict::passed), 1);
}

TEST(Regress, TellsMissesFromInfeasiblePlansAndSkipsWhatIsOutOfReach) {
  const std::vector<Problem> problems{generate({.size = 5}), generate({.size = 100})};
  const RegressOptions options{.exact = {.solve = {.device = Device::cpu}}, .max_gap = 1e9};
  const auto verdicts = [&](const Plan& plan) {
    const RegressReport report = regress(
        problems, [&](const Problem& /*problem*/) { return plan; }, options);
    return std::pair(report.trials[0].verdict, report.trials[1].verdict);
  };
  EXPECT_EQ(verdicts({}), std::pair(Verdict::miss, Verdict::skipped));
  EXPECT_EQ(verdicts({{{0, {0, 0}}}}), std::pair(Verdict::infeasible, Verdict::skipped));
}

}  // namespace
}  // namespace waypost
