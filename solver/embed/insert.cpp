#include "waypost/insert.hpp"

#include <algorithm>
#include <initializer_list>
#include <tuple>

#include "solver/embed/dispatch_gaps.hpp"
#include "solver/embed/given_plan.hpp"
#include "solver/embed/route_gaps.hpp"
#include "solver/model/validate.hpp"
#include "solver/view/compact.hpp"

namespace waypost {
namespace {

Task as_kind(Task task, TaskKind kind) {
  task.kind = kind;
  return task;
}

/// A route for every vehicle, at the vehicle's index.
Plan with_empty_routes(const Problem& problem, const Plan& plan) {
  Plan all;
  all.routes.resize(problem.vehicles.size());
  for (int vehicle = 0; vehicle < std::ssize(all.routes); ++vehicle) {
    all.routes[vehicle].vehicle = vehicle;
  }
  for (const Route& route : plan.routes) all.routes[route.vehicle] = route;
  return all;
}

Insertion insertion_of(const CompactProblem& compact, const GrownRoute& grown, int vehicle,
                       int task) {
  const Route route = compact.to_plan({grown.route}).routes.front();
  const auto position = [&](int wanted) {
    return static_cast<int>(std::ranges::find(route.tasks, wanted) - route.tasks.begin());
  };
  const bool is_shipment = compact.problem().tasks[task].kind == TaskKind::pickup;
  return {task,
          vehicle,
          position(task),
          is_shipment ? position(task + 1) : -1,
          compact.file_cost(grown.added),
          route.reloads};
}

std::vector<Insertion> list_insertions(const CompactProblem& compact, const Plan& plan, int task) {
  const ProblemView& view = compact.view();
  std::vector<TypedRoute> routes = compact.from_plan(with_empty_routes(compact.problem(), plan));
  const int node = compact.from_plan({{{0, {task}}}}).front().nodes.front();
  const bool is_shipment = view.nodes[node].partner >= 0;

  RouteGaps gaps(view, node);
  std::vector<bool> tried_unused(view.types.size);
  std::vector<Insertion> insertions;
  for (int vehicle = 0; vehicle < std::ssize(routes); ++vehicle) {
    const TypedRoute& route = routes[vehicle];
    if (route.nodes.empty()) {
      if (tried_unused[route.type]) continue;
      tried_unused[route.type] = true;
    }
    if (view.has_dispatch) {
      const std::optional<GrownRoute> grown = cheapest_by_replay(view, routes, vehicle, node);
      if (grown) insertions.push_back(insertion_of(compact, *grown, vehicle, task));
    } else if (const std::optional<GapChoice> choice = gaps.cheapest(route.type, route.nodes)) {
      insertions.push_back({task, vehicle, choice->gap, is_shipment ? choice->delivery_gap + 1 : -1,
                            compact.file_cost(choice->added)});
    }
  }
  std::ranges::sort(insertions, {}, [&](const Insertion& insertion) {
    const bool opens = routes[insertion.vehicle].nodes.empty();
    return std::tuple(view.fleet_first && opens, insertion.cost, opens, insertion.vehicle);
  });
  return insertions;
}

}  // namespace

struct Inserter::State {
  Problem problem;
  Plan plan;
  std::optional<CompactProblem> compact;  ///< Of `problem`, or nothing.

  int append(std::initializer_list<Task> tasks) {
    const int first = static_cast<int>(problem.tasks.size());
    problem.tasks.insert(problem.tasks.end(), tasks);
    try {
      // The matrices were read once, and have not changed.
      validate_without_matrices(problem);
      const int places = problem.profiles.front().durations.size();
      for (int task = first; task < std::ssize(problem.tasks); ++task) {
        if (problem.tasks[task].location.place < places) continue;
        throw InputError(task_path(problem, task) + ".location_index: is outside the matrices, " +
                         "whose last index is " + std::to_string(places - 1));
      }
    } catch (const InputError&) {
      problem.tasks.resize(first);
      throw;
    }
    return first;
  }

  int add(std::initializer_list<Task> tasks) {
    const int first = append(tasks);
    compact.reset();
    return first;
  }

  std::vector<Insertion> quote(std::initializer_list<Task> tasks) {
    const int first = append(tasks);
    try {
      std::vector<Insertion> insertions = list_insertions(CompactProblem(problem), plan, first);
      problem.tasks.resize(first);
      return insertions;
    } catch (const InputError&) {
      problem.tasks.resize(first);
      throw;
    }
  }

  /// The job itself, or the shipment's pickup.
  int unassigned(int task) const {
    if (task < 0 || task >= std::ssize(problem.tasks)) {
      throw InputError("there is no task at index " + std::to_string(task));
    }
    for (const Route& route : plan.routes) {
      if (std::ranges::count(route.tasks, task) == 0) continue;
      throw InputError(task_path(problem, task) + ": is already on a route");
    }
    return problem.tasks[task].kind == TaskKind::delivery ? task - 1 : task;
  }
};

Inserter::Inserter(Problem problem, const Plan& plan) : state_(std::make_unique<State>()) {
  validate(problem);
  state_->plan = accept_plan(problem, plan, "plan");
  state_->problem = std::move(problem);
}

Inserter::Inserter(Inserter&&) noexcept = default;
Inserter& Inserter::operator=(Inserter&&) noexcept = default;
Inserter::~Inserter() = default;

std::vector<Insertion> Inserter::cheapest(const Task& job) {
  return state_->quote({as_kind(job, TaskKind::job)});
}

std::vector<Insertion> Inserter::cheapest(const Task& pickup, const Task& delivery) {
  return state_->quote({as_kind(pickup, TaskKind::pickup), as_kind(delivery, TaskKind::delivery)});
}

std::vector<Insertion> Inserter::cheapest(int task) {
  const int first = state_->unassigned(task);
  std::optional<CompactProblem>& compact = state_->compact;
  return list_insertions(compact ? *compact : compact.emplace(state_->problem), state_->plan,
                         first);
}

int Inserter::add(const Task& job) { return state_->add({as_kind(job, TaskKind::job)}); }

int Inserter::add(const Task& pickup, const Task& delivery) {
  return state_->add({as_kind(pickup, TaskKind::pickup), as_kind(delivery, TaskKind::delivery)});
}

void Inserter::apply(const Insertion& insertion) {
  const int task = state_->unassigned(insertion.task);
  Plan changed = plan();
  auto route = std::ranges::find(changed.routes, insertion.vehicle, &Route::vehicle);
  if (route == changed.routes.end()) route = changed.routes.insert(route, {insertion.vehicle, {}});
  const auto put = [&](int position, int index) {
    std::vector<int>& tasks = route->tasks;
    if (position < 0 || position > std::ssize(tasks)) {
      throw InputError("insertion: the route has no position " + std::to_string(position));
    }
    tasks.insert(tasks.begin() + position, index);
    for (ReloadStop& stop : route->reloads) stop.before += stop.before > position ? 1 : 0;
  };
  put(insertion.position, task);
  if (problem().tasks[task].kind == TaskKind::pickup) put(insertion.delivery_position, task + 1);
  if (!insertion.reloads.empty()) route->reloads = insertion.reloads;
  state_->plan = accept_plan(problem(), std::move(changed), "insertion");
}

const Problem& Inserter::problem() const { return state_->problem; }
const Plan& Inserter::plan() const { return state_->plan; }

}  // namespace waypost
