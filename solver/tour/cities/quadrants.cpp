#include "solver/tour/cities/quadrants.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace waypost::tsp {
namespace {

constexpr int kLeafSize = 12;
constexpr double kFar = std::numeric_limits<double>::infinity();

template <int Count>
class Closest {
 public:
  Closest() { squares_.fill(kFar); }

  double bound() const { return squares_.back(); }

  void offer(int city, double square) {
    if (square >= bound()) return;
    int at = Count - 1;
    for (; at > 0 && square < squares_[at - 1]; --at) {
      squares_[at] = squares_[at - 1];
      cities_[at] = cities_[at - 1];
    }
    squares_[at] = square;
    cities_[at] = city;
  }

  void append_to(std::vector<int>& found) const {
    for (int at = 0; at < Count && squares_[at] < kFar; ++at) found.push_back(cities_[at]);
  }

 private:
  std::array<double, Count> squares_;
  std::array<int, Count> cities_{};
};

}  // namespace

/// Each quadrant includes one half-axis, and none includes the centre.
class Quadrants::Query {
 public:
  Query(int city, Point centre) : city_(city), centre_(centre) {}

  double square_to(const Box& box) const {
    const double dx = std::max({box.low.x - centre_.x, centre_.x - box.high.x, 0.0});
    const double dy = std::max({box.low.y - centre_.y, centre_.y - box.high.y, 0.0});
    return dx * dx + dy * dy;
  }

  bool wants(const Box& box) const {
    const double square = square_to(box);
    const auto [x, y] = centre_;
    return square < nearest_.bound() ||
           (square < sides_[0].bound() && box.high.x > x && box.high.y >= y) ||
           (square < sides_[1].bound() && box.low.x <= x && box.high.y > y) ||
           (square < sides_[2].bound() && box.low.x < x && box.low.y <= y) ||
           (square < sides_[3].bound() && box.high.x >= x && box.low.y < y);
  }

  void offer(const Entry& entry) {
    const double dx = entry.point.x - centre_.x;
    const double dy = entry.point.y - centre_.y;
    const double square = dx * dx + dy * dy;
    if (entry.city != city_) nearest_.offer(entry.city, square);
    if (square == 0) return;
    const bool lower = dy < 0 || (dy == 0 && dx < 0);
    sides_[lower ? 2 + (dx >= 0) : dx <= 0].offer(entry.city, square);
  }

  void append_to(std::vector<int>& found) const {
    nearest_.append_to(found);
    for (const auto& side : sides_) side.append_to(found);
  }

 private:
  int city_;
  Point centre_;
  Closest<kNearest> nearest_;
  std::array<Closest<kOnEachSide>, 4> sides_;
};

Quadrants::Quadrants(const Cities& cities, Crew& crew, const Cutoff& cutoff)
    : cities_(cities), leaf_of_city_(cities.size()) {
  entries_.reserve(cities.size());
  for (int city = 0; city < cities.size(); ++city) {
    if (!cities.nowhere(city)) entries_.push_back({cities.points[city], city});
  }
  while (leaves_ * kLeafSize < std::ssize(entries_)) leaves_ *= 2;
  boxes_.resize(2 * static_cast<std::size_t>(leaves_));
  boxes_[1].end = static_cast<int>(entries_.size());
  for (int level = 1; level <= leaves_ && !cutoff.reached(); level *= 2) {
    const int turns = std::min(level, 64);
    crew.run(turns, [&](int turn, int /*thread*/) {
      for (int box = 0; box < level / turns; ++box) split(level + turn * (level / turns) + box);
    });
  }
}

void Quadrants::split(int index) {
  Box& box = boxes_[index];
  const std::span range(entries_.data() + box.begin, entries_.data() + box.end);
  box.low = {kFar, kFar};
  box.high = {-kFar, -kFar};
  for (const auto& [point, city] : range) {
    box.low = {std::min(box.low.x, point.x), std::min(box.low.y, point.y)};
    box.high = {std::max(box.high.x, point.x), std::max(box.high.y, point.y)};
  }
  if (index >= leaves_) {
    for (const Entry& entry : range) leaf_of_city_[entry.city] = index;
    return;
  }
  const auto axis = box.high.x - box.low.x > box.high.y - box.low.y ? &Point::x : &Point::y;
  const int half = (box.end - box.begin) / 2;
  std::ranges::nth_element(range, range.begin() + half, {},
                           [&](const Entry& entry) { return entry.point.*axis; });
  boxes_[2 * index] = {.begin = box.begin, .end = box.begin + half};
  boxes_[2 * index + 1] = {.begin = box.begin + half, .end = box.end};
}

void Quadrants::visit(int index, Query& query) const {
  const Box& box = boxes_[index];
  if (!query.wants(box)) return;
  if (index >= leaves_) {
    for (int at = box.begin; at < box.end; ++at) query.offer(entries_[at]);
    return;
  }
  const bool second = query.square_to(boxes_[2 * index + 1]) < query.square_to(boxes_[2 * index]);
  visit(2 * index + second, query);
  visit(2 * index + !second, query);
}

void Quadrants::around(int city, std::vector<int>& found) const {
  Query query(city, cities_.points[city]);
  int index = leaf_of_city_[city];
  // From the city on, so that the lists of a crowd at one point do not all name the same few.
  const Box& leaf = boxes_[index];
  int own = leaf.begin;
  while (entries_[own].city != city) ++own;
  for (int at = own + 1; at < leaf.end; ++at) query.offer(entries_[at]);
  for (int at = leaf.begin; at < own; ++at) query.offer(entries_[at]);
  for (; index > 1; index /= 2) visit(index ^ 1, query);
  query.append_to(found);
}

}  // namespace waypost::tsp
