#include "waypost/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "solver/check/route_cost.hpp"
#include "solver/model/dispatch.hpp"
#include "solver/schedule/assembly.hpp"

namespace waypost {
namespace {

using Kind = VehicleStep::Kind;
using replay::Itinerary;
using replay::Ticks;

void add_to(Amounts& sum, const Amounts& more) {
  for (int d = 0; d < more.size(); ++d) sum[d] += more[d];
}

Totals no_totals(const Problem& problem) {
  Totals totals;
  totals.delivery = totals.pickup = Amounts(problem.dimensions);
  return totals;
}

/// A clock time as it is printed.
double clock_time(const Itinerary& itinerary, Ticks time) {
  const Ticks second = itinerary.ticks_per_second;
  const Ticks shown = itinerary.problem.units.unrounded ? time : time - time % second;
  return static_cast<double>(shown) / second;
}

/// Waiting and driving are differences of printed times, so that a reader's sums come out even.
void set_times(const Itinerary& itinerary, const replay::Timetable& timetable,
               std::vector<ScheduledStep>& steps) {
  double driven = 0;
  double left_at = clock_time(itinerary, timetable.front().arrival);
  for (int index = 0; index < steps.size(); ++index) {
    const replay::Stop& stop = timetable[index];
    ScheduledStep& step = steps[index];
    step.arrival = clock_time(itinerary, stop.arrival);
    step.waiting_time = clock_time(itinerary, stop.begin) - step.arrival;
    driven += step.arrival - left_at;
    step.duration = driven;
    left_at = clock_time(itinerary, stop.begin + stop.stay);
    if (stop.kind == Kind::rest) step.service = std::llround(left_at - step.arrival);
  }
}

/// A break gets the share of its leg's distance that matches the time driven before it.
void set_distances(const Itinerary& itinerary, std::vector<ScheduledStep>& steps) {
  auto leg = itinerary.legs.begin();
  double before_leg = 0;
  for (int index = 1; index < steps.size(); ++index) {
    ScheduledStep& step = steps[index];
    if (step.kind != Kind::pause && step.kind != Kind::rest) {
      step.distance = before_leg += (leg++)->distance;
      continue;
    }
    const ScheduledStep& previous = steps[index - 1];
    const double leg_time = std::max(1.0, clock_time(itinerary, leg->drive));
    const double share = std::round((step.duration - previous.duration) * leg->distance / leg_time);
    step.distance = std::min(previous.distance + share, before_leg + leg->distance);
  }
}

/// Lateness, rides, the span and what they cost.
void set_working_time(const Itinerary& itinerary, const replay::Timetable& timetable,
                      ScheduledRoute& route) {
  Totals& totals = route.totals;
  totals.span = route.steps.back().arrival - route.steps.front().arrival;
  if (const std::optional<Seconds> after = itinerary.vehicle.overtime_after) {
    totals.overtime = std::max(0.0, totals.span - *after);
  }
  if (!itinerary.is_timed) return;
  replay::TimingRules rules = itinerary.timing_rules();
  rules.breaks.clear();  // Plan mode may leave some out.
  Wide cost = 0;
  std::vector<double> left_at(rules.stops.size());
  for (int index = 0; index < timetable.size(); ++index) {
    const replay::Stop& stop = timetable[index];
    if (stop.kind == Kind::pause) rules.breaks.push_back({{}, stop.stay});
    if (stop.kind != Kind::task) continue;
    const replay::TimedStop& rule = rules.stops[stop.index];
    ScheduledStep& step = route.steps[index];
    const double begin = clock_time(itinerary, stop.begin);
    left_at[stop.index] = clock_time(itinerary, stop.begin + stop.stay);
    if (rule.pickup >= 0) step.ride_time = begin - left_at[rule.pickup];
    if (!itinerary.visits[stop.index].task->lateness || stop.begin <= rule.late_after) continue;
    totals.lateness += step.lateness = begin - clock_time(itinerary, rule.late_after);
    cost += Wide{rule.late_rate} * (stop.begin - rule.late_after);
  }
  cost += rules.span_cost(timetable.back().arrival - timetable.front().arrival, rules.busy_time());
  totals.time_cost = replay::printed_units(itinerary.problem, time_cost(itinerary, cost));
}

void set_ends(const Itinerary& itinerary, ScheduledRoute& route) {
  const Vehicle& vehicle = itinerary.vehicle;
  const bool idle = itinerary.visits.empty();
  route.start = vehicle.start.value_or(idle ? vehicle.end.value_or(Location{})
                                            : itinerary.visits.front().location());
  route.end = vehicle.end.value_or(idle ? route.start : itinerary.visits.back().location());
}

}  // namespace

Breaches& Breaches::operator+=(const Breaches& other) {
  causes |= other.causes;
  lead_time += other.lead_time;
  delay += other.delay;
  return *this;
}

Totals& Totals::operator+=(const Totals& other) {
  cost += other.cost;
  setup += other.setup;
  service += other.service;
  duration += other.duration;
  waiting_time += other.waiting_time;
  distance += other.distance;
  priority += other.priority;
  add_to(delivery, other.delivery);
  add_to(pickup, other.pickup);
  breaches += other.breaches;
  span += other.span;
  overtime += other.overtime;
  lateness += other.lateness;
  time_cost += other.time_cost;
  reloads += other.reloads;
  moved += other.moved;
  move_cost += other.move_cost;
  return *this;
}

replay::Assembly::Assembly(const Facts& facts)
    : facts_(facts), schedule_{.totals = no_totals(facts.problem)}, seating_(facts) {}

ScheduledRoute& replay::Assembly::add(const Itinerary& itinerary, const Timetable& timetable,
                                      bool from_printed) {
  const Problem& problem = itinerary.problem;
  ScheduledRoute& route = schedule_.routes.emplace_back();
  route.vehicle = itinerary.vehicle_index();
  set_ends(itinerary, route);
  route.steps.reserve(timetable.size());
  route.loads.reserve(timetable.size() * problem.dimensions);
  Totals& totals = route.totals = no_totals(problem);

  Amounts load = itinerary.first_load;
  for (const Stop& stop : timetable) {
    ScheduledStep& step = route.steps.emplace_back();
    step.kind = stop.kind;
    if (stop.is_visit()) {
      const Visit& visit = itinerary.visits[stop.index];
      step.setup = visit.setup;
      step.service = visit.service;
      serve(visit, load);
      if (visit.task != nullptr) {
        step.index = itinerary.task_index(*visit.task);
        seating_.seat(step.index, route.vehicle, stop.index);
        add_to(totals.delivery, visit.task->delivery);
        add_to(totals.pickup, visit.task->pickup);
      } else {
        step.index = static_cast<int>(visit.reload - itinerary.vehicle.reloads.data());
      }
    } else if (stop.kind == Kind::pause) {
      step.index = stop.index;
      step.service = itinerary.vehicle.breaks[stop.index].service;
    }
    route.loads.insert(route.loads.end(), load.begin(), load.end());
  }
  set_times(itinerary, timetable, route.steps);
  set_distances(itinerary, route.steps);
  set_working_time(itinerary, timetable, route);

  totals.setup = itinerary.setup;
  totals.reloads = itinerary.reloads;
  totals.moved = itinerary.moved;
  totals.move_cost = itinerary.move_cost;
  totals.priority = itinerary.priority;
  totals.duration = route.steps.back().duration;
  totals.distance = route.steps.back().distance;
  for (const ScheduledStep& step : route.steps) {
    totals.waiting_time += step.waiting_time;
    totals.service += step.service;
  }
  const auto drive = static_cast<Seconds>(totals.duration);
  totals.cost =
      totals.time_cost + printed_cost(itinerary, from_printed ? std::optional(drive) : std::nullopt,
                                      totals.service - itinerary.service);
  if (is_weighed(problem.balance)) {
    measures_.push_back(
        balance_measure(itinerary, timetable.back().arrival - timetable.front().arrival));
  }
  return route;
}

void replay::Assembly::mark_ties() {
  std::vector<Violation> violations;
  seating_.check_locks(violations);
  seating_.check_relations(violations);
  std::unordered_map<int, Breaches> by_task;
  for (const Violation& violation : violations) by_task[violation.task].add(violation.cause);
  for (ScheduledRoute& route : schedule_.routes) {
    for (ScheduledStep& step : route.steps) {
      const auto found = step.kind == Kind::task ? by_task.find(step.index) : by_task.end();
      if (found == by_task.end()) continue;
      step.breaches += found->second;
      route.totals.breaches += found->second;
    }
  }
}

Schedule replay::Assembly::finish() {
  const Problem& problem = facts_.problem;
  for (const ScheduledRoute& route : schedule_.routes) schedule_.totals += route.totals;
  for (int task = 0; task < problem.tasks.size(); ++task) {
    if (!seating_.is_served(task)) schedule_.unassigned.push_back(task);
  }
  schedule_.lost_prizes = static_cast<double>(seating_.lost_prizes());
  schedule_.balance_cost = printed_units(problem, balance_cost(problem, measures_));
  schedule_.totals.cost += schedule_.lost_prizes + schedule_.balance_cost;
  return std::move(schedule_);
}

Schedule make_schedule(const Problem& problem, const Plan& plan) {
  const replay::Facts facts(problem);
  replay::Assembly assembly(facts);
  for (const Route& route : plan.routes) {
    const Itinerary itinerary(facts, route);
    assembly.add(itinerary, make_timetable(itinerary), facts.has_windows);
  }
  return assembly.finish();
}

}  // namespace waypost
