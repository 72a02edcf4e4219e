#include "apps/support/roads.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "apps/support/process.hpp"
#include "instances/input.hpp"
#include "instances/roads/fetch.hpp"
#include "instances/roads/polyline.hpp"
#include "instances/roads/straight_line.hpp"
#include "instances/text/lines.hpp"
#include "solver/model/validate.hpp"

namespace waypost::app {
namespace {

/// Each has matrices of its own, and a name costs a problem next to nothing.
constexpr int kMaxRoutedProfiles = 16;
/// A request's timer counts whole milliseconds, and may run out just before the deadline.
constexpr double kTimerSlack = 0.005;

std::string text_of(Point point) {
  return '[' + number_text(point.x) + ", " + number_text(point.y) + ']';
}

/// Each place's coordinates, as they are first given. A place that nothing uses has none.
std::vector<std::optional<Point>> points_of(const Problem& problem) {
  if (problem.first_node) throw InputError("road data needs JSON input, with coordinates");
  int size = place_count(problem);
  for (const Profile& profile : problem.profiles) {
    size = std::max({size, profile.durations.size(), profile.costs.size()});
  }
  std::vector<std::optional<Point>> points(size);
  const auto add = [&](const Location& location, const auto& path) {
    const auto point = location.coordinates;
    if (!point) throw InputError(path() + ": has no coordinates, which road data needs");
    if (!(std::abs(point->x) <= 180 && std::abs(point->y) <= 90)) {
      throw InputError(path() + ": " + text_of(*point) + " is not [longitude, latitude]");
    }
    if (!points[location.place]) points[location.place] = point;
  };
  for (std::size_t i = 0; i < problem.vehicles.size(); ++i) {
    const Vehicle& vehicle = problem.vehicles[i];
    const auto path = [&] { return "vehicles[" + std::to_string(i) + "]"; };
    if (vehicle.start) add(*vehicle.start, [&] { return path() + ".start"; });
    if (vehicle.end) add(*vehicle.end, [&] { return path() + ".end"; });
    for (std::size_t k = 0; k < vehicle.reloads.size(); ++k) {
      add(vehicle.reloads[k].location,
          [&] { return path() + ".reloads[" + std::to_string(k) + "]"; });
    }
  }
  for (std::size_t i = 0; i < problem.tasks.size(); ++i) {
    add(problem.tasks[i].location, [&] { return task_path(problem, i); });
  }
  return points;
}

Router router_for(const Roads& roads, const std::string& profile) {
  auto found = roads.urls.find(profile);
  if (found == roads.urls.end()) found = roads.urls.find("");
  if (found == roads.urls.end()) throw InputError("Invalid profile: " + profile + ".");
  // The name comes from the problem and becomes part of a URL's path.
  const bool is_plain = std::ranges::all_of(profile, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  });
  if (!is_plain) {
    throw InputError("profile " + quote(profile) +
                     ": a router takes letters, digits, - and _ only");
  }
  std::string url = found->second;
  while (url.ends_with('/')) url.pop_back();
  const char* key = std::getenv("WAYPOST_ROUTER_KEY");
  return {roads.router, url, profile, std::string(trim(key != nullptr ? key : ""))};
}

/// Names the tasks that no vehicle of the profile can get to, or back from.
void warn_of_unreachable(const Problem& problem, int profile, std::vector<std::string>& warnings) {
  constexpr int kAnywhere = -1;
  std::set<std::pair<int, int>> ends;
  for (const Vehicle& vehicle : problem.vehicles) {
    if (vehicle.profile != profile) continue;
    ends.emplace(vehicle.start ? vehicle.start->place : kAnywhere,
                 vehicle.end ? vehicle.end->place : kAnywhere);
  }
  const auto has_road = [&](int from, int to) {
    return from == kAnywhere || to == kAnywhere ||
           problem.profiles[profile].durations(from, to) != kNoRoad;
  };
  for (std::size_t i = 0; i < problem.tasks.size(); ++i) {
    const Location& at = problem.tasks[i].location;
    const bool reached = std::ranges::any_of(ends, [&](const auto& pair) {
      return has_road(pair.first, at.place) && has_road(at.place, pair.second);
    });
    if (reached || warnings.size() > kMaxWarnings) continue;
    add_warning(warnings, task_path(problem, i) + ": no road of profile " +
                              problem.profiles[profile].name + " joins " +
                              text_of(at.coordinates.value_or(Point{})) +
                              " to any vehicle's start and end");
  }
}

/// Two at the least, as routers want.
std::vector<Point> stops_of(const Problem& problem, const ScheduledRoute& route) {
  std::vector<Point> stops{route.start.coordinates.value_or(Point{})};
  const auto add = [&](const Location& location) {
    const Point point = location.coordinates.value_or(Point{});
    if (point != stops.back()) stops.push_back(point);
  };
  for (const ScheduledStep& step : route.steps) {
    if (step.kind == VehicleStep::Kind::task) add(problem.tasks[step.index].location);
    if (step.kind == VehicleStep::Kind::reload) {
      add(problem.vehicles[route.vehicle].reloads[step.index].location);
    }
  }
  add(route.end);
  if (stops.size() == 1) stops.push_back(stops[0]);
  return stops;
}

Patience patience_for(const Roads& roads, const std::stop_token& stop,
                      std::optional<Clock::time_point> deadline) {
  if (deadline) deadline = std::max(*deadline, after(Clock::now(), roads.grace));
  return {roads.timeout, deadline, stop};
}

void fetch_geometry(const Roads& roads, const Patience& patience, const Problem& problem,
                    Schedule& schedule) {
  std::vector<Journey> journeys;
  journeys.reserve(schedule.routes.size());
  for (const ScheduledRoute& route : schedule.routes) {
    const Profile& profile = problem.profiles[problem.vehicles[route.vehicle].profile];
    journeys.push_back({router_for(roads, profile.name), stops_of(problem, route)});
  }
  std::vector<std::string> shapes = fetch_shapes(journeys, patience);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    schedule.routes[i].geometry = std::move(shapes[i]);
  }
}

}  // namespace

