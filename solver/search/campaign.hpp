// What the phases of one search share: its budget, its engine and the best plan so far.
#pragma once

#include <functional>
#include <vector>

#include "solver/search/budget.hpp"
#include "solver/search/population/judge.hpp"
#include "solver/search/shape.hpp"
#include "solver/search/start/construct.hpp"

namespace waypost::search {

/// What a phase asks of one generation.
struct Generation {
  double share = 0;        ///< Of the budget.
  double temperature = 0;  ///< In the unit that suits the problem.
  double overload_price = 0;
  double ramp = 0;  ///< As in MoveSettings.
  Mode mode = Mode::anneal;
  int most_routes = kMaxVehicles;
  bool try_misfits = false;
  double allure = 0;  ///< The share by which moves overrate prizes.
  /// Above 0 for work beside the population: the part of the share that it may use.
  double aside = 0;
};

class Campaign {
 public:
  /// Builds the first plan, from `start` if that has any routes. Throws CutShort if `give_up`
  /// comes before the tables and the savings plan are made.
  Campaign(const CompactProblem& compact, const SolveOptions& options,
           const std::vector<TypedRoute>& start, const Cutoff& give_up = {},
           std::shared_ptr<const Tables> tables = nullptr);

  /// Begins a new budget from the options as they are now. The best plan and the device stay.
  void restart();

  /// Fits the population's size and the rounds' width to what is left of the budget. New
  /// individuals are copies of the first.
  void reshape(std::vector<Individual>& population);

  /// Applies shape_at to the last such fit. The individuals at the back are the first to go.
  void taper(std::vector<Individual>& population, double progress);

  /// Runs rounds on the population, scores it, and keeps what it has that is better than the best.
  void evolve(std::vector<Individual>& population, const Generation& generation);

  /// True once after each change in what the rest of the budget is expected to buy.
  bool outlook_changed() { return std::exchange(outlook_changed_, false); }

  /// The share of the budget beside which the host's work for a generation is small.
  double shortest_share() const;
  /// The share after which progress is due to be reported.
  double longest_share() const { return budget_.timed() ? 1 / budget_.seconds() : 1; }

  /// Takes over the parts of a scored individual that are feasible and better than the best's.
  void offer(const Individual& individual);

  Solution solution() const;

  const Tables& tables() const { return tables_; }
  const ProblemView& problem() const { return tables_.problem(); }
  const Budget& budget() const { return budget_; }
  const Individual& best() const { return best_; }
  const Misfits& misfits() const { return misfits_; }
  Judge& judge() { return judge_; }
  Random& random() { return random_; }

  /// Called with each scored generation. It may overwrite individuals with other scored ones.
  std::function<void(std::vector<Individual>&)> on_generation;

 private:
  void choose_device();
  void fit_budget_to_device();
  void try_chains(std::vector<Individual>& population, std::int64_t moves);
  Rounds plan_rounds(std::vector<Individual>& population, const Generation& generation);
  void report() const;

  const CompactProblem& compact_;
  const SolveOptions& options_;
  int threads_;
  bool starts_gpu_;  ///< CUDA was not running when the search began.
  bool wants_gpu_;
  std::shared_ptr<const Tables> shared_tables_;
  const Tables& tables_;
  Engine engine_;
  Judge judge_;
  Budget budget_;
  Random random_;
  Arena arena_;
  Individual best_;
  Misfits misfits_;
  MoveSettings settings_;
  double unit_ = 1;
  Shape shape_;
  int proposals_ = 1;
  int timings_ = 0;  ///< Generations timed on the present device.
  bool outlook_changed_ = false;
  double host_seconds_ = 0;  ///< Of the last generation.
};

}  // namespace waypost::search
