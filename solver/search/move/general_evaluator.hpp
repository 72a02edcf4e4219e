// The evaluator for the whole model. fast_evaluator.hpp describes the members.
#pragma once

#include "solver/rules/replay.hpp"
#include "solver/search/move/load_profile.hpp"
#include "solver/search/move/time_profile.hpp"

namespace waypost::search {

struct GeneralSlot {
  GuideRates rates;
  std::int64_t duration;  ///< This and the next hold only for vehicles that limit one of them.
  std::int64_t distance;
  int breaks;
};

/// With `Relaxed`, it leaves the loads of a problem with reloads to its caller.
template <class Team, int MaxBreaks, bool Relaxed = false>
class GeneralEvaluator {
 public:
  using LegType = Leg;
  using Space = Workspace<Leg, GeneralSlot>;
  using SlotType = Space::SlotType;
  static constexpr bool kGeneral = true;
  static constexpr bool kShipments = true;
  static constexpr bool kPrices = false;
  static constexpr bool kJoins = false;
  static constexpr bool kDispatch = false;
  static constexpr bool kWindows = true;

  struct Job {
    int node;
    int delivery;  ///< -1 unless the job is a shipment.
    Window window;
    Window delivery_window;
    std::int64_t direct;  ///< The guide from the pickup to the delivery.
    bool trusting;        ///< That a detour makes no later visit earlier.
  };

  Space space;

  WAYPOST_SHARED GeneralEvaluator(const SearchState& state, Carver& memory)
      : space(memory, state.capacity),
        state_(state),
        problem_(state.problem),
        loads_(state, memory),
        times_(state, memory),
        delivery_costs_(memory.take<Cost>(problem_.has_shipments ? state.capacity : 0)),
        minus_cheapest_(memory.take<Cost>(problem_.has_shipments ? state.capacity : 0)) {}

  static WAYPOST_SHARED Leg leg(const SearchState& state, int type, int from, int to) {
    return leg_between(state.problem, state.problem.types[type], from, to);
  }
  static WAYPOST_SHARED bool drivable(const Leg& leg) { return leg.drivable(); }
  static WAYPOST_SHARED bool same_legs(int type, int other) { return type == other; }

  WAYPOST_SHARED void prepare(SlotType& slot) const {
    slot.rules = {state_.tables.guide_rates[slot.type], 0, 0,
                  Clock<MaxBreaks>::breaks(problem_.types[slot.type])};
  }
  WAYPOST_SHARED Cost price(const SlotType& slot) const { return slot.totals.cost; }

  static WAYPOST_SHARED RouteTotals totals(const SearchState& /*state*/, int /*type*/,
                                           const Space::VisitType* visits, int length) {
    return {sum(visits, length, &Leg::cost), 0,
            static_cast<std::uint32_t>(sum(visits, length, &Leg::duration))};
  }

  static WAYPOST_SHARED bool totals_fit(const SlotType& /*slot*/) { return true; }

  WAYPOST_SHARED bool summarise(std::uint32_t changed) {
    for (int index = 0; index < space.slot_count; ++index) {
      SlotType& slot = space.slots[index];
      const VehicleType& type = problem_.types[slot.type];
      if (!loads_.rebuild(space, index)) return false;
      if (type.max_duration != kImpossible || type.max_distance != kImpossible) {
        const auto* visits = space.visits + slot.start + 1;
        const Travel driving{0, sum(visits, slot.length(), &Leg::duration),
                             sum(visits, slot.length(), &Leg::distance)};
        if (!within_limits(type, driving)) return false;
        Team{}.once([&] {
          slot.rules.duration = driving.duration;
          slot.rules.distance = driving.distance;
        });
      }
      if ((changed >> index & 1) != 0 && slot.length() > 0 && !breaks_fit(slot, {}, -1, -1)) {
        return false;
      }
    }
    return times_.rebuild(space, changed);
  }

  WAYPOST_SHARED Job job(int node, bool trusting) const {
    const Node& task = problem_.nodes[node];
    const Window delivery = task.partner < 0 ? Window{} : problem_.nodes[task.partner].windows.hull;
    return {node,
            task.partner,
            task.windows.hull,
            delivery,
            task.partner < 0 ? 0 : guide(node, task.partner),
            trusting};
  }

  WAYPOST_SHARED Cost entry_cost(const SlotType& slot, const Job& job) const {
    const VehicleType& type = problem_.types[slot.type];
    if (!may_serve(problem_, slot.type, job.node) ||
        !loads_.start_fits(type, static_cast<int>(&slot - space.slots), job.node)) {
      return kImpossible;
    }
    return 0;
  }

