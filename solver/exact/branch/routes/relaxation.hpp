// A fleet's problem with every rule dropped but one load, and the prices that are set on it.
#pragma once

#include <vector>

#include "solver/exact/branch/guide.hpp"

namespace waypost::exact {

/// Costs are Prices. Index `tasks` is the depot.
struct Relaxation {
  int tasks = 0;
  int dimension = 0;  ///< Of the load. One past the last counts tasks.
  std::int64_t capacity = 0;
  std::vector<std::int64_t> weights;  ///< Each is above 0.
  std::vector<Price> legs;            ///< kNoPrice where there is none.
  Price ceiling = 0;                  ///< Above the known plan.
  TaskSet wanted = 0;
  int fewest_routes = 0;
  int most_routes = 0;

  int at(int from, int to) const { return from * (tasks + 1) + to; }
};

struct Duals {
  std::vector<std::int64_t> tasks;
  std::vector<std::int64_t> discounts;  ///< As Relaxation::legs. None is negative.
  std::int64_t credit = 0;              ///< The discounts on any whole plan are at least this.
};

/// A route's tasks, which may repeat.
using Visits = std::vector<std::uint8_t>;

}  // namespace waypost::exact
