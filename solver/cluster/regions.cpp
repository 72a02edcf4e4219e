#include "solver/cluster/regions.hpp"

#include <algorithm>
#include <span>

namespace waypost {
namespace {

struct Placed {
  const Route* route = nullptr;
  int region = 0;
  double side = 0;
};

/// The time from the middle of one route to the middle of another, and back.
double apart(const Problem& problem, const Route& first, const Route& second) {
  const Matrix& durations = problem.profiles[problem.vehicles[first.vehicle].profile].durations;
  const auto middle = [&](const Route& route) {
    return problem.tasks[route.tasks[route.tasks.size() / 2]].location.place;
  };
  return static_cast<double>(durations(middle(first), middle(second))) +
         durations(middle(second), middle(first));
}

/// Cuts the routes in two between a random one and the farthest from it, and each side likewise.
void divide(const Problem& problem, std::span<Placed> routes, int count, search::Random& random) {
  if (count == 1) return;
  const Route& near = *routes[random.below(static_cast<int>(routes.size()))].route;
  const auto from_near = [&](const Placed& one) { return apart(problem, near, *one.route); };
  const Route& far = *std::ranges::max(routes, {}, from_near).route;
  std::int64_t tasks = 0;
  for (Placed& one : routes) {
    one.side = from_near(one) - apart(problem, far, *one.route);
    tasks += std::ssize(one.route->tasks);
  }
  std::ranges::stable_sort(routes, {}, &Placed::side);

  const int first_count = count / 2;
  int cut = 0;
  for (std::int64_t left = tasks * first_count / count; left > 0; ++cut) {
    left -= std::ssize(routes[cut].route->tasks);
  }
  cut = std::clamp<int>(cut, first_count, std::ssize(routes) - (count - first_count));
  for (Placed& one : routes.subspan(cut)) one.region += first_count;
  divide(problem, routes.first(cut), first_count, random);
  divide(problem, routes.subspan(cut), count - first_count, random);
}

std::vector<int> members(const std::vector<int>& regions, int region) {
  std::vector<int> found;
  for (int index = 0; index < std::ssize(regions); ++index) {
    if (regions[index] == region) found.push_back(index);
  }
  return found;
}

}  // namespace

Regions::Regions(const Problem& problem, const Plan& plan, int count, search::Random random)
    : problem_(problem),
      plan_(plan),
      of_vehicle_(problem.vehicles.size(), -1),
      of_task_(problem.tasks.size(), random.below(count)) {  // One region gets the unassigned.
  std::vector<Placed> routes;
  routes.reserve(plan.routes.size());
  for (const Route& route : plan.routes) routes.push_back({&route});
  divide(problem, routes, count, random);
  for (const Placed& one : routes) {
    of_vehicle_[one.route->vehicle] = one.region;
    for (const int task : one.route->tasks) of_task_[task] = one.region;
  }
  int turn = random.below(count);
  for (int& region : of_vehicle_) {
    if (region < 0) region = turn++ % count;
  }
}

Problem Regions::part(int region) const {
  const std::vector<int> tasks = members(of_task_, region);
  const std::vector<int> vehicles = members(of_vehicle_, region);
  const auto position = [](const std::vector<int>& sorted, int index) {
    return static_cast<int>(std::ranges::lower_bound(sorted, index) - sorted.begin());
  };
  Problem part{.dimensions = problem_.dimensions,
               .profiles = problem_.profiles,
               .objective = problem_.objective,
               .units = problem_.units};
  for (const int task : tasks) part.tasks.push_back(problem_.tasks[task]);
  for (const int vehicle : vehicles) {
    part.vehicles.emplace_back(problem_.vehicles[vehicle]).steps.clear();
  }
  for (const Route& route : plan_.routes) {
    if (of_vehicle_[route.vehicle] != region) continue;
    std::vector<VehicleStep>& steps = part.vehicles[position(vehicles, route.vehicle)].steps;
    for (const int task : route.tasks) steps.push_back({.index = position(tasks, task)});
  }
  return part;
}

Plan Regions::in_whole(int region, Plan plan) const {
  const std::vector<int> tasks = members(of_task_, region);
  const std::vector<int> vehicles = members(of_vehicle_, region);
  for (Route& route : plan.routes) {
    route.vehicle = vehicles[route.vehicle];
    for (int& task : route.tasks) task = tasks[task];
  }
  return plan;
}

Plan Regions::grafted(int region, const Plan& plan, const Plan& donor) const {
  Plan result;
  for (const Route& route : plan.routes) {
    if (of_vehicle_[route.vehicle] != region) result.routes.push_back(route);
  }
  for (const Route& route : donor.routes) {
    if (of_vehicle_[route.vehicle] == region) result.routes.push_back(route);
  }
  std::ranges::sort(result.routes, {}, &Route::vehicle);
  return result;
}

}  // namespace waypost
