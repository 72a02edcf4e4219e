// The linear program of serving each task once with fractions of known routes. A cut says that a
// set of tasks is entered at least as often as its load needs vehicles.
#pragma once

#include "solver/exact/branch/routes/relaxation.hpp"
#include "solver/exact/branch/routes/simplex.hpp"

namespace waypost::exact {

class Master {
 public:
  explicit Master(const Relaxation& problem);

  void add(Visits route);
  Duals solve();
  /// A route helps only if its reduced cost is below this.
  double per_route() const;

  /// Adds cuts that the last solution breaks. False if it finds none, or not all tasks are wanted.
  bool add_cuts();

 private:
  struct Cut {
    TaskSet set;
    int entries;
  };

  Simplex program() const;
  void add_to(Simplex& program, const Visits& route) const;
  /// How much of a vehicle goes between each two stops, in both directions together.
  std::vector<double> flows() const;
  std::vector<Cut> broken_cuts() const;
  int row_of_cut(std::size_t cut) const { return problem_.tasks + 2 + static_cast<int>(cut); }

  const Relaxation& problem_;
  std::vector<Visits> routes_;
  std::vector<Cut> cuts_;
  Simplex program_;  ///< Its rows: the tasks, the fewest routes, the most routes, and the cuts.
};

}  // namespace waypost::exact
