// The exact methods for problems that use dispatch rules.
#pragma once

#include <functional>
#include <span>

#include "solver/exact/dispatch/tree.hpp"
#include "solver/exact/dispatch/walker.hpp"
#include "solver/exact/meter.hpp"
#include "solver/exact/outcome.hpp"

namespace waypost::exact {

/// A rough count: how many orders of a set have to be tried depends on how the rules bind.
Effort estimate_sets(const ProblemView& view);

/// The best route for each set of tasks, then the best partition. The view has at most
/// kMaxWalkedTasks tasks. The result does not depend on the placement. Throws Halt and DeviceError.
Routes solve_by_sets(const TermTables& tables, const Placement& placement, Meter& meter);

/// Searches the tree of plans, with or without pruning.
class TreeSearch {
 public:
  /// `known` is feasible.
  TreeSearch(const TermTables& tables, Routes known, bool prunes);

  /// From a random sample of each level of the tree.
  double estimate_work(const SolveOptions& options) const;

  /// True when the best plan is proven. Throws DeviceError.
  bool run(Device device, const enumerate::Control& control);

  const Routes& best() const { return best_; }
  Cost lower_bound() const;

 private:
  void start_over();

  const TermTables& tables_;
  Routes best_;
  DispatchTree tree_;
  enumerate::Search<DispatchTree> search_;
};

/// Gives each of the searches one turn.
using TakeTurns = std::function<void(std::span<BestRoute>, std::int64_t most_work)>;

}  // namespace waypost::exact

namespace waypost::gpu {

// All arguments point into the host's memory.

exact::TakeTurns turn_taker(const exact::Terms& terms, const exact::Tails& tails);

enumerate::Search<exact::DispatchTree> search_plans(exact::DispatchTree tree,
                                                    enumerate::Search<exact::DispatchTree> search,
                                                    const enumerate::Control& control);

}  // namespace waypost::gpu
