// Choosing and running an exact method for a problem that uses dispatch rules.
#pragma once

#include <optional>

#include "solver/exact/meter.hpp"
#include "solver/view/compact.hpp"
#include "waypost/exact.hpp"

namespace waypost::exact {

/// As solve_exact, for a valid problem.
Solution prove_dispatch(const CompactProblem& compact, const ExactOptions& options);

/// The optimum, if its proof stays within `limit` and ends before the deadline.
std::optional<Solution> prove_dispatch_within(const CompactProblem& compact, const Effort& limit,
                                              const SolveOptions& options);

}  // namespace waypost::exact