  /// Bounds the cost of a shipment's delivery by itself in every gap of the `open` slots. Whether
  /// it fits there depends on where the pickup goes.
  WAYPOST_SHARED void price_deliveries(const Job& job, std::uint32_t open) {
    const Window window{job.delivery_window.open,
                        job.trusting ? job.delivery_window.close : kImpossible};
    const int last = space.slots[lowest_bit(open)].end;
    const int first = space.slots[highest_bit(open)].start + 1;
    Team{}.template chain<-1>(
        minus_cheapest_, last, last - first + 1, -kImpossible, false, [&](int position) {
          const int owner = space.visits[position].gap_owner();
          if ((open >> owner & 1) == 0) return Step<Cost>{Step<Cost>::kVeryLow, -kImpossible};
          const SlotType& slot = space.slots[owner];
          Cost cost = kImpossible;
          if (times_.may_meet(slot, position, window, 0, 0)) {
            const Sketch way = sketch(position, job.delivery);
            if (times_.may_meet(slot, position, window,
                                job.trusting ? slot.rules.rates.least_time(way.in) : -kImpossible,
                                slot.rules.rates.least_time(way.out))) {
              cost = least_cost(slot, position, way.in + way.out);
            }
          }
          delivery_costs_[position] = cost;
          return Step<Cost>{0, -cost};
        });
  }

  /// At most what `test` would offer for a gap, and much quicker.
  WAYPOST_SHARED Cost bound(const Job& job, const SlotType& slot, int position) const {
    if (!times_.may_meet(slot, position, job.window, 0, 0)) return kImpossible;
    const Sketch way = sketch(position, job.node);
    Cost least = least_cost(slot, position, way.in + way.out);
    if (job.delivery >= 0) {
      const std::int64_t together = way.in + job.direct + guide(job.delivery, space.node(position));
      least =
          std::min(least + cheapest_delivery(slot, position), least_cost(slot, position, together));
    }
    const GuideRates& rates = slot.rules.rates;
    const Time onward = job.delivery < 0 || job.trusting ? rates.least_time(way.out) : 0;
    const bool timely =
        times_.may_meet(slot, position, job.window, rates.least_time(way.in), onward);
    return timely ? slot.entry + least : kImpossible;
  }

  template <class Take>
  WAYPOST_SHARED void test(const Job& job, const SlotType& slot, int position, const Cost& limit,
                           const Take& take) const {
    if (job.delivery >= 0) return test_shipment(job, slot, position, limit, take);

    const VehicleType& type = problem_.types[slot.type];
    if (!loads_.job_fits(type, position, job.node)) return;
    const Detour stop = detour(type, position, job.node);
    if (slot.entry + stop.cost < limit &&
        finishes(slot, position, job.node, stop, times_.leaving(type, position - 1),
                 driving(slot) - space.visits[position].leg) &&
        breaks_fit(slot, job, position, -1)) {
      take(slot.entry + stop.cost, -1);
    }
  }

  WAYPOST_SHARED void insert(const Job& job, int index, const Gap& gap) {
    const bool pair = job.delivery >= 0;
    loads_.shift(space, space.slots[index].end, pair ? 2 : 1);
    for (int left = pair ? 2 : 1; left > 0; --left) {
      add_visit(index, left == 2 ? gap.second : gap.position, left == 2 ? job.delivery : job.node);
    }
    loads_.rebuild(space, index);
    times_.update(space, index, gap.position, pair ? gap.second + 1 : gap.position);
  }

 private:
  using ClockType = Clock<MaxBreaks>;

  /// The guide's measures of the way into a gap's new visit and out of it.
  struct Sketch {
    std::int64_t in;
    std::int64_t out;
  };

  WAYPOST_SHARED std::int64_t guide(int from, int to) const {
    const TablesView& tables = state_.tables;
    if (tables.legs_from.data != nullptr) return tables.legs_from[from * problem_.nodes.size + to];
    if (tables.points.data == nullptr) return 0;
    return std::min<std::uint32_t>(tables.metric(tables.points[from], tables.points[to]),
                                   +kLongestFastLeg);
  }

  WAYPOST_SHARED Sketch sketch(int position, int node) const {
    return {guide(node, space.node(position - 1)), guide(node, space.node(position))};
  }

  /// A bound on what it adds to replace a gap's leg by legs that measure `guide` in all.
  WAYPOST_SHARED Cost least_cost(const SlotType& slot, int position, std::int64_t guide) const {
    return slot.rules.rates.least_cost(guide) - space.visits[position].leg.cost;
  }

  /// A bound over the gaps of a route that come after the one before `position`.
  WAYPOST_SHARED Cost cheapest_delivery(const SlotType& slot, int position) const {
    return position < slot.end ? -minus_cheapest_[position + 1] : kImpossible;
  }

  /// The two legs that replace one. `cost` is what that adds, or kImpossible.
  struct Detour {
    Leg in;
    Leg out;
    Cost cost;
  };

  WAYPOST_SHARED Detour detour(const VehicleType& type, int from, int position, int node) const {
    const Leg in = leg_between(problem_, type, from, node);
    const Leg out = leg_between(problem_, type, node, space.node(position));
    const bool roads = in.drivable() && out.drivable();
    return {in, out, roads ? in.cost + out.cost - space.visits[position].leg.cost : kImpossible};
  }

