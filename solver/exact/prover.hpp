// What every run of solve_exact does around its method: the first plan, progress, and the answer.
#pragma once

#include <optional>

#include "solver/exact/refusal.hpp"
#include "waypost/enumerate/sweep.hpp"

namespace waypost::exact {

class Prover {
 protected:
  using Timer = std::chrono::steady_clock;

  /// Throws InputError if the options' known plan is not feasible.
  Prover(const CompactProblem& compact, const ExactOptions& options);

  /// How many runs share this method's work.
  int parts(ExactMethod method) const;
  bool accepts(const Forecast& forecast) const;

  /// Only the first call searches.
  void find_first_plan();
  /// Searches again for longer, unless the caller has set the search's budget. True if that gains.
  bool improve_first_plan();
  /// `routes` are feasible. They win a tie.
  void offer(const Routes& routes);
  void report(double done) const;

  /// For a sweep, which knows how far it has got.
  enumerate::Control sweep_control(const Forecast& forecast) const;
  /// A tree can be far larger than its estimate, so `max_seconds` holds as it runs too.
  enumerate::Control tree_control(const Forecast& forecast) const;

  /// Only a run that was stopped has a bound.
  Solution answer(const Forecast& forecast, std::optional<Cost> bound) const;

  const CompactProblem& compact_;
  const ProblemView& view_;
  const ExactOptions& options_;
  Routes best_;

 private:
  std::optional<Solution> searched_;
};

}  // namespace waypost::exact
