// The rules that one route must keep, whatever the other routes do.
#pragma once

#include <string>
#include <vector>

#include "solver/check/itinerary.hpp"

namespace waypost::replay {

/// "job", "pickup" or "delivery".
std::string_view name_of(TaskKind kind);

/// "job 17".
std::string name_of(const Task& task);

/// A time, distance or cost, for a message.
std::string in_file_units(const Problem& problem, double value);

/// Puts the names of the vehicle and the task, where they are not -1, before `what`.
Violation violation(const Problem& problem, Cause cause, int vehicle, int task,
                    const std::string& what);

/// The jobs of the first trip whose delivery the vehicle had nowhere to load.
std::vector<const Task*> not_loaded(const Itinerary& itinerary);

/// Appends what the route breaks of roads, skills, loads, limits, windows, breaks and timing.
void check_route(const Itinerary& itinerary, std::vector<Violation>& violations);

}  // namespace waypost::replay
