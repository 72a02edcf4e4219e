// What every kind of picture shows: the plan's stops, named and placed.
#pragma once

#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "instances/report/json_stream.hpp"
#include "instances/report/report.hpp"
#include "instances/report/rules_used.hpp"

namespace waypost::picture {

enum class Space {
  globe,   ///< Longitude and latitude.
  plane,   ///< The input's own coordinates.
  scaled,  ///< Made up from the matrix.
};

/// A step of a route, or an unassigned task.
struct Mark {
  std::string_view type;
  std::optional<Id> id = {};
  std::string_view description = {};
  std::optional<Point> at = {};  ///< A break has no place.
  std::span<const TimeWindow> windows = {};
  const ScheduledStep* step = nullptr;  ///< Null when unassigned.
  std::span<const std::int64_t> load = {};
  bool locked = false;
  const Reason* reason = nullptr;  ///< Why it is unassigned, if the report says.
};

struct Trail {
  const Vehicle& vehicle;
  const Totals& totals;
  std::vector<Mark> marks;
  std::vector<Point> road;  ///< The router's geometry, if there is any.

  /// The road, or else straight from stop to stop.
  std::vector<Point> line() const;
};

class Scene {
 public:
  Scene(const Problem& problem, const Report& report);

  /// Where a point goes on a flat drawing whose y axis points down.
  Point flatten(Point point) const;

  /// A time, distance or cost in the file's units.
  std::string quantity(double value) const { return format_quantity(value / problem.units.scale); }

  /// The keys that a mark has in both GeoJSON and the page, but for its id.
  void describe(const Mark& mark, JsonStream& json) const;
  void describe(const Totals& totals, JsonStream& json) const;

  const Problem& problem;
  const Report& report;
  const bool has_distances;
  const RulesUsed used;
  const std::vector<int> locks;  ///< See locked_vehicles().
  Space space = Space::plane;
  std::vector<Trail> trails;
  std::vector<Mark> unassigned;

 private:
  void choose_space();
  Point point_of(const Location& location) const;
  Mark mark_of(int task) const;
  Mark mark_of(const ScheduledRoute& route, const ScheduledStep& step) const;

  std::vector<Point> scaled_;  ///< By place.
  Point origin_;
  double x_scale_ = 1;
};

std::string_view name_of(Space space);

/// `#rrggbb`. Routes that follow each other differ widely.
std::string colour_of(int route);

/// The text, safe inside an element or a quoted attribute of HTML or XML.
std::string as_markup(std::string_view text);

void write_page(const Scene& scene, std::ostream& out);
void write_svg(const Scene& scene, std::ostream& out);
void write_geojson(const Scene& scene, std::ostream& out);
void write_csv(const Scene& scene, std::ostream& out);

}  // namespace waypost::picture
