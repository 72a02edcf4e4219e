// Turning an accepted move into a patch: for each route, the stretch that really changed.
#pragma once

#include "solver/search/move/context.hpp"

namespace waypost::search {

/// The workspace positions of the first and the last visit that are reached in a new way.
struct Changes {
  int first;
  int last;
};

/// Where the visit at a workspace position stood on the slot's old route, or far from there.
template <class M>
WAYPOST_SHARED int old_position(const M& move, const typename M::SlotType& slot, int position) {
  if (position == slot.start) return -1;
  if (position == slot.end) return slot.old_length;
  const Whereabouts found = move.whereabouts[move.evaluator.space.node(position)];
  return found.route == slot.route ? found.position : -kMaxTasks;
}

/// `first` is -1 if the route is as it was. An evaluator that joins no edits replaces routes whole.
template <class M>
WAYPOST_SHARED Changes find_changes(const M& move, int index) {
  const typename M::Team team;
  const auto& space = move.evaluator.space;
  const auto& slot = move.slot(index);
  if constexpr (!M::Evaluator::kJoins) {
    const auto* old = move.old_visits(index);
    const auto differs = [&](int at) { return old[at].node() != space.node(slot.start + 1 + at); };
    const bool same = slot.length() == slot.old_length && team.first(slot.length(), differs) < 0;
    return {same ? -1 : slot.start + 1, slot.end};
  } else {
    const auto is_new = [&](int position) {
      const auto visit = space.visits[position];
      const int step = visit.closed() ? space.folds[visit.leg].hidden() + 1 : 1;
      return old_position(move, slot, position) != old_position(move, slot, position - 1) + step;
    };
    const int gaps = slot.end - slot.start;
    const int kept = team.first(gaps, [&](int at) { return is_new(slot.start + 1 + at); });
    if (kept < 0) return {-1, -1};
    return {slot.start + 1 + kept,
            slot.end - team.first(gaps, [&](int at) { return is_new(slot.end - at); })};
  }
}

/// Copies workspace visits to `target`, with what their folds hide. Returns how many that makes, or
/// -1 if they are more than `room`.
template <class M>
WAYPOST_SHARED int unfold(const M& move, Changes changes, typename M::VisitType* target, int room) {
  using VisitType = typename M::VisitType;
  const typename M::Team team;
  const auto& space = move.evaluator.space;
  int count = 0;
  for (int position = changes.first; position <= changes.last; ++position) {
    const VisitType* visits = space.visits + position;
    const int left = changes.last + 1 - position;
    const int folded =
        move.folds() ? team.first(left, [&](int at) { return visits[at].closed(); }) : -1;
    const int plain = folded < 0 ? left : folded;
    if (count + plain > room) return -1;
    team.for_each(plain, [&](int at) {
      target[count + at] = {VisitType::tag_of(visits[at].node()), visits[at].leg};
    });
    count += plain;
    position += plain;
    if constexpr (M::Evaluator::kJoins) {
      if (folded < 0) break;
      const Fold& fold = space.folds[visits[folded].leg];
      const VisitType* old = static_cast<const VisitType*>(move.state.visits) + fold.first;
      if (count + fold.hidden() + 1 > room) return -1;
      team.for_each(fold.hidden() + 1, [&](int at) {
        target[count + at] = fold.count > 0 ? old[at] : VisitType{old[-at].tag, old[1 - at].leg};
      });
      count += fold.hidden() + 1;
    }
  }
  return count;
}

/// False if the move changes nothing after all, or too much for a patch.
template <class M>
WAYPOST_SHARED bool write_patch(const M& move, std::size_t id) {
  using VisitType = typename M::VisitType;
  const typename M::Team team;
  const SearchState& state = move.state;
  const auto& space = move.evaluator.space;
  Patch& patch = state.patches[id];
  VisitType* visits = static_cast<VisitType*>(state.patch_visits) + id * state.patch_capacity;

  int edits = 0;
  int used = 0;
  for (std::uint32_t left = move.changed; left != 0; left &= left - 1) {
    const auto& slot = move.slot(lowest_bit(left));
    const Changes changes = find_changes(move, lowest_bit(left));
    if (changes.first < 0) continue;
    const int count = unfold(move, changes, visits + used, state.patch_capacity - used);
    if (count < 0) return false;
    team.once([&] {
      patch.edit[edits] = {.route = slot.route,
                           .from = old_position(move, slot, changes.first - 1) + 1,
                           .to = old_position(move, slot, changes.last),
                           .first = used,
                           .count = count,
                           .change = slot.totals - move.routes[slot.route].totals};
    });
    used += count;
    ++edits;
  }

  const int* cut = space.removed + move.taken;
  const int taken = team.select(
      move.taken, [&](int index) { return space.removed[index] >= 0; },
      [&](int index, int rank) { patch.taken_jobs[rank] = space.removed[index]; });
  const int dropped = team.select(
      move.taken > 0 || move.has_prizes() ? move.removed - move.taken : 0,
      [&](int index) { return cut[index] < 0; },
      [&](int index, int rank) { patch.dropped_jobs[rank] = ~cut[index]; });
  team.once([&] {
    patch.edits = edits;
    patch.taken = taken;
    patch.dropped = dropped;
    patch.delta = move.delta;
    patch.margin = std::max<Cost>(move.threshold - move.delta, 0);
  });
  return edits > 0;
}

}  // namespace waypost::search
