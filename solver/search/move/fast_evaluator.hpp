// The evaluator of the two fast tiers. An evaluator is all that a move knows of the rules; this
// file describes each member, and general_evaluator.hpp has the same ones.
#pragma once

#include "solver/rules/skills.hpp"
#include "solver/search/move/team.hpp"
#include "solver/search/move/workspace.hpp"

namespace waypost::search {

WAYPOST_SHARED std::int32_t fast_leg(const TablesView& tables, int from, int to) {
  if (tables.legs_from.data != nullptr) return tables.legs_from[from * tables.tasks.size + to];
  return static_cast<std::int32_t>(tables.metric(tables.points[from], tables.points[to]));
}

WAYPOST_SHARED Cost overload_cost(float price, std::int32_t load, std::int32_t capacity) {
  return load > capacity ? static_cast<Cost>(price * static_cast<float>(load - capacity)) : 0;
}

/// By how much the trips of a route are over capacity in all.
template <class NodeAt>
WAYPOST_SHARED std::int32_t trip_overload(const TablesView& tables, int tasks, int type, int length,
                                          const NodeAt& node_at) {
  std::int32_t over = 0;
  for (int at = 0, load = 0; at < length; ++at) {
    load += tables.tasks[node_at(at)].demand;
    if (at + 1 < length && node_at(at + 1) < tasks) continue;
    over += std::max(load - tables.types[type].capacity, 0);
    load = 0;
  }
  return over;
}

template <class Team, bool Windows, bool LongRoutes = false, bool Prices = Team::kVectors&& Windows>
class FastEvaluator {
  static_assert(!(Windows && LongRoutes), "neither folds nor joint edits keep track of times");

 public:
  using LegType = std::int32_t;
  using Space = Workspace<LegType, FastType>;
  using SlotType = Space::SlotType;
  static constexpr bool kGeneral = false;
  static constexpr bool kShipments = false;
  /// It prices all gaps first, and only the cheapest are tested.
  static constexpr bool kPrices = Prices;
  /// Routes may be folded, and take several edits a round.
  static constexpr bool kJoins = LongRoutes;
  static constexpr bool kDispatch = false;
  static constexpr bool kWindows = Windows;

  /// What is looked up once for a job, before its gaps are tested.
  struct Job {
    int node;
    FastTask task;
    const std::int32_t* legs_to;
    const std::int32_t* legs_from;
  };

  Space space;

  WAYPOST_SHARED FastEvaluator(const SearchState& state, Carver& memory)
      : space(memory, state.capacity, kJoins),
        state_(state),
        earliest_(memory.take<std::int32_t>(Windows ? state.capacity : 0)),
        minus_latest_(memory.take<std::int32_t>(Windows ? state.capacity : 0)),
        prices_(memory.take<std::int32_t>(Prices ? state.capacity : 0)) {}

  static WAYPOST_SHARED LegType leg(const SearchState& state, int /*type*/, int from, int to) {
    return fast_leg(state.tables, from, to);
  }
  static WAYPOST_SHARED bool drivable(LegType leg) { return leg != kFastNoRoad; }

  /// Whether a leg of one vehicle type is the same for another.
  static WAYPOST_SHARED bool same_legs(int /*type*/, int /*other*/) { return true; }

  /// Fills in `slot.rules`, once the slot's type is known.
  WAYPOST_SHARED void prepare(SlotType& slot) const { slot.rules = state_.tables.types[slot.type]; }

  /// What the search pays for a route, but for its Opening.
  WAYPOST_SHARED Cost price(const SlotType& slot) const {
    return slot.totals.cost + overload(slot, slot.totals.load);
  }

  /// Of a route whose `length` tasks and end terminal begin at `visits`, but for its folds.
  static WAYPOST_SHARED RouteTotals totals(const SearchState& state, int type,
                                           const Space::VisitType* visits, int length) {
    const Cost legs = Team{}.sum(
        length + 1, [&](int at) { return Cost{is_fold(visits[at]) ? 0 : visits[at].leg}; });
    const std::int32_t load = Team{}.sum(length, [&](int at) {
      return is_fold(visits[at]) ? 0 : state.tables.tasks[visits[at].node()].demand;
    });
    return {legs * state.tables.types[type].rate, load, 0};
  }

