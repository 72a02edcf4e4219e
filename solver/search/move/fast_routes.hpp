// A workspace of the fast tiers with its legs and times, so that a gap is tested in constant time.
#pragma once

#include "solver/search/move/team.hpp"
#include "solver/search/move/workspace.hpp"

namespace waypost::search {

WAYPOST_SHARED std::int32_t fast_leg(const TablesView& tables, int from, int to) {
  if (tables.legs_from.data != nullptr) return tables.legs_from[from * tables.tasks.size + to];
  return static_cast<std::int32_t>(tables.metric(tables.points[from], tables.points[to]));
}

template <class Team, bool Windows>
class FastRoutes {
 public:
  using Space = Workspace<std::int32_t, FastType>;
  using SlotType = Space::SlotType;

  /// What is looked up once for a job, before its gaps are tested.
  struct Job {
    int node;
    FastTask task;
    std::uint32_t row;  ///< Where its legs begin in the stored matrices.
  };

  Space space;

  WAYPOST_SHARED FastRoutes(const SearchState& state, Carver& memory, bool folding)
      : space(memory, state.capacity, folding),
        state_(state),
        earliest_(memory.take<std::int32_t>(Windows ? state.capacity : 0)),
        minus_latest_(memory.take<std::int32_t>(Windows ? state.capacity : 0)),
        busy_(memory.take<std::uint32_t>(Windows ? state.capacity : 0)) {}

  /// Computes what the gap tests need, for all slots. False if one of `changed` breaks a rule.
  WAYPOST_SHARED bool summarise(std::uint32_t changed) {
    if constexpr (Windows) {
      Team{}.scan(
          space.size, 0U,
          [&](int at) -> std::uint32_t {
            return space.visits[at].leg + state_.tables.tasks[space.node(at)].work;
          },
          [&](int at, std::uint32_t sum) { busy_[at] = sum; });
      chain_times(0, space.size);
      for (; changed != 0; changed &= changed - 1) {
        const SlotType& slot = space.slots[lowest_bit(changed)];
        const int start = slot.start;
        const auto late = [&](int at) {
          return earliest_[start + at] + space.visits[start + at + 1].leg >
                 -minus_latest_[start + at + 1];
        };
        if (Team{}.first(slot.end - start, late) >= 0) return false;
      }
    }
    return true;
  }

  /// A `trusting` move may pass over gaps that only a breach of the triangle inequality opens.
  WAYPOST_SHARED Job job(int node, bool /*trusting*/) const {
    const TablesView& tables = state_.tables;
    return {node, tables.tasks[node], node * static_cast<std::uint32_t>(tables.tasks.size)};
  }

  /// Puts the job in a gap that passed the test, and makes room for it in the `rows`.
  template <class... Rows>
  WAYPOST_SHARED void insert(const Job& job, int index, const Gap& gap, Rows*... rows) {
    const SlotType& slot = space.slots[index];
    const int position = gap.position;
    const Way way = way_at(job, position);
    const std::int32_t added = way.in + way.out - space.visits[position].leg;
    const RouteTotals totals =
        slot.totals + RouteTotals{Cost{added} * slot.rules.rate, job.task.demand};
    const Space::VisitType visit{Space::VisitType::tag_of(job.node, index), way.in};
    if constexpr (Windows) {
      space.insert(Team{}, index, position, visit, way.out, totals, earliest_, minus_latest_, busy_,
                   rows...);
      delay(slot, position, job.task, way, Team::agreed(added + job.task.work));
    } else {
      space.insert(Team{}, index, position, visit, way.out, totals);
    }
  }

 protected:
  using TimeStep = Step<std::int32_t>;

  /// The price of a stop that does not fit. With any other added it is still no road.
  static constexpr std::int32_t kNone = 2 * kFastNoRoad;

  WAYPOST_SHARED std::int32_t leg_to(const Job& job, int from) const {
    if (state_.tables.legs_from.data != nullptr) return state_.tables.legs_to.data[job.row + from];
    return fast_leg(state_.tables, from, job.node);
  }

  WAYPOST_SHARED std::int32_t leg_from(const Job& job, int to) const {
    if (state_.tables.legs_from.data != nullptr) return state_.tables.legs_from.data[job.row + to];
    return fast_leg(state_.tables, job.node, to);
  }

  WAYPOST_SHARED Way way_at(const Job& job, int position) const {
    return {leg_to(job, space.node(position - 1)), leg_from(job, space.node(position))};
  }

