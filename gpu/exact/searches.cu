// The exact methods that run on the enumeration and backtracking libraries.
#include "gpu/device_view.cuh"
#include "solver/exact/branch/branch.hpp"
#include "solver/exact/orders.hpp"
#include "waypost/backtrack.cuh"
#include "waypost/enumerate.cuh"

namespace waypost::gpu {

enumerate::Best<Score, exact::Order> best_order(const ProblemView& view,
                                                const enumerate::Control& control) {
  DeviceCopies copies;
  return enumerate::gpu_argmin(enumerate::Permutations(view.tasks),
                               exact::OrderScore{copies.copy(view)}, control);
}

enumerate::Search<exact::PlanTree> search_plans(exact::PlanTree tree,
                                                enumerate::Search<exact::PlanTree> search,
                                                const enumerate::Control& control) {
  if (search.complete()) return search;
  DeviceCopies copies;
  tree.model.view = copies.copy(tree.model.view);
  copies.move_over(tree.model.legs, tree.model.servable, tree.guide.reach, tree.guide.types,
                   tree.guide.largest, tree.guide.anchors, tree.spanning.prices,
                   tree.spanning.edges, tree.by_routes.tasks, tree.by_routes.discounts,
                   tree.by_routes.onward);
  return enumerate::gpu_backtrack(tree, std::move(search), control);
}

}  // namespace waypost::gpu
