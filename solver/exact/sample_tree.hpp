// Knuth's estimate of a tree's size, with a beam in place of one path.
#pragma once

#include <algorithm>
#include <random>

#include "solver/exact/meter.hpp"
#include "waypost/backtrack.hpp"

namespace waypost::exact {

/// `step_work(node)` is the work of making one child. It ends early after the deadline or a stop.
template <class Tree, class StepWork>
double sample_tree(const Tree& tree, const enumerate::Search<Tree>& search, std::size_t beam,
                   const SolveOptions& options, const StepWork& step_work) {
  using Node = typename Tree::Node;
  std::minstd_rand random;
  std::vector<Node> level = search.open;
  double work = 0;
  for (double weight = 1; !level.empty() && !must_stop(options);) {
    std::vector<Node> next;
    for (Node& node : level) {
      for (Node child; !tree.exhausted(node);) {
        std::int64_t best_key = search.bound;
        enumerate::Bound bound(best_key);
        typename Tree::Tally tally;
        if (tree.descend(node, child, tally, bound)) next.push_back(child);
        work += weight * step_work(node);
      }
    }
    const std::size_t kept = std::min(next.size(), beam);
    for (std::size_t index = 0; index < kept; ++index) {
      std::swap(next[index], next[index + random() % (next.size() - index)]);
    }
    weight *= static_cast<double>(next.size()) / std::max<double>(kept, 1);
    next.resize(kept);
    level = std::move(next);
  }
  return work;
}

}  // namespace waypost::exact
