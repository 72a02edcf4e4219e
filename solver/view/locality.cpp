#include "solver/view/locality.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>

namespace waypost {
namespace {

constexpr std::size_t kLeafSize = 8;
constexpr std::size_t kQuickSize = 2000;

struct Item {
  double side;
  int index;
  int place;

  bool operator<(const Item& other) const {
    return std::tie(side, index) < std::tie(other.side, other.index);
  }
};

/// Halves the items along the line between two that lie far apart, then each half in turn.
void bisect(const MatrixView& matrix, std::span<Item> items, const Cutoff& cutoff) {
  if (items.size() <= kLeafSize) {
    std::ranges::sort(items, std::less{});
    return;
  }
  if (items.size() > kQuickSize) cutoff.throw_if_reached();
  const auto farthest_from = [&](int place) {
    for (Item& item : items) item.side = matrix(place, item.place);
    return std::max_element(items.begin(), items.end())->place;
  };
  const int left = farthest_from(std::ranges::min(items, {}, &Item::index).place);
  const int right = farthest_from(left);
  for (Item& item : items) {
    const double from_right = matrix(right, item.place);
    item.side = item.side * item.side - from_right * from_right;
  }
  const std::size_t half = items.size() / 2;
  std::nth_element(items.begin(), items.begin() + half, items.end());
  bisect(matrix, items.first(half), cutoff);
  bisect(matrix, items.subspan(half), cutoff);
}

}  // namespace

std::vector<int> locality_order(const MatrixView& matrix, const std::vector<int>& places,
                                const Cutoff& cutoff) {
  std::vector<Item> items;
  items.reserve(places.size());
  for (const int place : places) items.push_back({0, static_cast<int>(items.size()), place});
  bisect(matrix, items, cutoff);
  std::vector<int> order(items.size());
  std::ranges::transform(items, order.begin(), &Item::index);
  return order;
}

}  // namespace waypost
