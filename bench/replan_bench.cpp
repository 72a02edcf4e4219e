// Times replanning a day after new jobs arrive, and explaining many unassigned tasks.
#include <algorithm>
#include <cstdio>

#include "instances/generate.hpp"
#include "waypost/check.hpp"
#include "waypost/explain.hpp"
#include "waypost/solve.hpp"

namespace {

using namespace waypost;
using Timer = std::chrono::steady_clock;

double seconds_since(Timer::time_point start) {
  return std::chrono::duration<double>(Timer::now() - start).count();
}

SolveOptions within(std::chrono::milliseconds limit) {
  return {.deadline = Timer::now() + limit, .threads = 1, .device = Device::cpu};
}

/// A quarter of each route is done, a third of the vehicles keep their order, and ten jobs take
/// so much longer that their routes may break.
void replan(const char* name, ProblemKind kind) {
  constexpr int kOld = 1000;
  Problem problem = generate({.kind = kind, .size = kOld + 20});
  Problem morning = problem;
  morning.tasks.resize(kOld);
  const Plan plan = solve(morning, within(std::chrono::seconds(2))).plan;
  int locked = 0;
  for (const Route& route : plan.routes) {
    Vehicle& vehicle = problem.vehicles[route.vehicle];
    for (const int task : route.tasks) vehicle.steps.push_back({.index = task});
    vehicle.locked_prefix = static_cast<int>(route.tasks.size() / 4);
    vehicle.costs.per_moved_task = 10;
    if (route.vehicle % 3 == 0) vehicle.lock = Lock::order;
    locked += vehicle.lock == Lock::none ? vehicle.locked_prefix : std::ssize(route.tasks);
  }
  int delayed = 0;
  for (const Route& route : plan.routes) {
    if (route.vehicle % 3 == 0 || route.tasks.size() < 4 || delayed++ >= 10) continue;
    Task& task = problem.tasks[route.tasks[route.tasks.size() / 2]];
    task.service = 3 * task.service + 100;
    task.delivery[0] = std::min(2 * task.delivery[0], problem.vehicles[route.vehicle].capacity[0]);
  }

  const Timer::time_point start = Timer::now();
  const Solution solution = solve(problem, within(std::chrono::seconds(1)));
  const double seconds = seconds_since(start);
  const CheckResult result = check(problem, solution.plan);
  std::printf("replan %-6s %.3f s, %d served, %d of %d locks kept, %zu repairs, cost %+.1f%%\n",
              name, seconds, result.assigned, result.locked, locked, solution.repairs.size(),
              100 * (result.cost / check(morning, plan).cost - 1));
}

void explain_half(const char* name, ProblemKind kind, int size) {
  Problem problem = generate({.kind = kind, .size = size});
  const SolveOptions options{.iterations = 0, .threads = 1, .device = Device::cpu};
  problem.vehicles.resize(std::max<std::size_t>(solve(problem, options).plan.routes.size() / 3, 1));
  const Plan plan = solve(problem, options).plan;
  const Timer::time_point start = Timer::now();
  const std::vector<Reason> reasons = explain(problem, plan);
  const double seconds = seconds_since(start);
  const auto placed =
      std::ranges::count_if(reasons, [](const Reason& one) { return one.vehicle >= 0; });
  std::printf("explain %-6s %d tasks: %zu unassigned, %td with a way in, %.3f s\n", name, size,
              reasons.size(), placed, seconds);
}

}  // namespace

int main() {
  for (const int size : {1000, 10'000}) {
    explain_half("cvrp", ProblemKind::cvrp, size);
    explain_half("vrptw", ProblemKind::vrptw, size);
    explain_half("pdptw", ProblemKind::pdptw, size);
  }
  replan("cvrp", ProblemKind::cvrp);
  replan("vrptw", ProblemKind::vrptw);
  replan("fleet", ProblemKind::fleet);
}
