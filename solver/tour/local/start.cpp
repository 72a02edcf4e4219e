#include "solver/tour/local/start.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "solver/tour/cities/candidates.hpp"

namespace waypost::tsp {
namespace {

/// Takes the nearest stop next, leaning to those that lie away from the goal.
void visit_nearest(const Cities& cities, int begin, int end, int goal, std::vector<int>& order) {
  std::vector<std::pair<int, Cost>> stops;
  for (int city = begin; city < end; city += cities.directed ? 2 : 1) {
    stops.emplace_back(city, cities.drive(city, goal) / 2);
  }
  while (!stops.empty()) {
    std::size_t nearest = 0;
    Cost least = kImpossible;
    for (std::size_t index = 0; index < stops.size(); ++index) {
      const Cost cost = cities.drive(order.back(), stops[index].first) - stops[index].second;
      nearest = cost < least ? index : nearest;
      least = std::min(least, cost);
    }
    order.push_back(stops[nearest].first);
    if (cities.directed) order.push_back(order.back() + 1);
    stops[nearest] = stops.back();
    stops.pop_back();
  }
}

/// Visits the two halves of a range of stops in the order that suits the stops around it.
void visit_halves(const Cities& cities, int begin, int end, int goal, std::vector<int>& order) {
  const int width = cities.directed ? 2 : 1;
  constexpr int kMostReads = 10'000'000;
  const int leaf = std::max(64, kMostReads / (cities.size() / width));
  if (end - begin <= leaf * width) return visit_nearest(cities, begin, end, goal, order);
  const int middle = begin + (end - begin) / width / 2 * width;
  const int low = std::midpoint(begin, middle);
  const int high = std::midpoint(middle, end);
  const int last = order.back();
  if (cities.drive(last, low) + cities.drive(high, goal) <=
      cities.drive(last, high) + cities.drive(low, goal)) {
    visit_halves(cities, begin, middle, high, order);
    visit_halves(cities, middle, end, goal, order);
  } else {
    visit_halves(cities, middle, end, low, order);
    visit_halves(cities, begin, middle, goal, order);
  }
}

/// Paths that grow together.
class Fragments {
 public:
  explicit Fragments(const Cities& cities)
      : cities_(cities), links_(cities.size(), {-1, -1}), far_end_(cities.size()) {
    std::iota(far_end_.begin(), far_end_.end(), 0);
    for (int pair = 0; pair < cities.pairs; ++pair) join(2 * pair, 2 * pair + 1);
  }

  bool loose(int city) const { return links_[city][1] < 0 && !cities_.nowhere(city); }

  bool may_join(int a, int b) const {
    return loose(a) && loose(b) && far_end_[a] != b && cities_.joinable(a, b);
  }

  bool try_join(int a, int b) {
    if (!may_join(a, b)) return false;
    join(a, b);
    return true;
  }

  /// One path after another.
  std::vector<int> order() const {
    std::vector<int> visits;
    visits.reserve(links_.size());
    for (int first = 0; first < cities_.size(); ++first) {
      if (links_[first][1] >= 0) continue;
      if (cities_.directed ? first % 2 == 1 : far_end_[first] < first) continue;
      for (int city = first, from = -1; city >= 0;) {
        visits.push_back(city);
        city = links_[city][links_[city][0] == std::exchange(from, city) ? 1 : 0];
      }
    }
    return visits;
  }

 private:
  void join(int a, int b) {
    links_[a][links_[a][0] < 0 ? 0 : 1] = b;
    links_[b][links_[b][0] < 0 ? 0 : 1] = a;
    const int beyond_a = far_end_[a];
    const int beyond_b = far_end_[b];
    far_end_[beyond_a] = beyond_b;
    far_end_[beyond_b] = beyond_a;
  }

