// A lower bound on the cost of serving a set of tasks (Held and Karp, 1970). Laid end to end, the
// routes are one path through the tasks, on which a step is a leg or a return to a depot. A path is
// a spanning tree. Prices for entering and leaving each task, and for each return, make the least
// tree resemble a path; any prices give a valid bound.
#pragma once

#include <algorithm>
#include <vector>

#include "solver/exact/model.hpp"

namespace waypost::exact {

/// A cost, scaled so that the best known plan is just under 2^kPriceBits.
using Price = std::int32_t;

inline constexpr int kPriceBits = 24;
inline constexpr Price kNoPrice = 1 << 30;

struct TaskPrices {
  Price enter = 0;
  Price leave = 0;
  Price from_depot = 0;  ///< The cheapest first leg, with the vehicle's fixed cost.
  Price to_depot = 0;
};

struct PriceScale {
  Cost ceiling = 0;  ///< A dearer leg counts as this much.
  int shift = 0;     ///< A Price is a Cost times two to this power, rounded down.

  WAYPOST_SHARED Price price_of(Cost cost) const {
    cost = cost < ceiling ? cost : ceiling;
    return static_cast<Price>(shift >= 0 ? cost << shift : cost >> -shift);
  }

  /// The least cost that has at least this price, or the ceiling.
  WAYPOST_SHARED Cost cost_of(std::int64_t price) const {
    price = std::clamp<std::int64_t>(price, 0, price_of(ceiling));
    return shift >= 0 ? (price + (std::int64_t{1} << shift) - 1) >> shift : price << -shift;
  }
};

struct SpanningBound : PriceScale {
  int tasks = 0;
  Price per_return = 0;
  Span<TaskPrices> prices;
  /// The cheaper direction between two tasks, less their prices. First by legs alone, then by legs
  /// or returns.
  Span<Price> edges;

  /// Prim's method. `set` is not empty. Calls `joined(task)` as each task joins the tree.
  template <class Joined>
  WAYPOST_SHARED std::int64_t tree(TaskSet set, bool may_return, const Joined& joined) const {
    // A task's cheapest edge to the tree in the high bits, and the task in the low ones.
    std::int64_t keys[kMaxSetSize];
    int count = 0;
    for (const int task : Members{set}) keys[count++] = std::int64_t{kNoPrice} << 8 | task;
    std::int64_t total = 0;
    for (int newest = static_cast<int>(keys[--count] & 0xff); true;) {
      joined(newest);
      if (count == 0) return total;
      const Price* row = &edges[((may_return ? tasks : 0) + newest) * tasks];
      std::int64_t least = kImpossible;
      int place = 0;
      for (int index = 0; index < count; ++index) {
        const std::int64_t task = keys[index] & 0xff;
        const std::int64_t key = std::min(+keys[index], std::int64_t{row[task]} * 256 + task);
        keys[index] = key;
        place = key < least ? index : place;
        least = key < least ? key : least;
      }
      total += least >> 8;
      newest = static_cast<int>(least & 0xff);
      keys[place] = keys[--count];
    }
  }

  /// The price of a path through `set` and on to a depot, with at least `returns` returns.
  /// `first_step(task)` prices the way to its first task, less `per_return` if that is a return.
  template <class FirstStep>
  WAYPOST_SHARED std::int64_t path(TaskSet set, bool may_return, int returns,
                                   const FirstStep& first_step) const {
    std::int64_t total = std::int64_t{per_return} * returns;
    Price first = kNoPrice;
    Price last = kNoPrice;
    for (const int task : Members{set}) {
      const TaskPrices& own = prices[task];
      total += own.enter + own.leave;
      first = std::min<Price>(first, first_step(task) - own.enter);
      last = std::min<Price>(last, own.to_depot - own.leave);
    }
    return total + first + last + tree(set, may_return, [](int /*task*/) {});
  }
};

/// The least cost of each step, over the vehicle types and orders that the rules allow.
struct Steps {
  std::vector<Cost> legs;  ///< By task, then task. kImpossible where there is none.
  std::vector<Cost> from_depot;
  std::vector<Cost> to_depot;
};

/// Owns the arrays of a SpanningBound.
class SpanningTables {
 public:
  /// What the prices are tuned for.
  struct Goal {
    TaskSet set;
    Cost known_cost;  ///< Of a plan that serves the set.
    bool may_return;
    int returns;
  };

  SpanningTables(const Steps& steps, const Goal& goal);
  SpanningTables(const SpanningTables&) = delete;
  SpanningTables& operator=(const SpanningTables&) = delete;

  const SpanningBound& bound() const { return bound_; }

 private:
  /// Entering by task, then leaving by task, then a return.
  using Multipliers = std::vector<double>;

  Price step(int from, int to, bool may_return) const;
  void set_prices(const Multipliers& multipliers);
  Multipliers first_multipliers() const;
  std::int64_t evaluate(const Goal& goal, Multipliers& gradient) const;
  void tune(const Goal& goal);

  std::vector<Price> legs_;
  std::vector<TaskPrices> prices_;
  std::vector<Price> edges_;
  SpanningBound bound_;
};

}  // namespace waypost::exact
