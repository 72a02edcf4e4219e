#include "solver/explain/ties.hpp"

#include "solver/model/dispatch.hpp"

namespace waypost::reasons {

Ties::Ties(const Problem& problem, const Plan& plan)
    : problem(problem),
      served_by(problem.tasks.size(), -1),
      locked_to(locked_vehicles(problem)),
      rank(problem.tasks.size(), -1),
      relations(problem.relations.empty() ? 0 : problem.tasks.size()),
      on_board(loads_on_board(problem)) {
  for (const Route& route : plan.routes) {
    for (const int task : route.tasks) served_by[task] = route.vehicle;
  }
  locked_to.resize(problem.tasks.size(), -1);
  for (const Vehicle& vehicle : problem.vehicles) {
    int listed = 0;
    for (const VehicleStep& step : vehicle.steps) {
      if (step.kind != VehicleStep::Kind::task) continue;
      if (vehicle.lock == Lock::order || listed < vehicle.locked_prefix) rank[step.index] = listed;
      ++listed;
    }
  }
  for (int index = 0; index < std::ssize(problem.relations); ++index) {
    for (const int task : problem.relations[index].tasks) relations[task].push_back(index);
  }
}

std::vector<int> Ties::broken_relations(const Route& route, int task) const {
  std::vector<int> broken;
  if (relations.empty()) return broken;
  const int end = task + visits_of(problem.tasks[task]);
  const auto breaks = [&](const Relation& relation) {
    using enum Relation::Kind;
    auto reached = route.tasks.begin();
    return std::ranges::any_of(relation.tasks, [&](int other) {
      const bool is_own = other >= task && other < end;
      if (!is_own && served_by[other] < 0) return false;
      const bool is_here = is_own || served_by[other] == route.vehicle;
      if (relation.kind == one_of) return !is_own;
      if (relation.kind == different_routes) return !is_own && is_here;
      if (relation.kind == same_route || !is_here) return !is_here;
      return (reached = std::find(reached, route.tasks.end(), other)) == route.tasks.end();
    });
  };
  for (int own = task; own < end; ++own) {
    for (const int index : relations[own]) {
      if (breaks(problem.relations[index])) broken.push_back(index);
    }
  }
  std::ranges::sort(broken);
  broken.erase(std::unique(broken.begin(), broken.end()), broken.end());
  return broken;
}

bool Ties::keeps_order(const Route& route) const {
  const int prefix = problem.vehicles[route.vehicle].locked_prefix;
  int least = 0;
  for (const int task : route.tasks) {
    if (rank[task] >= 0 && rank[task] < least) return false;
    least = rank[task] >= 0 ? rank[task] : std::max(least, prefix);
  }
  return true;
}

}  // namespace waypost::reasons
