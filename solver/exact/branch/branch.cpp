#include "solver/exact/branch/branch.hpp"

#include <algorithm>

#include "solver/exact/sample_tree.hpp"
#include "solver/support/gpu.hpp"

namespace waypost::exact {
namespace {

Routes routes_of(const Path& path) {
  Routes routes;
  for (int position = 0; position < path.length; ++position) {
    if (has(path.starts, position)) routes.push_back({path.types[routes.size()], {}});
    routes.back().nodes.push_back(path.tasks[position]);
  }
  return routes;
}

}  // namespace

Branch::Branch(const Model& model, Routes known) : guide_(model), best_(std::move(known)) {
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

  search_ = {.bound = PlanTree::key(tree_.known.cost, tree_.known.routes)};
  enumerate::Bound bound(search_.bound);
  const PlanTree::Node root = tree_.root(search_.tally, bound);
  if (!tree_.exhausted(root)) search_.open = {root};
}

/// A narrow beam tends to die out above the widest levels, so a large tree gets a second look.
double Branch::estimate_work(const SolveOptions& options) const {
  const auto step_work = [](const PlanTree::Node& node) {
    const double left = size_of(node.left);
    return 100 + 8 * left + 0.3 * left * left;
  };
  const double rough = sample_tree(tree_, search_, 32, options, step_work);
  if (rough < kQuickSeconds * kWorkPerSecond) return rough;
  return std::max(rough, sample_tree(tree_, search_, 256, options, step_work));
}

bool Branch::run(Device device, const enumerate::Control& control) {
  tree_.part = {control.part, control.parts};
  while (true) {
    if constexpr (kWithCuda) {
      if (device == Device::gpu) search_ = gpu::search_plans(tree_, std::move(search_), control);
    }
    if (device != Device::gpu) search_ = enumerate::backtrack(tree_, std::move(search_), control);
    if (search_.tally.score < tree_.known) best_ = routes_of(search_.tally.path);
    if (search_.bound != PlanTree::kStartAgain) return search_.complete();
    start_over();
  }
}

Cost Branch::lower_bound() const {
  Cost least = std::min(tree_.known, search_.tally.score).cost;
  for (const PlanTree::Node& node : search_.open) least = std::min(least, node.floor);
  return least;
}

}  // namespace waypost::exact
