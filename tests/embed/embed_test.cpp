// What a program that embeds the library calls, through the public headers.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <clocale>
#include <map>
#include <sstream>

#include "instances/regress/findings.hpp"
#include "instances/regress/tight.hpp"
#include "instances/roads/protocol.hpp"
#include "waypost/eigen.hpp"
#include "waypost/waypost.hpp"

namespace waypost {
namespace {

using testing::HasSubstr;

SolveOptions moves(std::int64_t count) {
  return {.iterations = count, .threads = 1, .device = Device::cpu, .prove_when_cheaper = false};
}

bool beats(const Problem& problem, const Plan& first, const Plan& second) {
  return is_better(check(problem, first), check(problem, second), problem.objective);
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Eigen, BorrowsAndOwnsWithoutCopying) {
  EigenMatrix cells{{0, 4}, {7, 0}};
  const std::uint32_t* storage = cells.data();
  EXPECT_EQ(borrow_matrix(cells).cells(), storage);
  EXPECT_EQ(borrow_matrix(Eigen::Ref<const EigenMatrix>(cells)).cells(), storage);
  const Matrix owned = own_matrix(std::move(cells));
  EXPECT_EQ(owned.cells(), storage);
  EXPECT_EQ(owned(1, 0), 7);

  const EigenMatrix wide = EigenMatrix::Zero(2, 3);
  EXPECT_THAT(error_of([&] { borrow_matrix(wide); }), HasSubstr("2 rows but 3 columns"));
  EXPECT_THAT(error_of([&] { borrow_matrix(wide.leftCols(2)); }), HasSubstr("gaps"));
}

TEST(Eigen, CopiesOtherLayoutsByRow) {
  Eigen::MatrixXd cells{{0, 4}, {INFINITY, 0}};
  EXPECT_EQ(copy_matrix(2 * cells)(0, 1), 8);
  EXPECT_EQ(copy_matrix(cells)(1, 0), kNoRoad);
  for (const double bad : {-1.0, 0.5, std::nan("")}) {
    cells(0, 1) = bad;
    EXPECT_THAT(error_of([&] { copy_matrix(cells); }), HasSubstr("matrix[0][1]"));
  }
}

TEST(WarmStart, IsKeptOrImproved) {
  for (const ProblemKind kind : {ProblemKind::vrptw, ProblemKind::tsp, ProblemKind::mixed}) {
    const Problem problem = generate({kind, 50});
    const Plan good = solve(problem, moves(5000)).plan;
    EXPECT_FALSE(beats(problem, good, solve_from(problem, good, moves(10)).plan));
  }
}

TEST(WarmStart, MustBeFeasible) {
  const Problem problem = generate({ProblemKind::cvrp, 10});
  EXPECT_THAT(error_of([&] {
                solve_from(problem, {{{0, {1, 1}}}});
              }),
              testing::AllOf(HasSubstr("start: "), HasSubstr("more than once")));
  EXPECT_THAT(error_of([&] { solve_from(problem, {{{99, {1}}}}); }), HasSubstr("no vehicle"));
}

TEST(Solver, KeepsRankedElitesAndRepeatsItself) {
  const Problem problem = generate({ProblemKind::cvrp, 60});
  Solver solver(problem, 3);
  Solver twin(problem, 3);
  EXPECT_TRUE(solver.elites().empty());
  Plan best;
  for (const int budget : {0, 200, 3000, 10, 3000, 3000, 3000}) {
    const Plan plan = solver.run(moves(budget)).plan;
    EXPECT_EQ(plan, twin.run(moves(budget)).plan);
    EXPECT_FALSE(beats(problem, best, plan));
    best = plan;
  }
  const std::vector<Plan> elites = solver.elites();
  ASSERT_EQ(elites.size(), 3);
  EXPECT_EQ(elites[0], best);
  EXPECT_TRUE(beats(problem, elites[0], elites[1]) && beats(problem, elites[1], elites[2]));
}

TEST(Solver, TakesInjectedPlansOrNone) {
  const Problem problem = generate({ProblemKind::vrptw, 60});
  const Plan good = solve(problem, moves(20'000)).plan;
  const Plan partial{{good.routes.front()}};
  Solver solver(problem);
  Solver running(problem);
  running.run(moves(100));
  running.inject({&good, 1});
  EXPECT_FALSE(beats(problem, good, running.run(moves(100)).plan));
  EXPECT_THAT(error_of([&] {
                solver.inject(std::vector{good, Plan{{{0, {-1}}}}});
              }),
              HasSubstr("plans[1]: "));
  EXPECT_TRUE(solver.elites().empty());
  solver.inject(std::vector{partial, good, good});
  EXPECT_EQ(solver.elites(), (std::vector{good, partial}));
  EXPECT_FALSE(beats(problem, good, solver.run(moves(100)).plan));
}

/// By vehicle, the least that any feasible insertion adds, going by the checker alone.
std::map<int, double> try_every_insertion(const Problem& problem, const Plan& plan, int task) {
  const bool is_shipment = problem.tasks[task].kind == TaskKind::pickup;
  std::map<int, double> least;
  for (int vehicle = 0; vehicle < std::ssize(problem.vehicles); ++vehicle) {
    const auto found = std::ranges::find(plan.routes, vehicle, &Route::vehicle);
    const Route old = found == plan.routes.end() ? Route{vehicle, {}} : *found;
    const Wide before = check(problem, {{old}}).search_cost;
    const int length = static_cast<int>(old.tasks.size());
    for (int gap = 0; gap <= length; ++gap) {
      for (int last = gap; last <= (is_shipment ? length : gap); ++last) {
        Route route = old;
        if (is_shipment) route.tasks.insert(route.tasks.begin() + last, task + 1);
        route.tasks.insert(route.tasks.begin() + gap, task);
        const CheckResult result = check(problem, {{route}});
        if (!result.feasible()) continue;
        const double added =
            static_cast<double>(result.search_cost - before) / 360'000 / problem.units.scale;
        double& known = least.try_emplace(vehicle, added).first->second;
        known = std::min(known, added);
      }
    }
  }
  return least;
}

void expect_cheapest(const Inserter& inserter, int task, const std::vector<Insertion>& listed) {
  std::map<int, double> expected = try_every_insertion(inserter.problem(), inserter.plan(), task);
  for (const Insertion& insertion : listed) {
    ASSERT_TRUE(expected.contains(insertion.vehicle));
    EXPECT_NEAR(insertion.cost, expected[insertion.vehicle], 1e-6);
    expected.erase(insertion.vehicle);
  }
  for (const auto& left_out : expected) {  // Each must be the twin of an unused one that is listed.
    EXPECT_EQ(std::ranges::count(inserter.plan().routes, left_out.first, &Route::vehicle), 0);
    EXPECT_TRUE(std::ranges::any_of(listed, [&](const Insertion& insertion) {
      return insertion.vehicle < left_out.first && insertion.position == 0 &&
             std::abs(insertion.cost - left_out.second) < 1e-6;
    }));
  }
}

TEST(Inserter, AgreesWithTheCheckerOnEveryGap) {
  int inserted = 0;
  int refused = 0;
  for (std::uint64_t seed = 1; seed <= 400; ++seed) {
    SCOPED_TRACE(seed);
    const Problem problem = seed % 2 == 0 ? generate({ProblemKind::mixed, 24, seed, seed % 4 == 0})
                                          : generate_tight(12, seed);
    Inserter inserter(problem, {});
    for (int task = 0; task < std::ssize(problem.tasks); ++task) {
      if (problem.tasks[task].kind == TaskKind::delivery) continue;
      const std::vector<Insertion> listed = inserter.cheapest(task);
      expect_cheapest(inserter, task, listed);
      ++(listed.empty() ? refused : inserted);
      if (!listed.empty()) inserter.apply(listed[seed % 3 == 0 ? listed.size() - 1 : 0]);
    }
  }
  EXPECT_GT(inserted, 1000);
  EXPECT_GT(refused, 100);
}

TEST(Inserter, UnderDispatchRulesQuotesWhatTheCheckerCharges) {
  int inserted = 0;
  int with_reloads = 0;
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    SCOPED_TRACE(seed);
    const Problem problem = generate({ProblemKind::dispatch, 12, seed});
    Inserter inserter(problem, {});
    for (int task = 0; task < std::ssize(problem.tasks); ++task) {
      if (problem.tasks[task].kind == TaskKind::delivery) continue;
      const Plan before = inserter.plan();
      const auto added_by = [&](const Insertion& insertion) {
        Inserter copy(problem, before);
        copy.apply(insertion);
        const Wide added =
            check(problem, copy.plan()).search_cost - check(problem, before).search_cost;
        return static_cast<double>(added) / 360'000 / problem.units.scale;
      };
      const std::vector<Insertion> listed = inserter.cheapest(task);
      for (const Insertion& offer : listed) ASSERT_NEAR(offer.cost, added_by(offer), 1e-6);
      double least = std::numeric_limits<double>::infinity();
      for (int vehicle = 0; vehicle < std::ssize(problem.vehicles); ++vehicle) {
        for (int position = 0; position < 4; ++position) {
          error_of([&] {
            least = std::min(least, added_by({task, vehicle, position, position + 1}));
          });
        }
      }
      if (listed.empty()) {
        ASSERT_TRUE(std::isinf(least));
        continue;
      }
      ASSERT_LE(listed.front().cost, least + 1e-6);
      inserter.apply(listed.front());
      ++inserted;
      with_reloads += listed.front().reloads.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(inserted, 1000);
  EXPECT_GT(with_reloads, 20);
}

TEST(Inserter, QuotesANewJobWithoutChangingAnything) {
  Problem problem = generate({ProblemKind::vrptw, 40});
  Task job = problem.tasks.back();
  problem.tasks.pop_back();
  const Plan plan = solve(problem, moves(500)).plan;
  Inserter inserter(problem, plan);
  const std::vector<Insertion> quoted = inserter.cheapest(job);
  ASSERT_FALSE(quoted.empty());
  EXPECT_TRUE(std::ranges::is_sorted(quoted, {}, &Insertion::cost));
  EXPECT_EQ(inserter.problem().tasks.size(), 39);
  EXPECT_THAT(error_of([&] { inserter.apply(quoted[0]); }), HasSubstr("no task at index 39"));

  EXPECT_EQ(inserter.cheapest(inserter.add(job)), quoted);
  EXPECT_THAT(error_of([&] { inserter.apply({39, 0, 99}); }), HasSubstr("no position 99"));
  EXPECT_EQ(inserter.plan(), plan);
  inserter.apply(quoted[0]);
  EXPECT_EQ(check(inserter.problem(), inserter.plan()).assigned, 40);
  EXPECT_THAT(error_of([&] { inserter.cheapest(39); }), HasSubstr("already on a route"));

  EXPECT_THAT(error_of([&] { inserter.add(job); }), HasSubstr("id"));
  job.id = 1000;
  job.location.place = 1000;
  EXPECT_THAT(error_of([&] { inserter.cheapest(job); }), HasSubstr("outside the matrices"));
  EXPECT_EQ(inserter.problem().tasks.size(), 40);
}

std::vector<Problem> assorted(int count, int size) {
  std::vector<Problem> problems;
  problems.reserve(count);
  for (int index = 0; index < count; ++index) {
    problems.push_back(generate({ProblemKind::mixed, size + index % 3, index + std::uint64_t{1}}));
  }
  return problems;
}

TEST(Batch, GivesEachProblemItsOwnPlanOrError) {
  std::vector<Problem> problems = assorted(12, 20);
  problems[5].vehicles.clear();
  BatchOptions options{.solve = moves(300)};
  options.solve.threads = 3;
  std::vector<std::size_t> counts;
  options.on_finished = [&](std::size_t count) { counts.push_back(count); };
  const std::vector<Outcome> outcomes = solve_batch(problems, options);
  EXPECT_THAT(error_of([&] { outcomes[5].value(); }), HasSubstr("no vehicles"));
  for (int index = 0; index < 12; ++index) {
    if (index == 5) continue;
    EXPECT_EQ(outcomes[index].value().plan, solve(problems[index], moves(300)).plan);
  }
  EXPECT_THAT(counts, testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
  EXPECT_TRUE(solve_batch({}).empty());
}

TEST(Batch, ProvesWhatItCanReach) {
  std::vector<Problem> problems = assorted(8, 4);
  problems[2].tasks[0].service = -1;
  problems[4] = generate({ProblemKind::cvrp, 200});
  const std::vector<Outcome> outcomes = solve_batch(problems, {.exact = true});
  EXPECT_THROW(outcomes[2].value(), InputError);
  EXPECT_THROW(outcomes[4].value(), OutOfReach);
  for (const int index : {0, 1, 3, 5, 6, 7}) {
    EXPECT_TRUE(outcomes[index].value().optimal);
    EXPECT_FALSE(
        beats(problems[index], solve_exact(problems[index]).plan, outcomes[index].value().plan));
  }
}

TEST(Batch, AnswersEveryProblemAfterAStopOrTheDeadline) {
  const std::vector<Problem> problems = assorted(6, 30);
  BatchOptions stopped{.solve = moves(1'000'000'000'000)};
  BatchOptions late = stopped;
  const std::stop_source source;
  source.request_stop();
  stopped.solve.stop = source.get_token();
  late.solve.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(30);
  for (const BatchOptions& options : {stopped, late}) {
    const std::vector<Outcome> outcomes = solve_batch(problems, options);
    for (int index = 0; index < 6; ++index) {
      EXPECT_TRUE(check(problems[index], outcomes[index].value().plan).feasible());
    }
  }
}

TEST(Batch, SweepsInsteadOfSearchingWhenShortOfTime) {
  std::vector<Problem> problems(3, generate({ProblemKind::cvrp, 40}));
  problems[1].vehicles[0].steps = {{VehicleStep::Kind::task, 7}};
  problems[2].tasks[0].service = -1;
  const std::stop_source source;
  source.request_stop();
  for (const bool exact : {false, true}) {
    const auto outcomes = solve_batch(problems, {{.stop = source.get_token()}, exact});
    EXPECT_EQ(check(problems[0], outcomes[0].value().plan).assigned, 40);
    EXPECT_THAT(outcomes[0].value().device_note, HasSubstr("before the search began"));
    EXPECT_EQ(outcomes[1].value().plan, (Plan{{{0, {7}}}}));
    EXPECT_THROW(outcomes[2].value(), InputError);
  }
  problems.pop_back();
  const auto unproven = solve_exact(problems, {.solve = {.stop = source.get_token()}});
  EXPECT_THAT(unproven[0].device_note, HasSubstr("before the search began"));
  EXPECT_EQ(unproven[1].plan, (Plan{{{0, {7}}}}));
}

TEST(Threads, ASolverWithNoTimeGivesAPlanAndGoesOnLater) {
  Solver solver(generate({ProblemKind::cvrp, 1100}));
  SolveOptions late = moves(100);
  late.deadline = std::chrono::steady_clock::now();
  const Solution first = solver.run(late);
  EXPECT_THAT(first.device_note, HasSubstr("before the search began"));
  EXPECT_TRUE(beats(solver.problem(), solver.run(moves(300)).plan, first.plan));
}

TEST(Reports, TasksWithNoTimeForAReasonSaySo) {
  const Problem problem = generate({ProblemKind::pdptw, 6});
  Report report = make_report(problem, {});
  add_reasons(problem, report, std::chrono::steady_clock::time_point{});
  std::ostringstream json;
  std::ostringstream csv;
  write_report(problem, report, json);
  write_picture(problem, report, PictureFormat::csv, csv);
  EXPECT_THAT(json.str(), HasSubstr("not_examined"));
  EXPECT_THAT(csv.str(), HasSubstr("not_examined"));
  add_reasons(problem, report);
  EXPECT_EQ(reason_for(report, 5)->code, ReasonCode::not_placed);
}

TEST(Reports, FilesAreTheSameInAnyLocale) {
  struct German : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\1"; }
  };
  const Problem problem = generate({ProblemKind::cvrp, 12});
  const auto written = [&] {
    std::ostringstream out;
    write_vrplib(problem, out);
    write_json(problem, out);
    write_picture(problem, make_report(problem, {}), PictureFormat::svg, out);
    RegressReport trials;
    trials.trials.resize(12);
    write_junit(trials, out);
    const std::array stops{Point{13.5, 52.25}, Point{13.75, 52.5}};
    return out.str() + Protocol::of("osrm").route_request({}, stops).url;
  };
  const std::string plain = written();
  EXPECT_THAT(plain, HasSubstr("13.500000,52.250000"));
  std::locale::global({std::locale::classic(), new German});
  std::setlocale(LC_NUMERIC, "de_DE.UTF-8");  // For C's functions, where it is installed.
  const std::string german = written();
  std::locale::global(std::locale::classic());
  EXPECT_EQ(german, plain);
}

TEST(Reports, AnyCoordinatesAreDrawnOrRefused) {
  Problem problem = generate({ProblemKind::cvrp, 2});
  problem.tasks[0].location.coordinates = {1e308, -1e308};
  problem.tasks[1].location.coordinates = {-1e308, 1e308};
  std::ostringstream svg;
  write_picture(problem, make_report(problem, {}), PictureFormat::svg, svg);
  EXPECT_THAT(svg.str(), testing::Not(testing::ContainsRegex("nan|inf")));
  problem.tasks[1].location.coordinates = {0, NAN};
  EXPECT_THAT(error_of([&] { solve(problem); }), HasSubstr("not finite"));
}

}  // namespace
}  // namespace waypost
