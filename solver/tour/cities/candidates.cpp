#include "solver/tour/cities/candidates.hpp"

#include <algorithm>
#include <limits>

#include "solver/search/tables/neighbours.hpp"
#include "solver/tour/cities/quadrants.hpp"

namespace waypost::tsp {
namespace {

constexpr int kWidth = Quadrants::kMost + 1;  ///< Leaves room for a city that is nowhere.
constexpr int kCitiesForOneTurn = 256;

/// Lists with a fixed width, which threads can fill side by side.
class Draft {
 public:
  explicit Draft(const Cities& cities)
      : cities_(cities),
        slots_(static_cast<std::size_t>(cities.size()) * kWidth),
        counts_(cities.size()) {}

  std::span<const Candidate> list(int city) const {
    return std::span(slots_).subspan(static_cast<std::size_t>(city) * kWidth, counts_[city]);
  }

  void add(int city, int other) {
    if (counts_[city] == kWidth || cities_.locked(city, other)) return;
    if (std::ranges::count(list(city), other, &Candidate::city) > 0) return;
    const Candidate added(other, cities_.cost(city, other));
    Candidate* slots = &slots_[static_cast<std::size_t>(city) * kWidth];
    int at = counts_[city]++;
    for (; at > 0 && added.cost() < slots[at - 1].cost(); --at) slots[at] = slots[at - 1];
    slots[at] = added;
  }

 private:
  const Cities& cities_;
  std::vector<Candidate> slots_;
  std::vector<std::uint8_t> counts_;
};

template <class Body>
void in_turns(int count, Crew& crew, const Cutoff& cutoff, const Body& body) {
  crew.run((count + kCitiesForOneTurn - 1) / kCitiesForOneTurn, [&](int turn, int /*thread*/) {
    if (cutoff.reached()) return;
    body(turn * kCitiesForOneTurn, std::min(count, (turn + 1) * kCitiesForOneTurn));
  });
}

void draft_in_plane(const Cities& cities, Crew& crew, const Cutoff& cutoff, Draft& draft) {
  const Quadrants quadrants(cities, crew, cutoff);
  in_turns(cities.size(), crew, cutoff, [&](int begin, int end) {
    std::vector<int> found;
    for (int city = begin; city < end; ++city) {
      if (cities.nowhere(city)) continue;
      found.clear();
      quadrants.around(city, found);
      for (const int other : found) draft.add(city, other);
    }
  });
}

/// A matrix has no quadrants. Beyond the nearest few, a city counts as lying on a new side when
/// none that is already listed is closer to it.
void draft_from_rows(const Cities& cities, Crew& crew, const Cutoff& cutoff, Draft& draft) {
  constexpr int kNearest = 8;
  constexpr int kConsidered = 64;
  std::vector<int> among;
  for (int city = 0; city < cities.size(); ++city) {
    if (!cities.nowhere(city)) among.push_back(city);
  }
  const int size = static_cast<int>(among.size());
  const int count = std::min(size, kConsidered);
  const std::vector<int> nearest = nearest_among(cities, among, count, crew.size(), cutoff);
  in_turns(size, crew, cutoff, [&](int begin, int end) {
    for (int index = begin; index < end; ++index) {
      const int city = among[index];
      if (!cities.matches.empty() && cities.matches[city] >= 0)
        draft.add(city, cities.matches[city]);
      const int role = cities.directed ? 1 : 0;
      for (int rank = 1; rank < count && draft.list(city).size() < Quadrants::kMost; ++rank) {
        const int other = among[nearest[static_cast<std::size_t>(index) * count + rank]];
        if (!cities.joinable(city, other)) break;
        const Cost cost = cities.cost(city, other);
        const auto hides = [&](Candidate listed) {
          return cities.cost(listed.city() ^ role, other) < cost;
        };
        if (rank <= kNearest || std::ranges::none_of(draft.list(city), hides)) {
          draft.add(city, other);
        }
      }
    }
  });
}

/// Any city may end an open tour. At the price of a long candidate edge, moves try that only when
/// they have gained enough.
void offer_open_ends(Cities& cities, Draft& draft) {
  std::vector<Cost> longest{0};
  for (int city = 0; city < cities.size(); city += 1 + cities.size() / 1000) {
    if (!draft.list(city).empty()) longest.push_back(draft.list(city).back().cost());
  }
  const auto median = longest.begin() + std::ssize(longest) / 2;
  std::ranges::nth_element(longest, median);
  if (cities.prices.empty()) cities.open_cost = std::min(*median, kDearestRoad);
  for (const int end : {0, 1}) {
    for (int city = 2; cities.nowhere(end) && city < cities.size(); ++city) {
      if (cities.joinable(city, end)) draft.add(city, end);
    }
  }
}

}  // namespace

std::vector<int> nearest_among(const Cities& cities, std::span<const int> among, int count,
                               int threads, const Cutoff& cutoff) {
  const int size = static_cast<int>(among.size());
  if (!cities.points.empty()) {
    std::vector<Point> points;
    points.reserve(size);
    for (const int city : among) points.push_back(cities.points[city]);
    return search::nearest_points(points, count, threads);
  }
  return search::nearest_by_rows(size, count, threads, [&](int item, std::span<float> row) {
    if (item % 16 == 0 || size > 1000) {
      if (cutoff.reached()) return;
    }
    const int city = among[item];
    for (int index = 0; index < size; ++index) {
      const int other = among[index];
      row[index] = cities.joinable(city, other) && !cities.locked(city, other)
                       ? static_cast<float>(cities.cost(city, other))
                       : std::numeric_limits<float>::max();
    }
  });
}

bool add_candidates(Cities& cities, Crew& crew, const Cutoff& cutoff) {
  if (cutoff.reached()) return false;
  Draft draft(cities);
  (cities.points.empty() ? draft_from_rows : draft_in_plane)(cities, crew, cutoff, draft);
  if (cutoff.reached()) return false;
  if (cities.open) offer_open_ends(cities, draft);

  cities.list_starts.assign(cities.size() + 1, 0);
  for (int city = 0; city < cities.size(); ++city) {
    cities.list_starts[city + 1] = cities.list_starts[city] + draft.list(city).size();
  }
  cities.lists.resize(cities.list_starts.back());
  in_turns(cities.size(), crew, {}, [&](int begin, int end) {
    for (int city = begin; city < end; ++city) {
      std::ranges::copy(draft.list(city), cities.lists.begin() + cities.list_starts[city]);
    }
  });
  return true;
}

}  // namespace waypost::tsp
