// What the parts of an explanation share: plain readings of a problem, and its locks and relations.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <vector>

#include "waypost/explain.hpp"

namespace waypost::reasons {

using Ticks = std::int64_t;  ///< Hundredths of a second.

inline constexpr Ticks kTicks = 100;
inline constexpr std::int64_t kFar = std::int64_t{1} << 58;  ///< A few of these can be added up.
inline constexpr int kNoPlace = -1;

inline bool is_late(const ExplainOptions& options) {
  return options.deadline && std::chrono::steady_clock::now() >= *options.deadline;
}

/// The share of `seconds` that is left until the deadline, at most 1.
inline double share_left(const ExplainOptions& options, double seconds) {
  if (!options.deadline) return 1;
  const std::chrono::duration<double> left = *options.deadline - std::chrono::steady_clock::now();
  return std::clamp(left.count() / seconds, 0.0, 1.0);
}

inline int place_of(const std::optional<Location>& location) {
  return location ? location->place : kNoPlace;
}

/// The visits of the job or shipment that begins with `task`.
inline int visits_of(const Task& task) { return task.kind == TaskKind::job ? 1 : 2; }

inline Ticks slowness_of(const Vehicle& vehicle) {
  return std::llround(kTicks / vehicle.speed_factor);
}

inline Seconds for_vehicle(const std::map<std::string, Seconds>& per_type, const Vehicle& vehicle,
                           Seconds plain) {
  const auto found = per_type.find(vehicle.type);
  return found == per_type.end() ? plain : found->second;
}

inline Ticks work_of(const Task& task, const Vehicle& vehicle, bool with_setup) {
  return kTicks * (for_vehicle(task.service_per_type, vehicle, task.service) +
                   (with_setup ? for_vehicle(task.setup_per_type, vehicle, task.setup) : 0));
}

inline Ticks closing(Seconds close) { return close >= kEndOfTime ? kFar : kTicks * close; }

/// The last moment at which the task may begin.
inline Ticks closing(const Task& task) {
  if (task.windows.empty()) return kFar;
  return closing(task.windows.back().close + (task.lateness ? task.lateness->most : 0));
}

/// The first moment from `time` on that is in a window, or `time` if all have closed.
inline Ticks opening(const TimeWindows& windows, Ticks time) {
  const auto found = std::ranges::partition_point(
      windows, [&](const TimeWindow& window) { return closing(window.close) < time; });
  return found == windows.end() ? time : std::max(time, kTicks * found->open);
}

/// kFar if there is no road.
inline std::int64_t entry(const Matrix& matrix, int from, int to) {
  if (from == kNoPlace || to == kNoPlace || matrix.empty()) return 0;
  const std::uint32_t value = matrix(from, to);
  return value == kNoRoad ? kFar : value;
}

inline Ticks driving(std::int64_t duration, Ticks slowness) {
  return duration >= kFar / slowness ? kFar : duration * slowness;
}

/// What ties tasks to vehicles and to each other.
struct Ties {
  Ties(const Problem& problem, const Plan& plan);

  /// The relations that `route` breaks by holding the order that begins at `task`, in rising order.
  std::vector<int> broken_relations(const Route& route, int task) const;
  /// Whether the route keeps its vehicle's locked order and prefix.
  bool keeps_order(const Route& route) const;

  const Problem& problem;
  std::vector<int> served_by;  ///< By task: a vehicle, or -1. So is the next.
  std::vector<int> locked_to;
  std::vector<int> rank;  ///< By task: its index among its vehicle's steps, or -1.
  std::vector<std::vector<int>> relations;  ///< By task. Empty if the problem has none.
  std::map<int, Amounts> on_board;          ///< By vehicle.
};

}  // namespace waypost::reasons
