// The best route of each set of tasks. How many orders that takes depends on how the rules bind,
// which only trying shows, so a few sets of each size go first and stand for the others.
#include <algorithm>
#include <cmath>
#include <random>

#include "solver/exact/dispatch/dispatch.hpp"
#include "solver/support/gpu.hpp"
#include "waypost/parallel.hpp"

namespace waypost::exact {
namespace {

using Searches = std::vector<BestRoute>;

constexpr std::size_t kSamplesOfSize = 12;
/// Before a dear sample, the growth so far is trusted for so many sizes ahead.
constexpr int kSizesAhead = 3;
constexpr std::int64_t kGpuTurnWork = 200'000;
constexpr std::size_t kGpuSearches = 1 << 17;
/// Of all the turns that a CPU thread takes between two looks at the clock.
constexpr std::int64_t kCpuRoundWork = 10'000'000;
constexpr std::size_t kSearchesOnThread = 128;

bool has_begun(const BestRoute& search) { return search.work > 0; }

/// Whether the jobs' loads could fit in all the trips that the vehicle may make.
bool may_carry(const Terms& terms, int type, TaskSet set) {
  const ProblemView& view = terms.view;
  const DispatchType& own = view.dispatch_types[type];
  const std::int64_t trips = 1 + (own.reloads > 0 ? std::min(own.max_reloads, view.tasks) : 0);
  for (int dimension = 0; dimension < view.dimensions; ++dimension) {
    const std::int64_t capacity = capacity_of(view, view.types[type], dimension);
    std::int64_t delivered = 0;
    std::int64_t collected = 0;
    for (const int task : Members{set}) {
      const Demand demand = demand_of(view, task, dimension);
      if (std::max(demand.delivery, demand.pickup) > capacity) return false;
      if (has(terms.pickups | terms.deliveries, task)) continue;
      delivered += demand.delivery;
      collected += demand.pickup;
    }
    if (std::max(delivered, collected) > trips * capacity) return false;
  }
  return true;
}

class RouteFinder {
 public:
  RouteFinder(const Terms& terms, const Tails& tails, const Placement& placement, Meter& meter)
      : terms_(terms),
        tails_(tails),
        placement_(placement),
        meter_(meter),
        by_size_(tails.tasks + 1),
        routes_(std::size_t{terms.view.types.size} << tails.tasks) {}

  std::vector<Option> run() {
    for (int type = 0; type < terms_.type_count(); ++type) {
      for (TaskSet set = 1; set <= first_tasks(tails_.tasks); ++set) {
        if (terms_.with_partners(set) == set &&
            tails_.ways[tails_.index(type, set, tails_.tasks)].exists() &&
            may_carry(terms_, type, set)) {
          by_size_[size_of(set)].push_back({{type, static_cast<std::uint32_t>(set)}});
        }
      }
    }
    look_ahead();
    Searches open;
    for (Searches& layer : by_size_) {
      open.insert(open.end(), layer.begin(), layer.end());
      layer = Searches();
    }
    if constexpr (kWithCuda) {
      if (placement_.device == Device::gpu) thin_out(open, gpu::turn_taker(terms_, tails_));
    }
    while (!open.empty()) {
      const std::size_t count = std::min(open.size(), kSearchesOnThread * placement_.threads);
      take_cpu_turns(std::span(open).last(count), kCpuRoundWork * placement_.threads / count);
      settle(open, count);
    }
    return std::move(routes_);
  }

 private:
  /// Finishes a sample of each size. Throws Halt once they show that the whole is past the limit.
  void look_ahead() {
    std::minstd_rand random;
    double unsampled = 0;  // What the other sets of the sizes so far will take.
    double last_mean = 0;
    double last_growth = 1;
    for (std::size_t size = 1; size < by_size_.size(); ++size) {
      Searches& layer = by_size_[size];
      Searches sample;
      for (; !layer.empty() && sample.size() < kSamplesOfSize; layer.pop_back()) {
        std::swap(layer[random() % layer.size()], layer.back());
        sample.push_back(layer.back());
      }
      if (sample.empty()) continue;
      const double count = sample.size();
      double mean = 0;
      while (!sample.empty()) {
        take_cpu_turns(sample, kCpuRoundWork / sample.size());
        mean += settle(sample, sample.size()) / count;
        meter_.expect({unsampled + mean * layer.size()});
      }
      unsampled += mean * layer.size();
      const double growth = last_mean > 0 ? mean / last_mean : 1;
      if (meter_.is_dear(mean * growth * count)) {
        meter_.expect({unsampled + work_beyond(size, mean, std::min(growth, last_growth))});
      }
      last_mean = mean;
      last_growth = growth;
    }
  }

  double work_beyond(std::size_t size, double mean, double growth) const {
    double work = 0;
    for (int ahead = 1; ahead <= kSizesAhead && size + ahead < by_size_.size(); ++ahead) {
      work += by_size_[size + ahead].size() * mean * std::pow(growth, ahead);
    }
    return work;
  }

  /// Searches that have not begun are mostly short, and do not repay starting a thread each.
  void take_cpu_turns(std::span<BestRoute> searches, std::int64_t most_work) const {
    constexpr int kNewSearchesOnThread = 64;
    const std::int64_t worth =
        std::ranges::count_if(searches, has_begun) + std::ssize(searches) / kNewSearchesOnThread;
    parallel_for(std::clamp<int>(worth, 1, placement_.threads), std::ssize(searches),
                 [&](std::int64_t index) { searches[index].take_turn(terms_, tails_, most_work); });
  }

  /// On the GPU. A few long searches are left to the CPU, whose single threads are much faster.
  void thin_out(Searches& open, const TakeTurns& take_turns) {
    while (!open.empty() && (open.size() > kSearchesOnThread * placement_.threads ||
                             !std::ranges::all_of(open, has_begun))) {
      const std::size_t count = std::min(open.size(), kGpuSearches);
      take_turns(std::span(open).last(count), kGpuTurnWork);
      settle(open, count);
    }
  }

  /// For the last `count`, which have had a turn: takes out those that are done, and returns the
  /// work of all.
  double settle(Searches& open, std::size_t count) {
    double work = 0;
    std::size_t kept = open.size() - count;
    for (const BestRoute& search : std::span(open).last(count)) {
      work += static_cast<double>(search.work);
      const Walker& walker = search.walker;
      routes_[std::size_t(walker.type) << tails_.tasks | walker.set] = {search.worth,
                                                                        search.sequence};
      if (walker.depth >= 0) open[kept++] = search;
    }
    open.resize(kept);
    meter_.charge(work);
    meter_.advance(work);
    return work;
  }

  const Terms& terms_;
  const Tails& tails_;
  const Placement& placement_;
  Meter& meter_;
  std::vector<Searches> by_size_;  ///< Those that have not begun.
  std::vector<Option> routes_;
};

}  // namespace

std::vector<Option> best_routes(const Terms& terms, const Tails& tails, const Placement& placement,
                                Meter& meter) {
  return RouteFinder(terms, tails, placement, meter).run();
}

}  // namespace waypost::exact
