// The tree of all plans under the dispatch rules, for waypost/backtrack.hpp. Between routes, the
// lowest task that is left is either given up or owed by the next route, so each plan appears once.
#pragma once

#include "solver/exact/dispatch/outlook.hpp"
#include "solver/exact/tree_part.hpp"
#include "waypost/backtrack.hpp"

namespace waypost::exact {

struct DispatchTree {
  /// Routes, one after the other. Unused entries are 0.
  struct Path {
    std::uint8_t tasks[kMaxDispatchTasks];
    std::uint8_t reloads[kMaxDispatchTasks];
    std::uint8_t starts[kMaxDispatchTasks];  ///< 1 + the type, where a route begins.
  };

  struct Node {
    Score done;      ///< Of the closed routes.
    Cost floor = 0;  ///< No plan below costs less.
    std::int64_t longest = 0;
    std::int64_t shortest = kImpossible;
    TaskSet left = 0;
    TaskSet dropped = 0;
    TaskSet owed = 0;     ///< The open route must serve these.
    TaskSet untried = 0;  ///< Next visits. The lowest is tried with each reload in turn.
    int reload = 0;
    int choices = 0;  ///< The other untried children: closing, or each type and then none.
    int length = 0;
    int route_start = -1;  ///< -1 between routes.
    Path path{};
  };

  struct Tally {
    Score score{kImpossible};
    int length = 0;
    Path path{};

    /// Ties go by the path, so that the order of the offers plays no part.
    WAYPOST_SHARED void merge(const Tally& other) {
      int order = 0;
      for (int at = 0; order == 0 && at < kMaxDispatchTasks; ++at)
        order = other.code(at) - code(at);
      if (other.score < score || (other.score == score && order < 0)) *this = other;
    }

    WAYPOST_SHARED int code(int at) const {
      return path.starts[at] << 16 | path.tasks[at] << 8 | path.reloads[at];
    }
  };

  static constexpr int kMaxTypes = 255;
  /// The shared bound is the cost of the best plan that equals the known one in loss and fleet. A
  /// plan that is better in those sets it to this, and the caller starts again from there.
  static constexpr std::int64_t kStartAgain = -1;

  Terms terms;
  bool prunes = true;  ///< Otherwise it replays every route of every plan.
  Score known;
  TreePart part;

