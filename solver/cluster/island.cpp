#include "solver/cluster/island.hpp"

#include <algorithm>
#include <cmath>

#include "solver/cluster/gpus.hpp"
#include "solver/cluster/regions.hpp"
#include "solver/embed/given_plan.hpp"
#include "solver/replan/repair.hpp"
#include "solver/search/budget.hpp"
#include "solver/tour/plain.hpp"
#include "solver/view/compact.hpp"

namespace waypost {
namespace {

/// Below this, every rank does the whole proof in a moment, and some parts could be empty.
constexpr std::size_t kFewestTasksToSplit = 8;
/// With fewer, a plan's overall shape decides its cost, and whole searches are the better use.
constexpr int kFewestRoutes = 40;
/// A smaller region leaves too little to rearrange.
constexpr int kRoutesInRegion = 5;
constexpr int kTasksInRegion = 50;
/// Of the budget, for each island's own search of the whole problem.
constexpr double kShareAlone = 0.4;
constexpr double kEpochsForRegion = 1.4;
constexpr int kMostEpochs = 8;

/// The best feasible plan of those that it is offered.
class Leader {
 public:
  Leader(const Problem& problem, Plan plan)
      : problem_(problem), plan_(std::move(plan)), result_(check(problem, plan_)) {}

  const Plan& plan() const { return plan_; }
  const CheckResult& result() const { return result_; }

  void offer(Plan plan) {
    CheckResult result = check(problem_, plan);
    if (!result.feasible() || !is_better(result, result_, problem_.objective)) return;
    plan_ = std::move(plan);
    result_ = std::move(result);
  }

 private:
  const Problem& problem_;
  Plan plan_;
  CheckResult result_;
};

class Island {
 public:
  Island(Meetings& meetings, const Problem& problem, SolveOptions options)
      : meetings_(meetings), problem_(problem), options_(std::move(options)) {
    if (!options_.iterations && (options_.effort || !options_.deadline)) {
      const auto suited = static_cast<double>(search::default_moves(std::ssize(problem.tasks)));
      options_.iterations = std::llround(std::min(options_.effort.value_or(1) * suited, 1e18));
    }
  }

  int regions_of(const Plan& plan) const {
    return std::min<int>({meetings_.size(), static_cast<int>(plan.routes.size()) / kRoutesInRegion,
                          static_cast<int>(problem_.tasks.size()) / kTasksInRegion});
  }

  Solution run(const Plan& first) {
    const SolveOptions alone = stage(kShareAlone, [&](const Progress& now) { pass_on(now); });
    Solution solution = solve(starting_from(problem_, first), alone);
    moves_ = solution.moves;
    done_ = kShareAlone;
    std::vector<Plan> plans = meetings_.gather(solution.plan);
    Leader leader(problem_, plans.front());
    for (Plan& plan : plans) leader.offer(std::move(plan));

    // An epoch searches a region about as deeply as the first stage did the whole problem.
    const int epochs =
        std::clamp<int>(std::lround(regions_of(leader.plan()) * kEpochsForRegion), 1, kMostEpochs);
    for (int epoch = 1; epoch <= epochs; ++epoch) {
      const double until = 1 - (1 - kShareAlone) * (epochs - epoch) / epochs;
      solution.search_seconds += improve_regions(leader, epoch, until);
    }
    solution.plan = leader.plan();
    solution.moves = moves_;
    if (options_.on_progress)
      options_.on_progress(progress_of(leader, {.done = 1, .moves = moves_}));
    return solution;
  }

 private:
  /// For a search that lasts until this share of the whole budget is spent.
  SolveOptions stage(double until, const std::function<void(const Progress&)>& report) const {
    SolveOptions own = options_;
    own.prove_when_cheaper = false;
    if (own.iterations) {
      const std::int64_t due = std::llround(until * static_cast<double>(*own.iterations));
      own.iterations = std::max<std::int64_t>(due - moves_, 0);
    }
    if (own.deadline) {
      const auto now = search::Timer::now();
      const double left = search::seconds_between(now, *own.deadline);
      own.deadline = search::after(now, left * (until - done_) / (1 - done_));
    }
    own.on_progress = [this, until, report](Progress now) {
      now.done = done_ + (until - done_) * now.done;
      now.moves += moves_;
      report(now);
    };
    return own;
  }

