// The objective: the strict order in which plans are compared.
#pragma once

#include <compare>

#include "solver/rules/travel.hpp"
#include "solver/view/view.hpp"

namespace waypost {

/// What leaving a task unassigned loses. One point of priority outweighs any number of tasks, and
/// a locked task any priorities.
WAYPOST_SHARED std::int64_t task_weight(const ProblemView& view, int task) {
  if (view.has_dispatch) return view.dispatch_nodes[task].weight;
  return std::int64_t{view.priorities[task]} * (view.tasks + 1) + 1;
}

/// What serving a task takes off the plan's cost, which begins at ProblemView::all_prizes.
WAYPOST_SHARED Cost prize_of(const ProblemView& view, int task) {
  return view.has_prizes ? view.dispatch_nodes[task].prize : 0;
}

/// Lower is better, field by field. Scores of the parts of a plan add up, but for the cost of
/// balance: see plan_score.hpp.
struct Score {
  std::int64_t loss = 0;  ///< The weight of the unassigned tasks.
  int fleet = 0;          ///< The number of routes under the fleet-first objective, or else 0.
  Cost cost = 0;
  int routes = 0;
  Time driving = 0;
  std::int64_t distance = 0;

  auto operator<=>(const Score&) const = default;

  WAYPOST_SHARED Score operator+(const Score& other) const {
    return {loss + other.loss,     fleet + other.fleet,     cost + other.cost,
            routes + other.routes, driving + other.driving, distance + other.distance};
  }
};

/// The score of one route that is not empty, given its sums with the fixed cost in them.
WAYPOST_SHARED Score route_score(const ProblemView& view, const VehicleType& type,
                                 const Travel& travel) {
  return {0, view.fleet_first ? 1 : 0,           travel.cost,
          1, travel.duration * type.drive_ticks, travel.distance};
}

}  // namespace waypost
