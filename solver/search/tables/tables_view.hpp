// Lookup tables that the search derives from a problem, as either device sees them.
#pragma once

#include <cstdint>

#include "solver/view/view.hpp"

namespace waypost::search {

/// How much of the model a search has to carry. The first two are the fast tiers: 32-bit numbers,
/// one matrix between nodes, and one load.
enum class Tier { capacity, windows, general };

inline constexpr std::int32_t kLongestFastLeg = 1 << 26;
inline constexpr std::int32_t kFastNoRoad = 1 << 28;
inline constexpr std::int32_t kFastHorizon = 1 << 29;
inline constexpr std::int32_t kLargestFastLoad = 1 << 30;

inline constexpr int kLongestRamp = 100;

/// Times are in seconds, counted from an origin that keeps them within kFastHorizon.
struct alignas(16) FastTask {
  std::int32_t demand;
  std::int32_t open;
  std::int32_t close;
  std::int32_t work;
};

struct alignas(8) FastType {
  std::int32_t rate;  ///< The cost of one unit of a leg.
  std::int32_t capacity;
  std::int32_t open;
  std::int32_t close;
};

/// What a vehicle type adds to its FastType in a problem with dispatch rules.
struct TripType {
  std::int32_t max_span;
  int reload;  ///< The node of its only place to reload.
  int max_reloads;
};

/// The least cost and driving time of a vehicle type for one unit of the general tier's guide.
struct GuideRates {
  static constexpr int kBits = 8;  ///< Both have this many bits of fraction.

  Cost cost;
  Time ticks;

  WAYPOST_SHARED Cost least_cost(std::int64_t guide) const { return cost * guide >> kBits; }
  WAYPOST_SHARED Time least_time(std::int64_t guide) const { return ticks * guide >> kBits; }
};

/// The ways to sort removed jobs before putting them back.
enum Order { heaviest, farthest, nearest, tightest, earliest, latest, kOrders };

struct TablesView {
  int neighbour_count = 0;
  /// By task: itself, then the others from the nearest on. A second table may follow, in which
  /// tasks whose windows do not go together count as farther apart.
  Span<int> neighbours;
  Span<std::uint16_t> order_keys;  ///< By Order, then task. The highest goes first.
  Span<float> usual_lengths;       ///< By type: roughly how many tasks fill it, up to kLongestRamp.
  bool has_priorities = false;

  Span<FastTask> tasks;  ///< By node. This and the next are for the fast tiers.
  Span<FastType> types;
  Span<TripType> trip_types;
  Span<std::int32_t> releases;  ///< By node. Empty without reloads and releases.
  bool has_spans = false;
  Span<GuideRates> guide_rates;  ///< By type, for the general tier.

  // A fast tier's legs or the general tier's guide: stored, or else computed from points.
  Span<std::int32_t> legs_from;  ///< Row r holds the legs from node r.
  Span<std::int32_t> legs_to;    ///< Row r holds the legs to it: the same array, if symmetric.
  Span<Point> points;
  Metric metric;
};

}  // namespace waypost::search