  const Cities& cities_;
  std::vector<std::array<int, 2>> links_;
  std::vector<int> far_end_;  ///< Of the path that a city ends.
};

/// Within blocks, which keeps a large problem's reads in cache.
void shuffle(std::vector<int>& items, search::Random& random) {
  constexpr int kBlock = 4096;
  for (int at = 1; at < std::ssize(items); ++at) {
    std::swap(items[at], items[at - random.below(at % kBlock + 1)]);
  }
}

/// The far candidates are left alone: a city on the rim of a cluster would take one too soon.
void join_candidates(const Cities& cities, std::span<const int> ends, int noise,
                     search::Random& random, Fragments& fragments) {
  constexpr std::size_t kNear = 6;
  for (const int city : ends) {
    if (!fragments.loose(city)) continue;
    const auto candidates = cities.candidates(city);
    for (const Candidate candidate : candidates.first(std::min(kNear, candidates.size()))) {
      if (candidate.cost() == kMissingRoad) break;
      if (!random.percent(noise) && fragments.try_join(city, candidate.city())) break;
    }
  }
}

/// The ends of a crowd at one place would all find the same few nearest, but have close numbers.
void join_crowds(const Cities& cities, std::span<const int> ends, Fragments& fragments) {
  for (std::size_t index = 0; index < ends.size(); ++index) {
    for (const int other :
         ends.subspan(index + 1, std::min<std::size_t>(3, ends.size() - index - 1))) {
      if (fragments.loose(ends[index]) && cities.drive(ends[index], other) == 0) {
        fragments.try_join(ends[index], other);
      }
    }
  }
}

/// Takes the edges from each end to its nearest few, shortest first.
void join_nearest(const Cities& cities, std::span<const int> ends, int noise,
                  search::Random& random, int threads, const Cutoff& cutoff, Fragments& fragments) {
  constexpr int kChoices = 6;
  constexpr int kEndsForOneThread = 2000;
  constexpr int kSpread = 3;  // A length grows by up to this many times the noise.
  const int size = static_cast<int>(ends.size());
  const int count = std::min(size, kChoices);
  const std::vector<int> nearest =
      nearest_among(cities, ends, count, std::min(threads, 1 + size / kEndsForOneThread), cutoff);
  if (cutoff.reached()) return;
  std::vector<std::uint64_t> keys;  // The bits of a length, then an index into `nearest`.
  for (int at = 0; at < size * count; ++at) {
    const Edge edge{ends[at / count], ends[nearest[at]]};
    if (!fragments.may_join(edge.a, edge.b)) continue;
    const float length = static_cast<float>(cities.cost(edge.a, edge.b)) *
                         static_cast<float>(100 + random.below(kSpread * noise + 1));
    keys.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(length)} << 32 | at);
  }
  std::ranges::sort(keys);
  for (const std::uint64_t key : keys) {
    const auto at = static_cast<std::uint32_t>(key);
    fragments.try_join(ends[at / count], ends[nearest[at]]);
  }
}

}  // namespace

Ring hasty_tour(const Cities& cities) {
  std::vector<int> order{0};
  order.reserve(cities.size());
  if (cities.pairs > 0) order.push_back(1);
  visit_halves(cities, static_cast<int>(order.size()), cities.size(), 0, order);
  return {cities, std::move(order)};
}

Ring greedy_tour(const Cities& cities, int noise, search::Random random, int threads,
                 const Cutoff& cutoff) {
  Fragments fragments(cities);
  std::vector<int> ends(cities.size());
  std::iota(ends.begin(), ends.end(), 0);
  shuffle(ends, random);
  const auto drop_joined = [&] {
    return std::erase_if(ends, [&](int city) { return !fragments.loose(city); });
  };
  for (int pass = 0; pass < 2; ++pass) {
    join_candidates(cities, ends, noise, random, fragments);
    drop_joined();
  }
  std::ranges::sort(ends);
  while (ends.size() > 2 && !cutoff.reached()) {
    const std::size_t before = ends.size();
    join_nearest(cities, ends, noise, random, threads, cutoff, fragments);
    if (drop_joined() < before / 4) join_crowds(cities, ends, fragments);
    drop_joined();
    if (ends.size() == before) break;
  }
  return {cities, fragments.order()};
}

}  // namespace waypost::tsp
