#include "solver/exact/dispatch/dispatch.hpp"
#include "solver/exact/sample_tree.hpp"

namespace waypost::exact {

Routes DispatchBranch::routes_of(const DispatchTree::Tally& tally) const {
  const DispatchTree::Path& path = tally.path;
  Routes routes;
  for (int begin = 0, end = 1; end <= tally.length; ++end) {
    if (end < tally.length && path.starts[end] == 0) continue;
    routes.push_back(tables_.route(path.starts[begin] - 1,
                                   {path.tasks + begin, path.reloads + begin, end - begin}));
    begin = end;
  }
  return routes;
}

DispatchBranch::DispatchBranch(const TermTables& tables, Routes known, bool prunes)
    : TreeSearch(std::move(known)), tables_(tables) {
  tree_.terms = tables.terms();
  tree_.prunes = prunes;
  start_over();
}

void DispatchBranch::start_over() {
  tree_.known = score_of(tree_.terms.view, best_);
  open_root(tree_.known.cost);
}

double DispatchBranch::estimate_work(const SolveOptions& options) const {
  return sample_tree(tree_, search_, 64, options,
                     [](const DispatchTree::Node& node) { return 200.0 + 100 * node.length; });
}

}  // namespace waypost::exact
