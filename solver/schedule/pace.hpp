// What has to be kept of a time limit for the work that follows a search.
#pragma once

#include "waypost/problem.hpp"

namespace waypost {

/// About what checking a whole plan takes, and what scheduling it takes again.
double seconds_to_replay(const Problem& problem);

}  // namespace waypost
