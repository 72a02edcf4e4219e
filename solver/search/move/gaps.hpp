// Finding the cheapest gap of a workspace for one job.
#pragma once

#include "solver/search/move/context.hpp"

namespace waypost::search {

/// Improves on `best` in one slot whose gaps the evaluator has priced. The gap with the lowest
/// price is tried first, and that usually settles it.
template <class M, class Offer>
WAYPOST_SHARED void offer_by_price(const M& move, int index, const Offer& offer, Gap& best) {
  const typename M::Team team;
  const auto& slot = move.slot(index);
  const int last = slot.end;
  const int gaps = last - slot.start;
  const std::int32_t* prices = move.evaluator.prices();
  const auto bound = [entry = slot.entry, rate = slot.rules.rate](std::int32_t price) {
    return price < kFastNoRoad ? entry + Cost{price} * rate : kImpossible;
  };
  const std::int32_t* own = prices + slot.start + 1;
  const std::int32_t lowest = team.min(gaps, [&](int at) { return own[at]; });
  if (bound(lowest) >= best.cost) return;
  const int favourite =
      slot.start + 1 - team.min(gaps, [&](int at) { return own[at] == lowest ? -at : 0; });

  for (int position = favourite;;) {
    offer_out_of_turn(index, position, bound(prices[position]), offer, best);
    if (best.position == favourite && bound(lowest + 1) > best.cost) return;
    const int next = position == favourite ? last : position - 1;
    const int skipped = team.first(next - slot.start, [&](int at) {
      const Cost to_beat = best.cost + (best.position >= 0 && next - at > best.position ? 1 : 0);
      return bound(prices[next - at]) < to_beat && next - at != favourite;
    });
    if (skipped < 0) return;
    position = next - skipped;
  }
}

/// The cheapest gap for `job` that costs less than `limit`, in the slots of `allowed`. Some gaps
/// are overlooked. No detour is counted as saving more than `shortcut`.
template <class M>
WAYPOST_SHARED Gap cheapest_gap(M& move, const typename M::Evaluator::Job& job,
                                std::uint32_t allowed, Cost limit, Cost shortcut) {
  const typename M::Team team;
  auto& evaluator = move.evaluator;
  const int tasks = move.tasks_in(job.node);
  const std::uint32_t open = team.ballot(evaluator.space.slot_count, [&](int index) {
    auto& slot = move.slot(index);
    const Cost entry =
        (allowed >> index & 1) == 0 || slot.length() + tasks > slot.room
            ? kImpossible
            : evaluator.entry_cost(slot, job) + slot.opening.for_more(slot.length(), tasks);
    slot.entry = entry;
    return entry - shortcut < limit;
  });
  if (open == 0) return {};

  const std::uint32_t blinks = move.random.next();
  const auto range_of = [&](int index) {
    const auto& slot = move.slot(index);
    return GapRange{slot.start + 1, slot.end, slot.entry - shortcut};
  };
  const auto range_at = [&](int position) { return evaluator.space.visits[position].gap_owner(); };
  const auto take = [&](const auto& slot, Gap gap, Gap& best) {
    gap.cost = std::max(gap.cost, slot.entry - shortcut);
    const bool blink = scramble(blinks + gap.position) < move.blink;
    if (gap.cost < best.cost && !blink) best = gap;
  };
  const auto offer = [&](int index, int position, Gap& best) {
    const auto& slot = move.slot(index);
    evaluator.test(job, slot, position, best.cost, [&](Cost cost, int second) {
      take(slot, {cost, position, second}, best);
    });
  };
  if constexpr (M::Evaluator::kPrices) {
    // On short routes, windows rule out more gaps than vector code gains.
    const bool worth =
        M::Evaluator::kShipments || evaluator.space.size > 16 * evaluator.space.slot_count;
    if (evaluator.has_plain_gaps() && worth) {
      evaluator.price_gaps(job, open);
      Gap best{limit};
      for (std::uint32_t left = open; left != 0; left &= left - 1) {
        const int index = lowest_bit(left);
        if (range_of(index).floor < best.cost) offer_by_price(move, index, offer, best);
      }
      return best;
    }
  } else if constexpr (!M::Evaluator::kGeneral && !M::Team::kVectors) {
    if (evaluator.has_plain_gaps()) {
      // Seldom is the cheapest gap overlooked, or a shortcut. Only then are all offered.
      const Gap lowest = evaluator.sweep(job, open);
      Gap best{limit};
      if (lowest.cost >= limit) return best;
      if constexpr (M::Evaluator::kDispatch) {
        offer(range_at(lowest.position), lowest.position, best);
        best = team.best_of(best);
      } else {
        take(move.slot(range_at(lowest.position)), lowest, best);
      }
      if (best.cost == lowest.cost) return best;
    }
  }
  if constexpr (M::Evaluator::kGeneral) {
    if (tasks == 2) evaluator.price_deliveries(job, open);
    const auto bound = [&](int index, int position) {
      return evaluator.bound(job, move.slot(index), position);
    };
    return team.cheapest(open, limit, range_of, range_at, bound, offer);
  } else {
    return team.cheapest(open, limit, range_of, range_at, offer);
  }
}

}  // namespace waypost::search
