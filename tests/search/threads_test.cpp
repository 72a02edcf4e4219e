// Whole solves on several threads, short enough to run under every sanitizer.
#include <gtest/gtest.h>

#include "instances/generate.hpp"
#include "waypost/check.hpp"
#include "waypost/solve.hpp"

namespace waypost {
namespace {

void expect_same_plan(const GenerateOptions& what, std::int64_t moves) {
  const Problem problem = generate(what);
  SolveOptions options{.iterations = moves, .threads = 1, .device = Device::cpu};
  const Plan alone = solve(problem, options).plan;
  options.threads = 3;
  EXPECT_EQ(solve(problem, options).plan, alone) << problem.name;
}

TEST(Threads, ShareATour) {
  expect_same_plan({ProblemKind::tsp, 120}, 150'000);
  expect_same_plan({ProblemKind::atsp, 100}, 60'000);
  expect_same_plan({ProblemKind::tsp, 9000}, 20'000);
}

TEST(Threads, ShareASearch) {
  using enum ProblemKind;
  for (const ProblemKind kind : {cvrp, vrptw, pdptw, fleet, mixed, dispatch}) {
    expect_same_plan({kind, 300, 3}, 500);
  }
}

TEST(Threads, ShareATimedSearch) {
  using enum ProblemKind;
  for (const ProblemKind kind : {cvrp, vrptw, pdptw, mixed, dispatch}) {
    const Problem problem = generate({kind, 300, 3});
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
    const Plan plan =
        solve(problem, {.deadline = deadline, .threads = 3, .device = Device::cpu}).plan;
    EXPECT_TRUE(check(problem, plan).feasible()) << problem.name;
  }
}

}  // namespace
}  // namespace waypost
