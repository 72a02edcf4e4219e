// The best timing of a route over every placement of its breaks and rests. With ride limits or
// lateness no placement is the best for all that follows, so they are tried one by one. A pause
// never helps, so the timing with only some of them bounds all the ways to place the others.
#pragma once

#include "solver/rules/timing.hpp"

namespace waypost {

template <class Route>
class PauseSearch {
 public:
  /// `driving` and `work` are the route's sums.
  WAYPOST_SHARED PauseSearch(const ProblemView& view, int type, const Route& route, Time driving,
                             Time work)
      : view_(view),
        type_index_(type),
        type_(view.types[type]),
        extra_(view.dispatch_types[type]),
        route_(route),
        timer_(view, type, route, driving + work + paused(driving, work)) {}

  /// Its span is the shortest only where balance measures spans.
  WAYPOST_SHARED Timing run() {
    ideal_ = timer_.best({});
    if (ideal_.cost == kImpossible || (type_.breaks == 0 && extra_.rest_after == 0)) return ideal_;
    if (!find_ranges()) return {};
    int* legs = pauses_.break_legs;
    for (int index = 0; index >= 0;) {
      if (index == type_.breaks) {
        if (place_rests()) break;
      } else if (legs[index] = later(legs[index], first_legs_[index]);
                 legs[index] <= last_legs_[index]) {
        if (!allowed(index, legs[index]) || !promising(index + 1)) {
          ++legs[index];
        } else if (++index < type_.breaks) {
          legs[index] = legs[index - 1];
        }
        continue;
      }
      if (--index >= 0) ++legs[index];
    }
    return best_;
  }

 private:
  WAYPOST_SHARED const BreakView& pause(int index) const {
    return view_.breaks[type_.first_break + index];
  }

  /// The time in breaks and in the rests that are due.
  WAYPOST_SHARED Time paused(Time driving, Time work) const {
    const Time counted = driving + (extra_.rest_counts_work ? work : 0);
    std::int64_t due = extra_.rest_after == 0 ? 0 : (counted - 1) / extra_.rest_after;
    Time total = 0;
    for (int index = 0; index < type_.breaks; ++index) {
      total += pause(index).length;
      due -= pause(index).length >= extra_.rest_length ? 1 : 0;
    }
    return total + earlier(later(due, 0), kMaxRests) * extra_.rest_length;
  }

  WAYPOST_SHARED bool allowed(int index, int leg) const {
    return pause(index).max_load < 0 ||
           (breaks_allowed_on(view_, type_index_, route_, leg) >> index & 1) != 0;
  }

  /// The legs that the windows alone leave to each break. False if one has none.
  WAYPOST_SHARED bool find_ranges() {
    for (int index = 0; index < type_.breaks; ++index) {
      const Window window = pause(index).windows.hull;
      int& last = last_legs_[index] = -1;
      for (Time now = type_.shift.open; last < route_.length && now <= window.close;) {
        const Leg leg = route_.leg(++last);
        now = later(now + drive_time(type_, leg), hull(last).open) + work_time(leg);
      }
      int& first = first_legs_[index] = route_.length + 1;
      for (Time now = type_.shift.close; first > 0 && now >= window.open + pause(index).length;) {
        if (--first == 0) break;
        now -= drive_time(type_, route_.leg(first)) + work_time(route_.leg(first - 1));
        now = earlier(now, hull(first - 1).close);
      }
      if (first > last) return false;
    }
    return true;
  }

  WAYPOST_SHARED Window hull(int at) const { return view_.nodes[route_.node(at)].windows.hull; }

  /// The first leg on which, or at whose stop, a stretch of work gets too long; or -1.
  WAYPOST_SHARED_ONCE int first_overworked_leg() const {
    const Time most = extra_.rest_after;
    Time worked = 0;
    for (int at = 0, breaks = 0, rests = 0; most > 0 && at <= route_.length; ++at) {
      const Leg leg = route_.leg(at);
      worked += drive_time(type_, leg);
      for (; rests < pauses_.rests && pauses_.rest_legs[rests] == at; ++rests) worked -= most;
      if (worked > most) return at;
      worked = later(worked, 0);
      for (; breaks < pauses_.breaks && pauses_.break_legs[breaks] == at; ++breaks) {
        if (pause(breaks).length < extra_.rest_length) continue;
        worked = earlier(worked, drive_time(type_, leg));
      }
      if (extra_.rest_counts_work) worked += work_time(leg);
      if (worked > most) return at;
    }
    return -1;
  }

  /// Whether a rest on a leg may be better than on the next: it may fill a wait, or shorten a ride.
  WAYPOST_SHARED bool invites_rest(int leg) const {
    const int node = route_.node(leg);
    const Node& stop = view_.nodes[node];
    bool invites =
        stop.windows.count > 1 || stop.windows.hull.open > type_.shift.open ||
        (is_reload(view_, node) && view_.has_releases) ||
        (stop.kind == TaskKind::pickup && view_.dispatch_nodes[node].max_ride != kImpossible);
    for (int index = 0; index < pauses_.breaks; ++index)
      invites |= pauses_.break_legs[index] == leg;
    return invites;
  }

  /// Tries each rest from the last leg that will do, back to where the rest before it would be
  /// needless. True once nothing better can be found.
  WAYPOST_SHARED bool place_rests() {
    int due[kMaxRests];
    int* legs = pauses_.rest_legs;
    int& count = pauses_.rests = 0;
    for (;;) {
      const int leg = first_overworked_leg();
      if (leg >= 0 && count == kMaxRests) {
        // Earlier rests would leave even more work.
        while (count > 0 && legs[count - 1] == due[count - 1]) --count;
        if (count > 0) --count;
      } else if (const Timing found = timer_.best(pauses_); improves(found, best_)) {
        if (leg >= 0) {
          due[count] = legs[count] = leg;
          ++count;
          continue;
        }
        best_ = found;
        if (!improves(ideal_, best_)) return true;
      }
      for (; count > 0; --count) {
        const int lowest = count == 1 ? 0 : due[count - 2];
        int& last = legs[count - 1];
        do --last;
        while (last >= lowest && !invites_rest(last));
        if (last >= lowest) break;
      }
      if (count == 0) return false;
    }
  }

  /// Whether the first `count` breaks, by themselves, leave room for a better timing.
  WAYPOST_SHARED bool promising(int count) {
    pauses_.breaks = count;
    pauses_.rests = 0;
    return count == type_.breaks || improves(timer_.best(pauses_), best_);
  }

  WAYPOST_SHARED bool improves(const Timing& one, const Timing& other) const {
    const bool spans = view_.has_balance && view_.balance.measure == Balance::Measure::span;
    return spans ? one.cost != kImpossible && one.beats(other) : one.cost < other.cost;
  }

  const ProblemView& view_;
  int type_index_;
  const VehicleType& type_;
  const DispatchType& extra_;
  const Route& route_;
  RouteTimer<Route> timer_;
  Pauses pauses_;
  Timing ideal_;
  Timing best_;
  int first_legs_[kMaxTimedBreaks] = {};
  int last_legs_[kMaxTimedBreaks] = {};
};

}  // namespace waypost
