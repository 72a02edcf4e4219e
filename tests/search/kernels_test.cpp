// Every kernel of the search and of the exact methods, on as little work as reaches it. This is
// what scripts/sanitize-gpu runs. Without a GPU, several CPU threads stand in for it.
#include <gtest/gtest.h>

#include <set>
#include <typeindex>

#include "solver/search/move/evaluators.hpp"
#include "solver/search/phases.hpp"
#include "solver/support/gpu.hpp"
#include "tests/search/trials.hpp"
#include "waypost/waypost.hpp"

namespace waypost::search {
namespace {

Device device_under_test() { return gpu_status().usable ? Device::gpu : Device::cpu; }

std::unique_ptr<Backend> backend_under_test(const Tables& tables) {
  if constexpr (kWithCuda) {
    if (gpu_status().usable) return gpu::make_search_backend(tables);
  }
  return make_cpu_backend(tables, 4);
}

TEST(Kernels, RunTheRoundsOfEachEvaluator) {
  constexpr Trial kCommittedByACluster{.rounds = 1, .proposals = 384};
  constexpr Trial kTooLargeForSharedMemory{.extra_room = 4000};
  std::set<std::type_index> evaluators;
  for (const Problem& problem : one_for_each_evaluator()) {
    const CompactProblem compact(problem);
    const Campaign campaign(compact, kFirstPlan, {});
    with_evaluator<ThreadTeam>(campaign.tables(),
                               [&](auto tag) { evaluators.emplace(typeid(tag)); });
    const auto expected = make_cpu_backend(campaign.tables(), 1);
    const auto actual = backend_under_test(campaign.tables());
    for (const Trial& trial : {Trial{},
                               {Mode::press},
                               {Mode::eliminate},
                               kCommittedByACluster,
                               kTooLargeForSharedMemory}) {
      EXPECT_EQ(after(trial, campaign, *actual), after(trial, campaign, *expected)) << problem.name;
    }
  }
  EXPECT_EQ(evaluators.size(), 8);
}

TEST(Kernels, RunSharedLaunches) {
  constexpr std::size_t kEvaluatorsThatShare = 6;
  constexpr std::size_t kFewestThatShare = 32;
  std::vector<Problem> problems = one_for_each_evaluator();
  problems.resize(kEvaluatorsThatShare);
  problems.resize(kFewestThatShare, Problem(problems[0]));
  SolveOptions options{.iterations = 8, .threads = 2, .device = device_under_test()};
  const std::vector<Outcome> outcomes = solve_batch(problems, {options});
  options.device = Device::cpu;
  for (std::size_t index = 0; index < kEvaluatorsThatShare; ++index) {
    const Solution& solution = outcomes[index].value();
    EXPECT_EQ(solution.device_note.ends_with("in shared launches"), gpu_status().usable);
    EXPECT_EQ(solution.plan, solve(problems[index], options).plan) << index;
  }
}

TEST(Kernels, RunEachExactMethod) {
  for (const Problem& problem :
       {generate({ProblemKind::atsp, 9, 1}), generate({ProblemKind::fleet, 6, 1}),
        generate({ProblemKind::mixed, 5, 2}), generate({ProblemKind::dispatch, 5, 1})}) {
    const Plan best = solve_exact(problem, {ExactMethod::dp, kFirstPlan}).plan;
    for (const auto method : {ExactMethod::permutations, ExactMethod::dp, ExactMethod::branch}) {
      SolveOptions options = kFirstPlan;
      options.device = device_under_test();
      const Solution solution = solve_exact(problem, {method, options});
      EXPECT_TRUE(solution.optimal) << problem.name << ' ' << name_of(method);
      EXPECT_EQ(solution.device, options.device) << problem.name << ' ' << name_of(method);
      EXPECT_TRUE(check(problem, solution.plan).search_cost == check(problem, best).search_cost);
    }
  }
}

}  // namespace
}  // namespace waypost::search
