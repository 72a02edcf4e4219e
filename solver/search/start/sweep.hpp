// A plan in about the time that it takes to check one, for a deadline that leaves no more.
#pragma once

#include <vector>

#include "solver/support/cutoff.hpp"
#include "solver/view/compact.hpp"

namespace waypost::search {

/// Fills one vehicle after another with jobs in their order, which is spatial. Each route is
/// feasible, but locks and relations are not looked at. At the cutoff, the rest is left out.
std::vector<TypedRoute> sweep_plan(const ProblemView& problem, const Cutoff& cutoff);

}  // namespace waypost::search
