#include "solver/explain/obstacles.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace waypost::reasons {
namespace {

constexpr double kReads = 2.5e7;          // Of matrices, in all.
constexpr double kSecondsForReads = 0.5;  // With less time, there are fewer.

}  // namespace

Obstacles::Obstacles(const Ties& ties, const ExplainOptions& options)
    : ties_(ties),
      problem_(ties.problem),
      options_(options),
      visitors_(problem_.profiles.front().durations.size()),
      reads_left_(kReads * share_left(options, kSecondsForReads)) {
  for (const Task& task : problem_.tasks) ++visitors_[task.location.place];
  for (const Vehicle& vehicle : problem_.vehicles) {
    if (vehicle.start) ++visitors_[vehicle.start->place];
    if (vehicle.end) ++visitors_[vehicle.end->place];
    for (const Reload& reload : vehicle.reloads) ++visitors_[reload.location.place];
  }
  for (int place = 0; place < std::ssize(visitors_); ++place) {
    if (visitors_[place] > 0) places_.push_back(place);
  }
}

std::optional<ReasonCode> Obstacles::find(int vehicle_index, int task, bool travel) {
  const Vehicle& vehicle = problem_.vehicles[vehicle_index];
  const Task& first = problem_.tasks[task];
  if (!std::ranges::includes(vehicle.skills, first.skills)) return ReasonCode::skills;
  if (const auto obstacle = find_in_loads(vehicle_index, first)) return obstacle;
  if (vehicle.max_tasks.value_or(kFar) < visits_of(first)) return ReasonCode::max_tasks;
  const auto at_once = find_in_times(vehicle, task, {});
  if (at_once || !travel) return at_once;

  const auto sum = [](const auto& legs) { return legs[0] + legs[1] + legs[2]; };
  const auto durations = least_legs(vehicle, &Profile::durations, task);
  if (sum(durations) >= kFar) return ReasonCode::no_road;
  if (vehicle.max_travel_time &&
      driving(sum(durations), slowness_of(vehicle)) > kTicks * *vehicle.max_travel_time) {
    return ReasonCode::max_travel_time;
  }
  if (const auto obstacle = find_in_times(vehicle, task, durations)) return obstacle;
  if (vehicle.max_distance &&
      sum(least_legs(vehicle, &Profile::distances, task)) > *vehicle.max_distance) {
    return ReasonCode::max_distance;
  }
  return {};
}

std::optional<ReasonCode> Obstacles::find_in_loads(int vehicle_index, const Task& task) const {
  const Vehicle& vehicle = problem_.vehicles[vehicle_index];
  const bool reloads = !vehicle.reloads.empty() && vehicle.max_reloads != 0;
  for (int dimension = 0; dimension < problem_.dimensions; ++dimension) {
    const std::int64_t kept =
        reloads || vehicle.initial_load.empty() ? 0 : vehicle.initial_load[dimension];
    const std::int64_t delivery = task.delivery[dimension];
    if (kept + std::max(delivery, task.pickup[dimension]) > vehicle.capacity[dimension]) {
      return ReasonCode::capacity;
    }
    if (delivery > 0 && !task.on_board && !vehicle.load_at_start && !reloads) {
      return ReasonCode::reload;
    }
  }
  return {};
}

std::optional<ReasonCode> Obstacles::find_in_times(
    const Vehicle& vehicle, int task, const std::array<std::int64_t, 3>& durations) const {
  const Ticks slowness = slowness_of(vehicle);
  const Task& first = problem_.tasks[task];
  // A reload may lie anywhere on the way, so a release holds up only what follows the arrival.
  Ticks now = kTicks * vehicle.shift.open;
  if (vehicle.reloads.empty()) now = std::max(now, kTicks * first.release);
  Ticks busy = 0;
  for (int visit = 0; visit < visits_of(first); ++visit) {
    const Task& stop = problem_.tasks[task + visit];
    const Ticks drive = driving(durations[visit], slowness);
    now = opening(stop.windows, std::max(now + drive, kTicks * stop.release));
    if (std::min(now, kFar) > closing(stop)) return ReasonCode::time_window;
    const Ticks work = work_of(stop, vehicle, visitors_[stop.location.place] == 1);
    now += work;
    busy += drive + work;
  }
  const Ticks home = driving(durations[2], slowness);
  const Ticks shift_end = closing(vehicle.shift.close);
  if (std::min(now + home, kFar) > shift_end) return ReasonCode::shift;
  busy += home;
  for (const Break& pause : vehicle.breaks) busy += kTicks * pause.service;
  if (std::min(kTicks * vehicle.shift.open + busy, kFar) > shift_end) return ReasonCode::breaks;
  if (vehicle.max_span && busy > kTicks * *vehicle.max_span) return ReasonCode::max_span;
  if (first.max_ride_time && driving(durations[1], slowness) > kTicks * *first.max_ride_time) {
    return ReasonCode::max_ride_time;
  }
  return {};
}