  /// `body(position, ways)` for the gaps of the `open` slots, and for all that lies between them.
  template <int Stops, class Body>
  WAYPOST_SHARED void for_each_gap(const std::array<Job, Stops>& stops, std::uint32_t open,
                                   const Body& body) const {
    const TablesView& tables = state_.tables;
    const int first = space.slots[highest_bit(open)].start + 1;
    const int last = space.slots[lowest_bit(open)].end;
    const auto to = [&](int stop, int at) { return leg_to(stops[stop], space.node(at)); };
    const auto from = [&](int stop, int at) { return leg_from(stops[stop], space.node(at)); };
    // The first two are alike here, but each becomes a loop that knows where its legs come from.
    // NOLINTBEGIN(bugprone-branch-clone)
    if (tables.legs_from.data == nullptr) {
      Team{}.template for_each_gap<Stops, true>(first, last, to, from, body);
    } else if (tables.legs_from.data == tables.legs_to.data) {
      Team{}.template for_each_gap<Stops, true>(first, last, to, from, body);
    } else {
      Team{}.template for_each_gap<Stops, false>(first, last, to, from, body);
    }
    // NOLINTEND(bugprone-branch-clone)
  }

  /// The departure from a stop, or a time that is too late for anything.
  static WAYPOST_SHARED std::int32_t departure(std::int32_t arrival, const FastTask& stop) {
    const std::int32_t done = (arrival > stop.open ? arrival : stop.open) + stop.work;
    return arrival > stop.close ? kFastHorizon + 1 : done;
  }

  /// False only if a stop's window rules a gap out, however short the legs.
  WAYPOST_SHARED bool may_meet(const FastTask& stop, int position) const {
    if constexpr (!Windows) return true;
    return (earliest_[position - 1] <= stop.close) &
           (stop.open + stop.work <= -minus_latest_[position]);
  }

  /// Whether a stop can be put in a gap, loads aside.
  WAYPOST_SHARED bool fits(const FastTask& stop, int position, Way way) const {
    const bool drivable = way.in + way.out < kFastNoRoad;
    if constexpr (!Windows) return drivable;
    const std::int32_t done = departure(earliest_[position - 1] + way.in, stop);
    return drivable & (done + way.out <= -minus_latest_[position]);
  }

  /// What it then adds to the legs, or kNone.
  WAYPOST_SHARED std::int32_t detour(const FastTask& stop, int position, Way way) const {
    const std::int32_t added = way.in + way.out - space.visits[position].leg;
    return fits(stop, position, way) ? added : +kNone;
  }

  const SearchState& state_;
  std::int32_t* earliest_;      ///< By position: the earliest departure.
  std::int32_t* minus_latest_;  ///< By position: the latest arrival that keeps the route, negated.
  /// By position: driving and work up to the departure. Only differences within a slot count.
  std::uint32_t* busy_;

 private:
  /// Sets the times of `count` visits that make up whole slots. A terminal sets the clock anew.
  WAYPOST_SHARED void chain_times(int first, int count) {
    const auto shift = [&](int at) { return space.slots[space.visits[at].slot()].rules; };
    Team{}.template chain<1>(earliest_, first, count, 0, false, [&](int at) {
      if (space.node(at) >= state_.problem.tasks)
        return TimeStep{TimeStep::kVeryLow, shift(at).open};
      const FastTask task = state_.tables.tasks[space.node(at)];
      return TimeStep{space.visits[at].leg + task.work, task.open + task.work};
    });
    Team{}.template chain<-1>(minus_latest_, first + count - 1, count, 0, false, [&](int at) {
      if (space.node(at) >= state_.problem.tasks)
        return TimeStep{TimeStep::kVeryLow, -shift(at).close};
      const FastTask task = state_.tables.tasks[space.node(at)];
      return TimeStep{space.visits[at + 1].leg + task.work, -task.close};
    });
  }

  /// Updates the times of a slot whose new visit at `position` keeps it `longer` busy. Unless the
  /// visit is a shortcut, it only adds one more bound to each time, and those need no chain.
  WAYPOST_SHARED void delay(const SlotType& slot, int position, FastTask task, Way way,
                            std::int32_t longer) {
    const int start = slot.start;
    const int end = slot.end;
    const std::uint32_t arrival = busy_[position - 1] + way.in;
    const std::uint32_t leaving = arrival + task.work;
    const std::int32_t done = departure(earliest_[position - 1] + way.in, task);
    const std::int32_t minus_due =
        std::max(minus_latest_[position + 1] + way.out + task.work, -task.close);
    Team{}.for_each(end - position, [=, this](int index) {
      const int at = position + 1 + index;
      const std::uint32_t busy = busy_[at] += longer;
      const auto pushed = static_cast<std::int32_t>(done + (busy - leaving));
      const std::int32_t before = earliest_[at];
      earliest_[at] = pushed > before ? pushed : before;
    });
    Team{}.for_each(position - start - 1, [=, this](int index) {
      const int at = start + 1 + index;
      const std::uint32_t reached = busy_[at - 1] + space.visits[at].leg;
      const auto pulled = static_cast<std::int32_t>(minus_due + (arrival - reached));
      const std::int32_t before = minus_latest_[at];
      minus_latest_[at] = pulled > before ? pulled : before;
    });
    Team{}.once([&] {
      busy_[position] = leaving;
      earliest_[position] = done;
      minus_latest_[position] = minus_due;
    });
    if (longer < 0) chain_times(start, end + 1 - start);
  }
};

}  // namespace waypost::search
