// The second step of a move: cutting strings of visits out of routes (Christiaens and Vanden
// Berghe, "Slack Induction by String Removals", 2020), and sometimes splicing what is left.
#pragma once

#include "solver/search/move/gather.hpp"

namespace waypost::search {

/// How slot 0 is rearranged, besides being cut.
struct Splice {
  enum Kind {
    none,
    tails,    ///< It exchanges what follows `here` for what follows `there` in slot `other`.
    heads,    ///< It exchanges what follows `here` for what precedes `there`, both reversed.
    flip,     ///< Its positions from `here` up to `there` are reversed.
    middles,  ///< It and slot `other` exchange what their cuts spare.
    reversed_middles,
  };

  Kind kind = none;
  int other = 0;
  int here = 0;
  int there = 0;
};

/// Positions `from` up to `to` of a slot's old route.
struct Piece {
  int source;
  int from;
  int to;
  bool reversed;
};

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
      [&](int at, int rank) {
        removed[rank] = move.is_delivery(task(at)) ? move.partner(task(at)) : task(at);
      });
  if (!move.has_relations() || move.pulled < 0 || index != 0) return;
  removed = move.evaluator.space.removed + move.removed;
  move.removed += typename M::Team{}.select(
      move.slot(0).old_length,
      [&](int at) {
        return !move.is_delivery(visits[at].node()) && move.pulls(0, visits[at].node());
      },
      [&](int at, int rank) { removed[rank] = visits[at].node(); });
}

/// Appends what the cut leaves of a piece to the route of slot `index`.
template <class M>
WAYPOST_SHARED void append(M& move, int index, const Piece& piece) {
  using VisitType = typename M::VisitType;
  auto& space = move.evaluator.space;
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
        return partner < 0 || !cut.removes(move.whereabouts[partner].position);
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

/// Piece `part`, from 0 to 2, of the new route of slot `index`.
template <class M>
WAYPOST_SHARED Piece piece_of(const M& move, const Splice& splice, int index, int part) {
  const int length = move.slot(index).old_length;
  if (splice.kind == Splice::none || (index != 0 && index != splice.other)) {
    return {index, 0, part == 0 ? length : 0, false};
  }
  if (splice.kind == Splice::flip) {
    if (part == 1) return {0, splice.here, splice.there, true};
    return {0, part == 0 ? 0 : splice.there, part == 0 ? splice.here : length, false};
  }
  if (splice.kind >= Splice::middles) {
    const int source = part == 1 ? splice.other - index : index;
    const Cut cut = move.slot(source).cut;
    if (part == 1) return {source, cut.keep_from, cut.keep_to, splice.kind != Splice::middles};
    return {index, part == 0 ? 0 : cut.keep_to, part == 0 ? cut.keep_from : length, false};
  }
  const bool heads = splice.kind == Splice::heads;
  const Piece own_head{0, 0, splice.here, false};
  const Piece own_tail{0, splice.here, move.slot(0).old_length, heads};
  const Piece other_head{splice.other, 0, splice.there, heads};
  const Piece other_tail{splice.other, splice.there, move.slot(splice.other).old_length, false};
  if (part == 2) return {index, 0, 0, false};
  if (index == 0) return part == 0 ? own_head : heads ? other_head : other_tail;
  return part == 0 ? (heads ? own_tail : other_head) : (heads ? other_tail : own_tail);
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
        append(move, index, piece_of(move, splice, index, part));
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

/// Whether the vehicle of a spliced route may serve what it was handed, and has both ends of each
/// shipment.
template <class M>
WAYPOST_SHARED bool splice_holds(const M& move, const Splice& splice, int index) {
  const ProblemView& problem = move.state.problem;
  if (move.has_relations() && index == 0 && parts_relation(move, splice.other)) return false;
  if (!problem.has_skills && !move.has_shipments()) return true;
  const auto& slot = move.slot(index);
  const auto task = [&](int at) { return move.evaluator.space.node(slot.start + 1 + at); };
  const typename M::Team team;
  const int unpaired = team.sum(slot.shown(), [&](int at) {
    if (move.is_reload(task(at))) return 0;
    const bool from_slot_0 = move.whereabouts[task(at)].route == move.slot(0).route;
    if (move.partner(task(at)) < 0 || from_slot_0 != (index == 0)) return 0;
    return move.is_delivery(task(at)) ? -1 : 1;
  });
  const auto barred = [&](int at) {
    return !move.is_reload(task(at)) && !may_serve(problem, slot.type, task(at));
  };
  if (unpaired != 0 || team.first(slot.shown(), barred) >= 0) return false;
  for (int part = 0; part < 2 && slot.folded > 0; ++part) {
    const Piece piece = piece_of(move, splice, index, part);
    const auto hidden_and_barred = [&](int at) {
      return move.slot(piece.source).hidden.has(piece.from + at) &&
             !may_serve(problem, slot.type, move.old_visits(piece.source)[piece.from + at].node());
    };
    if (team.first(piece.to - piece.from, hidden_and_barred) >= 0) return false;
  }
  return true;
}

/// Reverses the stretch that makes the seed and a near visit of the same route adjacent.
template <class M>
WAYPOST_SHARED Splice draw_flip(M& move) {
  const int rank = move.random.below(std::min(move.state.tables.neighbour_count, 10));
  const Whereabouts near = move.whereabouts[neighbours_of_seed(move)[rank]];
  if (near.route != move.slot(0).route) return {};
  const Hidden hidden = move.slot(0).hidden;
  if (hidden.has(near.position - 1) || hidden.has(near.position + 1)) return {};
  const int side = move.random.below(2);
  const int anchor = move.slot(0).anchor;
  return {Splice::flip, 0, std::min(anchor, near.position) + side,
          std::max(anchor, near.position) + side};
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
  const int longest = std::min(settings.longest_string, most / std::max(strings, 1));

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
    if (drivable && !move.has_shipments() && move.random.percent(50)) splice = {middles, 1};
  } else if (strings > 0 && flip) {
    splice = draw_flip(move);
  }
  if (move.has_reloads() && splice.kind == Splice::tails && move.random.percent(70)) {
    splice.here = trip_start(move, 0, move.slot(0).anchor);
    if (splice.other < used)
      splice.there = trip_start(move, splice.other, move.slot(splice.other).anchor);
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
