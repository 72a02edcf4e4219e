#include "solver/model/dispatch.hpp"

#include <random>

#include "instances/generate.hpp"
#include "instances/plan_text.hpp"
#include "instances/report/read_plan.hpp"
#include "instances/report/report.hpp"
#include "solver/model/validate.hpp"
#include "tests/instances/support.hpp"

namespace waypost {
namespace {

using Kind = VehicleStep::Kind;

const std::string kDispatchDay = R"({
  "vehicles": [{"id": 1, "start_index": 0, "capacity": [9]},
               {"id": 2, "start_index": 0, "capacity": [9], "steps": [{"type": "job", "id": 5}]}],
  "jobs": [{"id": 4, "location_index": 1, "delivery": [10]}, {"id": 5, "location_index": 1}],
  "shipments": [{"pickup": {"id": 6, "location_index": 0}, "delivery": {"id": 7, "location_index": 1}}],
  "matrix": [[0, 1], [1, 0]]})";

TEST(Dispatch, AnErrorNamesThePlaceAndTheCause) {
  const std::string job = "\"id\": 4,", van = "\"id\": 1,", root = "\"matrix\"";
  const auto relation = [](const std::string& type, const std::string& first,
                           const std::string& second) {
    return R"("relations": [{"type": ")" + type + R"(", "steps": [{"type": )" + first +
           R"(}, {"type": )" + second + "}]}]";
  };
  const std::vector<std::tuple<std::string, std::string, const char*>> cases{
      {job, R"("vehicle": 3)", "jobs[0].vehicle: there is no vehicle with id 3"},
      {job, R"("on_board": true)", "jobs[0].on_board: needs the vehicle"},
      {job, R"("on_board": 1)", "jobs[0].on_board: expected true or false"},
      {job, R"("on_board": true, "vehicle": 1)", "vehicles[0].capacity[0]: is 9, but"},
      {job, R"("on_board": true, "vehicle": 1, "release_time": 5)", "have no release_time"},
      {job, R"("prize": 5, "priority": 1)", "jobs[0]: cannot have both a prize and a priority"},
      {job, R"("max_lateness": 5)", "jobs[0]: max_lateness and per_late_hour need time_windows"},
      {"\"pickup\": {", R"("prize": 5, "priority": 1)", "shipments[0]: cannot have both"},
      {van, R"("lock": "Order")",
       "vehicles[0].lock: unknown lock \"Order\"; did you mean \"order\""},
      {van, R"("locked_prefix": 1)", "vehicles[0].locked_prefix: is 1, but steps has only 0"},
      {van, R"("initial_load": [1, 2])", "vehicles[0].initial_load: has length 2"},
      {van, R"("costs": {"per_overtime_hour": 1})", "per_overtime_hour: needs overtime_after"},
      {van, R"("reloads": [{"id": 1}])", "vehicles[0].reloads[0]: needs a location"},
      {van, R"("steps": [{"type": "reload", "id": 1}])", "the vehicle has no reload with id 1"},
      {van, R"("breaks": [{"id": 3, "after_work": 0}])",
       "breaks[id 3].after_work: must be above 0"},
      {van, R"("breaks": [{"id": 3, "after_work": 1, "time_windows": [[0, 1]]}])",
       "takes no time_windows"},
      {van, R"("breaks": [{"id": 3, "after_work": 1}, {"id": 4, "after_driving": 1}])",
       "only one break"},
      {van, R"("max_span": 9, "breaks": [{"id": 1}, {"id": 2}, {"id": 3}, {"id": 4}, {"id": 5}])",
       "breaks: more than the limit of 4"},
      {root, R"("balance": {"measure": "distance", "spread": 1})", "needs a distances matrix"},
      {root, relation("one_of", R"("job", "id": 4)", R"("job", "id": 9)"),
       "relations[0].steps[1]: there is no job with id 9"},
      {root, relation("in_order", R"("job", "id": 4)", R"("job", "id": 4)"),
       "relations[0].steps[1]: is listed twice"},
      {root, relation("same_route", R"("pickup", "id": 6)", R"("delivery", "id": 7)"),
       "by its other end"},
      {root, R"("relations": [{"type": "one_of"}])", "relations[0].steps: must have from 2"},
  };
  for (const auto& [before, keys, message] : cases) {
    EXPECT_THAT(
        refusal(replaced(kDispatchDay, before, std::string(keys).append(", ").append(before))),
        HasSubstr(message));
  }
  const std::string locked = replaced(kDispatchDay, "\"steps\"", R"("lock": "vehicle", "steps")");
  EXPECT_THAT(refusal(replaced(locked, "\"id\": 5,", R"("id": 5, "vehicle": 1,)")),
              HasSubstr("jobs[1]: is locked to both vehicles[0] and vehicles[1]"));
}

