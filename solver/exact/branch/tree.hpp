// The tree of all plans, for waypost/backtrack.hpp. Between routes, one task is picked as the
// anchor: it is left unassigned, or the next route must serve it. Each plan thus appears once.
#pragma once

#include "solver/exact/branch/partial.hpp"
#include "solver/exact/branch/routes/bound.hpp"
#include "solver/exact/tree_part.hpp"
#include "waypost/backtrack.hpp"

namespace waypost::exact {

struct PlanTree {
  struct Node {
    Score done;            ///< Of the closed routes, and of the tasks that are given up.
    Position position;     ///< Of the open route.
    Cost floor = 0;        ///< No plan below costs less, unless it serves less than the known one.
    TaskSet left = 0;      ///< Neither served nor given up.
    TaskSet owed = 0;      ///< The open route must serve these.
    TaskSet spare = 0;     ///< What the unused vehicles could serve.
    TaskSet untried = 0;   ///< Next visits.
    int choices = 0;       ///< The other untried children: closing, or each type and then none.
    int route_start = -1;  ///< Where the open route begins in the path, or -1 between routes.
    Path path;
  };

  struct Tally {
    Score score{kImpossible};
    Path path;

    WAYPOST_SHARED void merge(const Tally& other) {
      if (other.score < score) *this = other;
    }
  };

  /// The shared bound orders the plans that equal the known one in loss and fleet. A plan that is
  /// better in those sets it to this, which ends the search: the caller starts again from there.
  static constexpr std::int64_t kStartAgain = -1;
  static constexpr Cost kHighestKeyCost = Cost{1} << 55;

  Model model;
  Guide guide;
  SpanningBound spanning;
  RouteBound by_routes;
  Score known;
  TreePart part;

  static WAYPOST_SHARED std::int64_t key(Cost cost, int routes) {
    return cost < kHighestKeyCost ? cost << 7 | routes : kHighestKeyCost << 7;
  }

  int depth() const { return std::min(model.tasks() + 2, 24); }

  WAYPOST_SHARED bool exhausted(const Node& node) const {
    return node.untried == 0 && node.choices == 0;
  }

  WAYPOST_SHARED bool descend(Node& parent, Node& child, Tally& tally,
                              enumerate::Bound& bound) const {
    if (bound.value() == kStartAgain) {
      parent.untried = 0;
      parent.choices = 0;
      return false;
    }
    child = parent;
    if (parent.untried != 0) {
      const int task = nearest(parent);
      parent.untried ^= only(task);
      if (!visit(child, task) || !part.holds(child.path.tasks, child.path.length)) return false;
    } else if (const int choice = --parent.choices; parent.route_start >= 0) {
      if (!close_route(child)) return false;
    } else if (!decide_on_anchor(child, model.types() - choice)) {
      return false;
    }
    return assess(child, tally, bound);
  }

  /// It has no children if the known plan cannot be beaten.
  Node root(Tally& tally, enumerate::Bound& bound) const {
    Node node{};
    node.left = first_tasks(model.tasks());
    node.spare = spare_tasks(node.path);
    if (!assess(node, tally, bound)) node.choices = 0;
    return node;
  }

 private:
  WAYPOST_SHARED OpenRoute open_route(const Node& node) const {
    if (node.route_start < 0) return {model, 0, nullptr, 0};
    return {model, node.path.types[node.path.routes - 1], node.path.tasks + node.route_start,
            node.path.length - node.route_start};
  }

  WAYPOST_SHARED TaskSet with_partners(TaskSet set) const {
    return set | model.partners(set & (model.pickups | model.deliveries));
  }

  WAYPOST_SHARED bool has_vehicle(const Path& path, int type) const {
    int used = 0;
    for (int route = 0; route < path.routes; ++route) used += path.types[route] == type;
    return used < model.view.types[type].count;
  }

  WAYPOST_SHARED TaskSet spare_tasks(const Path& path) const {
    TaskSet spare = 0;
    for (int type = 0; type < model.types(); ++type) {
      const TaskSet servable = guide.types[type].servable;
      if ((servable & ~spare) != 0 && has_vehicle(path, type)) spare |= servable;
    }
    return spare;
  }

