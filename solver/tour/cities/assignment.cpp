#include "solver/tour/cities/assignment.hpp"

#include <algorithm>
#include <numeric>

namespace waypost::tsp {
namespace {

/// Departures are the odd cities and arrivals the even ones. No edge ever costs less than the
/// prices of its two cities, and a matched one costs just that.
class Assignment {
 public:
  explicit Assignment(const Cities& cities)
      : cities_(cities),
        prices_(cities.size()),
        matches_(cities.size(), -1),
        distances_(cities.size()),
        reached_from_(cities.size()),
        arrivals_(cities.pairs) {}

  std::int64_t reads() const { return reads_; }

  /// Raises the price of a departure until one of its edges is tight, and takes a free one.
  void take_cheapest(int departure) {
    std::pair best(kMissingRoad, true);
    int choice = -1;
    for (int arrival = 0; arrival < cities_.size(); arrival += 2) {
      const std::pair offer(slack(departure, arrival), matches_[arrival] >= 0);
      if (offer < best) {
        best = offer;
        choice = arrival;
      }
    }
    reads_ += cities_.pairs;
    if (choice < 0) return;
    prices_[departure] += best.first;
    if (!best.second) match(departure, choice);
  }

  void augment(int source) {
    if (matches_[source] >= 0) return;
    for (int pair = 0; pair < cities_.pairs; ++pair) {
      arrivals_[pair] = 2 * pair;
      distances_[2 * pair] = kImpossible;
    }
    std::span<int> unsettled(arrivals_);
    Cost distance = 0;
    int arrival = -1;
    for (int departure = source; departure >= 0; departure = matches_[arrival]) {
      std::swap(relax(departure, distance, unsettled), unsettled.back());
      arrival = unsettled.back();
      unsettled = unsettled.first(unsettled.size() - 1);
      distance = distances_[arrival];
      if (distance > kDearestRoad) return;
    }
    prices_[source] += distance;
    for (const int settled : std::span(arrivals_).subspan(unsettled.size() + 1)) {
      prices_[settled] -= distance - distances_[settled];
      prices_[matches_[settled]] += distance - distances_[settled];
    }
    while (arrival >= 0) {
      const int departure = reached_from_[arrival];
      match(departure, std::exchange(arrival, matches_[departure]));
    }
  }

  void move_into(Cities& cities) {
    cities.prices = std::move(prices_);
    cities.matches = std::move(matches_);
  }

 private:
  Cost slack(int departure, int arrival) const {
    const Cost cost = cities_.drive(departure, arrival);
    if (cost == kMissingRoad || arrival == departure - 1) return kImpossible;
    return cost - prices_[departure] - prices_[arrival];
  }

  void match(int departure, int arrival) {
    matches_[departure] = arrival;
    matches_[arrival] = departure;
  }

  /// One step of Dijkstra's. Returns the nearest arrival, a free one if there is a choice.
  int& relax(int departure, Cost distance, std::span<int> unsettled) {
    int* nearest = unsettled.data();
    Cost least = kImpossible;
    for (int& arrival : unsettled) {
      const Cost through = distance + slack(departure, arrival);
      if (through < distances_[arrival]) {
        distances_[arrival] = through;
        reached_from_[arrival] = departure;
      }
      if (distances_[arrival] < least + (matches_[arrival] < 0 ? 1 : 0)) {
        least = distances_[arrival];
        nearest = &arrival;
      }
    }
    reads_ += std::ssize(unsettled);
    return *nearest;
  }

  const Cities& cities_;
  std::vector<Cost> prices_;
  std::vector<int> matches_;
  std::vector<Cost> distances_;
  std::vector<int> reached_from_;
  std::vector<int> arrivals_;  ///< The unsettled ones first.
  std::int64_t reads_ = 0;
};

}  // namespace

void add_assignment(Cities& cities, std::int64_t most_reads, const Cutoff& cutoff) {
  Assignment assignment(cities);
  for (const auto step : {&Assignment::take_cheapest, &Assignment::augment}) {
    for (int departure = 1; departure < cities.size(); departure += 2) {
      if (assignment.reads() >= most_reads || cutoff.reached()) break;
      (assignment.*step)(departure);
    }
  }
  assignment.move_into(cities);
}

}  // namespace waypost::tsp
