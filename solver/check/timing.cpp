// Once each break and rest has its leg and each stop its window, the rules are differences between
// times. The earliest times then cost least, and each is the largest of some *sources* plus a
// path's length. The sources are the clock's zero, the departure, and each pickup whose ride is
// still open, since its delivery may yet put it off. A label holds those lengths for one set of
// choices. All choices are tried, leg by leg, and a label is dropped if another is as good for
// every value of the sources.
#include "solver/check/timing.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace waypost::replay {
namespace {

constexpr Ticks kNoPath = -kNever;
/// At one stop. A first pass that needs no more than the few is exact, and otherwise gives a bound.
constexpr std::size_t kFewLabels = 48;
constexpr std::size_t kMostLabels = 1024;

/// The longest paths from one source.
struct Source {
  Ticks clock = 0;            ///< To the end of the last stop or break.
  Ticks arrival = 0;          ///< To the end of the leg that is being driven.
  Ticks latest = 0;           ///< The source's own last value that keeps every window so far.
  std::vector<Ticks> priced;  ///< To the beginning of each stop that has a rate for lateness.
};

struct Label {
  std::vector<Source> sources;  ///< The zero, the departure, then the open rides.
  Ticks worked = 0;             ///< Since the last rest.
  Placement placement;
  Wide least_cost = 0;  ///< Of the lateness so far, with every source at its earliest.
};

constexpr int kZero = 0;
constexpr int kDeparture = 1;
constexpr int kFirstRide = 2;

/// Calls `go_on` with the label waiting for each window that is worth it. `from` is the path that
/// leads there, and is left in `clock`. Unless `try_all`, a window that lets every source keep its
/// last value makes the later ones useless.
template <typename GoOn>
void begin_within(Label label, const std::vector<Interval>& windows, Ticks Source::*from,
                  bool try_all, GoOn go_on) {
  const auto enter = [&](Label entered, const Interval& window) {
    for (Source& source : entered.sources) {
      source.clock = source.*from;
      source.latest = std::min(source.latest, window.to - source.clock);
    }
    entered.sources[kZero].clock = std::max(entered.sources[kZero].clock, window.from);
    go_on(std::move(entered), window);
  };
  auto window = std::ranges::lower_bound(windows, label.sources[kZero].*from, {}, &Interval::to);
  if (window == windows.end()) return;
  const auto is_cut = [&](const Source& source) {
    return window->to - source.*from < source.latest;
  };
  for (; std::next(window) != windows.end(); ++window) {
    if (!try_all && std::none_of(label.sources.begin() + 1, label.sources.end(), is_cut)) break;
    enter(label, *window);
  }
  enter(std::move(label), *window);
}

/// The most by which a time of `label` can pass the same time of `rival`, where `rival` is
/// feasible.
template <typename Path>
Ticks most_behind(const Label& label, const Label& rival, Path path) {
  const Ticks floor = path(rival.sources[kZero]);
  Ticks most = path(label.sources[kZero]) - floor;
  for (int s = kDeparture; s < label.sources.size(); ++s) {
    const Ticks own = path(label.sources[s]);
    if (own == kNoPath) continue;
    const Source& other = rival.sources[s];
    most = std::max(most, std::min(own - path(other), other.latest + own - floor));
  }
  return most;
}

auto rank(const Timing& timing) {
  return std::tie(timing.cost, timing.span, timing.departure, timing.placement.rests);
}

class Labelling {
 public:
  /// Timings that cost more than `bound` are not looked for.
  Labelling(const TimingRules& rules, std::size_t most_labels, std::optional<Wide> bound)
      : rules_(rules), most_labels_(most_labels), bound_(bound), is_pickup_(rules.stops.size()) {
    for (const TimedStop& stop : rules.stops) {
      if (stop.pickup >= 0) is_pickup_[stop.pickup] = true;
      if (rules.rest) work_left_ += rules.rest->work_of(stop);
    }
  }

