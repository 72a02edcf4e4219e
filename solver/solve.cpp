#include "waypost/solve.hpp"

#include <algorithm>
#include <stdexcept>

#include "solver/cluster/gpus.hpp"
#include "solver/exact/prove.hpp"
#include "solver/model/validate.hpp"
#include "solver/replan/repair.hpp"
#include "solver/rules/plan_score.hpp"
#include "solver/schedule/pace.hpp"
#include "solver/search/phases.hpp"
#include "solver/search/start/sweep.hpp"
#include "solver/solve.hpp"
#include "solver/support/gpu.hpp"
#include "solver/tour/solve_tour.hpp"
#include "waypost/check.hpp"

namespace waypost {
namespace {

/// What the search would take of one CPU thread. Half of any time limit is kept for it, in case a
/// proof is given up late.
double seconds_for_proof(const SolveOptions& options, int tasks) {
  // About twice a small problem's: a proof that is given up has to be paid for with the search.
  constexpr double kSecondsPerMove = 6e-6;
  const double moves = options.iterations
                           ? static_cast<double>(*options.iterations)
                           : options.effort.value_or(1) * search::default_moves(tasks);
  if (!options.deadline) return moves * kSecondsPerMove;
  const double half = search::seconds_between(search::Timer::now(), *options.deadline) / 2;
  return options.iterations || options.effort ? std::min(half, moves * kSecondsPerMove) : half;
}

Solution unsearched(Plan plan, const SolveOptions& options) {
  if (options.device == Device::gpu) require_gpu_by({search::Timer::now()});
  return {.plan = std::move(plan), .device_note = "the run ended before the search began"};
}

bool can_sweep(const ProblemView& view) { return !view.has_locks && !view.has_relations; }

/// What to fall back on if the search has no time to build its own first plan: `start`, or a sweep.
std::vector<TypedRoute> stopgap(const ProblemView& view, std::vector<TypedRoute> start,
                                const Cutoff& give_up) {
  constexpr double kAmpleSecondsForTask = 1e-3;
  constexpr double kLeastSeconds = 0.02;
  const auto now = search::Timer::now();
  const double left = search::seconds_between(now, give_up.deadline);
  if (!start.empty() || !can_sweep(view) || left > kAmpleSecondsForTask * view.tasks) {
    return start;
  }
  return search::sweep_plan(view, {search::after(now, std::max(left / 2, kLeastSeconds))});
}

Solution search_plan(const CompactProblem& compact, const std::vector<TypedRoute>& start,
                     const SolveOptions& options) {
  std::optional<search::Campaign> campaign;
  return search_in_time(
      compact, start, options, [&](const Cutoff& give_up) -> const auto& {
        campaign.emplace(compact, options, start, give_up);
        search::anneal(*campaign, search::squeeze(*campaign));
        return *campaign;
      });
}

Solution find_plan(const Problem& problem, const Plan& start, const SolveOptions& options) {
  // With the compact problem, a plan of some kind is only a moment away.
  constexpr double kGrace = 0.04;
  std::optional<CompactProblem> compact;
  try {
    const Cutoff give_up = patience(problem, options, kGrace);
    give_up.throw_if_reached();
    compact.emplace(problem, give_up);
  } catch (const CutShort&) {
    return unsearched(start, options);
  }
  if (options.prove_when_cheaper) {
    const double seconds = seconds_for_proof(options, compact->view().tasks);
    if (std::optional<Solution> proven = prove_within(*compact, seconds, options)) return *proven;
  }
  std::vector<TypedRoute> routes = compact->from_plan(start);
  if (std::optional<Solution> tour = tsp::solve_tour(*compact, options, routes)) return *tour;
  return search_plan(*compact, routes, options);
}

Solution checked(const Problem& problem, const WarmStart& start, Solution solution) {
  start.report_in(solution);
  if (solution.plan.routes.empty()) return solution;
  const CheckResult result = check(problem, solution.plan);
  if (!result.feasible()) {
    throw std::logic_error("the checker refused a plan: " + result.violations.front().message);
  }
  return solution;
}

Plan swept(const Problem& problem, const Cutoff& cutoff) {
  try {
    const CompactProblem compact(problem, cutoff);
    if (!can_sweep(compact.view())) return {};
    return compact.to_plan(search::sweep_plan(compact.view(), cutoff));
  } catch (const CutShort&) {
    return {};
  }
}

}  // namespace

Cutoff patience(const Problem& problem, const SolveOptions& options, double grace) {
  constexpr std::size_t kFewestTasks = 1000;
  if (problem.tasks.size() <= kFewestTasks) return {};
  if (!options.deadline) return {.stop = options.stop};
  return {search::after(*options.deadline, grace), options.stop};
}

Solution search_in_time(const CompactProblem& compact, const std::vector<TypedRoute>& start,
                        const SolveOptions& options,
                        const std::function<const search::Campaign&(const Cutoff&)>& run) {
  const Cutoff give_up = patience(compact.problem(), options, 0);
  const std::vector<TypedRoute> spare = stopgap(compact.view(), start, give_up);
  const std::optional<Score> score =
      start.empty() && !spare.empty() ? score_plan(compact.view(), spare) : std::nullopt;
  try {
    give_up.throw_if_reached();
    const search::Campaign& campaign = run(give_up);
    Solution solution = campaign.solution();
    if (score && *score < campaign.best().score && campaign.budget().cutoff().reached()) {
      solution.plan = compact.to_plan(spare);
    }
    return solution;
  } catch (const CutShort&) {
    return unsearched(compact.to_plan(spare), options);
  }
}

Haste::Haste(const SolveOptions& options, std::int64_t tasks)
    : options_(options), tasks_left_(tasks) {
  constexpr double kGrace = 0.03;
  if (!options.deadline) return;
  end_.deadline = search::after(std::max(*options.deadline, search::Timer::now()), kGrace);
}

std::optional<Solution> Haste::plan_for(const Problem& problem, int threads) {
  constexpr double kSecondsToSweepTask = 2e-6;
  const double needed = kSecondsToSweepTask * tasks_left_.fetch_sub(std::ssize(problem.tasks));
  const bool has_time = search::after(search::Timer::now(), needed / threads) < end_.deadline;
  if (has_time && !options_.stop.stop_requested()) return std::nullopt;
  validate(problem);
  const WarmStart start = warm_start(problem, options_);
  const bool sweeps = start.plan.routes.empty() && !end_.reached();
  return checked(problem, start, unsearched(sweeps ? swept(problem, end_) : start.plan, options_));
}

Solution solve_valid(const Problem& problem, const SolveOptions& options) {
  if (!options.gpus.empty()) return solve_on_gpus(problem, options);
  const WarmStart start = warm_start(problem, options);
  SolveOptions searching = options;
  if (options.deadline) {
    searching.deadline = search::after(*options.deadline, -seconds_to_replay(problem));
  }
  return checked(problem, start, find_plan(problem, start.plan, searching));
}

Solution solve(const Problem& problem, const SolveOptions& options) {
  validate(problem);
  return solve_valid(problem, options);
}

}  // namespace waypost
