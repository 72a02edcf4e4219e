// A routing problem as its author stated it. docs/input.md and docs/dispatch.md give the meaning of
// every field.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "waypost/matrix.hpp"

namespace waypost {

using Id = std::uint64_t;
using Seconds = std::int64_t;  ///< 0 to kEndOfTime. Text formats scale their own unit: see Units.
using Amounts = std::vector<std::int64_t>;  ///< One entry a load dimension, each below 2^32.
using Skills = std::vector<std::uint32_t>;  ///< Sorted, with no repeats.

inline constexpr Seconds kEndOfTime = 4'294'967'295;
inline constexpr int kMaxBreaks = 16;      ///< For one vehicle.
inline constexpr int kMaxDimensions = 64;  ///< Of load.
inline constexpr int kMaxTasks = 4'000'000;
inline constexpr int kMaxVehicles = 4'000'000;
inline constexpr int kMaxWindows = 1000;  ///< For one task or break.
inline constexpr int kMaxPriority = 100;
inline constexpr int kMaxReloadPlaces = 15;  ///< For one vehicle.
inline constexpr int kMaxTimedBreaks = 4;    ///< For a vehicle whose timing has rules of its own.
inline constexpr int kMaxRests = 4;          ///< On one route.
inline constexpr int kMaxRides = 64;         ///< Shipments with a ride limit on one route.
inline constexpr int kMaxRelationSize = 1000;
inline constexpr int kMaxTasksWithLocks = 200'000;  ///< In a problem that has any lock.

/// Both ends are included.
struct TimeWindow {
  Seconds open = 0;
  Seconds close = kEndOfTime;

  bool operator==(const TimeWindow&) const = default;
};

/// Sorted and disjoint. None means always open.
using TimeWindows = std::vector<TimeWindow>;

struct Location {
  int place = 0;  ///< Row and column in the matrices.
  std::optional<Point> coordinates;
};

enum class TaskKind { job, pickup, delivery };

/// Lets a task begin after its last window has closed, at a price.
struct Lateness {
  Seconds most = kEndOfTime;  ///< kEndOfTime is no limit.
  std::int64_t per_hour = 3600;
};

/// One stop to make: a job, or one end of a shipment. A shipment's delivery directly follows its
/// pickup in Problem::tasks, and both carry the shipment's skills, priority, prize, vehicle and
/// ride limit.
struct Task {
  Id id = 0;
  TaskKind kind = TaskKind::job;
  Location location;
  std::string description;
  Seconds setup = 0;  ///< Skipped when the vehicle is already at this place.
  Seconds service = 0;
  std::map<std::string, Seconds> setup_per_type;
  std::map<std::string, Seconds> service_per_type;
  Amounts delivery;  ///< Unloaded here. A job's is aboard from the start.
  Amounts pickup;    ///< Loaded here. A job's stays aboard to the end.
  Skills skills;
  int priority = 0;
  TimeWindows windows;                   ///< When setup may begin.
  std::optional<Lateness> lateness;      ///< Only with windows.
  Seconds release = 0;                   ///< Of a job: its trip begins no earlier.
  std::optional<Seconds> max_ride_time;  ///< From leaving the pickup to beginning the delivery.
  std::optional<std::int64_t> prize;     ///< Makes it optional. A shipment's counts once.
  std::optional<int> vehicle;            ///< Into Problem::vehicles: the one that it is locked to.
  bool on_board = false;                 ///< Of a job: its delivery is already on `vehicle`.
};

/// A compulsory pause with no place. It may split a drive.
struct Break {
  Id id = 0;
  TimeWindows windows;  ///< When it may begin.
  Seconds service = 0;
  std::string description;
  std::optional<Amounts> max_load;
};

/// A break that is taken as often as needed to keep every stretch of work within `after`.
struct Rest {
  Id id = 0;
  Seconds service = 0;
  Seconds after = 0;          ///< Above 0.
  bool driving_only = false;  ///< Setup and service do not count as work.
  std::string description;
};

/// A place where a vehicle may end one trip and begin the next.
struct Reload {
  Id id = 0;
  Location location;
  Seconds service = 0;
  TimeWindows windows;  ///< When it may begin.
  std::string description;
};

struct VehicleCosts {
  std::int64_t fixed = 0;
  std::int64_t per_hour = 3600;
  std::int64_t per_task_hour = 0;
  std::int64_t per_km = 0;
  std::int64_t per_wait_hour = 0;
  std::int64_t per_overtime_hour = 0;
  std::int64_t per_moved_task = 0;  ///< For each task of its `steps` that another vehicle serves.
};

/// One entry of a route that the user supplies, as a warm start or for plan mode.
struct VehicleStep {
  enum class Kind { start, task, pause, end, reload, rest };

