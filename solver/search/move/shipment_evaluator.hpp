// The windows tier's evaluator for loads that both rise and fall: shipments, and jobs that pick up
// beside ones that deliver. A pair of gaps is tested in constant time unless the load is tight.
#pragma once

#include "solver/rules/load.hpp"
#include "solver/search/move/fast_evaluator.hpp"

namespace waypost::search {

/// A task's demand, and a route's load in its totals, are what is loaded at the start. It counts on
/// the triangle inequality only to pass over gaps, never to accept one.
template <class Team>
class ShipmentEvaluator : public FastEvaluator<Team, true> {
  using Base = FastEvaluator<Team, true>;

 public:
  using Base::space;
  using typename Base::SlotType;
  static constexpr bool kShipments = true;

  struct Job : Base::Job {
    typename Base::Job delivery;  ///< Its node is -1 unless the job is a shipment.
    std::int32_t picked_up;
    std::int32_t direct;  ///< The leg from the pickup to the delivery.
  };

  WAYPOST_SHARED ShipmentEvaluator(const SearchState& state, Carver& memory)
      : Base(state, memory),
        sums_(memory.take<Sums>(state.capacity)),
        detours_(memory.take<std::int32_t>(state.capacity)),
        minus_shortest_(memory.take<std::int32_t>(state.capacity)) {}

  WAYPOST_SHARED bool summarise(std::uint32_t changed) {
    if (!Base::summarise(changed)) return false;
    Team{}.scan(
        space.size, Sums{},
        [&](int at) {
          const int node = space.node(at);
          const std::int32_t busy = space.visits[at].leg + state_.tables.tasks[node].work;
          return Sums{static_cast<std::uint32_t>(busy), change_at(node)};
        },
        [&](int at, const Sums& sums) { sums_[at] = sums; });
    spare_ = static_cast<std::int32_t>(Team{}.min(
        space.size, [&](int at) { return spare_after(space.slots[space.visits[at].slot()], at); }));
    return spare_ >= 0;
  }

  WAYPOST_SHARED Job job(int node, bool trusting) const {
    const int partner = state_.problem.nodes[node].partner;
    Job job{Base::job(node, trusting), Base::job(partner < 0 ? node : partner, trusting), 0, 0};
    job.picked_up = change_at(node) + job.task.demand;
    job.direct = this->leg_from(job, job.delivery.node);
    job.delivery.node = partner;
    return job;
  }

  /// Finds what a shipment's delivery adds by itself in every gap of the `open` slots.
  WAYPOST_SHARED void price_deliveries(const Job& job, std::uint32_t open) {
    const int last = space.slots[lowest_bit(open)].end;
    const int first = space.slots[highest_bit(open)].start + 1;
    Team{}.template chain<-1>(minus_shortest_, last, last - first + 1, -kNone, false, [&](int at) {
      if ((open >> space.visits[at].gap_owner() & 1) == 0) {
        return TimeStep{TimeStep::kVeryLow, -kNone};
      }
      detours_[at] = detour(job.delivery, at, earliest_[at - 1]);
      return TimeStep{0, -detours_[at]};
    });
  }

  /// At most what `test` would offer for a gap.
  WAYPOST_SHARED Cost bound(const Job& job, const SlotType& slot, int position) const {
    const Options options = options_at(job, slot, position);
    const std::int32_t least = std::min(options.together, options.apart);
    return least < kFastNoRoad ? slot.entry + Cost{least} * slot.rules.rate : kImpossible;
  }

  template <class Take>
  WAYPOST_SHARED void test(const Job& job, const SlotType& slot, int position, const Cost& limit,
                           const Take& take) const {
    const Options options = options_at(job, slot, position);
    const auto cost = [&](std::int32_t legs) {
      return legs < kFastNoRoad ? slot.entry + Cost{legs} * slot.rules.rate : kImpossible;
    };
    if (job.delivery.node < 0) {
      if (cost(options.together) < limit && fits(slot, slot.start, position - 1, job.task.demand) &&
          fits(slot, position - 1, slot.end - 1, job.picked_up)) {
        take(cost(options.together), -1);
      }
      return;
    }
    if (!fits(slot, position - 1, position - 1, job.picked_up)) return;
    if (cost(options.together) < limit) take(cost(options.together), position);
    if (options.apart >= kFastNoRoad) return;
    for (int at = position + 1, loaded = position; at <= slot.end; ++at) {
      if (cost(options.alone - minus_shortest_[at]) >= limit) return;
      if (cost(options.alone + detours_[at]) >= limit) continue;
      if (!fits(slot, loaded, at - 1, job.picked_up)) return;
      loaded = at;
      const auto busy = static_cast<std::int32_t>(sums_[at - 1].busy - sums_[position - 1].busy);
      if (detour(job.delivery, at, std::max(earliest_[at - 1], options.pushed + busy)) != kNone) {
        take(cost(options.alone + detours_[at]), at);
      }
    }
  }

