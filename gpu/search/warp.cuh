// The collective operations of solver/search/move/team.hpp, which describes them, for a warp.
// Each begins and ends with the lanes in step, which orders their reads and writes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "solver/search/move/team.hpp"

namespace waypost::gpu {

inline constexpr int kLanes = 32;

struct WarpTeam {
  static constexpr bool kVectors = false;

  template <class Body>
  __device__ __forceinline__ void once(const Body& body) const {
    __syncwarp();
    if (lane() == 0) body();
    __syncwarp();
  }

  static __device__ __forceinline__ std::int32_t agreed(std::int32_t value) {
    return __shfl_sync(kAll, value, 0);
  }

  template <class Body>
  __device__ __forceinline__ void for_each(int count, const Body& body) const {
    __syncwarp();
#pragma unroll 1
    for (int index = lane(); index < count; index += kLanes) body(index);
    __syncwarp();
  }

  template <class Test>
  __device__ __forceinline__ std::uint32_t ballot(int count, const Test& test) const {
    __syncwarp();
    const std::uint32_t mask = __ballot_sync(kAll, lane() < count && test(lane()));
    __syncwarp();
    return mask;
  }

  template <class Test>
  __device__ __forceinline__ int first(int count, const Test& test) const {
#pragma unroll 1
    for (int base = 0; base < count; base += kLanes) {
      const std::uint32_t passed =
          __ballot_sync(kAll, base + lane() < count && test(base + lane()));
      if (passed != 0) return base + search::lowest_bit(passed);
    }
    return -1;
  }

  template <class Value>
  __device__ __forceinline__ auto sum(int count, const Value& value) const {
    decltype(value(0)) total = 0;
    for_each(count, [&](int index) { total += value(index); });
    return add_up(total);
  }

  template <class Value>
  __device__ __forceinline__ auto min(int count, const Value& value) const {
    auto least = std::numeric_limits<decltype(value(0))>::max();
#pragma unroll 1
    for (int index = lane(); index < count; index += kLanes) least = std::min(least, value(index));
    return lowest(least);
  }

  /// Each lane looks up the legs at one visit, and hands the way in to the next lane. A lane's
  /// positions rise.
  template <int Stops, bool Symmetric, class To, class From, class Body>
  __device__ __forceinline__ void for_each_gap(int first, int last, const To& to, const From& from,
                                               const Body& body) const {
    __syncwarp();
    std::int32_t before[Stops] = {};
#pragma unroll 1
    for (int base = first - 1; base <= last; base += kLanes) {
      const int position = std::min<int>(base + lane(), last);
      std::array<search::Way, Stops> ways;
#pragma unroll
      for (int stop = 0; stop < Stops; ++stop) {
        const std::int32_t leg = to(stop, position);
        ways[stop].out = Symmetric ? leg : from(stop, position);
        ways[stop].in = __shfl_sync(kAll, lane() == kLanes - 1 ? before[stop] : leg, lane() - 1);
        before[stop] = leg;
      }
      if (position == base + lane() && position >= first) body(position, ways);
    }
    __syncwarp();
  }

  /// The cheapest of the members' own gaps; on a tie, the highest position.
  static __device__ __forceinline__ search::Gap best_of(const search::Gap& mine) {
    const Cost cost = lowest(mine.cost);
    const int position = __reduce_max_sync(kAll, mine.cost == cost ? mine.position : -1);
    return {cost, position, __reduce_max_sync(kAll, mine.position == position ? mine.second : -1)};
  }

  template <class Test, class Emit>
  __device__ __forceinline__ int select(int count, const Test& test, const Emit& emit) const {
    __syncwarp();
    int found = 0;
#pragma unroll 1
    for (int base = 0; base < count; base += kLanes) {
      const int index = base + lane();
      const bool passes = index < count && test(index);
      const std::uint32_t passed = __ballot_sync(kAll, passes);
      if (passes) emit(index, found + __popc(passed & lanes_below()));
      found += __popc(passed);
    }
    __syncwarp();
    return found;
  }

