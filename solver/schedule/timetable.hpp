// Setting the clock on a route: where its breaks go, and when each stop is reached.
#pragma once

#include <vector>

#include "solver/check/itinerary.hpp"

namespace waypost::replay {

struct Stop {
  VehicleStep::Kind kind = VehicleStep::Kind::task;
  int index =
      0;  ///< Into Itinerary::visits for a task or a reload, into Vehicle::breaks for a pause.
  Ticks arrival = 0;
  Ticks begin = 0;  ///< After any waiting.
  Ticks stay = 0;   ///< From the beginning. A break may cut a rest into two stops.

  bool is_visit() const {
    return kind == VehicleStep::Kind::task || kind == VehicleStep::Kind::reload;
  }
};

/// The start, then visits, breaks and rests in the order in which they happen, then the end.
using Timetable = std::vector<Stop>;

/// Places the breaks, finds the earliest finish for that placement and the latest departure that
/// keeps it, and then does everything as early as possible. A timed vehicle gets its cheapest
/// timing instead. The route must be feasible in time.
Timetable make_timetable(const Itinerary& itinerary);

/// The stop at the end of `leg`, and the stop for a break, both without their times.
Stop stop_after(const Itinerary& itinerary, int leg);
Stop stop_for_break(const Itinerary& itinerary, int index);

/// Gives the stops these beginnings, and drives as much of each leg as it can before each break.
/// Adds the rests of `placement`, each where its stretch of work is full, or else on arriving.
Timetable drive_between(const Itinerary& itinerary, const Timetable& stops,
                        const std::vector<Ticks>& begins, const Placement& placement);

/// The driving time that a reader gets from the timetable with its times floored to seconds.
Seconds printed_drive(const Itinerary& itinerary, const Timetable& timetable);

}  // namespace waypost::replay
