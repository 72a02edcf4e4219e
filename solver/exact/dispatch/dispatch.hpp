// The exact methods for problems that use dispatch rules.
#pragma once

#include <functional>
#include <span>

#include "solver/exact/dispatch/tree.hpp"
#include "solver/exact/dispatch/walker.hpp"
#include "solver/exact/meter.hpp"
#include "solver/exact/outcome.hpp"
#include "solver/exact/tree_search.hpp"

namespace waypost::exact {

/// A first, rough count. best_routes() corrects it as it runs.
Effort estimate_sets(const ProblemView& view);

struct Option {
  Worth worth;
  Sequence sequence;
};

/// By type, then set. Throws DeviceError, and Halt, mostly as soon as a sample shows that it would.
std::vector<Option> best_routes(const Terms& terms, const Tails& tails, const Placement& placement,
                                Meter& meter);

/// The best route for each set of tasks, then the best partition. The view has at most
/// kMaxWalkedTasks tasks. The result does not depend on the placement. Throws Halt and DeviceError.
Routes solve_by_sets(const TermTables& tables, const Placement& placement, Meter& meter);

/// Searches the tree of plans, with or without pruning.
class DispatchBranch final : public TreeSearch<DispatchTree> {
 public:
  /// `known` is feasible.
  DispatchBranch(const TermTables& tables, Routes known, bool prunes);

  /// From a random sample of each level of the tree.
  double estimate_work(const SolveOptions& options) const;

 private:
  void start_over() override;
  Routes routes_of(const DispatchTree::Tally& tally) const override;

  const TermTables& tables_;
};

/// Gives each of the searches one turn.
using TakeTurns = std::function<void(std::span<BestRoute>, std::int64_t most_work)>;

}  // namespace waypost::exact

namespace waypost::gpu {

/// The arguments point into the host's memory.
exact::TakeTurns turn_taker(const exact::Terms& terms, const exact::Tails& tails);

}  // namespace waypost::gpu
