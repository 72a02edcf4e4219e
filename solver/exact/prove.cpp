#include "solver/exact/prove.hpp"

#include <algorithm>
#include <new>

#include "solver/exact/dispatch/proof.hpp"
#include "solver/exact/dp/dp.hpp"
#include "solver/exact/outcome.hpp"
#include "solver/exact/plain_tour.hpp"

namespace waypost {
namespace exact {
namespace {

constexpr double kMaxBytes = 1 << 30;

/// Leaves it to solve_exact, which reports progress and has a good plan at hand if it is stopped.
std::optional<Solution> prove_in_full(const Problem& problem, const SolveOptions& options) {
  // Which of several optima branch finds depends on timing, so a counted budget does without it.
  const bool timed = options.deadline && !options.iterations && !options.effort;
  ExactOptions full{timed ? ExactMethod::automatic : ExactMethod::dp, options, kUnlimited,
                    4 * kMaxBytes};
  full.solve.iterations.reset();
  full.solve.effort.reset();
  try {
    return solve_exact(problem, full);
  } catch (const OutOfReach&) {
    return std::nullopt;
  }
}

bool is_cheap_tour(const Model& model, const Effort& limit) {
  const std::optional<tour::Legs> legs = as_plain_tour(model);
  // With a road missing there may be no tour, and the slower method has to take over.
  if (!legs || std::ranges::count(legs->costs, tour::kNoLeg) > legs->cities) return false;
  const tour::Estimate estimate =
      tour::estimate(*legs, tour::Method::held_karp, {.control = {.threads = 1}});
  return estimate.possible &&
         Effort{estimate.seconds * kWorkPerSecond, estimate.bytes}.within(limit);
}

std::optional<Solution> prove_by_labels(const CompactProblem& compact, const Model& model,
                                        const Effort& limit, const SolveOptions& options) {
  if (!least_dp_effort(model.view).within(limit)) return std::nullopt;
  const Effort estimate = estimate_dp(model);
  if (!estimate.within(limit)) return std::nullopt;
  if (estimate.work > kQuickSeconds * kWorkPerSecond)
    return prove_in_full(compact.problem(), options);
  const Placement placement = place(options, estimate.work);
  Meter meter(options, limit);
  try {
    const Routes routes = solve_by_dp(*placement.machine(), {&model}, meter).front();
    return proven(compact, routes, ExactMethod::dp, placement);
  } catch (const Halt&) {
    return std::nullopt;
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
}

}  // namespace
}  // namespace exact

std::optional<Solution> prove_within(const CompactProblem& compact, double seconds,
                                     const SolveOptions& options) {
  using namespace exact;
  const Effort limit{seconds * kWorkPerSecond, kMaxBytes};
  const ProblemView& view = compact.view();
  if (view.has_dispatch) return prove_dispatch_within(compact, limit, options);
  if (view.tasks > kMaxSubsetSize) return std::nullopt;
  if (view.types.size > 1 && !least_dp_effort(view).within(limit)) return std::nullopt;

  const ModelTables tables(view);
  try {
    if (is_cheap_tour(tables.model(), limit)) return prove_in_full(compact.problem(), options);
    return prove_by_labels(compact, tables.model(), limit, options);
  } catch (const DeviceError&) {
    return std::nullopt;  // The search moves to the CPU, or says that there is no GPU.
  }
}

}  // namespace waypost
