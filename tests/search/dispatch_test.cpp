// The dispatch rules in random combinations, against the checker.
#include <gtest/gtest.h>

#include <algorithm>

#include "instances/generate.hpp"
#include "solver/rules/plan_score.hpp"
#include "solver/search/phases.hpp"
#include "solver/support/gpu.hpp"
#include "waypost/check.hpp"

namespace waypost::search {
namespace {

SolveOptions counted(std::int64_t moves, int threads = 1) {
  SolveOptions options;
  options.iterations = moves;
  options.threads = threads;
  options.device = Device::cpu;
  return options;
}

Problem any_rules(int size, int seed) {
  Problem problem = generate({ProblemKind::dispatch, size, static_cast<std::uint64_t>(seed)});
  if (seed % 7 == 0) problem.objective = Objective::fleet_first;
  return problem;
}

/// Only rules that the windows tier knows, chosen by the bits of the seed.
Problem fast_rules(int size, int seed) {
  Problem problem = generate({ProblemKind::vrptw, size, static_cast<std::uint64_t>(seed)});
  Random random(seed);
  const Seconds day = problem.vehicles[0].shift.close;
  const bool trips = (seed & 1) != 0;
  if (trips) problem.vehicles.resize(std::min<std::size_t>(problem.vehicles.size(), 2 + size / 12));
  for (Vehicle& vehicle : problem.vehicles) {
    if (!trips) {
      vehicle.max_span = day / (2 + random.below(2));
      continue;
    }
    vehicle.capacity[0] /= 3;
    vehicle.reloads.push_back({.location = *vehicle.start, .service = (seed & 8) * day / 800});
    if (random.percent(30)) vehicle.max_reloads = random.below(3);
    if ((seed & 16) != 0) vehicle.reloads[0].windows = {{day / 4, 3 * day / 4}};
  }
  for (Task& task : problem.tasks) {
    if ((seed & 2) != 0 && random.percent(70)) task.prize = random.below(static_cast<int>(day / 8));
    if ((seed & 4) != 0 && trips) task.release = task.windows[0].open * random.below(100) / 100;
    if ((seed & 8) != 0 && random.percent(5)) task.vehicle = random.below(2);
  }
  return problem;
}

std::vector<Problem> assorted(int size, int count) {
  std::vector<Problem> problems;
  for (int seed = 1; seed <= count; ++seed) {
    problems.push_back(any_rules(size, seed));
    if (seed <= 32) problems.push_back(fast_rules(size, seed));
  }
  return problems;
}

void expect_checked(const CompactProblem& compact, const Individual& individual) {
  const Problem& problem = compact.problem();
  const CheckResult checked = check(problem, compact.to_plan(individual.typed_routes()));
  ASSERT_TRUE(checked.feasible()) << problem.name << ": " << checked.violations[0].message;
  EXPECT_TRUE(Wide{individual.score.cost} * compact.view().cost_unit == checked.search_cost)
      << problem.name;
}

/// Wide rounds, in which patches conflict.
std::vector<Individual> after_rounds(const Campaign& campaign, Backend& backend, Mode mode,
                                     float overload_price) {
  std::vector<Individual> population(2, campaign.best());
  Rounds rounds{.count = 10,
                .proposals = 24,
                .settings = choose_settings(campaign.tables(), campaign.best())};
  rounds.settings.temperature =
      static_cast<float>(4 * temperature_unit(campaign.tables(), campaign.best()));
  rounds.settings.overload_price = overload_price;
  Arena arena;
  arena.pack(campaign.tables(), population, {.mode = mode, .scan_length = 160}, Random(1));
  backend.run(arena, rounds);
  arena.unpack(population);
  return population;
}

template <class MakeBackend>
void expect_same_rounds_as_one_thread(const MakeBackend& make_backend) {
  for (const int size : {7, 50}) {
    for (const Problem& problem : assorted(size, 16)) {
      const CompactProblem compact(problem);
      const SolveOptions options = counted(0);
      const Campaign campaign(compact, options, {});
      const auto one = make_cpu_backend(campaign.tables(), 1);
      const auto other = make_backend(campaign.tables());
      for (const Mode mode : {Mode::anneal, Mode::press}) {
        const float price = mode == Mode::anneal ? 3 : 0;
        const auto expected = after_rounds(campaign, *one, mode, price);
        const auto actual = after_rounds(campaign, *other, mode, price);
        for (int index = 0; index < 2; ++index) {
          ASSERT_EQ(actual[index].nodes, expected[index].nodes) << problem.name << " " << size;
        }
      }
    }
  }
}

/// A few random jobs in a random order, with reloads among them.
TypedRoute random_route(const ProblemView& view, Random& random) {
  TypedRoute route{random.below(static_cast<int>(view.types.size)), {}};
  std::vector<int>& nodes = route.nodes;
  for (int left = 1 + random.below(5); left > 0; --left) {
    const int job = random.below(view.tasks);
    if (view.nodes[job].kind == TaskKind::delivery || std::ranges::count(nodes, job) > 0) continue;
    const int at = random.below(static_cast<int>(nodes.size()) + 1);
    if (view.nodes[job].partner >= 0) {
      const int later = at + random.below(static_cast<int>(nodes.size()) + 1 - at);
      nodes.insert(nodes.begin() + later, view.nodes[job].partner);
    }
    nodes.insert(nodes.begin() + at, job);
    if (view.has_reloads && view.dispatch_types[route.type].reloads > 0 && random.percent(25)) {
      const DispatchType& type = view.dispatch_types[route.type];
      nodes.insert(nodes.begin() + at,
                   view.reloads[type.first_reload + random.below(type.reloads)]);
    }
  }
  return route;
}

TEST(DispatchRules, AgreeWithTheCheckerOnRandomRoutes) {
  int feasible = 0;
  for (int seed = 1; seed <= 600; ++seed) {
    const Problem problem = any_rules(9, seed);
    const CompactProblem compact(problem);
    Random random(seed);
    for (int turn = 0; turn < 150; ++turn) {
      const std::vector routes{random_route(compact.view(), random)};
      const std::optional<Score> score = score_plan(compact.view(), routes);
      const CheckResult checked = check(problem, compact.to_plan(routes));
      ASSERT_EQ(score.has_value(), checked.feasible()) << problem.name << " " << turn;
      if (!score) continue;
      ASSERT_TRUE(Wide{score->cost} * compact.view().cost_unit == checked.search_cost)
          << problem.name << " " << turn;
      feasible += routes[0].nodes.size() > 2 ? 1 : 0;
    }
  }
  EXPECT_GT(feasible, 1000);
}

TEST(DispatchRounds, KeepEveryRuleWhenPatchesConflict) {
  for (const int size : {8, 40}) {
    for (const Problem& problem : assorted(size, size < 10 ? 150 : 32)) {
      const CompactProblem compact(problem);
      const SolveOptions options = counted(0);
      Campaign campaign(compact, options, {});
      auto population =
          after_rounds(campaign, *make_cpu_backend(campaign.tables(), 1), Mode::anneal, 0);
      campaign.judge()(population);
      for (const Individual& individual : population) expect_checked(compact, individual);
    }
  }
}

TEST(DispatchRounds, AreTheSameOnManyThreads) {
  expect_same_rounds_as_one_thread(
      [](const Tables& tables) { return make_cpu_backend(tables, 3); });
}

TEST(DispatchRounds, AreTheSameOnTheGpu) {
  if (!gpu_status().usable) GTEST_SKIP() << gpu_status().description;
  if constexpr (kWithCuda) expect_same_rounds_as_one_thread(gpu::make_search_backend);
}

TEST(DispatchSearch, GivesPlansThatTheCheckerPricesAlike) {
  for (const int size : {6, 30}) {
    for (const Problem& problem : assorted(size, size < 10 ? 60 : 16)) {
      const CompactProblem compact(problem);
      const SolveOptions options = counted(1500);
      Campaign campaign(compact, options, {});
      const Score first = campaign.best().score;
      anneal(campaign, squeeze(campaign));
      expect_checked(compact, campaign.best());
      EXPECT_LE(campaign.best().score, first) << problem.name;
    }
  }
}

TEST(DispatchSearch, KeepsSpansPrizesAndTripsInTheWindowsTier) {
  for (int seed = 1; seed <= 32; ++seed) {
    const Problem problem = fast_rules(20, seed);
    EXPECT_EQ(Tables(CompactProblem(problem).view(), 1).tier(), Tier::windows) << seed;
  }
}

}  // namespace
}  // namespace waypost::search