  WAYPOST_SHARED int nearest(const Node& node) const {
    const OpenRoute route = open_route(node);
    const Leg* legs = &model.leg(route.type, route.last(), 0);
    int best = *Members{node.untried};
    for (const int task : Members{node.untried}) {
      if (legs[task].cost < legs[best].cost) best = task;
    }
    return best;
  }

  /// `type` is one past the last to leave the anchor unassigned.
  WAYPOST_SHARED bool decide_on_anchor(Node& node, int type) const {
    int index = 0;
    while (!has(node.left, guide.anchors[index])) ++index;
    const TaskSet anchor = with_partners(only(guide.anchors[index]));
    if (type == model.types()) {
      node.left ^= anchor;
      node.done.loss += model.weight(anchor);
      return true;
    }
    if ((guide.types[type].servable & anchor) == 0 || !has_vehicle(node.path, type)) return false;
    node.route_start = node.path.length;
    node.path.starts |= only(node.path.length);
    node.path.types[node.path.routes++] = static_cast<std::uint8_t>(type);
    node.position = {{}, model.view.types[type].shift.open};
    node.owed = anchor;
    node.spare = spare_tasks(node.path);
    return true;
  }

  WAYPOST_SHARED bool visit(Node& node, int task) const {
    const int from = open_route(node).last();
    node.path.tasks[node.path.length++] = static_cast<std::uint8_t>(task);
    node.left ^= only(task);
    node.owed = (node.owed | with_partners(only(task))) & node.left;

    const OpenRoute route = open_route(node);
    if (route.vehicle().breaks > 0) {
      node.position = walk<kMaxBreaks>(model, route.type, route.length, route);
      return node.position.time != kImpossible;
    }
    const Leg& leg = model.leg(route.type, from, task);
    Clock<0> clock{node.position.time};
    if (!leg.drivable() || !clock.advance(model.view, route.vehicle(), leg, task)) return false;
    node.position = {node.position.travel + leg, clock.at[0]};
    return true;
  }

  WAYPOST_SHARED bool close_route(Node& node) const {
    const OpenRoute route = open_route(node);
    if (guide.types[route.type].reversible && route.last() < route(0)) return false;
    const Travel travel = replay_plain(model.view, route.type, route.length, route);
    if (travel.cost == kImpossible) return false;
    node.done = node.done + route_score(model.view, route.vehicle(), travel);
    node.position = {};
    node.route_start = -1;
    return true;
  }

  /// Finds the tasks that the open route could still serve. False if it cannot be completed.
  WAYPOST_SHARED bool look_ahead(const Node& node, const OpenRoute& route, TaskSet& reach) const {
    const Reach* limits = &guide.reach[&model.leg(route.type, route.last(), 0) - model.legs.data];
    const auto allows = [&](int to) {
      return limits[to].allows(node.position.time, node.position.travel);
    };
    if (!allows(model.depot())) return false;
    for (const int task : Members{node.left & guide.types[route.type].servable}) {
      if (allows(task)) reach |= only(task);
    }
    if (!route.keep_what_fits(reach)) return false;
    reach &= ~with_partners(node.left & ~reach);
    // Of a route and its reverse, the one that ends on the higher task is kept.
    if (guide.types[route.type].reversible && route.length > 0 && route.last() < route(0) &&
        reach >> route(0) == 0) {
      return false;
    }
    return (node.owed & ~reach) == 0;
  }

  /// Gives a new node its children. False if it is pruned, or is a whole plan.
  WAYPOST_SHARED bool assess(Node& node, Tally& tally, enumerate::Bound& bound) const {
    const bool is_open = node.route_start >= 0;
    const OpenRoute route = open_route(node);
    TaskSet reach = 0;
    if (is_open && !look_ahead(node, route, reach)) return false;
    const TaskSet lost = node.left & ~reach & ~node.spare;
    node.left ^= lost;
    node.done.loss += model.weight(lost);
    if (node.done.loss > known.loss) return false;
    if (!is_open && node.left == 0) {
      tally_plan(node, tally, bound);
      return false;
    }

    node.untried = reach & ~model.partners(node.left & model.pickups);
    node.choices = is_open ? int{node.owed == 0} : model.types() + 1;
    if (is_open && guide.types[route.type].reorderable && route.is_improvable(node.position)) {
      return false;
    }
    return is_promising(node, route, reach, bound.value());
  }

