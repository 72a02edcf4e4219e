#include "solver/exact/prover.hpp"

#include <algorithm>

#include "solver/embed/given_plan.hpp"
#include "solver/exact/prove.hpp"

namespace waypost::exact {

Prover::Prover(const CompactProblem& compact, const ExactOptions& options)
    : compact_(compact), view_(compact.view()), options_(options) {
  if (options.known)
    offer(compact.from_plan(accept_plan(compact.problem(), *options.known, "known")));
}

int Prover::parts(ExactMethod method) const {
  return method == options_.method && has_parts(method) ? options_.parts : 1;
}

bool Prover::accepts(const Forecast& forecast) const {
  return forecast.fits() && (options_.solve.deadline || forecast.seconds <= options_.max_seconds);
}

void Prover::find_first_plan() {
  if (searched_) return;
  searched_ = first_plan(compact_.problem(), options_.solve);
  offer(compact_.from_plan(searched_->plan));
}

bool Prover::improve_first_plan() {
  constexpr double kEffort = 20;
  SolveOptions longer = options_.solve;
  if (longer.iterations || longer.effort) return false;
  longer.effort = kEffort;
  searched_ = first_plan(compact_.problem(), longer);
  const Score before = score_of(view_, best_);
  offer(compact_.from_plan(searched_->plan));
  return score_of(view_, best_) < before;
}

void Prover::offer(const Routes& routes) {
  if (score_of(view_, routes) <= score_of(view_, best_)) best_ = routes;
}

void Prover::report(double done) const {
  if (!options_.solve.on_progress) return;
  Plan plan = compact_.to_plan(best_);
  int served = 0;
  for (const Route& route : plan.routes) served += static_cast<int>(route.tasks.size());
  options_.solve.on_progress({.done = done,
                              .moves = searched_ ? searched_->moves : 0,
                              .cost = compact_.file_cost(score_of(view_, best_).cost),
                              .routes = static_cast<int>(best_.size()),
                              .unassigned = view_.tasks - served,
                              .plan = [&] { return plan; }});
}

enumerate::Control Prover::sweep_control(const Forecast& forecast) const {
  enumerate::Control control{.threads = forecast.placement.threads,
                             .stop = options_.solve.stop,
                             .deadline = options_.solve.deadline,
                             .on_progress = [this](double done) { report(done); }};
  control.parts = parts(forecast.method);
  control.part = control.parts > 1 ? options_.part : 0;
  return control;
}

enumerate::Control Prover::tree_control(const Forecast& forecast) const {
  enumerate::Control control = sweep_control(forecast);
  if (!control.deadline) control.deadline = in_seconds(options_.max_seconds);
  // The size of the tree is not known, so the estimate stands in for it.
  control.on_progress = [this, start = Timer::now(), seconds = forecast.seconds](double /*done*/) {
    const std::chrono::duration<double> spent = Timer::now() - start;
    report(std::min(0.99, spent.count() / std::max(seconds, 1e-3)));
  };
  return control;
}

Solution Prover::answer(const Forecast& forecast, std::optional<Cost> bound) const {
  Solution solution = proven(compact_, best_, forecast.method, forecast.placement);
  if (searched_) {
    solution.moves = searched_->moves;
    solution.search_seconds = searched_->search_seconds;
  }
  solution.optimal = !bound;
  if (!bound && parts(forecast.method) > 1) bound = score_of(view_, best_).cost;
  if (bound) solution.lower_bound = least_printed_cost(compact_, *bound);
  return solution;
}

}  // namespace waypost::exact