  /// Adds a changed route's folds to its totals and its length. False if one is reversed, and may
  /// not be the same that way.
  WAYPOST_SHARED bool add_folds(SlotType& slot) const {
    const Space::VisitType* visits = space.visits + slot.start + 1;
    const auto sum = [&](const auto& part) {
      return Team{}.sum(slot.shown(), [&](int at) {
        return visits[at].closed() ? part(space.folds[visits[at].leg]) : 0;
      });
    };
    const int hidden = sum([](const Fold& fold) { return fold.hidden(); });
    const bool one_way = state_.tables.legs_from.data != state_.tables.legs_to.data;
    if (one_way && sum([](const Fold& fold) { return fold.count; }) != hidden) return false;
    const Cost legs = hidden == 0 ? 0 : sum([](const Fold& fold) { return fold.legs; });
    const int load = hidden == 0 ? 0 : sum([](const Fold& fold) { return fold.load; });
    Team{}.once([&] {
      slot.folded = hidden;
      slot.totals = slot.totals + RouteTotals{legs * slot.rules.rate, load};
    });
    return true;
  }

  /// What two changes of a route's load cost together, beyond what each costs alone, or
  /// kImpossible.
  static WAYPOST_SHARED Cost joint_cost(const SearchState& state, const RouteHeader& route,
                                        std::int32_t one, std::int32_t other) {
    const std::int32_t capacity = state.tables.types[route.type].capacity;
    const std::int32_t load = route.totals.load;
    if (load + one + other > load_limit(state, capacity)) return kImpossible;
    const auto cost = [&](std::int32_t more) {
      return overload_cost(state.settings.overload_price, load + more, capacity);
    };
    return cost(one + other) - cost(one) - cost(other) + cost(0);
  }

  /// False if a route's totals alone break a rule.
  WAYPOST_SHARED bool totals_fit(const SlotType& slot) const {
    return slot.totals.load <= load_limit(slot);
  }

