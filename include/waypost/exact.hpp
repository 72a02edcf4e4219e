// Proving the best plan of a small problem. docs/exact.md describes the methods and their reach.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "waypost/errors.hpp"
#include "waypost/solve.hpp"

namespace waypost {

enum class ExactMethod {
  automatic,     ///< Whichever is estimated to end first.
  permutations,  ///< Scores every order of the tasks.
  dp,            ///< The best route for each subset of the tasks, then the best partition.
  branch,        ///< Branch and bound, from the search's plan.
};

/// "auto", "permutations", "dp" or "branch".
std::string_view name_of(ExactMethod method);

struct ExactOptions {
  ExactMethod method = ExactMethod::automatic;
  /// The device, threads, deadline, stop token and progress callback apply to the whole run. The
  /// seed, iterations and effort apply to the search that supplies a first plan.
  SolveOptions solve;
  /// Without a deadline, work that is estimated to take longer than this is refused, and
  /// `branch` stops after this long.
  double max_seconds = 3600;
  /// Work that needs more memory is refused. The default is what the device has free.
  std::optional<double> max_bytes;
  /// `permutations` and `branch`, when asked for by name, search only this one of so many parts,
  /// and `optimal` and `lower_bound` then speak of that part. The best plan of all parts is the
  /// optimum, and the least of their bounds holds for it.
  int part = 0;
  int parts = 1;
  /// A feasible plan to beat, beside the search's. It is for one problem, not for several.
  std::optional<Plan> known;
};

/// The proof would take too long or need too much memory. The message gives both estimates.
struct OutOfReach : InputError {
  OutOfReach(const std::string& message, double estimated_seconds, double estimated_bytes)
      : InputError(message), seconds(estimated_seconds), bytes(estimated_bytes) {}

  double seconds;
  double bytes;
};

/// The best plan under the problem's objective, tie-breaks included. It has passed the checker.
/// A run that is stopped returns its best plan so far, not `optimal` and with a `lower_bound`.
/// Throws OutOfReach, InputError for a problem that is not valid, and DeviceError.
Solution solve_exact(const Problem& problem, const ExactOptions& options = {});

/// One solution for each problem. Under `automatic` and `dp`, the small ones share their launches.
std::vector<Solution> solve_exact(std::span<const Problem> problems,
                                  const ExactOptions& options = {});

}  // namespace waypost
