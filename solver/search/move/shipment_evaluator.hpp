// The windows tier's evaluator for loads that both rise and fall: shipments, and jobs that pick up
// beside ones that deliver. A pair of gaps is tested in constant time unless the load is tight.
#pragma once

#include "solver/rules/load.hpp"
#include "solver/search/move/fast_evaluator.hpp"

namespace waypost::search {

/// A task's demand, and a route's load in its totals, are what is loaded at the start. It counts on
/// the triangle inequality only to pass over gaps, never to accept one.
template <class Team>
class ShipmentEvaluator : public FastEvaluator<Team, true, false, true> {
  using Base = FastEvaluator<Team, true, false, true>;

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
        loads_(memory.take<std::int32_t>(state.capacity)),
        detours_(memory.take<std::int32_t>(state.capacity)),
        deadlines_(memory.take<std::uint32_t>(state.capacity)) {}

  WAYPOST_SHARED bool summarise(std::uint32_t changed) {
    if (!Base::summarise(changed)) return false;
    Team{}.scan(
        space.size, 0, [&](int at) { return change_at(space.node(at)); },
        [&](int at, std::int32_t load) { loads_[at] = load; });
    spare_ = Team{}.min(
        space.size, [&](int at) { return spare_after(space.slots[space.visits[at].slot()], at); });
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

  /// A shipment's price in a gap is that of its pickup there, and of its delivery in the same gap
  /// or in the cheapest later one.
  WAYPOST_SHARED void price_gaps(const Job& job, std::uint32_t open) {
    if (job.delivery.node < 0) return Base::price_gaps(job, open);
    this->template for_each_gap<1>(
        {job.delivery}, open, [this, stop = job.delivery.task](int at, const auto& ways) {
          const std::int32_t leave_by = -minus_latest_[at] - ways[0].out;
          const std::int32_t start_by = leave_by - stop.work;
          const std::int32_t arrive_by = start_by < stop.close ? start_by : stop.close;
          deadlines_[at] = static_cast<std::uint32_t>(arrive_by - ways[0].in) - busy_[at - 1];
          detours_[at] = this->detour(stop, at, ways[0]);
        });
    const int last = space.slots[lowest_bit(open)].end;
    const int first = space.slots[highest_bit(open)].start + 1;
    // For now, the cheapest delivery in a later gap, negated.
    Team{}.template chain<-1>(prices_, last, last - first + 1, -kNone, false, [&](int at) {
      const bool ends = space.node(at) >= state_.problem.tasks;
      return ends ? TimeStep{TimeStep::kVeryLow, -kNone} : TimeStep{0, -detours_[at + 1]};
    });
    this->template for_each_gap<2>(
        {job, job.delivery}, open, [this, job](int at, const auto& ways) {
          const std::int32_t together = both_in(job, at, ways[0].in, ways[1].out);
          const std::int32_t apart = this->detour(job.task, at, ways[0]) - prices_[at];
          prices_[at] = together < apart ? together : apart;
        });
  }

  /// The whole team makes this test together.
  template <class Take>
  WAYPOST_SHARED void test(const Job& job, const SlotType& slot, int position, const Cost& limit,
                           const Take& take) const {
    const auto cost = [&](std::int32_t legs) {
      return legs < kFastNoRoad ? slot.entry + Cost{legs} * slot.rules.rate : kImpossible;
    };
    if (job.delivery.node < 0) {
      if (cost(prices_[position]) < limit &&
          aboard_until(slot, slot.start, position, job.task.demand) == position &&
          aboard_until(slot, position - 1, slot.end, job.picked_up) == slot.end) {
        take(cost(prices_[position]), -1);
      }
      return;
    }
    const int last = aboard_until(slot, position - 1, slot.end, job.picked_up);
    if (last < position) return;
    const Way way = this->way_at(job, position);
    const std::int32_t back = this->leg_from(job.delivery, space.node(position));
    const Cost together = cost(Team::agreed(both_in(job, position, way.in, back)));
    if (together < limit) take(together, position);
    const std::int32_t alone = Team::agreed(this->detour(job.task, position, way));
    if (alone == kNone || last == position) return;

    // A departure before the gap that is as late as the pickup makes it.
    const std::int32_t pushed = Base::departure(earliest_[position - 1] + way.in, job.task) +
                                way.out - space.visits[position].leg;
    const std::uint32_t clock = static_cast<std::uint32_t>(pushed) - busy_[position - 1];
    const auto later = [&](int index) {
      const int at = position + 1 + index;
      const std::int32_t detour = detours_[at];
      return static_cast<std::int32_t>(deadlines_[at] - clock) >= 0 ? detour : +kNone;
    };
    const std::int32_t least = Team{}.min(last - position, later);
    if (cost(alone + least) >= limit) return;
    const int index = Team{}.min(last - position,
                                 [&](int other) { return later(other) == least ? other : last; });
    take(cost(alone + least), position + 1 + index);
  }

  WAYPOST_SHARED void insert(const Job& job, int index, const Gap& gap) {
    for (int left = job.delivery.node < 0 ? 1 : 2; left > 0; --left) {
      const typename Base::Job stop = left == 2 ? job.delivery : typename Base::Job(job);
      const int position = left == 2 ? gap.second : gap.position;
      const std::int32_t change = left == 2 ? -job.picked_up : job.picked_up - job.task.demand;
      Base::insert(stop, index, {0, position}, loads_);
      Team{}.once([&] { loads_[position] = loads_[position - 1] + change; });
      Team{}.for_each(space.slots[index].end - position,
                      [=, this](int at) { loads_[position + 1 + at] += change; });
    }
    spare_ = std::max(spare_ - std::max(job.picked_up, job.task.demand), 0);
  }

 private:
  using Base::busy_;
  using Base::earliest_;
  using Base::kNone;
  using Base::minus_latest_;
  using Base::prices_;
  using Base::state_;
  using typename Base::TimeStep;

  WAYPOST_SHARED std::int32_t change_at(int node) const {
    if (state_.problem.dimensions == 0) return 0;
    return static_cast<std::int32_t>(load_step(state_.problem, node, 0).change);
  }

  WAYPOST_SHARED std::int32_t spare_after(const SlotType& slot, int position) const {
    return slot.rules.capacity - slot.totals.load - (loads_[position] - loads_[slot.start]);
  }

  /// The first visit from `first` on after which `amount` more cannot be aboard, or else `end`.
  WAYPOST_SHARED int aboard_until(const SlotType& slot, int first, int end,
                                  std::int32_t amount) const {
    if (amount <= spare_) return end;
    const int full =
        Team{}.first(end - first, [&](int at) { return amount > spare_after(slot, first + at); });
    return full < 0 ? end : first + full;
  }

  /// What a shipment adds to the legs with both stops in one gap, loads aside, or kNone.
  WAYPOST_SHARED std::int32_t both_in(const Job& job, int position, std::int32_t in,
                                      std::int32_t out) const {
    const std::int32_t loaded = Base::departure(earliest_[position - 1] + in, job.task);
    const std::int32_t done = Base::departure(loaded + job.direct, job.delivery.task);
    const std::int32_t legs = in + job.direct + out;
    const std::int32_t added = legs - space.visits[position].leg;
    return (legs < kFastNoRoad) & (done + out <= -minus_latest_[position]) ? added : +kNone;
  }

  std::int32_t* loads_;    ///< By position. Only differences within a slot count.
  std::int32_t* detours_;  ///< By position: of the delivery in hand.
  /// By position: the latest departure before the gap that lets the delivery fit in, less `busy_`.
  std::uint32_t* deadlines_;
  std::int32_t spare_ = 0;  ///< So much more fits anywhere in the workspace.
};

}  // namespace waypost::search
