// Choosing the edges that moves try.
#pragma once

#include "solver/search/backend/backend.hpp"
#include "solver/tour/cities/cities.hpp"
#include "solver/tour/crew.hpp"

namespace waypost::tsp {

/// Fills the lists and sets `open_cost`. False, with `cities` as it was, if the cutoff came first.
bool add_candidates(Cities& cities, Crew& crew, const Cutoff& cutoff);

/// For each city of `among`, `count` indices into it: its own, then from the nearest on. Those
/// that it cannot be joined to come last. None of the cities may be nowhere. The result means
/// nothing once the cutoff is reached.
std::vector<int> nearest_among(const Cities& cities, std::span<const int> among, int count,
                               int threads, const Cutoff& cutoff);

}  // namespace waypost::tsp
