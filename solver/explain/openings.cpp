#include "solver/explain/openings.hpp"

#include <array>
#include <utility>

namespace waypost::reasons {
namespace {

/// Nothing if there is no excess, and otherwise from 1 to 2.
double misfit_of(std::int64_t excess, std::int64_t scale) {
  return excess <= 0 ? 0 : 1 + static_cast<double>(excess) / static_cast<double>(excess + scale);
}

}  // namespace

Amounts loads_along(const Ties& ties, const Route& route) {
  const Problem& problem = ties.problem;
  const Vehicle& vehicle = problem.vehicles[route.vehicle];
  const std::size_t dimensions = problem.dimensions;
  const auto aboard = ties.on_board.find(route.vehicle);
  Amounts loads((route.tasks.size() + 2) * dimensions);
  for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
    std::int64_t collected = vehicle.initial_load.empty() ? 0 : vehicle.initial_load[dimension];
    std::int64_t load = collected + (aboard == ties.on_board.end() ? 0 : aboard->second[dimension]);
    const auto take_on = [&](const Task& task) {
      if (task.kind == TaskKind::job && !task.on_board) load += task.delivery[dimension];
    };
    each_of_trip(problem, route, 0, false, take_on);
    std::int64_t peak = load;
    each_stop(problem, route, [&](int position, const Task* task, const Reload* /*reload*/) {
      if (task == nullptr) {
        load -= std::exchange(collected, 0);
        each_of_trip(problem, route, position, true, take_on);
      } else {
        loads[position * dimensions + dimension] = load;
        load += task->pickup[dimension] - task->delivery[dimension];
        if (task->kind == TaskKind::job) collected += task->pickup[dimension];
      }
      peak = std::max(peak, load);
    });
    loads[route.tasks.size() * dimensions + dimension] = load;
    loads[(route.tasks.size() + 1) * dimensions + dimension] = peak;
  }
  return loads;
}

Screen::Screen(const Ties& ties, Route route, int number)
    : problem_(ties.problem),
      vehicle_(problem_.vehicles[route.vehicle]),
      durations_(problem_.profiles[vehicle_.profile].durations),
      route_(std::move(route)),
      number_(number),
      slowness_(slowness_of(vehicle_)),
      gaps_(route_.tasks.size() + 1) {
  Ticks now = kTicks * vehicle_.shift.open;
  int place = place_of(vehicle_.start);
  std::int64_t driven = 0;
  std::vector<Ticks> works(gaps_.size());  // From the beginning of a task to the next gap.
  const auto go = [&](int to) {
    const std::int64_t duration = entry(durations_, std::exchange(place, to), to);
    driven += duration;
    return duration;
  };
  each_stop(problem_, route_, [&](int position, const Task* task, const Reload* reload) {
    const int from = place;
    const std::int64_t duration = go(task ? task->location.place : reload->location.place);
    if (task != nullptr) gaps_[position] = {from, place, duration, now};
    now = opening(task ? task->windows : reload->windows, now + driving(duration, slowness_));
    const Ticks work = task ? work_of(*task, vehicle_, from != place) : kTicks * reload->service;
    now += work;
    if (task != nullptr) works[position] = work;
    if (reload != nullptr && position > 0) works[position - 1] += work + duration * slowness_;
  });
  const int last = place;
  const std::int64_t home = route_.tasks.empty() ? 0 : go(place_of(vehicle_.end));
  gaps_.back() = {last, place_of(vehicle_.end), home, now, closing(vehicle_.shift.close)};
  for (int gap = static_cast<int>(route_.tasks.size()) - 1; gap >= 0; --gap) {
    const Gap& next = gaps_[gap + 1];
    gaps_[gap].latest_arrival =
        std::min(closing(problem_.tasks[route_.tasks[gap]]),
                 next.latest_arrival - next.duration * slowness_ - works[gap]);
  }
  if (vehicle_.max_travel_time) {
    spare_driving_ = kTicks * *vehicle_.max_travel_time - driven * slowness_;
  }
  room_ = loads_along(ties, route_);
  for (std::size_t index = 0; index < room_.size(); ++index) {
    room_[index] = vehicle_.capacity[index % problem_.dimensions] - room_[index];
  }
}

Opening Screen::rate(const Task& task, int gap_index) const {
  constexpr double kNoWay = 100;
  const Gap& gap = gaps_[gap_index];
  const int place = task.location.place;
  const Ticks there = driving(entry(durations_, gap.from, place), slowness_);
  const Ticks onward = driving(entry(durations_, place, gap.to), slowness_);
  Opening found{.misfit = there == kFar || onward == kFar ? kNoWay : 0,
                .detour = there + onward - gap.duration * slowness_,
                .route = number_,
                .position = gap_index};
  const Ticks begin = opening(task.windows, gap.departure + there);
  const Ticks next = begin + work_of(task, vehicle_, gap.from != place) + onward;
  const Ticks scale = 1 + gaps_.back().departure - gaps_.front().departure;
  found.misfit += misfit_of(begin - closing(task), scale) +
                  misfit_of(next - gap.latest_arrival, scale) +
                  misfit_of(found.detour - spare_driving_, scale);
  return found;
}

void Screen::list(int index, std::vector<Opening>& openings) const {
  constexpr int kGapsWithAllPairs = 8;
  const Task& task = problem_.tasks[index];
  const int gaps = static_cast<int>(gaps_.size());
  const int dimensions = problem_.dimensions;
  double shared = gaps - 1 + visits_of(task) > vehicle_.max_tasks.value_or(kFar) ? 1 : 0;
  for (const std::uint32_t skill : task.skills) {
    shared += std::ranges::binary_search(vehicle_.skills, skill) ? 0 : 2;
  }

  // A job's delivery needs room since the start of its trip, and what is picked up needs it here.
  std::array<std::int64_t, kMaxDimensions> least_room;
  std::fill_n(least_room.begin(), dimensions, kFar);
  auto reload = route_.reloads.begin();
  const std::size_t first = openings.size();
  for (int gap = 0; gap < gaps; ++gap) {
    if (reload != route_.reloads.end() && reload->before == gap) {
      std::fill_n(least_room.begin(), dimensions, kFar);
      ++reload;
    }
    Opening& found = openings.emplace_back(rate(task, gap));
    found.misfit += shared;
    for (int dimension = 0; dimension < dimensions; ++dimension) {
      const std::int64_t room = room_[gap * dimensions + dimension];
      least_room[dimension] = std::min(least_room[dimension], room);
      const std::int64_t delivery = task.on_board ? 0 : task.delivery[dimension];
      const std::int64_t freed = task.delivery[dimension] - delivery;
      found.misfit += misfit_of(
          std::max(delivery - least_room[dimension], task.pickup[dimension] - freed - room),
          vehicle_.capacity[dimension]);
    }
  }
  if (task.kind == TaskKind::job) return;

  std::vector<Opening> later;  // Gaps for the delivery: all, or the best alone.
  for (int gap = gaps - 1; gap >= 0; --gap) {
    const Opening pickup = openings[first + gap];
    const auto pair_with = [&](const Opening& delivery) {
      return Opening{pickup.misfit + delivery.misfit, pickup.detour + delivery.detour, number_, gap,
                     delivery.position + 1};
    };
    const Opening here = rate(problem_.tasks[index + 1], gap);
    openings[first + gap] = pair_with(here);
    for (const Opening& delivery : later) openings.push_back(pair_with(delivery));
    if (later.empty() || gaps <= kGapsWithAllPairs) {
      later.push_back(here);
    } else {
      later.front() = std::min(later.front(), here);
    }
  }
}

}  // namespace waypost::reasons
