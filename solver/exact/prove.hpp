// Proving the optimum when that is cheaper than searching for it.
#pragma once

#include <optional>

#include "solver/view/compact.hpp"
#include "waypost/exact.hpp"

namespace waypost {

/// Whether several runs can share the method's work, by ExactOptions::parts.
inline bool has_parts(ExactMethod method) {
  return method == ExactMethod::permutations || method == ExactMethod::branch;
}

/// The optimum, checked, if its proof counts as less than `seconds` of one CPU thread. The count
/// depends on the problem alone, so all hardware decides alike. Giving up on a large problem takes
/// no time; on one near the limit it usually takes a small part of `seconds`, and at worst about
/// all of them. After the deadline or a stop, the result is nothing, or a plan that is not
/// `optimal`.
std::optional<Solution> prove_within(const CompactProblem& compact, double seconds,
                                     const SolveOptions& options);

/// Proves, in shared launches, those of the valid problems that are small enough for that and that
/// it has time for. The solutions of the others are empty, and not `optimal`.
std::vector<Solution> prove_small(std::span<const Problem> problems, const ExactOptions& options);

}  // namespace waypost
