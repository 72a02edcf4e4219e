// Solomon's format, and Li and Lim's variant of it for pickup and delivery.
#include <algorithm>

#include "instances/input.hpp"
#include "instances/text/instance.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

/// How far down a file its format is looked for.
constexpr int kOpeningLines = 12;

/// The number of words on a line that has only numbers; otherwise 0.
int count_numbers(Line line) {
  int count = 0;
  for (; !line.empty(); ++count) {
    if (!to_number(line.take_word())) return 0;
  }
  return count;
}

/// Whether the line is the "NUMBER CAPACITY" above Solomon's fleet.
bool is_fleet_heading(Line line) {
  const std::string first = upper_case(line.take_word());
  return first == "NUMBER" && upper_case(line.take_word()) == "CAPACITY";
}

/// Reads the node table, whose rows may come in any order, and gives the instance its fleet.
void read_table(Lines lines, Line fleet, bool has_siblings, TextInstance& instance) {
  const std::int64_t vehicles = fleet.take_whole(1, kMaxVehicles, "the number of vehicles");
  const std::int64_t capacity = fleet.take_whole(0, kMaxAmount, "the capacity");
  // Some of Li and Lim's files have 0 for the speed, which the benchmark takes to be 1 throughout.
  if (has_siblings && !fleet.empty()) fleet.take_whole(0, 1, "the speed");
  if (!fleet.empty()) fleet.fail("too many numbers for the fleet");

  std::vector<Line> rows;
  while (!lines.done() && upper_case(lines.peek().text) != "EOF") {
    if (rows.size() > kMaxTasks) lines.peek().fail("more nodes than the limit");
    rows.push_back(lines.take());
  }
  if (rows.size() < 2) throw InputError("the file needs a depot and at least one customer");
  instance.first_node = 1;
  for (Line row : rows) {
    if (row.take_number() == 0) instance.first_node = 0;
  }
  instance.nodes.resize(rows.size());
  const std::string layout = std::string("number, x, y, demand, ready time, due time, service") +
                             (has_siblings ? ", pickup, delivery" : "");
  for (Line row : rows) {
    const std::vector<double> values = row.take_numbers(has_siblings ? 9 : 7, layout);
    const std::int64_t number =
        row.whole(values[0], instance.first_node, std::ssize(rows) - 1 + instance.first_node,
                  "with " + std::to_string(rows.size()) + " rows, a node's number");
    TextNode& node = instance.nodes[number - instance.first_node];
    if (node.point) row.fail("node " + std::to_string(number) + " appears twice");
    node.point = Point{values[1], values[2]};
    node.demand = row.whole(values[3], -kMaxAmount, kMaxAmount, "the demand");
    node.open = values[4];
    node.close = values[5];
    node.service = values[6];
    if (has_siblings) link_siblings(node, row, values[7], values[8], instance.first_node);
  }
  if (instance.first_node == 1 && instance.nodes[0].demand != 0) {
    throw InputError("the depot, node 0, is missing");
  }
  instance.nodes[0].is_depot = true;
  instance.has_capacity = true;
  instance.convention = Rounding::exact;
  TextVehicle vehicle;
  vehicle.capacity = capacity;
  instance.vehicles.assign(std::min<std::size_t>(vehicles, rows.size() - 1), vehicle);
}

}  // namespace

bool is_solomon(Lines lines) {
  for (int i = 0; i < kOpeningLines; ++i) {
    if (is_fleet_heading(lines.take())) return true;
  }
  return false;
}

TextInstance parse_solomon(Lines lines) {
  TextInstance instance;
  while (!lines.done() && !is_fleet_heading(lines.peek())) {
    const Line title = lines.take();
    if (upper_case(title.text) != "VEHICLE") instance.name = title.text;
  }
  lines.take();
  const Line fleet = lines.take();
  while (!lines.done() && !lines.peek().is_data()) lines.take();
  read_table(lines, fleet, false, instance);
  return instance;
}

bool is_li_lim(Lines lines) {
  const int fleet_numbers = count_numbers(lines.take());
  return (fleet_numbers == 2 || fleet_numbers == 3) && count_numbers(lines.take()) >= 7;
}

TextInstance parse_li_lim(Lines lines) {
  TextInstance instance;
  const Line fleet = lines.take();
  read_table(lines, fleet, true, instance);
  return instance;
}

}  // namespace waypost
