// Pointing a SearchState at the memory that some rounds need.
#pragma once

#include "solver/search/backend/backend.hpp"

namespace waypost::search {

/// Sets all of `state` but the problem and its tables. `memory` says where each array is to be:
/// `share(vector)` one of the arena's, `scratch<T>(count)` one that starts undefined in each round,
/// and `unclaimed(count)` one of 64-bit words with all bits set.
template <class Memory>
void bind(SearchState& state, Arena& arena, const Rounds& rounds, std::size_t visit_bytes,
          Memory& memory) {
  const std::size_t individuals = arena.individuals.size();
  const std::size_t patches = individuals * rounds.proposals;
  const bool claims = rounds.proposals > 1;
  state.settings = rounds.settings;
  state.proposals = rounds.proposals;
  state.capacity = arena.capacity;
  state.individuals = memory.share(arena.individuals);
  state.routes = memory.share(arena.routes);
  state.visits = memory.share(arena.visits);
  state.whereabouts = memory.share(arena.whereabouts);
  state.absences = memory.share(arena.absences);
  state.bids = memory.template scratch<std::uint32_t>(individuals * bid_stride(rounds.proposals));
  state.patches = memory.template scratch<Patch>(patches);
  state.patch_visits = memory.template scratch<std::byte>(patches * arena.capacity * visit_bytes);
  state.winners = memory.template scratch<int>(patches);
  state.route_claims = memory.unclaimed(claims ? arena.routes.size() : 0);
  state.task_claims = memory.unclaimed(claims ? arena.whereabouts.size() : 0);
}

}  // namespace waypost::search
