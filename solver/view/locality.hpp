// Ordering places so that close ones get close numbers, which keeps matrix reads in cache.
#pragma once

#include <vector>

#include "solver/support/cutoff.hpp"
#include "solver/view/view.hpp"

namespace waypost {

/// A permutation of the indices of `places`. It needs distances only, and O(n log n) of them.
std::vector<int> locality_order(const MatrixView& matrix, const std::vector<int>& places,
                                const Cutoff& cutoff);

}  // namespace waypost
