// What follows from a route's order alone, before any clock is set: legs, work, loads and sums.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "solver/check/facts.hpp"
#include "solver/check/timing.hpp"
#include "waypost/check.hpp"

namespace waypost::replay {

struct Leg {
  Ticks drive = 0;  ///< Scaled by the vehicle's speed, and cut off at kNever.
  double distance = 0;
  bool no_road = false;
  std::uint32_t barred_breaks = 0;  ///< Bit k: the load on this leg is above break k's max_load.
};

/// A stop at a task or at a reload.
struct Visit {
  const Task* task = nullptr;  ///< Exactly one of these two is set.
  const Reload* reload = nullptr;
  Seconds setup = 0;  ///< Zero where it is skipped.
  Seconds service = 0;
  Seconds release = 0;  ///< At a reload: the latest of its trip's.
  Amounts exchange;     ///< At a reload: what is loaded less what is unloaded.

  const Location& location() const { return task != nullptr ? task->location : reload->location; }
  const TimeWindows& windows() const { return task != nullptr ? task->windows : reload->windows; }
};

/// One sum for each matrix, not scaled by speed.
template <typename Number>
struct MatrixSums {
  Number duration = 0;
  Number distance = 0;
  Number cost = 0;
};

class Itinerary {
 public:
  /// The route's indices are in range, and its reloads in order.
  Itinerary(const Facts& facts, const Route& route);

  int vehicle_index() const { return static_cast<int>(&vehicle - problem.vehicles.data()); }
  int task_index(const Task& task) const { return static_cast<int>(&task - problem.tasks.data()); }

  Ticks ticks(Seconds seconds) const { return seconds * ticks_per_second; }

  /// A window that closes at kEndOfTime never closes.
  Ticks closing(const TimeWindow& window) const {
    return window.close == kEndOfTime ? kForever : ticks(window.close);
  }

  /// Setup and service together.
  Ticks work(const Visit& visit) const { return ticks(visit.setup + visit.service); }

  /// The first moment from `time` on that lies in a window, or kNever.
  Ticks first_open(const TimeWindows& windows, Ticks time) const;

  /// The last moment up to `time` that lies in a window, or -kNever.
  Ticks last_open(const TimeWindows& windows, Ticks time) const;

  /// The same two for beginning a visit, with its release and, going forward, its lateness.
  Ticks first_begin(const Visit& visit, Ticks time) const;
  Ticks last_begin(const Visit& visit, Ticks time) const;

  /// The last moment at which the visit may begin, however late.
  Ticks ceiling(const Visit& visit) const;
  Ticks first_departure() const { return ticks(std::max(vehicle.shift.open, release)); }

  /// Never empty. A visit's last one runs to its ceiling.
  std::vector<Interval> intervals(const TimeWindows& windows) const;
  std::vector<Interval> intervals(const Visit& visit) const;

  /// All that decides the route's timing.
  TimingRules timing_rules() const;
  /// Of a timed vehicle, if it has any. It is worked out once, so not for several threads.
  const std::optional<Timing>& timing() const;

  const Facts& facts;
  const Problem& problem;
  const Vehicle& vehicle;
  Ticks ticks_per_second;
  std::int64_t slowness;  ///< Hundredths of a second driven for each second in the matrix.
  std::vector<Visit> visits;
  std::vector<Leg> legs;  ///< Leg i leads to visit i, and the last one to the end.
  Amounts first_load;
  MatrixSums<std::int64_t> whole;  ///< Of the integer entries.
  MatrixSums<double> real;         ///< The same, but unrounded under Units::unrounded.
  Wide drive = 0;                  ///< In ticks.
  std::int64_t setup = 0;          ///< In seconds.
  std::int64_t service = 0;        ///< In seconds, without the breaks.
  std::int64_t priority = 0;
  Seconds release = 0;  ///< The latest of the first trip's.
  int reloads = 0;
  int moved = 0;
  std::int64_t move_cost = 0;
  bool is_timed;

 private:
  mutable std::optional<Timing> timing_;
  mutable bool knows_timing_ = false;
};

/// A vehicle part-way along a leg.
struct OnTheRoad {
  Ticks now = 0;
  Ticks to_drive = 0;

  Ticks arrival() const { return now + to_drive; }
};

/// Takes `pause` as early as it can be taken, and drives until then. Nothing if it has closed.
std::optional<OnTheRoad> after_break(const Itinerary& itinerary, const Break& pause,
                                     OnTheRoad position);

/// Changes `load` to what is aboard after `visit`.
void serve(const Visit& visit, Amounts& load);

/// The first dimension in which `load` is above `limit`.
std::optional<int> excess_dimension(const Amounts& load, const Amounts& limit);

}  // namespace waypost::replay