  WAYPOST_SHARED Detour detour(const VehicleType& type, int position, int node) const {
    return detour(type, space.node(position - 1), position, node);
  }

  static WAYPOST_SHARED Travel driving(const SlotType& slot) {
    return {0, slot.rules.duration, slot.rules.distance};
  }

  template <class Field>
  static WAYPOST_SHARED std::int64_t sum(const Space::VisitType* visits, int length,
                                         Field Leg::*field) {
    return Team{}.sum(length + 1, [&](int at) { return std::int64_t{visits[at].leg.*field}; });
  }

  /// Whether a vehicle that sets out on `stop` at `clock`, with `travel` on its other legs, can
  /// serve `node`, the visit at `position` and the rest of its route.
  WAYPOST_SHARED bool finishes(const SlotType& slot, int position, int node, const Detour& stop,
                               ClockType clock, const Travel& travel) const {
    const VehicleType& type = problem_.types[slot.type];
    return clock.advance(problem_, type, stop.in, node) &&
           clock.advance(problem_, type, stop.out, space.node(position)) &&
           times_.completes(type, position, clock) &&
           within_limits(type, travel + stop.in + stop.out);
  }

  /// Carries the shipment forward from a pickup before `position`, trying its delivery in each gap.
  template <class Take>
  WAYPOST_SHARED void test_shipment(const Job& job, const SlotType& slot, int position,
                                    const Cost& limit, const Take& take) const {
    const VehicleType& type = problem_.types[slot.type];
    if (!loads_.shipment_fits(type, position, job.node)) return;
    const Detour pickup = detour(type, position, job.node);
    ClockType clock = times_.leaving(type, position - 1);
    if (!pickup.in.drivable() || !clock.advance(problem_, type, pickup.in, job.node)) return;

    Cost cost = slot.entry + pickup.in.cost;
    Travel travel = driving(slot) + pickup.in;
    for (int at = position;; ++at) {
      const bool adjacent = at == position;
      if (adjacent || cost + delivery_costs_[at] < limit) {
        const Detour stop =
            detour(type, adjacent ? job.node : space.node(at - 1), at, job.delivery);
        if (stop.cost != kImpossible && cost + stop.cost < limit &&
            finishes(slot, at, job.delivery, stop, clock, travel - space.visits[at].leg) &&
            breaks_fit(slot, job, position, at)) {
          take(cost + stop.cost, at);
        }
      }
      if (adjacent) {
        cost = slot.entry + pickup.cost;
        travel = travel + pickup.out - space.visits[at].leg;
      }
      if (pickup.cost == kImpossible || cost + cheapest_delivery(slot, at) >= limit ||
          !clock.advance(problem_, type, adjacent ? pickup.out : space.visits[at].leg,
                         space.node(at)) ||
          clock.at[0] > job.delivery_window.close ||
          (adjacent && job.trusting && !times_.completes(type, at, clock)) ||
          !loads_.shipment_fits(type, at + 1, job.node)) {
        return;
      }
    }
  }

  /// A job changes the load at breaks far from it, so breaks with a load limit take a replay of
  /// the route: with the job before `position` and its delivery before `second`, unless negative.
  WAYPOST_SHARED bool breaks_fit(const SlotType& slot, const Job& job, int position,
                                 int second) const {
    const VehicleType& type = problem_.types[slot.type];
    if (MaxBreaks == 0 || !type.breaks_limit_load) return true;
    const auto task_at = [&](int index) {
      int at = slot.start + 1 + index;
      if (at == position) return job.node;
      if (position >= 0 && at > position) --at;
      if (at == second) return job.delivery;
      return space.node(second >= 0 && at > second ? at - 1 : at);
    };
    const int length = slot.length() + (position >= 0 ? 1 : 0) + (second >= 0 ? 1 : 0);
    return drive_route<MaxBreaks>(problem_, type, length, task_at).cost != kImpossible;
  }

  WAYPOST_SHARED void add_visit(int index, int position, int node) {
    SlotType& slot = space.slots[index];
    const VehicleType& type = problem_.types[slot.type];
    const Detour stop = detour(type, position, node);
    const Travel added = Travel{} + stop.in + stop.out - space.visits[position].leg;
    RouteTotals totals = slot.totals;
    totals.cost += added.cost;
    totals.driving += static_cast<std::uint32_t>(added.duration);
    times_.shift(space, position);
    space.insert(Team{}, index, position, {Space::VisitType::tag_of(node, index), stop.in},
                 stop.out, totals);
    Team{}.once([&] {
      slot.rules.duration += added.duration;
      slot.rules.distance += added.distance;
    });
  }

  const SearchState& state_;
  const ProblemView& problem_;
  LoadProfile<Team, Space, Relaxed> loads_;
  TimeProfile<Team, Space, MaxBreaks> times_;
  Cost* delivery_costs_;  ///< By position: a bound on what the delivery in hand adds there.
  Cost* minus_cheapest_;  ///< The least of those from a position to its route's end, negated.
};

}  // namespace waypost::search
