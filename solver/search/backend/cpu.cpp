// Rounds on CPU threads.
#include <algorithm>
#include <atomic>
#include <thread>

#include "solver/search/backend/bind.hpp"
#include "solver/search/move/commit.hpp"
#include "solver/search/move/evaluators.hpp"
#include "solver/search/move/propose.hpp"
#include "waypost/parallel.hpp"

namespace waypost::search {
namespace {

/// Fewer moves than this do not repay starting a thread, or meeting the others after a round.
constexpr std::int64_t kMovesForOneThread = 200;
constexpr int kMovesForOneMember = 2;

/// Memory whose pages are touched only when they are used.
class Scratch {
 public:
  std::byte* take(std::size_t bytes) {
    if (bytes > size_) {
      size_ = bytes * 5 / 4;
      bytes_ = std::make_unique_for_overwrite<std::byte[]>(size_);
    }
    return bytes_.get();
  }

 private:
  std::unique_ptr<std::byte[]> bytes_;
  std::size_t size_ = 0;
};

/// The memory of one run, as `bind` takes it. Each array reuses the block that it had before.
struct HostMemory {
  std::vector<Scratch>& blocks;
  std::size_t taken = 0;

  template <class T>
  T* share(std::vector<T>& array) {
    return array.data();
  }

  template <class T>
  T* scratch(std::size_t count) {
    if (taken == blocks.size()) blocks.emplace_back();
    return reinterpret_cast<T*>(blocks[taken++].take(count * sizeof(T)));
  }

  template <class T>
  T* filled(std::size_t count, int byte) {
    std::byte* bytes = scratch<std::byte>(count * sizeof(T));
    std::fill_n(bytes, count * sizeof(T), static_cast<std::byte>(byte));
    return reinterpret_cast<T*>(bytes);
  }
};

/// The proposals of one individual, numbered through all rounds, for the threads that share them.
/// Whoever finishes the last of a round commits it. So a thread that the system has put to sleep
/// holds up the others only if it is in the middle of a move.
struct Tickets {
  alignas(64) std::atomic<std::int64_t> next = 0;
  alignas(64) std::atomic<std::int64_t> finished = 0;
  alignas(64) std::atomic<std::int64_t> open = 0;  ///< The end of the current round, or -1.
};

void wait_a_moment(int& waits) {
#ifdef __x86_64__
  if (++waits < 200) return __builtin_ia32_pause();
#endif
  std::this_thread::yield();
}

template <class Evaluator>
class Worker {
 public:
  Worker(const SearchState& state, const Rounds& rounds, int individual)
      : state_(state),
        rounds_(rounds),
        individual_(individual),
        memory_(scratch_.take(workspace_bytes<Evaluator>(state))) {}

  void work_alone() {
    for (bool more = !rounds_.cutoff.reached(); more; more = commit()) {
      propose_range(0, state_.proposals);
    }
  }

  void work_with(Tickets& tickets, int members) {
    const int proposals = state_.proposals;
    int waits = 0;
    for (std::int64_t open = 0; (open = tickets.open) >= 0;) {
      std::int64_t first = tickets.next;
      const std::int64_t count = std::max<std::int64_t>((open - first) / (2 * members), 1);
      if (first >= open) {
        wait_a_moment(waits);
      } else if (tickets.next.compare_exchange_weak(first, first + count)) {
        waits = 0;
        propose_range(static_cast<int>(first - (open - proposals)), static_cast<int>(count));
        if ((tickets.finished += count) == open) tickets.open = commit() ? open + proposals : -1;
      }
    }
  }

 private:
  [[gnu::noinline]] void propose_range(int first, int count) {
    for (int proposal = first; proposal < first + count; ++proposal) {
      propose<ThreadTeam, Evaluator>(state_, individual_, proposal, memory_);
    }
  }

  /// True if another round is due.
  bool commit() {
    Committer(state_, individual_).run<Evaluator>(ThreadCrew{});
    unchecked_ += state_.proposals * state_.capacity;
    if (unchecked_ > kVisitsBetweenChecks) {
      unchecked_ = 0;
      if (rounds_.cutoff.reached()) return false;
    }
    return state_.individuals[individual_].round < rounds_.count;
  }

  static constexpr std::int64_t kVisitsBetweenChecks = 10'000;

  const SearchState state_;
  const Rounds& rounds_;
  int individual_;
  Scratch scratch_;
  std::byte* memory_;
  std::int64_t unchecked_ = 0;
};

class CpuBackend final : public Backend {
 public:
  CpuBackend(const Tables& tables, int threads)
      : tables_(tables), threads_(threads), scorer_({.device = Device::cpu, .threads = threads}) {}

  void run(Arena& arena, const Rounds& rounds) override {
    with_evaluator<ThreadTeam>(tables_, [&]<class Evaluator>(std::type_identity<Evaluator>) {
      run_as<Evaluator>(arena, rounds);
    });
  }

  void sum_legs(const RouteBatch& routes, std::int64_t* sums) override {
    const auto nodes = static_cast<int>(tables_.problem().nodes.size);
    scorer_(CostMatrix{tables_.view().legs_from.data, nodes}, routes, sums);
  }

  int width() const override { return threads_; }

 private:
  template <class Evaluator>
  void run_as(Arena& arena, const Rounds& rounds) {
    const int individuals = static_cast<int>(arena.individuals.size());
    const std::size_t patches = arena.individuals.size() * rounds.proposals;
    SearchState state{.problem = tables_.problem(),
                      .tables = tables_.view(),
                      .build_order = arena.build_order.data()};
    HostMemory memory{blocks_};
    bind(state, arena, rounds, sizeof(typename Evaluator::Space::VisitType), memory);

    const auto moves = static_cast<std::int64_t>(patches) * rounds.count;
    const int threads =
        static_cast<int>(std::min<std::int64_t>(threads_, 1 + moves / kMovesForOneThread));
    const int members = std::min(threads / individuals, rounds.proposals / kMovesForOneMember);
    if (members <= 1) {
      parallel_for(threads, individuals,
                   [&](int index) { Worker<Evaluator>(state, rounds, index).work_alone(); });
      return;
    }
    std::vector<Tickets> tickets(individuals);
    for (Tickets& own : tickets) own.open = rounds.proposals;
    on_threads(members * individuals, [&](int thread) {
      const int index = thread / members;
      Worker<Evaluator>(state, rounds, index).work_with(tickets[index], members);
    });
  }

  const Tables& tables_;
  int threads_;
  RouteScorer scorer_;
  std::vector<Scratch> blocks_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const Tables& tables, int threads) {
  return std::make_unique<CpuBackend>(tables, threads);
}

}  // namespace waypost::search
