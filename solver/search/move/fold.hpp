// Folding long routes: a move in the capacity tier copies only the visits that are near its seed.
// Each stretch between them is summed up from the route's marks, and has no gaps.
#pragma once

#include "solver/search/move/state.hpp"
#include "solver/search/move/team.hpp"

namespace waypost::search {

inline constexpr int kMaxFolds = 40;  ///< In one workspace.

/// The positions of a route that stay out of a workspace, in chunks of one size. The first and the
/// last position never do.
struct Hidden {
  std::uint32_t chunks = 0;  ///< A bit for each. The highest is never set.
  int size_bits = 0;

  static WAYPOST_SHARED Hidden most_of(int length) {
    const int size_bits = highest_bit(static_cast<std::uint32_t>(length - 2) >> 5 | 1) + 1;
    return {(1U << ((length - 2) >> size_bits)) - 1, size_bits};
  }

  WAYPOST_SHARED bool has(int position) const { return (chunks >> chunk_of(position) & 1) != 0; }
  WAYPOST_SHARED int count() const { return count_bits(chunks) << size_bits; }
  WAYPOST_SHARED int stretches() const { return count_bits(starts()); }

  /// The chunks that hold any position from `first` to `last`.
  WAYPOST_SHARED std::uint32_t covering(int first, int last) const {
    if (last < 1) return 0;
    return (2U << chunk_of(last)) - (1U << chunk_of(std::max(first, 1)));
  }

  struct Stretch {
    int number;
    int before;  ///< The positions on either side of it.
    int after;
  };

  WAYPOST_SHARED Stretch stretch_with(int position) const {
    const std::uint32_t begun = starts() & ((2U << chunk_of(position)) - 1);
    const int first = highest_bit(begun);
    const int end = first + lowest_bit(~(chunks >> first));
    return {count_bits(begun) - 1, first << size_bits, (end << size_bits) + 1};
  }

 private:
  WAYPOST_SHARED std::uint32_t starts() const { return chunks & ~(chunks << 1); }
  WAYPOST_SHARED std::uint32_t chunk_of(int position) const {
    return std::min(static_cast<std::uint32_t>(position - 1) >> size_bits, 31U);
  }
};

/// A hidden stretch and the visit that follows it. That visit stands for both in a workspace: it
/// is closed, and its leg is the number of its fold.
struct Fold {
  Cost legs;
  std::int32_t load;
  int first;  ///< The first hidden visit, in SearchState::visits.
  int count;  ///< Of hidden visits. Negative if they are driven backwards.

  WAYPOST_SHARED int hidden() const { return count < 0 ? -count : count; }

  /// Of the visits between two others, which are given by their places in SearchState::visits.
  static WAYPOST_SHARED Fold between(const SearchState& state, int before, int after,
                                     bool reversed) {
    const Mark from = state.marks[before];
    const Mark to = state.marks[after];
    const int count = after - before - 1;
    if (!reversed) return {to.legs - from.legs, to.load - from.load, before + 1, count};
    // The stretch ends on `before`, whose own demand is no part of the difference.
    const auto* visits = static_cast<const Visit<std::int32_t>*>(state.visits);
    const std::int32_t load =
        state.marks[after - 1].load - from.load + state.tables.tasks[visits[before].node()].demand;
    return {to.legs - from.legs, load, after - 1, -count};
  }
};

/// Writes the marks, if there are any, of a route whose visits from `changed` on are new.
template <class Team>
WAYPOST_SHARED void write_marks(const Team& team, const SearchState& state,
                                const RouteHeader& route, int changed) {
  if (state.marks == nullptr) return;
  const auto* visits = static_cast<const Visit<std::int32_t>*>(state.visits) + route.offset;
  Mark* marks = state.marks + route.offset;
  team.scan(
      route.length + 1 - changed, changed > 0 ? marks[changed - 1] : Mark{},
      [&](int index) {
        const auto visit = visits[changed + index];
        return Mark{visit.leg, state.tables.tasks[visit.node()].demand};
      },
      [&](int index, const Mark& mark) { marks[changed + index] = mark; });
}

}  // namespace waypost::search
