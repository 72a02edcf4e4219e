// The evaluator of the two fast tiers. An evaluator is all that a move knows of the rules; this
// file and fast_routes.hpp describe each member, and general_evaluator.hpp has the same ones.
#pragma once

#include "solver/rules/skills.hpp"
#include "solver/search/move/fast_routes.hpp"

namespace waypost::search {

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

template <class Team, bool Windows, bool LongRoutes = false,
          bool Prices = (Team::kVectors && Windows)>
class FastEvaluator : public FastRoutes<Team, Windows> {
  using Routes = FastRoutes<Team, Windows>;
  static_assert(!(Windows && LongRoutes), "neither folds nor joint edits keep track of times");

 public:
  using LegType = std::int32_t;
  using Space = Workspace<LegType, FastType>;
  using SlotType = Space::SlotType;
  using Routes::space;
  using typename Routes::Job;
  static constexpr bool kGeneral = false;
  static constexpr bool kShipments = false;
  /// It prices all gaps first, and only the cheapest are tested.
  static constexpr bool kPrices = Prices;
  /// Routes may be folded, and take several edits a round.
  static constexpr bool kJoins = LongRoutes;
  static constexpr bool kDispatch = false;
  static constexpr bool kWindows = Windows;

  WAYPOST_SHARED FastEvaluator(const SearchState& state, Carver& memory)
      : Routes(state, memory, kJoins),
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

  /// The part of a job's cost on a route that is the same for every gap, but for the Opening, or
  /// kImpossible.
  WAYPOST_SHARED Cost entry_cost(const SlotType& slot, const Job& job) const {
    const std::int32_t load = slot.totals.load + job.task.demand;
    if (load > load_limit(slot) || !may_serve(state_.problem, slot.type, job.node)) {
      return kImpossible;
    }
    return overload(slot, load) - overload(slot, slot.totals.load);
  }

  /// Whether `price_gaps` and `sweep` apply.
  static WAYPOST_SHARED bool has_plain_gaps() { return true; }

  /// Sets the prices of the gaps in the `open` slots.
  WAYPOST_SHARED void price_gaps(const Job& job, std::uint32_t open) {
    this->template for_each_gap<1>({job}, open,
                                   [this, stop = job.task](int position, const auto& ways) {
                                     prices_[position] = this->detour(stop, position, ways[0]);
                                   });
  }

  /// By position: at most what the job adds to the legs there, or kNone if it does not fit.
  WAYPOST_SHARED const std::int32_t* prices() const { return prices_; }

  /// The gap that `test` finds cheapest, where slots that are not `open` have an impossible entry.
  /// It is for a warp, to which a loop without branches is worth more than the gaps it could skip.
  WAYPOST_SHARED Gap sweep(const Job& job, std::uint32_t open) const {
    Gap best;
    this->template for_each_gap<1>({job}, open, [&](int position, const auto& ways) {
      const auto next = space.visits[position];
      const SlotType& slot = space.slots[next.slot()];
      const Cost cost = slot.entry + Cost{ways[0].in + ways[0].out - next.leg} * slot.rules.rate;
      if (fits(job.task, position, ways[0]) & !next.closed() & (cost <= best.cost)) {
        best = {cost, position};
      }
    });
    return Team::best_of(best);
  }

  /// Calls `take(cost, second)` if the job may go before `position` for less than `limit`.
  template <class Take>
  WAYPOST_SHARED void test(const Job& job, const SlotType& slot, int position, const Cost& limit,
                           const Take& take) const {
    if (!this->may_meet(job.task, position)) return;
    const Way way = this->way_at(job, position);
    const auto next = space.visits[position];
    const Cost cost = slot.entry + Cost{way.in + way.out - next.leg} * slot.rules.rate;
    if ((cost < limit) && fits(job.task, position, way) && !is_fold(next)) [[unlikely]]
      take(cost, -1);
  }

 protected:
  using Routes::fits;
  using Routes::state_;

  /// Of a visit that is not a start.
  static WAYPOST_SHARED bool is_fold(Space::VisitType visit) { return kJoins && visit.closed(); }

  static WAYPOST_SHARED std::int32_t load_limit(const SearchState& state, std::int32_t capacity) {
    return capacity + (state.settings.overload_price > 0 ? capacity / 2 : 0);
  }

  WAYPOST_SHARED std::int32_t load_limit(const SlotType& slot) const {
    return load_limit(state_, slot.rules.capacity);
  }

  WAYPOST_SHARED Cost overload(const SlotType& slot, std::int32_t load) const {
    return overload_cost(state_.settings.overload_price, load, slot.rules.capacity);
  }

  std::int32_t* prices_;
};

}  // namespace waypost::search
