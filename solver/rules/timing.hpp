// The best timing of a route whose breaks and rests have been given their legs.
//
// Every rule then bounds a time from below by another, so each departure has one earliest timing:
// the least fixed point of forward passes, in which a ride that is too long puts off its pickup.
// That timing has the least lateness and the shortest span at once. Both are piecewise linear in
// the departure, and only the departures between two pieces are tried.
#pragma once

#include "solver/rules/balance.hpp"
#include "solver/rules/trips.hpp"

namespace waypost {

/// Each list is in rising order.
struct Pauses {
  int breaks = 0;
  int rests = 0;
  int break_legs[kMaxTimedBreaks] = {};
  int rest_legs[kMaxRests] = {};
};

struct Timing {
  Cost cost = kImpossible;  ///< Of lateness, waiting and overtime, or kImpossible.
  Time span = 0;

  WAYPOST_SHARED bool beats(const Timing& other) const {
    return cost < other.cost || (cost == other.cost && span < other.span);
  }
};

template <class Route>
class RouteTimer {
 public:
  /// `unpaid` is the part of the span that is not waiting. No span is counted as shorter.
  WAYPOST_SHARED RouteTimer(const ProblemView& view, int type, const Route& route, Time unpaid)
      : view_(view),
        type_(view.types[type]),
        extra_(view.dispatch_types[type]),
        route_(route),
        unpaid_(unpaid) {}

  WAYPOST_SHARED_ONCE Timing best(const Pauses& pauses) {
    known_rides_ = 0;
    Timing best;
    for (Time departure = later(type_.shift.open, trip_release(view_, route_, 0));;) {
      if (departure + unpaid_ > type_.shift.close) return best;
      Pass pass;
      do {
        pass = {departure, departure};
        if (!drive(pauses, pass)) return best;
      } while (pass.put_off);

      const Time shortest = later(pass.unhindered - departure, unpaid_);
      const Time span = later(pass.now - departure, shortest);
      const Timing found{cost_of(pass.lateness, span), span};
      if (span <= extra_.max_span && found.beats(best)) best = found;
      const Timing hope{cost_of(pass.lateness, shortest), shortest};
      if (shortest > extra_.max_span || !hope.beats(best)) return best;

      Time step = earlier(earlier(span - shortest, later(pass.room, 1)), pass.kink);
      if (span > extra_.max_span) step = earlier(step, span - extra_.max_span);
      if (span > extra_.overtime_after) step = earlier(step, span - extra_.overtime_after);
      if (step > pass.last_room) return best;
      departure += step;
    }
  }

 private:
  /// The last three say how much later the departure may be before something changes.
  struct Pass {
    Time now;
    Time unhindered;  ///< What `now` would be with no waiting.
    Cost lateness = 0;
    int rides = 0;
    bool put_off = false;          ///< A pickup has to begin later than it did.
    Time room = kImpossible;       ///< A stop or a break misses its present window.
    Time last_room = kImpossible;  ///< It misses its last.
    Time kink = kImpossible;       ///< A task's lateness starts to grow.
  };

  /// The pickup of a shipment with a ride limit.
  struct Ride {
    Time begin;  ///< It never falls from one pass to the next.
    Time unhindered;
    int node;
    std::uint32_t work;
  };

  WAYPOST_SHARED Cost cost_of(Cost lateness, Time span) const {
    const Time overtime = later(span - extra_.overtime_after, 0);
    return earlier(lateness + capped_cost(view_, extra_.per_wait, span - unpaid_) +
                       capped_cost(view_, extra_.per_overtime, overtime),
                   view_.most_cost);
  }

  /// Waits for one of `windows`. False if all have closed.
  WAYPOST_SHARED bool enter(const WindowSet& windows, Pass& pass) const {
    pass.now = first_open(view_, windows, pass.now);
    if (pass.now == kImpossible) return false;
    pass.room = earlier(pass.room, close_after(view_, windows, pass.now) - pass.unhindered);
    pass.last_room = earlier(pass.last_room, windows.hull.close - pass.unhindered);
    return true;
  }

  WAYPOST_SHARED bool drive(const Pauses& pauses, Pass& pass) {
    for (int at = 0, breaks = 0, rests = 0;; ++at) {
      const Leg leg = route_.leg(at);
      Time length = drive_time(type_, leg);
      for (; rests < pauses.rests && pauses.rest_legs[rests] == at; ++rests) {
        length += extra_.rest_length;
      }
      // As in Clock::drive, the drive fills the waits between breaks.
      Time busy = pass.now + length;
      for (; breaks < pauses.breaks && pauses.break_legs[breaks] == at; ++breaks) {
        const BreakView& pause = view_.breaks[type_.first_break + breaks];
        if (!enter(pause.windows, pass)) return false;
        pass.now += pause.length;
        pass.unhindered += pause.length;
        busy += pause.length;
      }
      pass.now = later(pass.now, busy);
      pass.unhindered += length;
      if (at == route_.length) return pass.now <= type_.shift.close;
      if (!begin(at, leg, pass)) return false;
      pass.now += work_time(leg);
      pass.unhindered += work_time(leg);
    }
  }

  /// From the arrival at a stop to its beginning.
  WAYPOST_SHARED bool begin(int at, const Leg& leg, Pass& pass) {
    const int node = route_.node(at);
    const Node& stop = view_.nodes[node];
    const DispatchNode& rules = view_.dispatch_nodes[node];
    const bool limited = rules.max_ride != kImpossible;
    const bool boards = limited && stop.kind == TaskKind::pickup;
    if (is_reload(view_, node)) pass.now = later(pass.now, trip_release(view_, route_, at + 1));
    if (boards && pass.rides < known_rides_) pass.now = later(pass.now, rides_[pass.rides].begin);
    if (!enter(stop.windows, pass)) return false;

    if (rules.per_late > 0) {
      const Time late = later(pass.now - rules.due, 0);
      pass.lateness =
          earlier(pass.lateness + capped_cost(view_, rules.per_late, late), view_.most_cost);
      const Time calm = rules.due + late - pass.unhindered;
      if (calm > 0) pass.kink = earlier(pass.kink, calm);
    }
    if (boards) {
      if (pass.rides == kMaxRides) return false;
      rides_[pass.rides++] = {pass.now, pass.unhindered, node, leg.work};
      if (pass.rides > known_rides_) known_rides_ = pass.rides;
    } else if (limited) {
      int index = pass.rides - 1;
      while (index >= 0 && rides_[index].node != stop.partner) --index;
      if (index < 0) return false;
      Ride& ride = rides_[index];
      const Time allowed = rules.max_ride + kTicksPerSecond * ride.work;
      if (pass.unhindered - ride.unhindered > allowed) return false;
      pass.put_off |= pass.now - allowed > ride.begin;
      ride.begin = later(ride.begin, pass.now - allowed);
    }
    return true;
  }

  const ProblemView& view_;
  const VehicleType& type_;
  const DispatchType& extra_;
  const Route& route_;
  Time unpaid_;
  int known_rides_ = 0;
  Ride rides_[kMaxRides];
};

}  // namespace waypost
