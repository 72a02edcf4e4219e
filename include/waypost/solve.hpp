// Finding a good plan.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "waypost/device.hpp"
#include "waypost/plan.hpp"
#include "waypost/problem.hpp"

namespace waypost {

struct Progress {
  double done = 0;         ///< The share of the budget that is spent, from 0 to 1.
  std::int64_t moves = 0;  ///< Proposed so far.
  double cost = 0;         ///< Of the best plan, in the file's units, before any rounding.
  int routes = 0;
  int unassigned = 0;
  /// Builds the best plan so far. Valid during the callback only.
  std::function<Plan()> plan;
};

struct SolveOptions {
  /// When to return. Without `iterations` or `effort`, the search uses all the time until then.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  /// How many moves to propose. With the same seed, the plan is then the same on every device and
  /// thread count, unless the deadline comes first.
  std::optional<std::int64_t> iterations;
  /// Stop after this multiple of the budget that suits the problem; the deadline is then only a
  /// ceiling. It is 1 when no limit at all is given.
  std::optional<double> effort;
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0 means one for each core that the process may use.
  Device device = Device::automatic;
  /// Prove the optimum instead of searching, whenever that is the cheaper of the two.
  bool prove_when_cheaper = true;
  /// Ends the run early, with the best plan so far.
  std::stop_token stop;
  /// Called on the solving thread, between generations.
  std::function<void(const Progress&)> on_progress;
  /// The GPUs to work on, by CUDA's numbers, whatever `device` says. With none, it is the thread's
  /// current one. docs/clusters.md says how several share the work.
  std::vector<int> gpus;
  /// Repair `steps` that cannot be driven, instead of refusing them. A problem that uses a rule of
  /// docs/dispatch.md is always repaired.
  bool repair = false;
};

/// A task that had to leave a vehicle's `steps`, because they could not be driven as given.
struct Repair {
  int task = 0;          ///< Into Problem::tasks.
  int vehicle = 0;       ///< Into Problem::vehicles: whose steps it left.
  int new_vehicle = -1;  ///< Which serves it in the solution, or -1 if none does.
  std::string text;      ///< What was wrong: "vehicle 3, job 17: arrives at 950, after ..."
};

struct Solution {
  Plan plan;
  Device device = Device::cpu;  ///< What ran: never `automatic`.
  std::string device_note;      ///< The card's name, or why the CPU ran.
  std::int64_t moves = 0;       ///< Proposed by the search.
  double search_seconds = 0;    ///< Spent on those moves.
  bool optimal = false;         ///< Proven.
  std::string method = "search";
  /// From an exact method that was stopped: the optimum costs at least this, in the file's units.
  std::optional<double> lower_bound;
  std::vector<Repair> repairs;
};

/// Searches from the vehicles' `steps`, if they have any: see SolveOptions::repair. The plan has
/// passed the checker. Throws InputError for a problem that is not valid, and DeviceError when
/// Device::gpu was asked for and there is none.
Solution solve(const Problem& problem, const SolveOptions& options = {});

}  // namespace waypost
