// First tours.
#pragma once

#include "solver/search/backend/backend.hpp"
#include "solver/search/move/random.hpp"
#include "solver/tour/cities/ring.hpp"

namespace waypost::tsp {

/// For when there is no time for candidates. It takes linear time, and relies on close cities
/// having close numbers.
Ring hasty_tour(const Cities& cities);

/// Each city in turn takes its cheapest edge that closes no cycle, and the loose ends then do the
/// same among themselves. Each edge is passed over with a chance of `noise` percent. At the cutoff,
/// the paths so far are strung together as they come.
Ring greedy_tour(const Cities& cities, int noise, search::Random random, int threads,
                 const Cutoff& cutoff);

}  // namespace waypost::tsp
