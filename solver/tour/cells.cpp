// Searching regions of a large tour side by side. A cell sees the rest of the tour as locked
// edges. Cells that change at once can split the tour, and the pieces are joined afterwards.
#include <algorithm>
#include <numeric>

#include "solver/tour/cities/excerpt.hpp"
#include "solver/tour/genetic/assembly.hpp"
#include "solver/tour/search.hpp"

namespace waypost::tsp {
namespace {

struct Item {
  float side = 0;
  int city = 0;
};

struct Region {
  std::span<Item> items;
  int first_cell = 0;
  int cells = 0;
};

/// Cuts across the line between two random cities that lie far apart, so that the borders differ
/// from one round to the next. It needs only costs.
std::array<Region, 2> split(const Cities& cities, const Region& region, search::Random random) {
  const auto any = [&] { return region.items[random.below(std::ssize(region.items))].city; };
  Edge axis{any(), any()};
  for (int trial = 0; trial < 4; ++trial) {
    const Edge other{any(), any()};
    if (cities.nowhere(axis.a) || cities.nowhere(axis.b) ||
        cities.drive(other.a, other.b) > cities.drive(axis.a, axis.b)) {
      axis = other;
    }
  }
  for (Item& item : region.items) {
    const Cost from_a = cities.drive(axis.a, item.city);
    const Cost from_b = cities.drive(axis.b, item.city);
    item.side = static_cast<float>(from_a - from_b) * static_cast<float>(from_a + from_b);
  }
  const int fewest = (region.cells + 2) / 3;
  const int cells = fewest + random.below(region.cells - 2 * fewest + 1);
  const std::size_t count = region.items.size() * cells / region.cells;
  std::ranges::nth_element(region.items, region.items.begin() + count, {},
                           [](Item item) { return std::pair(item.side, item.city); });
  return {Region{region.items.first(count), region.first_cell, cells},
          Region{region.items.subspan(count), region.first_cell + cells, region.cells - cells}};
}

std::vector<int> assign_cells(Search& search, int cells) {
  const Cities& cities = search.cities;
  std::vector<Item> items(cities.size());
  for (int city = 0; city < cities.size(); ++city) items[city].city = city;
  std::vector<int> cell_of(cities.size());
  std::vector<Region> regions{{items, 0, cells}};
  while (!regions.empty() && !search.budget.cutoff().reached()) {
    std::vector<Region> parts(2 * regions.size());
    const search::Random key(search.random.next());
    search.crew.run(static_cast<int>(regions.size()), [&](int index, int /*thread*/) {
      const Region& region = regions[index];
      if (region.cells > 1) {
        std::ranges::copy(split(cities, region, key.branch(index)), parts.begin() + 2 * index);
      } else {
        for (const Item item : region.items) cell_of[item.city] = region.first_cell;
      }
    });
    std::erase_if(parts, [](const Region& part) { return part.cells == 0; });
    regions = std::move(parts);
  }
  for (const int end : {0, 1}) {
    if (!cities.nowhere(end)) continue;
    const int next = search.best.next(end);
    cell_of[end] = cell_of[cities.locked(end, next) ? search.best.previous(end) : next];
  }
  return cell_of;
}

class Partition {
 public:
  Partition(Search& search, int cells)
      : cities_(search.cities),
        cell_of_(assign_cells(search, cells)),
        members_(cells),
        number_(cities_.size(), -1) {
    const Ring& ring = search.best;
    bool led_here = inside(ring.order.back(), ring.order.front());
    for (int at = 0; at < ring.size(); ++at) {
      const int city = ring.order[at];
      const bool leads_on = inside(city, ring.order[ring.after(at)]);
      if (std::exchange(led_here, leads_on) || leads_on) {
        members_[cell_of_[city]].push_back({city, leads_on});
      }
    }
  }

  int size_of(int cell) const { return static_cast<int>(members_[cell].size()); }

