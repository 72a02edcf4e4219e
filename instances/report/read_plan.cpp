#include "instances/report/read_plan.hpp"

#include <algorithm>
#include <cmath>
#include <istream>
#include <list>
#include <tuple>
#include <unordered_map>

#include "instances/input.hpp"
#include "instances/plan_text.hpp"
#include "instances/read.hpp"
#include "instances/report/plan_json.hpp"
#include "solver/check/route_cost.hpp"
#include "solver/check/route_rules.hpp"
#include "solver/model/dispatch.hpp"

namespace waypost {
namespace {

class TaskFinder {
 public:
  explicit TaskFinder(const Problem& problem) {
    sorted_.reserve(problem.tasks.size());
    for (const Task& task : problem.tasks) sorted_.emplace_back(task.kind, task.id, sorted_.size());
    std::ranges::sort(sorted_);
  }

  std::vector<int> find(const std::vector<ListedTask>& tasks, const std::string& path) const {
    std::vector<int> indices;
    indices.reserve(tasks.size());
    for (const ListedTask& task : tasks) {
      const auto found = std::ranges::lower_bound(sorted_, std::tuple(task.kind, task.id, 0));
      if (found == sorted_.end() || std::get<0>(*found) != task.kind ||
          std::get<1>(*found) != task.id) {
        throw InputError(path + "[" + std::to_string(task.position) + "]: the problem has no " +
                         std::string(replay::name_of(task.kind)) + " " + std::to_string(task.id));
      }
      indices.push_back(std::get<2>(*found));
    }
    return indices;
  }

 private:
  std::vector<std::tuple<TaskKind, Id, int>> sorted_;
};

/// The route with the vehicle's own indices for its reloads. One that it lacks gets -1.
Route route_on(const Problem& problem, int vehicle, std::vector<int> tasks,
               const ListedRoute& listed) {
  const std::vector<Reload>& reloads = problem.vehicles[vehicle].reloads;
  Route route{vehicle, std::move(tasks), {}};
  for (const ListedReload& stop : listed.reloads) {
    const auto found = std::ranges::find(reloads, stop.id, &Reload::id);
    route.reloads.push_back(
        {stop.before, found == reloads.end() ? -1 : static_cast<int>(found - reloads.begin())});
  }
  return route;
}

std::string reload_path(const std::string& path, const ListedReload& stop) {
  return path + ".steps[" + std::to_string(stop.position) + "]";
}

void require_task_after_each_reload(const ListedRoute& route, const std::string& path) {
  for (std::size_t k = 0; k < route.reloads.size(); ++k) {
    const std::int64_t next =
        k + 1 < route.reloads.size() ? route.reloads[k + 1].before : std::ssize(route.tasks);
    if (route.reloads[k].before < next) continue;
    throw InputError(reload_path(path, route.reloads[k]) + ": no task follows this reload");
  }
}

/// Several vehicles may share an id. A route then goes to the first free one on which it is
/// feasible and costs what it states, or failing that is feasible.
class VehicleFinder {
 public:
  explicit VehicleFinder(const Problem& problem) : problem_(problem), facts_(problem) {
    for (int vehicle = 0; vehicle < problem.vehicles.size(); ++vehicle) {
      free_[problem.vehicles[vehicle].id].push_back(vehicle);
    }
  }

  int take(const ListedRoute& route, const std::vector<int>& tasks, const std::string& path) {
    const auto found = free_.find(route.vehicle);
    if (found == free_.end()) {
      throw InputError(path + ".vehicle: the problem has no vehicle " +
                       std::to_string(route.vehicle));
    }
    // The last one stays in the list, so that the checker reports a second use of it.
    std::list<int>& vehicles = found->second;
    if (vehicles.size() == 1) return vehicles.front();

    auto best = vehicles.begin();
    Fit best_fit = Fit::infeasible;
    int tries = 0;
    for (auto it = best; it != vehicles.end() && best_fit != Fit::exact && tries < kMaxTries;
         ++it) {
      tries += 1;
      if (const Fit fit = fit_of(route_on(problem_, *it, tasks, route), route.cost);
          fit > best_fit) {
        best = it;
        best_fit = fit;
      }
    }
    const int vehicle = *best;
    vehicles.erase(best);
    return vehicle;
  }

 private:
  enum class Fit { infeasible, feasible, exact };

