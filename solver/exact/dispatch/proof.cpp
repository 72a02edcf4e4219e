#include "solver/exact/dispatch/proof.hpp"

#include <algorithm>
#include <new>

#include "solver/exact/dispatch/dispatch.hpp"
#include "solver/exact/prover.hpp"

namespace waypost::exact {
namespace {

class DispatchProof : Prover {
 public:
  DispatchProof(const CompactProblem& compact, const ExactOptions& options)
      : Prover(compact, options) {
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
    std::optional<DispatchBranch> search;
    if (tables_) {
      if (prunes) find_first_plan();
      search.emplace(*tables_, best_, prunes);
      weigh(forecast, {search->estimate_work(options_.solve) / parts(forecast.method), 0});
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

  /// Before a deadline, `auto` turns to `branch` only if `dp` would miss it by far.
  double seconds_for_sets() const {
    constexpr double kMargin = 4;
    if (!options_.solve.deadline) return options_.max_seconds;
    if (options_.method == ExactMethod::dp) return kUnlimited;
    return kMargin * std::chrono::duration<double>(*options_.solve.deadline - Timer::now()).count();
  }

  /// Nothing if it turns out to be past a limit, which `forecast` then says.
  std::optional<Solution> try_sets(Forecast& forecast) {
    // It can take far longer than its estimate, so a run with a deadline always has a plan at hand.
    if (forecast.seconds > kQuickSeconds || options_.solve.deadline) find_first_plan();
    const double rate = kWorkPerSecond * forecast.placement.threads;
    Meter meter(options_.solve, {seconds_for_sets() * rate, forecast.free_bytes}, [&](double done) {
      report(std::min(0.99, done / (done + forecast.seconds * rate)));
    });
    try {
      best_ = solve_by_sets(*tables_, forecast.placement, meter);
      return answer(forecast, {});
    } catch (const Halt& halt) {
      if (halt.cause == Halt::Cause::stopped) return answer(forecast, bound_at_root());
      forecast.seconds = std::max(forecast.seconds, halt.used.work / rate);
      if (halt.cause == Halt::Cause::work) return {};
    } catch (const std::bad_alloc&) {
      // Something else holds the memory that seemed free.
    }
    forecast.obstacle = "ran out of memory";
    return {};
  }

  Solution run_tree(DispatchBranch& search, const Forecast& forecast) {
    const bool complete = search.run(forecast.placement.device, tree_control(forecast));
    offer(search.best());
    if (complete) return answer(forecast, {});
    const bool pruned = forecast.method == ExactMethod::branch;
    return answer(forecast, pruned ? search.lower_bound() : bound_at_root());
  }

  Cost bound_at_root() {
    find_first_plan();
    return DispatchBranch(*tables_, best_, true).lower_bound();
  }

  std::optional<TermTables> tables_;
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
  const auto now = std::chrono::steady_clock::now();
  if (options.deadline) halfway.deadline = now + (*options.deadline - now) / 2;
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
