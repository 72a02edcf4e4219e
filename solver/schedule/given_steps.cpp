#include "solver/schedule/given_steps.hpp"

#include <algorithm>
#include <utility>

#include "solver/check/steps.hpp"
#include "solver/schedule/soft_times.hpp"

namespace waypost::replay {
namespace {

using Kind = VehicleStep::Kind;

/// Cells of the timing table for one route: about 11,000 stops that each have their own window.
constexpr double kMaxTimingWork = 1 << 28;

/// The steps with a start and an end, whether or not the user wrote them.
std::vector<VehicleStep> complete_steps(std::vector<VehicleStep> steps) {
  std::erase_if(steps, [](const VehicleStep& step) { return step.kind == Kind::rest; });
  if (steps.empty() || steps.front().kind != Kind::start)
    steps.insert(steps.begin(), {Kind::start, 0, {}, {}, {}});
  if (steps.back().kind != Kind::end) steps.push_back({Kind::end, 0, {}, {}, {}});
  return steps;
}

Interval bounds(const Itinerary& itinerary, const VehicleStep& step) {
  Interval result;
  for (const auto& low : {step.service_at, step.service_after}) {
    if (low) result.from = std::max(result.from, itinerary.ticks(*low));
  }
  for (const auto& high : {step.service_at, step.service_before}) {
    if (high) result.to = std::min(result.to, itinerary.ticks(*high));
  }
  return result;
}

class StepTimer {
 public:
  StepTimer(const Itinerary& itinerary, const std::vector<VehicleStep>& steps, const Cutoff& cutoff)
      : itinerary_(itinerary), cutoff_(cutoff) {
    for (const VehicleStep& step : complete_steps(steps)) add(step);
  }

  GivenTimes solve() {
    require_drivable();
    std::optional<TimingRules> rules;
    if (itinerary_.is_timed) {
      rules = own_rules();
      if (rules->rest && !rest_when_due(*rules, *rules->rest)) rules->rest.reset();
    }
    const bool lacks_rests = itinerary_.vehicle.rest && !(rules && rules->rest);
    bool hurried = false;
    try {
      if (!rules || !time_within(*rules)) {
        miss_least();
        if (rules) time_within(*rules);
      }
    } catch (const CutShort&) {
      hurried = true;
      if (begins_.empty()) adopt(prompt_begins(soft_));
    }
    GivenTimes times{
        drive_between(itinerary_, stops_, begins_, placement_), {}, lacks_rests, hurried};
    for (int index = 0; index < soft_.size(); ++index) {
      times.misses.push_back(miss(soft_[index].windows, begins_[index]));
    }
    return times;
  }

 private:
  void add(const VehicleStep& step) {
    const Vehicle& vehicle = itinerary_.vehicle;
    SoftStop soft{.is_break = step.kind == Kind::pause, .bounds = bounds(itinerary_, step)};
    Seconds release = 0;
    if (step.kind == Kind::start) {
      stops_.push_back({Kind::start});
      soft.windows = {{itinerary_.ticks(vehicle.shift.open), kNever}};
      release = itinerary_.release;
    } else if (step.kind == Kind::pause) {
      stops_.push_back(stop_for_break(itinerary_, step.index));
      soft.windows = itinerary_.intervals(vehicle.breaks[step.index].windows);
    } else {
      stops_.push_back(stop_after(itinerary_, legs_));
      soft.windows = {{-kNever, itinerary_.closing(vehicle.shift)}};
      if (step.kind != Kind::end) {
        soft.windows = itinerary_.intervals(itinerary_.visits[legs_]);
        release = itinerary_.visits[legs_].release;
      }
      soft.drive = itinerary_.legs[legs_++].drive;
    }
    if (release > 0) soft.bounds.from = std::max(soft.bounds.from, itinerary_.ticks(release));
    soft.stay = stops_.back().stay;
    soft_.push_back(std::move(soft));
  }

  StepsError refusal(const std::string& why) const {
    return infeasible_steps(itinerary_.problem, itinerary_.vehicle_index(), why);
  }

  void require_drivable() const {
    if (std::ranges::any_of(itinerary_.legs, &Leg::no_road)) {
      throw refusal("two steps in a row have no road between them");
    }
    const Wide work = Wide{itinerary_.setup + itinerary_.service} * itinerary_.ticks_per_second;
    if (itinerary_.drive + work > kMaxSoftSpan) throw refusal("the route outlasts the clock");
  }

  /// The vehicle's rules with the listed breaks on their legs. time_within() sets the windows.
  TimingRules own_rules() const {
    TimingRules rules = itinerary_.timing_rules();
    rules.breaks.clear();
    for (TimedStop& stop : rules.stops) stop.barred_breaks = 0;
    int leg = 0;
    for (const Stop& stop : stops_) {
      if (stop.kind == Kind::pause) rules.breaks.push_back({{}, stop.stay, leg});
      if (stop.is_visit()) leg += 1;
    }
    return rules;
  }

