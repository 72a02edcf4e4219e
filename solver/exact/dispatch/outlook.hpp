// What a route that has begun can at best become. It leaves out what it cannot bound, such as the
// load limits of breaks, so it never rules out a route that `replay` accepts.
#pragma once

#include "solver/exact/dispatch/terms.hpp"

namespace waypost::exact {

class Outlook {
 public:
  WAYPOST_SHARED Outlook(const Terms& terms, int type, const Stops& stops)
      : terms_(terms),
        view_(terms.view),
        type_(type),
        vehicle_(view_.types[type]),
        own_(view_.dispatch_types[type]),
        stops_(stops) {
    possible_ = follow_order() && loads_fit() &&
                (vehicle_.breaks == 0 ? follow_clock<0>() : follow_clock<kMaxBreaks>());
  }

  WAYPOST_SHARED bool possible() const { return possible_; }
  WAYPOST_SHARED int last() const {
    return stops_.length > 0 ? stops_.tasks[stops_.length - 1] : terms_.depot();
  }

  /// Whether the route could serve `task` later on.
  WAYPOST_SHARED bool reaches(int task) const {
    const Least& path = terms_.paths[terms_.leg_index(type_, last(), task)];
    if (has(barred_, task) || !path.exists()) return false;
    const Work work = view_.work[vehicle_.work_table * view_.nodes.size + task];
    const Time drive = later(path.busy - kTicksPerSecond * (Time{work.setup} + work.service),
                             path.duration * vehicle_.drive_ticks);
    return now_ + drive <= view_.nodes[task].windows.hull.close &&
           finish(path + terms_.paths[terms_.leg_index(type_, task, terms_.depot())], 1).exists();
  }

  /// If the way to the end, past `tasks` more tasks, takes at least `rest`.
  WAYPOST_SHARED Worth finish(const Least& rest, int tasks) const {
    if (!rest.exists() || stops_.length + tasks > vehicle_.max_tasks) return {};
    const Travel least{0, travel_.duration + rest.duration, travel_.distance + rest.distance};
    const Time driving = least.duration * vehicle_.drive_ticks;
    const Time busy = busy_ + rest.busy;
    Time pauses = 0;
    for (int index = 0; index < vehicle_.breaks; ++index) {
      pauses += view_.breaks[vehicle_.first_break + index].length;
    }
    const Time counted = own_.rest_counts_work ? busy : driving;
    const bool must_rest = own_.rest_after > 0 && vehicle_.breaks == 0 && counted > 0;
    const Time rests = must_rest ? (counted - 1) / own_.rest_after : 0;
    if (rests > kMaxRests) return {};
    const Time unbroken = busy + pauses + rests * own_.rest_length;
    const Time span = later(unbroken, now_ + rest.busy - last_departure_);
    if (!within_limits(vehicle_, least) || span > own_.max_span ||
        later(now_ + rest.busy, vehicle_.shift.open + unbroken) > vehicle_.shift.close) {
      return {};
    }
    const Time waiting = now_ - last_departure_ - busy_ - pauses - kMaxRests * own_.rest_length;
    const Cost time_cost =
        earlier(lateness_ + priced(own_.per_overtime, span - own_.overtime_after) +
                    priced(own_.per_wait, waiting),
                view_.most_cost);
    const Travel sums{vehicle_.fixed + travel_.cost + rest.travel.cost + time_cost,
                      travel_.duration + rest.travel.duration,
                      travel_.distance + rest.travel.distance};
    const std::int64_t measures[] = {busy, driving, span, least.distance, stops_.length + tasks};
    return {route_score(view_, vehicle_, sums), measures[static_cast<int>(view_.balance.measure)]};
  }

 private:
  WAYPOST_SHARED Cost priced(Cost rate, Time time) const {
    return time > 0 ? capped_cost(view_, rate, time) : 0;
  }

