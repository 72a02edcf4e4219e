// A problem with dispatch rules as the exact methods see it. Only `replay` decides about a route.
// The rest of this file bounds what a route that has begun can still become, and holds the terms
// that tie routes together.
#pragma once

#include "solver/exact/model.hpp"
#include "solver/rules/balance.hpp"
#include "solver/rules/replay.hpp"

namespace waypost::exact {

inline constexpr int kMaxDispatchTasks = 32;

/// A route, or the beginning of one.
struct Stops {
  const std::uint8_t* tasks;
  const std::uint8_t* reloads;  ///< By task: 1 + the vehicle's reload that comes before it, or 0.
  int length;
};

struct TaskTerms {
  TaskSet barred = 0;        ///< May not follow it on its route.
  TaskSet rivals = 0;        ///< May not be on another route.
  TaskSet alternatives = 0;  ///< Its one-of group, with itself. Or none, if it has no prize.
};

/// No way from one stop through others costs or takes less, by any reloads. The fields need not
/// belong to one way.
struct Least {
  Travel travel;  ///< The first in the objective's order.
  std::int64_t duration = 0;
  std::int64_t distance = 0;
  Time busy = 0;  ///< Driving and work.

  static WAYPOST_SHARED Least none() {
    return {{kImpossible}, kImpossible, kImpossible, kImpossible};
  }

  WAYPOST_SHARED bool exists() const { return travel.cost < kImpossible; }

  WAYPOST_SHARED Least operator+(const Least& other) const {
    if (!exists() || !other.exists()) return none();
    return {{travel.cost + other.travel.cost, travel.duration + other.travel.duration,
             travel.distance + other.travel.distance},
            duration + other.duration,
            distance + other.distance,
            busy + other.busy};
  }

  WAYPOST_SHARED void allow(const Least& other) {
    const Travel& rival = other.travel;
    if (rival.cost != travel.cost           ? rival.cost < travel.cost
        : rival.duration != travel.duration ? rival.duration < travel.duration
                                            : rival.distance < travel.distance) {
      travel = rival;
    }
    duration = earlier(duration, other.duration);
    distance = earlier(distance, other.distance);
    busy = earlier(busy, other.busy);
  }
};

/// What a route is worth, or at best will be. The loss is kImpossible if there is no such route.
struct Worth {
  Score score{kImpossible};
  std::int64_t measure = 0;  ///< For the balance.

  WAYPOST_SHARED bool exists() const { return score.loss != kImpossible; }
};

/// Trivially copyable, and valid on the device that holds its arrays.
struct Terms {
  ProblemView view;
  Span<TaskTerms> tasks;
  Span<TaskSet> servable;  ///< By type.
  Span<Least> legs;        ///< By type, from and to. The last index is the start, or the end.
  Span<Least> paths;       ///< The same, by way of any tasks.
  TaskSet pickups = 0;
  TaskSet deliveries = 0;

  WAYPOST_SHARED int depot() const { return view.tasks; }
  WAYPOST_SHARED int type_count() const { return static_cast<int>(view.types.size); }

  WAYPOST_SHARED int reload_places(int type) const {
    const DispatchType& own = view.dispatch_types[type];
    return own.max_reloads > 0 ? own.reloads : 0;
  }

  /// `reload` is as in Stops, and not 0.
  WAYPOST_SHARED int reload_node(int type, int reload) const {
    return view.reloads[view.dispatch_types[type].first_reload + reload - 1];
  }

  WAYPOST_SHARED std::size_t leg_index(int type, int from, int to) const {
    const std::size_t side = view.tasks + 1;
    return (type * side + from) * side + to;
  }

  WAYPOST_SHARED TaskSet with_partners(TaskSet set) const {
    for (const int task : Members{set & (pickups | deliveries)}) {
      set |= only(view.nodes[task].partner);
    }
    return set;
  }

  /// The tasks that no other route may serve beside one that serves `set`.
  WAYPOST_SHARED TaskSet rivals(TaskSet set) const {
    TaskSet all = 0;
    for (const int task : Members{set}) all |= tasks[task].rivals;
    return all;
  }

  /// What giving these tasks up loses. It only grows with the set.
  WAYPOST_SHARED Score lost(TaskSet set) const {
    Score score;
    for (const int task : Members{set}) score.loss += task_weight(view, task);
    for (TaskSet rest = set; rest != 0;) {
      const TaskSet group = tasks[*Members{rest}].alternatives;
      Cost largest = 0;
      Cost kept = 0;
      for (const int task : Members{group}) {
        largest = later(largest, prize_of(view, task));
        if (!has(set, task)) kept = later(kept, prize_of(view, task));
      }
      score.cost += largest - kept;
      rest &= (rest - 1) & ~group;
    }
    return score;
  }

  WAYPOST_SHARED Cost balance_cost(std::int64_t longest, std::int64_t shortest) const {
    return view.has_balance ? waypost::balance_cost(view, {shortest, longest}) : 0;
  }

  /// By the rules. Each shipment has both ends on the route, pickup first.
  WAYPOST_SHARED Worth worth(int type, const Stops& stops) const {
    int nodes[2 * kMaxDispatchTasks];
    int length = 0;
    for (int index = 0; index < stops.length; ++index) {
      const int reload = stops.reloads[index];
      if (reload > 0) nodes[length++] = reload_node(type, reload);
      nodes[length++] = stops.tasks[index];
    }
    const auto node_at = [&](int at) { return nodes[at]; };
    const RouteOutcome outcome = replay_dispatch(view, type, route_of(view, type, length, node_at));
    if (!outcome.feasible()) return {};
    return {route_score(view, view.types[type], outcome.travel), outcome.measure};
  }
};

/// Owns the arrays of a Terms.
class TermTables {
 public:
  /// The view has at most kMaxDispatchTasks tasks, and must outlive this.
  explicit TermTables(const ProblemView& view);
  TermTables(const TermTables&) = delete;
  TermTables& operator=(const TermTables&) = delete;

  const Terms& terms() const { return terms_; }
  TypedRoute route(int type, const Stops& stops) const;

 private:
  void add_relations();
  void add_locked_orders();
  void add_legs(int type);

  std::vector<TaskTerms> tasks_;
  std::vector<TaskSet> servable_;
  std::vector<Least> legs_;
  std::vector<Least> paths_;
  Terms terms_;
};

}  // namespace waypost::exact
