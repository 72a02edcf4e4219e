// Choosing the strings of visits that a move removes (Christiaens and Vanden Berghe, "Slack
// Induction by String Removals", 2020).
#pragma once

#include "solver/search/move/splice.hpp"

namespace waypost::search {

/// A string around the slot's anchor. Half of them spare a stretch in their middle.
WAYPOST_SHARED Cut draw_cut(Random random, int length, int anchor, int longest, bool may_split) {
  const int removed = 1 + random.below(std::min(length, longest));
  int spared = 0;
  if (may_split && removed > 1 && removed < length && random.percent(50)) {
    spared = std::min(length - removed, 1 + static_cast<int>(100 * random.exponential()));
  }
  const int span = removed + spared;
  const int lowest = std::max(0, anchor - span + 1);
  const int from = lowest + random.below(std::min(anchor, length - span) - lowest + 1);
  const int keep_from = from + 1 + random.below(std::max(removed - 1, 1));
  return {from, keep_from, keep_from + spared, from + span};
}

/// Adds the jobs that a slot's cut removes to the list. A shipment goes whole.
template <class M>
WAYPOST_SHARED void list_removed(M& move, int index) {
  const Cut cut = move.slot(index).cut;
  const auto* visits = move.old_visits(index);
  const int spared = cut.keep_to - cut.keep_from;
  const auto task = [&](int at) {
    return visits[cut.from + at + (cut.from + at < cut.keep_from ? 0 : spared)].node();
  };
  int* removed = move.evaluator.space.removed + move.removed;
  move.removed += typename M::Team{}.select(
      cut.to - cut.from - spared,
      [&](int at) {
        if (move.is_reload(task(at)) || move.pulls(index, task(at))) return false;
        return !move.is_delivery(task(at)) ||
               !cut.removes(move.whereabouts[move.partner(task(at))].position);
      },
      [&](int at, int rank) { removed[rank] = move.job_of(task(at)); });
  if (!move.has_relations() || move.pulled < 0 || index != 0) return;
  removed = move.evaluator.space.removed + move.removed;
  move.removed += typename M::Team{}.select(
      move.slot(0).old_length,
      [&](int at) {
        return !move.is_delivery(visits[at].node()) && move.pulls(0, visits[at].node());
      },
      [&](int at, int rank) { removed[rank] = visits[at].node(); });
}

/// Adds the shipments whose two ends a splice would put on different routes. False if they are too
/// many.
template <class M>
WAYPOST_SHARED bool list_parted(M& move, const Splice& splice) {
  constexpr int kMostParted = 24;
  const int most =
      std::min(move.removed + kMostParted, std::min(move.taken + kMaxCut, +kMaxRemoved));
  for (int side = 0; side < 2 && move.removed <= most; ++side) {
    const int index = side * splice.other;
    const Piece handed = handed_over(move, splice, index);
    const Cut cut = move.slot(index).cut;
    const auto* visits = move.old_visits(index) + handed.from;
    const int first = move.removed;
    move.removed += typename M::Team{}.select(
        handed.to - handed.from,
        [&](int at) {
          const int partner = move.partner(visits[at].node());
          if (partner < 0 || cut.removes(handed.from + at)) return false;
          const int other = move.whereabouts[partner].position;
          return !handed.has(other) && !cut.removes(other) && !move.pulls(index, partner);
        },
        [&](int at, int rank) {
          if (first + rank < most)
            move.evaluator.space.removed[first + rank] = move.job_of(visits[at].node());
        });
  }
  return move.removed <= most;
}

/// Looks for a second place where the routes of slots 0 and 1 pass each other, and cuts both in
/// both places, so that load can go one way here and the other way there. Returns how they could
/// exchange what lies between, or `none` if it finds no such place.
template <class M>
WAYPOST_SHARED Splice::Kind cut_twice(M& move) {
  const TablesView& tables = move.state.tables;
  constexpr int kReach = 3;
  const Random draws(move.random.next());
  const auto here = [&](int draw) { return draws.branch(draw).below(move.slot(0).old_length); };
  const auto there = [&](int draw) {
    const std::size_t task = move.old_visits(0)[here(draw)].node() + move.list - move.seed;
    const int rank = draws.branch(~draw).below(std::min(tables.neighbour_count, 12));
    return move.whereabouts[tables.neighbours[task * tables.neighbour_count + rank]];
  };
  const int found = typename M::Team{}.first(kDraws, [&](int draw) {
    const int distance = here(draw) - move.slot(0).anchor;
    return (distance > kReach || distance < -kReach) && there(draw).route == move.slot(1).route;
  });
  if (found < 0) return Splice::none;
  const int first = here(found);
  const int second = there(found).position;
  typename M::Team{}.for_each(2, [&](int index) {
    auto& slot = move.slot(index);
    Random random = draws.branch(kDraws + index);
    const int low = std::min(slot.anchor, index == 0 ? first : second);
    const int high = std::max(slot.anchor, index == 0 ? first : second) + 1;
    slot.cut.from = std::max(low - random.below(kReach + 1), 0);
    slot.cut.keep_from = std::min(low + random.below(kReach + 1), high);
    slot.cut.keep_to = std::max(high - random.below(kReach + 1), slot.cut.keep_from);
    slot.cut.to = std::min(high + random.below(kReach + 1), slot.old_length);
  });
  const bool alike = (first > move.slot(0).anchor) == (second > move.slot(1).anchor);
  return alike ? Splice::middles : Splice::reversed_middles;
}

}  // namespace waypost::search
