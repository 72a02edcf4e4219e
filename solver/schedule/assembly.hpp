// Turning timetables into the figures that are printed.
#pragma once

#include <vector>

#include "solver/check/plan_rules.hpp"
#include "solver/schedule/timetable.hpp"
#include "waypost/schedule.hpp"

namespace waypost::replay {

class Assembly {
 public:
  explicit Assembly(const Facts& facts);

  /// `from_printed` selects the rounding of the cost: see printed_cost().
  ScheduledRoute& add(const Itinerary& itinerary, const Timetable& timetable, bool from_printed);

  /// Marks the steps that break a lock or a relation.
  void mark_ties();

  /// Adds up the routes, and lists the tasks that are on none.
  Schedule finish();

 private:
  const Facts& facts_;
  Schedule schedule_;
  Seating seating_;
  std::vector<Wide> measures_;
};

}  // namespace waypost::replay
