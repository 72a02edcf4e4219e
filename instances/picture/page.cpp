// The page is the files in page/, around the plan as JSON. Its scripts do all the drawing.
#include <ostream>
#include <sstream>

#include "instances/picture/scene.hpp"
#include "page_text.hpp"
#include "solver/check/route_rules.hpp"

namespace waypost::picture {
namespace {

/// Ids go as text, because JavaScript's numbers hold only 53 bits.
class PageData {
 public:
  PageData(const Scene& scene, std::ostream& out) : scene_(scene), json_(out) {}

  void write() {
    const Report& report = scene_.report;
    json_.open('{');
    json_.key("name").text(scene_.problem.name);
    json_.key("space").word(name_of(scene_.space));
    json_.key("seconds").boolean(!scene_.problem.first_node);
    json_.key("optimal").boolean(report.solution.optimal);
    scene_.describe(report.schedule.totals, json_);
    json_.key("lost_prizes").raw(scene_.quantity(report.schedule.lost_prizes));
    json_.key("balance_cost").raw(scene_.quantity(report.schedule.balance_cost));
    json_.list("repairs", report.solution.repairs, [&](const Repair& each) { repair(each); });
    json_.list("warnings", report.warnings, [&](const std::string& text) { json_.text(text); });
    json_.list("history", report.history, [&](const Milestone& each) { milestone(each); });
    json_.list("unassigned", scene_.unassigned, [&](const Mark& each) { mark(each); });
    json_.list("routes", scene_.trails, [&](const Trail& each) { route(each); });
    json_.close('}');
    json_.finish();
  }

 private:
  void repair(const Repair& repair) {
    const Problem& problem = scene_.problem;
    const std::string task = replay::name_of(problem.tasks[repair.task]);
    json_.text(
        repair.text + ". Now " + task + " is " +
        (repair.new_vehicle < 0
             ? "unassigned."
             : "on vehicle " + std::to_string(problem.vehicles[repair.new_vehicle].id) + "."));
  }

  void milestone(const Milestone& milestone) {
    json_.open('{');
    json_.key("seconds").raw(format_quantity(milestone.seconds));
    json_.key("cost").raw(format_quantity(milestone.cost));
    json_.key("routes").number(milestone.routes);
    json_.key("unassigned").number(milestone.unassigned);
    json_.close('}');
  }

  void point(Point at) {
    const Point flat = scene_.flatten(at);
    json_.open('[');
    json_.number(static_cast<float>(flat.x));
    json_.number(static_cast<float>(flat.y));
    json_.close(']');
  }

  void mark(const Mark& mark) {
    json_.open('{');
    scene_.describe(mark, json_);
    if (mark.id) json_.key("id").word(std::to_string(*mark.id));
    if (mark.at) {
      json_.key("at");
      point(*mark.at);
    }
    json_.list("windows", mark.windows, [&](const TimeWindow& window) {
      json_.open('[');
      json_.raw(scene_.quantity(window.open));
      json_.raw(window.close == kEndOfTime ? "null" : scene_.quantity(window.close));
      json_.close(']');
    });
    if (mark.step != nullptr && mark.step->breaches.causes != 0) causes(mark.step->breaches);
    json_.close('}');
  }

  void causes(const Breaches& breaches) {
    json_.key("violations").open('[');
    for (int bit = 0; breaches.causes >> bit != 0; ++bit) {
      if (breaches.has(static_cast<Cause>(bit))) json_.word(name_of(static_cast<Cause>(bit)));
    }
    json_.close(']');
  }

  void route(const Trail& trail) {
    const Vehicle& vehicle = trail.vehicle;
    json_.open('{');
    json_.key("id").word(std::to_string(vehicle.id));
    json_.key("description").text(vehicle.description);
    json_.key("colour").word(colour_of(static_cast<int>(&trail - scene_.trails.data())));
    json_.key("start").boolean(vehicle.start.has_value());
    json_.key("end").boolean(vehicle.end.has_value());
    scene_.describe(trail.totals, json_);
    json_.list("capacity", vehicle.capacity, [&](std::int64_t amount) { json_.number(amount); });
    json_.list("road", trail.road, [&](Point at) { point(at); });
    json_.list("steps", trail.marks, [&](const Mark& each) { mark(each); });
    json_.close('}');
  }

  const Scene& scene_;
  JsonStream json_;
};

}  // namespace

void write_page(const Scene& scene, std::ostream& out) {
  std::ostringstream data;
  PageData(scene, data).write();
  out << kPageBeforeData;
  std::string_view rest = data.view();
  // With no "<" in it, no description can end the script element that holds the data.
  for (std::size_t at = 0; (at = rest.find('<')) != std::string_view::npos;) {
    out << rest.substr(0, at) << "\\u003c";
    rest.remove_prefix(at + 1);
  }
  out << rest << kPageAfterData;
}

}  // namespace waypost::picture