  std::optional<Timing> solve() {
    const auto [first, last] = rules_.departure;
    if (first > last) return std::nullopt;
    std::vector<Label> labels(1);
    labels[0].sources = {{first, 0, 0, {}}, {0, 0, std::min(last, kForever), {}}};
    for (leg_ = 0; leg_ < rules_.stops.size() && !labels.empty(); ++leg_) {
      if (rules_.rest) work_left_ -= rules_.rest->work_of(stop());
      if (stop().late_rate > 0) priced_.push_back(&stop());
      for (Label& label : labels) set_out(std::move(label));
      std::erase(open_rides_, stop().pickup);
      if (is_pickup_[leg_]) open_rides_.push_back(leg_);
      labels = std::exchange(next_, {});
    }
    std::optional<Timing> best;
    const Wide busy = rules_.busy_time();
    for (const Label& label : labels) {
      if (label.placement.breaks < rules_.breaks.size()) continue;
      const Timing timing = best_departure(label, busy);
      if (!best || rank(timing) < rank(*best)) best = timing;
    }
    return best;
  }

  bool overflowed() const { return overflowed_; }

 private:
  const TimedStop& stop() const { return rules_.stops[leg_]; }

  /// Tries each number of rests that can be of use on the leg.
  void set_out(Label label) {
    Ticks drive = stop().drive;
    const auto take_road = [&](Label on_road) {
      for (Source& source : on_road.sources) source.arrival = source.clock + drive;
      go_along(std::move(on_road), false);
    };
    if (const std::optional<RestRule>& rest = rules_.rest) {
      const Wide to_the_end = label.worked + rest->work_of(stop()) + work_left_;
      for (int rests = 0; label.placement.rests < kMaxRests; ++rests) {
        if (label.worked + stop().drive <= rests * rest->after) break;
        if (to_the_end <= (rests + 1) * rest->after) break;
        take_road(label);
        label.placement.rest_legs[label.placement.rests++] = leg_;
        drive += rest->length;
      }
    }
    take_road(std::move(label));
  }

  /// Either arrives, or first takes the next break.
  void go_along(Label label, bool paused) {  // NOLINT(misc-no-recursion): once for each break.
    const int next = label.placement.breaks;
    if (next == rules_.breaks.size()) return arrive(std::move(label), paused);
    const TimedBreak& pause = rules_.breaks[next];
    if (pause.windows.empty() || pause.windows.back().to < label.sources[kZero].clock) return;
    if (pause.leg != leg_) arrive(label, paused);
    if (pause.leg.value_or(leg_) != leg_ || (stop().barred_breaks >> next & 1U) != 0) return;
    label.placement.break_legs[label.placement.breaks++] = leg_;
    paused = paused || (rules_.rest && pause.length >= rules_.rest->length);
    begin_within(std::move(label), pause.windows, &Source::clock, false,
                 [&](Label rested, const Interval&) {
                   for (Source& source : rested.sources) {
                     source.arrival = std::max(source.arrival, source.clock) + pause.length;
                     source.clock += pause.length;
                   }
                   go_along(std::move(rested), paused);
                 });
  }

  void arrive(Label label, bool paused) {
    if (const std::optional<RestRule>& rest = rules_.rest) {
      const auto worked =
          rest->worked_after(label.worked, stop(), label.placement.rests_on(leg_), paused);
      if (!worked) return;
      label.worked = *worked + work_left_ <= rest->after ? 0 : *worked;
    }
    begin_within(std::move(label), stop().windows, &Source::arrival, is_pickup_[leg_],
                 [&](Label begun, const Interval& window) { serve(std::move(begun), window); });
  }

  void serve(Label label, const Interval& window) {
    std::vector<Source>& sources = label.sources;
    if (is_pickup_[leg_]) {
      sources.push_back({0, 0, window.to, std::vector(sources[kZero].priced.size(), kNoPath)});
    }
    if (stop().late_rate > 0) {
      for (Source& source : sources) source.priced.push_back(source.clock);
      sources[kZero].priced.back() = std::max(sources[kZero].clock, stop().late_after);
    }
    if (stop().pickup >= 0 && !end_ride(sources)) return;
    if ((stop().late_rate > 0 || stop().pickup >= 0) && !price(label)) return;
    for (Source& source : sources) source.clock += stop().work;
    const Source& departure = sources[kDeparture];
    if (std::max(departure.clock, sources[kZero].clock - departure.latest) > rules_.max_span)
      return;
    keep(std::move(label));
  }

  /// Lets every path to the delivery lead back to its pickup, and on from there.
  bool end_ride(std::vector<Source>& sources) const {
    const auto ride = sources.begin() + kFirstRide +
                      (std::ranges::find(open_rides_, stop().pickup) - open_rides_.begin());
    const Source pickup = std::move(*ride);
    sources.erase(ride);
    const Ticks limit = rules_.stops[stop().pickup].work + stop().max_ride;
    if (pickup.clock > limit) return false;
    for (Source& source : sources) {
      const Ticks back = source.clock - limit;
      source.latest = std::min(source.latest, pickup.latest - back);
      for (int k = 0; k < source.priced.size(); ++k) {
        if (pickup.priced[k] == kNoPath) continue;
        source.priced[k] = std::max(source.priced[k], back + pickup.priced[k]);
      }
    }
    return sources[kZero].latest >= 0;
  }

