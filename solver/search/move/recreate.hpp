// The third step of a move: putting the removed jobs back, each into its cheapest gap.
#pragma once

#include "solver/search/move/dispatch_steps.hpp"
#include "solver/search/move/gaps.hpp"

namespace waypost::search {

/// Sorts the removed jobs by a randomly chosen Order, or shuffles them.
template <class M>
WAYPOST_SHARED void sort_removed(M& move) {
  const SearchState& state = move.state;
  auto& space = move.evaluator.space;
  // One hexadecimal digit for each equally likely choice, from the right; 6 shuffles. The last
  // five apply only where there are windows.
  constexpr std::uint64_t kChoices = 0x5443'3211'0000'6666;
  const int order = kChoices >> 4 * move.random.below(state.problem.has_times ? 16 : 11) & 15;
  const bool taken_first = move.taken > 0 && move.random.percent(50);
  const bool by_priority = move.taken > 0 && state.tables.has_priorities && move.random.percent(70);
  const Random draws(move.random.next());

  const typename M::Team team;
  team.for_each(move.removed, [&](int index) {
    const int job = space.removed[index];
    std::uint32_t key = order == kOrders
                            ? draws.branch(index).next() >> 16
                            : state.tables.order_keys[order * state.problem.tasks + job];
    if (by_priority) key |= state.problem.priorities[job] * move.tasks_in(job) << 16;
    if (taken_first && index < move.taken) key |= 1U << 24;
    space.keys[index] = key << 7 | index;
  });
  team.for_each(move.removed, [&](int index) {
    int rank = 0;
    for (int other = 0; other < move.removed; ++other)
      rank += space.keys[other] > space.keys[index];
    space.order[rank] = static_cast<std::uint8_t>(index);
  });
}

/// Puts a job in a gap of slot `index`, and adds what that really costs.
template <class M>
WAYPOST_SHARED void insert(M& move, const typename M::Evaluator::Job& job, int index,
                           const Gap& gap) {
  const auto& slot = move.slot(index);
  if constexpr (M::Evaluator::kGeneral || M::Evaluator::kDispatch) {
    const Cost before = move.evaluator.price(slot);
    const int length = slot.length();
    move.evaluator.insert(job, index, gap);
    move.delta +=
        move.evaluator.price(slot) - before + slot.opening.for_more(length, slot.length() - length);
  } else {
    move.delta += slot.entry - slot.totals.cost;
    move.evaluator.insert(job, index, gap);
    move.delta += slot.totals.cost;
  }
}

/// Whether the move may still be accepted, if all the jobs still to come find a place.
template <class M>
WAYPOST_SHARED bool serves_enough(const M& move) {
  return move.loss <= 0 || (move.individual.mode == Mode::eliminate && move.pressure < 0);
}

/// False as soon as the move cannot be accepted. Otherwise the jobs that found no place are left
/// in the removed list as their complements, ~job.
template <class M>
WAYPOST_SHARED bool recreate(M& move) {
  const MoveSettings& settings = move.state.settings;
  auto& space = move.evaluator.space;
  for (int index = 0; index < move.taken; ++index) {
    if (move.is_optional(space.removed[index])) {
      move.delta -= move.prize(space.removed[index]);
      continue;
    }
    move.loss -= move.weight(space.removed[index]);
    move.pressure -= move.absence(space.removed[index]);
  }
  sort_removed(move);
  if (move.individual.mode != Mode::build) {
    move.blink = move.random.percent(settings.wild_percent) ? ~0U / 3 : ~0U / 100;
  }

  // Giving up early counts on the triangle inequality, which some moves therefore never do.
  const bool trusting = !move.random.percent(settings.unpruned_percent);
  const bool pruned = trusting && move.loss == 0;
  const Cost shortcut = pruned ? settings.shortcut : kImpossible / 4;
  const int last = space.slot_count - 1;
  const bool opening =
      move.random.percent(settings.open_percent) && last > 0 && move.slot(last).length() == 0;
  // Jobs that lose money one by one may gain together, so some moves overrate prizes: in quarters.
  const int greed = move.has_prizes() && move.random.percent(40) ? 5 + move.random.below(8) : 4;
  const bool placing = move.loss < 0;

  for (int step = 0; step < move.removed; ++step) {
    const int index = space.order[step];
    const auto job = move.evaluator.job(space.removed[index], trusting);
    Cost limit = pruned ? move.threshold - move.delta + shortcut + 1 : kImpossible / 2;
    std::uint32_t allowed = opening && step == 0 ? 1U << last : ~0U;
    if constexpr (M::Evaluator::kDispatch) {
      if (pruned) limit += move.evaluator.credit();
      allowed &= space.size + 3 > move.state.capacity ? 0 : related_slots(move, job.node);
    }
    const bool optional = move.is_optional(job.node);
    const Cost prize = optional ? move.prize(job.node) : 0;
    const bool choosy = optional && !(opening && step == 0);
    const Gap gap = cheapest_gap(move, job, allowed,
                                 choosy ? std::min(limit, prize * greed / 4 + 1) : limit, shortcut);
    if (gap.position < 0) {
      if (optional) {
        if (prize >= limit) return false;
        move.delta += prize;
      } else {
        if (!placing) return false;
        move.loss += move.weight(job.node);
        move.pressure += move.absence(job.node);
        if (!serves_enough(move)) return false;
      }
      typename M::Team{}.once([&] { space.removed[index] = ~job.node; });
      continue;
    }
    const int slot = space.visits[gap.position].slot();
    move.moved += move.whereabouts[job.node].route != move.slot(slot).route ? 1 : 0;
    insert(move, job, slot, gap);
    move.changed |= 1U << slot;
  }
  return true;
}

}  // namespace waypost::search
