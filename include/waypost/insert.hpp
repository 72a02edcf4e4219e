// Adding tasks to a plan without reordering it.
#pragma once

#include <memory>
#include <vector>

#include "waypost/errors.hpp"
#include "waypost/plan.hpp"
#include "waypost/problem.hpp"

namespace waypost {

struct Insertion {
  /// Into Problem::tasks: the job, or the shipment's pickup. For a task that is not yet in the
  /// problem, it is the index that Inserter::add() would give it.
  int task = 0;
  int vehicle = 0;             ///< Into Problem::vehicles.
  int position = 0;            ///< The task's index in the new route.
  int delivery_position = -1;  ///< The same for a shipment's delivery.
  /// What the plan's cost rises by, in the file's units and before any rounding. It includes the
  /// fixed cost of a vehicle that was unused, less any prize, and may be negative.
  double cost = 0;
  /// All those of the new route. If it is empty, any that the route has stay where they are.
  std::vector<ReloadStop> reloads;

  bool operator==(const Insertion&) const = default;
};

/// A problem and a feasible plan, which grow together. One thread at a time may use it. Every
/// member throws InputError for a bad argument, and then changes nothing.
class Inserter {
 public:
  Inserter(Problem problem, const Plan& plan);
  Inserter(Inserter&&) noexcept;
  Inserter& operator=(Inserter&&) noexcept;
  ~Inserter();

  /// For each vehicle that can take the new job or shipment, its cheapest feasible insertion; the
  /// best first. Of unused vehicles that are alike, only the first is listed. The places must be in
  /// the matrices. The problem and the plan stay as they are.
  std::vector<Insertion> cheapest(const Task& job);
  std::vector<Insertion> cheapest(const Task& pickup, const Task& delivery);
  /// The same for an unassigned task of the problem. Either end stands for its shipment.
  std::vector<Insertion> cheapest(int task);

  /// Appends to the problem's tasks, unassigned, and returns the index of the first.
  int add(const Task& job);
  int add(const Task& pickup, const Task& delivery);

  /// Changes the plan, if it then is still feasible.
  void apply(const Insertion& insertion);

  const Problem& problem() const;
  const Plan& plan() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace waypost