  /// Sets the label's least cost, and holds each source to the values that stay within the bound.
  bool price(Label& label) const {
    const std::vector<Ticks>& floors = label.sources[kZero].priced;
    label.least_cost = 0;
    for (int k = 0; k < priced_.size(); ++k) {
      label.least_cost += Wide{priced_[k]->late_rate} * (floors[k] - priced_[k]->late_after);
    }
    if (!bound_) return true;
    if (label.least_cost > *bound_) return false;
    for (int s = kDeparture; s < label.sources.size(); ++s) {
      // The cost is convex, so Newton's steps from above pass no value that is within the bound.
      for (Source& source = label.sources[s];;) {
        Wide excess = label.least_cost - *bound_;
        Wide slope = 0;
        for (int k = 0; k < priced_.size(); ++k) {
          if (source.priced[k] == kNoPath || source.latest + source.priced[k] <= floors[k])
            continue;
          excess += Wide{priced_[k]->late_rate} * (source.latest + source.priced[k] - floors[k]);
          slope += priced_[k]->late_rate;
        }
        if (excess <= 0 || slope == 0) break;
        source.latest -= static_cast<Ticks>((excess + slope - 1) / slope);
      }
    }
    return true;
  }

  bool dominates(const Label& label, const Label& rival) const {
    if (label.placement.breaks != rival.placement.breaks ||
        label.placement.rests > rival.placement.rests || label.worked > rival.worked ||
        label.least_cost > rival.least_cost) {
      return false;
    }
    for (int s = kDeparture; s < label.sources.size(); ++s) {
      if (label.sources[s].latest < rival.sources[s].latest) return false;
    }
    if (most_behind(label, rival, [](const Source& from) { return from.clock; }) > 0) return false;
    Wide dearer = 0;
    for (int k = 0; k < priced_.size(); ++k) {
      dearer += Wide{priced_[k]->late_rate} *
                most_behind(label, rival, [&](const Source& from) { return from.priced[k]; });
    }
    return dearer <= 0;
  }

  void keep(Label label) {
    if (std::ranges::any_of(next_, [&](const Label& kept) { return dominates(kept, label); }))
      return;
    std::erase_if(next_, [&](const Label& kept) { return dominates(label, kept); });
    next_.push_back(std::move(label));
    if (next_.size() > most_labels_) drop_one();
  }

  /// The dearest, then latest, of the largest group with the same numbers of breaks and rests.
  void drop_one() {
    overflowed_ = true;
    std::array<std::array<int, kMaxRests + 1>, kMaxTimedBreaks + 1> sizes{};
    for (const Label& label : next_)
      sizes.at(label.placement.breaks).at(label.placement.rests) += 1;
    next_.erase(std::ranges::max_element(next_, {}, [&](const Label& label) {
      return std::tuple(sizes[label.placement.breaks][label.placement.rests], label.least_cost,
                        label.sources[kZero].clock);
    }));
  }