  void pass_on(const Progress& now) {
    if (meetings_.due(now.done)) meetings_.attend(now.done, now.plan());
    if (options_.on_progress) options_.on_progress(now);
  }

  Progress progress_of(const Leader& leader, Progress now) const {
    now.cost = leader.result().cost;
    now.routes = leader.result().routes;
    now.unassigned = static_cast<int>(problem_.tasks.size()) - leader.result().assigned;
    now.plan = [&leader] { return leader.plan(); };
    return now;
  }

  /// Each rank searches one region of the leader, and all then take every gain. Returns the
  /// seconds that this one searched.
  double improve_regions(Leader& leader, int epoch, double until) {
    const int count = std::max(regions_of(leader.plan()), 1);
    const Regions regions(problem_, leader.plan(), count, search::Random(epoch));
    const auto region_of = [&](int rank) { return (rank + epoch) % count; };
    const int region = region_of(meetings_.rank());
    const Problem part = regions.part(region);

    SolveOptions own =
        stage(until, [&](const Progress& now) { pass_on(progress_of(leader, now)); });
    own.seed += static_cast<std::uint64_t>(epoch) << 32;
    const Solution found = solve(part, own);
    moves_ += found.moves;
    done_ = until;
    const std::vector<Plan> plans = meetings_.gather(
        regions.grafted(region, leader.plan(), regions.in_whole(region, found.plan)));
    for (int rank = 0; rank < std::ssize(plans); ++rank) {
      leader.offer(regions.grafted(region_of(rank), leader.plan(), plans[rank]));
    }
    return found.search_seconds;
  }

  Meetings& meetings_;
  const Problem& problem_;
  SolveOptions options_;
  double done_ = 0;  ///< The share of the budget that finished stages took, and their moves.
  std::int64_t moves_ = 0;
};

bool may_have_regions(const Problem& problem) {
  return std::ssize(problem.tasks) >= 2 * kTasksInRegion &&
         std::ssize(problem.vehicles) >= kFewestRoutes && !has_dispatch(problem);
}

}  // namespace

Solution search_island(Meetings& meetings, const Problem& problem, SolveOptions options) {
  options.seed += meetings.rank();
  const OnGpu gpu = take_first_gpu(options);
  if (!may_have_regions(problem)) return solve(problem, meetings.attended(options));

  SolveOptions brief = options;
  brief.iterations = 0;
  brief.device = Device::cpu;
  brief.on_progress = nullptr;
  const Solution first = solve(problem, brief);
  Island island(meetings, problem, options);
  Solution solution =
      std::ssize(first.plan.routes) >= kFewestRoutes && island.regions_of(first.plan) > 1
          ? island.run(first.plan)
          : solve(starting_from(problem, first.plan), meetings.attended(options));
  WarmStart{{}, first.repairs}.report_in(solution);
  return solution;
}

bool repays_islands(const Problem& problem) {
  /// Up to here a problem may be proven, or is soon solved on one device.
  constexpr std::size_t kMostTasksAlone = 32;
  if (problem.tasks.size() <= kMostTasksAlone || problem.vehicles.empty()) return false;
  return has_dispatch(problem) || !tsp::sole_vehicle(CompactProblem(problem).view());
}

RankSolver prover_of_parts(const ExactOptions& options) {
  return [=](Meetings& meetings, const Problem& problem, const SolveOptions& solve_options) {
    ExactOptions own = options;
    own.solve = meetings.attended(solve_options);
    if (problem.tasks.size() >= kFewestTasksToSplit) {
      own.part = options.part * meetings.size() + meetings.rank();
      own.parts *= meetings.size();
    }
    return solve_exact(problem, own);
  };
}

}  // namespace waypost
