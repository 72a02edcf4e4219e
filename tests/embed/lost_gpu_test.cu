// What still works once a kernel has failed, after which CUDA refuses every call of the process.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <iostream>

#include "waypost/waypost.hpp"

namespace waypost {
namespace {

__global__ void fail() { __trap(); }

/// Ends with 0 if every plan is the one that the CPU gives.
[[noreturn]] void lose_the_gpu_while_searching() {
  const SolveOptions on_cpu{.iterations = 8000, .device = Device::cpu};
  SolveOptions on_gpu{.iterations = 8000, .device = Device::gpu};
  int wrong = 0;
  const auto expect = [&](bool holds, const char* what) {
    if (!holds) std::cerr << ++wrong << ": " << what << '\n';
  };

  const Problem problem = generate({ProblemKind::cvrp, 60});
  const Plan plan = solve(problem, on_cpu).plan;
  on_gpu.on_progress = [](const Progress& progress) {
    if (progress.done > 0.5) fail<<<1, 1>>>();
  };
  const Solution interrupted = solve(problem, on_gpu);
  expect(interrupted.device_note.starts_with("the GPU failed"), "the note");
  expect(interrupted.plan == plan, "the search that was under way");

  on_gpu.on_progress = nullptr;
  expect(solve(problem, on_gpu).plan == plan, "a later search");
  expect(
      check(problem, solve_batch(std::vector(40, problem), {on_gpu})[39].value().plan).feasible(),
      "a batch");
  for (const ProblemKind kind : {ProblemKind::cvrp, ProblemKind::tsp}) {
    const Problem small = generate({kind, 8});
    expect(check(small, solve(small, on_gpu).plan).assigned == 8, "one that would be proven");
  }
  std::_Exit(wrong);
}

TEST(LostGpuDeathTest, SearchesGoOnOnTheCpu) {
  if (!gpu_status().usable) GTEST_SKIP() << gpu_status().description;
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(lose_the_gpu_while_searching(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace waypost
