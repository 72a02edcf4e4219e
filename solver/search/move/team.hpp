// The collective operations that a move is written in, and their implementation for one CPU
// thread. gpu/search/warp.cuh is the other; both must give the same results.
//
// Code outside these operations runs on every member of a team alike. It may read the team's
// memory, but writes to it only inside an operation. What one operation writes, the next can read.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

#include "solver/view/view.hpp"

// Before a loop none of whose turns reads what another writes.
#if defined(__CUDACC__) || defined(__clang__)
#define WAYPOST_INDEPENDENT
#else
#define WAYPOST_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace waypost::search {

/// Where to insert: before `position`, and for a shipment's delivery before `second`.
struct Gap {
  Cost cost = kImpossible;
  int position = -1;
  int second = -1;
};

/// The gaps of one route, `first` to `last`, none of which costs less than `floor`.
struct GapRange {
  int first;
  int last;
  Cost floor;
};

/// Some bits of a mask, or none.
struct Bits {
  std::uint32_t* mask = nullptr;
  std::uint32_t bits = 0;
};

/// The legs into a stop that is put in a gap, and out of it.
struct Way {
  std::int32_t in;
  std::int32_t out;
};

/// The function `x -> max(x + shift, floor)`. Earliest times, latest times, loads and their peaks
/// all follow from chains of these.
template <class T>
struct Step {
  T shift;
  T floor;

  /// As a shift it discards x, and as a floor it never binds.
  static constexpr T kVeryLow = -(T{1} << (8 * sizeof(T) - 2));
};

/// The lowest set bit of a mask that is not zero.
WAYPOST_SHARED int lowest_bit(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(mask)) - 1;
#else
  return std::countr_zero(mask);
#endif
}

WAYPOST_SHARED int highest_bit(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(mask));
#else
  return 31 - std::countl_zero(mask);
#endif
}

WAYPOST_SHARED int count_bits(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
  return __popc(mask);
#else
  return std::popcount(mask);
#endif
}

/// Makes an offer whose cost is at least `bound`, and which wins a tie if its position is higher.
template <class Offer>
WAYPOST_SHARED void offer_out_of_turn(int range, int position, Cost bound, const Offer& offer,
                                      Gap& best) {
  Gap found{best.cost + (best.position >= 0 && position > best.position ? 1 : 0)};
  if (bound >= found.cost) return;
  offer(range, position, found);
  if (found.position >= 0) best = found;
}

struct ThreadTeam {
  /// Loops without branches are several times faster than others, since they become vector code.
  static constexpr bool kVectors = true;

  template <class Body>
  void once(const Body& body) const {
    body();
  }

  /// Returns a value that all members have computed alike. The GPU's compiler cannot see that of a
  /// computed leg, and would guard every later step against members that have parted ways.
  static std::int32_t agreed(std::int32_t value) { return value; }

  /// `body(index)` for each index below `count`, in no particular order.
  template <class Body>
  void for_each(int count, const Body& body) const {
    for (int index = 0; index < count; ++index) body(index);
  }

  /// Bit i is `test(i)`, for a `count` of at most 32.
  template <class Test>
  std::uint32_t ballot(int count, const Test& test) const {
    std::uint32_t mask = 0;
    for (int index = 0; index < count; ++index) mask |= std::uint32_t{test(index)} << index;
    return mask;
  }

  /// The lowest index that passes, or -1. The test must not write.
  template <class Test>
  int first(int count, const Test& test) const {
    for (int index = 0; index < count; ++index) {
      if (test(index)) return index;
    }
    return -1;
  }

  template <class Value>
  auto sum(int count, const Value& value) const {
    decltype(value(0)) total = 0;
    for (int index = 0; index < count; ++index) total += value(index);
    return total;
  }

  /// Of a `count` above 0.
  template <class Value>
  auto min(int count, const Value& value) const {
    auto least = std::numeric_limits<decltype(value(0))>::max();
    for (int index = 0; index < count; ++index) least = std::min(least, value(index));
    return least;
  }

  /// `body(position, ways)` for the gaps from `first` to `last`, in no particular order. For each
  /// of `Stops` stops, the Way is `to(stop, position - 1)` and `from(stop, position)`, which are
  /// one function if `Symmetric`. The legs are looked up first, so that the rest is vector code.
  template <int Stops, bool Symmetric, class To, class From, class Body>
  void for_each_gap(int first, int last, const To& to, const From& from, const Body& body) const {
    constexpr int kChunk = 512;
    std::int32_t ins[Stops][kChunk + 1];
    std::int32_t outs[Stops][kChunk + 1];
    const auto* onward = Symmetric ? ins : outs;
    for (; first <= last; first += kChunk) {
      const int count = std::min(kChunk, last + 1 - first);
      for (int stop = 0; stop < Stops; ++stop) {
        for (int at = 0; at <= count; ++at) ins[stop][at] = to(stop, first - 1 + at);
        if (Symmetric) continue;
        for (int at = 1; at <= count; ++at) outs[stop][at] = from(stop, first - 1 + at);
      }
      WAYPOST_INDEPENDENT
      for (int at = 0; at < count; ++at) {
        std::array<Way, Stops> ways;
        for (int stop = 0; stop < Stops; ++stop) ways[stop] = {ins[stop][at], onward[stop][at + 1]};
        body(first + at, ways);
      }
    }
  }

  /// `emit(index, rank)` for the indices that pass, ranked from 0. Returns how many did.
  template <class Test, class Emit>
  int select(int count, const Test& test, const Emit& emit) const {
    int rank = 0;
    for (int index = 0; index < count; ++index) {
      if (test(index)) emit(index, rank++);
    }
    return rank;
  }

