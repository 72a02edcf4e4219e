// A lower bound for fleets that one load fills. Each task gets a dual price and each leg a
// discount, and a route's reduced cost is its cost less those. Serving a set then costs its duals,
// the discounts that a plan is sure to earn, and the reduced costs of its routes, whose least
// values are tabled. Column generation finds good prices; any give a valid bound.
#pragma once

#include "solver/exact/branch/partial.hpp"
#include "solver/exact/branch/routes/pricer.hpp"
#include "solver/exact/meter.hpp"

namespace waypost::exact {

/// Its amounts are Prices.
struct RouteBound : PriceScale {
  struct TaskTerms {
    std::int64_t dual = 0;
    std::int64_t weight = 0;  ///< What it takes of the load.
  };

  int dimension = 0;  ///< Of the load. One past the last counts tasks.
  int rooms = 1;
  std::int64_t room_step = 1;
  std::int64_t per_route = 0;    ///< The least reduced cost of a route.
  std::int64_t credit = 0;       ///< The discounts on a plan that serves all are at least this.
  Span<TaskTerms> tasks;         ///< Empty if there is no such bound.
  Span<std::int64_t> discounts;  ///< In the order of one type's Model::legs.
  /// The least reduced cost from a task to a depot: by a task that the way must pass, with one more
  /// for none; then by the task; then by the room that is left after it, in steps.
  Span<std::int64_t> onward;

  WAYPOST_SHARED bool exists() const { return tasks.size > 0; }

  /// Of serving `set` after `path`, with `fewest` to `most` more routes. An open route's way on is
  /// not in it.
  WAYPOST_SHARED std::int64_t rest(const Path& path, TaskSet set, int fewest, int most) const {
    std::int64_t total = credit;
    for (int at = 0; at < path.length; ++at) {
      total -= discount(has(path.starts, at) ? tasks.size : path.tasks[at - 1], path.tasks[at]);
    }
    total = later(total, 0) + per_route * (per_route < 0 ? most : fewest);
    for (const int task : Members{set}) total += tasks[task].dual;
    return total;
  }

  /// The least reduced cost of going on to one of `next`, and from there past `owed` to a depot.
  WAYPOST_SHARED std::int64_t way_on(const OpenRoute& route, TaskSet next, TaskSet owed) const {
    const ProblemView& view = route.model.view;
    std::int64_t room = dimension < view.dimensions ? capacity_of(view, route.vehicle(), dimension)
                                                    : route.vehicle().max_tasks;
    for (int index = 0; index < route.length; ++index) room -= tasks[route(index)].weight;
    const Leg* legs = &route.model.leg(route.type, route.last(), 0);
    const std::int64_t* ways =
        &onward[(owed != 0 ? *Members{owed} : tasks.size) * tasks.size * rooms];
    std::int64_t least = kNoPrice;
    for (const int task : Members{next}) {
      const std::int64_t after = room - tasks[task].weight;
      if (after < 0) continue;
      const std::int64_t step = room_step == 1 ? after : after / room_step;
      least = earlier(least, price_of(legs[task].cost) - discount(route.last(), task) -
                                 tasks[task].dual + ways[task * rooms + earlier(step, rooms - 1)]);
    }
    return least;
  }

 private:
  WAYPOST_SHARED std::int64_t discount(std::size_t from, int to) const {
    return discounts[from * (tasks.size + 1) + to];
  }
};

/// Owns the arrays of a RouteBound.
class RouteTables {
 public:
  /// The prices are tuned for serving `set` with `fewest` routes or more. There is no bound if no
  /// load keeps the routes short, or if `options` say to stop too soon.
  RouteTables(const Model& model, const GuideTables& guide, const PriceScale& scale, TaskSet set,
              int fewest, const SolveOptions& options);
  RouteTables(const RouteTables&) = delete;
  RouteTables& operator=(const RouteTables&) = delete;

  const RouteBound& bound() const { return bound_; }

 private:
  void add_onward(const Relaxation& problem, const std::vector<Pricer::Label>& labels);

  std::vector<RouteBound::TaskTerms> tasks_;
  std::vector<std::int64_t> discounts_;
  std::vector<std::int64_t> onward_;
  RouteBound bound_;
};

}  // namespace waypost::exact
