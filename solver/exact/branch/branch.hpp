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
  /// It ends early, with what it has, after the deadline or a stop. A large tree is first given the
  /// bound by routes, which starts it over.
  double estimate_work(const SolveOptions& options);

  /// `known` is feasible, and no worse than best().
  void start_from(Routes known);

  /// Takes up to a few seconds. `options` must outlive this.
  void add_bound_by_routes(const SolveOptions& options);

 private:
  void start_over() override;
  Routes routes_of(const PlanTree::Tally& tally) const override;

  GuideTables guide_;
  std::optional<SpanningTables> spanning_;
  std::optional<RouteTables> by_routes_;
  const SolveOptions* tuning_ = nullptr;  ///< Null until there is a bound by routes.
  TaskSet tuned_for_ = 0;  ///< That bound suits plans that serve these, for less than the next.
  Cost tuned_below_ = 0;
};

}  // namespace waypost::exact