  WAYPOST_SHARED void insert(const Job& job, int index, const Gap& gap) {
    for (int left = job.delivery.node < 0 ? 1 : 2; left > 0; --left) {
      const typename Base::Job& stop = left == 2 ? job.delivery : job;
      const int position = left == 2 ? gap.second : gap.position;
      const std::int32_t replaced = space.visits[position].leg;
      Team{}.shift(sums_ + position - 1, space.size - position + 1, 1);
      Base::insert(stop, index, {0, position});
      const Sums own{static_cast<std::uint32_t>(space.visits[position].leg + stop.task.work),
                     change_at(stop.node)};
      const Sums onward{static_cast<std::uint32_t>(space.visits[position + 1].leg - replaced), 0};
      Team{}.for_each(space.slots[index].end + 1 - position, [&](int at) {
        sums_[position + at] = sums_[position + at] + own + (at > 0 ? onward : Sums{});
      });
    }
    spare_ = std::max(spare_ - std::max(job.picked_up, job.task.demand), 0);
  }

 private:
  using Base::earliest_;
  using Base::minus_latest_;
  using Base::state_;
  using typename Base::TimeStep;

  /// The detour of a stop that does not fit. With any other added it is still no road.
  static constexpr std::int32_t kNone = 2 * kFastNoRoad;

  /// Up to and including a visit. Only differences within a route have a meaning.
  struct alignas(8) Sums {
    std::uint32_t busy = 0;  ///< Driving and work.
    std::int32_t load = 0;

    WAYPOST_SHARED Sums operator+(const Sums& next) const {
      return {busy + next.busy, load + next.load};
    }
  };

  /// What a job adds to the legs if its first stop goes in a certain gap, loads aside.
  struct Options {
    std::int32_t together = kNone;  ///< With all its stops there.
    std::int32_t apart = kNone;     ///< At least, with its delivery in a later gap.
    std::int32_t alone = kNone;     ///< The pickup's part of that.
    std::int32_t pushed =
        0;  ///< A departure before the gap that is as late as the pickup makes it.
  };

  WAYPOST_SHARED std::int32_t change_at(int node) const {
    if (state_.problem.dimensions == 0) return 0;
    return static_cast<std::int32_t>(load_step(state_.problem, node, 0).change);
  }

  WAYPOST_SHARED std::int32_t spare_after(const SlotType& slot, int position) const {
    return slot.rules.capacity - slot.totals.load - (sums_[position].load - sums_[slot.start].load);
  }

  /// Whether `amount` more can be aboard after each visit from `first` to `last`.
  WAYPOST_SHARED bool fits(const SlotType& slot, int first, int last, std::int32_t amount) const {
    for (int at = first; amount > spare_ && at <= last; ++at) {
      if (amount > spare_after(slot, at)) return false;
    }
    return true;
  }

  /// The departure from a stop, or a time that is too late for anything.
  static WAYPOST_SHARED std::int32_t departure(std::int32_t arrival, const FastTask& stop) {
    return arrival > stop.close ? kFastHorizon + 1 : std::max(arrival, stop.open) + stop.work;
  }

  WAYPOST_SHARED bool may_meet(const FastTask& stop, int position, std::int32_t leaving) const {
    return (leaving <= stop.close) & (stop.open + stop.work <= -minus_latest_[position]);
  }

  /// What one stop adds in a gap that the vehicle enters at the time `leaving`, or kNone.
  WAYPOST_SHARED std::int32_t detour(const typename Base::Job& stop, int position,
                                     std::int32_t leaving) const {
    if (!may_meet(stop.task, position, leaving)) return kNone;
    const auto next = space.visits[position];
    const std::int32_t in = this->leg_to(stop, space.node(position - 1));
    const std::int32_t out = this->leg_from(stop, next.node());
    const bool timely = departure(leaving + in, stop.task) + out <= -minus_latest_[position];
    return timely && in + out < kFastNoRoad ? in + out - next.leg : kNone;
  }

  WAYPOST_SHARED Options options_at(const Job& job, const SlotType& slot, int position) const {
    const std::int32_t leaving = earliest_[position - 1];
    if (job.delivery.node < 0) return {.together = detour(job, position, leaving)};
    Options options;
    if (!may_meet(job.task, position, leaving)) return options;
    const auto next = space.visits[position];
    const std::int32_t latest = -minus_latest_[position];
    const std::int32_t in = this->leg_to(job, space.node(position - 1));
    const std::int32_t out = this->leg_from(job, next.node());
    const std::int32_t back = this->leg_from(job.delivery, next.node());
    const std::int32_t done = departure(leaving + in, job.task);
    if (in + job.direct + back < kFastNoRoad &&
        departure(done + job.direct, job.delivery.task) + back <= latest) {
      options.together = in + job.direct + back - next.leg;
    }
    if (position < slot.end && in + out < kFastNoRoad && done + out <= latest) {
      options.alone = in + out - next.leg;
      options.apart = options.alone - minus_shortest_[position + 1];
      options.pushed = done + out - next.leg;
    }
    return options;
  }

  Sums* sums_;
  std::int32_t* detours_;         ///< By position: of the delivery in hand.
  std::int32_t* minus_shortest_;  ///< The least of those from there to the route's end, negated.
  std::int32_t spare_ = 0;        ///< So much more fits anywhere in the workspace.
};

}  // namespace waypost::search
