#include "instances/picture/scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <numbers>

#include "instances/picture/scaling.hpp"
#include "instances/roads/polyline.hpp"
#include "solver/check/route_rules.hpp"
#include "solver/model/dispatch.hpp"
#include "solver/model/validate.hpp"

namespace waypost::picture {
namespace {

using Kind = VehicleStep::Kind;

std::vector<Location> locations_of(const Problem& problem) {
  std::vector<Location> locations;
  for_each_location(problem, [&](const Location& location) { locations.push_back(location); });
  return locations;
}

/// A point for each place, by the first vehicle's matrices.
std::vector<Point> lay_out(const Problem& problem, const std::vector<Location>& locations) {
  const Profile& profile = problem.profiles[problem.vehicles.front().profile];
  const Matrix& matrix = profile.distances.empty() ? profile.durations : profile.distances;
  if (matrix.points() != nullptr) return {matrix.points(), matrix.points() + matrix.size()};
  std::vector<int> places(locations.size());
  std::ranges::transform(locations, places.begin(), &Location::place);
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  const std::vector<Point> points = scale_to_plane(matrix, places);
  std::vector<Point> by_place(matrix.size());
  for (int index = 0; index < places.size(); ++index) by_place[places[index]] = points[index];
  return by_place;
}

}  // namespace

std::vector<Point> Trail::line() const {
  if (road.size() > 1) return road;
  std::vector<Point> points;
  for (const Mark& mark : marks) {
    if (mark.at) points.push_back(*mark.at);
  }
  return points;
}

Scene::Scene(const Problem& problem, const Report& report)
    : problem(problem),
      report(report),
      has_distances(uses_distances(problem)),
      used(problem),
      locks(locked_vehicles(problem)) {
  constexpr double kPolylineSteps = 1e5;
  choose_space();
  for (const ScheduledRoute& route : report.schedule.routes) {
    Trail trail{problem.vehicles[route.vehicle], route.totals, {}, {}};
    for (const ScheduledStep& step : route.steps) {
      const std::size_t first = trail.marks.size() * problem.dimensions;
      Mark& mark = trail.marks.emplace_back(mark_of(route, step));
      mark.step = &step;
      mark.load = std::span(route.loads).subspan(first, problem.dimensions);
    }
    if (space == Space::globe) trail.road = decode_polyline(route.geometry, kPolylineSteps);
    trails.push_back(std::move(trail));
  }
  for (const int task : report.schedule.unassigned) {
    unassigned.emplace_back(mark_of(task)).reason = reason_for(report, task);
  }
}

void Scene::choose_space() {
  const std::vector<Location> locations = locations_of(problem);
  double south = 90;
  double north = -90;
  bool on_globe = !problem.first_node;
  for (const Location& location : locations) {
    if (!location.coordinates) {
      space = Space::scaled;
      scaled_ = lay_out(problem, locations);
      origin_ = {};
      return;
    }
    origin_ = *location.coordinates;
    on_globe &= std::abs(origin_.x) <= 180 && std::abs(origin_.y) <= 90;
    south = std::min(south, origin_.y);
    north = std::max(north, origin_.y);
  }
  if (!on_globe) return;
  space = Space::globe;
  x_scale_ = std::cos((south + north) / 2 * std::numbers::pi / 180);
}

Point Scene::point_of(const Location& location) const {
  return space == Space::scaled ? scaled_[location.place] : location.coordinates.value_or(Point{});
}

Point Scene::flatten(Point point) const {
  constexpr double kFarthest = 1e30;
  const double east = std::clamp(point.x - origin_.x, -kFarthest, kFarthest);
  const double south = std::clamp(origin_.y - point.y, -kFarthest, kFarthest);
  return {space == Space::globe ? std::remainder(east, 360) * x_scale_ : east, south};
}

Mark Scene::mark_of(int task) const {
  const Task& own = problem.tasks[task];
  Mark mark{replay::name_of(own.kind), own.id, own.description, point_of(own.location),
            own.windows};
  mark.locked = !locks.empty() && locks[task] >= 0;
  return mark;
}

Mark Scene::mark_of(const ScheduledRoute& route, const ScheduledStep& step) const {
  if (step.kind == Kind::task) return mark_of(step.index);
  const Vehicle& vehicle = problem.vehicles[route.vehicle];
  if (step.kind == Kind::pause) {
    const Break& pause = vehicle.breaks[step.index];
    return {"break", pause.id, pause.description, std::nullopt, pause.windows};
  }
  if (step.kind == Kind::rest && vehicle.rest)
    return {"break", vehicle.rest->id, vehicle.rest->description};
  if (step.kind == Kind::reload) {
    const Reload& reload = vehicle.reloads[step.index];
    return {"reload", reload.id, reload.description, point_of(reload.location), reload.windows};
  }
  const Location& depot = step.kind == Kind::start ? route.start : route.end;
  Mark mark{.type = step.kind == Kind::start ? "start" : "end", .at = point_of(depot)};
  if (problem.first_node) mark.id = depot.place + *problem.first_node;
  if (vehicle.shift != TimeWindow{}) mark.windows = {&vehicle.shift, 1};
  return mark;
}

void Scene::describe(const Mark& mark, JsonStream& json) const {
  json.key("type").word(mark.type);
  if (!mark.description.empty()) json.key("description").text(mark.description);
  if (mark.locked) json.key("locked").boolean(true);
  if (mark.reason != nullptr) {
    json.key("reason_code").word(name_of(mark.reason->code));
    json.key("reason").text(mark.reason->text);
    json.key("proven").boolean(mark.reason->proven);
  }
  if (mark.step == nullptr) return;
  if (mark.step->lateness > 0) json.key("lateness").raw(quantity(mark.step->lateness));
  if (mark.step->ride_time) json.key("ride_time").raw(quantity(*mark.step->ride_time));
  json.key("arrival").raw(quantity(mark.step->arrival));
  json.key("waiting_time").raw(quantity(mark.step->waiting_time));
  json.key("setup").raw(quantity(mark.step->setup));
  json.key("service").raw(quantity(mark.step->service));
  json.key("load").open('[');
  for (const std::int64_t amount : mark.load) json.number(amount);
  json.close(']');
}

void Scene::describe(const Totals& totals, JsonStream& json) const {
  json.key("cost").raw(quantity(totals.cost));
  json.key("duration").raw(quantity(totals.duration));
  json.key("waiting_time").raw(quantity(totals.waiting_time));
  if (has_distances) json.key("distance").raw(quantity(totals.distance));
  if (used.soft_windows) json.key("lateness").raw(quantity(totals.lateness));
  if (used.timed) {
    json.key("span").raw(quantity(totals.span));
    json.key("overtime").raw(quantity(totals.overtime));
  }
  if (used.reloads) json.key("reloads").number(totals.reloads);
  if (used.moves) json.key("moved").number(totals.moved);
}

std::string_view name_of(Space space) {
  return space == Space::globe ? "globe" : space == Space::plane ? "plane" : "scaled";
}

std::string colour_of(int route) {
  // Hues a golden angle apart, leaving out the reds, which mean trouble.
  const double hue = 1 + 10 * std::fmod(0.6 + route * std::numbers::phi, 1.0);
  const double lightness = 0.42 + 0.07 * (route % 3);
  const auto channel = [&](double offset) {
    const double turn = std::fmod(offset + hue, 12.0);
    const double wave = std::clamp(std::min(turn - 3, 9 - turn), -1.0, 1.0);
    return static_cast<unsigned char>(255 * (lightness - 0.28 * wave));
  };
  std::array<char, 8> text{};
  std::snprintf(text.data(), text.size(), "#%02x%02x%02x", channel(0), channel(8), channel(4));
  return text.data();
}

std::string as_markup(std::string_view text) {
  std::string markup;
  markup.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const std::string_view three = text.substr(at, 3);
    if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
      markup.append("&#").append(std::to_string(letter)).append(";");
    } else if (three == "\xEF\xBF\xBE" || three == "\xEF\xBF\xBF") {
      at += 2;  // XML has no U+FFFE or U+FFFF, and no control characters.
    } else {
      markup += static_cast<unsigned char>(letter) < ' ' && letter != '\n' ? ' ' : letter;
    }
  }
  return markup;
}

}  // namespace waypost::picture
