#include "solver/exact/dispatch/proof.hpp"

#include <algorithm>
#include <new>

#include "solver/exact/dispatch/dispatch.hpp"
#include "solver/exact/refusal.hpp"

namespace waypost::exact {
namespace {

using Timer = std::chrono::steady_clock;

class DispatchProof {
 public:
  DispatchProof(const CompactProblem& compact, const ExactOptions& options)
      : compact_(compact), view_(compact.view()), options_(options) {
    if (view_.tasks <= kMaxDispatchTasks && view_.types.size <= DispatchTree::kMaxTypes) {
      tables_.emplace(view_);
    }
  }

  Solution run() {
    const ExactMethod asked = options_.method;
    std::vector<Forecast> refused;
    if (asked == ExactMethod::automatic || asked == ExactMethod::dp) {
      Forecast forecast = foresee(ExactMethod::dp, kMaxWalkedTasks);
      if (forecast.obstacle.empty()) weigh(forecast, estimate_sets(view_));
      if (accepts(forecast)) {
        if (std::optional<Solution> solution = try_sets(forecast)) return *solution;
      }
      refused.push_back(forecast);
      if (asked == ExactMethod::dp) throw refusal(refused, options_.max_seconds);
    }

    const bool prunes = asked != ExactMethod::permutations;
    Forecast forecast = foresee(prunes ? ExactMethod::branch : asked, kMaxDispatchTasks);
    std::optional<TreeSearch> search;
    if (tables_) {
      if (prunes) find_first_plan();
      search.emplace(*tables_, best_, prunes);
      weigh(forecast, {search->estimate_work(options_.solve), 0});
    }
    refused.push_back(forecast);
    if (!search || !accepts(forecast)) throw refusal(refused, options_.max_seconds);
    if (forecast.seconds > kQuickSeconds) find_first_plan();
    return run_tree(*search, forecast);
  }

 private:
  Forecast foresee(ExactMethod method, int most_tasks) const {
    Forecast forecast{.method = method};
    if (view_.tasks > most_tasks) {
      forecast.obstacle =
          "takes at most " + std::to_string(most_tasks) + " tasks under dispatch rules";
    } else if (!tables_) {
      forecast.obstacle = "cannot hold so many kinds of vehicle";
    }
    return forecast;
  }

  /// The GPU counts as the CPU: single sets and subtrees take too long for it to be sure of more.
  void weigh(Forecast& forecast, const Effort& effort) const {
    forecast.placement = place(options_.solve, effort.work);
    forecast.seconds = effort.work / kWorkPerSecond / forecast.placement.threads;
    forecast.bytes = effort.bytes;
    forecast.free_bytes = options_.max_bytes.value_or(Placement{}.free_bytes());
  }

  bool accepts(const Forecast& forecast) const {
    return forecast.fits() && (options_.solve.deadline || forecast.seconds <= options_.max_seconds);
  }

  void find_first_plan() {
    if (searched_) return;
    searched_ = first_plan(compact_.problem(), options_.solve);
    offer(compact_.from_plan(searched_->plan));
  }

  void offer(const Routes& routes) {
    if (tables_->score_of(routes) <= tables_->score_of(best_)) best_ = routes;
  }

  void report(double done) const {
    if (!options_.solve.on_progress) return;
    Plan plan = compact_.to_plan(best_);
    int served = 0;
    for (const Route& route : plan.routes) served += static_cast<int>(route.tasks.size());
    options_.solve.on_progress({.done = std::min(done, 0.99),
                                .moves = searched_ ? searched_->moves : 0,
                                .cost = compact_.file_cost(tables_->score_of(best_).cost),
                                .routes = static_cast<int>(best_.size()),
                                .unassigned = view_.tasks - served,
                                .plan = [&] { return plan; }});
  }

