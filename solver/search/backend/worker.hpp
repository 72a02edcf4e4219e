// One CPU thread's work on an individual: alone, in rounds with others, or through a journal.
#pragma once

#include <algorithm>
#include <atomic>
#include <limits>
#include <thread>

#include "solver/search/backend/backend.hpp"
#include "solver/search/backend/journal.hpp"
#include "solver/search/move/commit.hpp"
#include "solver/search/move/propose.hpp"

namespace waypost::search {

/// The proposals of one individual, numbered through all rounds, for the threads that share them.
/// Whoever finishes the last of a round commits it. So a thread that the system has put to sleep
/// holds up the others only if it is in the middle of a move.
struct Tickets {
  alignas(64) std::atomic<std::int64_t> next = 0;
  alignas(64) std::atomic<std::int64_t> finished = 0;
  alignas(64) std::atomic<std::int64_t> open = 0;  ///< The end of the current round, or -1.
};

inline void wait_a_moment(int& waits) {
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

}  // namespace waypost::search
