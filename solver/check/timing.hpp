// The cheapest timing of a route, as docs/dispatch.md defines it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "waypost/check.hpp"

namespace waypost::replay {

/// Hundredths of a second, or millionths under Units::unrounded.
using Ticks = std::int64_t;

inline constexpr std::int64_t kHundredths = 100;

/// Later than any window closes, and small enough to be added to.
inline constexpr Ticks kNever = Ticks{1} << 60;

/// When a window closes that has no limit.
inline constexpr Ticks kForever = kNever - 1;

/// Both ends are included.
struct Interval {
  Ticks from = -kNever;
  Ticks to = kNever;
};

/// The parts of `windows` that lie inside `bounds`.
std::vector<Interval> within(std::vector<Interval> windows, const Interval& bounds);

/// A visit or the end, and the leg that leads to it.
struct TimedStop {
  Ticks drive = 0;
  Ticks work = 0;
  std::vector<Interval> windows;  ///< Sorted, and over by kForever. With none it cannot begin.
  std::uint32_t barred_breaks = 0;
  Ticks late_after = 0;
  std::int64_t late_rate = 0;
  int pickup = -1;  ///< The stop at which a limited ride to this one begins, or -1.
  Ticks max_ride = 0;
};

struct TimedBreak {
  std::vector<Interval> windows;  ///< As a stop's.
  Ticks length = 0;
  std::optional<int> leg;  ///< If it is not free to choose.
};

struct RestRule {
  Ticks length = 0;
  Ticks after = 0;
  bool driving_only = false;

  Ticks work_of(const TimedStop& stop) const { return stop.drive + (driving_only ? 0 : stop.work); }

  /// The work since the last rest once `stop` is done, or nothing if a stretch was too long.
  /// `paused`: the leg holds an ordinary break that is as long as a rest.
  std::optional<Ticks> worked_after(Ticks worked, const TimedStop& stop, int rests,
                                    bool paused) const;
};

struct TimingRules {
  Interval departure;
  std::vector<TimedStop> stops;    ///< The last one is the end.
  std::vector<TimedBreak> breaks;  ///< In order, and at most kMaxTimedBreaks.
  std::optional<RestRule> rest;
  Ticks max_span = kNever;
  Ticks overtime_after = kNever;
  std::int64_t overtime_rate = 0;
  std::int64_t wait_rate = 0;

  int rides() const;
  /// The part of the span that is not paid as waiting.
  Wide busy_time() const;
  /// Of overtime and waiting, in rates times ticks. `busy` is busy_time().
  Wide span_cost(Ticks span, Wide busy) const;
};

/// The legs that hold the breaks and the rests, in order.
struct Placement {
  std::array<int, kMaxTimedBreaks> break_legs{};
  std::array<int, kMaxRests> rest_legs{};
  int breaks = 0;
  int rests = 0;

  int rests_on(int leg) const;
};

struct Timing {
  Wide cost = 0;  ///< In rates times ticks.
  Ticks span = 0;
  Ticks departure = 0;
  Placement placement;
};

/// The least cost, then the shortest span, the earliest departure and the fewest rests.
std::optional<Timing> best_timing(const TimingRules& rules);

/// When the start, each break and stop, and the end begin, in the order in which they happen, if
/// each is as early as it can be.
std::vector<Ticks> earliest_begins(const TimingRules& rules, const Timing& timing);

}  // namespace waypost::replay
