#include "solver/check/steps.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "solver/check/route_rules.hpp"

namespace waypost {
namespace {

StepsError steps_error(const Problem& problem, int vehicle, const std::string& why,
                       std::string_view vroom_words, const std::string& vroom_ending = ".") {
  return {"vehicles[" + std::to_string(vehicle) + "].steps: " + why,
          std::string(vroom_words) + " for vehicle " +
              std::to_string(problem.vehicles[vehicle].id) + vroom_ending};
}

/// Whether the vehicle could not serve this job or shipment even with nothing else to do.
bool is_out_of_reach(const replay::Facts& facts, int vehicle, int task) {
  const TaskKind kind = facts.problem.tasks[task].kind;
  std::vector<int> alone(kind == TaskKind::job ? 1 : 2);
  std::iota(alone.begin(), alone.end(), kind == TaskKind::delivery ? task - 1 : task);
  std::vector<Violation> violations;
  replay::check_route(replay::Itinerary(facts, {vehicle, alone, {}}), violations);
  return std::ranges::any_of(violations, [](const Violation& violation) {
    return violation.cause == Cause::skills || violation.cause == Cause::load ||
           violation.cause == Cause::delay || violation.cause == Cause::missing_break;
  });
}

/// Of the route's violations, picks the one that VROOM would come to first.
StepsError refusal(const Problem& problem, const Route& route,
                   const std::vector<Violation>& violations) {
  constexpr std::array<std::pair<Cause, std::string_view>, 5> kWords{{
      {Cause::load, "Route over capacity"},
      {Cause::max_travel_time, "Route over max_travel_time"},
      {Cause::max_distance, "Route over max_distance"},
      {Cause::max_tasks, "Too many tasks"},
      {Cause::precedence, "Invalid shipment in route"},
  }};
  const bool overloaded_at_start = std::ranges::any_of(violations, [](const Violation& violation) {
    return violation.cause == Cause::load && violation.task < 0;
  });
  const replay::Facts facts(problem);
  for (const int task : route.tasks) {
    if (overloaded_at_start) break;
    const auto here = std::ranges::find(violations, task, &Violation::task);
    const Violation& shown = here == violations.end() ? violations.front() : *here;
    if (is_out_of_reach(facts, route.vehicle, task)) {
      return steps_error(problem, route.vehicle, shown.message,
                         "Missing skill or step out of reach",
                         " and job " + std::to_string(problem.tasks[task].id) + ".");
    }
    if (shown.task == task && shown.cause == Cause::load) break;
  }
  for (const auto& [cause, words] : kWords) {
    const auto found = std::ranges::find(violations, cause, &Violation::cause);
    if (found != violations.end())
      return steps_error(problem, route.vehicle, found->message, words);
  }
  return replay::infeasible_steps(problem, route.vehicle, violations.front().message);
}

}  // namespace

Route replay::route_of_steps(const Problem& problem, int vehicle) {
  Route route{vehicle, {}};
  for (const VehicleStep& step : problem.vehicles[vehicle].steps) {
    if (step.kind == VehicleStep::Kind::task) route.tasks.push_back(step.index);
    if (step.kind == VehicleStep::Kind::reload) {
      route.reloads.push_back({static_cast<int>(route.tasks.size()), step.index});
    }
  }
  return route;
}

StepsError replay::infeasible_steps(const Problem& problem, int vehicle, const std::string& why) {
  return steps_error(problem, vehicle, why, "Infeasible route");
}

Plan plan_from_steps(const Problem& problem) {
  Plan plan;
  for (int vehicle = 0; vehicle < problem.vehicles.size(); ++vehicle) {
    Route route = replay::route_of_steps(problem, vehicle);
    if (!route.tasks.empty()) plan.routes.push_back(std::move(route));
  }
  if (plan.routes.empty()) return plan;
  std::vector<Violation> violations = check(problem, plan).violations;
  if (violations.empty()) return plan;

  const int vehicle = std::ranges::min(violations, {}, &Violation::vehicle).vehicle;
  std::erase_if(violations,
                [&](const Violation& violation) { return violation.vehicle != vehicle; });
  constexpr std::size_t kEnoughToChooseFrom = 100;
  violations.resize(std::min(violations.size(), kEnoughToChooseFrom));
  throw refusal(problem, replay::route_of_steps(problem, vehicle), violations);
}

}  // namespace waypost
