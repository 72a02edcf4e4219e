// What is returned when there is no time. A deadline that has passed stands in for a short one.
#include <gtest/gtest.h>

#include "instances/generate.hpp"
#include "solver/schedule/soft_times.hpp"
#include "solver/search/phases.hpp"
#include "solver/search/start/savings.hpp"
#include "solver/search/start/sweep.hpp"
#include "waypost/check.hpp"
#include "waypost/explain.hpp"
#include "waypost/schedule.hpp"

namespace waypost::search {
namespace {

constexpr auto kKinds =
    std::to_array({ProblemKind::tsp, ProblemKind::cvrp, ProblemKind::vrptw, ProblemKind::pdptw,
                   ProblemKind::fleet, ProblemKind::mixed, ProblemKind::dispatch});
const Cutoff kPassed{Timer::time_point{}};

Plan swept(const Problem& problem) {
  const CompactProblem compact(problem);
  const bool tied = compact.view().has_locks || compact.view().has_relations;
  return tied ? Plan{} : compact.to_plan(sweep_plan(compact.view(), {}));
}

TEST(Deadline, ASweepKeepsEveryRule) {
  for (const ProblemKind kind : kKinds) {
    int assigned = 0;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
      const Problem problem = generate({kind, 80, seed});
      const CheckResult result = check(problem, swept(problem));
      EXPECT_TRUE(result.feasible()) << seed << ": " << result.violations.front().message;
      assigned += result.assigned;
    }
    EXPECT_GT(assigned, kind == ProblemKind::cvrp ? 30 * 80 - 1 : 100);
  }
}

TEST(Deadline, PreparationIsGivenUp) {
  const Problem problem = generate({ProblemKind::cvrp, 300, 1});
  EXPECT_THROW(CompactProblem(problem, kPassed), CutShort);
  const CompactProblem compact(problem);
  EXPECT_THROW(Tables(compact.view(), {2, kPassed}), CutShort);
  EXPECT_THROW(savings_plan(Tables(compact.view(), 1), kPassed), CutShort);
}

TEST(Deadline, WithNoTimeTheGivenStepsAreKept) {
  Problem problem = generate({ProblemKind::vrptw, 1500, 1});
  const Route given = swept(problem).routes.at(0);
  for (const int task : given.tasks) {
    problem.vehicles[given.vehicle].steps.push_back({VehicleStep::Kind::task, task});
  }
  const Solution solution = solve(problem, {.deadline = kPassed.deadline, .device = Device::cpu});
  ASSERT_EQ(solution.plan.routes.size(), 1);
  EXPECT_EQ(solution.plan.routes[0].tasks, given.tasks);
  const std::vector<Reason> reasons = explain(problem, solution.plan, {kPassed.deadline});
  EXPECT_EQ(reasons.size(), problem.tasks.size() - given.tasks.size());
  EXPECT_EQ(reasons.back().code, ReasonCode::not_examined);
  EXPECT_EQ(schedule_steps(problem, {}, kPassed.deadline).hurried_routes, 1);
  EXPECT_EQ(schedule_steps(problem).hurried_routes, 0);
}

std::vector<replay::SoftStop> random_stops(Random random) {
  std::vector<replay::SoftStop> stops(2 + random.below(6));
  for (int index = 0; index < std::ssize(stops); ++index) {
    replay::SoftStop& stop = stops[index];
    stop.is_break = index > 0 && index + 1 < std::ssize(stops) && random.percent(40);
    stop.drive = index == 0 || stop.is_break ? 0 : random.below(12);
    stop.stay = index == 0 ? 0 : random.below(5);
    const int open = random.below(50);
    if (random.percent(70)) stop.windows = {{open, open + random.below(10)}};
    if (random.percent(30)) stop.bounds.from = random.below(10 + 8 * index);
    if (random.percent(30)) stop.bounds.to = 5 * index + random.below(30);
  }
  return stops;
}

TEST(Deadline, HurriedTimesExistWhenTheBestDoAndCanBeDriven) {
  int timed = 0;
  for (int seed = 0; seed < 5000; ++seed) {
    std::vector<replay::SoftStop> stops = random_stops(Random(seed));
    const auto begins = replay::prompt_begins(stops);
    ASSERT_EQ(begins.has_value(), replay::best_begins(stops).has_value()) << seed;
    for (std::size_t index = 0; begins && index < stops.size(); ++index) {
      replay::Interval& bounds = stops[index].bounds;
      const replay::Ticks begin = (*begins)[index];
      ASSERT_TRUE(bounds.from <= begin && begin <= bounds.to) << seed;
      bounds = {begin, begin};
    }
    ASSERT_EQ(replay::best_begins(stops), begins) << seed;
    timed += begins ? 1 : 0;
  }
  EXPECT_GT(timed, 1000);
}

}  // namespace
}  // namespace waypost::search
