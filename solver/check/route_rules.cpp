#include "solver/check/route_rules.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

namespace waypost::replay {
namespace {

/// The earliest time at one point of the route, for each number of breaks taken so far.
using ByBreaksTaken = std::array<Ticks, kMaxBreaks + 1>;

class RouteCheck {
 public:
  RouteCheck(const Itinerary& itinerary, std::vector<Violation>& violations)
      : itinerary_(itinerary), vehicle_(itinerary.vehicle), violations_(violations) {}

  /// False if a leg cannot be driven, which leaves times and distances without meaning.
  bool roads() {
    bool open = true;
    for (int leg = 0; leg < itinerary_.legs.size(); ++leg) {
      if (!itinerary_.legs[leg].no_road) continue;
      open = false;
      const bool last = leg == itinerary_.visits.size();
      report(Cause::no_road, last ? nullptr : task_at(leg),
             last ? "no road leads from its last stop to its end"
             : itinerary_.visits[leg].reload != nullptr
                 ? about(leg) + "no road leads there"
                 : "no road leads here from the previous stop");
    }
    return open;
  }

  void skills() {
    for (const Visit& visit : itinerary_.visits) {
      if (visit.task == nullptr) continue;
      const auto missing = std::ranges::find_if(visit.task->skills, [&](std::uint32_t skill) {
        return !std::ranges::binary_search(vehicle_.skills, skill);
      });
      if (missing == visit.task->skills.end()) continue;
      report(Cause::skills, visit.task, "the vehicle lacks skill " + std::to_string(*missing));
    }
  }

  /// Reports each stretch of overload once, where it begins.
  void loads() {
    Amounts load = itinerary_.first_load;
    bool was_over = false;
    const auto look = [&](int visit) {
      const std::optional<int> over = excess_dimension(load, vehicle_.capacity);
      if (over && !was_over) {
        report(Cause::load, task_at(visit),
               about(visit) + "leaves with load[" + std::to_string(*over) +
                   "] = " + std::to_string(load[*over]) + ", above the capacity of " +
                   std::to_string(vehicle_.capacity[*over]));
      }
      was_over = over.has_value();
    };
    look(-1);
    for (int index = 0; index < itinerary_.visits.size(); ++index) {
      serve(itinerary_.visits[index], load);
      look(index);
    }
  }

  void trips() {
    if (itinerary_.reloads > vehicle_.max_reloads.value_or(itinerary_.reloads)) {
      report(Cause::max_reloads, nullptr,
             "has " + std::to_string(itinerary_.reloads) + " reloads, above its max_reloads of " +
                 std::to_string(vehicle_.max_reloads.value_or(0)));
    }
    for (const Task* task : not_loaded(itinerary_)) {
      report(Cause::not_loaded, task,
             "its delivery is not on board, and no reload comes before it");
    }
  }

  void task_count() {
    const std::int64_t count = std::ssize(itinerary_.visits) - itinerary_.reloads;
    if (!vehicle_.max_tasks || count <= *vehicle_.max_tasks) return;
    report(Cause::max_tasks, nullptr,
           "has " + std::to_string(count) + " tasks, above its max_tasks of " +
               std::to_string(*vehicle_.max_tasks));
  }

  void range() {
    if (vehicle_.max_travel_time &&
        itinerary_.drive > itinerary_.ticks(*vehicle_.max_travel_time)) {
      report(Cause::max_travel_time, nullptr,
             "drives for " + clock(itinerary_.drive) + ", above its max_travel_time of " +
                 in_file_units(*vehicle_.max_travel_time));
    }
    if (vehicle_.max_distance && itinerary_.real.distance > *vehicle_.max_distance) {
      report(Cause::max_distance, nullptr,
             "covers " + in_file_units(itinerary_.real.distance) + ", above its max_distance of " +
                 in_file_units(*vehicle_.max_distance));
    }
  }

