// A route as the dispatch rules read it. Any type with the members of this one will do.
#pragma once

#include "solver/rules/travel.hpp"

namespace waypost {

/// `length` stops, which are tasks and reloads, and then the end terminal.
template <class NodeAt>
struct ListedRoute {
  const ProblemView& view;
  const VehicleType& type;
  int length;
  const NodeAt& node_at;

  WAYPOST_SHARED int node(int index) const { return index < length ? node_at(index) : type.end; }

  /// The one that leads to `node(index)`.
  WAYPOST_SHARED Leg leg(int index) const {
    return leg_between(view, type, index == 0 ? type.start : node_at(index - 1), node(index));
  }
};

template <class NodeAt>
WAYPOST_SHARED ListedRoute<NodeAt> route_of(const ProblemView& view, int type, int length,
                                            const NodeAt& node_at) {
  return {view, view.types[type], length, node_at};
}

/// For a stop of a route.
WAYPOST_SHARED bool is_reload(const ProblemView& view, int node) { return node >= view.tasks; }

}  // namespace waypost
