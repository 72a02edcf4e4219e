#include "solver/schedule/timetable.hpp"

#include <algorithm>
#include <deque>
#include <span>
#include <stdexcept>
#include <utility>

#include "solver/schedule/break_placement.hpp"

namespace waypost::replay {
namespace {

using Kind = VehicleStep::Kind;

[[noreturn]] void refuse() {
  throw std::invalid_argument("a route that is not feasible has no timetable");
}

OnTheRoad required(const std::optional<OnTheRoad>& position) {
  if (!position) refuse();
  return *position;
}

Timetable stops_in_order(const Itinerary& itinerary, std::span<const int> break_legs) {
  Timetable stops{{Kind::start}};
  stops.reserve(itinerary.legs.size() + break_legs.size() + 1);
  int taken = 0;
  for (int leg = 0; leg < itinerary.legs.size(); ++leg) {
    while (taken < break_legs.size() && break_legs[taken] == leg) {
      stops.push_back(stop_for_break(itinerary, taken++));
    }
    stops.push_back(stop_after(itinerary, leg));
  }
  return stops;
}

/// Times every stop as early as a departure at `departure` allows.
void run_forward(const Itinerary& itinerary, Ticks departure, Timetable& stops) {
  OnTheRoad position{departure, 0};
  int leg = 0;
  for (Stop& stop : stops) {
    if (stop.kind == Kind::pause) {
      const OnTheRoad rested =
          required(after_break(itinerary, itinerary.vehicle.breaks[stop.index], position));
      stop.begin = rested.now - stop.stay;
      stop.arrival = std::min(stop.begin, position.arrival());
      position = rested;
      continue;
    }
    stop.arrival = stop.begin = position.arrival();
    if (stop.kind == Kind::end) return;
    if (stop.is_visit()) {
      stop.begin = itinerary.first_begin(itinerary.visits[stop.index], stop.arrival);
      if (stop.begin == kNever) refuse();
    }
    position = {stop.begin + stop.stay, itinerary.legs[leg++].drive};
  }
}

/// The last departure that still reaches the end when `stops` does.
Ticks latest_departure(const Itinerary& itinerary, const Timetable& stops) {
  OnTheRoad position{stops.back().arrival, itinerary.legs.back().drive};
  for (auto stop = stops.rbegin(); stop != stops.rend(); ++stop) {
    if (stop->kind == Kind::pause) {
      position = required(before_break(itinerary, itinerary.vehicle.breaks[stop->index], position));
    } else if (stop->is_visit()) {
      const Ticks begin = position.now - position.to_drive - stop->stay;
      position = {itinerary.last_begin(itinerary.visits[stop->index], begin),
                  itinerary.legs[stop->index].drive};
    }
  }
  return position.now - position.to_drive;
}

/// A part of a leg.
struct Stretch {
  bool is_rest = false;
  Ticks length = 0;
};

std::deque<Stretch> stretches(const RestRule& rule, Ticks worked, Ticks drive, int rests) {
  std::deque<Stretch> road;
  for (; rests > 0; --rests) {
    const Ticks driven = std::min(drive, rule.after - std::exchange(worked, 0));
    road.insert(road.end(), {{false, driven}, {true, rule.length}});
    drive -= driven;
  }
  road.push_back({false, drive});
  return road;
}

/// Goes on from the last stop until the road ends or it is `until`, and returns the time then.
Ticks follow(std::deque<Stretch>& road, Ticks until, Timetable& stops) {
  Ticks now = stops.back().begin + stops.back().stay;
  while (!road.empty() && now < until) {
    Stretch& stretch = road.front();
    const Ticks length = std::min(stretch.length, until - now);
    if (stretch.is_rest) stops.push_back({Kind::rest, 0, now, now, length});
    now += length;
    stretch.length -= length;
    if (stretch.length == 0) road.pop_front();
  }
  return now;
}

}  // namespace

Timetable make_timetable(const Itinerary& itinerary) {
  if (itinerary.is_timed) {
    const std::optional<Timing>& timing = itinerary.timing();
    if (!timing) refuse();
    const Placement& placement = timing->placement;
    return drive_between(
        itinerary,
        stops_in_order(itinerary, std::span(placement.break_legs).first(placement.breaks)),
        earliest_begins(itinerary.timing_rules(), *timing), placement);
  }
  Timetable stops = stops_in_order(itinerary, place_breaks(itinerary));
  const Ticks earliest = itinerary.first_departure();
  run_forward(itinerary, earliest, stops);
  const Ticks latest = latest_departure(itinerary, stops);
  if (latest > earliest) run_forward(itinerary, latest, stops);
  return stops;
}

Stop stop_after(const Itinerary& itinerary, int leg) {
  if (leg == itinerary.visits.size()) return {Kind::end, leg};
  const Visit& visit = itinerary.visits[leg];
  return {visit.task != nullptr ? Kind::task : Kind::reload, leg, 0, 0, itinerary.work(visit)};
}

Stop stop_for_break(const Itinerary& itinerary, int index) {
  return {Kind::pause, index, 0, 0, itinerary.ticks(itinerary.vehicle.breaks[index].service)};
}

Timetable drive_between(const Itinerary& itinerary, const Timetable& stops,
                        const std::vector<Ticks>& begins, const Placement& placement) {
  const Rest rest = itinerary.vehicle.rest.value_or(Rest{});
  const RestRule rule{itinerary.ticks(rest.service), itinerary.ticks(rest.after),
                      rest.driving_only};
  Timetable timed{{Kind::start, 0, begins[0], begins[0]}};
  Ticks worked = 0;
  for (int next = 1, leg = 0; next < stops.size(); ++leg) {
    const Ticks drive = itinerary.legs[leg].drive;
    const int rests = placement.rests_on(leg);
    std::deque<Stretch> road = stretches(rule, worked, drive, rests);
    bool paused = false;
    do {
      Stop stop = stops[next];
      stop.begin = begins[next++];
      stop.arrival = follow(road, stop.kind == Kind::pause ? stop.begin : kNever, timed);
      paused = paused || (stop.kind == Kind::pause && stop.stay >= rule.length);
      timed.push_back(stop);
    } while (timed.back().kind == Kind::pause);
    worked = rule.worked_after(worked, {drive, timed.back().stay}, rests, paused).value_or(0);
  }
  return timed;
}

Seconds printed_drive(const Itinerary& itinerary, const Timetable& timetable) {
  const Ticks second = itinerary.ticks_per_second;
  Seconds drive = 0;
  for (int index = 1; index < timetable.size(); ++index) {
    const Stop& previous = timetable[index - 1];
    drive += timetable[index].arrival / second - (previous.begin + previous.stay) / second;
  }
  return drive;
}

}  // namespace waypost::replay
