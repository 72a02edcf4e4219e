// The windows tier's evaluator for problems with prizes, locks to vehicles, and either limits on
// spans or reloads and releases. Every gap is still tested in constant time.
#pragma once

#include "solver/search/move/fast_evaluator.hpp"

namespace waypost::search {

/// A route's load in its totals is that of its one trip or, where there are reloads, the capacity
/// plus all that its trips are over.
template <class Team>
class TripEvaluator : public FastEvaluator<Team, true> {
  using Base = FastEvaluator<Team, true>;

 public:
  using Base::space;
  using typename Base::SlotType;
  using typename Base::Space;
  static constexpr bool kJoins = false;
  static constexpr bool kDispatch = true;

  struct Job : Base::Job {
    std::int32_t release;
  };

  WAYPOST_SHARED TripEvaluator(const SearchState& state, Carver& memory)
      : Base(state, memory),
        rows_(memory.take<std::int32_t>(rows() * state.capacity)),
        extras_(memory.take<Extra>(kMaxSlots)) {}

  WAYPOST_SHARED void prepare(SlotType& slot) const {
    Base::prepare(slot);
    extra(slot) = {state_.tables.trip_types[slot.type], 0};
  }

  static WAYPOST_SHARED RouteTotals totals(const SearchState& state, int type,
                                           const typename Space::VisitType* visits, int length) {
    RouteTotals totals = Base::totals(state, type, visits, length);
    if (!state.problem.has_reloads) return totals;
    totals.load = state.tables.types[type].capacity +
                  trip_overload(state.tables, state.problem.tasks, type, length,
                                [&](int at) { return visits[at].node(); });
    return totals;
  }

  WAYPOST_SHARED bool summarise(std::uint32_t changed) {
    if (has_trips()) {
      return Team{}.ballot(space.slot_count, [&](int index) {
        return !walk_trips(space.slots[index]) && (changed >> index & 1) != 0;
      }) == 0;
    }
    if (!Base::summarise(changed)) return false;
    if (!state_.tables.has_spans) return true;
    chain_spans(0, space.size - 1);
    return (changed & Team{}.ballot(space.slot_count, [&](int index) {
             const SlotType& slot = space.slots[index];
             const std::int32_t end = earliest_[slot.end - 1] + space.visits[slot.end].leg;
             const std::int32_t start =
                 -minus_latest_[slot.start + 1] - space.visits[slot.start + 1].leg;
             return std::max(busy(slot, slot.end), end - start) > extra(slot).type.max_span;
           })) == 0;
  }

  WAYPOST_SHARED Job job(int node, bool trusting) const {
    return {Base::job(node, trusting), has_trips() ? state_.tables.releases[node] : 0};
  }

  WAYPOST_SHARED Cost entry_cost(const SlotType& slot, const Job& job) const {
    if (!state_.problem.has_reloads) return Base::entry_cost(slot, job);
    return may_serve(state_.problem, slot.type, job.node) ? 0 : kImpossible;
  }

  /// The most by which the jobs still to come may lower the cost.
  static WAYPOST_SHARED Cost credit() { return 0; }

  WAYPOST_SHARED bool has_plain_gaps() const { return !has_trips(); }

  template <class Take>
  WAYPOST_SHARED void test(const Job& job, const SlotType& slot, int position, const Cost& limit,
                           const Take& take) const {
    if (has_trips()) return test_trips(job, slot, position, limit, take);
    Base::test(job, slot, position, limit, [&](Cost cost, int second) {
      if (!state_.tables.has_spans || span_fits(job, slot, position)) take(cost, second);
    });
  }

  WAYPOST_SHARED void insert(const Job& job, int index, const Gap& gap) {
    SlotType& slot = space.slots[index];
    const int added = gap.second < 0 ? 1 : 2;
    for (int which = 0; which < rows(); ++which) {
      Team{}.shift(row(which) + slot.end, space.size - slot.end, added);
    }
    if (!has_trips()) {
      Base::insert(job, index, gap);
      if (state_.tables.has_spans) chain_spans(slot.start, slot.end);
      return;
    }
    Team{}.shift(earliest_ + slot.end, space.size - slot.end, added, minus_latest_ + slot.end,
                 busy_ + slot.end);
    for (int part = 0; part < added; ++part) {
      const int node = part == 0 ? job.node : extra(slot).type.reload;
      const int position = gap.position + (part == 1 && gap.second == kReloadAfter ? 1 : 0);
      const std::int32_t in = between(space.node(position - 1), node);
      const std::int32_t out = between(node, space.node(position));
      RouteTotals totals = slot.totals;
      totals.cost += Cost{in + out - space.visits[position].leg} * slot.rules.rate;
      space.insert(Team{}, index, position, {Space::VisitType::tag_of(node, index), in}, out,
                   totals);
    }
    Team{}.once([&] { walk_trips(slot); });
  }

