// Plan mode: the user's order is kept, and the rules that it breaks are reported.
#include <algorithm>
#include <unordered_map>

#include "solver/check/route_rules.hpp"
#include "solver/check/steps.hpp"
#include "solver/schedule/assembly.hpp"
#include "solver/schedule/given_steps.hpp"

namespace waypost {
namespace replay {
namespace {

using Kind = VehicleStep::Kind;

void mark_times(const Itinerary& itinerary, const GivenTimes& times, ScheduledRoute& route) {
  const Ticks second = itinerary.ticks_per_second;
  auto next_miss = times.misses.begin();
  for (int index = 0; index < route.steps.size(); ++index) {
    if (route.steps[index].kind == Kind::rest) continue;
    const Ticks begin = times.timetable[index].begin;
    const Ticks missed = *next_miss++;
    const Seconds printed = begin / second - (begin - missed) / second;
    Breaches& breaches = route.steps[index].breaches;
    if (printed != 0) breaches.add(printed > 0 ? Cause::delay : Cause::lead_time);
    (printed > 0 ? breaches.delay : breaches.lead_time) = std::abs(printed);
  }
}

void mark_limits(const Itinerary& itinerary, ScheduledRoute& route) {
  const Problem& problem = itinerary.problem;
  const Vehicle& vehicle = itinerary.vehicle;
  std::vector<const Task*> unloaded = not_loaded(itinerary);
  std::ranges::sort(unloaded);
  std::int64_t reloads = 0;
  int rides = 0;
  auto next_load = route.loads.begin();
  std::int64_t tasks = 0;
  for (ScheduledStep& step : route.steps) {
    const auto mark = [&](Cause cause, bool broken) {
      if (broken) step.breaches.add(cause);
    };
    const Amounts load(next_load, next_load + problem.dimensions);
    next_load += problem.dimensions;
    mark(Cause::load, excess_dimension(load, vehicle.capacity).has_value());
    mark(Cause::max_travel_time,
         vehicle.max_travel_time && step.duration > *vehicle.max_travel_time);
    mark(Cause::max_distance, vehicle.max_distance && step.distance > *vehicle.max_distance);
    mark(Cause::max_span,
         vehicle.max_span && step.arrival - route.steps.front().arrival > *vehicle.max_span);
    if (step.kind == Kind::task) {
      const Task& task = problem.tasks[step.index];
      tasks += 1;
      mark(Cause::max_tasks, vehicle.max_tasks && tasks > *vehicle.max_tasks);
      mark(Cause::skills, !std::ranges::includes(vehicle.skills, task.skills));
      mark(Cause::not_loaded, std::ranges::binary_search(unloaded, &task));
      mark(Cause::max_ride_time,
           step.ride_time && (++rides > kMaxRides || step.ride_time > task.max_ride_time));
    } else if (step.kind == Kind::reload) {
      reloads += 1;
      mark(Cause::max_reloads, vehicle.max_reloads && reloads > *vehicle.max_reloads);
    } else if (step.kind == Kind::pause) {
      const std::optional<Amounts>& limit = vehicle.breaks[step.index].max_load;
      mark(Cause::max_load, limit && excess_dimension(load, *limit));
    }
  }
}

/// Marks both ends of a shipment that is in the wrong order, and an end that stands alone.
void mark_precedence(const Problem& problem, ScheduledRoute& route) {
  std::unordered_map<int, const ScheduledStep*> step_of;
  for (const ScheduledStep& step : route.steps) {
    if (step.kind == Kind::task) step_of[step.index] = &step;
  }
  for (ScheduledStep& step : route.steps) {
    if (step.kind != Kind::task || problem.tasks[step.index].kind == TaskKind::job) continue;
    const bool is_pickup = problem.tasks[step.index].kind == TaskKind::pickup;
    const auto other = step_of.find(step.index + (is_pickup ? 1 : -1));
    if (other == step_of.end() || is_pickup != (&step < other->second)) {
      step.breaches.add(Cause::precedence);
    }
  }
}

/// True if the route was hurried.
bool add_route(const Itinerary& itinerary, const std::vector<VehicleStep>& steps,
               Assembly& assembly, const Cutoff& cutoff = {}) {
  const GivenTimes times = time_given_steps(itinerary, steps, cutoff);
  ScheduledRoute& route = assembly.add(itinerary, times.timetable, true);
  mark_times(itinerary, times, route);
  mark_limits(itinerary, route);
  mark_precedence(itinerary.problem, route);
  for (const ScheduledStep& step : route.steps) route.totals.breaches += step.breaches;
  if (std::ranges::count(times.timetable, Kind::pause, &Stop::kind) <
      std::ssize(itinerary.vehicle.breaks)) {
    route.totals.breaches.add(Cause::missing_break);
  }
  if (times.lacks_rests) route.totals.breaches.add(Cause::missing_rest);
  return times.hurried;
}

}  // namespace
}  // namespace replay

Schedule make_lenient_schedule(const Problem& problem, const Plan& plan) {
  const replay::Facts facts(problem);
  replay::Assembly assembly(facts);
  for (const Route& route : plan.routes) {
    const replay::Itinerary itinerary(facts, route);
    std::vector<Violation> violations;
    check_route(itinerary, violations);
    if (violations.empty()) {
      assembly.add(itinerary, make_timetable(itinerary), facts.has_windows);
    } else {
      // Which visit a step stands for follows from its position.
      replay::add_route(itinerary, std::vector<VehicleStep>(itinerary.visits.size()), assembly);
    }
  }
  assembly.mark_ties();
  return assembly.finish();
}

Schedule schedule_steps(const Problem& problem, const std::stop_token& stop,
                        std::optional<std::chrono::steady_clock::time_point> deadline) {
  const Cutoff cutoff{deadline.value_or(Cutoff{}.deadline), stop};
  int hurried = 0;
  const replay::Facts facts(problem);
  replay::Assembly assembly(facts);
  for (int vehicle = 0; vehicle < problem.vehicles.size() && !stop.stop_requested(); ++vehicle) {
    if (problem.vehicles[vehicle].steps.empty()) continue;
    const replay::Itinerary itinerary(facts, replay::route_of_steps(problem, vehicle));
    hurried += replay::add_route(itinerary, itinerary.vehicle.steps, assembly, cutoff) ? 1 : 0;
  }
  assembly.mark_ties();
  Schedule schedule = assembly.finish();
  schedule.hurried_routes = hurried;
  return schedule;
}

}  // namespace waypost
