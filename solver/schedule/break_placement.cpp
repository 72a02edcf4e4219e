#include "solver/schedule/break_placement.hpp"

#include <algorithm>

namespace waypost::replay {
namespace {

class BreakPlacer {
 public:
  explicit BreakPlacer(const Itinerary& itinerary)
      : itinerary_(itinerary),
        breaks_(itinerary.vehicle.breaks),
        count_(static_cast<int>(breaks_.size())),
        latest_arrivals_(itinerary.legs.size() * (count_ + 1), -kNever) {
    const int last = static_cast<int>(itinerary.visits.size());
    latest_arrivals_[slot(last, count_)] = itinerary.closing(itinerary.vehicle.shift);
    for (int leg = last; leg > 0; --leg) step_back(leg);
  }

  std::vector<int> place() const {
    std::vector<int> legs;
    Ticks now = itinerary_.first_departure();
    for (int leg = 0; leg < itinerary_.visits.size(); ++leg) {
      OnTheRoad position{now, itinerary_.legs[leg].drive};
      for (int next = static_cast<int>(legs.size()); next < count_; ++next) {
        const std::optional<OnTheRoad> rested = take(leg, next, position);
        if (!rested || !can_finish(leg, next + 1, *rested)) break;
        const bool can_wait = position.arrival() <= latest_arrivals_[slot(leg, next)];
        if (can_wait && !prefers_break_first(leg, next, position, *rested)) break;
        legs.push_back(leg);
        position = *rested;
      }
      now = departure(leg, position);
    }
    legs.resize(count_, static_cast<int>(itinerary_.visits.size()));
    return legs;
  }

 private:
  std::size_t slot(int leg, int taken) const {
    return static_cast<std::size_t>(leg) * (count_ + 1) + taken;
  }

  bool is_barred(int leg, int index) const {
    return (itinerary_.legs[leg].barred_breaks >> index & 1U) != 0;
  }

  /// Derives the latest arrivals at the end of leg - 1 from those at the end of `leg`.
  void step_back(int leg) {
    const Visit& visit = itinerary_.visits[leg - 1];
    for (int after = 0; after <= count_; ++after) {
      std::optional<OnTheRoad> position =
          OnTheRoad{latest_arrivals_[slot(leg, after)], itinerary_.legs[leg].drive};
      for (int taken = after; position; --taken) {
        const Ticks begin = position->now - position->to_drive - itinerary_.work(visit);
        Ticks& latest = latest_arrivals_[slot(leg - 1, taken)];
        latest = std::max(latest, itinerary_.last_begin(visit, begin));
        if (taken == 0 || is_barred(leg, taken - 1)) break;
        position = before_break(itinerary_, breaks_[taken - 1], *position);
      }
    }
  }

  std::optional<OnTheRoad> take(int leg, int index, OnTheRoad position) const {
    if (index == count_ || is_barred(leg, index)) return std::nullopt;
    return after_break(itinerary_, breaks_[index], position);
  }

  /// Whether the rest of the route works out, with or without more breaks on this leg.
  bool can_finish(int leg, int taken, std::optional<OnTheRoad> position) const {
    for (; position; position = take(leg, taken++, *position)) {
      if (position->arrival() <= latest_arrivals_[slot(leg, taken)]) return true;
    }
    return false;
  }

  /// When the visit that ends `leg` is done.
  Ticks departure(int leg, OnTheRoad position) const {
    const Visit& visit = itinerary_.visits[leg];
    return itinerary_.first_begin(visit, position.arrival()) + itinerary_.work(visit);
  }

  /// The first window that is not over at `time`.
  TimeWindow next_window(const TimeWindows& windows, Ticks time) const {
    const auto found = std::ranges::find_if(
        windows, [&](const TimeWindow& window) { return time <= itinerary_.closing(window); });
    return found == windows.end() ? TimeWindow{} : *found;
  }

  /// A pickup goes first. Otherwise the order that ends sooner wins; on a tie a delivery goes
  /// first, and a job does unless the break closes before it. A reload counts as a job.
  bool prefers_break_first(int leg, int index, OnTheRoad position, OnTheRoad rested) const {
    const Visit& visit = itinerary_.visits[leg];
    const TaskKind kind = visit.task != nullptr ? visit.task->kind : TaskKind::job;
    const Break& pause = breaks_[index];
    if (kind == TaskKind::pickup) return false;
    if (kind == TaskKind::job && is_barred(leg + 1, index)) return true;

    // A break that would wait after the visit counts from its present window, even a past one.
    const TimeWindow present = next_window(pause.windows, position.now);
    const Ticks done = departure(leg, position);
    const Ticks begin = itinerary_.first_open(pause.windows, done);
    const Ticks visit_first =
        (begin > done && begin != kNever ? itinerary_.ticks(present.open) : begin) +
        itinerary_.ticks(pause.service);
    const Ticks break_first = departure(leg, rested);
    if (break_first != visit_first) return break_first < visit_first;
    return kind == TaskKind::job &&
           present.close < next_window(visit.windows(), position.arrival()).close;
  }

  const Itinerary& itinerary_;
  const std::vector<Break>& breaks_;
  int count_;
  /// By leg and number of breaks taken: the last arrival at its end that still finishes the route.
  std::vector<Ticks> latest_arrivals_;
};

}  // namespace

std::vector<int> place_breaks(const Itinerary& itinerary) {
  if (itinerary.vehicle.breaks.empty()) return {};
  return BreakPlacer(itinerary).place();
}

std::optional<OnTheRoad> before_break(const Itinerary& itinerary, const Break& pause,
                                      OnTheRoad position) {
  const Ticks wanted = position.now - itinerary.ticks(pause.service);
  const Ticks begin = itinerary.last_open(pause.windows, wanted);
  if (begin == -kNever) return std::nullopt;
  return OnTheRoad{begin, std::max<Ticks>(0, position.to_drive - (wanted - begin))};
}

}  // namespace waypost::replay
