// Windows, shifts and breaks. Breaks are not visits: a clock holds one time for each number of
// breaks taken so far, so every placement of them is considered at once. Each step is monotone in
// time, which makes the tests exact.
#pragma once

#include "solver/rules/travel.hpp"
#include "solver/view/view.hpp"

namespace waypost {

WAYPOST_SHARED Time earlier(Time a, Time b) { return a < b ? a : b; }
WAYPOST_SHARED Time later(Time a, Time b) { return a > b ? a : b; }

/// The first moment from `time` on that lies in a window, or kImpossible.
WAYPOST_SHARED Time first_open(const ProblemView& view, const WindowSet& set, Time time) {
  if (time > set.hull.close) return kImpossible;
  if (set.count == 1) return later(time, set.hull.open);
  const Window* window = &view.windows[set.first];
  while (window->close < time) ++window;
  return later(time, window->open);
}

/// The close of the window that holds `time`.
WAYPOST_SHARED Time close_after(const ProblemView& view, const WindowSet& set, Time time) {
  if (set.count == 1) return set.hull.close;
  const Window* window = &view.windows[set.first];
  while (window->close < time) ++window;
  return window->close;
}

/// The last moment up to `time` that lies in a window, or -kImpossible.
WAYPOST_SHARED Time last_open(const ProblemView& view, const WindowSet& set, Time time) {
  if (time < set.hull.open) return -kImpossible;
  if (set.count == 1) return earlier(time, set.hull.close);
  const Window* window = &view.windows[set.first + set.count - 1];
  while (window->open > time) --window;
  return earlier(time, window->close);
}

WAYPOST_SHARED Time drive_time(const VehicleType& type, const Leg& leg) {
  return type.drive_ticks * leg.duration;
}

WAYPOST_SHARED Time work_time(const Leg& leg) { return kTicksPerSecond * leg.work; }

/// `at[k]` is a departure from one visit with k breaks taken. Going forward it is the earliest
/// possible, or kImpossible; going backward it is the latest that still completes the route, or
/// -kImpossible. `MaxBreaks` is at least the vehicle's number of breaks; with 0 a clock is one
/// register.
template <int MaxBreaks>
struct Clock {
  Time at[MaxBreaks + 1];

  static WAYPOST_SHARED int breaks(const VehicleType& type) {
    return MaxBreaks == 0 ? 0 : type.breaks;
  }

  static WAYPOST_SHARED Clock at_start(const VehicleType& type) {
    Clock clock;
    clock.at[0] = type.shift.open;
    for (int taken = 1; taken <= breaks(type); ++taken) clock.at[taken] = kImpossible;
    return clock;
  }

  static WAYPOST_SHARED Clock at_end(const VehicleType& type) {
    Clock clock;
    for (int taken = 0; taken < breaks(type); ++taken) clock.at[taken] = -kImpossible;
    clock.at[breaks(type)] = type.shift.close;
    return clock;
  }

  /// Drives `leg`, waits for a window of `node`, and does the work. Only the breaks whose bit is
  /// set in `allowed` may be taken on the way. False when the node cannot be served.
  WAYPOST_SHARED bool advance(const ProblemView& view, const VehicleType& type, const Leg& leg,
                              int node, std::uint32_t allowed = ~0U) {
    drive(view, type, leg, allowed);
    return serve(view, type, leg, node);
  }

  /// Nothing goes on before `time`.
  WAYPOST_SHARED void hold(const VehicleType& type, Time time) {
    for (int taken = 0; taken <= breaks(type); ++taken) at[taken] = later(at[taken], time);
  }

  /// The first half of `advance`. It leaves arrivals.
  WAYPOST_SHARED void drive(const ProblemView& view, const VehicleType& type, const Leg& leg,
                            std::uint32_t allowed) {
    const Time drive = drive_time(type, leg);
    // A drive fills the waits between breaks, so it ends at the later of two times: after all
    // the driving and resting, and after the breaks alone.
    for (int before = breaks(type); before >= 0; --before) {
      Time rested = at[before];
      Time busy = at[before] + drive;
      at[before] = busy;
      for (int next = before; next < breaks(type) && (allowed >> next & 1) != 0; ++next) {
        const BreakView& pause = view.breaks[type.first_break + next];
        rested = first_open(view, pause.windows, rested);
        if (rested == kImpossible) break;
        rested += pause.length;
        busy += pause.length;
        at[next + 1] = earlier(at[next + 1], later(rested, busy));
      }
    }
  }

  /// The second half.
  WAYPOST_SHARED bool serve(const ProblemView& view, const VehicleType& type, const Leg& leg,
                            int node) {
    bool served = false;
    for (int taken = 0; taken <= breaks(type); ++taken) {
      const Time start = first_open(view, view.nodes[node].windows, at[taken]);
      served |= start != kImpossible;
      at[taken] = earlier(start + work_time(leg), kImpossible);
    }
    return served;
  }

  /// The mirror of `advance`: from the departure from `node` to the departure before `leg`.
  WAYPOST_SHARED void retreat(const ProblemView& view, const VehicleType& type, const Leg& leg,
                              int node) {
    const Time drive = drive_time(type, leg);
    for (int after = 0; after <= breaks(type); ++after) {
      Time rested = last_open(view, view.nodes[node].windows, at[after] - work_time(leg));
      Time busy = rested - drive;
      at[after] = busy;
      for (int last = after - 1; last >= 0; --last) {
        const BreakView& pause = view.breaks[type.first_break + last];
        rested = last_open(view, pause.windows, rested - pause.length);
        if (rested == -kImpossible) break;
        busy -= pause.length;
        at[last] = later(at[last], earlier(rested, busy));
      }
    }
  }

  /// After advancing to the vehicle's end: every break is taken and the shift is not over.
  WAYPOST_SHARED bool ends_in_time(const VehicleType& type) const {
    return at[breaks(type)] <= type.shift.close;
  }
};

}  // namespace waypost
