#include "waypost/exact.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <deque>

#include "instances/generate.hpp"
#include "solver/exact/branch/branch.hpp"
#include "solver/exact/dp/dp.hpp"
#include "solver/exact/prove.hpp"
#include "tests/exact/support.hpp"

namespace waypost {
namespace {

using enum ExactMethod;
using testing::HasSubstr;

/// Every other one is tight; the rest go through the generator's kinds.
Problem sample(int tasks, std::uint64_t seed) {
  const auto kind = static_cast<ProblemKind>(seed / 2 % 7);
  const int size = kind == ProblemKind::pdptw ? std::max(tasks / 2, 1) * 2 : tasks;
  Problem problem = seed % 2 == 0 ? generate_tight(tasks, seed)
                                  : generate({.kind = kind, .size = size, .seed = seed});
  if (seed % 5 == 0) problem.objective = Objective::fleet_first;
  return problem;
}

TEST(Exact, EachMethodFindsWhatTryingEveryPlanOnTheCheckerFinds) {
  for (int seed = 0; seed < 600; seed += 2) {
    const Problem problem = sample(1 + seed / 10 % 5, seed);
    const auto expected = rank_of(problem, best_by_checker(problem));
    for (const ExactMethod method : {permutations, dp, branch}) {
      ASSERT_EQ(optimum(problem, with(method)), expected) << name_of(method) << ", seed " << seed;
    }
  }
}

TEST(Exact, PermutationsAgreeWithDp) {
  for (int seed = 0; seed < 200; ++seed) {
    const Problem problem = sample(seed % 9 == 0 ? 7 : 6, seed);
    ASSERT_EQ(optimum(problem, with(permutations)), optimum(problem, with(dp))) << "seed " << seed;
  }
}

TEST(Exact, BranchAgreesWithDp) {
  for (int seed = 0; seed < 900; ++seed) {
    const Problem problem = sample(6 + seed % 3, seed);
    ASSERT_EQ(optimum(problem, with(branch)), optimum(problem, with(dp))) << "seed " << seed;
  }
}

TEST(Exact, BranchFindsTheOptimumFromAnEmptyPlan) {
  for (int seed = 0; seed < 300; ++seed) {
    const Problem problem = sample(7, seed);
    const CompactProblem compact(problem);
    const exact::ModelTables tables(compact.view());
    exact::Branch search(tables.model(), {});
    ASSERT_TRUE(search.run(Device::cpu, {.threads = 2}));
    ASSERT_EQ(rank_of(problem, compact.to_plan(search.best())), optimum(problem, with(dp))) << seed;
  }
}

/// Short routes, and now and then too few of them, a limit on tasks, or loads to collect.
Problem full_fleet(int tasks, std::uint64_t seed) {
  constexpr std::array kKinds{ProblemKind::cvrp, ProblemKind::fleet, ProblemKind::vrptw};
  Problem problem =
      seed % 4 == 3 ? sample(tasks, seed / 4) : generate({kKinds[seed % 4], tasks, seed});
  if (seed % 7 == 0) problem.vehicles.resize(std::min<std::size_t>(problem.vehicles.size(), 2));
  if (seed % 5 == 0) problem.objective = Objective::fleet_first;
  for (Vehicle& vehicle : problem.vehicles) {
    if (seed % 3 == 0 || seed % 4 == 3) vehicle.max_tasks = 2 + seed / 4 % 3;
  }
  for (Task& task : problem.tasks) {
    if (seed % 8 == 1) std::swap(task.delivery, task.pickup);
  }
  return problem;
}

TEST(Exact, TheBoundByRoutesKeepsTheOptimumAndIsClose) {
  const SolveOptions unhurried;
  const int count = scaled(160);
  int close = 0;
  for (int seed = 0; seed < count; ++seed) {
    const Problem problem = full_fleet(7 + seed % 5, seed);
    const CompactProblem compact(problem);
    const exact::ModelTables tables(compact.view());
    const Plan start = seed % 11 == 0 ? Plan{} : solve(problem, with(branch).solve).plan;
    const Plan best = solve_exact(problem, with(dp)).plan;
    const Cost cost = exact::score_of(compact.view(), compact.from_plan(best)).cost;
    exact::Branch search(tables.model(), compact.from_plan(start));
    search.add_bound_by_routes(unhurried);
    ASSERT_LE(search.lower_bound(), cost) << seed;
    close += search.lower_bound() >= cost - cost / 100 ? 1 : 0;
    const Device device = seed % 9 == 0 && gpu_status().usable ? Device::gpu : Device::cpu;
    ASSERT_TRUE(search.run(device, {.threads = 1}));
    ASSERT_EQ(rank_of(problem, compact.to_plan(search.best())), rank_of(problem, best)) << seed;
  }
  EXPECT_GT(close, count / 3);
}

TEST(Exact, BranchProvesAFleetOfThirtyTwoJobs) {
  const Problem problem = generate({.kind = ProblemKind::cvrp, .size = 32, .seed = 2});
  EXPECT_TRUE(solve_exact(problem, {.solve = {.device = Device::cpu}, .max_seconds = 600}).optimal);
}

TEST(Exact, DpGivesTheSamePlanOnAnyNumberOfThreads) {
  for (const ProblemKind kind : {ProblemKind::cvrp, ProblemKind::fleet, ProblemKind::mixed}) {
    const Problem problem = generate({.kind = kind, .size = 14, .seed = 2});
    EXPECT_EQ(solve_exact(problem, with(dp, Device::cpu, 5)).plan,
              solve_exact(problem, with(dp)).plan);
  }
}

TEST(Exact, ATourWithMissingRoadsLeavesOutWhatItMust) {
  Problem problem = generate({.kind = ProblemKind::atsp, .size = 6});
  const Matrix whole = problem.profiles[0].durations;
  std::vector<std::uint32_t> cells(whole.cells(), whole.cells() + whole.size() * whole.size());
  for (int from = 0; from < whole.size(); ++from) {
    cells[from * whole.size() + problem.tasks[2].location.place] = kNoRoad;
  }
  problem.profiles[0].durations = {whole.size(), cells};
  for (const ExactMethod method : {automatic, permutations, dp, branch}) {
    EXPECT_EQ(optimum(problem, with(method)), rank_of(problem, best_by_checker(problem)));
  }
}

TEST(Exact, BranchProvesFortyTightWindows) {
  const Problem problem = one_vehicle_with_windows(40, 60, 1);
  const Solution solution = solve_exact(problem, with(automatic));
  EXPECT_TRUE(solution.optimal);
  EXPECT_EQ(solution.method, "branch");
  EXPECT_EQ(check(problem, solution.plan).assigned, 40);
}

std::vector<Problem> samples(int count) {
  std::vector<Problem> problems(count);
  for (int seed = 0; seed < count; ++seed) problems[seed] = sample(1 + seed % 9, seed);
  problems.push_back(generate({.kind = ProblemKind::tsp, .size = 16}));
  return problems;
}

TEST(Exact, ABatchGivesWhatItsProblemsGiveAlone) {
  const std::vector<Problem> problems = samples(100);
  const std::vector<Solution> solutions = solve_exact(problems, with(automatic, Device::cpu, 3));
  ASSERT_EQ(solutions.size(), problems.size());
  for (std::size_t index = 0; index < problems.size(); ++index) {
    EXPECT_TRUE(solutions[index].optimal);
    EXPECT_EQ(rank_of(problems[index], solutions[index].plan), optimum(problems[index], with(dp)));
  }
}

/// A machine that cuts work up as the GPU does, on one CPU thread and last item first.
class SmallStepMachine : public exact::Machine {
 public:
  SmallStepMachine()
      : Machine({.workers = 7, .speed = 1e-3, .serial_bits = 4, .lockstep_bits = 2}) {}