  /// Leaving later shortens the span until nobody waits, and the cost is convex on the way.
  Timing best_departure(const Label& label, Wide busy) const {
    const Source& zero = label.sources[kZero];
    const Source& start = label.sources[kDeparture];
    const auto leave_at = [&](Ticks departure) {
      const Ticks span = std::max(zero.clock - departure, start.clock);
      Timing timing{rules_.span_cost(span, busy), span, departure, label.placement};
      for (int k = 0; k < priced_.size(); ++k) {
        const Ticks begin = std::max(zero.priced[k], departure + start.priced[k]);
        timing.cost += Wide{priced_[k]->late_rate} * (begin - priced_[k]->late_after);
      }
      return timing;
    };
    Ticks low = std::max(rules_.departure.from, zero.clock - rules_.max_span);
    Ticks high = std::min(start.latest, zero.clock - start.clock);
    while (low < high && !priced_.empty()) {
      const Ticks middle = low + (high - low) / 2;
      if (leave_at(middle + 1).cost > leave_at(middle).cost) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return leave_at(high);
  }

  const TimingRules& rules_;
  std::size_t most_labels_;
  std::optional<Wide> bound_;
  bool overflowed_ = false;
  std::vector<bool> is_pickup_;  ///< Of a limited ride, by stop.
  Wide work_left_ = 0;           ///< After the present stop.
  int leg_ = 0;
  std::vector<int> open_rides_;  ///< Their pickups, in the order of the sources.
  std::vector<const TimedStop*> priced_;
  std::vector<Label> next_;
};

Ticks first_within(const std::vector<Interval>& windows, Ticks time) {
  const auto window = std::ranges::lower_bound(windows, time, {}, &Interval::to);
  if (window == windows.end()) throw std::logic_error("the timing is not one of this route");
  return std::max(time, window->from);
}

}  // namespace

std::vector<Interval> within(std::vector<Interval> windows, const Interval& bounds) {
  for (Interval& window : windows) {
    window = {std::max(window.from, bounds.from), std::min({window.to, bounds.to, kForever})};
  }
  std::erase_if(windows, [](const Interval& window) { return window.from > window.to; });
  return windows;
}

std::optional<Ticks> RestRule::worked_after(Ticks worked, const TimedStop& stop, int rests,
                                            bool paused) const {
  worked = std::max<Ticks>(0, worked + stop.drive - rests * after);
  if (worked > after) return std::nullopt;
  if (paused) worked = std::min(worked, stop.drive);
  if (!driving_only) worked += stop.work;
  return worked <= after ? std::optional(worked) : std::nullopt;
}

int TimingRules::rides() const {
  return static_cast<int>(
      std::ranges::count_if(stops, [](const TimedStop& stop) { return stop.pickup >= 0; }));
}

Wide TimingRules::busy_time() const {
  Wide busy = 0;
  Wide work = 0;
  for (const TimedStop& stop : stops) {
    busy += stop.drive + stop.work;
    if (rest) work += rest->work_of(stop);
  }
  Wide due = rest ? (work - 1) / rest->after : 0;
  for (const TimedBreak& pause : breaks) {
    busy += pause.length;
    if (rest && pause.length >= rest->length) due -= 1;
  }
  return rest && due > 0 && work > 0 ? busy + due * rest->length : busy;
}

Wide TimingRules::span_cost(Ticks span, Wide busy) const {
  return Wide{overtime_rate} * std::max<Ticks>(0, span - overtime_after) +
         wait_rate * std::max<Wide>(0, span - busy);
}

int Placement::rests_on(int leg) const {
  return static_cast<int>(std::count(rest_legs.begin(), rest_legs.begin() + rests, leg));
}

std::optional<Timing> best_timing(const TimingRules& rules) {
  Labelling narrow(rules, kFewLabels, std::nullopt);
  const std::optional<Timing> first = narrow.solve();
  if (!narrow.overflowed()) return first;
  const std::optional<Timing> second =
      Labelling(rules, kMostLabels, first ? std::optional(first->cost) : std::nullopt).solve();
  return first && (!second || rank(*first) < rank(*second)) ? first : second;
}

std::vector<Ticks> earliest_begins(const TimingRules& rules, const Timing& timing) {
  const Placement& placement = timing.placement;
  std::vector<Ticks> stop_begins(rules.stops.size());
  std::vector<Ticks> begins;
  for (bool put_off = true; put_off;) {
    put_off = false;
    begins.assign(1, timing.departure);
    Ticks now = timing.departure;
    for (int leg = 0, taken = 0; leg < rules.stops.size(); ++leg) {
      const TimedStop& stop = rules.stops[leg];
      Ticks arrival =
          now + stop.drive + (rules.rest ? placement.rests_on(leg) * rules.rest->length : 0);
      for (; taken < placement.breaks && placement.break_legs[taken] == leg; ++taken) {
        const TimedBreak& pause = rules.breaks[taken];
        now = begins.emplace_back(first_within(pause.windows, now));
        arrival = std::max(arrival, now) + pause.length;
        now += pause.length;
      }
      stop_begins[leg] = first_within(stop.windows, std::max(arrival, stop_begins[leg]));
      now = begins.emplace_back(stop_begins[leg]) + stop.work;
      if (stop.pickup < 0) continue;
      const Ticks needed = stop_begins[leg] - stop.max_ride - rules.stops[stop.pickup].work;
      put_off = put_off || needed > stop_begins[stop.pickup];
      stop_begins[stop.pickup] = std::max(stop_begins[stop.pickup], needed);
    }
  }
  return begins;
}

}  // namespace waypost::replay
