// The best times for stops in a fixed order, when windows may be missed at a price.
#pragma once

#include <optional>
#include <vector>

#include "solver/check/itinerary.hpp"
#include "solver/support/cutoff.hpp"

namespace waypost::replay {

/// The most that one route's drives and stays may add up to.
inline constexpr Ticks kMaxSoftSpan = Ticks{1} << 53;

struct SoftStop {
  bool is_break = false;  ///< A break may begin anywhere along the leg that it is on.
  Ticks drive = 0;        ///< The whole leg that ends here. Zero for a break and for the start.
  Ticks stay = 0;
  std::vector<Interval> windows;  ///< Sorted. Beginning outside costs the way to the nearest.
  Interval bounds;                ///< The stop must begin within these.
};

/// How far `time` is past the nearest window: negative when early, and zero inside one.
Ticks miss(const std::vector<Interval>& windows, Ticks time);

/// The number of table cells that best_begins() fills.
double soft_times_work(const std::vector<SoftStop>& stops);

/// When each stop begins: least total miss, then shortest span, then earliest, and never before 0.
/// Nothing if the bounds cannot be met. The first and last stops are not breaks. Throws CutShort.
std::optional<std::vector<Ticks>> best_begins(const std::vector<SoftStop>& stops,
                                              const Cutoff& cutoff = {});

/// In linear time: each stop waits for its next window, as far as the later bounds allow. It finds
/// times whenever best_begins() does.
std::optional<std::vector<Ticks>> prompt_begins(const std::vector<SoftStop>& stops);

}  // namespace waypost::replay
