// An answer to a Problem: who visits what, in which order.
#pragma once

#include <vector>

namespace waypost {

/// A stop to reload, directly before one of a route's tasks.
struct ReloadStop {
  int before = 0;  ///< Into Route::tasks.
  int reload = 0;  ///< Into Vehicle::reloads.

  bool operator==(const ReloadStop&) const = default;
};

/// Times and the places of breaks are not part of a route: they follow from its order.
struct Route {
  int vehicle = 0;                  ///< Into Problem::vehicles.
  std::vector<int> tasks;           ///< Into Problem::tasks, in the order of their visits.
  std::vector<ReloadStop> reloads;  ///< In strictly rising order of `before`.

  bool operator==(const Route&) const = default;
};

/// A task that is on no route is unassigned.
struct Plan {
  std::vector<Route> routes;  ///< None is empty. In the order of Problem::vehicles.

  bool operator==(const Plan&) const = default;
};

}  // namespace waypost
