// Which searches of a batch share launches, and how many of them at a time.
#pragma once

#include <span>

#include "waypost/solve.hpp"

namespace waypost::search {

/// False for one that is too large, a plain tour, or under dispatch rules.
bool can_share_launches(const Problem& problem);

/// Whether shared launches are the best place for problems with so many tasks each.
bool sharing_repays(std::span<const int> sizes, const SolveOptions& options);

/// How many to have under way at once on so many GPUs. `sizes` is in falling order.
int searches_at_once(std::span<const int> sizes, int gpus);

}  // namespace waypost::search
