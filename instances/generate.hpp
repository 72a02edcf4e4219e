// Making up problems of any size.
#pragma once

#include <cstdint>

#include "waypost/problem.hpp"

namespace waypost {

enum class ProblemKind {
  tsp,    ///< One vehicle, points in the plane.
  atsp,   ///< One vehicle, an asymmetric matrix.
  cvrp,   ///< An ample fleet with one capacity.
  vrptw,  ///< The same with service times and one window a job.
  pdptw,  ///< Shipments with windows.
  fleet,  ///< Several depots, and a limited fleet of several capacities and costs.
  mixed,  ///< A random combination of VROOM's features. Tasks may be impossible to serve.
  /// `mixed`, and a random combination of the rules of docs/dispatch.md. Its `steps` may be
  /// infeasible.
  dispatch,
};

struct GenerateOptions {
  ProblemKind kind = ProblemKind::cvrp;
  int size = 100;  ///< Tasks. For pdptw, an odd number is rounded up.
  std::uint64_t seed = 1;
  /// For `mixed` and `dispatch`: make some legs of the stored matrices kNoRoad, which VROOM does
  /// not accept.
  bool closed_roads = false;
};

/// The same options give the same valid problem on every machine. Matrices are computed from
/// points, except for `atsp`, and for `mixed` up to 2,000 places, where they are asymmetric and not
/// metric. Throws InputError for a size that is out of range.
Problem generate(const GenerateOptions& options);

}  // namespace waypost
