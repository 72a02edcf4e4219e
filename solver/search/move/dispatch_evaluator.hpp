// The general tier's evaluator for problems with dispatch rules. The general evaluator's tests,
// which know nothing of those rules or of breaks, rule out most gaps. A replay prices the others.
#pragma once

#include "solver/search/move/general_evaluator.hpp"

namespace waypost::search {

/// A route of a workspace with up to three more stops, as solver/rules/route.hpp describes.
struct EditedRoute {
  static constexpr int kMostAdded = 3;

  const ProblemView& view;
  const VehicleType& type;
  const Visit<Leg>* visits;  ///< From its first stop on.
  int length;
  int added = 0;
  int indices[kMostAdded] = {kMaxTasks * 4, kMaxTasks * 4, kMaxTasks * 4};
  int nodes[kMostAdded] = {};

  /// Puts a stop before `visits[before]`, and after those that were added already.
  WAYPOST_SHARED void add(int before, int node) {
    indices[added] = before + added;
    nodes[added++] = node;
    ++length;
  }

  /// Into `visits`, or the complement of an index into `nodes`.
  WAYPOST_SHARED int source(int index) const {
    const int passed = (indices[0] < index) + (indices[1] < index) + (indices[2] < index);
    return passed < kMostAdded && indices[passed] == index ? ~passed : index - passed;
  }

  WAYPOST_SHARED int node(int index) const {
    const int from = source(index);
    return from < 0 ? nodes[~from] : visits[from].node();
  }

  WAYPOST_SHARED Leg leg(int index) const {
    const int from = source(index);
    if (from >= 0 && (index == 0 || source(index - 1) >= 0)) return visits[from].leg;
    return new_leg(index);
  }

  WAYPOST_SHARED_ONCE Leg new_leg(int index) const {
    return leg_between(view, type, index == 0 ? type.start : node(index - 1), node(index));
  }
};

/// A route's totals hold its whole cost but for the fixed one, and its measure in place of a load.
template <class Team>
class DispatchEvaluator : public GeneralEvaluator<Team, 0, true> {
  using Base = GeneralEvaluator<Team, 0, true>;

 public:
  using Base::space;
  using typename Base::Job;
  using typename Base::SlotType;
  using typename Base::Space;
  static constexpr bool kDispatch = true;

  Extremes others;  ///< Of the vehicles that have no slot.

  WAYPOST_SHARED DispatchEvaluator(const SearchState& state, Carver& memory)
      : Base(state, memory), problem_(state.problem), extras_(memory.take<Extra>(kMaxSlots)) {}

  /// It includes the plan's whole cost of balance, so that differences are right.
  WAYPOST_SHARED Cost price(const SlotType& slot) const {
    return slot.totals.cost + balance_with(slot, slot.totals.load);
  }

  static WAYPOST_SHARED RouteTotals totals(const SearchState& state, int type,
                                           const typename Space::VisitType* visits, int length) {
    if (length == 0) return {};
    const ProblemView& problem = state.problem;
    return totals_of(type, {problem, problem.types[type], visits, length});
  }

  static WAYPOST_SHARED bool totals_fit(const SlotType& slot) {
    return slot.totals.cost != kImpossible;
  }

  WAYPOST_SHARED bool summarise(std::uint32_t changed) {
    Team{}.for_each(space.slot_count, [&](int index) { note_waiting(space.slots[index]); });
    return Base::summarise(changed);
  }

  WAYPOST_SHARED Cost credit() const {
    Cost credit = Team{}.sum(space.slot_count, [&](int index) { return extras_[index].waiting; });
    if (problem_.balance.spread > 0) credit += spread_cost(extremes(nullptr));
    return credit;
  }

  /// It takes off what the job may save.
  WAYPOST_SHARED Cost entry_cost(const SlotType& slot, const Job& job) const {
    if (Base::entry_cost(slot, job) == kImpossible) return kImpossible;
    Extra& own = extra(slot);
    own.first = slot.start + 1;
    own.last = slot.end;
    const DispatchNode& rules = problem_.dispatch_nodes[job.node];
    if (rules.rank >= 0 || problem_.dispatch_types[slot.type].has_prefix) {
      for (int at = slot.start + 1; at < slot.end; ++at) {
        if (is_reload(problem_, space.node(at))) continue;
        const DispatchNode& other = problem_.dispatch_nodes[space.node(at)];
        if (!locks_allow(rules, other)) own.first = at + 1;
        if (!locks_allow(other, rules)) own.last = std::min(own.last, at);
      }
    }
    own.entry = move_cost(problem_, slot.type, job.node) - own.waiting;
    if (problem_.has_balance) {
      own.rest = extremes(&slot);
      if (slot.totals.load < own.rest.least)
        own.entry -= spread_cost(own.rest.with(slot.totals.load));
    }
    return own.entry;
  }

  WAYPOST_SHARED Cost bound(const Job& job, const SlotType& slot, int position) const {
    if (position < extra(slot).first || position > extra(slot).last) return kImpossible;
    // The way through a reload may be a shortcut.
    if (!job.trusting && problem_.has_reloads) return -kImpossible / 4;
    return Base::bound(job, slot, position);
  }

