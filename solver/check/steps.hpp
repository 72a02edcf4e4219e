// Reading a vehicle's `steps` as a route.
#pragma once

#include <string>

#include "waypost/check.hpp"

namespace waypost::replay {

/// The tasks and reloads among the steps, in order.
Route route_of_steps(const Problem& problem, int vehicle);

/// The error for steps whose times cannot be met, with `why` as its cause.
StepsError infeasible_steps(const Problem& problem, int vehicle, const std::string& why);

}  // namespace waypost::replay
