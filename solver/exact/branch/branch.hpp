// Branch and bound from a known plan.
#pragma once

#include <optional>

#include "solver/exact/branch/tree.hpp"
#include "solver/exact/outcome.hpp"

namespace waypost::exact {

inline bool can_branch(const ProblemView& view) {
  return view.tasks <= kMaxSetSize && view.types.size <= kMaxBranchTypes;
}

class Branch {
 public:
  /// The model must outlive this. `known` is feasible.
  Branch(const Model& model, Routes known);

  /// From a random sample of each level of the tree. It can be far off, most often too low.
  /// It ends early, with what it has, after the deadline or a stop.
  double estimate_work(const SolveOptions& options) const;

  /// True when the best plan is proven; after a stop, a later call goes on. Throws DeviceError.
  bool run(Device device, const enumerate::Control& control);

  const Routes& best() const { return best_; }

  /// The optimum costs at least this. It is known before the first run.
  Cost lower_bound() const;

 private:
  void start_over();

  GuideTables guide_;
  std::optional<SpanningTables> spanning_;
  Routes best_;
  PlanTree tree_;
  enumerate::Search<PlanTree> search_;
};

}  // namespace waypost::exact

namespace waypost::gpu {

/// `tree` points into the host's memory.
enumerate::Search<exact::PlanTree> search_plans(exact::PlanTree tree,
                                                enumerate::Search<exact::PlanTree> search,
                                                const enumerate::Control& control);

}  // namespace waypost::gpu
