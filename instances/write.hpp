// Writing a problem to a file.
#pragma once

#include <iosfwd>

#include "waypost/problem.hpp"

namespace waypost {

/// VROOM's JSON, which reads back as the same tasks, vehicles and matrices. Jobs come before
/// shipments. JSON has no units, so numbers are written as Units::scale left them. A problem with
/// no matrices is written with coordinates alone, for a router to complete.
/// Throws InputError, before writing, when the matrices are too large to read back.
void write_json(const Problem& problem, std::ostream& out);

/// Throws InputError, before writing, for a problem that VRPLIB cannot hold. It holds every
/// generated kind but `mixed` and `dispatch`.
void write_vrplib(const Problem& problem, std::ostream& out);

}  // namespace waypost
