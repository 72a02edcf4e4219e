// The parts of solve() that batches, Solver and the front ends use.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "solver/support/cutoff.hpp"
#include "waypost/solve.hpp"

namespace waypost {

class CompactProblem;
struct TypedRoute;
namespace search {
class Campaign;
}

/// solve() for a problem that has passed validate(), as all have that a reader returns.
Solution solve_valid(const Problem& problem, const SolveOptions& options);

/// The deadline, or a stop.
inline Cutoff cutoff_of(const SolveOptions& options) {
  return {options.deadline.value_or(Cutoff{}.deadline), options.stop};
}

/// When to give up work around a search, `grace` seconds after the deadline. A small problem's is
/// done in a moment, and never given up.
Cutoff patience(const Problem& problem, const SolveOptions& options, double grace);

/// The result of the campaign that `run` prepares and runs. If that throws CutShort at the cutoff
/// that it is given, the result is `start`, or a sweep.
Solution search_in_time(const CompactProblem& compact, const std::vector<TypedRoute>& start,
                        const SolveOptions& options,
                        const std::function<const search::Campaign&(const Cutoff&)>& run);

/// Keeps a batch on time. Once there is only time to give each problem that is left its `steps` or
/// a sweep, they get that, and after the deadline no sweep either.
class Haste {
 public:
  /// `tasks` are those of all the problems that are to come.
  Haste(const SolveOptions& options, std::int64_t tasks);

  /// Nothing while there is time to solve the problem. Call it once for each, from any of `threads`
  /// threads.
  std::optional<Solution> plan_for(const Problem& problem, int threads);

 private:
  const SolveOptions& options_;
  Cutoff end_;
  std::atomic<std::int64_t> tasks_left_;
};

}  // namespace waypost
