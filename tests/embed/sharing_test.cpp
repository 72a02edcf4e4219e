// Convoys and ranks on threads, with the CPU standing in for the GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "solver/batch/convoy.hpp"
#include "solver/cluster/regions.hpp"
#include "solver/cluster/threads.hpp"
#include "waypost/waypost.hpp"

namespace waypost {
namespace {

using testing::HasSubstr;

struct Tally {
  int launches = 0;
  std::size_t widest = 0;
  int failing_start = -1;
  int failing_finish = -1;
};

/// Gives each request a few rounds a launch, as a GPU does when time is up.
class CpuLauncher final : public search::Launcher {
 public:
  explicit CpuLauncher(Tally& tally) : tally_(tally) {}

  void start(std::span<search::Request* const> requests) override {
    number_ = tally_.launches++;
    if (number_ == tally_.failing_start) throw DeviceError("allocating: out of memory");
    tally_.widest = std::max(tally_.widest, requests.size());
    requests_ = requests;
  }

  void finish() override {
    if (number_ == tally_.failing_finish) throw DeviceError("searching: the card is lost");
    for (const search::Request* request : requests_) {
      search::Rounds some = *request->rounds;
      some.count = std::min(some.count, request->arena->individuals.front().round + 3);
      search::make_cpu_backend(*request->tables, 1)->run(*request->arena, some);
    }
  }

  int width() const override { return 64; }

 private:
  Tally& tally_;
  std::span<search::Request* const> requests_;
  int number_ = 0;
};

const SolveOptions kFewMoves{.iterations = 600, .threads = 1, .prove_when_cheaper = false};

/// Returns the notes of solves whose plans are those that they would get alone.
std::vector<std::string> solve_in_convoys(Tally& tally) {
  std::vector<Problem> problems;
  for (const ProblemKind kind : {ProblemKind::cvrp, ProblemKind::vrptw, ProblemKind::pdptw}) {
    for (int size = 20; size < 26; size += 2) problems.push_back(generate({kind, size}));
  }
  std::vector<Solution> solutions(problems.size());
  std::size_t next = 0;
  search::run_in_convoys({[&] { return std::make_unique<CpuLauncher>(tally); }, 5, 5}, [&] {
    for (std::size_t at = next++; at < problems.size(); at = next++) {
      solutions[at] = solve(problems[at], kFewMoves);
    }
  });
  std::vector<std::string> notes;
  for (std::size_t at = 0; at < problems.size(); ++at) {
    EXPECT_EQ(solutions[at].plan, solve(problems[at], kFewMoves).plan) << at;
    notes.push_back(solutions[at].device_note);
  }
  return notes;
}

TEST(Convoys, ShareLaunchesAndChangeNoPlan) {
  Tally tally;
  EXPECT_THAT(solve_in_convoys(tally), testing::Each(HasSubstr("in shared launches")));
  EXPECT_EQ(tally.widest, 3);
}

TEST(Convoys, MoveToTheCpuWhatWasInAFailedLaunch) {
  Tally tally{.failing_start = 20, .failing_finish = 41};
  const std::vector<std::string> notes = solve_in_convoys(tally);
  EXPECT_THAT(notes, testing::Contains("the GPU failed while allocating: out of memory"));
  EXPECT_THAT(notes, testing::Contains("the GPU failed while searching: the card is lost"));
  EXPECT_THAT(notes.back(), HasSubstr("in shared launches"));
}

TEST(Convoys, RunWithoutALauncherAndPassOnErrors) {
  int calls = 0;
  const auto none = []() -> std::unique_ptr<search::Launcher> { throw DeviceError("no stream"); };
  search::run_in_convoys({none, 4, 4}, [&] { ++calls; });
  EXPECT_EQ(calls, 1);

  Tally tally;
  const auto second_throws = [&] {
    if (++calls == 2) throw InputError("wrong");
  };
  EXPECT_THROW(search::run_in_convoys({[&] { return std::make_unique<CpuLauncher>(tally); }, 4, 4},
                                      second_throws),
               InputError);
  EXPECT_EQ(calls, 5);
}

Problem many_routes() {
  Problem problem = generate({ProblemKind::vrptw, 200});
  for (Vehicle& vehicle : problem.vehicles) vehicle.max_tasks = 4;
  return problem;
}

TEST(RanksOnThreads, AreRepeatableIslands) {
  const Problem problem = many_routes();
  const Solution solution = solve_on_threads(3, problem, kFewMoves, search_island);
  EXPECT_EQ(solution.moves, 3 * 600);
  EXPECT_EQ(check(problem, solution.plan).assigned, 200);
  EXPECT_EQ(solve_on_threads(3, problem, kFewMoves, search_island).plan, solution.plan);
}

TEST(Regions, AreProblemsThatAddUpToTheWhole) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Problem problem = generate({ProblemKind::mixed, 120, seed});
    const Plan plan = solve(problem, {.iterations = 0, .threads = 1}).plan;
    const int count = std::min<int>(1 + seed % 5, std::ssize(plan.routes));
    const Regions regions(problem, plan, count, search::Random(seed));
    Plan rebuilt;
    std::size_t tasks = 0;
    for (int region = 0; region < count; ++region) {
      const Problem part = regions.part(region);
      validate(part);
      tasks += part.tasks.size();
      rebuilt = regions.grafted(region, rebuilt, regions.in_whole(region, plan_from_steps(part)));
    }
    EXPECT_EQ(rebuilt, plan) << seed;
    EXPECT_EQ(tasks, problem.tasks.size());
  }
}

