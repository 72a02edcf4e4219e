// How CPU threads divide a population.
#include <algorithm>
#include <atomic>
#include <deque>

#include "solver/search/backend/bind.hpp"
#include "solver/search/backend/worker.hpp"
#include "solver/search/move/evaluators.hpp"
#include "waypost/parallel.hpp"

namespace waypost::search {
namespace {

/// Fewer moves than this do not repay starting a thread, or meeting the others after a round.
constexpr std::int64_t kMovesForOneThread = 200;
constexpr int kMovesForOneMember = 2;
/// Threads share a larger plan in rounds: copies of it would miss the cache, and rounds are long.
constexpr int kMostTasksToCopy = 50'000;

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
    journals_.resize(arena.individuals.size());
    for (int thread = 0; thread < threads; ++thread) {
      if (thread % members != 0) copies_[thread].arena.copy_one(arena, thread / members);
    }
    for (Journal& journal : journals_) {
      journal.restart(members, arena.patch_capacity * arena.visit_words * sizeof arena.visits[0]);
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
      if (member == 0) {
        state.individuals += index;
        state.whereabouts += index * state.problem.tasks;
        state.absences += index * state.problem.tasks;
      }
      moves += Worker<Evaluator>(state, own, 0).work_beside(journals_[index], member);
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
  std::deque<Journal> journals_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const Tables& tables, int threads) {
  return std::make_unique<CpuBackend>(tables, threads);
}

}  // namespace waypost::search
