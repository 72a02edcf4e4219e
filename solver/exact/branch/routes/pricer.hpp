// Finds the routes of least reduced cost, backwards from the depot and in order of load. They are
// ng-routes, which may return to a task once they have left its neighbourhood (Baldacci, Mingozzi
// and Roberti, 2011).
#pragma once

#include <compare>

#include "solver/exact/branch/routes/relaxation.hpp"

namespace waypost::exact {

class Pricer {
 public:
  /// The end of a route, from `task` on.
  struct Label {
    std::int64_t load;
    std::int64_t price;  ///< Reduced, from leaving the task.
    int task;
    TaskSet memory;  ///< May not come directly before it.
    int next;        ///< Into labels(), or -1 for the depot.

    auto operator<=>(const Label&) const = default;
  };

  struct Priced {
    std::int64_t reduced_cost = kImpossible;
    Visits route;
  };

  explicit Pricer(const Relaxation& problem);

  /// Unless `thorough`, a cheaper label beats another whatever they remember, which is much faster
  /// and may miss the best. False if this run, or all together, need too many labels.
  bool run(const Duals& duals, bool thorough);

  /// A thorough run over the routes that pass `task`. `all` are the labels of a thorough run with
  /// the same duals. Only their prices can be used afterwards, not their routes.
  bool run_through(int task, const std::vector<Label>& all, const Duals& duals);

  const std::vector<Label>& labels() const { return labels_; }
  /// For each task, the best route that starts with it. `duals` are those of the last run.
  std::vector<Priced> best_routes(const Duals& duals) const;

 private:
  bool extend(const std::vector<Label>& ends, const Duals& duals);
  /// Of going to the label's task from `before`, and on to the end.
  std::int64_t price_from(int before, const Label& label, const Duals& duals) const;
  /// The label's place in `least_`: its task, then which of that one's neighbours it remembers.
  int slot(const Label& label) const;
  void keep(const Label& label);

  const Relaxation& problem_;
  std::vector<TaskSet> neighbours_;
  std::vector<Label> labels_;
  /// Of the labels so far that remember no more, none of which has more load.
  std::vector<std::int64_t> least_;
  bool thorough_ = false;
  std::int64_t tried_ = 0;
};

}  // namespace waypost::exact
