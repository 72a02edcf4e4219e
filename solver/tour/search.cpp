// Which stages a budget affords.
#include "solver/tour/search.hpp"

#include <algorithm>

#include "solver/tour/local/lin_kernighan.hpp"
#include "solver/tour/local/long_edges.hpp"

namespace waypost::tsp {
namespace {

/// Of one thread. A timed search chooses its stages by it, and then goes by the clock.
constexpr double kMovesPerSecond = 4e6;
/// For each city of each tour: the least with which breeding beats kicks, and the least with which
/// breeding a large tour whole beats breeding its cells.
constexpr double kMovesToEvolve = 10;
constexpr double kMovesToEvolveWhole = 30;
constexpr int kMostCitiesToEvolveWhole = 200'000;
constexpr int kCellForKicks = 2000;
constexpr int kCellForEvolution = 10'000;

/// A timed search gives every thread as many cells.
int cells_of(const Search& search, int cell_size) {
  const int cells = (search.cities.size() + cell_size - 1) / cell_size;
  const int threads = search.crew.size();
  if (!search.budget.timed()) return cells;
  constexpr int kSmallestCell = 400;
  return std::clamp(search.cities.size() / kSmallestCell, 1,
                    (cells + threads - 1) / threads * threads);
}

bool is_large(const Search& search) { return search.cities.size() > 2 * kCellForEvolution; }

bool affords(const Search& search, double moves_per_city) {
  return !search.over() && search.moves_per_city() >= moves_per_city;
}

void descend_whole(Search& search) {
  LinKernighan local(search.cities, search.best);
  local.descend(search.random, search.budget.cutoff());
  search.end_step(local.moves());
}

/// Starts again with more tours for as long as the budget lasts, unless enough of them have come
/// to the same length on their own.
void evolve_until_agreed(Search& search) {
  constexpr int kFirstTours = 300;
  constexpr int kMostTours = 1200;
  constexpr int kAgreeingTours = 1500;
  int agreeing = 0;
  for (int wanted = kFirstTours; affords(search, kMovesToEvolve * fewest_tours(search));
       wanted = std::min(2 * wanted, kMostTours)) {
    const Cost before = search.best.length;
    const Evolution run = evolve(search, wanted);
    if (search.best.length < before) agreeing = 0;
    if (run.length == search.best.length) agreeing += run.population;
    search.ended |= agreeing >= kAgreeingTours;
  }
}

/// One round of large populations beats two of small ones. More rounds pay once the borders are
/// what is left to gain.
void evolve_cells(Search& search) {
  constexpr double kMovesForOneRound = 1500;
  constexpr double kShare = 0.9;  // The rest goes to kicks across the last borders.
  int rounds = static_cast<int>(std::clamp(search.moves_per_city() / kMovesForOneRound, 1.0, 3.0));
  for (; affords(search, kMovesToEvolve * kFewestTours); rounds = std::max(rounds - 1, 1)) {
    search_cells(search, cells_of(search, kCellForEvolution), kShare / rounds, improve);
  }
}

void kick_cells(Search& search) {
  const int cells = cells_of(search, kCellForKicks);
  if (cells == 1 && !search.over()) return kick(search);
  for (int rounds = 3; !search.over(); rounds = std::max(rounds - 1, 1)) {
    search_cells(search, cells, 1.0 / rounds, kick);
  }
}

}  // namespace

double Search::moves_per_city() const {
  if (!budget.timed()) return static_cast<double>(budget.moves_in(1)) / cities.size();
  return (1 - budget.spent()) * budget.seconds() * kMovesPerSecond * crew.size() / cities.size();
}

void descend(Search& search) {
  const Cutoff& cutoff = search.budget.cutoff();
  search.budget.spend(
      reorder_long_edges(search.cities, search.best, search.random, search.crew, cutoff), 0);
  if (!is_large(search)) return descend_whole(search);
  search_cells(search, cells_of(search, kCellForEvolution), 0, descend_whole);
  // The worst edges of a first tour are so long that they lie in no one cell.
  LinKernighan local(search.cities, search.best, 2 * LinKernighan::kUsualDepth);
  local.descend_from_long_edges(cutoff);
  search.end_step(local.moves());
}

void kick(Search& search) {
  constexpr int kMovesForOneStep = 1000;
  descend_whole(search);
  LinKernighan local(search.cities, search.best);
  for (std::int64_t spent = 0; !search.over(); spent = local.moves()) {
    while (local.moves() < spent + kMovesForOneStep) local.kick(search.random);
    search.end_step(local.moves() - spent);
  }
}

void improve(Search& search) {
  const bool whole = search.cities.size() <= kMostCitiesToEvolveWhole &&
                     affords(search, kMovesToEvolveWhole * fewest_tours(search));
  if (whole || !is_large(search)) {
    evolve_until_agreed(search);
  } else {
    evolve_cells(search);
  }
  kick_cells(search);
}

}  // namespace waypost::tsp