 private:
  using Base::busy_;
  using Base::departure;
  using Base::earliest_;
  using Base::minus_latest_;
  using Base::state_;
  using TimeStep = Step<std::int32_t>;

  /// By position. With spans, two rows bound the start of the route: from above by the visits up to
  /// this one, negated; and, if it is not to wait, from below by those from this one on. With
  /// trips, the rows are the trip's latest beginning, its load and that load so far, and `busy_`
  /// counts from the trip's beginning.
  enum Row { kMinusStart, kWaitless, kLatest = kMinusStart, kLoad = kWaitless, kLoaded };
  enum Second { kReloadBefore, kReloadAfter };

  struct Extra {
    TripType type;
    int reloads;
  };

  WAYPOST_SHARED bool has_trips() const { return state_.tables.releases.data != nullptr; }
  WAYPOST_SHARED int rows() const { return has_trips() ? 3 : state_.tables.has_spans ? 2 : 0; }
  WAYPOST_SHARED std::int32_t* row(int which) const { return rows_ + which * state_.capacity; }
  WAYPOST_SHARED Extra& extra(const SlotType& slot) const { return extras_[&slot - space.slots]; }
  WAYPOST_SHARED bool is_task(int position) const {
    return space.node(position) < state_.problem.tasks;
  }
  WAYPOST_SHARED FastTask stop_at(int position) const {
    return state_.tables.tasks[space.node(position)];
  }
  WAYPOST_SHARED std::int32_t between(int from, int to) const {
    return fast_leg(state_.tables, from, to);
  }

  /// The time without waiting from the route's start to the departure from a position.
  WAYPOST_SHARED std::int32_t busy(const SlotType& slot, int position) const {
    return static_cast<std::int32_t>(busy_[position] - busy_[slot.start]);
  }

  /// For the routes from the start at `first` to the end at `last`.
  WAYPOST_SHARED void chain_spans(int first, int last) {
    const int count = last - first + 1;
    const auto reached = [&](int at) {
      return busy(space.slots[space.visits[at].slot()], at) - stop_at(at).work;
    };
    Team{}.template chain<1>(row(kMinusStart), first, count, 0, false, [&](int at) {
      if (!is_task(at)) return TimeStep{TimeStep::kVeryLow, -kFastHorizon};
      return TimeStep{0, reached(at) - stop_at(at).close};
    });
    Team{}.template chain<-1>(row(kWaitless), last, count, 0, false, [&](int at) {
      if (!is_task(at)) return TimeStep{TimeStep::kVeryLow, -kFastHorizon};
      return TimeStep{0, stop_at(at).open - reached(at)};
    });
  }

  WAYPOST_SHARED bool span_fits(const Job& job, const SlotType& slot, int position) const {
    const std::int32_t before = busy(slot, position - 1);
    const std::int32_t arrival = before + this->leg_to(job, space.node(position - 1));
    const std::int32_t onward = arrival + job.task.work + this->leg_from(job, space.node(position));
    const std::int32_t added = onward - before - space.visits[position].leg;
    const std::int32_t latest =
        std::min(std::min(-row(kMinusStart)[position - 1], job.task.close - arrival),
                 -minus_latest_[position] - onward);
    const std::int32_t waitless =
        std::max(std::max(earliest_[position - 1] - before, job.task.open - arrival),
                 row(kWaitless)[position] - added);
    return busy(slot, slot.end) + added + std::max(waitless - latest, 0) <=
           extra(slot).type.max_span;
  }

