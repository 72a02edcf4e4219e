#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "instances/generate.hpp"
#include "solver/search/move/evaluators.hpp"
#include "solver/search/phases.hpp"
#include "solver/search/population/crossover.hpp"
#include "solver/search/tables/neighbours.hpp"
#include "solver/support/gpu.hpp"
#include "waypost/check.hpp"
#include "waypost/solve.hpp"

namespace waypost::search {
namespace {

constexpr std::array kKinds{ProblemKind::tsp,   ProblemKind::atsp,  ProblemKind::cvrp,
                            ProblemKind::vrptw, ProblemKind::pdptw, ProblemKind::fleet,
                            ProblemKind::mixed};

SolveOptions counted(std::int64_t moves, int threads = 1, Device device = Device::cpu) {
  SolveOptions options;
  options.iterations = moves;
  options.threads = threads;
  options.device = device;
  options.prove_when_cheaper = false;
  return options;
}

/// One problem of each kind, then more of the mixed kind, whose features depend on the seed.
std::vector<Problem> assorted(int size, int mixed) {
  std::vector<Problem> problems;
  problems.reserve(kKinds.size() + mixed);
  for (const ProblemKind kind : kKinds) problems.push_back(generate({kind, size, 1}));
  for (int seed = 2; seed < 2 + mixed; ++seed) {
    problems.push_back(generate({ProblemKind::mixed, size, static_cast<std::uint64_t>(seed)}));
    if (seed % 4 == 0) problems.back().objective = Objective::fleet_first;
  }
  return problems;
}

/// A generated problem whose vehicles are large enough for routes of hundreds of tasks.
Problem with_long_routes(ProblemKind kind, std::uint64_t seed) {
  Problem problem = generate({kind, 600, seed});
  std::int64_t load = 0;
  for (const Task& task : problem.tasks) load += task.delivery[0];
  for (Vehicle& vehicle : problem.vehicles) vehicle.capacity[0] += load * 2 / 5;
  return problem;
}

/// Shipments that fill their vehicles, among jobs that deliver, pick up or do both.
Problem with_rising_loads(int size, std::uint64_t seed) {
  Problem problem = generate({ProblemKind::pdptw, size, seed});
  Problem jobs = generate({ProblemKind::vrptw, size, seed});
  Random random(static_cast<std::uint32_t>(seed));
  std::int64_t largest = 1;
  for (const Task& task : problem.tasks) largest = std::max(largest, task.pickup[0]);
  for (int index = 0; index < size / 3; ++index) {
    Task job = jobs.tasks[index];
    const Task& model = problem.tasks[random.below(static_cast<int>(problem.tasks.size()))];
    job.id = 100'000 + index;
    job.location = model.location;
    job.windows = model.windows;
    job.delivery[0] = random.below(2) * (1 + random.below(static_cast<int>(largest)));
    job.pickup.assign(1, random.below(2) * (1 + random.below(static_cast<int>(largest))));
    problem.tasks.push_back(job);
  }
  for (Vehicle& vehicle : problem.vehicles) vehicle.capacity[0] = 2 * largest;
  return problem;
}

/// Wide rounds on a few individuals, which a budget that suits a test would never choose.
std::vector<Individual> after_rounds(const Campaign& campaign, Backend& backend, Mode mode,
                                     Arena& arena, bool clocked = false) {
  std::vector<Individual> population(2, campaign.best());
  Rounds rounds{.count = clocked ? 300 : 12,
                .proposals = 40,
                .settings = choose_settings(campaign.tables(), campaign.best()),
                .clocked = clocked};
  rounds.settings.temperature =
      static_cast<float>(temperature_unit(campaign.tables(), campaign.best()));
  rounds.settings.ramp = 0.5;
  rounds.settings.wild_percent = 20;
  rounds.settings.overload_price = mode == Mode::anneal ? 3 : 0;
  rounds.settings.fold_length = 6;
  rounds.settings.shown_neighbours = 10;
  arena.pack(campaign.tables(), population, {.mode = mode, .scan_length = 160, .fold_length = 6},
             Random(1));
  backend.run(arena, rounds);
  arena.unpack(population);
  return population;
}

template <class MakeBackend>
void expect_same_rounds_as_one_thread(const MakeBackend& make_backend) {
  for (const int size : {7, 150, 700}) {
    std::vector<Problem> problems = assorted(size, size < 500 ? 25 : 3);
    problems.push_back(with_long_routes(size < 500 ? ProblemKind::cvrp : ProblemKind::fleet, size));
    problems.push_back(with_rising_loads(size, 1));
    for (const Problem& problem : problems) {
      const CompactProblem compact(problem);
      const SolveOptions options = counted(0);
      const Campaign campaign(compact, options, {});
      for (const Mode mode : {Mode::anneal, Mode::press, Mode::eliminate}) {
        Arena arena;
        const auto expected =
            after_rounds(campaign, *make_cpu_backend(campaign.tables(), 1), mode, arena);
        const auto actual = after_rounds(campaign, *make_backend(campaign.tables()), mode, arena);
        for (int index = 0; index < 2; ++index) {
          ASSERT_EQ(actual[index].nodes, expected[index].nodes) << problem.name;
          ASSERT_EQ(actual[index].absences, expected[index].absences) << problem.name;
          ASSERT_EQ(actual[index].excess, expected[index].excess) << problem.name;
        }
      }
    }
  }
}

TEST(Rounds, AreTheSameOnManyThreads) {
  expect_same_rounds_as_one_thread(
      [](const Tables& tables) { return make_cpu_backend(tables, 6); });
}

TEST(Rounds, AreTheSameOnTheGpu) {
  if (!gpu_status().usable) GTEST_SKIP() << gpu_status().description;
  if constexpr (kWithCuda) expect_same_rounds_as_one_thread(gpu::make_search_backend);
}

void expect_true_costs(int threads, bool clocked) {
  for (const Problem& problem : assorted(80, 40)) {
    const CompactProblem compact(problem);
    const SolveOptions options = counted(0);
    Campaign campaign(compact, options, {});
    Arena arena;
    auto population = after_rounds(campaign, *make_cpu_backend(campaign.tables(), threads),
                                   Mode::press, arena, clocked);
    EXPECT_EQ(arena.moves_without_rounds.has_value(), clocked);
    campaign.judge()(population);
    for (std::size_t index = 0; index < population.size(); ++index) {
      const IndividualState& packed = arena.individuals[index];
      Cost predicted = 0;
      for (const auto& route : std::span(arena.routes).subspan(packed.first_route, packed.routes)) {
        predicted +=
            route.totals.cost + (route.length > 0 ? compact.view().types[route.type].fixed : 0);
      }
      const CheckResult checked = check(problem, compact.to_plan(population[index].typed_routes()));
      EXPECT_TRUE(checked.feasible()) << problem.name;
      EXPECT_EQ(predicted, population[index].score.cost) << problem.name;
      EXPECT_TRUE(Wide{predicted} * compact.view().cost_unit == checked.search_cost)
          << problem.name;
    }
  }
}

TEST(Rounds, PredictTheCostsThatTheRulesGive) { expect_true_costs(1, false); }

TEST(Rounds, PredictThemWhenThreadsShareAJournal) { expect_true_costs(6, true); }

TEST(Squeeze, LeavesUnlikePlansWithTheBestFleet) {
  Problem problem = generate({ProblemKind::pdptw, 60, 1});
  problem.objective = Objective::fleet_first;
  const CompactProblem compact(problem);
  const SolveOptions options = counted(100'000);
  Campaign campaign(compact, options, {});
  std::set<std::vector<int>> complete;
  for (const Individual& other : squeeze(campaign)) {
    EXPECT_TRUE(check(problem, compact.to_plan(other.typed_routes())).feasible());
    EXPECT_LE(other.score.routes, campaign.best().score.routes);
    if (other.score.loss == campaign.best().score.loss) complete.insert(other.nodes);
  }
  EXPECT_GT(complete.size(), 1);
}

TEST(Savings, JoinsClustersThatNoNeighbourListConnects) {
  Problem problem = generate({ProblemKind::cvrp, 600, 1});
  std::vector<Point> points(601);
  for (int index = 0; index < 600; ++index) {
    points[problem.tasks[index].location.place] = {1e5 + 1e3 * (index % 3), 1.0 * index};
    problem.tasks[index].delivery[0] = 1;
  }
  for (Vehicle& vehicle : problem.vehicles) vehicle.capacity[0] = 600;
  Profile& profile = problem.profiles[0];
  profile.durations = profile.distances = Matrix(points, profile.durations.metric());
  EXPECT_EQ(solve(problem, counted(0)).plan.routes.size(), 1);
}

TEST(Rounds, PlaceShipmentsInTheWindowsTierAsTheGeneralTierDoes) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Problem problem = with_rising_loads(40, seed);
    Problem wider = problem;  // A second dimension that never binds.
    for (Vehicle& vehicle : wider.vehicles) vehicle.capacity.push_back(2 * vehicle.capacity[0]);
    for (Task& task : wider.tasks) {
      task.pickup.push_back(task.pickup[0]);
      task.delivery.push_back(task.delivery[0]);
    }
    ++wider.dimensions;
    const CompactProblem fast(problem);
    const CompactProblem general(wider);
    const SolveOptions options = counted(0);
    const Campaign actual(fast, options, {});
    const Campaign expected(general, options, {});
    ASSERT_TRUE(actual.tables().loads_rise());
    ASSERT_EQ(expected.tables().tier(), Tier::general);
    EXPECT_EQ(actual.best().nodes, expected.best().nodes) << seed;

    const CheckResult result = check(problem, solve(problem, counted(3000)).plan);
    EXPECT_TRUE(result.feasible()) << seed;
    EXPECT_GE(result.assigned, std::ssize(expected.best().nodes)) << seed;
  }
}

TEST(Rounds, KeepFoldedRoutesWithJointEditsFeasibleAndTheirCostsTrue) {
  for (const ProblemKind kind : {ProblemKind::cvrp, ProblemKind::fleet}) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
      const Problem problem = with_long_routes(kind, seed);
      const CompactProblem compact(problem);
      const SolveOptions options = counted(0);
      Campaign campaign(compact, options, {});
      const Tables& tables = campaign.tables();
      std::vector<Individual> population{campaign.best()};
      Rounds rounds{
          .count = 30, .proposals = 200, .settings = choose_settings(tables, campaign.best())};
      rounds.settings.temperature =
          static_cast<float>(2 * temperature_unit(tables, campaign.best()));
      Arena arena;
      arena.pack(tables, population, {.scan_length = 160, .fold_length = 16}, Random(1));
      ASSERT_TRUE(arena.folds()) << problem.name;
      make_cpu_backend(tables, 2)->run(arena, rounds);
      arena.unpack(population);
      EXPECT_NE(population[0].nodes, campaign.best().nodes);

      const CheckResult result = check(problem, compact.to_plan(population[0].typed_routes()));
      EXPECT_TRUE(result.feasible()) << problem.name;
      EXPECT_EQ(result.assigned, 600);
      Cost cost = 0;
      for (const RouteHeader& route : arena.routes) {
        if (route.length > 0) cost += route.totals.cost + tables.problem().types[route.type].fixed;
      }
      EXPECT_EQ(cost, replayed_score(tables.problem(), population[0]).cost) << problem.name;
    }
  }
}

