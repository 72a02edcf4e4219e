// The exchanges between the ranks that work on one problem.
#pragma once

#include <functional>
#include <optional>

#include "solver/cluster/cluster.hpp"
#include "solver/embed/elites.hpp"
#include "waypost/solve.hpp"

namespace waypost {

/// Ranks meet at set shares of their budgets. One that has finished keeps coming until all have,
/// so they need not agree on how often they meet.
class Meetings {
 public:
  /// `on_better` is called with each new best plan of all ranks. Throws InputError unless all ranks
  /// give the same `fingerprint` and have the same matrices. Ranks that share the problem give
  /// none.
  Meetings(Cluster& cluster, const Problem& problem, const SolveOptions& options,
           std::optional<std::size_t> fingerprint, std::function<void(const Plan&)> on_better);

  int rank() const { return cluster_.rank(); }
  int size() const { return cluster_.size(); }

  /// Whether a rank that has spent this share of its budget should meet the others.
  bool due(double done) const { return held_ + 1 < planned_ && done * planned_ >= held_ + 1; }

  /// Attends the meetings that are due.
  void attend(double done, const Plan& best);

  /// Waits until every rank has called it as often, or has finished. Returns their plans, by rank.
  std::vector<Plan> gather(const Plan& own);

  /// These options, with the meetings held from the progress callback.
  SolveOptions attended(SolveOptions options);

  /// The best plan of all ranks, with the moves of all. It is optimal if each rank's was, and
  /// otherwise has the least of their bounds.
  Solution conclude(const Solution& own);

 private:
  struct Word;
  std::vector<Word> meet(const Word& own);
  /// Meets until every rank has reached the stage of `own`.
  std::vector<Word> wait_for_all(const Word& own);

  Cluster& cluster_;
  std::function<void(const Plan&)> on_better_;
  Elites best_;
  int planned_ = 0;
  int held_ = 0;
  int gathered_ = 0;
};

}  // namespace waypost