  /// Fills in the times, the rows and the load of one route. False if it breaks a rule.
  WAYPOST_SHARED bool walk_trips(SlotType& slot) const {
    std::int32_t latest = slot.rules.close;
    std::int32_t load = 0;
    std::int32_t release = 0;
    std::int32_t over = 0;
    int reloads = -1;
    minus_latest_[slot.end] = -latest;
    for (int at = slot.end - 1, last = at; at >= slot.start; --at) {
      const FastTask stop = stop_at(at);
      latest -= space.visits[at + 1].leg + stop.work;
      if (at > slot.start) latest = std::min(latest, stop.close);
      if (latest < 0 && slot.shown() > 0) return false;
      minus_latest_[at] = -latest;
      load += stop.demand;
      release = std::max(release, state_.tables.releases[space.node(at)]);
      if (is_task(at)) continue;
      earliest_[at] = release;
      for (; last >= at; --last) {
        row(kLatest)[last] = latest;
        row(kLoad)[last] = load;
      }
      over += std::max(load - slot.rules.capacity, 0);
      if (at > slot.start) load = release = 0;
      ++reloads;
    }
    slot.totals.load = state_.problem.has_reloads ? slot.rules.capacity + over : load;
    extra(slot).reloads = reloads;

    std::int32_t now = slot.rules.open;
    for (int at = slot.start, worked = 0; at < slot.end; ++at) {
      const FastTask stop = stop_at(at);
      now = std::max(now + space.visits[at].leg, stop.open);
      worked += space.visits[at].leg;
      if (!is_task(at)) {
        now = std::max(now, earliest_[at]);
        worked = load = 0;
      }
      if (now > -minus_latest_[at] && slot.shown() > 0) return false;
      earliest_[at] = now += stop.work;
      busy_[at] = worked += stop.work;
      row(kLoaded)[at] = load += stop.demand;
    }
    return reloads <= extra(slot).type.max_reloads;
  }

  /// Offers the job alone, after a new reload, and before one.
  template <class Take>
  WAYPOST_SHARED void test_trips(const Job& job, const SlotType& slot, int position,
                                 const Cost& limit, const Take& take) const {
    const FastTask& task = job.task;
    const int before = position - 1;
    const std::int32_t latest = -minus_latest_[position];
    const bool first = before == slot.start;
    // A job that makes a first trip of its own need not wait for the releases of the next.
    const std::int32_t free = first ? slot.rules.open : earliest_[before];
    if (free > task.close || std::max(task.open, job.release) + task.work > latest) return;

    const std::int32_t in = this->leg_to(job, space.node(before));
    const std::int32_t out = this->leg_from(job, space.node(position));
    const std::int32_t capacity = slot.rules.capacity;
    const std::int32_t load = row(kLoad)[before];
    const auto offer = [&](std::int32_t legs, std::int32_t one, std::int32_t other, int second) {
      Cost cost = slot.entry + Cost{legs - space.visits[position].leg} * slot.rules.rate;
      if (legs >= kFastNoRoad) return;
      if (state_.problem.has_reloads) {
        const std::int32_t total = slot.totals.load + std::max(one - capacity, 0) +
                                   std::max(other - capacity, 0) - std::max(load - capacity, 0);
        if (total > this->load_limit(slot)) return;
        cost += this->overload(slot, total) - this->overload(slot, slot.totals.load);
      }
      if (cost < limit) take(cost, second);
    };
    const bool released = job.release <= row(kLatest)[before];
    const std::int32_t held = job.release + static_cast<std::int32_t>(busy_[before]);
    if (released && departure(std::max(earliest_[before], held) + in, task) + out <= latest) {
      offer(in + out, load + task.demand, 0, -1);
    }

    const Extra& own = extra(slot);
    if (own.reloads >= own.type.max_reloads || slot.length() + 2 > slot.room) return;
    const int reload = own.type.reload;
    const FastTask stop = state_.tables.tasks[reload];
    const std::int32_t loaded = row(kLoaded)[before];
    if (is_task(before)) {
      const std::int32_t there = between(space.node(before), reload);
      const std::int32_t back = this->leg_to(job, reload);
      if (departure(departure(std::max(free + there, job.release), stop) + back, task) + out <=
          latest) {
        offer(there + back + out, loaded, load - loaded + task.demand, kReloadBefore);
      }
    }
    if (is_task(position) && (released || first)) {
      const std::int32_t there = this->leg_from(job, reload);
      const std::int32_t back = between(reload, space.node(position));
      const std::int32_t done = departure(std::max(free, held) + in, task);
      if (departure(std::max(done + there, earliest_[before]), stop) + back <= latest) {
        offer(in + there + back, loaded + task.demand, load - loaded, kReloadAfter);
      }
    }
  }

  std::int32_t* rows_;
  Extra* extras_;
};

}  // namespace waypost::search
