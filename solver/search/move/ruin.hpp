// The second step of a move: filling the workspace with what cuts and a splice leave of its routes.
#pragma once

#include "solver/search/move/cut.hpp"

namespace waypost::search {

/// Appends a piece to the route of slot `index`, but for the jobs that the move has removed.
template <class M>
WAYPOST_SHARED void append(M& move, int index, const Splice& splice, int part) {
  using VisitType = typename M::VisitType;
  auto& space = move.evaluator.space;
  const Piece piece = piece_of(move, splice, index, part);
  const Piece handed = move.has_shipments() ? handed_over(move, splice, piece.source) : Piece{};
  const auto& source = move.slot(piece.source);
  const Cut cut = source.cut;
  const Hidden hidden = move.folds() ? source.hidden : Hidden{};
  const VisitType* visits = move.old_visits(piece.source);
  const bool legs_hold =
      !piece.reversed && !move.has_shipments() && !move.has_reloads() && !move.has_relations() &&
      M::Evaluator::same_legs(move.slot(index).type, move.slot(piece.source).type);
  const auto position = [&](int at) {
    return piece.reversed ? piece.to - 1 - at : piece.from + at;
  };
  VisitType* target = space.visits + space.size;
  space.size += typename M::Team{}.select(
      piece.to - piece.from,
      [&](int at) {
        if constexpr (M::Evaluator::kDispatch) {
          const int node = visits[position(at)].node();
          if (move.is_reload(node) && !move.merges) return true;
          if (move.pulls(piece.source, node)) return false;
        }
        if (cut.removes(position(at)) || hidden.has(position(at))) return false;
        const int partner = move.partner(visits[position(at)].node());
        if (partner < 0) return true;
        const int other = move.whereabouts[partner].position;
        return !cut.removes(other) && handed.has(other) == handed.has(position(at));
      },
      [&](int at, int rank) {
        const int old = position(at);
        const bool stale = !legs_hold || at == 0 || old == cut.keep_from || old == cut.to;
        VisitType visit = visits[old];
        visit.tag |= index | (stale ? VisitType::kStale : 0);
        if constexpr (M::Evaluator::kJoins) {
          if (const int before = old + (piece.reversed ? 1 : -1); hidden.has(before)) {
            const Hidden::Stretch stretch = hidden.stretch_with(before);
            visit = {VisitType::tag_of(visit.node(), index | VisitType::kClosed),
                     source.first_fold + stretch.number};
            space.folds[visit.leg] = Fold::between(move.state, source.offset + stretch.before,
                                                   source.offset + stretch.after, piece.reversed);
          }
        }
        target[rank] = visit;
      });
}

/// Copies the slots' routes into the workspace, as the cuts and the splice leave them.
template <class M>
WAYPOST_SHARED void load_routes(M& move, const Splice& splice) {
  using VisitType = typename M::VisitType;
  const typename M::Team team;
  auto& space = move.evaluator.space;
  for (int index = space.slot_count - 1; index >= 0; --index) {
    auto& slot = move.slot(index);
    const int start = space.size++;
    const bool changed = (move.changed >> index & 1) != 0;
    if (changed || (move.folds() && slot.hidden.chunks != 0)) {
      const bool spliced = splice.kind != Splice::none && (index == 0 || index == splice.other);
      for (int part = 0; part < (spliced ? 3 : 1); ++part) {
        append(move, index, splice, part);
      }
      if (move.has_reloads()) tidy_reloads(move, index, start + 1);
    } else {
      const VisitType* visits = move.old_visits(index);
      VisitType* target = space.visits + space.size;
      space.size += slot.old_length;
      team.for_each(slot.old_length + 1, [&](int at) {
        VisitType visit = visits[at];
        visit.tag |= index;
        target[at] = visit;
      });
    }
    const int end = space.size++;
    team.once([&] {
      slot.start = start;
      slot.end = end;
    });
  }
  team.for_each(space.slot_count, [&](int index) {
    auto& slot = move.slot(index);
    const VehicleType& type = move.state.problem.types[slot.type];
    space.visits[slot.start] = {VisitType::tag_of(type.start, index | VisitType::kClosed), {}};
    if (move.folds()) slot.folded = slot.hidden.count();
    if ((move.changed >> index & 1) == 0) {
      if (slot.folded == 0) return;
      space.visits[slot.end] = move.old_visits(index)[slot.old_length];
      space.visits[slot.end].tag |= index;
      return;
    }
    const std::uint32_t stale = slot.shown() > 0 ? VisitType::kStale : 0;
    space.visits[slot.end] = {VisitType::tag_of(type.end, index | stale), {}};
  });
}

/// Looks up the new legs of a changed route and adds its change in cost. False if it cannot be
/// driven: a direct leg may be worse than the detour that was removed.
template <class M>
WAYPOST_SHARED bool mend(M& move, int index) {
  using VisitType = typename M::VisitType;
  auto& slot = move.slot(index);
  VisitType* visits = move.evaluator.space.visits + slot.start + 1;
  const int type = slot.type;
  const int missing_roads = typename M::Team{}.sum(slot.shown() + 1, [&](int at) {
    if ((visits[at].tag & VisitType::kStale) == 0) return 0;
    visits[at].leg = M::Evaluator::leg(move.state, type, visits[at - 1].node(), visits[at].node());
    return M::Evaluator::drivable(visits[at].leg) ? 0 : 1;
  });
  if (missing_roads > 0) return false;
  const Cost before = move.evaluator.price(slot);
  const RouteTotals totals = M::Evaluator::totals(move.state, type, visits, slot.shown());
  typename M::Team{}.once([&] { slot.totals = totals; });
  if constexpr (M::Evaluator::kJoins) {
    if (move.folds() && !move.evaluator.add_folds(slot)) return false;
  }
  if (slot.length() > slot.room) return false;
  move.delta += move.evaluator.price(slot) - before +
                slot.opening.for_more(slot.old_length, slot.length() - slot.old_length);
  return move.evaluator.totals_fit(slot);
}

/// Fills the workspace with routes and removed jobs. False if the move is hopeless already.
template <class M>
WAYPOST_SHARED bool ruin(M& move) {
  const MoveSettings& settings = move.state.settings;
  const bool building = move.individual.mode == Mode::build;
  int chance = building ? 100 : move.random.below(100);
  const auto drawn = [&](int percent) { return (chance -= percent) < 0 && chance + percent >= 0; };
  const bool tails = drawn(settings.tail_percent);
  const bool vehicle = drawn(settings.vehicle_percent);
  const bool flip = drawn(settings.flip_percent);
  const bool clear = drawn(settings.clear_percent);
  const bool twice = !M::Evaluator::kGeneral && drawn(settings.twice_percent);

  int strings = 1 + move.random.below(settings.strings_times_256) / 256;
  if (tails) strings = std::max(strings, 2);
  const int wanted = gather_routes(move, std::max(strings, 2));
  strings = building ? 0 : std::min(strings, move.evaluator.space.slot_count);
  int most = kMaxCut;
  if constexpr (M::Evaluator::kDispatch) {
    most = std::min(most, kMaxRemoved - move.taken) - (move.pulled < 0 ? 0 : kMaxPulled);
    move.merges = move.has_reloads() && move.random.percent(25);
  }
  const bool cleared = clear && strings > 0 && move.slot(0).old_length <= most / 2;
  most = std::min(most / (cleared ? 2 : 1), settings.most_cut);
  // The shipments that an exchange of tails parts are enough to put back.
  constexpr int kShortString = 3;
  const int longest =
      std::min(tails && move.has_shipments() ? kShortString : settings.longest_string,
               most / std::max(strings, 1));

  const Splice::Kind middles =
      twice && move.evaluator.space.slot_count > 1 ? cut_twice(move) : Splice::none;
  if (middles != Splice::none) strings = 2;
  const Random draws(move.random.next());
  typename M::Team{}.for_each(middles == Splice::none ? strings : 0, [&](int index) {
    auto& slot = move.slot(index);
    const int length = slot.old_length;
    slot.cut = cleared && index == 0 ? Cut{0, length, length, length}
                                     : draw_cut(draws.branch(index), length, slot.anchor, longest,
                                                !tails || index > 1);
  });
  const int used = fit_routes(move, wanted);
  const int slots = move.evaluator.space.slot_count;
  strings = std::min(strings, used);
  for (int index = 0; index < strings; ++index) list_removed(move, index);
  move.changed = (1U << strings) - 1;

  Splice splice;
  if (strings > 0 && slots > 1 && tails) {
    const bool heads = settings.reversible && move.random.percent(50);
    splice = {heads ? Splice::heads : Splice::tails, 1, move.slot(0).cut.from,
              move.slot(1).cut.from};
  } else if (strings > 0 && slots > 1 && vehicle) {
    const int other = move.random.percent(50) ? slots - 1 : 1 + move.random.below(slots - 1);
    const bool split = other >= used && move.random.percent(30);
    splice = {Splice::tails, other, split ? move.slot(0).cut.from : 0, 0};
  } else if (strings > 1 && middles != Splice::none) {
    const bool drivable = middles == Splice::middles || settings.reversible;
    if (drivable && move.random.percent(50)) splice = {middles, 1};
  } else if (strings > 0 && flip) {
    splice = draw_flip(move);
  }
  if (move.has_reloads() && splice.kind == Splice::tails && move.random.percent(70)) {
    splice.here = trip_start(move, 0, move.slot(0).anchor);
    if (splice.other < used)
      splice.there = trip_start(move, splice.other, move.slot(splice.other).anchor);
  }
  if (move.has_shipments() && splice.other > 0 && !list_parted(move, splice)) {
    return false;
  }
  if (splice.other > 0) {
    move.changed |= 1U << splice.other;
    move.moved = (move.slot(0).old_length + move.slot(splice.other).old_length) / 2;
  }

  load_routes(move, splice);
  for (std::uint32_t left = move.changed; left != 0; left &= left - 1) {
    const int index = lowest_bit(left);
    const bool spliced = splice.other > 0 && (index == 0 || index == splice.other);
    if (!mend(move, index) || (spliced && !splice_holds(move, splice, index))) return false;
  }
  return move.evaluator.summarise(move.changed);
}

}  // namespace waypost::search