  /// Computes what the gap tests need, for all slots. False if one of `changed` breaks a rule.
  WAYPOST_SHARED bool summarise(std::uint32_t changed) {
    if constexpr (Windows) {
      Team{}.template chain<1>(earliest_, 0, space.size, 0, false,
                               [&](int at) { return forward(at); });
      Team{}.template chain<-1>(minus_latest_, space.size - 1, space.size, 0, false,
                                [&](int at) { return backward(at); });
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
    const std::size_t row = tables.legs_from.data != nullptr ? node * tables.tasks.size : 0;
    return {node, tables.tasks[node], tables.legs_to.data + row, tables.legs_from.data + row};
  }

  /// The part of a job's cost on a route that is the same for every gap, but for the Opening, or
  /// kImpossible.
  WAYPOST_SHARED Cost entry_cost(const SlotType& slot, const Job& job) const {
    const std::int32_t load = slot.totals.load + job.task.demand;
    if (load > load_limit(slot) || !may_serve(state_.problem, slot.type, job.node)) {
      return kImpossible;
    }
    return overload(slot, load) - overload(slot, slot.totals.load);
  }

  /// Sets the prices of the gaps in the `open` slots. False if it cannot.
  WAYPOST_SHARED bool price_gaps(const Job& job, std::uint32_t open) {
    for_each_gap<1>(&job, open, [this, stop = job.task](int position, const auto& ways) {
      prices_[position] = detour(stop, position, ways[0]);
    });
    return true;
  }

  /// By position: at most what the job adds to the legs there, or kNone if it does not fit.
  WAYPOST_SHARED const std::int32_t* prices() const { return prices_; }

  /// Calls `take(cost, second)` if the job may go before `position` for less than `limit`.
  template <class Take>
  WAYPOST_SHARED void test(const Job& job, const SlotType& slot, int position, const Cost& limit,
                           const Take& take) const {
    const FastTask& task = job.task;
    if constexpr (Windows) {
      if ((earliest_[position - 1] > task.close) |
          (task.open + task.work > -minus_latest_[position])) {
        return;
      }
    }
    const Way way = way_at(job, position);
    const auto next = space.visits[position];
    const Cost cost = slot.entry + Cost{way.in + way.out - next.leg} * slot.rules.rate;
    if ((cost < limit) && fits(task, position, way) && !is_fold(next)) [[unlikely]]
      take(cost, -1);
  }

  /// Puts the job in a gap that passed the test.
  WAYPOST_SHARED void insert(const Job& job, int index, const Gap& gap) {
    const SlotType& slot = space.slots[index];
    const int position = gap.position;
    const auto [in, out] = way_at(job, position);
    RouteTotals totals = slot.totals;
    totals.cost += Cost{in + out - space.visits[position].leg} * slot.rules.rate;
    totals.load += job.task.demand;
    if constexpr (Windows) {
      Team{}.shift(earliest_ + position, space.size - position, 1);
      Team{}.shift(minus_latest_ + position, space.size - position, 1);
    }
    space.insert(Team{}, index, position, {Space::VisitType::tag_of(job.node, index), in}, out,
                 totals);
    if constexpr (Windows) {
      Team{}.template chain<1>(earliest_, position, slot.end - position, earliest_[position - 1],
                               true, [&](int at) { return leave(at); });
      Team{}.template chain<-1>(minus_latest_, position, position - slot.start,
                                minus_latest_[position + 1], true,
                                [&](int at) { return reach(at); });
    }
  }

 protected:
  using TimeStep = Step<std::int32_t>;

  /// The price of a stop that does not fit. With any other added it is still no road.
  static constexpr std::int32_t kNone = 2 * kFastNoRoad;

  /// Of a visit that is not a start.
  static WAYPOST_SHARED bool is_fold(Space::VisitType visit) { return kJoins && visit.closed(); }

  WAYPOST_SHARED std::int32_t leg_to(const Job& job, int from) const {
    if (state_.tables.legs_from.data != nullptr) return job.legs_to[from];
    return fast_leg(state_.tables, from, job.node);
  }

  WAYPOST_SHARED std::int32_t leg_from(const Job& job, int to) const {
    if (state_.tables.legs_from.data != nullptr) return job.legs_from[to];
    return fast_leg(state_.tables, job.node, to);
  }

  WAYPOST_SHARED Way way_at(const Job& job, int position) const {
    return {leg_to(job, space.node(position - 1)), leg_from(job, space.node(position))};
  }

  /// `body(position, ways)` for the gaps of the `open` slots, and for all that lies between them.
  template <int Stops, class Body>
  WAYPOST_SHARED void for_each_gap(const Job* stops, std::uint32_t open, const Body& body) const {
    const TablesView& tables = state_.tables;
    Team{}.template for_each_gap<Stops>(
        space.slots[highest_bit(open)].start + 1, space.slots[lowest_bit(open)].end,
        tables.legs_to.data == tables.legs_from.data,
        [&](int stop, int position) { return leg_to(stops[stop], space.node(position)); },
        [&](int stop, int position) { return leg_from(stops[stop], space.node(position)); }, body);
  }

  /// The departure from a stop, or a time that is too late for anything.
  static WAYPOST_SHARED std::int32_t departure(std::int32_t arrival, const FastTask& stop) {
    const std::int32_t done = (arrival > stop.open ? arrival : stop.open) + stop.work;
    return arrival > stop.close ? kFastHorizon + 1 : done;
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

  static WAYPOST_SHARED std::int32_t load_limit(const SearchState& state, std::int32_t capacity) {
    return capacity + (state.settings.overload_price > 0 ? capacity / 2 : 0);
  }

  WAYPOST_SHARED std::int32_t load_limit(const SlotType& slot) const {
    return load_limit(state_, slot.rules.capacity);
  }

  WAYPOST_SHARED Cost overload(const SlotType& slot, std::int32_t load) const {
    return overload_cost(state_.settings.overload_price, load, slot.rules.capacity);
  }

  /// From the earliest departure before the task at `position` to the earliest from it.
  WAYPOST_SHARED TimeStep leave(int position) const {
    const FastTask task = state_.tables.tasks[space.node(position)];
    return {space.visits[position].leg + task.work, task.open + task.work};
  }

  /// From the latest arrival after the task at `position` to the latest at it, both negated.
  WAYPOST_SHARED TimeStep reach(int position) const {
    const FastTask task = state_.tables.tasks[space.node(position)];
    return {space.visits[position + 1].leg + task.work, -task.close};
  }

  // The same for any visit: a terminal sets the clock anew.

  WAYPOST_SHARED TimeStep forward(int position) const {
    if (space.node(position) < state_.problem.tasks) return leave(position);
    return {TimeStep::kVeryLow, space.slots[space.visits[position].slot()].rules.open};
  }

  WAYPOST_SHARED TimeStep backward(int position) const {
    if (space.node(position) < state_.problem.tasks) return reach(position);
    return {TimeStep::kVeryLow, -space.slots[space.visits[position].slot()].rules.close};
  }

  const SearchState& state_;
  std::int32_t* earliest_;      ///< By position: the earliest departure.
  std::int32_t* minus_latest_;  ///< By position: the latest arrival that keeps the route, negated.
  std::int32_t* prices_;
};

}  // namespace waypost::search