void add_router(Roads& roads, const std::string& argument) {
  const std::size_t equals = std::min(argument.find('='), argument.size());
  const std::size_t colon = std::min(argument.find(':'), equals);
  const std::string url = argument.substr(std::min(equals + 1, argument.size()));
  if (!url.starts_with("http://") && !url.starts_with("https://")) {
    throw InputError("--router: expected KIND=URL, such as osrm=http://localhost:5000");
  }
  if (url.find_first_of("?# ") != std::string::npos) {
    throw InputError("--router: the URL must end with its path, and have no query or space");
  }
  const std::string kind = argument.substr(0, colon);
  Protocol::of(kind);
  if (!roads.router.empty() && roads.router != kind) {
    throw InputError("--router: all routers must be of one kind");
  }
  roads.router = kind;
  roads.urls[colon < equals ? argument.substr(colon + 1, equals - colon - 1) : ""] = url;
}

void fill_matrices(const Roads& roads, bool geometry, const std::stop_token& stop, Problem& problem,
                   std::vector<std::string>& warnings, std::optional<Clock::time_point> deadline) {
  if (!geometry && !lacks_matrices(problem)) return;
  if (roads.router.empty() && !roads.straight_line) {
    throw InputError(
        std::string(geometry ? "geometry needs road data" : "the input lacks matrices") +
        ": give --router KIND=URL, or --straight-line KMH for estimates");
  }
  const std::vector<std::optional<Point>> points = points_of(problem);
  const bool with_distances = geometry || uses_distances(problem);
  const Patience patience = patience_for(roads, stop, deadline);

  Profile found;
  for (int index = 0; index < problem.profiles.size(); ++index) {
    Profile& profile = problem.profiles[index];
    if (geometry && !roads.straight_line) router_for(roads, profile.name);  // Fail before solving.
    const bool lacks_durations = profile.durations.empty();
    if (!lacks_durations && !(with_distances && profile.distances.empty())) continue;
    if (roads.straight_line) {
      if (found.durations.empty()) {
        found = straight_line_matrices(points, *roads.straight_line, with_distances);
      }
    } else if (points.size() > kMaxMatrixSize || problem.profiles.size() > kMaxRoutedProfiles) {
      throw InputError("a router is asked for at most " + std::to_string(kMaxMatrixSize) +
                       " places and " + std::to_string(kMaxRoutedProfiles) + " profiles");
    } else {
      found = fetch_matrices(router_for(roads, profile.name), patience, points, with_distances);
    }
    if (profile.distances.empty()) profile.distances = found.distances;
    if (!lacks_durations) continue;
    profile.durations = found.durations;
    warn_of_unreachable(problem, index, warnings);
  }
  validate_matrices(problem);
}

void fill_geometry(const Roads& roads, const std::stop_token& stop, const Problem& problem,
                   Schedule& schedule, std::vector<std::string>& warnings,
                   std::optional<Clock::time_point> deadline) {
  if (!roads.straight_line) {
    const Patience patience = patience_for(roads, stop, deadline);
    try {
      return fetch_geometry(roads, patience, problem, schedule);
    } catch (const RoutingError&) {
      if (!patience.deadline || after(Clock::now(), kTimerSlack) < *patience.deadline) throw;
      add_warning(
          warnings,
          "the time limit came before the router's geometry: routes are drawn as straight lines");
    }
  }
  for (ScheduledRoute& route : schedule.routes) {
    route.geometry = encode_polyline(stops_of(problem, route));
  }
}

}  // namespace waypost::app
