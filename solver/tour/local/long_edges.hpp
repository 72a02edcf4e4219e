// Putting clusters in a good order.
#pragma once

#include "solver/search/backend/backend.hpp"
#include "solver/search/move/random.hpp"
#include "solver/tour/cities/ring.hpp"
#include "solver/tour/crew.hpp"

namespace waypost::tsp {

/// Searches the edges that are clearly longer than those around them as a tour of their own.
/// Ordinary moves cannot: a candidate seldom leads to the very city at which the tour enters a
/// cluster. Returns the moves that it looked for.
std::int64_t reorder_long_edges(const Cities& cities, Ring& ring, search::Random& random,
                                Crew& crew, const Cutoff& cutoff);

}  // namespace waypost::tsp
