#include "waypost/solve.hpp"

#include <algorithm>
#include <stdexcept>

#include "solver/cluster/gpus.hpp"
#include "solver/exact/prove.hpp"
#include "solver/model/validate.hpp"
#include "solver/replan/repair.hpp"
#include "solver/search/phases.hpp"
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

Solution find_plan(const CompactProblem& compact, const Plan& start, const SolveOptions& options) {
  if (options.prove_when_cheaper) {
    const double seconds = seconds_for_proof(options, compact.view().tasks);
    if (std::optional<Solution> proven = prove_within(compact, seconds, options)) return *proven;
  }
  std::vector<TypedRoute> routes = compact.from_plan(start);
  if (std::optional<Solution> tour = tsp::solve_tour(compact, options, routes)) return *tour;
  search::Campaign campaign(compact, options, routes);
  search::squeeze(campaign);
  search::anneal(campaign);
  return campaign.solution();
}

}  // namespace

Solution solve(const Problem& problem, const SolveOptions& options) {
  if (!options.gpus.empty()) return solve_on_gpus(problem, options);
  validate(problem);
  if (problem.tasks.empty() || problem.vehicles.empty()) {
    if (options.device == Device::gpu) require_gpu();
    return {
        .plan = {}, .device_note = "there is nothing to plan", .optimal = true, .lower_bound = 0};
  }
  const CompactProblem compact(problem);
  const WarmStart start = warm_start(compact, options);
  Solution solution = find_plan(compact, start.plan, options);
  start.report_in(solution);
  const CheckResult result = check(problem, solution.plan);
  if (!result.feasible()) {
    throw std::logic_error("the checker refused a plan: " + result.violations.front().message);
  }
  return solution;
}

}  // namespace waypost
