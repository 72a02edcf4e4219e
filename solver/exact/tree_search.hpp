// Searching a tree of plans for one that beats a known plan, on either device.
#pragma once

#include <algorithm>

#include "solver/exact/model.hpp"
#include "solver/support/gpu.hpp"
#include "waypost/backtrack.hpp"

namespace waypost::exact {
struct PlanTree;
struct DispatchTree;
}  // namespace waypost::exact

namespace waypost::gpu {

// `tree` points into the host's memory.

enumerate::Search<exact::PlanTree> search_plans(exact::PlanTree tree,
                                                enumerate::Search<exact::PlanTree> search,
                                                const enumerate::Control& control);
enumerate::Search<exact::DispatchTree> search_plans(exact::DispatchTree tree,
                                                    enumerate::Search<exact::DispatchTree> search,
                                                    const enumerate::Control& control);

}  // namespace waypost::gpu

namespace waypost::exact {

template <class Tree>
class TreeSearch {
 public:
  virtual ~TreeSearch() = default;

  /// True when the best plan of `control.part` is proven; after a stop, a later call goes on.
  /// Throws DeviceError.
  bool run(Device device, const enumerate::Control& control) {
    tree_.part = {control.part, control.parts};
    while (true) {
      if constexpr (kWithCuda) {
        if (device == Device::gpu) search_ = gpu::search_plans(tree_, std::move(search_), control);
      }
      if (device != Device::gpu) search_ = enumerate::backtrack(tree_, std::move(search_), control);
      if (search_.tally.score <= tree_.known) best_ = routes_of(search_.tally);
      if (search_.bound != Tree::kStartAgain) return search_.complete();
      start_over();
    }
  }

  const Routes& best() const { return best_; }

  /// The optimum costs at least this, if it is in the part. It is known before the first run.
  Cost lower_bound() const {
    Cost least = std::min(tree_.known, search_.tally.score).cost;
    for (const auto& node : search_.open) least = std::min(least, node.floor);
    return least;
  }

 protected:
  /// `known` is feasible.
  explicit TreeSearch(Routes known) : best_(std::move(known)) {}

  /// Sets the tree up to beat `best_`, and calls open_root().
  virtual void start_over() = 0;
  virtual Routes routes_of(const typename Tree::Tally& tally) const = 0;

  void open_root(std::int64_t known_key) {
    search_ = {.bound = known_key};
    enumerate::Bound bound(search_.bound);
    const typename Tree::Node root = tree_.root(search_.tally, bound);
    if (!tree_.exhausted(root)) search_.open = {root};
  }

  Routes best_;
  Tree tree_;
  enumerate::Search<Tree> search_;
};

}  // namespace waypost::exact