TEST(Solve, GivesOnePlanForASeedOnAnyNumberOfThreads) {
  for (const Problem& problem : assorted(24, 3)) {
    const Solution alone = solve(problem, counted(20'001));
    EXPECT_TRUE(alone.moves == 20'001 || alone.method == "tour") << alone.moves;
    EXPECT_EQ(solve(problem, counted(20'001, 16)).plan, alone.plan) << problem.name;
  }
}

TEST(Solve, GivesThatPlanOnTheGpuToo) {
  if (!gpu_status().usable) GTEST_SKIP() << gpu_status().description;
  for (const Problem& problem : assorted(120, 6)) {
    const Solution gpu = solve(problem, counted(20'000, 0, Device::gpu));
    EXPECT_TRUE(gpu.device == Device::gpu || gpu.method == "tour") << gpu.device_note;
    EXPECT_EQ(gpu.plan, solve(problem, counted(20'000, 0)).plan) << problem.name;
  }
}

TEST(Solve, ImprovesOnItsFirstPlan) {
  for (const Problem& problem : assorted(60, 0)) {
    const CheckResult first = check(problem, solve(problem, counted(0)).plan);
    const CheckResult later = check(problem, solve(problem, counted(10'000)).plan);
    EXPECT_TRUE(is_better(later, first, problem.objective)) << problem.name;
  }
}

TEST(Solve, NeverWorsensAWarmStart) {
  for (Problem& problem : assorted(40, 30)) {
    const Plan plan = solve(problem, counted(3000)).plan;
    for (const Route& route : plan.routes) {
      for (const int task : route.tasks)
        problem.vehicles[route.vehicle].steps.push_back({.index = task});
    }
    const Plan again = solve(problem, counted(200)).plan;
    EXPECT_FALSE(is_better(check(problem, plan), check(problem, again), problem.objective))
        << problem.name;
  }
}

TEST(Solve, ReturnsAValidPlanWhenItHasNoTime) {
  for (const Problem& problem : assorted(300, 0)) {
    SolveOptions options;
    options.device = Device::cpu;
    options.deadline = Timer::now();
    const Solution solution = solve(problem, options);
    EXPECT_EQ(solution.moves, 0);
    EXPECT_TRUE(check(problem, solution.plan).feasible());
  }
}

TEST(Solve, StopsWhenAskedWithTheBestPlanReported) {
  const Problem problem = generate({ProblemKind::vrptw, 100, 3});
  const std::stop_source source;
  SolveOptions options = counted(200'000);
  options.stop = source.get_token();
  Plan reported;
  options.on_progress = [&](const Progress& progress) {
    reported = progress.plan();
    if (progress.moves > 0) source.request_stop();
  };
  const Solution solution = solve(problem, options);
  EXPECT_LT(solution.moves, 10'000);
  EXPECT_EQ(solution.plan, reported);
}

TEST(Solve, PutsTheFleetFirstWhenAsked) {
  int saved = 0;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Problem problem = generate({ProblemKind::vrptw, 60, seed});
    const auto cheapest = std::ssize(solve(problem, counted(20'000)).plan.routes);
    problem.objective = Objective::fleet_first;
    const auto fewest = std::ssize(solve(problem, counted(20'000)).plan.routes);
    EXPECT_LE(fewest, cheapest);
    saved += static_cast<int>(cheapest - fewest);
  }
  EXPECT_GT(saved, 0);
}

TEST(Solve, FollowsOneWayStreetsOnWhichNoTaskFitsAlone) {
  constexpr int kPlaces = 41;
  Problem problem = generate({ProblemKind::cvrp, kPlaces - 1, 1});
  std::vector<std::uint32_t> cells(kPlaces * kPlaces, kNoRoad);
  // Four loops of ten places each, from the depot and back.
  for (int place = 1; place < kPlaces; ++place) {
    cells[(place % 10 == 1 ? 0 : place - 1) * kPlaces + place] = 7;
    if (place % 10 == 0) cells[place * kPlaces] = 7;
  }
  problem.profiles[0].durations = Matrix(kPlaces, std::move(cells));
  for (Vehicle& vehicle : problem.vehicles) vehicle.capacity = {1'000'000};
  const CheckResult result = check(problem, solve(problem, counted(10'000)).plan);
  EXPECT_EQ(result.assigned, 40);
  EXPECT_EQ(result.cost, 44 * 7);
}

TEST(Solve, ComputesLegsWhereAMatrixWouldBeTooLarge) {
  const Problem problem = generate({ProblemKind::cvrp, 6000, 1});
  EXPECT_EQ(Tables(CompactProblem(problem).view(), 1).view().legs_from.size, 0);
  EXPECT_EQ(check(problem, solve(problem, counted(5000)).plan).assigned, 6000);
}

TEST(Crossover, KeepsAPlanFeasibleAndMakesItNoWorse) {
  int improved = 0;
  for (const Problem& problem : assorted(60, 30)) {
    const CompactProblem compact(problem);
    const SolveOptions options = counted(0);
    Campaign campaign(compact, options, {});
    Arena arena;
    auto parents =
        after_rounds(campaign, *make_cpu_backend(campaign.tables(), 1), Mode::press, arena);
    campaign.judge()(parents);
    Individual child = parents[0];
    improved += take_better_groups(compact.view(), child, parents[1], 0) ? 1 : 0;
    const CheckResult before = check(problem, compact.to_plan(parents[0].typed_routes()));
    const CheckResult after = check(problem, compact.to_plan(child.typed_routes()));
    EXPECT_TRUE(after.feasible()) << problem.name;
    EXPECT_FALSE(is_better(before, after, problem.objective)) << problem.name;
  }
  EXPECT_GT(improved, 5);
}

TEST(Neighbours, AreTheNearestByEitherMethod) {
  constexpr int kItems = 700;
  constexpr int kCount = 9;
  Random random(5);
  std::vector<Point> points(kItems);
  for (Point& point : points) point = {1.0 * random.below(30), 1.0 * random.below(10)};
  const auto fill = [&](int item, std::span<float> row) {
    for (int other = 0; other < kItems; ++other) {
      row[other] = static_cast<float>(Metric{}.unrounded(points[item], points[other]));
    }
  };
  for (const auto& lists :
       {nearest_points(points, kCount, 2), nearest_by_rows(kItems, kCount, 2, fill)}) {
    for (int item = 0; item < kItems; ++item) {
      std::vector<float> row(kItems);
      fill(item, row);
      std::vector<float> sorted = row;
      std::ranges::sort(sorted);
      ASSERT_EQ(lists[item * kCount], item);
      for (int rank = 0; rank < kCount; ++rank)
        ASSERT_EQ(row[lists[item * kCount + rank]], sorted[rank]);
    }
  }
}

}  // namespace
}  // namespace waypost::search
