#include "solver/check/itinerary.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "solver/model/fetch_ahead.hpp"

namespace waypost::replay {
namespace {

constexpr Ticks kMillionths = 1'000'000;

Seconds for_type(const std::map<std::string, Seconds>& per_type, const Vehicle& vehicle,
                 Seconds plain) {
  const auto found = per_type.find(vehicle.type);
  return found == per_type.end() ? plain : found->second;
}

void add_leg(Itinerary& itinerary, const Location* from, const Location* to) {
  Leg& leg = itinerary.legs.emplace_back();
  if (from == nullptr || to == nullptr) return;

  const auto add = [&](const Matrix& matrix, std::int64_t& whole_sum, double& real_sum) {
    if (matrix.empty()) return 0.0;
    const std::uint32_t entry = matrix(from->place, to->place);
    const Point* points = itinerary.problem.units.unrounded ? matrix.points() : nullptr;
    const double value =
        points ? matrix.metric().unrounded(points[from->place], points[to->place]) : entry;
    leg.no_road |= entry == kNoRoad;
    whole_sum += entry;
    real_sum += value;
    return value;
  };
  const Profile& profile = itinerary.problem.profiles[itinerary.vehicle.profile];
  const double duration = add(profile.durations, itinerary.whole.duration, itinerary.real.duration);
  leg.distance = add(profile.distances, itinerary.whole.distance, itinerary.real.distance);
  add(profile.costs, itinerary.whole.cost, itinerary.real.cost);

  const Ticks per_hundredth = itinerary.ticks_per_second / kHundredths;
  const Wide drive = Wide{static_cast<Ticks>(duration * per_hundredth)} * itinerary.slowness;
  itinerary.drive += drive;
  leg.drive = static_cast<Ticks>(std::min<Wide>(drive, kNever));
}

/// Gives the start and each reload the loads and the release of the trip that it begins.
void load_trips(Itinerary& itinerary) {
  Amounts* loaded = &itinerary.first_load;
  Seconds* release = &itinerary.release;
  Amounts collected = itinerary.vehicle.initial_load;
  if (itinerary.reloads > 0) collected.resize(itinerary.problem.dimensions);
  for (Visit& visit : itinerary.visits) {
    if (visit.reload != nullptr) {
      for (std::int64_t& amount : collected) visit.exchange.push_back(-std::exchange(amount, 0));
      loaded = &visit.exchange;
      release = &visit.release;
      continue;
    }
    const Task& task = *visit.task;
    if (task.kind != TaskKind::job) continue;
    *release = std::max(*release, task.release);
    for (int d = 0; d < collected.size(); ++d) collected[d] += task.pickup[d];
    if (task.on_board && task.vehicle == itinerary.vehicle_index()) continue;
    for (int d = 0; d < task.delivery.size(); ++d) (*loaded)[d] += task.delivery[d];
  }
}

void bar_breaks_by_load(Itinerary& itinerary) {
  const std::vector<Break>& breaks = itinerary.vehicle.breaks;
  Amounts load = itinerary.first_load;
  for (int leg = 0; leg < itinerary.legs.size(); ++leg) {
    if (leg > 0) serve(itinerary.visits[leg - 1], load);
    for (int index = 0; index < breaks.size(); ++index) {
      const std::optional<Amounts>& limit = breaks[index].max_load;
      if (limit && excess_dimension(load, *limit)) itinerary.legs[leg].barred_breaks |= 1U << index;
    }
  }
}

}  // namespace

Itinerary::Itinerary(const Facts& facts, const Route& route)
    : facts(facts),
      problem(facts.problem),
      vehicle(problem.vehicles[route.vehicle]),
      ticks_per_second(problem.units.unrounded ? kMillionths : kHundredths),
      slowness(std::llround(1 / vehicle.speed_factor * kHundredths)),
      first_load(facts.already_aboard(route.vehicle)),
      is_timed(facts.is_timed(vehicle)) {
  visits.reserve(route.tasks.size() + route.reloads.size());
  legs.reserve(visits.capacity() + 1);
  const Location* previous = vehicle.start ? &*vehicle.start : nullptr;
  const auto add = [&](Visit visit) {
    setup += visit.setup;
    service += visit.service;
    add_leg(*this, previous, &visit.location());
    previous = &visit.location();
    visits.push_back(std::move(visit));
  };
  for (int position = 0; position < route.tasks.size(); ++position) {
    fetch_ahead(problem, position, std::ssize(route.tasks),
                [&](int at) { return route.tasks[at]; });
    if (reloads < route.reloads.size() && route.reloads[reloads].before == position) {
      const Reload& reload = vehicle.reloads[route.reloads[reloads++].reload];
      add({.reload = &reload, .service = reload.service});
    }
    const Task& task = problem.tasks[route.tasks[position]];
    const bool already_here = previous != nullptr && previous->place == task.location.place;
    add({.task = &task,
         .setup = already_here ? 0 : for_type(task.setup_per_type, vehicle, task.setup),
         .service = for_type(task.service_per_type, vehicle, task.service)});
    priority += task.priority;
    const std::int64_t charge = facts.move_cost(route.tasks[position], route.vehicle);
    move_cost += charge;
    moved += charge > 0 ? 1 : 0;
  }
  add_leg(*this, previous, vehicle.end ? &*vehicle.end : nullptr);
  load_trips(*this);
  if (!vehicle.breaks.empty()) bar_breaks_by_load(*this);
}

Ticks Itinerary::first_open(const TimeWindows& windows, Ticks time) const {
  if (windows.empty()) return time <= kForever ? time : kNever;
  const auto found = std::ranges::partition_point(
      windows, [&](const TimeWindow& window) { return closing(window) < time; });
  return found == windows.end() ? kNever : std::max(time, ticks(found->open));
}

Ticks Itinerary::last_open(const TimeWindows& windows, Ticks time) const {
  if (windows.empty()) return time >= 0 ? time : -kNever;
  const auto after = std::ranges::partition_point(
      windows, [&](const TimeWindow& window) { return ticks(window.open) <= time; });
  return after == windows.begin() ? -kNever : std::min(time, closing(*std::prev(after)));
}

Ticks Itinerary::first_begin(const Visit& visit, Ticks time) const {
  time = std::max(time, ticks(visit.release));
  const Ticks begin = first_open(visit.windows(), time);
  return begin == kNever && time <= ceiling(visit) ? time : begin;
}

Ticks Itinerary::last_begin(const Visit& visit, Ticks time) const {
  const Ticks begin = last_open(visit.windows(), time);
  return begin < ticks(visit.release) ? -kNever : begin;
}

Ticks Itinerary::ceiling(const Visit& visit) const {
  if (visit.windows().empty()) return kForever;
  const Ticks close = closing(visit.windows().back());
  if (visit.task == nullptr || !visit.task->lateness) return close;
  const Seconds most = visit.task->lateness->most;
  return most == kEndOfTime ? kForever : std::min(kForever, close + ticks(most));
}

std::vector<Interval> Itinerary::intervals(const TimeWindows& windows) const {
  if (windows.empty()) return {{-kNever, kForever}};
  std::vector<Interval> result;
  result.reserve(windows.size());
  for (const TimeWindow& window : windows) result.push_back({ticks(window.open), closing(window)});
  return result;
}

std::vector<Interval> Itinerary::intervals(const Visit& visit) const {
  std::vector<Interval> result = intervals(visit.windows());
  result.back().to = ceiling(visit);
  return result;
}

TimingRules Itinerary::timing_rules() const {
  TimingRules rules{.departure = {first_departure(), closing(vehicle.shift)},
                    .overtime_rate = vehicle.costs.per_overtime_hour,
                    .wait_rate = vehicle.costs.per_wait_hour};
  if (vehicle.max_span) rules.max_span = ticks(*vehicle.max_span);
  if (vehicle.overtime_after) rules.overtime_after = ticks(*vehicle.overtime_after);
  if (const std::optional<Rest>& rest = vehicle.rest) {
    rules.rest = {ticks(rest->service), ticks(rest->after), rest->driving_only};
  }
  for (const Break& pause : vehicle.breaks) {
    rules.breaks.push_back({intervals(pause.windows), ticks(pause.service)});
  }
  rules.stops.reserve(legs.size());
  std::unordered_map<const Task*, int> riding;
  for (int leg = 0; leg < visits.size(); ++leg) {
    const Visit& visit = visits[leg];
    TimedStop& stop = rules.stops.emplace_back(TimedStop{
        legs[leg].drive, work(visit), within(intervals(visit), {ticks(visit.release), kForever}),
        legs[leg].barred_breaks});
    const Task* task = visit.task;
    if (task != nullptr && task->lateness && !task->windows.empty()) {
      stop.late_after = closing(task->windows.back());
      stop.late_rate = task->lateness->per_hour;
    }
    if (task == nullptr || !task->max_ride_time) continue;
    if (task->kind == TaskKind::pickup) {
      riding[task] = leg;
    } else if (const auto ride = riding.extract(std::prev(task))) {
      stop.pickup = ride.mapped();
      stop.max_ride = ticks(*task->max_ride_time);
    }
  }
  rules.stops.push_back(
      {legs.back().drive, 0, {{0, closing(vehicle.shift)}}, legs.back().barred_breaks});
  return rules;
}

const std::optional<Timing>& Itinerary::timing() const {
  if (std::exchange(knows_timing_, true) || !is_timed) return timing_;
  const TimingRules rules = timing_rules();
  if (rules.rides() <= kMaxRides) timing_ = best_timing(rules);
  return timing_;
}

std::optional<OnTheRoad> after_break(const Itinerary& itinerary, const Break& pause,
                                     OnTheRoad position) {
  const Ticks begin = itinerary.first_open(pause.windows, position.now);
  if (begin == kNever) return std::nullopt;
  return OnTheRoad{begin + itinerary.ticks(pause.service),
                   std::max<Ticks>(0, position.arrival() - begin)};
}

void serve(const Visit& visit, Amounts& load) {
  for (int d = 0; d < visit.exchange.size(); ++d) load[d] += visit.exchange[d];
  if (visit.task == nullptr) return;
  const Task& task = *visit.task;
  for (int d = 0; d < task.pickup.size(); ++d) load[d] += task.pickup[d];
  for (int d = 0; d < task.delivery.size(); ++d) load[d] -= task.delivery[d];
}

std::optional<int> excess_dimension(const Amounts& load, const Amounts& limit) {
  for (int d = 0; d < load.size(); ++d) {
    if (load[d] > limit[d]) return d;
  }
  return std::nullopt;
}

}  // namespace waypost::replay
