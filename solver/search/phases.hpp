// The phases of a search, in the order in which they run.
#pragma once

#include "solver/search/campaign.hpp"

namespace waypost::search {

/// Works on what ranks above cost: placing the last few tasks, then doing with fewer vehicles.
/// It returns at once when there is nothing of the kind to gain. It may return other plans to
/// go on from.
std::vector<Individual> squeeze(Campaign& campaign);

/// Cools a population over the rest of the budget. It begins as the best plan and `others`.
void anneal(Campaign& campaign, std::vector<Individual> others);

}  // namespace waypost::search