std::array<std::int64_t, 3> Obstacles::least_legs(const Vehicle& vehicle, Matrix Profile::*matrix,
                                                  int task) {
  const int first = problem_.tasks[task].location.place;
  const int last = problem_.tasks[task + visits_of(problem_.tasks[task]) - 1].location.place;
  return {least_sum(vehicle.profile, matrix, Way::outward, place_of(vehicle.start), first),
          least_sum(vehicle.profile, matrix, Way::outward, first, last),
          least_sum(vehicle.profile, matrix, Way::homeward, place_of(vehicle.end), last)};
}

bool Obstacles::afford(double reads) {
  if (reads > reads_left_ || is_late(options_)) return false;
  reads_left_ -= reads;
  return true;
}

std::int64_t Obstacles::least_sum(int profile_index, Matrix Profile::*matrix, Way way, int origin,
                                  int place) {
  if (origin == kNoPlace || origin == place) return 0;
  const Profile& profile = problem_.profiles[profile_index];
  const auto places = static_cast<double>(places_.size());
  const std::tuple key{profile_index, matrix == &Profile::durations, way, origin};
  auto known = paths_.find(key);
  if (known == paths_.end() && afford(places * places / 2)) {
    known = paths_.emplace(key, shortest_paths(profile, profile.*matrix, way, origin)).first;
  }
  if (known != paths_.end()) {
    return known->second[std::ranges::lower_bound(places_, place) - places_.begin()];
  }
  // Any path has a leg between the place and another.
  if (!afford(places)) return 0;
  std::int64_t least = kFar;
  for (const int other : places_) {
    if (other == place) continue;
    least = std::min(least, least_leg(profile, profile.*matrix, way, other, place));
  }
  return least;
}

std::int64_t Obstacles::least_leg(const Profile& profile, const Matrix& matrix, Way way, int near,
                                  int far) const {
  const auto [from, to] = way == Way::outward ? std::pair(near, far) : std::pair(far, near);
  for (const Matrix* any : {&profile.durations, &profile.distances, &profile.costs}) {
    if (any->cells() != nullptr && (*any)(from, to) == kNoRoad) return kFar;
  }
  const std::int64_t rounding = problem_.units.unrounded ? 1 : 0;
  return std::max<std::int64_t>(entry(matrix, from, to) - rounding, 0);
}

/// Dijkstra's method. If the deadline ends it, the places that are left get the frontier's sum.
Obstacles::Sums Obstacles::shortest_paths(const Profile& profile, const Matrix& matrix, Way way,
                                          int origin) const {
  Sums sums(places_.size(), kFar);
  std::vector<int> open(places_.size());
  std::iota(open.begin(), open.end(), 0);
  int nearest = static_cast<int>(std::ranges::lower_bound(places_, origin) - places_.begin());
  sums[nearest] = 0;
  while (nearest >= 0) {
    const int settled = std::exchange(nearest, -1);
    std::erase(open, settled);
    const bool gives_up = is_late(options_);
    std::int64_t least = kFar;
    for (const int other : open) {
      const std::int64_t leg =
          gives_up ? 0 : least_leg(profile, matrix, way, places_[settled], places_[other]);
      sums[other] = std::min(sums[other], sums[settled] + leg);
      if (sums[other] < least && !gives_up) least = sums[nearest = other];
    }
  }
  return sums;
}

}  // namespace waypost::reasons
