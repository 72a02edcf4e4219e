// Choosing an exact method, running it, and making the most of a run that is stopped.
#include "waypost/exact.hpp"

#include <algorithm>
#include <cmath>
#include <new>

#include "solver/cluster/gpus.hpp"
#include "solver/exact/branch/branch.hpp"
#include "solver/exact/dispatch/proof.hpp"
#include "solver/exact/dp/dp.hpp"
#include "solver/exact/orders.hpp"
#include "solver/exact/plain_tour.hpp"
#include "solver/exact/prover.hpp"
#include "solver/model/validate.hpp"
#include "waypost/check.hpp"
#include "waypost/parallel.hpp"

namespace waypost {
namespace exact {
namespace {

// Seconds of counted work that an H200 does in a second: geometric means of measured runs.
constexpr double kDpSpeedup = 120;
constexpr double kOrdersSpeedup = 500;
constexpr double kBranchSpeedup = 40;

/// Such a tree shrinks by more than a longer search for the first plan takes.
constexpr double kLargeTreeWork = 5 * kWorkPerSecond;

constexpr double kMaxModelBytes = 1 << 30;
constexpr double kSmallBytes = 2e6;
constexpr double kGpuBranchBytes = 8e8;

std::string at_most(int count, const std::string& what) {
  return "takes at most " + std::to_string(count) + " " + what;
}

class Proof : Prover {
 public:
  Proof(const CompactProblem& compact, const ExactOptions& options) : Prover(compact, options) {
    if (view_.tasks <= kMaxSetSize && ModelTables::bytes(view_) <= kMaxModelBytes) {
      model_ = &tables_.emplace(view_).model();
      tour_ = as_plain_tour(*model_);
    }
  }

  Solution run() {
    while (true) {
      const auto before = std::pair(tour_.has_value(), outgrown_.has_value());
      const Forecast chosen = choose();
      if (chosen.seconds > kQuickSeconds) find_first_plan();
      if (attempt(chosen)) return answer(chosen, {});
      // An attempt may show that there is no whole tour, or that dp needs too much: choose again.
      if (before != std::pair(tour_.has_value(), outgrown_.has_value())) continue;
      find_first_plan();
      return answer(chosen, can_branch(view_) ? branch().lower_bound() : 0);
    }
  }

 private:
  Forecast placed(ExactMethod method, const Effort& effort, double speedup) const {
    Forecast forecast{method, place(options_.solve, effort.work)};
    const bool on_gpu = forecast.placement.device == Device::gpu;
    forecast.seconds =
        effort.work / kWorkPerSecond / (on_gpu ? speedup : forecast.placement.threads);
    forecast.bytes = effort.bytes;
    forecast.free_bytes = options_.max_bytes.value_or(forecast.placement.free_bytes());
    return forecast;
  }

  tour::Options tour_options(const Placement& placement, enumerate::Control control) const {
    control.threads = placement.threads;
    return {placement.device, std::move(control), {}};
  }

  static tour::Method tour_method(ExactMethod method) {
    return method == ExactMethod::dp ? tour::Method::held_karp : tour::Method::permutations;
  }

  Forecast foresee(ExactMethod method) {
    if (method == ExactMethod::branch) return foresee_branch();
    if (outgrown_) return *outgrown_;
    if (tour_) {
      const tour::Estimate alone =
          tour::estimate(*tour_, tour_method(method), tour_options({Device::cpu, {}, 1}, {}));
      if (alone.possible) {
        Forecast forecast = placed(
            method,
            {alone.seconds * kWorkPerSecond, method == ExactMethod::dp ? alone.bytes : kSmallBytes},
            1);
        forecast.seconds =
            tour::estimate(*tour_, tour_method(method), tour_options(forecast.placement, {}))
                .seconds;
        return forecast;
      }
    }
    const bool is_dp = method == ExactMethod::dp;
    const int most = is_dp ? kMaxSubsetSize : Order::kCapacity;
    Effort effort = is_dp ? least_dp_effort(view_) : Effort{orders_work(view_), kSmallBytes};
    if (is_dp && model_ != nullptr && view_.tasks <= most) effort = estimate_dp(*model_);
    Forecast forecast = placed(method, effort, is_dp ? kDpSpeedup : kOrdersSpeedup);
    if (view_.tasks > most) {
      forecast.obstacle = at_most(most, "tasks");
    } else if (model_ == nullptr) {
      forecast.obstacle = "cannot hold so many kinds of vehicle";
    }
    return forecast;
  }

