// Branch and bound from a known plan.
#pragma once

#include <optional>

#include "solver/exact/branch/tree.hpp"
#include "solver/exact/outcome.hpp"
#include "solver/exact/tree_search.hpp"

namespace waypost::exact {

inline bool can_branch(const ProblemView& view) {
  return view.tasks <= kMaxSetSize && view.types.size <= kMaxBranchTypes;
}

class Branch final : public TreeSearch<PlanTree> {
 public:
  /// The model must outlive this. `known` is feasible.
  Branch(const Model& model, Routes known);

  /// From a random sample of each level of the tree. It can be far off, most often too low.
  /// It ends early, with what it has, after the deadline or a stop.
  double estimate_work(const SolveOptions& options) const;

 private:
  void start_over() override;
  Routes routes_of(const PlanTree::Tally& tally) const override;

  GuideTables guide_;
  std::optional<SpanningTables> spanning_;
};

}  // namespace waypost::exact
