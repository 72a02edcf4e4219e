// The rules and costs that look across routes: shipments, locks, relations, prizes and balance.
#pragma once

#include <vector>

#include "solver/check/facts.hpp"
#include "waypost/check.hpp"

namespace waypost::replay {

/// Where each task is first visited.
class Seating {
 public:
  explicit Seating(const Facts& facts) : facts_(facts), seats_(facts.problem.tasks.size()) {}

  /// False if the task has a seat already.
  bool seat(int task, int vehicle, int position);
  bool is_served(int task) const { return seats_[task].vehicle >= 0; }

  /// These append what they find.
  void check_shipments(std::vector<Violation>& violations) const;
  void check_locks(std::vector<Violation>& violations) const;
  void check_relations(std::vector<Violation>& violations) const;

  /// In the problem's cost unit.
  Wide lost_prizes() const;

 private:
  struct Seat {
    int vehicle = -1;
    int position = 0;
  };

  void check_relation(int index, std::vector<Violation>& violations) const;
  Violation fault(Cause cause, int task, const std::string& what) const;

  const Facts& facts_;
  std::vector<Seat> seats_;
};

/// In search units. `measures` has balance_measure() of each route.
Wide balance_cost(const Problem& problem, const std::vector<Wide>& measures);

}  // namespace waypost::replay
