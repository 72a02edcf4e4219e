// What the checker needs to know of a whole problem, so that a route takes no look at the rest.
#pragma once

#include <map>
#include <vector>

#include "waypost/problem.hpp"

namespace waypost::replay {

/// Built in linear time. It stays true while limits, windows and prizes change their values.
class Facts {
 public:
  explicit Facts(const Problem& problem);

  /// The vehicle that the task is locked to, or -1.
  int owner(int task) const { return task < owners_.size() ? owners_[task] : -1; }
  /// A locked task's prize is ignored.
  bool is_optional(int task) const { return problem.tasks[task].prize && owner(task) < 0; }
  /// What it costs for `vehicle` to take the task out of another's steps.
  std::int64_t move_cost(int task, int vehicle) const;
  /// The vehicle's initial load and its goods on board.
  Amounts already_aboard(int vehicle) const;
  /// Whether the vehicle's routes get their cheapest timing, rather than the usual times.
  bool is_timed(const Vehicle& vehicle) const;

  const Problem& problem;
  /// There is a window or a break anywhere. VROOM then rounds costs and driving times differently.
  const bool has_windows;

 private:
  bool every_vehicle_is_timed_;
  std::vector<int> owners_;
  std::vector<int> homes_;  ///< By task: a vehicle that charges for losing it, or -1. May be empty.
  std::map<int, Amounts> on_board_;
};

}  // namespace waypost::replay