  static constexpr int kMaxTries = 256;

  Fit fit_of(const Route& route, std::optional<double> cost) const {
    if (std::ranges::count(route.reloads, -1, &ReloadStop::reload) > 0) return Fit::infeasible;
    const replay::Itinerary itinerary(facts_, route);
    std::vector<Violation> violations;
    replay::check_route(itinerary, violations);
    if (!violations.empty()) return Fit::infeasible;
    const double own_cost = replay::quoted_cost(itinerary, true) / problem_.units.scale;
    return std::abs(own_cost - cost.value_or(own_cost)) < 0.5 ? Fit::exact : Fit::feasible;
  }

  const Problem& problem_;
  replay::Facts facts_;
  std::unordered_map<Id, std::list<int>> free_;
};

StatedPlan resolve(const Problem& problem, const ListedPlan& listed) {
  const TaskFinder tasks(problem);
  VehicleFinder vehicles(problem);
  StatedPlan stated{{}, listed.cost, {}};
  for (int index = 0; index < listed.routes.size(); ++index) {
    const ListedRoute& route = listed.routes[index];
    if (route.tasks.empty()) continue;
    const std::string path = "routes[" + std::to_string(index) + "]";
    require_task_after_each_reload(route, path);
    std::vector<int> indices = tasks.find(route.tasks, path + ".steps");
    const int vehicle = vehicles.take(route, indices, path);
    const Route& added =
        stated.plan.routes.emplace_back(route_on(problem, vehicle, std::move(indices), route));
    for (std::size_t k = 0; k < added.reloads.size(); ++k) {
      if (added.reloads[k].reload >= 0) continue;
      throw InputError(reload_path(path, route.reloads[k]) + ": the vehicle has no reload " +
                       std::to_string(route.reloads[k].id));
    }
  }
  std::ranges::stable_sort(stated.plan.routes, {}, &Route::vehicle);
  if (listed.unassigned) stated.unassigned = tasks.find(*listed.unassigned, "unassigned");
  return stated;
}

/// A text plan has no list of unassigned tasks. It is taken to admit to those that need no visit.
StatedPlan read_text_plan(const Problem& problem, std::string_view text) {
  Plan plan = parse_text_plan(problem, text);
  std::vector<bool> is_spare(problem.tasks.size());
  for (int task = 0; task < is_spare.size(); ++task)
    is_spare[task] = problem.tasks[task].prize.has_value();
  std::vector<bool> routed(problem.tasks.size());
  for (const Route& route : plan.routes) {
    for (const int task : route.tasks) routed[task] = true;
  }
  for (const Relation& relation : problem.relations) {
    if (relation.kind != Relation::Kind::one_of) continue;
    if (std::ranges::none_of(relation.tasks, [&](int task) { return routed[task]; })) continue;
    for (const int task : relation.tasks) is_spare[first_end(problem, task)] = true;
  }
  std::vector<int> unassigned;
  for (int task = 0; task < routed.size(); ++task) {
    if (!routed[task] && is_spare[first_end(problem, task)]) unassigned.push_back(task);
  }
  return {std::move(plan), std::nullopt, std::move(unassigned)};
}

}  // namespace

StatedPlan read_plan(const Problem& problem, std::istream& stream) {
  Input input(stream, ReadOptions{}.max_bytes);
  if (input.peek_past_space() != '{') return read_text_plan(problem, input.rest());
  std::istream json(&input);
  return resolve(problem, parse_plan_json(json));
}

CheckResult check(const Problem& problem, const StatedPlan& stated) {
  CheckResult result = check(problem, stated.plan);
  if (!stated.unassigned) return result;
  std::vector<bool> routed(problem.tasks.size());
  std::vector<bool> admitted(problem.tasks.size());
  for (const Route& route : stated.plan.routes) {
    for (const int task : route.tasks) routed[task] = true;
  }
  for (const int task : *stated.unassigned) admitted[task] = true;
  for (int task = 0; task < problem.tasks.size(); ++task) {
    if (routed[task] != admitted[task]) continue;
    result.violations.push_back(
        replay::violation(problem, Cause::malformed, -1, task,
                          routed[task] ? "is on a route, and also listed as unassigned"
                                       : "is on no route, and not listed as unassigned"));
  }
  return result;
}

}  // namespace waypost
