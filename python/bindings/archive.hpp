// Problems and reports as bytes, for pickle.
#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <type_traits>

#include "waypost/io.hpp"

namespace waypost::python {

/// Copies values to its bytes, or from them. One listing of each type's members serves both ways.
class Archive {
  static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8);

 public:
  template <class T>
  static std::string pack(T& value) {
    Archive archive;
    archive.whole(value);
    return std::move(archive.written_);
  }

  template <class T>
  static T unpack(std::string_view bytes) {
    Archive archive;
    archive.unread_ = bytes;
    archive.reads_ = true;
    T value;
    archive.whole(value);
    return value;
  }

  template <class... Values>
  void operator()(Values&... values) {
    (pass(values), ...);
  }

 private:
  template <class T>
  void whole(T& value) {
    std::string version = WAYPOST_VERSION;
    pass(version);
    if (version != WAYPOST_VERSION) throw InputError("the pickle is of another version of Waypost");
    pass(value);
  }

  void require(std::size_t bytes) const {
    if (reads_ && bytes > unread_.size()) throw InputError("the pickle is cut short");
  }

  void bytes(void* first, std::size_t count) {
    if (count == 0) return;
    if (!reads_) return void(written_.append(static_cast<const char*>(first), count));
    require(count);
    std::memcpy(first, unread_.data(), count);
    unread_.remove_prefix(count);
  }

  /// Passes a copy, and returns the value that it has on the far side.
  template <class T>
  T passed(T value) {
    pass(value);
    return value;
  }

  template <class T>
  void pass(T& value) {
    if constexpr (std::is_scalar_v<T> || std::is_same_v<T, std::chrono::milliseconds>) {
      bytes(&value, sizeof value);
    } else if constexpr (std::is_aggregate_v<T>) {
      members(*this, value);
    } else {  // A string or a vector.
      const std::size_t size = passed(value.size());
      require(size);
      value.resize(size);
      if constexpr (std::is_scalar_v<typename T::value_type>) {
        bytes(value.data(), size * sizeof value[0]);
      } else {
        for (auto& item : value) pass(item);
      }
    }
  }

  template <class T>
  void pass(std::optional<T>& value) {
    if (passed(value.has_value())) pass(value ? *value : value.emplace());
  }

  void pass(std::map<std::string, Seconds>& map) {
    auto entry = map.begin();
    for (std::size_t left = passed(map.size()); left > 0; --left) {
      pass(map[passed(reads_ ? std::string() : entry++->first)]);
    }
  }

  void pass(Matrix& matrix) {
    const std::size_t size = passed(matrix.size());
    if (passed(matrix.points() != nullptr)) {
      std::vector<Point> points =
          passed(std::vector(matrix.points(), matrix.points() + matrix.size()));
      const Metric metric = passed(matrix.metric());
      if (reads_) matrix = Matrix(std::move(points), metric);
    } else if (size > 0) {
      const std::size_t count = size * size * sizeof(std::uint32_t);
      if (!reads_) return bytes(const_cast<std::uint32_t*>(matrix.cells()), count);
      require(count);
      std::vector<std::uint32_t> cells(size * size);
      bytes(cells.data(), count);
      matrix = Matrix(static_cast<int>(size), std::move(cells));
    }
  }

  bool reads_ = false;
  std::string written_;
  std::string_view unread_;
};

// This does not compile once the type has gained or lost a member.
#define WAYPOST_MEMBERS(Type, ...)                                                           \
  inline void members(Archive& archive, Type& it) { /* NOLINT(bugprone-macro-parentheses) */ \
    auto& [__VA_ARGS__] = it;                                                                \
    archive(__VA_ARGS__);                                                                    \
  }

WAYPOST_MEMBERS(Point, x, y)
WAYPOST_MEMBERS(Metric, rounding, scale)
WAYPOST_MEMBERS(TimeWindow, open, close)
WAYPOST_MEMBERS(Location, place, coordinates)
WAYPOST_MEMBERS(Lateness, most, per_hour)
WAYPOST_MEMBERS(Task, id, kind, location, description, setup, service, setup_per_type,
                service_per_type, delivery, pickup, skills, priority, windows, lateness, release,
                max_ride_time, prize, vehicle, on_board)
WAYPOST_MEMBERS(Break, id, windows, service, description, max_load)
WAYPOST_MEMBERS(Rest, id, service, after, driving_only, description)
WAYPOST_MEMBERS(Reload, id, location, service, windows, description)
WAYPOST_MEMBERS(VehicleCosts, fixed, hour, task_hour, km, wait_hour, overtime_hour, moved_task)
WAYPOST_MEMBERS(VehicleStep, kind, index, at, after, before)
WAYPOST_MEMBERS(Vehicle, id, start, end, profile, description, type, capacity, skills, shift,
                breaks, costs, speed_factor, max_tasks, max_travel_time, max_distance, steps, lock,
                locked_prefix, initial_load, load_at_start, reloads, max_reloads, max_span,
                overtime_after, rest)
WAYPOST_MEMBERS(Relation, kind, tasks)
WAYPOST_MEMBERS(Balance, measure, longest, spread)
WAYPOST_MEMBERS(Profile, name, durations, distances, costs)
WAYPOST_MEMBERS(Units, scale, unrounded)
WAYPOST_MEMBERS(Problem, name, dimensions, tasks, vehicles, profiles, objective, units, first_node,
                places_given, relations, balance)

WAYPOST_MEMBERS(ReloadStop, before, reload)
WAYPOST_MEMBERS(Route, vehicle, tasks, reloads)
WAYPOST_MEMBERS(Plan, routes)
WAYPOST_MEMBERS(Repair, task, vehicle, new_vehicle, text)
WAYPOST_MEMBERS(Solution, plan, device, note, moves, seconds, optimal, method, lower_bound, repairs)
WAYPOST_MEMBERS(Breaches, causes, lead_time, delay)
WAYPOST_MEMBERS(ScheduledStep, kind, index, arrival, waiting_time, setup, service, duration,
                distance, breaches, lateness, ride_time)
WAYPOST_MEMBERS(Totals, cost, setup, service, duration, waiting_time, distance, priority, delivery,
                pickup, breaches, span, overtime, lateness, time_cost, reloads, moved, move_cost)
WAYPOST_MEMBERS(ScheduledRoute, vehicle, start, end, steps, loads, totals, geometry)
WAYPOST_MEMBERS(Schedule, routes, unassigned, totals, lost_prizes, balance_cost, hurried_routes)
WAYPOST_MEMBERS(ComputingTimes, loading, solving, routing)
WAYPOST_MEMBERS(Milestone, seconds, cost, routes, unassigned)
WAYPOST_MEMBERS(Change, kind, vehicle, task, index, from, to, text)
WAYPOST_MEMBERS(Reason, task, code, text, proven, changes, vehicle, position, delivery, reloads)
WAYPOST_MEMBERS(Report, solution, schedule, times, warnings, history, reasons, reasons_cut_short)

#undef WAYPOST_MEMBERS

}  // namespace waypost::python