  /// Nothing if it passes a limit as it runs, which `forecast` then says.
  std::optional<Solution> try_sets(Forecast& forecast) {
    // It can take far longer than its estimate, so a run with a deadline always has a plan at hand.
    if (forecast.seconds > kQuickSeconds || options_.solve.deadline) find_first_plan();
    const double rate = kWorkPerSecond * forecast.placement.threads;
    const double allowed = options_.solve.deadline ? kUnlimited : options_.max_seconds * rate;
    Meter meter(options_.solve, {allowed, forecast.free_bytes},
                [&](double done) { report(done / (done + forecast.seconds * rate)); });
    try {
      best_ = solve_by_sets(*tables_, forecast.placement, meter);
      return answer(forecast, {});
    } catch (const Halt& halt) {
      if (halt.cause == Halt::Cause::stopped) {
        find_first_plan();
        return answer(forecast, TreeSearch(*tables_, best_, true).lower_bound());
      }
      forecast.seconds = std::max(forecast.seconds, halt.used.work / rate);
    } catch (const std::bad_alloc&) {
      // Something else holds the memory that seemed free.
    }
    forecast.obstacle = "passed the limit on time or memory as it ran";
    return {};
  }

  Solution run_tree(TreeSearch& search, const Forecast& forecast) {
    const Timer::time_point start = Timer::now();
    enumerate::Control control{
        .threads = forecast.placement.threads,
        .stop = options_.solve.stop,
        .deadline = options_.solve.deadline.value_or(in_seconds(options_.max_seconds)),
        .on_progress = [&](double /*done*/) {
          const std::chrono::duration<double> spent = Timer::now() - start;
          report(spent.count() / std::max(forecast.seconds, 1e-3));
        }};
    if (options_.method == forecast.method) {
      control.part = options_.part;
      control.parts = options_.parts;
    }
    const bool complete = search.run(forecast.placement.device, control);
    offer(search.best());
    if (complete) return answer(forecast, {});
    find_first_plan();
    const bool pruned = forecast.method == ExactMethod::branch && control.parts == 1;
    return answer(forecast,
                  pruned ? search.lower_bound() : TreeSearch(*tables_, best_, true).lower_bound());
  }

  /// Only a run that was stopped has a bound.
  Solution answer(const Forecast& forecast, std::optional<Cost> bound) const {
    Solution solution = proven(compact_, best_, forecast.method, forecast.placement);
    if (searched_) {
      solution.moves = searched_->moves;
      solution.search_seconds = searched_->search_seconds;
    }
    if (!bound) return solution;
    // Each route's time cost is rounded down, and so is the balance.
    const double roundings = (1.0 + view_.tasks) / compact_.problem().units.scale;
    solution.optimal = false;
    solution.lower_bound = std::max(0.0, least_printed_cost(compact_, *bound) - roundings);
    return solution;
  }

  const CompactProblem& compact_;
  const ProblemView& view_;
  const ExactOptions& options_;
  std::optional<TermTables> tables_;
  std::optional<Solution> searched_;
  Routes best_;
};

}  // namespace

Solution prove_dispatch(const CompactProblem& compact, const ExactOptions& options) {
  return DispatchProof(compact, options).run();
}

std::optional<Solution> prove_dispatch_within(const CompactProblem& compact, const Effort& limit,
                                              const SolveOptions& options) {
  const ProblemView& view = compact.view();
  if (view.tasks > kMaxWalkedTasks || view.types.size > DispatchTree::kMaxTypes) return {};
  const Effort estimate = estimate_sets(view);
  if (!estimate.within(limit)) return {};
  const TermTables tables(view);
  const Placement placement = place(options, estimate.work);
  // The count is rough, so the clock too keeps half of the time for the search.
  SolveOptions halfway = options;
  if (options.deadline) halfway.deadline = Timer::now() + (*options.deadline - Timer::now()) / 2;
  Meter meter(halfway, limit);
  try {
    return proven(compact, solve_by_sets(tables, placement, meter), ExactMethod::dp, placement);
  } catch (const Halt&) {
    return {};
  } catch (const std::bad_alloc&) {
    return {};
  }
}

}  // namespace waypost::exact