  Kind kind = Kind::task;
  int index = 0;  ///< Into Problem::tasks, Vehicle::breaks or Vehicle::reloads, by kind.
  std::optional<Seconds> service_at;
  std::optional<Seconds> service_after;
  std::optional<Seconds> service_before;
};

/// What a plan must keep of a vehicle's `steps`.
enum class Lock {
  none,
  vehicle,  ///< No other vehicle serves their tasks.
  order,    ///< They keep their order too. Other stops may come between them.
};

struct Vehicle {
  Id id = 0;
  std::optional<Location> start;  ///< Without one, the first leg is free.
  std::optional<Location> end;    ///< Without one, the last leg is free.
  int profile = 0;                ///< Into Problem::profiles.
  std::string description;
  std::string type;
  Amounts capacity;
  Skills skills;
  TimeWindow shift;
  std::vector<Break> breaks;  ///< In the order in which they are taken.
  VehicleCosts costs;
  double speed_factor = 1;
  std::optional<std::int64_t> max_tasks;
  std::optional<Seconds> max_travel_time;
  std::optional<std::int64_t> max_distance;
  std::vector<VehicleStep> steps;
  Lock lock = Lock::none;
  int locked_prefix = 0;      ///< The first so many tasks of `steps` precede all others, in order.
  Amounts initial_load;       ///< Aboard until the first reload or the end. Empty means none.
  bool load_at_start = true;  ///< Otherwise a delivery that is not on board needs a reload first.
  std::vector<Reload> reloads;
  std::optional<std::int64_t> max_reloads;
  std::optional<Seconds> max_span;        ///< From the departure to the arrival at the end.
  std::optional<Seconds> overtime_after;  ///< Of span.
  std::optional<Rest> rest;
};

/// A rule on those of some tasks that are served.
struct Relation {
  enum class Kind {
    same_route,
    in_order,          ///< On one route, in the order of `tasks`.
    different_routes,  ///< No two on one route.
    one_of,            ///< At most one.
  };

  Kind kind = Kind::same_route;
  /// Into Problem::tasks, with no repeats. Except under `in_order`, either end of a shipment
  /// stands for it, and only one is listed.
  std::vector<int> tasks;
};

/// A cost for uneven routes. The rates are for an hour, a kilometre or a task of the measure.
struct Balance {
  enum class Measure { work, duration, span, distance, tasks };

  Measure measure = Measure::work;
  std::int64_t longest = 0;
  std::int64_t spread = 0;  ///< The longest less the shortest. An unused vehicle measures 0.
};

/// The matrices of one way to travel. `distances` and `costs` may be empty. A leg that is kNoRoad
/// in any of the three cannot be driven.
struct Profile {
  std::string name = "car";
  Matrix durations;
  Matrix distances;
  Matrix costs;
};

/// How the problem's integers relate to the numbers in its file.
struct Units {
  /// Times, matrix entries and costs are the file's, multiplied by this.
  std::int64_t scale = 1;
  /// The file means real Euclidean distances. The search works on them rounded up, so that its
  /// plans hold either way; the checker and the printed cost use Metric::unrounded.
  bool unrounded = false;
};

enum class Objective {
  /// In strict order: more locked tasks, higher priority sum, more tasks without a prize, lower
  /// cost, fewer vehicles, less driving time, less distance.
  cost,
  /// The same, with fewer vehicles ahead of lower cost.
  fleet_first,
};

struct Problem {
  std::string name;
  int dimensions = 0;  ///< The length of every Amounts.
  std::vector<Task> tasks;
  std::vector<Vehicle> vehicles;
  std::vector<Profile> profiles;
  Objective objective = Objective::cost;
  Units units;
  /// Set for the text formats, whose nodes are the places: a node's number in the file is its
  /// place plus this. That number is a task's id, and names a depot.
  std::optional<int> first_node;
  /// The input gave the places itself, as `location_index`, so the output repeats them.
  bool places_given = true;
  std::vector<Relation> relations;
  Balance balance;
};

}  // namespace waypost
