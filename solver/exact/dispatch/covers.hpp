// The best way for the vehicles to share each set of tasks, if balance were free.
#pragma once

#include <vector>

#include "solver/exact/dispatch/dispatch.hpp"

namespace waypost::exact {

/// The type of each vehicle that a plan could use.
std::vector<int> fleet_of(const ProblemView& view);

/// Passes small amounts of work on to a meter, in lumps.
class Tab {
 public:
  explicit Tab(Meter& meter) : meter_(meter) {}

  /// True if the meter was told. Throws Halt.
  bool spend(double work) {
    constexpr double kWorkPerPoll = 1e6;
    if ((unreported_ += work) < kWorkPerPoll) return false;
    meter_.charge(unreported_);
    meter_.advance(unreported_);
    unreported_ = 0;
    return true;
  }

 private:
  Meter& meter_;
  double unreported_ = 0;
};

inline constexpr double kCoverStepWork = 3;

class Covers {
 public:
  /// `routes` are those of best_routes().
  Covers(const TermTables& tables, std::vector<Option> routes, Meter& meter);

  const std::vector<int>& fleet() const { return fleet_; }
  const Option& route(std::size_t vehicle, TaskSet set) const {
    return routes_[at(fleet_[vehicle], set)];
  }

  /// Of serving exactly `set`, with `share` going to `vehicle` and the rest to those after it.
  Score cover(std::size_t vehicle, TaskSet set, TaskSet share) const {
    const Score& others = covers_[at(vehicle + 1, set ^ share)];
    if (share == 0) return others;
    const Worth& worth = route(vehicle, share).worth;
    const bool allowed =
        others.loss == 0 && worth.exists() && (rivals_[share] & (set ^ share)) == 0;
    return allowed ? others + worth.score : Score{kImpossible};
  }

  /// Of the best plan that serves exactly these.
  Score total(TaskSet served) const {
    return covers_[served] + tables_.terms().lost(first_tasks(tasks_) ^ served);
  }

  Routes best_plan() const;

 private:
  std::size_t at(std::size_t owner, TaskSet set) const { return owner << tasks_ | set; }

  const TermTables& tables_;
  int tasks_;
  std::vector<int> fleet_;
  std::vector<Option> routes_;   ///< By type, then set.
  std::vector<TaskSet> rivals_;  ///< By set.
  std::vector<Score> covers_;    ///< By vehicle, then set.
};

/// The best plan with its balance priced. Throws Halt.
Routes best_balanced_plan(const TermTables& tables, const Tails& tails, const Covers& covers,
                          Meter& meter);

}  // namespace waypost::exact
