// The cheapest feasible way to add a job or shipment to one route under dispatch rules, by
// replaying each.
#pragma once

#include <optional>
#include <vector>

#include "solver/view/compact.hpp"

namespace waypost {

struct GrownRoute {
  TypedRoute route;
  Cost added = 0;  ///< To the whole plan's cost.
};

/// `routes` are a feasible plan with a route for each vehicle, and are as before when it returns.
/// `task` is a job or a pickup. One new reload may come with it: before it, or after a job. Of
/// equal choices, it takes the earliest.
std::optional<GrownRoute> cheapest_by_replay(const ProblemView& view,
                                             std::vector<TypedRoute>& routes, int vehicle,
                                             int task);

}  // namespace waypost