  template <class Key, class Emit>
  __device__ __forceinline__ int distinct(int count, int limit, const Key& key,
                                          const Emit& emit) const {
    __syncwarp();
    int found = 0;
    int my_key = -1;  // Lane r holds the key and the index of rank r.
    int my_index = 0;
#pragma unroll 1
    for (int base = 0; base < count && found < limit; base += kLanes) {
      const int value = base + lane() < count ? key(base + lane()) : -1;
      bool fresh = value >= 0;
#pragma unroll 1
      for (int rank = 0; rank < found; ++rank) fresh &= value != __shfl_sync(kAll, my_key, rank);
      for (; found < limit; ++found) {
        const std::uint32_t left = __ballot_sync(kAll, fresh);
        if (left == 0) break;
        const int leader = search::lowest_bit(left);
        const int next = __shfl_sync(kAll, value, leader);
        fresh &= value != next;
        if (lane() == found) {
          my_key = next;
          my_index = base + leader;
        }
      }
    }
    if (lane() < found) emit(my_index, lane());
    __syncwarp();
    return found;
  }

  /// After a loop with an atomic in it, the compiler no longer counts on the lanes being in step.
  template <class BitsOf>
  __device__ __forceinline__ void clear_bits(int count, const BitsOf& bits) const {
    __syncwarp();
#pragma unroll
    for (int base = 0; base < 2 * kLanes; base += kLanes) {
      const search::Bits some = base + lane() < count ? bits(base + lane()) : search::Bits{};
      if (some.mask != nullptr) atomicAnd(some.mask, ~some.bits);
    }
    __syncwarp();
  }

  template <class T, class Value, class Emit>
  __device__ __forceinline__ void scan(int count, T total, const Value& value,
                                       const Emit& emit) const {
    __syncwarp();
#pragma unroll 1
    for (int base = 0; base < count; base += kLanes) {
      const bool active = base + lane() < count;
      T sum = active ? value(base + lane()) : T{};
#pragma unroll
      for (int reach = 1; reach < kLanes; reach *= 2) {
        const T before = from_lane(sum, lane() - reach);
        if (lane() >= reach) sum = before + sum;
      }
      sum = total + sum;
      if (active) emit(base + lane(), sum);
      total = from_lane(sum, kLanes - 1);
    }
    __syncwarp();
  }

  template <class T, class... Others>
  __device__ __forceinline__ void shift(T* items, int count, int distance,
                                        Others*... others) const {
#pragma unroll 1
    for (int top = count - 1; top >= 0; top -= kLanes) {
      const bool active = top >= lane();
      const int index = !active ? 0 : distance > 0 ? top - lane() : count - 1 - top + lane();
      [&](const T item, const Others... other) {
        __syncwarp();
        if (!active) return;
        items[index + distance] = item;
        ((others[index + distance] = other), ...);
      }(items[index], others[index]...);
    }
    __syncwarp();
  }

  /// Steps compose, so 32 of them are one parallel prefix.
  template <int Direction, class T, class Stored, class StepAt>
  __device__ __forceinline__ void chain(Stored* values, int from, int count, T value, bool settles,
                                        const StepAt& step) const {
    constexpr T kVeryLow = search::Step<T>::kVeryLow;
    __syncwarp();
#pragma unroll 1
    for (int base = 0; base < count; base += kLanes) {
      const bool active = base + lane() < count;
      const int position = from + Direction * (base + lane());
      search::Step<T> all{0, kVeryLow};
      if (active) all = step(position);
#pragma unroll
      for (int reach = 1; reach < kLanes; reach *= 2) {
        const T shift = __shfl_up_sync(kAll, all.shift, reach);
        const T floor = __shfl_up_sync(kAll, all.floor, reach);
        if (lane() >= reach) {
          all = {std::max<T>(shift + all.shift, +kVeryLow),
                 std::max<T>(floor + all.shift, all.floor)};
        }
      }
      const T result = std::max<T>(value + all.shift, all.floor);
      const bool same = settles && active && base + lane() > 0 && values[position] == result;
      if (active) values[position] = static_cast<Stored>(result);
      if (base + kLanes >= count || __any_sync(kAll, same)) break;
      value = __shfl_sync(kAll, result, kLanes - 1);
    }
    __syncwarp();
  }

