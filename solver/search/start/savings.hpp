// A first plan by Clarke and Wright's savings, for one kind of vehicle and no times.
#pragma once

#include "solver/search/population/individual.hpp"
#include "solver/search/tables/tables.hpp"

namespace waypost::search {

bool savings_apply(const Tables& tables);

/// Feasible and not yet scored. It leaves out the tasks for which the fleet has no room.
/// Throws CutShort.
Individual savings_plan(const Tables& tables, const Cutoff& cutoff);

}  // namespace waypost::search