TEST(RanksOnThreads, DivideAProof) {
  const Problem problem = generate({ProblemKind::atsp, 9});
  const Solution solution = solve_on_threads(3, problem, {.device = Device::cpu},
                                             prover_of_parts({ExactMethod::permutations}));
  EXPECT_TRUE(solution.optimal);
  EXPECT_TRUE(check(problem, solution.plan).search_cost ==
              check(problem, solve_exact(problem).plan).search_cost);
}

TEST(RanksOnThreads, DivideATree) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Problem problem =
        generate({seed % 2 == 0 ? ProblemKind::cvrp : ProblemKind::mixed, 10, seed});
    const Solution solution = solve_on_threads(3, problem, {.iterations = 0, .device = Device::cpu},
                                               prover_of_parts({ExactMethod::branch}));
    EXPECT_TRUE(solution.optimal && !solution.lower_bound);
    EXPECT_FALSE(is_better(check(problem, solve_exact(problem).plan), check(problem, solution.plan),
                           problem.objective))
        << seed;
  }
}

TEST(RanksOnThreads, TakeTheLeastBoundOfAStoppedTree) {
  const Problem problem = generate({ProblemKind::cvrp, 12});
  const auto second_is_stopped = [](Meetings& meetings, const Problem& same, SolveOptions options) {
    if (meetings.rank() == 1) options.deadline = std::chrono::steady_clock::now();
    return prover_of_parts({ExactMethod::branch})(meetings, same, options);
  };
  const Solution solution = solve_on_threads(2, problem, kFewMoves, second_is_stopped);
  EXPECT_FALSE(solution.optimal);
  EXPECT_GT(solution.lower_bound, 0);
  EXPECT_LT(solution.lower_bound, check(problem, solve_exact(problem).plan).cost);
}

TEST(RanksOnThreads, AllStopWhenOneThrows) {
  const auto second_throws = [](Meetings& meetings, const Problem& problem, const auto& options) {
    if (meetings.rank() == 1) throw DeviceError("the card is lost");
    return search_island(meetings, problem, options);
  };
  const SolveOptions endless{.iterations = 1'000'000'000'000, .device = Device::cpu};
  EXPECT_THROW(solve_on_threads(3, many_routes(), endless, second_throws), DeviceError);
}

}  // namespace
}  // namespace waypost
