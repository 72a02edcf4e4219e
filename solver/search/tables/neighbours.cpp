#include "solver/search/tables/neighbours.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numeric>

namespace waypost::search {
namespace {

constexpr int kItemsForOneTurn = 128;

float squared_distance(Point from, Point to) {
  const double dx = from.x - to.x;
  const double dy = from.y - to.y;
  return static_cast<float>(dx * dx + dy * dy);
}

/// The nearest of the items offered so far. It lets twice as many pile up, then halves them.
class Shortlist {
 public:
  Shortlist(int count, int centre) : count_(count), centre_(centre) { keys_.reserve(2 * count); }

  /// Whether an item that far away could still get in. An equally near one does not, once the list
  /// is full: that keeps a crowd at one place from costing time quadratic in its size.
  bool admits(float distance) const { return distance < bound_; }

  /// Says that enough items lie no further away than this.
  void expect_within(float distance) { bound_ = std::nextafter(distance, bound_); }

  void offer(int item, float distance) {
    if (!admits(distance)) return;
    const std::uint32_t apart = 2 * std::abs(item - centre_) + (item < centre_ ? 1 : 0);
    keys_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(distance)} << 32 | apart);
    if (std::ssize(keys_) == 2 * count_) trim();
  }

  /// Whether or not it was offered, the centre comes first.
  void write(int* items) {
    std::erase_if(keys_, [](std::uint64_t key) { return static_cast<std::uint32_t>(key) == 0; });
    keys_.push_back(0);
    trim();
    for (const std::uint64_t key : keys_) {
      const auto apart = static_cast<int>(key & 0x7fffffff);
      *items++ = centre_ + (apart % 2 == 0 ? apart / 2 : -(apart / 2));
    }
  }

 private:
  static float distance_of(std::uint64_t key) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32));
  }

  /// Sorts, and drops the furthest. Buckets of equal width leave little for the comparisons, whose
  /// branches cannot be predicted.
  void trim() {
    constexpr int kBuckets = 256;
    const double furthest = distance_of(std::ranges::max(keys_));
    const double scale = furthest > 0 ? (kBuckets - 1) / furthest : 0;
    const auto bucket = [&](std::uint64_t key) {
      return static_cast<int>(distance_of(key) * scale);
    };
    std::array<int, kBuckets> next{};
    for (const std::uint64_t key : keys_) ++next[bucket(key)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
    std::vector<std::uint64_t> sorted(2 * count_);
    for (const std::uint64_t key : keys_) sorted[next[bucket(key)]++] = key;
    for (std::size_t done = 1; done < keys_.size(); ++done) {
      const std::uint64_t key = sorted[done];
      std::size_t at = done;
      for (; at > 0 && sorted[at - 1] > key; --at) sorted[at] = sorted[at - 1];
      sorted[at] = key;
    }
    keys_.assign(sorted.begin(), sorted.begin() + count_);
    bound_ = distance_of(keys_.back());
  }

  int count_;
  int centre_;
  float bound_ = std::numeric_limits<float>::infinity();
  std::vector<std::uint64_t>
      keys_;  ///< The bits of a distance, then how far apart the indices are.
};

/// Each range of `entries_` is a subtree, split at its middle entry.
class KdTree {
 public:
  KdTree(std::span<const Point> points, const Workers& workers) {
    entries_.reserve(points.size());
    for (const Point& point : points)
      entries_.push_back({point, static_cast<int>(entries_.size())});
    // A level at a time, until the subtrees are small enough to be finished in a moment.
    std::vector<std::span<Entry>> ranges{entries_};
    while (ranges.front().size() > kQuickSubtree) {
      workers.for_each(std::ssize(ranges), [&](int index) { split(ranges[index]); });
      std::vector<std::span<Entry>> halves;
      for (const std::span<Entry> range : ranges) {
        halves.insert(halves.end(), {low_half(range), high_half(range)});
      }
      ranges = std::move(halves);
    }
    workers.for_each(std::ssize(ranges), [&](int index) { build(ranges[index]); });
  }

  void search(Point centre, Shortlist& list) const { search(entries_, centre, list); }

 private:
  struct Entry {
    Point point;
    int index = 0;
    bool by_x = false;
  };

