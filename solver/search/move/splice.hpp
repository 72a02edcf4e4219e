// Splices: how a move may join the pieces of one or two routes anew.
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

  WAYPOST_SHARED bool has(int position) const { return position >= from && position < to; }
};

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

/// What the route of slot `index` hands to another, if the splice reverses nothing.
template <class M>
WAYPOST_SHARED Piece handed_over(const M& move, const Splice& splice, int index) {
  if (splice.other == 0 || (index != 0 && index != splice.other)) return {};
  return piece_of(move, splice, splice.other - index, 1);
}

/// Whether the vehicle of a spliced route may serve what it was handed.
template <class M>
WAYPOST_SHARED bool splice_holds(const M& move, const Splice& splice, int index) {
  const ProblemView& problem = move.state.problem;
  if (move.has_relations() && index == 0 && parts_relation(move, splice.other)) return false;
  if (!problem.has_skills) return true;
  const auto& slot = move.slot(index);
  const auto task = [&](int at) { return move.evaluator.space.node(slot.start + 1 + at); };
  const typename M::Team team;
  const auto barred = [&](int at) {
    return !move.is_reload(task(at)) && !may_serve(problem, slot.type, task(at));
  };
  if (team.first(slot.shown(), barred) >= 0) return false;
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

}  // namespace waypost::search
