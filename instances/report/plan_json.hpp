// The parts of a VROOM-shaped plan that decide what it is, still in the file's own ids.
#pragma once

#include <iosfwd>
#include <optional>
#include <vector>

#include "waypost/problem.hpp"

namespace waypost {

struct ListedTask {
  TaskKind kind = TaskKind::job;
  int position = 0;  ///< In the file's array, where other steps count too.
  Id id = 0;
};

struct ListedReload {
  int before = 0;    ///< Into ListedRoute::tasks.
  int position = 0;  ///< In the file's array.
  Id id = 0;
};

struct ListedRoute {
  Id vehicle = 0;
  std::optional<double> cost;
  std::vector<ListedTask> tasks;
  std::vector<ListedReload> reloads;
};

struct ListedPlan {
  std::vector<ListedRoute> routes;
  std::optional<std::vector<ListedTask>> unassigned;
  std::optional<double> cost;
};

/// Keeps no document in memory. Throws InputError.
ListedPlan parse_plan_json(std::istream& stream);

}  // namespace waypost