  WAYPOST_SHARED void tally_plan(const Node& node, Tally& tally, enumerate::Bound& bound) const {
    if (!(node.done < known)) return;
    tally.merge({node.done, node.path});
    const bool same_class = node.done.loss == known.loss && node.done.fleet == known.fleet;
    bound.lower_to(same_class ? key(node.done.cost, node.done.routes) : kStartAgain);
  }

  /// Raises the node's floor, and says whether a plan below it could beat the best one.
  WAYPOST_SHARED bool is_promising(Node& node, const OpenRoute& route, TaskSet reach,
                                   std::int64_t best_key) const {
    const int vehicles = guide.vehicles - node.path.routes;
    Need need = need_of(model, guide, node.left, reach != 0 ? &route : nullptr, vehicles);
    if ((node.left & ~reach) != 0) need.routes = std::max(need.routes, 1);
    std::int64_t loss = node.done.loss;
    if (need.unserved > 0) loss += need.unserved * lightest(node.left);
    if (loss > known.loss) return false;

    Cost cost = node.done.cost;
    if (node.route_start >= 0) cost += route.vehicle().fixed + node.position.travel.cost;
    int routes = node.path.routes;
    const bool serves_the_rest = node.done.loss == known.loss;
    if (serves_the_rest) routes += need.routes;
    const int fleet = model.view.fleet_first ? routes : 0;
    if (loss == known.loss && fleet > known.fleet) return false;
    const auto may_win = [&](Cost to_finish) {
      node.floor = later(node.floor, cost + to_finish);
      if (loss < known.loss || fleet < known.fleet) return true;
      const std::int64_t least_key = key(node.floor, routes);
      return least_key < best_key ||
             (least_key == best_key && (!guide.cost_settles_ties || node.floor >= kHighestKeyCost));
    };
    if (!serves_the_rest || node.left == 0) return may_win(0);
    return (!by_routes.exists() || may_win(least_by_routes(node, route, need.routes, vehicles))) &&
           may_win(least_by_spanning(node, route, need.routes, vehicles > 0));
  }

  WAYPOST_SHARED std::int64_t lightest(TaskSet set) const {
    std::int64_t least = kImpossible;
    for (const int task : Members{set}) least = earlier(least, task_weight(model.view, task));
    return least;
  }

  /// Of serving all that is left, with at least `routes` more routes, as is the next.
  WAYPOST_SHARED Cost least_by_routes(const Node& node, const OpenRoute& route, int routes,
                                      int vehicles) const {
    const int most = std::min(vehicles, size_of(node.left));
    const std::int64_t rest = by_routes.rest(node.path, node.left, routes, most);
    if (node.route_start < 0) return by_routes.cost_of(rest);
    const Cost home = model.leg(route.type, route.last(), model.depot()).cost;
    return by_routes.cost_of(rest + earlier(node.owed == 0 ? by_routes.price_of(home) : kNoPrice,
                                            by_routes.way_on(route, node.untried, node.owed)));
  }

  WAYPOST_SHARED Cost least_by_spanning(const Node& node, const OpenRoute& route, int routes,
                                        bool has_vehicles) const {
    const bool is_open = node.route_start >= 0;
    const Leg* legs = &model.leg(route.type, route.last(), 0);
    Price ending = 0;  // Of the open route, if a new one is to serve the first task.
    if (is_open) {
      const bool may_end = has_vehicles && node.owed == 0;
      ending =
          may_end ? spanning.price_of(legs[model.depot()].cost) - spanning.per_return : kNoPrice;
    }
    const auto first_step = [&](int task) {
      const Price by_depot = ending + spanning.prices[task].from_depot;
      return has(node.untried, task) ? std::min(by_depot, spanning.price_of(legs[task].cost))
                                     : by_depot;
    };
    const int starting = is_open ? 0 : 1;
    const bool may_return = guide.vehicles - node.path.routes > starting;
    return spanning.cost_of(spanning.path(node.left, may_return, routes - starting, first_step));
  }
};

}  // namespace waypost::exact
