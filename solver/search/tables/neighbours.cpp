#include "solver/search/tables/neighbours.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>

namespace waypost::search {
namespace {

constexpr int kItemsForOneTurn = 128;

/// The nearest of the items offered so far. It lets twice as many pile up, then halves them.
class Shortlist {
 public:
  Shortlist(int count, int centre) : count_(count), centre_(centre) { keys_.reserve(2 * count); }

  /// Whether an item that far away could still get in. An equally near one does not, once the list
  /// is full: that keeps a crowd at one place from costing time quadratic in its size.
  bool admits(float distance) const { return distance < bound_; }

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
    std::ranges::sort(keys_);
    for (const std::uint64_t key : keys_) {
      const auto apart = static_cast<int>(key & 0x7fffffff);
      *items++ = centre_ + (apart % 2 == 0 ? apart / 2 : -(apart / 2));
    }
  }

 private:
  void trim() {
    std::nth_element(keys_.begin(), keys_.begin() + count_ - 1, keys_.end());
    keys_.resize(count_);
    bound_ = std::bit_cast<float>(static_cast<std::uint32_t>(keys_.back() >> 32));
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
      const double dx = entry.point.x - centre.x;
      const double dy = entry.point.y - centre.y;
      list.offer(entry.index, static_cast<float>(dx * dx + dy * dy));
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

/// Calls `offer_all(item, list, row)` for each item, where `row` has `row_size` spare floats.
template <class OfferAll>
std::vector<int> lists(int items, int count, const Workers& workers, int row_size,
                       const OfferAll& offer_all) {
  std::vector<int> nearest(static_cast<std::size_t>(items) * count);
  workers.for_each((items + kItemsForOneTurn - 1) / kItemsForOneTurn, [&](int turn) {
    std::vector<float> row(row_size);
    const int end = std::min(items, (turn + 1) * kItemsForOneTurn);
    for (int item = turn * kItemsForOneTurn; item < end; ++item) {
      Shortlist list(count, item);
      offer_all(item, list, row);
      list.write(&nearest[static_cast<std::size_t>(item) * count]);
    }
  });
  return nearest;
}

}  // namespace

std::vector<int> nearest_points(std::span<const Point> points, int count, const Workers& workers) {
  const KdTree tree(points, workers);
  return lists(
      static_cast<int>(points.size()), count, workers, 0,
      [&](int item, Shortlist& list, std::span<float>) { tree.search(points[item], list); });
}

std::vector<int> nearest_by_rows(int items, int count, const Workers& workers,
                                 const std::function<void(int, std::span<float>)>& fill) {
  return lists(items, count, workers, items, [&](int item, Shortlist& list, std::span<float> row) {
    fill(item, row);
    // Outwards from the item: close indices tend to be near, which tightens the bound early.
    for (int apart = 1; apart <= std::max(item, items - 1 - item); ++apart) {
      if (item + apart < items) list.offer(item + apart, row[item + apart]);
      if (item - apart >= 0) list.offer(item - apart, row[item - apart]);
    }
  });
}

}  // namespace waypost::search