  int depth() const { return std::min(terms.view.tasks + 2, 24); }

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
      visit(child, *Members{parent.untried}, parent.reload);
      if (++parent.reload > terms.reload_places(type_of(parent))) {
        parent.reload = 0;
        parent.untried &= parent.untried - 1;
      }
      if (!part.holds(child.path.tasks, child.length)) return false;
    } else if (const int choice = --parent.choices; parent.route_start >= 0) {
      if (!close_route(child)) return false;
    } else if (!decide_on_anchor(child, terms.type_count() - choice)) {
      return false;
    }
    return assess(child, tally, bound);
  }

  Node root(Tally& tally, enumerate::Bound& bound) const {
    Node node{.left = first_tasks(terms.view.tasks)};
    if (!assess(node, tally, bound)) node.choices = 0;
    return node;
  }

 private:
  static WAYPOST_SHARED int type_of(const Node& node) {
    return node.path.starts[node.route_start] - 1;
  }

  static WAYPOST_SHARED Stops open_route(const Node& node) {
    return {node.path.tasks + node.route_start, node.path.reloads + node.route_start,
            node.length - node.route_start};
  }

  static WAYPOST_SHARED void give_up(Node& node, TaskSet tasks) {
    node.dropped |= tasks & node.left;
    node.left &= ~tasks;
  }

  WAYPOST_SHARED bool has_vehicle(const Node& node, int type) const {
    int used = 0;
    for (int at = 0; at < terms.view.tasks; ++at) used += node.path.starts[at] == type + 1;
    return used < terms.view.types[type].count;
  }

  /// `type` is one past the last to give the anchor up.
  WAYPOST_SHARED bool decide_on_anchor(Node& node, int type) const {
    const TaskSet anchor = terms.with_partners(only(*Members{node.left}));
    if (type == terms.type_count()) {
      give_up(node, anchor);
      return true;
    }
    if (!has_vehicle(node, type)) return false;
    node.route_start = node.length;
    node.path.starts[node.length] = static_cast<std::uint8_t>(type + 1);
    node.owed = anchor;
    return true;
  }

  WAYPOST_SHARED void visit(Node& node, int task, int reload) const {
    node.path.tasks[node.length] = static_cast<std::uint8_t>(task);
    node.path.reloads[node.length++] = static_cast<std::uint8_t>(reload);
    node.left ^= only(task);
    node.owed = (node.owed | terms.with_partners(only(task))) & node.left;
  }

  WAYPOST_SHARED bool close_route(Node& node) const {
    const Stops stops = open_route(node);
    const Worth worth = terms.worth(type_of(node), stops);
    if (!worth.exists()) return false;
    node.done = node.done + worth.score;
    node.longest = later(node.longest, worth.measure);
    node.shortest = earlier(node.shortest, worth.measure);
    node.route_start = -1;
    for (int at = 0; at < stops.length; ++at) give_up(node, terms.tasks[stops.tasks[at]].rivals);
    return true;
  }

  /// Gives a new node its children. False if it is pruned, or is a whole plan.
  WAYPOST_SHARED bool assess(Node& node, Tally& tally, enumerate::Bound& bound) const {
    const bool is_open = node.route_start >= 0;
    TaskSet reach = is_open ? node.left : 0;
    if (prunes && !is_promising(node, reach, bound.value())) return false;
    if (!is_open && node.left == 0) {
      Score score = node.done + terms.lost(node.dropped);
      score.cost += terms.balance_cost(node.longest,
                                       node.done.routes < terms.view.vehicles ? 0 : node.shortest);
      tally.merge({score, node.length, node.path});
      if (prunes && score < known) {
        const bool same_class = score.loss == known.loss && score.fleet == known.fleet;
        bound.lower_to(same_class ? score.cost : kStartAgain);
      }
      return false;
    }
    const TaskSet waiting = terms.with_partners(node.left & terms.pickups) & terms.deliveries;
    node.untried = reach & ~waiting;
    node.reload = 0;
    node.choices = is_open ? int{node.owed == 0} : terms.type_count() + 1;
    return true;
  }

  /// Narrows `reach`, gives up what no route can serve any more, and raises the node's floor.
  WAYPOST_SHARED bool is_promising(Node& node, TaskSet& reach, Cost best_cost) const {
    Score least = node.done;
    std::int64_t longest = node.longest;
    Cost homeward = 0;  // Through tasks that are left, for which `least_for` charges too.
    if (node.route_start >= 0) {
      const int type = type_of(node);
      const Outlook outlook(terms, type, open_route(node));
      if (!outlook.possible()) return false;
      const Least& home = terms.paths[terms.leg_index(type, outlook.last(), terms.depot())];
      const Worth worth = outlook.finish(home, size_of(node.owed));
      if (!worth.exists()) return false;
      for (const int task : Members{reach}) {
        if (!has(terms.servable[type], task) || !outlook.reaches(task)) reach ^= only(task);
      }
      reach &= ~terms.with_partners(node.left & ~reach);
      if ((node.owed & ~reach) != 0) return false;
      least = least + worth.score;
      longest = later(longest, worth.measure);
      homeward = home.travel.cost;
    }
    TaskSet spare = 0;
    for (int type = 0; type < terms.type_count(); ++type) {
      const TaskSet servable = terms.servable[type];
      if ((servable & ~spare) != 0 && has_vehicle(node, type)) spare |= servable;
    }
    give_up(node, ~reach & ~spare);
    least = least + terms.lost(node.dropped);
    if (least.loss > known.loss) return false;

    const bool serves_the_rest = least.loss == known.loss;
    least.cost += later(least_for(node, serves_the_rest) - homeward, 0) +
                  terms.balance_cost(longest, earlier(node.shortest, longest));
    node.floor = later(node.floor, least.cost);
    if (!serves_the_rest || least.fleet != known.fleet) {
      return !serves_the_rest || least.fleet < known.fleet;
    }
    return node.floor <= best_cost;
  }

  /// Each task that is left is entered by some leg, or else loses its prize.
  WAYPOST_SHARED Cost least_for(const Node& node, bool serves_the_rest) const {
    Cost sum = 0;
    for (const int task : Members{node.left}) {
      const bool required =
          has(node.owed, task) || (serves_the_rest && task_weight(terms.view, task) > 0);
      Cost least = terms.tasks[task].alternatives == only(task) ? prize_of(terms.view, task) : 0;
      if (required) least = kImpossible / (2 * kMaxDispatchTasks);
      TaskSet sources = (node.left ^ only(task)) | only(terms.depot());
      if (node.route_start >= 0 && node.length > 0)
        sources |= only(node.path.tasks[node.length - 1]);
      for (int type = 0; type < terms.type_count() && least > 0; ++type) {
        if (!has(terms.servable[type], task)) continue;
        for (const int from : Members{sources}) {
          least = earlier(least, terms.legs[terms.leg_index(type, from, task)].travel.cost);
        }
      }
      sum += least;
    }
    return sum;
  }
};

}  // namespace waypost::exact
