// One plan of the population, as the host keeps it between generations.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/rules/balance.hpp"
#include "solver/rules/score.hpp"
#include "solver/view/compact.hpp"

namespace waypost::search {

struct RouteRecord {
  int type = 0;
  int first = 0;  ///< Into Individual::nodes.
  int length = 0;
  std::int32_t overload = 0;
  Score score;               ///< Without prizes and balance.
  std::int64_t measure = 0;  ///< What balance compares.
};

struct Individual {
  std::vector<RouteRecord> routes;  ///< None is empty.
  std::vector<int> nodes;           ///< The tasks and reloads of all routes.
  std::vector<int> absences;        ///< By task, or empty: the rounds that it has spent unassigned.
  Score score;                      ///< Like the routes' own, it is set by a Judge.
  std::int64_t overload = 0;
  Cost excess = 0;  ///< Its mean cost over the last generation, less its cost at the end.

  std::span<const int> tasks(const RouteRecord& route) const {
    return std::span(nodes).subspan(route.first, route.length);
  }

  int served(const ProblemView& problem) const {
    if (!problem.has_reloads) return static_cast<int>(nodes.size());
    return static_cast<int>(
        std::ranges::count_if(nodes, [&](int node) { return node < problem.tasks; }));
  }

  /// Appends a copy of `route` whose tasks are `tasks`.
  void add(RouteRecord route, std::span<const int> tasks) {
    route.first = static_cast<int>(nodes.size());
    route.length = static_cast<int>(tasks.size());
    routes.push_back(route);
    nodes.insert(nodes.end(), tasks.begin(), tasks.end());
  }

  /// Unassigns the tasks of one route.
  void drop_route(int index) {
    const RouteRecord dropped = routes[index];
    routes.erase(routes.begin() + index);
    nodes.erase(nodes.begin() + dropped.first, nodes.begin() + dropped.first + dropped.length);
    for (RouteRecord& route : routes)
      route.first -= route.first > dropped.first ? dropped.length : 0;
  }

  /// By task: the index of its route, or -1.
  std::vector<int> route_of_tasks(int count) const {
    std::vector<int> indices(count, -1);
    for (int index = 0; index < std::ssize(routes); ++index) {
      for (const int task : tasks(routes[index])) {
        if (task < count) indices[task] = index;
      }
    }
    return indices;
  }

  /// A shipment is one job, known by its pickup.
  std::vector<int> unassigned_jobs(const ProblemView& problem) const {
    const std::vector<int> indices = route_of_tasks(problem.tasks);
    std::vector<int> jobs;
    for (int task = 0; task < problem.tasks; ++task) {
      if (indices[task] < 0 && problem.nodes[task].kind != TaskKind::delivery) jobs.push_back(task);
    }
    return jobs;
  }

  std::vector<TypedRoute> typed_routes() const {
    std::vector<TypedRoute> typed;
    typed.reserve(routes.size());
    for (const RouteRecord& route : routes) {
      typed.push_back({route.type, {tasks(route).begin(), tasks(route).end()}});
    }
    return typed;
  }
};

/// The cost of balance of the routes that pass `counts(index)`, among the `count` of
/// `route(index)`.
template <class RouteAt, class Counts>
Cost balance_of(const ProblemView& problem, int count, const RouteAt& route, const Counts& counts) {
  if (!problem.has_balance) return 0;
  Extremes all;
  int used = 0;
  for (int index = 0; index < count; ++index) {
    if (!counts(index)) continue;
    all = all.with(route(index).measure);
    ++used;
  }
  return balance_cost(problem, used < problem.vehicles ? all.with(0) : all);
}

/// A score whose cost includes overload, at `price` a unit.
inline Score priced(Score score, std::int64_t overload, double price) {
  score.cost += static_cast<Cost>(price * static_cast<double>(overload));
  return score;
}

}  // namespace waypost::search
