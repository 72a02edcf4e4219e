// Which vehicles may serve which tasks, by skills and by locks.
#pragma once

#include "solver/view/view.hpp"

namespace waypost {

WAYPOST_SHARED bool may_serve(const ProblemView& view, int type, int task) {
  if (!view.has_skills) return true;
  if (view.has_locks) {
    const int only = view.dispatch_nodes[task].locked_to;
    if (only >= 0 && only != type) return false;
  }
  const std::size_t row = view.nodes[task].skill_set;
  return view.may_serve[row * view.vehicle_skill_sets + view.types[type].skill_set] != 0;
}

}  // namespace waypost
