// The genetic algorithm of Nagata and Kobayashi (2013): edge assembly crossover, with a selection
// that gives up as little diversity as it can. All pairs of a generation see the same population,
// so they breed side by side and the outcome does not depend on the threads.
#include <algorithm>
#include <memory>

#include "solver/tour/genetic/breeder.hpp"
#include "solver/tour/local/lin_kernighan.hpp"
#include "solver/tour/local/long_edges.hpp"
#include "solver/tour/local/start.hpp"
#include "solver/tour/search.hpp"

namespace waypost::tsp {
namespace {

// Shares of a run's budget. One that is late goes on with fewer and fewer tours, then stops minding
// their diversity, then takes blocks, and at last lets the best tour so far join.
constexpr double kShrinkFrom = 0.6;
constexpr double kGreedyFrom = 0.85;
constexpr double kBlocksFrom = 0.92;
constexpr double kJoinFrom = 0.95;

/// Adds local optima until there are `size`, or the cutoff is reached.
void populate(Search& search, std::vector<Ring>& rings, int size) {
  constexpr int kNoise = 30;
  const int first = static_cast<int>(rings.size());
  if (size <= first || search.ended) return;
  rings.resize(size);
  const Cutoff& cutoff = search.budget.cutoff();
  const search::Random key(search.random.next());
  std::atomic<std::int64_t> moves = 0;
  search.crew.run(size - first, [&](int index, int thread) {
    if (thread == 0) search.report();
    if (cutoff.reached()) return;
    search::Random random = key.branch(index);
    Ring& ring = rings[first + index];
    ring = greedy_tour(search.cities, kNoise, random.branch(0), 1, cutoff);
    Crew alone(1);
    moves += reorder_long_edges(search.cities, ring, random, alone, cutoff);
    LinKernighan local(search.cities, ring);
    local.descend(random, cutoff);
    moves += local.moves();
  });
  std::erase_if(rings, [](const Ring& ring) { return ring.order.empty(); });
  for (const Ring& ring : rings) search.offer(ring);
  search.end_step(moves);
}

class Population {
 public:
  Population(Search& search, std::vector<Ring> rings)
      : search_(search),
        rings_(std::move(rings)),
        counts_(rings_, search.crew),
        children_(rings_.size()),
        breeders_(search.crew.size()) {}

  int size() const { return static_cast<int>(rings_.size()); }
  const Ring& best() const { return *std::ranges::min_element(rings_, {}, &Ring::length); }

  /// Each tour meets one donor. Returns how many were replaced by a child.
  int breed(Manner manner) {
    for (int at = 1; at < size(); ++at) std::swap(rings_[at], rings_[search_.random.below(at + 1)]);
    const search::Random key(search_.random.next());
    search_.crew.run(size(), [&](int index, int thread) {
      Child& child = children_[index];
      child.exchange.clear();
      child.moves = 0;
      if (search_.budget.cutoff().reached()) return;
      breeder(thread).breed(rings_[index], rings_[(index + 1) % size()], manner, counts_,
                            key.branch(index), child);
    });
    // The counts are one more item of the same loop.
    search_.crew.run(size() + 1, [&](int index, int thread) {
      if (index > 0) return breeder(thread).apply(rings_[index - 1], children_[index - 1].exchange);
      for (const Child& child : children_) counts_.record(child.exchange);
    });
    std::int64_t moves = size();
    int replaced = 0;
    for (const Child& child : children_) {
      moves += child.moves;
      replaced += child.exchange.gain > 0 ? 1 : 0;
    }
    search_.offer(best());
    search_.end_step(moves);
    return replaced;
  }

  void keep_best(int count) {
    if (count >= size()) return;
    std::ranges::stable_sort(rings_, {}, &Ring::length);
    for (; size() > count; rings_.pop_back()) counts_.record(rings_.back(), -1);
    children_.resize(count);
  }

  void replace_worst(const Ring& ring) {
    Ring& worst = *std::ranges::max_element(rings_, {}, &Ring::length);
    counts_.record(worst, -1);
    worst = ring;
    counts_.record(worst, 1);
  }

 private:
  Breeder& breeder(int thread) {
    if (!breeders_[thread]) breeders_[thread] = std::make_unique<Breeder>(search_.cities);
    return *breeders_[thread];
  }

  Search& search_;
  std::vector<Ring> rings_;
  EdgeCounts counts_;
  std::vector<Child> children_;
  std::vector<std::unique_ptr<Breeder>> breeders_;
};

/// One population, from its first tours to its last generation.
class Run {
 public:
  explicit Run(Search& search) : search_(search) {}

  /// A first few tours show what one costs, and with that how many the budget can bring to an end.
  std::vector<Ring> first_tours(int wanted) {
    constexpr double kMostVisits = 1e8;  // Of all tours together, at 8 bytes each.
    std::vector<Ring> rings;
    populate(search_, rings, fewest_);
    const double affordable = fewest_ / (spent() * whole_over_start() + 1e-9);
    const double count = affordable < 3 * wanted ? affordable : wanted;
    populate(search_, rings,
             static_cast<int>(std::min(count, kMostVisits / search_.cities.size())));
    first_size_ = static_cast<int>(rings.size());
    return rings;
  }

  /// Until it stalls, or the run has spent `share` of its budget.
  void breed(Population& population, bool by_blocks, double share) {
    constexpr int kStalledGenerations = 30;
    constexpr int kIdleGenerations = 5;
    Cost shortest = population.best().length;
    int stalled = 0;
    int idle = 0;
    while (stalled < kStalledGenerations && idle < kIdleGenerations && spent() < share &&
           !search_.over()) {
      const double kept = first_size_ * (1 - spent()) / (1 - kShrinkFrom);
      population.keep_best(std::max(fewest_, static_cast<int>(kept)));
      const int replaced = population.breed({by_blocks, spent() > kGreedyFrom});
      idle = replaced <= (by_blocks ? 0 : population.size() / 20) ? idle + 1 : 0;
      const Cost length = population.best().length;
      stalled = std::exchange(shortest, length) > length ? 0 : stalled + 1;
    }
  }

 private:
  double spent() const { return (search_.budget.spent() - begun_) / (1 - begun_ + 1e-9); }

  /// How many times the making of its first tours a run takes in all. It is a fit to measured runs,
  /// kept on the low side, since ending late costs less than ending early.
  double whole_over_start() const {
    const double by_time = std::min(1.6 + search_.cities.size() / 7500.0, 3.2);
    return (search_.budget.timed() ? by_time : by_time + 0.8) * (search_.cities.directed ? 2 : 1);
  }

  Search& search_;
  double begun_ = search_.budget.spent();
  int fewest_ = fewest_tours(search_);
  int first_size_ = 0;
};

}  // namespace

Evolution evolve(Search& search, int wanted) {
  Run run(search);
  std::vector<Ring> rings = run.first_tours(wanted);
  if (search.over()) return {};
  Population population(search, std::move(rings));
  Evolution outcome{.population = population.size()};
  run.breed(population, false, kBlocksFrom);
  run.breed(population, true, kJoinFrom);
  outcome.length = population.best().length;
  // Had a better tour joined earlier, it would have crowded the others out.
  const bool beaten = search.best.length < outcome.length;
  if (beaten) population.replace_worst(search.best);
  if (beaten || search.budget.spent() >= kJoinFrom) run.breed(population, true, 1);
  return outcome;
}

}  // namespace waypost::tsp
