// Rounds on CPU threads.
#include <algorithm>
#include <atomic>
#include <deque>
#include <limits>
#include <thread>

#include "solver/search/backend/bind.hpp"
#include "solver/search/backend/journal.hpp"
#include "solver/search/move/commit.hpp"
#include "solver/search/move/evaluators.hpp"
#include "solver/search/move/propose.hpp"
#include "waypost/parallel.hpp"

namespace waypost::search {
namespace {

/// Fewer moves than this do not repay starting a thread, or meeting the others after a round.
constexpr std::int64_t kMovesForOneThread = 200;
constexpr int kMovesForOneMember = 2;
/// Threads share a larger plan in rounds: copies of it would miss the cache, and rounds are long.
constexpr int kMostTasksToCopy = 50'000;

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
void propose_plainly(const SearchState& state, int individual, int proposal, std::byte* memory) {
  propose<ThreadTeam, Evaluator>(state, individual, proposal, memory);
}

// A sanitizer's build has no vector code, so a second copy would only make it slower to compile.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define WAYPOST_WITH_AVX2
template <class Evaluator>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2,popcnt")]] void propose_with_avx2(
    const SearchState& state, int individual, int proposal, std::byte* memory) {
  propose<ThreadTeam, Evaluator>(state, individual, proposal, memory);
}
#endif

/// The same move, in the widest vector code that this processor runs.
template <class Evaluator>
auto* fastest_propose() {
#ifdef WAYPOST_WITH_AVX2
  if constexpr (Evaluator::kPrices) {
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
      return &propose_with_avx2<Evaluator>;
    }
  }
#endif
  return &propose_plainly<Evaluator>;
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

  /// Works on a copy of the individual, which must be the state's first, until the cutoff. Returns
  /// how many moves it made.
  std::int64_t work_beside(Journal& journal, int member) {
    SearchState replay = state_;
    Versions versions(state_.individuals->routes);
    std::int64_t known = 0;
    const auto catch_up = [&] {
      for (const std::int64_t end = journal.written_from(known); known < end; ++known) {
        if (!versions.admit(known, journal.entry(known))) continue;
        replay.patches = &journal.entry(known).patch;
        replay.patch_visits = journal.visits(known);
        *replay.bids = 0;
        Committer(replay, 0).run<Evaluator>(ThreadCrew{});
      }
      journal.release(member, known);
    };
    std::int64_t moves = 0;
    for (; has_time() && state_.individuals->round < rounds_.count; ++moves) {
      propose_range(0, 1);
      ++state_.individuals->round;
      if (*state_.bids != kNoBid) {
        const std::int64_t basis = known;
        const std::int64_t number = journal.reserve();
        for (int waits = 0; !journal.has_room_for(number); wait_a_moment(waits)) {
          if (rounds_.cutoff.reached()) return moves;
          catch_up();
        }
        journal.write(number, basis, *state_.patches, state_.patch_visits,
                      sizeof(typename Evaluator::Space::VisitType));
      }
      catch_up();
    }
    journal.release(member, std::numeric_limits<std::int64_t>::max());
    return moves;
  }

 private:
  void propose_range(int first, int count) {
    for (int proposal = first; proposal < first + count; ++proposal) {
      propose_(state_, individual_, proposal, memory_);
    }
  }

  /// True if another round is due.
  bool commit() {
    Committer(state_, individual_).run<Evaluator>(ThreadCrew{});
    return has_time() && state_.individuals[individual_].round < rounds_.count;
  }

  /// Is asked once a round, and looks at the clock now and then.
  bool has_time() {
    unchecked_ += state_.proposals * state_.capacity;
    if (unchecked_ <= kVisitsBetweenChecks) return true;
    unchecked_ = 0;
    return !rounds_.cutoff.reached();
  }

  static constexpr std::int64_t kVisitsBetweenChecks = 10'000;

  decltype(&propose_plainly<Evaluator>) propose_ = fastest_propose<Evaluator>();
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
  /// What one of the threads that share an individual keeps from run to run.
  struct Copy {
    Arena arena;
    std::vector<Scratch> blocks;
  };

  template <class Evaluator>
  SearchState state_of(Arena& arena, const Rounds& rounds, std::vector<Scratch>& blocks) const {
    SearchState state{.problem = tables_.problem(),
                      .tables = tables_.view(),
                      .build_order = arena.build_order.data()};
    HostMemory memory{blocks};
    bind(state, arena, rounds, sizeof(typename Evaluator::Space::VisitType), memory);
    return state;
  }

  /// The first member of each crew works on the arena itself.
  template <class Evaluator>
  void run_with_journals(Arena& arena, const Rounds& rounds, int members) {
    const int threads = members * static_cast<int>(arena.individuals.size());
    copies_.resize(threads);
    parallel_for(threads, threads, [&](std::int64_t thread) {
      if (thread % members != 0) copies_[thread].arena = arena;
    });
    std::deque<Journal> journals;
    while (journals.size() < arena.individuals.size()) {
      journals.emplace_back(members,
                            arena.patch_capacity * sizeof(typename Evaluator::Space::VisitType));
    }
    std::atomic<std::int64_t> moves = 0;
    on_threads(threads, [&](int thread) {
      const int member = thread % members;
      const std::size_t index = thread / members;
      Rounds own = rounds;
      own.proposals = 1;
      own.settings.key = Random(rounds.settings.key).branch(thread).next();
      Copy& copy = copies_[thread];
      SearchState state = state_of<Evaluator>(member == 0 ? arena : copy.arena, own, copy.blocks);
      state.individuals += index;
      state.whereabouts += index * state.problem.tasks;
      state.absences += index * state.problem.tasks;
      moves += Worker<Evaluator>(state, own, 0).work_beside(journals[index], member);
    });
    arena.moves_without_rounds = moves;
  }

  template <class Evaluator>
  void run_as(Arena& arena, const Rounds& rounds) {
    const int individuals = static_cast<int>(arena.individuals.size());
    if (rounds.clocked && threads_ >= 2 * individuals &&
        tables_.problem().tasks <= kMostTasksToCopy) {
      return run_with_journals<Evaluator>(arena, rounds, threads_ / individuals);
    }
    const std::size_t patches = arena.individuals.size() * rounds.proposals;
    const SearchState state = state_of<Evaluator>(arena, rounds, blocks_);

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
  std::vector<Copy> copies_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const Tables& tables, int threads) {
  return std::make_unique<CpuBackend>(tables, threads);
}

}  // namespace waypost::search
