// The order of locked tasks, and relations as far as one route shows them.
#pragma once

#include "solver/rules/route.hpp"

namespace waypost {

/// A node's rank among the members of a relation, or -1.
WAYPOST_SHARED int rank_in(const ProblemView& view, int relation, int node) {
  const DispatchNode& member = view.dispatch_nodes[node];
  for (int link = member.first_link; link < member.first_link + member.links; ++link) {
    if (view.links[link].relation == relation) return view.links[link].rank;
  }
  return -1;
}

/// Whether the served members of such a relation share a route.
WAYPOST_SHARED bool holds_together(Relation::Kind kind) {
  return kind == Relation::Kind::same_route || kind == Relation::Kind::in_order;
}

/// Whether the locks allow two tasks of one route in this order.
WAYPOST_SHARED bool locks_allow(const DispatchNode& first, const DispatchNode& second) {
  return (first.in_prefix || !second.in_prefix) && (second.rank < 0 || first.rank < second.rank);
}

template <class Route>
WAYPOST_SHARED bool keeps_locked_order(const ProblemView& view, const Route& route) {
  DispatchNode so_far{.in_prefix = true};
  for (int at = 0; view.has_locks && at < route.length; ++at) {
    if (is_reload(view, route.node(at))) continue;
    const DispatchNode& task = view.dispatch_nodes[route.node(at)];
    if (!locks_allow(so_far, task)) return false;
    so_far.in_prefix = task.in_prefix;
    if (task.rank >= 0) so_far.rank = task.rank;
  }
  return true;
}

template <class Route>
WAYPOST_SHARED bool keeps_relations(const ProblemView& view, const Route& route) {
  for (int at = 1; view.has_relations && at < route.length; ++at) {
    const DispatchNode& task = view.dispatch_nodes[route.node(at)];
    for (int index = 0; index < task.links; ++index) {
      const RelationLink link = view.links[task.first_link + index];
      const Relation::Kind kind = view.relations[link.relation].kind;
      if (kind == Relation::Kind::same_route) continue;
      // It is enough to look at the nearest member before it.
      int rank = -1;
      for (int before = at - 1; before >= 0 && rank < 0; --before) {
        rank = rank_in(view, link.relation, route.node(before));
      }
      if (rank > (kind == Relation::Kind::in_order ? link.rank : -1)) return false;
    }
  }
  return true;
}

}  // namespace waypost