  /// Offers the job alone, and with a new reload beside it or within it.
  template <class Take>
  WAYPOST_SHARED void test(const Job& job, const SlotType& slot, int position, const Cost& limit,
                           const Take& take) const {
    const auto offer = [&](Cost least, int second) {
      const RouteTotals totals = totals_of(slot.type, edited(job, slot, position, second));
      if (totals.cost == kImpossible) return;
      const Extra& own = extra(slot);
      Cost cost = slot.entry - own.entry + totals.cost - slot.totals.cost;
      if (problem_.has_balance) {
        cost += balance_cost(problem_, own.rest.with(totals.load)) -
                balance_cost(problem_, own.rest.with(slot.totals.load));
      }
      // Teams try gaps in different orders, and agree only if no offer is below its bounds.
      take(std::max(cost, least), second);
    };
    Base::test(job, slot, position, limit, offer);

    const DispatchType& type = problem_.dispatch_types[slot.type];
    if (type.max_reloads == 0 || slot.length() + (job.delivery < 0 ? 2 : 3) > slot.room) return;
    const Cost least = bound(job, slot, position);
    for (int way = 0; way < kSides * type.reloads; ++way) {
      const int side = way % kSides;
      if ((side == kBefore && position - 1 > slot.start &&
           is_reload(problem_, space.node(position - 1))) ||
          (side == kAfter && is_reload(problem_, space.node(position))) ||
          (side == kBetween && job.delivery < 0)) {
        continue;
      }
      const int second = (way + 1) * kWay + position;
      const EditedRoute route = edited(job, slot, position, second);
      Cost cost = slot.entry - space.visits[position].leg.cost;
      for (int index = 0; index <= route.added; ++index) {
        cost += route.leg(route.indices[0] + index).cost;
      }
      if (std::max(cost, least) < limit) offer(std::max(cost, least), second);
    }
  }

  WAYPOST_SHARED void insert(const Job& job, int index, const Gap& gap) {
    SlotType& slot = space.slots[index];
    Base::insert(job, index, {0, gap.position, gap.second % kWay});
    if (const int way = gap.second / kWay - 1; way >= 0) {
      const int past = way % kSides == kBefore                       ? 0
                       : way % kSides == kAfter && job.delivery >= 0 ? 2
                                                                     : 1;
      Base::insert({.node = reload_of(slot, way), .delivery = -1}, index, {0, gap.position + past});
    }
    const RouteTotals now = totals_of(slot.type, unedited(slot));
    Team{}.once([&] {
      slot.totals = now;
      note_waiting(slot);
    });
  }

 private:
  /// A gap's `second` holds a way to add a reload above this, counted from 1: a place and a side.
  static constexpr int kWay = 1 << 24;
  enum Side { kBefore, kAfter, kBetween, kSides };  ///< Of the job, or between a shipment's ends.

  /// All but the first are for the job in hand.
  struct Extra {
    Cost waiting;  ///< At least what the route pays for waiting.
    Cost entry;
    Extremes rest;  ///< Of all other vehicles.
    int first;      ///< The gaps that locks allow.
    int last;
  };

  WAYPOST_SHARED Extra& extra(const SlotType& slot) const { return extras_[&slot - space.slots]; }

  static WAYPOST_SHARED RouteTotals totals_of(int type, const EditedRoute& route) {
    const RouteOutcome outcome = replay_dispatch(route.view, type, route);
    if (!outcome.feasible()) return {kImpossible};
    return {outcome.travel.cost - route.type.fixed,
            static_cast<std::int32_t>(earlier(outcome.measure, kLargestFastLoad)),
            static_cast<std::uint32_t>(outcome.travel.duration)};
  }

  WAYPOST_SHARED EditedRoute unedited(const SlotType& slot) const {
    return {problem_, problem_.types[slot.type], space.visits + slot.start + 1, slot.length()};
  }

  WAYPOST_SHARED int reload_of(const SlotType& slot, int way) const {
    return problem_.reloads[problem_.dispatch_types[slot.type].first_reload + way / kSides];
  }

  WAYPOST_SHARED EditedRoute edited(const Job& job, const SlotType& slot, int position,
                                    int second) const {
    EditedRoute route = unedited(slot);
    const int way = second / kWay - 1;
    const int before = position - slot.start - 1;
    if (way >= 0 && way % kSides == kBefore) route.add(before, reload_of(slot, way));
    route.add(before, job.node);
    if (way >= 0 && way % kSides == kBetween) route.add(before, reload_of(slot, way));
    if (job.delivery >= 0) route.add(second % kWay - slot.start - 1, job.delivery);
    if (way >= 0 && way % kSides == kAfter) route.add(before, reload_of(slot, way));
    return route;
  }

  WAYPOST_SHARED void note_waiting(const SlotType& slot) const {
    Cost waiting = 0;
    if (problem_.dispatch_types[slot.type].per_wait > 0 && slot.length() > 0) {
      waiting = slot.totals.cost;
      for (int at = slot.start + 1; at <= slot.end; ++at) waiting -= space.visits[at].leg.cost;
    }
    extra(slot).waiting = waiting;
  }

  WAYPOST_SHARED Extremes extremes(const SlotType* left_out) const {
    Extremes all = others;
    for (int index = 0; index < space.slot_count; ++index) {
      if (space.slots + index != left_out) all = all.with(space.slots[index].totals.load);
    }
    return all;
  }

  WAYPOST_SHARED Cost balance_with(const SlotType& slot, std::int64_t measure) const {
    return problem_.has_balance ? balance_cost(problem_, extremes(&slot).with(measure)) : 0;
  }

  WAYPOST_SHARED Cost spread_cost(const Extremes& all) const {
    return capped_cost(problem_, problem_.balance.spread, later(all.most - all.least, 0));
  }

  const ProblemView& problem_;
  Extra* extras_;
};

}  // namespace waypost::search
