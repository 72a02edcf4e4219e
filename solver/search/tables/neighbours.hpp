// The nearest few of many things, for each of them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "solver/support/cutoff.hpp"
#include "waypost/metric.hpp"

namespace waypost::search {

// Both return `count` indices for each item: itself, then the others from the nearest on. Of two
// equally near, the one whose index is closer comes first, so that the lists of a crowd at one
// place do not all name the same few. `count` is at most the number of items. Both throw CutShort.

/// By a k-d tree, in O(n log n).
std::vector<int> nearest_points(std::span<const Point> points, int count, const Workers& workers);

/// `fill(item, distances)` writes the distance to every item.
std::vector<int> nearest_by_rows(int items, int count, const Workers& workers,
                                 const std::function<void(int, std::span<float>)>& fill);

}  // namespace waypost::search