const std::string kTrips = R"(TYPE: MTVRPTWR
DIMENSION: 4
VEHICLES: 1
CAPACITY: 10
VEHICLES_MAX_DURATION: 40
EDGE_WEIGHT_TYPE: EUC_2D
NODE_COORD_SECTION
1 0 0
2 3 4
3 6 8
4 0 9
DEMAND_SECTION
1 0
2 7
3 7
4 1
RELEASE_TIME_SECTION
1 0
2 0
3 50
4 0
PRIZE_SECTION
1 0
2 0
3 0
4 2.5
VEHICLES_RELOAD_DEPOT_SECTION
1 1
)";

CheckResult check_text(const std::string& instance, const std::string& plan) {
  const Problem problem = parse_problem(instance);
  std::istringstream stream(plan);
  return check(problem, read_plan(problem, stream));
}

TEST(Dispatch, VrplibHasTripsReleasesDurationsAndPrizes) {
  const auto fault = [](const std::string& instance, const std::string& plan) {
    const CheckResult result = check_text(instance, "Route #1: " + plan);
    return result.feasible() ? "" : name_of(result.violations[0].cause);
  };
  EXPECT_EQ(check_text(kTrips, "Route #1: 0 1 0 2 0").cost, 32.5);
  EXPECT_EQ(fault(kTrips, "1 0 2"), "");
  EXPECT_EQ(fault(kTrips, "1 2"), "load");
  EXPECT_EQ(fault(kTrips, "1"), "malformed");
  EXPECT_EQ(fault(kTrips, "1 0 2 0 3"), "max_span");
  EXPECT_EQ(fault(kTrips + "VEHICLES_MAX_RELOADS: 0", "1 0 2"), "max_reloads");
  EXPECT_EQ(fault(kTrips + "TIME_WINDOW_SECTION\n1 0 99\n2 0 99\n3 0 59\n4 0 99", "1 0 2"),
            "release_time");
  const std::string either = kTrips + "MUTUALLY_EXCLUSIVE_GROUP_SECTION\n1 2 3";
  EXPECT_EQ(fault(either, "1"), "");
  EXPECT_EQ(fault(either, "1 0 2"), "relation");
  EXPECT_THAT(refusal(replaced(kTrips, "SECTION\n1 1", "SECTION\n1 2")),
              HasSubstr("line 28: node 2 is not in DEPOT_SECTION"));
}

TEST(Dispatch, ReloadsSurviveASolFile) {
  const Problem problem = parse_problem(kTrips);
  const Plan plan{{{0, {0, 1, 2}, {{0, 0}, {2, 0}}}}};
  EXPECT_EQ(format_plan(problem, plan, PlanFormat::sol, "1"), "Route #1: 0 0 1 2 0 3\nCost 1\n");
  EXPECT_EQ(parse_text_plan(problem, "Route #1: 0 0 1 2 0 3"), plan);
}

TEST(Dispatch, GeneratedProblemsAreValidAndUseEveryKey) {
  std::string all;
  for (Id seed = 1; seed <= 300; ++seed) {
    const Problem problem =
        generate({ProblemKind::dispatch, 1 + static_cast<int>(seed % 20), seed});
    validate(problem);
    const std::string json = json_of(problem);
    ASSERT_EQ(json_of(parse_problem(json)), json) << seed;
    all += json;
  }
  for (const std::string key :
       {"vehicle",       "on_board",      "lock",           "locked_prefix",
        "initial_load",  "load_at_start", "per_moved_task", "release_time",
        "reloads",       "reload",        "max_reloads",    "max_lateness",
        "per_late_hour", "max_span",      "overtime_after", "per_overtime_hour",
        "per_wait_hour", "after_work",    "after_driving",  "prize",
        "max_ride_time", "same_route",    "in_order",       "different_routes",
        "one_of",        "longest",       "spread"}) {
    EXPECT_NE(all.find('"' + key + '"'), std::string::npos) << key;
  }
}

