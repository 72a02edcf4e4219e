// Recognising a problem that is one tour, and translating it to cities and back.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solver/search/backend/backend.hpp"
#include "solver/tour/cities/ring.hpp"

namespace waypost::tsp {

/// The type of the one usable vehicle, if it may serve every task in any order. What may still
/// rule a tour out is a missing road, or a limit on the whole: on driving, or on when work ends.
std::optional<int> sole_vehicle(const ProblemView& view);

/// The terminals come first, the end before the start if they are two, and then the tasks.
Cities make_cities(const ProblemView& view, const VehicleType& type, const Cutoff& cutoff);

/// `tasks` holds every task.
Ring ring_of(const Cities& cities, std::span<const int> tasks);
std::vector<int> tasks_of(const Cities& cities, const Ring& ring);

}  // namespace waypost::tsp
