#include <algorithm>
#include <cmath>
#include <limits>
#include <ostream>
#include <set>

#include "instances/picture/scene.hpp"

namespace waypost::picture {
namespace {

constexpr double kSide = 1000;
constexpr double kMargin = 24;
constexpr double kNarrowest = 480;  ///< Leaves room for the caption.

std::string rounded(double value) { return format_quantity(std::round(100 * value) / 100); }

std::string titled(const std::string& name, std::string_view description) {
  return "<title>" + name + (description.empty() ? "" : ": ") + as_markup(description) + "</title>";
}

std::string title_of(const Scene& scene, const Mark& mark) {
  std::string name = std::string(mark.type) + " " + std::to_string(mark.id.value_or(0));
  if (mark.locked) name += ", locked";
  if (mark.step != nullptr && mark.step->lateness > 0)
    name += ", late by " + scene.quantity(mark.step->lateness);
  std::string text(mark.description);
  if (mark.reason != nullptr) text.append(text.empty() ? "" : "\n").append(mark.reason->text);
  return titled(name, text);
}

class Drawing {
 public:
  Drawing(const Scene& scene, std::ostream& out) : scene_(scene), out_(out) {
    for (const Trail& trail : scene.trails) {
      for (const Point point : trail.road) include(point);
      for (const Mark& mark : trail.marks) include(mark.at);
    }
    for (const Mark& mark : scene.unassigned) include(mark.at);
    if (low_.x > high_.x) low_ = high_ = {};
    const double extent = std::max(high_.x - low_.x, high_.y - low_.y);
    scale_ = extent > 1e-30 ? kSide / extent : 1;
    radius_ = std::clamp(90 / std::sqrt(scene.problem.tasks.size() + 1.0), 0.5, 5.0);
  }

  void write() {
    const double width = std::max(kNarrowest, (high_.x - low_.x) * scale_) + 2 * kMargin;
    const double height = (high_.y - low_.y) * scale_ + 3 * kMargin;
    out_ << R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 )" << rounded(width) << ' '
         << rounded(height) << R"(" stroke-linejoin="round" stroke-width=")" << rounded(radius_ / 2)
         << "\">\n"
         << R"(<rect width="100%" height="100%" fill="#fff"/>)" << '\n';
    for (int index = 0; index < scene_.trails.size(); ++index) route(index);
    for (const Mark& mark : scene_.unassigned) {
      dot(mark, R"( fill="#fff" stroke="#d62828")", 1.4 * radius_);
    }
    depots();
    const Schedule& schedule = scene_.report.schedule;
    out_ << R"(<text font-family="sans-serif" font-size="14" x=")" << rounded(kMargin) << R"(" y=")"
         << rounded(height - kMargin / 2) << "\">Cost " << scene_.quantity(schedule.totals.cost)
         << ", routes " << std::to_string(schedule.routes.size()) << ", unassigned "
         << std::to_string(schedule.unassigned.size())
         << (scene_.space == Space::scaled ? "; laid out from the matrix" : "")
         << "</text>\n</svg>\n";
  }

 private:
  void include(std::optional<Point> point) {
    if (!point) return;
    const Point flat = scene_.flatten(*point);
    low_ = {std::min(low_.x, flat.x), std::min(low_.y, flat.y)};
    high_ = {std::max(high_.x, flat.x), std::max(high_.y, flat.y)};
  }

  Point place(Point point) const {
    const Point flat = scene_.flatten(point);
    return {kMargin + (flat.x - low_.x) * scale_, kMargin + (flat.y - low_.y) * scale_};
  }

  void dot(const Mark& mark, std::string_view style, double radius) {
    const Point at = place(mark.at.value_or(Point{}));
    out_ << "<circle cx=\"" << rounded(at.x) << "\" cy=\"" << rounded(at.y) << "\" r=\""
         << rounded(radius) << '"' << style << '>' << title_of(scene_, mark) << "</circle>\n";
  }

  void route(int index) {
    const Trail& trail = scene_.trails[index];
    out_ << "<g fill=\"" << colour_of(index) << "\">"
         << titled("vehicle " + std::to_string(trail.vehicle.id), trail.vehicle.description)
         << R"(<polyline fill="none" stroke=")" << colour_of(index) << "\" points=\"";
    for (const Point point : trail.line()) {
      out_ << rounded(place(point).x) << ',' << rounded(place(point).y) << ' ';
    }
    out_ << "\"/>\n";
    for (const Mark& mark : trail.marks) {
      if (mark.step->kind == VehicleStep::Kind::reload)
        dot(mark, R"( fill="#fff" stroke="#000")", 2 * radius_);
      if (mark.step->kind != VehicleStep::Kind::task) continue;
      dot(mark,
          mark.step->lateness > 0 ? R"( stroke="#e8590c")"
          : mark.locked           ? R"( stroke="#000")"
                                  : "",
          radius_);
    }
    out_ << "</g>\n";
  }

  void depots() {
    constexpr double kHalf = 6;
    std::set<std::pair<double, double>> drawn;
    for (const Trail& trail : scene_.trails) {
      for (const auto& point : {trail.vehicle.start ? trail.marks.front().at : std::nullopt,
                                trail.vehicle.end ? trail.marks.back().at : std::nullopt}) {
        if (!point || !drawn.emplace(point->x, point->y).second) continue;
        const Point at = place(*point);
        out_ << "<rect x=\"" << rounded(at.x - kHalf) << "\" y=\"" << rounded(at.y - kHalf)
             << "\" width=\"" << rounded(2 * kHalf) << "\" height=\"" << rounded(2 * kHalf)
             << R"(" stroke="#fff"><title>depot</title></rect>)" << '\n';
      }
    }
  }

  static constexpr double kFar = std::numeric_limits<double>::max();

  const Scene& scene_;
  std::ostream& out_;
  Point low_{kFar, kFar};
  Point high_{-kFar, -kFar};
  double scale_;
  double radius_;
};

}  // namespace

void write_svg(const Scene& scene, std::ostream& out) { Drawing(scene, out).write(); }

}  // namespace waypost::picture