/// Puts each order somewhere at random, perhaps after a reload. With `careful`, only where it fits.
Plan random_plan(const Problem& problem, std::mt19937& random, bool careful) {
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  Plan plan;
  for (int task = 0; task < problem.tasks.size(); ++task) {
    for (int attempt = 0; attempt < 6 && first_end(problem, task) == task; ++attempt) {
      Plan grown = plan;
      const int vehicle = below(problem.vehicles.size());
      auto route = std::ranges::lower_bound(grown.routes, vehicle, {}, &Route::vehicle);
      if (route == grown.routes.end() || route->vehicle != vehicle)
        route = grown.routes.insert(route, Route{vehicle});
      const int at = below(route->tasks.size() + 1);
      route->tasks.insert(route->tasks.begin() + at, task);
      if (problem.tasks[task].kind == TaskKind::pickup) {
        route->tasks.insert(route->tasks.begin() + at + 1 + below(route->tasks.size() - at),
                            task + 1);
      }
      const std::size_t places = problem.vehicles[vehicle].reloads.size();
      if (places > 0 && below(3) == 0 &&
          (route->reloads.empty() || route->reloads.back().before < at)) {
        route->reloads.push_back({at, below(places)});
      }
      if (careful && !check(problem, grown).feasible()) continue;
      plan = grown;
      break;
    }
  }
  return plan;
}

/// The problem with the schedule's steps, and no rule that refers to the old ones.
Problem with_steps(Problem problem, const Schedule& schedule) {
  for (Vehicle& vehicle : problem.vehicles) {
    vehicle.steps.clear();
    vehicle.lock = Lock::none;
    vehicle.locked_prefix = 0;
  }
  for (const ScheduledRoute& route : schedule.routes) {
    for (const ScheduledStep& step : route.steps)
      problem.vehicles[route.vehicle].steps.push_back({step.kind, step.index});
  }
  return parse_problem(json_of(problem));
}

TEST(Dispatch, AFeasiblePlanKeepsItsCostThroughTheReportAndPlanMode) {
  std::mt19937 random(1);
  Totals seen;
  int rests = 0;
  for (Id seed = 1; seed <= 600 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const Problem problem =
        generate({ProblemKind::dispatch, 4 + static_cast<int>(seed % 12), seed});
    const Plan plan = random_plan(problem, random, true);
    const Report report{.schedule = make_schedule(problem, plan)};
    const Totals& totals = report.schedule.totals;
    EXPECT_EQ(totals.cost, check(problem, plan).cost);
    EXPECT_EQ(totals.span, totals.duration + totals.waiting_time + totals.setup + totals.service);
    std::stringstream text;
    write_report(problem, report, text);
    EXPECT_EQ(read_plan(problem, text).plan, plan);

    const Problem again = with_steps(problem, report.schedule);
    EXPECT_EQ(plan_from_steps(again), plan);
    const Totals planned = schedule_steps(again).totals;
    EXPECT_EQ(planned.breaches.causes, 0);
    EXPECT_EQ(planned.time_cost, totals.time_cost);
    seen.reloads += totals.reloads;
    seen.lateness += totals.lateness;
    for (const ScheduledRoute& route : report.schedule.routes)
      rests += std::ranges::count(route.steps, Kind::rest, &ScheduledStep::kind);
  }
  EXPECT_GT(seen.reloads, 50);
  EXPECT_GT(seen.lateness, 0);
  EXPECT_GT(rests, 50);
}

TEST(Dispatch, AnInfeasiblePlanIsTimedAndMarked) {
  std::mt19937 random(2);
  Breaches found;
  Breaches marked;
  for (Id seed = 1; seed <= 1000; ++seed) {
    const Problem problem = generate({ProblemKind::dispatch, 2 + static_cast<int>(seed % 6), seed});
    const Plan plan = random_plan(problem, random, false);
    const CheckResult result = check(problem, plan);
    const Breaches breaches = make_lenient_schedule(problem, plan).totals.breaches;
    ASSERT_EQ(result.feasible(), breaches.causes == 0) << seed;
    for (const Violation& violation : result.violations) found.add(violation.cause);
    marked += breaches;
  }
  using enum Cause;
  for (const Cause cause :
       {lock, relation, not_loaded, max_reloads, max_span, max_ride_time, missing_rest}) {
    EXPECT_TRUE(found.has(cause) && marked.has(cause)) << name_of(cause);
  }
}

}  // namespace
}  // namespace waypost
