// One speculative move, from its seed to the patch that it offers.
#pragma once

#include "solver/search/move/patch.hpp"
#include "solver/search/move/recreate.hpp"
#include "solver/search/move/ruin.hpp"

namespace waypost::search {

/// Of two plans with the same cost, the better has fewer routes, and then less driving.
template <class M>
WAYPOST_SHARED bool wins_tie(const M& move) {
  return typename M::Team{}.sum(move.evaluator.space.slot_count, [&](int index) {
    const auto& slot = move.slot(index);
    const Cost opened = (slot.length() > 0 ? 1 : 0) - (slot.old_length > 0 ? 1 : 0);
    const std::uint32_t more = slot.totals.driving - move.routes[slot.route].totals.driving;
    return opened * (Cost{1} << 40) + static_cast<std::int32_t>(more);
  }) < 0;
}

/// The rank of an accepted move among those that it conflicts with, or kNoBid.
template <class M>
WAYPOST_SHARED std::uint32_t rank_of(const M& move) {
  if (move.loss < 0 || move.pressure < 0) return 0;
  if (move.pressure > 0 || move.delta > move.threshold) return kNoBid;
  // Trips change vehicles at no cost, and that makes room for other moves.
  const bool drifts = move.has_reloads() && move.threshold > 0;
  if (move.delta == 0 && !drifts && !wins_tie(move)) {
    const auto placed = [&](int index) { return move.evaluator.space.removed[index] >= 0; };
    if (typename M::Team{}.first(move.taken, placed) < 0) return kNoBid;
  }
  // A route takes one patch a round. Large changes are seldom accepted, and a search that let the
  // many small ones crowd them out would keep the shape of its first plan.
  const float merit =
      static_cast<float>(move.threshold - move.delta) +
      move.state.settings.moved_bonus * static_cast<float>(1 + std::min(move.moved, 20));
  return 0x7fff - (std::bit_cast<std::uint32_t>(merit) >> 16);
}

/// Makes one move on an individual, which it only reads, in the workspace `memory`. It leaves a
/// bid, and a patch if the move is accepted.
template <class Team, class Evaluator>
WAYPOST_SHARED void propose(const SearchState& state, int individual, int proposal,
                            std::byte* memory) {
  Carver carver(memory);
  Move<Team, Evaluator> move(state, individual, proposal, carver);
  move.seed = pick_seed(move);
  const bool timely = state.settings.timely && move.random.percent(50);
  move.list = move.seed + (timely ? state.problem.tasks : 0);
  move.threshold = static_cast<Cost>(state.settings.temperature * move.random.exponential());
  take_unassigned(move);

  const std::uint32_t rank = ruin(move) && recreate(move) ? rank_of(move) : kNoBid;
  const std::size_t id = static_cast<std::size_t>(individual) * state.proposals + proposal;
  const bool offered = rank != kNoBid && write_patch(move, id);
  Team{}.once([&] {
    state.bids[individual * bid_stride(state.proposals) + proposal] =
        offered ? rank * kMaxProposals + proposal : kNoBid;
  });
}

}  // namespace waypost::search
