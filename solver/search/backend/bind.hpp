// Pointing a SearchState at the memory that some rounds need.
#pragma once

#include "solver/search/backend/backend.hpp"

namespace waypost::search {

/// Sets all of `state` but the problem and its tables. `memory` says where each array is to be:
/// `share(vector)` one of the arena's, `scratch<T>(count)` one that starts undefined in each round,
/// and `filled<T>(count, byte)` one whose bytes all start so.
template <class Memory>
void bind(SearchState& state, Arena& arena, const Rounds& rounds, std::size_t visit_bytes,
          Memory& memory) {
  const std::size_t individuals = arena.individuals.size();
  const std::size_t patches = individuals * rounds.proposals;
  const std::size_t routes = arena.routes.size();
  const bool claims = rounds.proposals > 1;
  state.settings = rounds.settings;
  state.proposals = rounds.proposals;
  state.capacity = arena.capacity;
  state.patch_capacity = arena.patch_capacity;
  state.individuals = memory.share(arena.individuals);
  state.routes = memory.share(arena.routes);
  state.visits = memory.share(arena.visits);
  state.marks = arena.marks.empty() ? nullptr : memory.share(arena.marks);
  state.whereabouts = memory.share(arena.whereabouts);
  state.absences = memory.share(arena.absences);
  state.bids = memory.template scratch<std::uint32_t>(individuals * bid_stride(rounds.proposals));
  state.patches = memory.template scratch<Patch>(patches);
  state.patch_visits =
      memory.template scratch<std::byte>(patches * arena.patch_capacity * visit_bytes);
  state.ledgers = memory.template filled<Ledger>(routes, 0);
  state.edited = memory.template scratch<int>(routes);
  state.route_claims = memory.template filled<std::uint64_t>(claims ? routes : 0, 0xff);
  state.task_claims =
      memory.template filled<std::uint64_t>(claims ? arena.whereabouts.size() : 0, 0xff);
}

}  // namespace waypost::search