  Forecast foresee_branch() {
    if (!can_branch(view_)) {
      return {.method = ExactMethod::branch,
              .obstacle = view_.tasks > kMaxSetSize ? at_most(kMaxSetSize, "tasks")
                                                    : at_most(kMaxBranchTypes, "kinds of vehicle")};
    }
    double work = branch().estimate_work(options_.solve);
    if (work > kLargeTreeWork && improve_first_plan()) {
      branch().start_from(best_);
      work = branch().estimate_work(options_.solve);
    }
    Forecast forecast = placed(ExactMethod::branch, {work}, kBranchSpeedup);
    forecast.bytes = forecast.placement.device == Device::gpu ? kGpuBranchBytes : kSmallBytes;
    return forecast;
  }

  Forecast choose() {
    const bool automatic = options_.method == ExactMethod::automatic;
    Forecast asked = foresee(automatic ? ExactMethod::dp : options_.method);
    if (!automatic) {
      asked.seconds /= parts(asked.method);
      if (!accepts(asked)) throw refusal({asked}, options_.max_seconds);
      return asked;
    }
    if (accepts(asked) && asked.seconds <= kQuickSeconds) return asked;

    Forecast rival = foresee(ExactMethod::branch);
    const bool in_time = !options_.solve.deadline || !accepts(rival) ||
                         in_seconds(asked.seconds) <= *options_.solve.deadline;
    if (!accepts(asked) || !in_time) {
      if (!accepts(rival)) throw refusal({asked, rival}, options_.max_seconds);
      return rival;
    }
    // The estimate for branch is too rough to stake everything on.
    if (rival.fits() && rival.seconds < asked.seconds / 2) {
      enumerate::Control control = tree_control(rival);
      control.deadline = std::min(*control.deadline, in_seconds(asked.seconds / 2));
      if (attempt_branch(rival, control)) return rival;
    }
    return asked;
  }

  Branch& branch() {
    find_first_plan();
    return branch_ ? *branch_ : branch_.emplace(*model_, best_);
  }

  /// True when `best_` is proven.
  bool attempt(const Forecast& forecast) {
    if (forecast.method == ExactMethod::branch) {
      return attempt_branch(forecast, tree_control(forecast));
    }
    const Placement& placement = forecast.placement;
    const enumerate::Control control = sweep_control(forecast);
    if (tour_) {
      const tour::Tour found =
          tour::solve(*tour_, tour_method(forecast.method), tour_options(placement, control));
      const std::optional<Routes> routes = routes_of(found);
      if (routes) offer(*routes);
      if (found.optimal && !routes) tour_.reset();
      return found.optimal && routes;
    }
    if (forecast.method == ExactMethod::dp) return attempt_dp(forecast);
    const OrdersResult result = score_orders(view_, placement.device, control);
    offer(result.routes);
    return result.complete;
  }

  bool attempt_branch(const Forecast& forecast, const enumerate::Control& control) {
    const bool complete = branch().run(forecast.placement.device, control);
    offer(branch().best());
    return complete;
  }

  /// The estimate can prove too low. `outgrown_` then holds what is known of the true needs.
  bool attempt_dp(const Forecast& forecast) {
    const double work = estimate_dp(*model_).work;
    const double rate = work / forecast.seconds;
    const double allowed = options_.solve.deadline ? kUnlimited : 2 * options_.max_seconds * rate;
    Meter meter(options_.solve, {allowed, forecast.free_bytes},
                [&](double done) { report(std::min(done / work, 0.99)); });
    Effort needed{work, 1.01 * forecast.free_bytes};
    try {
      offer(solve_by_dp(*forecast.placement.machine(), {model_}, meter).front());
      return true;
    } catch (const Halt& halt) {
      if (halt.cause == Halt::Cause::stopped) return false;
      needed = halt.used;
    } catch (const std::bad_alloc&) {
      // Something else holds the memory that seemed free.
    }
    outgrown_ = forecast;
    outgrown_->seconds = std::max(forecast.seconds, needed.work / rate);
    outgrown_->bytes = std::max(forecast.bytes, needed.bytes);
    outgrown_->obstacle = "passed the limit on time or memory as it ran";
    return false;
  }

  std::optional<ModelTables> tables_;
  const Model* model_ = nullptr;  ///< Null for a problem that no method can take.
  std::optional<tour::Legs> tour_;
  std::optional<Forecast> outgrown_;
  std::optional<Branch> branch_;
};

}  // namespace
}  // namespace exact

Solution solve_exact(const Problem& problem, const ExactOptions& options) {
  if (options.part < 0 || options.part >= options.parts) {
    throw InputError("part: must be at least 0, and less than parts");
  }
  if (!options.solve.gpus.empty()) return solve_exact_on_gpus(problem, options);
  validate(problem);
  const CompactProblem compact(problem);
  if (compact.view().has_dispatch) return exact::prove_dispatch(compact, options);
  return exact::Proof(compact, options).run();
}

}  // namespace waypost