  void* allocate(std::size_t bytes) override {
    return std::memset(::operator new(bytes), 0xa5, bytes);
  }
  void release(void* memory) override { ::operator delete(memory); }
  void zero(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void run(const exact::Pass& pass, std::int64_t begin, std::int64_t end, int workers,
           double /*work*/) override {
    for (std::int64_t item = end - 1; item >= begin; --item) {
      cpu_->run(pass, item, item + 1, workers, 0);
    }
  }

 private:
  std::unique_ptr<Machine> cpu_ = exact::cpu_machine(1);
};

TEST(Exact, SharedLaunchesInSmallPiecesGiveTheSameRoutes) {
  std::deque<Problem> problems;
  std::deque<CompactProblem> compacts;
  std::deque<exact::ModelTables> tables;
  std::vector<const exact::Model*> models;
  for (int seed = 0; seed < 40; ++seed) {
    const CompactProblem& compact = compacts.emplace_back(problems.emplace_back(sample(8, seed)));
    models.push_back(&tables.emplace_back(compact.view()).model());
  }
  const SolveOptions options;
  exact::Meter meter(options, {exact::kUnlimited, exact::kUnlimited});
  SmallStepMachine machine;
  const std::vector<exact::Routes> routes = exact::solve_by_dp(machine, models, meter);
  for (std::size_t index = 0; index < problems.size(); ++index) {
    EXPECT_EQ(rank_of(problems[index], compacts[index].to_plan(routes[index])),
              optimum(problems[index], with(dp)));
  }
}

TEST(Exact, AStoppedRunGivesAPlanAndAValidBound) {
  std::stop_source source;
  source.request_stop();
  int positive = 0;
  for (int seed = 0; seed < 200; ++seed) {
    const Problem problem = sample(8, seed);
    const double best_cost = check(problem, solve_exact(problem).plan).cost;
    for (const ExactMethod method : {permutations, dp, branch}) {
      ExactOptions options = with(method);
      options.solve.stop = source.get_token();
      const Solution solution = solve_exact(problem, options);
      ASSERT_TRUE(check(problem, solution.plan).feasible());
      ASSERT_NE(solution.optimal, solution.lower_bound.has_value());
      ASSERT_LE(solution.lower_bound.value_or(0), best_cost) << name_of(method) << ", " << seed;
      positive += solution.lower_bound > best_cost / 2;
    }
  }
  EXPECT_GT(positive, 80);
}

TEST(Exact, TheBoundAllowsForEveryRoundingOfThePrintedCost) {
  for (int seed = 0; seed < 1500; ++seed) {
    const Problem problem = sample(5, seed);
    const CompactProblem compact(problem);
    const Plan plan = solve_exact(problem).plan;
    const Cost cost = exact::score_of(compact.view(), compact.from_plan(plan)).cost;
    ASSERT_LE(exact::least_printed_cost(compact, cost), check(problem, plan).cost) << seed;
  }
}

TEST(Exact, DpTurnsToBranchWhenABreaksLoadLimitMakesItTooLarge) {
  Problem problem = generate({.kind = ProblemKind::cvrp, .size = 12});
  problem.vehicles.resize(1);
  Vehicle& vehicle = problem.vehicles.front();
  vehicle.capacity = {1'000'000};
  const Plan forward = solve_exact(problem).plan;
  Plan backward = forward;
  std::ranges::reverse(backward.routes[0].tasks);
  // Any one delivery is within the limit, but the best tour unloads the rest too late.
  Amounts limit{0};
  for (const Task& task : problem.tasks) limit = std::max(limit, task.delivery);
  vehicle.breaks = {{.windows = {{0, 10'000}}, .max_load = limit}};
  while (check(problem, forward).feasible() || check(problem, backward).feasible()) {
    vehicle.breaks[0].windows[0].close -= 10;
  }
  const auto expected = optimum(problem, with(dp));

  ExactOptions options = with(dp);
  options.max_bytes = 5e6;
  EXPECT_THROW(solve_exact(problem, options), OutOfReach);
  options.method = automatic;
  options.solve.iterations.reset();
  EXPECT_EQ(optimum(problem, options), expected);
}

TEST(Exact, StopsFromItsProgressCallback) {
  const Problem problem = generate({.kind = ProblemKind::cvrp, .size = 20});
  for (const ExactMethod method : {permutations, dp, branch}) {
    std::stop_source source;
    ExactOptions options = with(method);
    options.max_seconds = 1e300;
    options.solve.stop = source.get_token();
    options.solve.on_progress = [&](const Progress& progress) {
      EXPECT_TRUE(check(problem, progress.plan()).feasible());
      source.request_stop();
    };
    const Solution solution = solve_exact(problem, options);
    EXPECT_TRUE(source.stop_requested());
    EXPECT_EQ(check(problem, solution.plan).assigned, 20);
    EXPECT_TRUE(solution.optimal || solution.lower_bound > 0);
  }
}

TEST(Exact, RefusesWhatIsOutOfReachWithAnEstimate) {
  const auto refusal = [](int size, const ExactOptions& options) {
    try {
      solve_exact(generate({.size = size}), options);
    } catch (const OutOfReach& error) {
      return error;
    }
    return OutOfReach("", 0, 0);
  };
  EXPECT_THAT(refusal(18, with(permutations)).what(), HasSubstr("years"));
  EXPECT_GT(refusal(31, with(dp)).bytes, 1e11);
  EXPECT_THAT(refusal(65, with(branch)).what(), HasSubstr("at most 64 tasks"));
  EXPECT_THAT(refusal(5000, with(automatic)).what(), HasSubstr("over 1e+99 years"));
  ExactOptions cramped = with(dp);
  cramped.max_bytes = 1e5;
  EXPECT_THAT(refusal(14, cramped).what(), HasSubstr("the limit is 100 kB"));
}

TEST(Exact, TheGpuAgreesWithTheCpu) {
  if (!gpu_status().usable) GTEST_SKIP() << gpu_status().description;
  const std::vector<Problem> problems = samples(200);
  const std::vector<Solution> batch = solve_exact(problems, with(dp, Device::gpu));
  for (std::size_t index = 0; index < problems.size(); ++index) {
    const Problem& problem = problems[index];
    const auto expected = optimum(problem, with(dp));
    EXPECT_EQ(rank_of(problem, batch[index].plan), expected) << index;
    if (index % 7 != 0) continue;
    for (const ExactMethod method : {permutations, dp, branch}) {
      EXPECT_EQ(optimum(problem, with(method, Device::gpu)), expected) << name_of(method) << index;
    }
  }
  const Problem larger = generate({.kind = ProblemKind::fleet, .size = 16});
  const Solution solution = solve_exact(larger, with(dp, Device::gpu));
  EXPECT_EQ(solution.device, Device::gpu);
  EXPECT_EQ(solution.plan, solve_exact(larger, with(dp)).plan);
}

TEST(Prove, SolveProvesWhatIsCheapAndSearchesTheRest) {
  const Problem small = generate({.kind = ProblemKind::cvrp, .size = 10});
  const Solution solution = solve(small);
  EXPECT_TRUE(solution.optimal);
  EXPECT_EQ(solution.method, "dp");
  EXPECT_EQ(rank_of(small, solution.plan), optimum(small, with(branch)));
  EXPECT_FALSE(solve(small, {.prove_when_cheaper = false}).optimal);
  EXPECT_FALSE(solve(generate({.kind = ProblemKind::cvrp, .size = 22})).optimal);
}

TEST(Prove, GivesUpOnWhatCostsMore) {
  for (const ProblemKind kind : {ProblemKind::tsp, ProblemKind::cvrp}) {
    const Problem problem = generate({.kind = kind, .size = 12});
    EXPECT_TRUE(prove_within(CompactProblem(problem), 0.1, {}));
    EXPECT_FALSE(prove_within(CompactProblem(problem), 1e-5, {}));
  }
  EXPECT_FALSE(prove_within(CompactProblem(generate({.size = 5000})), 1e9, {}));
}

}  // namespace
}  // namespace waypost