  template <class RangeOf, class RangeAt, class Offer>
  __device__ __forceinline__ search::Gap cheapest(std::uint32_t mask, Cost limit,
                                                  const RangeOf& range_of, const RangeAt& range_at,
                                                  const Offer& offer) const {
    search::Gap best{limit};
    const int first = range_of(search::highest_bit(mask)).first;
#pragma unroll 1
    for (int position = range_of(search::lowest_bit(mask)).last - lane(); position >= first;
         position -= kLanes) {
      const int range = range_at(position);
      if ((mask >> range & 1) != 0) offer(range, position, best);
    }
    return best_of(best);
  }

  /// Each lane holds the lowest bound that it has not tried. The lowest of all goes first, alone,
  /// since what it finds cuts the others' offers short; then the lanes make theirs together.
  template <class RangeOf, class RangeAt, class Bound, class Offer>
  __device__ __forceinline__ search::Gap cheapest(std::uint32_t mask, Cost limit,
                                                  const RangeOf& range_of, const RangeAt& range_at,
                                                  const Bound& bound, const Offer& offer) const {
    search::Gap best{limit};
    const int first = range_of(search::highest_bit(mask)).first;
    const int last = range_of(search::lowest_bit(mask)).last - lane();
    search::Gap next{-kImpossible, last + 1};
    Cost runner_up = -kImpossible;
    bool tried = true;
#pragma unroll 1
    for (bool alone = true;; alone = false) {
      if (tried) {
        const search::Gap before = next;
        const bool hopeful = runner_up <= best.cost;
        next = {};
        runner_up = kImpossible;
#pragma unroll 1
        for (int position = last; hopeful && position >= first; position -= kLanes) {
          const int range = range_at(position);
          const Cost least = (mask >> range & 1) != 0 ? bound(range, position) : kImpossible;
          if (least < before.cost || (least == before.cost && position >= before.position))
            continue;
          runner_up = std::min(runner_up, std::max(least, next.cost));
          if (least < next.cost) next = {least, position};
        }
      }
      const Cost lowest_bound = lowest(next.cost);
      if (lowest_bound > best.cost) return best;
      tried = next.cost <= (alone ? lowest_bound : best.cost);
      if (tried) {
        search::offer_out_of_turn(range_at(next.position), next.position, next.cost, offer, best);
      }
      best = best_of(best);
    }
  }

 private:
  static constexpr std::uint32_t kAll = ~0U;

  static __device__ __forceinline__ int lane() { return static_cast<int>(threadIdx.x % kLanes); }
  static __device__ __forceinline__ std::uint32_t lanes_below() { return (1U << lane()) - 1; }

  template <class T>
  static __device__ __forceinline__ T from_lane(const T& value, int source) {
    auto words = std::bit_cast<std::array<std::int32_t, sizeof(T) / 4>>(value);
    for (int& word : words) word = __shfl_sync(kAll, word, source & (kLanes - 1));
    return std::bit_cast<T>(words);
  }

  static __device__ __forceinline__ int add_up(int value) { return __reduce_add_sync(kAll, value); }

  /// In three parts, each of which has room for the carries of 32 lanes.
  static __device__ __forceinline__ std::int64_t add_up(std::int64_t value) {
    constexpr int kBits = 24;
    constexpr std::int64_t kOne = 1 << kBits;
    const std::int64_t low = add_up(static_cast<int>(value & (kOne - 1)));
    const std::int64_t middle = add_up(static_cast<int>(value >> kBits & (kOne - 1)));
    const std::int64_t high = add_up(static_cast<int>(value >> 2 * kBits));
    return (high * kOne + middle) * kOne + low;
  }

  static __device__ __forceinline__ int lowest(int value) { return __reduce_min_sync(kAll, value); }

  static __device__ __forceinline__ Cost lowest(Cost value) {
    const auto my_high = static_cast<int>(value >> 32);
    const int high = __reduce_min_sync(kAll, my_high);
    const std::uint32_t low =
        __reduce_min_sync(kAll, my_high == high ? static_cast<std::uint32_t>(value) : ~0U);
    return static_cast<Cost>(static_cast<std::uint64_t>(high) << 32 | low);
  }
};

}  // namespace waypost::gpu
