#include "solver/schedule/pace.hpp"

#include <algorithm>

#include "solver/model/dispatch.hpp"

namespace waypost {

double seconds_to_replay(const Problem& problem) {
  constexpr double kPerTask = 4e-7;
  constexpr double kPerTimedTask = 1.6e-6;
  constexpr double kPerLoad = 1e-8;
  const bool timed =
      times_every_vehicle(problem) || std::ranges::any_of(problem.vehicles, has_own_timing);
  return static_cast<double>(problem.tasks.size()) *
         ((timed ? kPerTimedTask : kPerTask) + kPerLoad * problem.dimensions);
}

}  // namespace waypost
