// Where road data comes from when the input has coordinates but lacks matrices.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "waypost/problem.hpp"
#include "waypost/schedule.hpp"

namespace waypost::app {

/// The operator's choice. Nothing in a problem or a request ever changes it.
struct Roads {
  std::string router;                       ///< "osrm", "valhalla" or "ors". Empty for none.
  std::map<std::string, std::string> urls;  ///< By profile. The empty name serves all the others.
  std::optional<double> straight_line;      ///< A speed in km/h, in place of a router.
  double timeout = 30;                      ///< Seconds for one request and its retries.
  /// A time limit leaves the router at least this many seconds.
  double grace = 10;
};

/// Takes "KIND=URL" or "KIND:PROFILE=URL". Throws InputError.
void add_router(Roads& roads, const std::string& argument);

/// Fills the matrices that the problem lacks, and the distances too if `geometry` will be asked
/// for. Does nothing when none is lacking. Throws InputError or RoutingError.
void fill_matrices(const Roads& roads, bool geometry, const std::stop_token& stop, Problem& problem,
                   std::vector<std::string>& warnings,
                   std::optional<std::chrono::steady_clock::time_point> deadline = {});

/// Sets ScheduledRoute::geometry on every route: to straight lines, with a warning, if the router
/// is not done by the deadline. Throws InputError or RoutingError.
void fill_geometry(const Roads& roads, const std::stop_token& stop, const Problem& problem,
                   Schedule& schedule, std::vector<std::string>& warnings,
                   std::optional<std::chrono::steady_clock::time_point> deadline = {});

}  // namespace waypost::app
