// Plan mode's times: the best for steps in the user's order, which may break rules.
#pragma once

#include <vector>

#include "solver/schedule/timetable.hpp"
#include "solver/support/cutoff.hpp"

namespace waypost::replay {

struct GivenTimes {
  Timetable timetable;
  /// For each stop but the rests: how far it begins past its nearest window, negative when early.
  std::vector<Ticks> misses;
  bool lacks_rests = false;  ///< No placement of rests keeps their rule, so there are none.
  bool hurried = false;      ///< The cutoff came first, so these times may not be the best.
};

/// `steps` has a task or a reload for each visit. Rests are placed anew, whether or not they are
/// listed. Throws StepsError if there are no times, and InputError if there are too many to try.
GivenTimes time_given_steps(const Itinerary& itinerary, const std::vector<VehicleStep>& steps,
                            const Cutoff& cutoff);

}  // namespace waypost::replay
