// A population laid out in the flat arrays that rounds work on.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solver/search/move/random.hpp"
#include "solver/search/move/state.hpp"
#include "solver/search/population/individual.hpp"
#include "solver/search/tables/tables.hpp"

namespace waypost::search {

struct Layout {
  Mode mode = Mode::anneal;
  int scan_length = 0;  ///< As in MoveSettings, like the next.
  int fold_length = kMaxTasks;
  int growth = 0;  ///< Tasks and routes to leave room for, beyond the usual.
  /// Offer no more unused vehicles than make up this many routes.
  int most_routes = kMaxVehicles;
  std::span<const int> parked;  ///< Tasks that stay unassigned, if they are.
};

/// The arrays are those of SearchState.
struct Arena {
  std::vector<IndividualState> individuals;
  std::vector<RouteHeader> routes;
  std::vector<std::uint64_t> visits;
  std::vector<Mark> marks;
  std::vector<Whereabouts> whereabouts;
  std::vector<int> absences;
  std::vector<int> build_order;
  int capacity = 0;
  int visit_words = 0;       ///< The size of a visit.
  bool has_reloads = false;  ///< If so, routes are read back from `visits`.
  int patch_capacity = 0;
  /// Set by a back end that did not keep to rounds. Their numbers then only serve as clocks.
  std::optional<std::int64_t> moves_without_rounds;

  /// Whether moves may fold routes.
  bool folds() const { return !marks.empty(); }

  /// `random` chooses which unused vehicles to offer, when there are too many for all.
  void pack(const Tables& tables, std::span<const Individual> population, const Layout& layout,
            Random random);

  /// Becomes one individual of another arena, for rounds in any mode but `build`.
  void copy_one(const Arena& source, std::size_t index);

  /// Reads back routes and absences from `individuals`, `whereabouts` and `absences` alone.
  void unpack(std::span<Individual> population) const;
};

}  // namespace waypost::search
