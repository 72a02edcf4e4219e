// The private copy of a few routes on which one move works.
#pragma once

#include <cstddef>
#include <cstdint>

#include "solver/search/move/fold.hpp"
#include "solver/search/move/opening.hpp"

namespace waypost::search {

/// Positions `from` up to `to` of a route are removed, but for `keep_from` up to `keep_to`.
struct Cut {
  int from;
  int keep_from;
  int keep_to;
  int to;

  WAYPOST_SHARED bool removes(int position) const {
    return (position >= from && position < keep_from) || (position >= keep_to && position < to);
  }
};

/// One route of a workspace.
template <class RuleData>
struct Slot {
  int route;
  int anchor;  ///< The position on it of the visit nearest to the move's seed.
  int offset;  ///< These four are as in its RouteHeader.
  int old_length;
  int room;
  int type;
  int start;  ///< The workspace positions of its two terminals.
  int end;
  int folded;      ///< Visits that its folds hide.
  int first_fold;  ///< The number of the first stretch in `hidden`.
  Hidden hidden;   ///< On its old route.
  Cut cut;
  RouteTotals totals;
  Opening opening;
  Cost entry;  ///< What the job in hand costs on this route, wherever it goes.
  RuleData rules;

  WAYPOST_SHARED int shown() const { return end - start - 1; }
  WAYPOST_SHARED int length() const { return shown() + folded; }
};

/// Hands out consecutive arrays of a block of memory. With no block it only measures.
class Carver {
 public:
  WAYPOST_SHARED explicit Carver(std::byte* memory) : memory_(memory) {}

  template <class T>
  WAYPOST_SHARED T* take(int count) {
    const std::uint32_t begin = used_;
    used_ += (static_cast<std::uint32_t>(count * sizeof(T)) + 15U) & ~15U;
#ifndef __CUDA_ARCH__
    if (memory_ == nullptr) return nullptr;
#endif
    return reinterpret_cast<T*>(memory_ + begin);
  }

  WAYPOST_SHARED std::size_t used() const { return used_; }

 private:
  std::byte* memory_;
  std::uint32_t used_ = 0;
};

/// The routes stand one after another, each with both its terminals, so that a team can scan the
/// gaps of many at once. Slot 0 comes last: most insertions go to the first slots, and so shift
/// few visits.
template <class LegType, class RuleData>
struct Workspace {
  using VisitType = Visit<LegType>;
  using SlotType = Slot<RuleData>;

  SlotType* slots;
  int* removed;  ///< Jobs to put back. A shipment is one job, known by its pickup.
  std::uint32_t* keys;
  std::uint8_t* order;  ///< Into `removed`.
  VisitType* visits;
  Fold* folds;
  int slot_count = 0;
  int size = 0;  ///< Of `visits`.

  WAYPOST_SHARED Workspace(Carver& memory, int capacity, bool folding = false)
      : slots(memory.take<SlotType>(kMaxSlots)),
        removed(memory.take<int>(kMaxRemoved)),
        keys(memory.take<std::uint32_t>(kMaxRemoved)),
        order(memory.take<std::uint8_t>(kMaxRemoved)),
        visits(memory.take<VisitType>(capacity)),
        folds(memory.take<Fold>(folding ? kMaxFolds : 0)) {}

  WAYPOST_SHARED int node(int position) const { return visits[position].node(); }

  /// Puts `added` before `position` in `slot`, whose totals become `totals`. The visit that was
  /// there is now reached by `onward`. Room is made in the `rows` too, which go by position.
  template <class Team, class... Rows>
  WAYPOST_SHARED void insert(const Team& team, int slot, int position, const VisitType& added,
                             const LegType& onward, const RouteTotals& totals, Rows*... rows) {
    team.shift(visits + position, size - position, 1, rows + position...);
    ++size;
    team.for_each(slot + 1, [&](int later) {
      ++slots[later].end;
      if (later < slot) {
        ++slots[later].start;
      } else {
        slots[slot].totals = totals;
        visits[position] = added;
        visits[position + 1].leg = onward;
      }
    });
  }
};

}  // namespace waypost::search