  static constexpr std::size_t kLeaf = 16;
  static constexpr std::size_t kQuickSubtree = 8192;

  template <class Span>
  static Span low_half(Span range) {
    return range.first(range.size() / 2);
  }

  template <class Span>
  static Span high_half(Span range) {
    return range.subspan(range.size() / 2 + 1);
  }

  static void build(std::span<Entry> range) {
    if (range.size() <= kLeaf) return;
    split(range);
    build(low_half(range));
    build(high_half(range));
  }

  static void split(std::span<Entry> range) {
    const auto across = std::ranges::minmax(range, {}, [](const Entry& at) { return at.point.x; });
    const auto along = std::ranges::minmax(range, {}, [](const Entry& at) { return at.point.y; });
    const bool by_x =
        across.max.point.x - across.min.point.x > along.max.point.y - along.min.point.y;
    const std::size_t middle = range.size() / 2;
    std::ranges::nth_element(
        range, range.begin() + static_cast<int>(middle), {},
        [&](const Entry& at) { return std::pair(by_x ? at.point.x : at.point.y, at.index); });
    range[middle].by_x = by_x;
  }

  static void search(std::span<const Entry> range, Point centre, Shortlist& list) {
    const auto offer = [&](const Entry& entry) {
      list.offer(entry.index, squared_distance(entry.point, centre));
    };
    if (range.size() <= kLeaf) {
      std::ranges::for_each(range, offer);
      return;
    }
    const Entry& pivot = range[range.size() / 2];
    const double beyond = pivot.by_x ? centre.x - pivot.point.x : centre.y - pivot.point.y;
    const auto low = low_half(range);
    const auto high = high_half(range);
    search(beyond < 0 ? low : high, centre, list);
    offer(pivot);
    if (list.admits(static_cast<float>(beyond * beyond))) {
      search(beyond < 0 ? high : low, centre, list);
    }
  }

  std::vector<Entry> entries_;
};

/// Calls `offer_all(item, list, row, before)` for each item, where `row` has `row_size` spare
/// floats and `before` is the list of the item before it, or empty.
template <class OfferAll>
std::vector<int> lists(int items, int count, const Workers& workers, int row_size,
                       const OfferAll& offer_all) {
  std::vector<int> nearest(static_cast<std::size_t>(items) * count);
  workers.for_each((items + kItemsForOneTurn - 1) / kItemsForOneTurn, [&](int turn) {
    std::vector<float> row(row_size);
    const int end = std::min(items, (turn + 1) * kItemsForOneTurn);
    for (int item = turn * kItemsForOneTurn; item < end; ++item) {
      Shortlist list(count, item);
      int* const own = &nearest[static_cast<std::size_t>(item) * count];
      const int known = item % kItemsForOneTurn == 0 ? 0 : count;
      offer_all(item, list, row, std::span<const int>(own - known, known));
      list.write(own);
    }
  });
  return nearest;
}

}  // namespace

std::vector<int> nearest_points(std::span<const Point> points, int count, const Workers& workers) {
  const KdTree tree(points, workers);
  return lists(static_cast<int>(points.size()), count, workers, 0,
               [&](int item, Shortlist& list, std::span<float>, std::span<const int> before) {
                 // Close indices tend to be near, so the last list gives a tight bound.
                 float reach = 0;
                 for (const int other : before)
                   reach = std::max(reach, squared_distance(points[other], points[item]));
                 if (!before.empty()) list.expect_within(reach);
                 tree.search(points[item], list);
               });
}

std::vector<int> nearest_by_rows(int items, int count, const Workers& workers,
                                 const std::function<void(int, std::span<float>)>& fill) {
  return lists(items, count, workers, items,
               [&](int item, Shortlist& list, std::span<float> row, std::span<const int>) {
                 fill(item, row);
                 // Outwards from the item: close indices tend to be near, which tightens the bound
                 // early.
                 for (int apart = 1; apart <= std::max(item, items - 1 - item); ++apart) {
                   if (item + apart < items) list.offer(item + apart, row[item + apart]);
                   if (item - apart >= 0) list.offer(item - apart, row[item - apart]);
                 }
               });
}

}  // namespace waypost::search