  WAYPOST_SHARED bool follow_order() {
    int reloads = 0;
    for (int index = 0; index < stops_.length; ++index) {
      if (has(barred_, stops_.tasks[index])) return false;
      barred_ |= terms_.tasks[stops_.tasks[index]].barred;
      reloads += stops_.reloads[index] > 0 ? 1 : 0;
    }
    return reloads <= own_.max_reloads;
  }

  WAYPOST_SHARED bool loads_fit() const {
    for (int dimension = 0; dimension < view_.dimensions; ++dimension) {
      TripLoad load(view_, own_, dimension);
      bool may_load = own_.load_at_start;
      for (int index = 0; index < stops_.length; ++index) {
        if (stops_.reloads[index] > 0) {
          load.visit(terms_.reload_node(type_, stops_.reloads[index]));
          may_load = true;
        }
        if ((load.visit(stops_.tasks[index]) > 0 && !may_load) ||
            load.trip().peak > capacity_of(view_, vehicle_, dimension)) {
          return false;
        }
      }
    }
    return true;
  }

  /// Of the trip that begins at `index`, as far as it is known.
  WAYPOST_SHARED Time release_from(int index) const {
    Time release = 0;
    do {
      release = later(release, view_.dispatch_nodes[stops_.tasks[index]].release);
    } while (++index < stops_.length && stops_.reloads[index] == 0);
    return release;
  }

  template <int MaxBreaks>
  WAYPOST_SHARED bool follow_clock() {
    auto clock = Clock<MaxBreaks>::at_start(vehicle_);
    if (stops_.length > 0 && stops_.reloads[0] == 0)
      clock.at[0] = later(clock.at[0], release_from(0));
    now_ = clock.at[0];
    int from = vehicle_.start;
    Time work = 0;
    const auto go = [&](int node, Time release) {
      const Leg leg = leg_between(view_, vehicle_, from, node);
      if (!leg.drivable() || !clock.advance(view_, vehicle_, leg, node)) return false;
      from = node;
      work = work_time(leg);
      travel_ = travel_ + leg;
      busy_ += drive_time(vehicle_, leg) + work;
      last_departure_ =
          earlier(last_departure_, view_.nodes[node].windows.hull.close - busy_ + work);
      now_ = kImpossible;
      for (int taken = 0; taken <= clock.breaks(vehicle_); ++taken) {
        now_ = earlier(now_, clock.at[taken] = later(clock.at[taken], release + work));
      }
      return true;
    };

    Time ride_ends[kMaxDispatchTasks];  // By delivery, as a value of `busy_`.
    for (int index = 0; index < stops_.length; ++index) {
      const int reload = stops_.reloads[index];
      const int task = stops_.tasks[index];
      if (reload > 0 && !go(terms_.reload_node(type_, reload), release_from(index))) return false;
      if (!go(task, 0)) return false;
      const DispatchNode& terms = view_.dispatch_nodes[task];
      travel_.cost += move_cost(view_, type_, task);
      lateness_ += priced(terms.per_late, now_ - work - terms.due);
      if (has(terms_.pickups, task)) ride_ends[view_.nodes[task].partner] = busy_ + terms.max_ride;
      if (has(terms_.deliveries, task) && busy_ - work > ride_ends[task]) return false;
    }
    return misses_no_break(clock);
  }

  /// Whether the breaks that are still to be taken can be.
  template <int MaxBreaks>
  WAYPOST_SHARED bool misses_no_break(Clock<MaxBreaks> clock) const {
    return MaxBreaks == 0 ||
           (clock.advance(view_, vehicle_, Leg{}, vehicle_.end) && clock.ends_in_time(vehicle_));
  }

  const Terms& terms_;
  const ProblemView& view_;
  int type_;
  const VehicleType& vehicle_;
  const DispatchType& own_;
  Stops stops_;
  bool possible_ = false;
  TaskSet barred_ = 0;
  Travel travel_;
  Time now_ = 0;  ///< The earliest departure from the last stop.
  Time busy_ = 0;
  Time last_departure_ = kImpossible;  ///< From the start.
  Cost lateness_ = 0;
};

}  // namespace waypost::exact
