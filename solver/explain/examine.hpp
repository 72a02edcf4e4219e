// explain(), without a copy of one reason for each of what may be millions of tasks.
#pragma once

#include "waypost/explain.hpp"

namespace waypost::reasons {

/// The reasons of explain() up to the first task that there is no time for.
std::vector<Reason> examine(const Problem& problem, const Plan& plan,
                            const ExplainOptions& options);

/// The reason of every later one, but for its `task`.
const Reason& unexamined();

}  // namespace waypost::reasons
