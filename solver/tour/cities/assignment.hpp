// Prices from the assignment problem, which says far more about a directed tour than nearness.
#pragma once

#include <cstdint>

#include "solver/search/backend/backend.hpp"
#include "solver/tour/cities/cities.hpp"

namespace waypost::tsp {

/// Gives each departure its own arrival at the least total cost, by shortest augmenting paths, and
/// sets `prices` and `matches` from that. The cities must be directed. After `most_reads` costs, or
/// at the cutoff, it leaves the rest unmatched; its prices hold all the same.
void add_assignment(Cities& cities, std::int64_t most_reads, const Cutoff& cutoff);

}  // namespace waypost::tsp