  /// `emit(index, rank)` for the first index of each different `key(index)`, until `limit` (at
  /// most 32) are found. Negative keys are passed over. Returns how many were found.
  template <class Key, class Emit>
  int distinct(int count, int limit, const Key& key, const Emit& emit) const {
    int keys[32];
    int recent[64];  // The last key seen, by its low bits: it settles most repeats at once.
    std::memset(recent, -1, sizeof recent);
    int found = 0;
    for (int index = 0; index < count && found < limit; ++index) {
      const int value = key(index);
      const int before = recent[value & 63];
      if (value == before || value < 0) continue;
      recent[value & 63] = value;
      if (before >= 0 && std::find(keys, keys + found, value) != keys + found) continue;
      keys[found] = value;
      emit(index, found++);
    }
    return found;
  }

  /// Clears the Bits `bits(index)` for each index below `count`, which is at most 64.
  template <class BitsOf>
  void clear_bits(int count, const BitsOf& bits) const {
    for (int index = 0; index < count; ++index) {
      if (const Bits some = bits(index); some.mask != nullptr) *some.mask &= ~some.bits;
    }
  }

  /// `emit(index, sum)` for each index below `count`, where the sum is of `total` and the values
  /// up to that index.
  template <class T, class Value, class Emit>
  void scan(int count, T total, const Value& value, const Emit& emit) const {
    for (int index = 0; index < count; ++index) emit(index, total = total + value(index));
  }

  /// Moves `count` items up by `distance`, or down if it is negative. Parallel arrays may follow.
  template <class T, class... Others>
  void shift(T* items, int count, int distance, Others*... others) const {
    std::memmove(items + distance, items, count * sizeof(T));
    (std::memmove(others + distance, others, count * sizeof(Others)), ...);
  }

  /// Starting from `value`, applies `step(p)` and stores the result in `values[p]`, for `count`
  /// positions p from `from` on in `Direction` (1 or -1). With `settles`, a result past the first
  /// that equals what is stored means that all later ones do.
  template <int Direction, class T, class Stored, class StepAt>
  void chain(Stored* values, int from, int count, T value, bool settles, const StepAt& step) const {
    for (int index = 0; index < count; ++index) {
      const int position = from + Direction * index;
      const Step<T> next = step(position);
      value = std::max<T>(value + next.shift, next.floor);
      if (settles && index > 0 && values[position] == value) return;
      values[position] = static_cast<Stored>(value);
    }
  }

  /// The cheapest gap under `limit` in the ranges whose bit is set in `mask`; on a tie, the highest
  /// position. A range with a higher number lies at lower positions, and `range_at(position)`
  /// names the range of a gap, or one that is not in the mask. `offer(range, position, best)`
  /// overwrites `best` if it has something strictly cheaper; for a closed visit it has nothing.
  template <class RangeOf, class RangeAt, class Offer>
  Gap cheapest(std::uint32_t mask, Cost limit, const RangeOf& range_of, const RangeAt& /*range_at*/,
               const Offer& offer) const {
    Gap best{limit};
    for (; mask != 0; mask &= mask - 1) {
      const int index = lowest_bit(mask);
      const GapRange range = range_of(index);
      if (range.floor >= best.cost) continue;
      for (int position = range.last; position >= range.first; --position) {
        offer(index, position, best);
      }
    }
    return best;
  }

  /// The same for offers that are slow to make, given a quick `bound(range, position)` on each.
  /// The gaps with the lowest bounds are tried first, which rules out most of the others.
  template <class RangeOf, class RangeAt, class Bound, class Offer>
  Gap cheapest(std::uint32_t mask, Cost limit, const RangeOf& range_of, const RangeAt& range_at,
               const Bound& bound, const Offer& offer) const {
    constexpr int kRoom = 256;
    constexpr int kSortedTries = 4;
    Cost bounds[kRoom];
    int positions[kRoom];
    int count = 0;
    Gap best{limit};
    const auto try_all = [&] {
      for (int tries = 0; count > 0; ++tries) {
        int next = count - 1;
        if (tries < kSortedTries) {
          Cost least = kImpossible;
          for (int index = 0; index < count; ++index) {
            next = bounds[index] < least ? index : next;
            least = std::min(least, bounds[index]);
          }
          if (least > best.cost) break;
        }
        offer_out_of_turn(range_at(positions[next]), positions[next], bounds[next], offer, best);
        --count;
        bounds[next] = bounds[count];
        positions[next] = positions[count];
      }
      count = 0;
    };
    for (; mask != 0; mask &= mask - 1) {
      const int index = lowest_bit(mask);
      const GapRange range = range_of(index);
      if (range.floor >= best.cost) continue;
      for (int position = range.last; position >= range.first; --position) {
        const Cost least = bound(index, position);
        bounds[count] = least;
        positions[count] = position;
        count += least < best.cost ? 1 : 0;
        if (count == kRoom) try_all();
      }
      try_all();
    }
    return best;
  }
};

/// The teams that commit one individual's round together: here, a single thread.
struct ThreadCrew : ThreadTeam {
  template <class Body>
  void for_each_team(int count, const Body& body) const {
    for (int index = 0; index < count; ++index) body(ThreadTeam{}, index);
  }

  static void lower(std::uint64_t* target, std::uint64_t value) {
    *target = std::min(*target, value);
  }

  /// Returns the value before.
  template <class T>
  static T add(T* target, T amount) {
    return (*target += amount) - amount;
  }
};

}  // namespace waypost::search
