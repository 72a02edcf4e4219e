#include "waypost/check.hpp"

#include <array>
#include <tuple>
#include <utility>

#include "solver/check/plan_rules.hpp"
#include "solver/check/route_cost.hpp"
#include "solver/check/route_rules.hpp"
#include "solver/model/dispatch.hpp"

namespace waypost {
namespace {

class PlanCheck {
 public:
  explicit PlanCheck(const Problem& problem)
      : problem_(problem),
        facts_(problem),
        vehicle_used_(problem.vehicles.size()),
        seating_(facts_) {}

  void add(const Route& route) {
    if (!is_replayable(route)) return;
    if (vehicle_used_[route.vehicle]) {
      report(Cause::malformed, route.vehicle, -1, "has more than one route");
    }
    vehicle_used_[route.vehicle] = true;

    const replay::Itinerary itinerary(facts_, route);
    seat(route);  // After the itinerary, which has fetched the tasks.
    const std::size_t known = result_.violations.size();
    replay::check_route(itinerary, result_.violations);
    result_.routes += 1;
    result_.cost += replay::quoted_cost(itinerary, result_.violations.size() == known);
    result_.search_cost += replay::search_cost(itinerary);
    result_.driving_time += Wide{itinerary.slowness} * itinerary.whole.duration;
    result_.distance += itinerary.whole.distance;
    if (is_weighed(problem_.balance)) measures_.push_back(replay::balance_measure(itinerary));
  }

  CheckResult finish() {
    seating_.check_shipments(result_.violations);
    seating_.check_locks(result_.violations);
    seating_.check_relations(result_.violations);
    const Wide lost = seating_.lost_prizes() * replay::kCostUnit;
    const Wide balance = replay::balance_cost(problem_, measures_);
    result_.search_cost += lost + balance;
    result_.lost_prizes = replay::printed_units(problem_, lost);
    result_.balance_cost = replay::printed_units(problem_, balance);
    result_.cost += result_.lost_prizes + result_.balance_cost;
    for (double* cost : {&result_.cost, &result_.lost_prizes, &result_.balance_cost})
      *cost /= problem_.units.scale;
    return std::move(result_);
  }

 private:
  bool is_replayable(const Route& route) {
    if (route.vehicle < 0 || route.vehicle >= problem_.vehicles.size()) {
      report(Cause::malformed, -1, -1,
             "there is no vehicle at index " + std::to_string(route.vehicle));
      return false;
    }
    for (const int task : route.tasks) {
      if (task >= 0 && task < problem_.tasks.size()) continue;
      report(Cause::malformed, route.vehicle, -1,
             "there is no task at index " + std::to_string(task));
      return false;
    }
    int last = -1;
    for (const auto [before, reload] : route.reloads) {
      const bool is_known = reload >= 0 && reload < problem_.vehicles[route.vehicle].reloads.size();
      if (is_known && std::exchange(last, before) < before && before < route.tasks.size()) continue;
      report(Cause::malformed, route.vehicle, -1,
             is_known ? "each reload must come directly before a task of its own, in order"
                      : "there is no reload at index " + std::to_string(reload));
      return false;
    }
    if (route.tasks.empty()) report(Cause::malformed, route.vehicle, -1, "its route is empty");
    return !route.tasks.empty();
  }

  void seat(const Route& route) {
    for (int position = 0; position < route.tasks.size(); ++position) {
      const int task = route.tasks[position];
      if (!seating_.seat(task, route.vehicle, position)) {
        report(Cause::malformed, route.vehicle, task, "is visited more than once");
        continue;
      }
      result_.locked += facts_.owner(task) >= 0 ? 1 : 0;
      result_.prized += facts_.is_optional(task) ? 1 : 0;
      result_.assigned += 1;
      result_.priority += problem_.tasks[task].priority;
    }
  }

  void report(Cause cause, int vehicle, int task, const std::string& what) {
    result_.violations.push_back(replay::violation(problem_, cause, vehicle, task, what));
  }

  const Problem& problem_;
  replay::Facts facts_;
  std::vector<bool> vehicle_used_;
  replay::Seating seating_;
  std::vector<Wide> measures_;
  CheckResult result_;
};

}  // namespace

std::string_view name_of(Cause cause) {
  constexpr std::array<std::string_view, 20> kNames{
      "lead_time",    "delay",        "load",          "max_tasks",
      "skills",       "precedence",   "missing_break", "max_travel_time",
      "max_load",     "max_distance", "no_road",       "malformed",
      "lock",         "relation",     "not_loaded",    "max_reloads",
      "release_time", "max_span",     "max_ride_time", "missing_rest"};
  return kNames.at(static_cast<int>(cause));
}

CheckResult check(const Problem& problem, const Plan& plan) {
  PlanCheck plan_check(problem);
  for (const Route& route : plan.routes) plan_check.add(route);
  return plan_check.finish();
}

bool is_better(const CheckResult& first, const CheckResult& second, Objective objective) {
  const auto rank = [&](const CheckResult& result) {
    const int fleet = objective == Objective::fleet_first ? result.routes : 0;
    return std::tuple(-result.locked, -result.priority, result.prized - result.assigned, fleet,
                      result.search_cost, result.routes, result.driving_time, result.distance);
  };
  return rank(first) < rank(second);
}

}  // namespace waypost
