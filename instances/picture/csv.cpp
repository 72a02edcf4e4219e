#include <algorithm>
#include <ostream>

#include "instances/picture/scene.hpp"
#include "instances/text/lines.hpp"

namespace waypost::picture {
namespace {

/// Quoted, and with an apostrophe before whatever a spreadsheet would take for a formula.
std::string text_cell(std::string_view text) {
  if (text.empty()) return "";
  const std::size_t first = text.find_first_not_of(' ');
  const bool is_formula =
      first != std::string_view::npos &&
      std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter == '\0' ? ' ' : letter);
  return cell + '"';
}

/// The text of each row, a cell at a time.
class Table {
 public:
  explicit Table(const Scene& scene)
      : scene_(scene), has_reasons_(std::ranges::any_of(scene.unassigned, &Mark::reason)) {
    text_ = "vehicle,vehicle_description,step,type,id,description,assigned";
    if (scene.space != Space::scaled) text_ += scene.space == Space::globe ? ",lon,lat" : ",x,y";
    text_ += ",arrival,waiting_time,setup,service,departure,duration";
    if (scene.has_distances) text_ += ",distance";
    for (int d = 0; d < scene.problem.dimensions; ++d) cell("load_" + std::to_string(d));
    if (scene.used.soft_windows) cell("lateness");
    if (scene.used.rides) cell("ride_time");
    if (!scene.locks.empty()) cell("locked");
    if (has_reasons_) cell("reason_code,reason,proven");
    text_ += "\r\n";
  }

  /// `trail` is null for an unassigned task.
  void add(const Trail* trail, const Mark& mark) {
    if (trail) text_ += std::to_string(trail->vehicle.id);
    cell(trail ? text_cell(trail->vehicle.description) : "");
    cell(trail ? std::to_string(&mark - trail->marks.data()) : "");
    cell(mark.type);
    cell(mark.id ? std::to_string(*mark.id) : "");
    cell(text_cell(mark.description));
    cell(trail ? "yes" : "no");
    if (scene_.space != Space::scaled) {
      cell(mark.at ? number_text(mark.at->x) : "");
      cell(mark.at ? number_text(mark.at->y) : "");
    }
    const ScheduledStep step = trail ? *mark.step : ScheduledStep{};
    const auto quantity = [&](double value) { cell(trail ? scene_.quantity(value) : ""); };
    quantity(step.arrival);
    quantity(step.waiting_time);
    quantity(step.setup);
    quantity(step.service);
    quantity(step.arrival + step.waiting_time + step.setup + step.service);
    quantity(step.duration);
    if (scene_.has_distances) quantity(step.distance);
    for (int d = 0; d < scene_.problem.dimensions; ++d) {
      cell(trail ? std::to_string(mark.load[d]) : "");
    }
    if (scene_.used.soft_windows) quantity(step.lateness);
    if (scene_.used.rides) cell(step.ride_time ? scene_.quantity(*step.ride_time) : "");
    if (!scene_.locks.empty()) cell(mark.locked ? "yes" : "no");
    if (has_reasons_) add_reason(mark.reason);
    text_ += "\r\n";
  }

  const std::string& text() const { return text_; }

 private:
  void cell(std::string_view value) { text_.append(",").append(value); }

  void add_reason(const Reason* reason) {
    if (reason == nullptr) return cell(",,");
    cell(name_of(reason->code));
    cell(text_cell(reason->text));
    cell(reason->proven ? "yes" : "no");
  }

  const Scene& scene_;
  bool has_reasons_;
  std::string text_;
};

}  // namespace

void write_csv(const Scene& scene, std::ostream& out) {
  Table table(scene);
  for (const Trail& trail : scene.trails) {
    for (const Mark& mark : trail.marks) table.add(&trail, mark);
  }
  for (const Mark& mark : scene.unassigned) table.add(nullptr, mark);
  // Without a byte-order mark, Excel reads UTF-8 in a legacy code page.
  if (std::ranges::any_of(table.text(), [](unsigned char byte) { return byte > 127; })) {
    out << "\xEF\xBB\xBF";
  }
  out << table.text();
}

}  // namespace waypost::picture