  /// Places each rest as late as it can be, which needs the fewest. False if that is too many.
  bool rest_when_due(const TimingRules& rules, const RestRule& rest) {
    Placement placement;
    Ticks worked = 0;
    for (int leg = 0; leg < rules.stops.size(); ++leg) {
      const bool paused = std::ranges::any_of(rules.breaks, [&](const TimedBreak& pause) {
        return pause.leg == leg && pause.length >= rest.length;
      });
      std::optional<Ticks> after;
      while (
          !(after = rest.worked_after(worked, rules.stops[leg], placement.rests_on(leg), paused))) {
        if (placement.rests == kMaxRests) return false;
        placement.rest_legs[placement.rests++] = leg;
      }
      worked = *after;
    }
    placement_ = placement;
    for (int index = 1; index < stops_.size(); ++index) {
      if (!soft_[index].is_break)
        soft_[index].drive += placement.rests_on(stops_[index].index) * rest.length;
    }
    return true;
  }

  void miss_least() {
    cutoff_.throw_if_reached();
    if (soft_times_work(soft_) > kMaxTimingWork) {
      throw InputError("vehicles[" + std::to_string(itinerary_.vehicle_index()) +
                       "].steps: too many steps and windows on one route for plan mode");
    }
    adopt(best_begins(soft_, cutoff_));
  }

  void adopt(std::optional<std::vector<Ticks>> begins) {
    if (!begins) {
      const bool is_held =
          itinerary_.release > 0 || std::ranges::any_of(itinerary_.visits, &Visit::release);
      throw refusal(std::string("no times meet ") + (is_held ? "release_time, " : "") +
                    "service_at, service_after and service_before");
    }
    begins_ = std::move(*begins);
  }

  /// Where a stop may begin. One that has been found to miss its windows stays where it is.
  std::vector<Interval> allowed(int index) const {
    const SoftStop& soft = soft_[index];
    if (!begins_.empty() && miss(soft.windows, begins_[index]) != 0)
      return {{begins_[index], begins_[index]}};
    return within(soft.windows, soft.bounds);
  }

  /// Takes the cheapest timing that misses no more, with each ride limit and then the span's if it
  /// can be kept too. False if there is none.
  bool time_within(TimingRules rules) {
    cutoff_.throw_if_reached();
    const std::vector<Interval> departure = allowed(0);
    if (departure.empty()) return false;
    rules.departure = departure[0];
    for (int index = 1, taken = 0; index < stops_.size(); ++index) {
      (soft_[index].is_break ? rules.breaks[taken++].windows
                             : rules.stops[stops_[index].index].windows) = allowed(index);
    }
    std::optional<Timing> timing = rules.rides() <= kMaxRides ? best_timing(rules) : std::nullopt;
    if (!timing) timing = keep_what_can_be(rules);
    if (!timing) return false;
    begins_ = earliest_begins(rules, *timing);
    placement_ = timing->placement;
    return true;
  }

  /// Leaves in `rules` the limits that the timing keeps.
  std::optional<Timing> keep_what_can_be(TimingRules& rules) const {
    const TimingRules all = rules;
    rules.max_span = kNever;
    for (TimedStop& stop : rules.stops) stop.pickup = -1;
    std::optional<Timing> timing = best_timing(rules);
    const auto try_with = [&](auto& limit, auto value) {
      cutoff_.throw_if_reached();
      const auto old = std::exchange(limit, value);
      if (std::optional<Timing> stricter = best_timing(rules)) {
        timing = stricter;
      } else {
        limit = old;
      }
    };
    for (int leg = 0, rides = 0; timing && leg < all.stops.size(); ++leg) {
      if (all.stops[leg].pickup >= 0 && ++rides <= kMaxRides)
        try_with(rules.stops[leg].pickup, all.stops[leg].pickup);
    }
    if (timing) try_with(rules.max_span, all.max_span);
    return timing;
  }

  const Itinerary& itinerary_;
  const Cutoff& cutoff_;
  int legs_ = 0;
  Timetable stops_;  ///< Without rests or times. The next two have an entry for each.
  std::vector<SoftStop> soft_;
  std::vector<Ticks> begins_;
  Placement placement_;
};

}  // namespace

GivenTimes time_given_steps(const Itinerary& itinerary, const std::vector<VehicleStep>& steps,
                            const Cutoff& cutoff) {
  return StepTimer(itinerary, steps, cutoff).solve();
}

}  // namespace waypost::replay