  /// With the candidates that stay within it. Different cells may be asked for at once.
  Excerpt extract(int cell) {
    Excerpt excerpt(cities_, members_[cell]);
    Cities& part = excerpt.cities;
    for (int own = 0; own < part.size(); ++own) number_[excerpt.originals[own]] = own;
    part.list_starts.push_back(0);
    for (int own = 0; own < part.size(); ++own) {
      for (const Candidate candidate : cities_.candidates(excerpt.originals[own])) {
        const int other = cell_of_[candidate.city()] == cell ? number_[candidate.city()] : -1;
        if (other >= 0 && !part.locked(own, other))
          part.lists.emplace_back(other, candidate.cost());
      }
      part.list_starts.push_back(static_cast<int>(part.lists.size()));
    }
    return excerpt;
  }

 private:
  bool inside(int a, int b) const { return cell_of_[a] == cell_of_[b] && !cities_.locked(a, b); }

  const Cities& cities_;
  std::vector<int> cell_of_;
  std::vector<std::vector<Member>> members_;
  std::vector<int> number_;  ///< Of a member, in its cell.
};

void stitch(Search& search, std::span<const Exchange> changes) {
  Exchange all;
  for (const Exchange& change : changes) {
    all.removed.insert(all.removed.end(), change.removed.begin(), change.removed.end());
    all.added.insert(all.added.end(), change.added.begin(), change.added.end());
    all.gain += change.gain;
  }
  Assembly assembly(search.cities);
  if (assembly.complete(search.best, all, -kImpossible) && all.gain >= 0) {
    assembly.apply(search.best, all);
  } else {
    // Any one cell's change leaves a whole tour.
    assembly.apply(search.best, *std::ranges::max_element(changes, {}, &Exchange::gain));
  }
}

}  // namespace

void search_cells(Search& search, int cells, double share, void (*stage)(Search&)) {
  constexpr double kStitchSecondsPerCity = 2e-7;
  const search::Budget& budget = search.budget;
  const int size = search.cities.size();
  Cutoff cutoff = budget.cutoff();
  const bool has_deadline = cutoff.deadline != search::Timer::time_point::max();
  if (has_deadline) cutoff.deadline = search::after(cutoff.deadline, -kStitchSecondsPerCity * size);
  if (cutoff.reached()) {
    search.ended = true;
    return;
  }

  Partition partition(search, cells);
  const auto begun = search::Timer::now();
  const double seconds = share * search::seconds_between(begun, cutoff.deadline);
  const double moves_per_city = share * search.moves_per_city();
  const search::Random key(search.random.next());
  std::vector<Exchange> changes(cells);
  std::atomic<std::int64_t> moves = 1;
  search.crew.run(cells, [&](int index, int thread) {
    if (thread == 0) search.report();
    if (partition.size_of(index) < Excerpt::kFewestMembers || cutoff.reached()) return;
    const Excerpt cell = partition.extract(index);
    SolveOptions limits{.stop = cutoff.stop};
    if (has_deadline) limits.deadline = cutoff.deadline;
    if (budget.timed() && share > 0) {
      const auto now = search::Timer::now();
      const int turns = (cells - index + search.crew.size() - 1) / search.crew.size();
      // A budget keeps a millisecond in hand, which a cell has no need of.
      limits.deadline =
          search::after(now, 1e-3 + (seconds - search::seconds_between(begun, now)) / turns);
    } else {
      limits.iterations = static_cast<std::int64_t>(moves_per_city * cell.cities.size());
    }
    Crew alone(1);
    Search part{cell.cities, alone, search::Budget(limits, 0), key.branch(index), cell.ring};
    stage(part);
    moves += part.budget.moves();
    if (part.best.length == cell.ring.length) return;
    changes[index] = cell.exchange_for(part.best);
  });
  stitch(search, changes);
  search.end_step(moves);
}

}  // namespace waypost::tsp
