// The checker's timing against one that tries every placement and every second.
#include "solver/check/timing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>

namespace waypost::replay {
namespace {

constexpr Ticks kHorizon = 60;

/// Cost, span and departure.
using Rank = std::tuple<std::int64_t, Ticks, Ticks>;

bool is_open(const std::vector<Interval>& windows, Ticks time) {
  return std::ranges::any_of(
      windows, [&](const Interval& window) { return window.from <= time && time <= window.to; });
}

class BruteForce {
 public:
  explicit BruteForce(const TimingRules& rules)
      : rules_(rules), rests_(rules.stops.size()), break_legs_(rules.breaks.size()) {}

  std::optional<Rank> best() {
    place(0, 0, 0, 0);
    return best_;
  }

 private:
  void place(int leg, int taken, int rested, Ticks worked) {
    if (leg == rules_.stops.size()) {
      if (taken < rules_.breaks.size()) return;
      for (Ticks time = rules_.departure.from; time <= rules_.departure.to; ++time) leave_at(time);
      return;
    }
    const TimedStop& stop = rules_.stops[leg];
    const RestRule rest = rules_.rest.value_or(RestRule{0, 1000, false});
    bool paused = false;
    for (int upto = taken; upto <= rules_.breaks.size(); ++upto) {
      if (upto > taken) {
        break_legs_[upto - 1] = leg;
        paused = paused || rules_.breaks[upto - 1].length >= rest.length;
      }
      for (int count = 0; rested + count <= (rules_.rest ? kMaxRests : 0); ++count) {
        if (worked + stop.drive > (count + 1) * rest.after) continue;
        Ticks left = std::max<Ticks>(0, worked + stop.drive - count * rest.after);
        if (paused) left = std::min(left, stop.drive);
        left += rest.driving_only ? 0 : stop.work;
        rests_[leg] = count;
        if (left <= rest.after) place(leg + 1, upto, rested + count, left);
      }
    }
  }

  /// Puts off whatever begins too early, a second at a time.
  void leave_at(Ticks departure) {
    std::vector<Ticks> begins(rules_.stops.size());
    for (int leg = 0; leg < begins.size();) {
      const TimedStop& stop = rules_.stops[leg];
      Ticks now = leg == 0 ? departure : begins[leg - 1] + rules_.stops[leg - 1].work;
      Ticks to_go = stop.drive + (rules_.rest ? rests_[leg] * rules_.rest->length : 0);
      for (int k = 0; k < break_legs_.size(); ++k) {
        if (break_legs_[k] != leg) continue;
        for (; !is_open(rules_.breaks[k].windows, now); ++now, --to_go) {
          if (now > kHorizon) return;
        }
        now += rules_.breaks[k].length;
      }
      Ticks& begin = begins[leg] = std::max(begins[leg], now + std::max<Ticks>(0, to_go));
      for (; !is_open(stop.windows, begin); ++begin) {
        if (begin > kHorizon) return;
      }
      const bool too_long =
          stop.pickup >= 0 &&
          begin - begins[stop.pickup] - rules_.stops[stop.pickup].work > stop.max_ride;
      leg = too_long ? stop.pickup : leg + 1;
      if (too_long) begins[leg] += 1;
    }
    const Ticks span = begins.back() - departure;
    if (span > rules_.max_span) return;
    auto cost = static_cast<std::int64_t>(rules_.span_cost(span, rules_.busy_time()));
    for (int leg = 0; leg < begins.size(); ++leg) {
      cost += rules_.stops[leg].late_rate *
              std::max<Ticks>(0, begins[leg] - rules_.stops[leg].late_after);
    }
    const Rank rank{cost, span, departure};
    best_ = std::min(best_.value_or(rank), rank);
  }

  const TimingRules& rules_;
  std::vector<int> rests_;
  std::vector<int> break_legs_;
  std::optional<Rank> best_;
};

TimingRules random_rules(std::mt19937& random) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto windows = [&](Ticks from) {
    std::vector<Interval> drawn;
    for (from += below(12); from < kHorizon - 10 && below(3) > 0;) {
      drawn.push_back({from, from + below(10)});
      from = drawn.back().to + 1 + below(8);
    }
    return drawn.empty() ? std::vector<Interval>{{0, kHorizon}} : drawn;
  };
  TimingRules rules{.departure = {below(5), 5 + below(30)}};
  std::vector<int> unpaired;
  for (int leg = 0, count = 1 + below(5); leg < count; ++leg) {
    TimedStop& stop = rules.stops.emplace_back(TimedStop{below(6), below(3), windows(6 * leg)});
    if (below(2) == 0) {
      Interval& last = stop.windows.back();
      stop.late_after = last.from + below(3);
      stop.late_rate = below(5);
      last.to = std::min(kHorizon, last.to + below(30));
    }
    if (unpaired.empty() || below(2) == 0) {
      unpaired.push_back(leg);
      continue;
    }
    const auto pickup = unpaired.begin() + below(static_cast<int>(unpaired.size()));
    stop.pickup = *pickup;
    stop.max_ride = below(8) + 4 * (leg - *pickup);
    unpaired.erase(pickup);
  }
  rules.stops.push_back({below(6), 0, {{0, kHorizon}}});
  for (int k = 0, count = below(3); k < count; ++k)
    rules.breaks.push_back({windows(12 * k), below(4)});
  if (below(2) == 0) rules.rest = {below(4), 3 + below(10), below(2) == 0};
  if (below(3) == 0) rules.max_span = 15 + below(30);
  rules.overtime_after = below(40);
  rules.overtime_rate = below(4);
  rules.wait_rate = below(4);
  return rules;
}

TEST(Timing, IsTheBestOfAllTimings) {
  constexpr int kTrials = 4000;
  std::mt19937 random(1);
  int feasible = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    SCOPED_TRACE(trial);
    const TimingRules rules = random_rules(random);
    const std::optional<Rank> expected = BruteForce(rules).best();
    const std::optional<Timing> timing = best_timing(rules);
    ASSERT_EQ(timing.has_value(), expected.has_value());
    if (!timing) continue;
    feasible += 1;
    ASSERT_EQ(Rank(static_cast<std::int64_t>(timing->cost), timing->span, timing->departure),
              expected);
    ASSERT_EQ(earliest_begins(rules, *timing).back(), timing->departure + timing->span);
  }
  EXPECT_GT(feasible, kTrials / 4);
  EXPECT_LT(feasible, kTrials * 9 / 10);
}

}  // namespace
}  // namespace waypost::replay
