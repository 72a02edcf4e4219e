#include <algorithm>

#include "solver/exact/dispatch/dispatch.hpp"
#include "solver/exact/sample_tree.hpp"
#include "solver/support/gpu.hpp"

namespace waypost::exact {
namespace {

Routes routes_of(const TermTables& tables, const DispatchTree::Tally& tally) {
  const DispatchTree::Path& path = tally.path;
  Routes routes;
  for (int begin = 0, end = 1; end <= tally.length; ++end) {
    if (end < tally.length && path.starts[end] == 0) continue;
    routes.push_back(tables.route(path.starts[begin] - 1,
                                  {path.tasks + begin, path.reloads + begin, end - begin}));
    begin = end;
  }
  return routes;
}

}  // namespace

TreeSearch::TreeSearch(const TermTables& tables, Routes known, bool prunes)
    : tables_(tables), best_(std::move(known)), tree_{tables.terms(), prunes} {
  start_over();
}

void TreeSearch::start_over() {
  tree_.known = tables_.score_of(best_);
  search_ = {.bound = tree_.known.cost};
  enumerate::Bound bound(search_.bound);
  const DispatchTree::Node root = tree_.root(search_.tally, bound);
  if (!tree_.exhausted(root)) search_.open = {root};
}

double TreeSearch::estimate_work(const SolveOptions& options) const {
  return sample_tree(tree_, search_, 64, options,
                     [](const DispatchTree::Node& node) { return 200.0 + 100 * node.length; });
}

bool TreeSearch::run(Device device, const enumerate::Control& control) {
  tree_.part = {control.part, control.parts};
  while (true) {
    if constexpr (kWithCuda) {
      if (device == Device::gpu) search_ = gpu::search_plans(tree_, std::move(search_), control);
    }
    if (device != Device::gpu) search_ = enumerate::backtrack(tree_, std::move(search_), control);
    if (search_.tally.score <= tree_.known) best_ = routes_of(tables_, search_.tally);
    if (search_.bound != DispatchTree::kStartAgain) return search_.complete();
    start_over();
  }
}

Cost TreeSearch::lower_bound() const {
  Cost least = std::min(tree_.known, search_.tally.score).cost;
  for (const DispatchTree::Node& node : search_.open) least = std::min(least, node.floor);
  return least;
}

}  // namespace waypost::exact
