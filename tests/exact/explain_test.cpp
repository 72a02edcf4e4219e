#include "waypost/explain.hpp"

#include <gmock/gmock.h>

#include <set>

#include "solver/model/dispatch.hpp"
#include "solver/model/validate.hpp"
#include "solver/replan/repair.hpp"
#include "tests/exact/support.hpp"
#include "waypost/exact.hpp"

namespace waypost {
namespace {

using testing::HasSubstr;

Problem sample(int tasks, int seed) {
  if (seed % 3 == 0) return generate_tight(tasks, seed);
  return seed % 3 == 1 ? dispatch_sample(tasks, seed)
                       : generate({ProblemKind::mixed, tasks, std::uint64_t(seed), true});
}

/// It allows every plan that `problem` does.
Problem with_locks_as_skills(Problem problem) {
  constexpr std::uint32_t kFirstSkill = 1'000'000;
  const std::vector<int> locks = locked_vehicles(problem);
  for (int task = 0; task < std::ssize(locks); ++task) {
    Task& own = problem.tasks[task];
    if (locks[task] >= 0) own.skills.push_back(kFirstSkill + locks[task]);
    if (std::exchange(own.on_board, false)) std::ranges::fill(own.delivery, 0);
    own.vehicle.reset();
  }
  for (int index = 0; index < std::ssize(problem.vehicles); ++index) {
    Vehicle& vehicle = problem.vehicles[index];
    vehicle.skills.push_back(kFirstSkill + index);
    vehicle.steps.clear();
    vehicle.lock = Lock::none;
    vehicle.locked_prefix = 0;
  }
  return problem;
}

/// One van at place 0, and a job at each other place, all 100 seconds apart.
Problem day(int jobs) {
  Problem problem{.dimensions = 1};
  std::vector<std::uint32_t> cells((jobs + 1) * (jobs + 1), 100);
  problem.profiles = {{.durations = {jobs + 1, cells}}};
  problem.vehicles = {{.id = 7, .start = Location{}, .end = Location{}, .capacity = {10}}};
  for (int job = 1; job <= jobs; ++job) {
    problem.tasks.push_back({.id = Id(job), .location = {job}, .delivery = {4}, .pickup = {0}});
  }
  return problem;
}

TEST(Explain, NamesTheRuleAndTheSmallestChange) {
  Problem problem = day(5);
  problem.tasks[3] = {.id = 4, .location = {4}, .delivery = {0}, .pickup = {0}, .skills = {3}};
  problem.tasks[4].delivery = {0};
  problem.tasks[4].windows = {{0, 60}};
  const std::vector<Reason> reasons = explain(problem, {{{0, {0, 1}}}});
  ASSERT_EQ(reasons.size(), 3);
  EXPECT_EQ(reasons[0].text,
            "It did not fit this plan: there is no room for its load. To let it in, raise "
            "capacity[0] of vehicle 7 from 10 to 12.");
  EXPECT_FALSE(reasons[0].proven);
  EXPECT_EQ(reasons[1].code, ReasonCode::skills);
  EXPECT_TRUE(reasons[1].proven && reasons[2].proven);
  EXPECT_THAT(reasons[2].text, HasSubstr("time window of job 5 from 60 to 100."));
}

TEST(Explain, ProvesNothingThatADetourDisproves) {
  Problem problem = day(2);
  problem.profiles[0].durations = {3, {0, 10, 900, 10, 0, 10, 10, 10, 0}};
  problem.tasks[1].windows = {{0, 20}};
  EXPECT_FALSE(explain(problem, {}).back().proven);
  problem.tasks[1].windows = {{0, 19}};
  EXPECT_TRUE(explain(problem, {}).back().proven);
}

TEST(Explain, NamesThePrizeThatWouldPay) {
  Problem problem = day(1);
  problem.tasks[0].prize = 150;
  const Reason reason = explain(problem, {}).front();
  EXPECT_EQ(reason.code, ReasonCode::prize);
  EXPECT_THAT(reason.text, HasSubstr("from 150 to 201"));
}

TEST(Explain, GivesUpAtTheDeadline) {
  const Reason reason = explain(day(1), {}, {std::chrono::steady_clock::now()}).front();
  EXPECT_EQ(reason.code, ReasonCode::not_examined);
}

TEST(Explain, EachChangeLetsItsTaskIn) {
  std::set<Change::Kind> kinds;
  int all = 0;
  int remedied = 0;
  for (int seed = 0; seed < scaled(450); ++seed) {
    const Problem problem = sample(3 + seed / 3 % 4, seed);
    const Plan plan = best_plan(problem);
    for (const Reason& reason : explain(problem, plan)) {
      ++all;
      ASSERT_NE(reason.code, ReasonCode::not_placed) << seed << ": " << reason.text;
      if (reason.vehicle < 0) continue;
      ++remedied;
      Problem changed = problem;
      Plan longer = plan;
      let_in(reason, changed, longer);
      validate(changed);
      const CheckResult result = check(changed, longer);
      ASSERT_TRUE(result.feasible()) << seed << ": " << reason.text << result.violations[0].message;
      ASSERT_GT(result.assigned, check(problem, plan).assigned);
      for (const Change& change : reason.changes) kinds.insert(change.kind);
    }
  }
  RecordProperty("reasons", all);
  RecordProperty("with_changes", remedied);
  EXPECT_GT(remedied, 0.85 * all);
  EXPECT_GE(kinds.size(), 11);
}

TEST(Explain, NoPlanServesATaskWhoseReasonIsProven) {
  int proven = 0;
  int unservable = 0;
  for (int seed = 0; seed < scaled(450); ++seed) {
    const Problem problem = sample(2 + seed / 3 % 4, seed);
    for (const Reason& reason : explain(problem, {})) {
      // With only this task worth anything, the optimum serves it if any plan does. Locks would
      // outrank it, so they become skills.
      Problem biased = with_locks_as_skills(problem);
      const int first = first_end(problem, reason.task);
      std::erase_if(biased.relations, [](const Relation& relation) {
        return relation.kind == Relation::Kind::one_of;
      });
      for (int task = 0; task < std::ssize(biased.tasks); ++task) {
        biased.tasks[task].prize.reset();
        biased.tasks[task].priority = first_end(problem, task) == first ? kMaxPriority : 0;
      }
      const bool served = check(biased, best_plan(biased)).priority > 0;
      ASSERT_FALSE(served && reason.proven) << seed << ": " << reason.text;
      proven += reason.proven ? 1 : 0;
      unservable += served ? 0 : 1;
    }
  }
  RecordProperty("proven", proven);
  RecordProperty("unservable", unservable);
  EXPECT_GT(proven, unservable / 2);
}

void set_steps(Vehicle& vehicle, const std::vector<int>& tasks) {
  for (const int task : tasks) vehicle.steps.push_back({.index = task});
}

TEST(Repair, KeepsLockedTasksBeforeOthersAndListsWhatLeft) {
  Problem problem = day(3);
  problem.vehicles.push_back(problem.vehicles[0]);
  problem.vehicles[1].id = 8;
  problem.vehicles[1].capacity = {4};
  set_steps(problem.vehicles[0], {0, 1, 2});
  EXPECT_THROW(solve(problem), StepsError);
  EXPECT_EQ(solve(problem, {.repair = true}).repairs.at(0).task, 2);

  problem.tasks[2].vehicle = 0;
  problem.vehicles[0].locked_prefix = 1;
  const Solution solution = solve(problem);
  ASSERT_EQ(solution.repairs.size(), 1);
  EXPECT_EQ(solution.repairs[0].task, 1);
  EXPECT_EQ(solution.repairs[0].new_vehicle, 1);
  EXPECT_THAT(solution.repairs[0].text, HasSubstr("above the capacity of 10"));
  EXPECT_EQ(solution.plan.routes.at(0).tasks, (std::vector{0, 2}));
}

TEST(Repair, LeavesAFeasiblePlanAndAccountsForEveryStep) {
  int repaired = 0;
  for (int seed = 0; seed < scaled(500); ++seed) {
    const Problem problem = dispatch_sample(4 + seed % 30, seed);
    const WarmStart start = warm_start(problem, {.repair = true});
    const CheckResult result = check(problem, start.plan);
    ASSERT_TRUE(result.feasible()) << seed;
    std::size_t steps = 0;
    for (const Vehicle& vehicle : problem.vehicles) {
      steps += std::ranges::count(vehicle.steps, VehicleStep::Kind::task, &VehicleStep::kind);
    }
    ASSERT_EQ(result.assigned + start.repairs.size(), steps) << seed;
    repaired += start.repairs.empty() ? 0 : 1;
  }
  EXPECT_GT(repaired, 20);
}

}  // namespace
}  // namespace waypost