  /// False if the route is late even with no break. After a late visit the clock is set back to
  /// its window, so that one delay is not reported again at every later visit.
  bool windows() {
    const std::size_t known = violations_.size();
    Ticks now = itinerary_.first_departure();
    Ticks unheld = itinerary_.ticks(vehicle_.shift.open);  // The clock, were there no releases.
    const auto late = [&](int visit, Ticks limit, const std::string& what) {
      const bool held = unheld <= limit;
      report(held ? Cause::release_time : Cause::delay, task_at(visit),
             about(visit) + what + (held ? ", having waited for a release_time" : ""));
    };
    for (int index = 0; index < itinerary_.visits.size(); ++index) {
      const Visit& visit = itinerary_.visits[index];
      const Ticks arrival =
          std::max(now + itinerary_.legs[index].drive, itinerary_.ticks(visit.release));
      unheld += itinerary_.legs[index].drive;
      now = itinerary_.first_begin(visit, arrival);
      if (now == kNever) {
        now = itinerary_.ceiling(visit);
        const bool is_soft = visit.task != nullptr && visit.task->lateness;
        late(index, now,
             "arrives at " + clock(arrival) +
                 (is_soft ? ", after its max_lateness ends at "
                          : ", after its last window closes at ") +
                 clock(now));
      }
      if (const Ticks open = itinerary_.first_open(visit.windows(), unheld); open != kNever)
        unheld = open;
      unheld = std::min(unheld, now) + itinerary_.work(visit);
      now += itinerary_.work(visit);
    }
    now += itinerary_.legs.back().drive;
    unheld += itinerary_.legs.back().drive;
    if (const Ticks close = itinerary_.closing(vehicle_.shift); now > close) {
      late(-1, close,
           "finishes at " + clock(now) + ", after its time window closes at " +
               in_file_units(vehicle_.shift.close));
    }
    return violations_.size() == known;
  }

  /// Tries every placement at once. Being earlier never hurts, so it is enough to carry the
  /// earliest time for each number of breaks taken.
  bool breaks() {
    if (vehicle_.breaks.empty()) return true;
    ByBreaksTaken times;
    times.fill(kNever);
    times[0] = itinerary_.first_departure();
    for (int index = 0; index < itinerary_.visits.size(); ++index) {
      const Visit& visit = itinerary_.visits[index];
      times = cross(itinerary_.legs[index], times);
      for (Ticks& time : times) {
        time = itinerary_.first_begin(visit, time);
        if (time != kNever) time += itinerary_.work(visit);
      }
    }
    times = cross(itinerary_.legs.back(), times);
    for (int index = 0; index < vehicle_.breaks.size(); ++index) {
      if (times[index + 1] <= itinerary_.closing(vehicle_.shift)) continue;
      const Break& pause = vehicle_.breaks[index];
      report(Cause::missing_break, nullptr,
             "break " + std::to_string(pause.id) + " fits nowhere on the route within the windows" +
                 (pause.max_load ? " and its max_load" : ""));
      return false;
    }
    return true;
  }

  /// For a route that keeps its windows and breaks. If it has no timing, the rests, each ride limit
  /// and the span are added in turn, and the first that cannot be kept is reported.
  void timing() {
    if (!itinerary_.is_timed || itinerary_.timing()) return;
    const TimingRules all = itinerary_.timing_rules();
    if (all.rides() > kMaxRides) {
      return report(
          Cause::max_ride_time, nullptr,
          "has more shipments with a max_ride_time than the limit of " + std::to_string(kMaxRides));
    }
    TimingRules rules{
        .departure = all.departure, .stops = all.stops, .breaks = all.breaks, .rest = all.rest};
    for (TimedStop& stop : rules.stops) {
      stop.pickup = -1;
      stop.late_rate = 0;
    }
    std::optional<Timing> shortest = best_timing(rules);
    if (!shortest) {
      return report(Cause::missing_rest, nullptr,
                    "no " + std::to_string(kMaxRests) +
                        " rests or fewer keep each stretch of work within " +
                        in_file_units(vehicle_.rest.value_or(Rest{}).after) +
                        " and the route within its windows");
    }
    for (int index = 0; index < all.stops.size(); ++index) {
      if (all.stops[index].pickup < 0) continue;
      rules.stops[index].pickup = all.stops[index].pickup;
      shortest = best_timing(rules);
      if (shortest) continue;
      return report(Cause::max_ride_time, task_at(index),
                    "no timing keeps its ride within its max_ride_time of " +
                        clock(all.stops[index].max_ride));
    }
    report(Cause::max_span, nullptr,
           "spans at least " + clock(shortest->span) + ", above its max_span of " +
               clock(all.max_span));
  }

