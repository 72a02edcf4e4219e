#include "solver/exact/branch/branch.hpp"

#include <algorithm>

#include "solver/exact/sample_tree.hpp"

namespace waypost::exact {

Routes Branch::routes_of(const PlanTree::Tally& tally) const {
  const Path& path = tally.path;
  Routes routes;
  for (int position = 0; position < path.length; ++position) {
    if (has(path.starts, position)) routes.push_back({path.types[routes.size()], {}});
    routes.back().nodes.push_back(path.tasks[position]);
  }
  return routes;
}

Branch::Branch(const Model& model, Routes known) : TreeSearch(std::move(known)), guide_(model) {
  tree_.model = model;
  tree_.guide = guide_.guide();
  start_over();
}

void Branch::start_over() {
  tree_.known = score_of(tree_.model.view, best_);
  TaskSet served = 0;
  for (const TypedRoute& route : best_) {
    for (const int task : route.nodes) served |= only(task);
  }
  const int vehicles = tree_.guide.vehicles;
  const int routes = need_of(tree_.model, tree_.guide, served, nullptr, vehicles).routes;
  const SpanningTables::Goal goal{served, tree_.known.cost, vehicles > 1, std::max(routes - 1, 0)};
  tree_.spanning = spanning_.emplace(guide_.steps(), goal).bound();
  const bool tuned = tuned_for_ == served && tree_.known.cost < tuned_below_;
  if (tuning_ != nullptr && !tuned) {
    tree_.by_routes =
        by_routes_.emplace(tree_.model, guide_, tree_.spanning, served, routes, *tuning_).bound();
    tuned_for_ = served;
    tuned_below_ = tree_.spanning.ceiling;
  }
  open_root(PlanTree::key(tree_.known.cost, tree_.known.routes));
}

void Branch::start_from(Routes known) {
  best_ = std::move(known);
  start_over();
}

void Branch::add_bound_by_routes(const SolveOptions& options) {
  tuning_ = &options;
  start_over();
}

/// A narrow beam tends to die out above the widest levels, so a large tree gets a second look.
double Branch::estimate_work(const SolveOptions& options) {
  const auto step_work = [](const PlanTree::Node& node) {
    const double left = size_of(node.left);
    return 100 + 8 * left + 0.3 * left * left;
  };
  double rough = sample_tree(tree_, search_, 32, options, step_work);
  if (rough >= kQuickSeconds * kWorkPerSecond && tuning_ == nullptr && best_.size() > 1) {
    add_bound_by_routes(options);
    if (tree_.by_routes.exists()) rough = sample_tree(tree_, search_, 32, options, step_work);
  }
  if (rough < kQuickSeconds * kWorkPerSecond) return rough;
  return std::max(rough, sample_tree(tree_, search_, 256, options, step_work));
}

}  // namespace waypost::exact
