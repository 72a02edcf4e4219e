// The conditions on a Problem that all code after the readers relies on.
#pragma once

#include <cstdint>
#include <string>

#include "waypost/problem.hpp"

namespace waypost {

/// One drivable leg, one task and one fixed cost each cost less than this, in 1/360000 units.
inline constexpr std::int64_t kMaxSingleCost = std::int64_t{1} << 52;

/// Throws InputError unless the problem is what problem.hpp says, and besides:
/// - every matrix has the same size, and the profiles all have distances or none has;
/// - single costs are below kMaxSingleCost, and a task's setup plus service is below 2^32;
/// - each vehicle's breaks fit in its shift, and no task is in `steps` twice;
/// - it has none of the errors, and keeps the limits, of docs/dispatch.md.
void validate(const Problem& problem);

/// The part of validate() that does not look at the matrices.
void validate_without_matrices(const Problem& problem);

/// The rest of it, for a problem that has passed that part.
void validate_matrices(const Problem& problem);

/// Whether a vehicle or the balance limits or pays for distance, or some profile has distances.
bool uses_distances(const Problem& problem);

/// Whether a profile has no durations, or no distances although they are used.
bool lacks_matrices(const Problem& problem);

/// The task's path in VROOM's JSON, or its node in a text format. It takes linear time.
std::string task_path(const Problem& problem, std::size_t index);

/// One more than the highest place of a task, a vehicle or a reload.
int place_count(const Problem& problem);

}  // namespace waypost