 private:
  /// A reload's faults go to the task after it. Null for -1, which is the start or the end.
  const Task* task_at(int visit) const {
    if (visit < 0) return nullptr;
    const Task* own = itinerary_.visits[visit].task;
    return own != nullptr ? own : itinerary_.visits[visit + 1].task;
  }

  /// What a message about the visit begins with.
  std::string about(int visit) const {
    const Reload* reload = visit < 0 ? nullptr : itinerary_.visits[visit].reload;
    return reload == nullptr ? "" : "at reload " + std::to_string(reload->id) + " before it, ";
  }

  ByBreaksTaken cross(const Leg& leg, const ByBreaksTaken& departures) const {
    const int count = static_cast<int>(vehicle_.breaks.size());
    ByBreaksTaken arrivals;
    arrivals.fill(kNever);
    for (int before = 0; before <= count; ++before) {
      if (departures[before] == kNever) continue;
      std::optional<OnTheRoad> position = OnTheRoad{departures[before], leg.drive};
      for (int taken = before; position; ++taken) {
        arrivals[taken] = std::min(arrivals[taken], position->arrival());
        if (taken == count || (leg.barred_breaks >> taken & 1U) != 0) break;
        position = after_break(itinerary_, vehicle_.breaks[taken], *position);
      }
    }
    return arrivals;
  }

  std::string in_file_units(double value) const {
    return replay::in_file_units(itinerary_.problem, value);
  }

  std::string clock(Wide ticks) const {
    return in_file_units(static_cast<double>(ticks) / itinerary_.ticks_per_second);
  }

  void report(Cause cause, const Task* task, const std::string& what) {
    violations_.push_back(violation(itinerary_.problem, cause, itinerary_.vehicle_index(),
                                    task ? itinerary_.task_index(*task) : -1, what));
  }

  const Itinerary& itinerary_;
  const Vehicle& vehicle_;
  std::vector<Violation>& violations_;
};

}  // namespace

std::string_view name_of(TaskKind kind) {
  constexpr std::array<std::string_view, 3> kNames{"job", "pickup", "delivery"};
  return kNames.at(static_cast<int>(kind));
}

std::string name_of(const Task& task) {
  return std::string(name_of(task.kind)) + " " + std::to_string(task.id);
}

std::string in_file_units(const Problem& problem, double value) {
  std::ostringstream text;
  text << std::setprecision(13) << value / problem.units.scale;
  return text.str();
}

Violation violation(const Problem& problem, Cause cause, int vehicle, int task,
                    const std::string& what) {
  std::string place;
  if (vehicle >= 0) place = "vehicle " + std::to_string(problem.vehicles[vehicle].id);
  if (task >= 0) place += (place.empty() ? "" : ", ") + name_of(problem.tasks[task]);
  return {cause, vehicle, task, place.empty() ? what : place + ": " + what};
}

std::vector<const Task*> not_loaded(const Itinerary& itinerary) {
  std::vector<const Task*> jobs;
  if (itinerary.vehicle.load_at_start) return jobs;
  for (const Visit& visit : itinerary.visits) {
    const Task* task = visit.task;
    if (task == nullptr) break;
    if (task->kind != TaskKind::job || task->on_board) continue;
    if (std::ranges::any_of(task->delivery, std::identity{})) jobs.push_back(task);
  }
  return jobs;
}

void check_route(const Itinerary& itinerary, std::vector<Violation>& violations) {
  RouteCheck check(itinerary, violations);
  check.skills();
  check.loads();
  check.trips();
  check.task_count();
  if (!check.roads()) return;
  check.range();
  if (check.windows() && check.breaks()) check.timing();
}

}  // namespace waypost::replay
