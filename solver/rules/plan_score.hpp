// The rules and costs that no single route shows: relations, prizes and balance.
#pragma once

#include <optional>
#include <span>

#include "solver/rules/dispatch.hpp"
#include "solver/rules/score.hpp"
#include "solver/view/compact.hpp"

namespace waypost {

/// Whether a relation holds between routes. `route_of(task)` is negative for an unassigned task.
/// The order on a route, and two members on one route, are for `replay` to refuse.
template <class RouteOf>
WAYPOST_SHARED bool holds_between_routes(const ProblemView& view, const RelationView& relation,
                                         const RouteOf& route_of) {
  if (relation.kind == Relation::Kind::different_routes) return true;
  int found = -1;
  for (int rank = 0; rank < relation.count; ++rank) {
    const int route = route_of(view.members[relation.first + rank]);
    if (route < 0) continue;
    if (found >= 0 && route != found) return false;
    found = route;
  }
  return true;
}

/// As `replay`, on the host, for any problem.
RouteOutcome replay_route(const ProblemView& view, int type, std::span<const int> nodes);

/// The score of a whole plan, or nothing if it breaks a rule. No task is on it twice, no type has
/// too many routes, and each shipment on a route has both ends there, pickup first.
std::optional<Score> score_plan(const ProblemView& view, std::span<const TypedRoute> routes);

}  // namespace waypost
