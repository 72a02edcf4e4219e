// The meaning of TSPLIB's and VRPLIB's keys and sections.
#include <algorithm>
#include <array>

#include "instances/input.hpp"
#include "instances/text/instance.hpp"
#include "instances/text/keyword_file.hpp"
#include "instances/text/weights.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

struct FileType {
  std::string_view name;
  bool is_tour;
  Rounding convention;             ///< Under which EUC_2D results for this type are published.
  std::string_view needs_section;  ///< A file without it has been cut short.
};

constexpr auto kTypes = std::to_array<FileType>({
    {"TSP", true, Rounding::nearest, ""},
    {"ATSP", true, Rounding::nearest, ""},
    {"TSPTW", true, Rounding::exact, "TIME_WINDOW_SECTION"},
    {"VRP", false, Rounding::nearest, ""},
    {"CVRP", false, Rounding::nearest, "DEMAND_SECTION"},
    {"ACVRP", false, Rounding::nearest, "DEMAND_SECTION"},
    {"DCVRP", false, Rounding::exact, "DEMAND_SECTION"},
    {"VRPTW", false, Rounding::dimacs, "TIME_WINDOW_SECTION"},
    {"CVRPTW", false, Rounding::dimacs, "TIME_WINDOW_SECTION"},
    {"HFVRP", false, Rounding::exact, "DEMAND_SECTION"},
    {"MDVRP", false, Rounding::exact, "DEPOT_SECTION"},
    {"MDVRPTW", false, Rounding::exact, "TIME_WINDOW_SECTION"},
    {"SDVRP", false, Rounding::exact, "VEHICLES_ALLOWED_CLIENTS_SECTION"},
    {"SDVRPTW", false, Rounding::exact, "VEHICLES_ALLOWED_CLIENTS_SECTION"},
    {"PCVRP", false, Rounding::nearest, "PRIZE_SECTION"},
    {"PCVRPTW", false, Rounding::dimacs, "PRIZE_SECTION"},
    {"MTVRP", false, Rounding::nearest, "VEHICLES_RELOAD_DEPOT_SECTION"},
    {"MTVRPTW", false, Rounding::dimacs, "VEHICLES_RELOAD_DEPOT_SECTION"},
    {"MTVRPTWR", false, Rounding::dimacs, "VEHICLES_RELOAD_DEPOT_SECTION"},
    {"PDPTW", false, Rounding::exact, "PICKUP_AND_DELIVERY_SECTION"},
});

constexpr auto kVehicleSections = std::to_array<std::string_view>(
    {"CAPACITY_SECTION", "VEHICLES_DEPOT_SECTION", "VEHICLES_FIXED_COST_SECTION",
     "VEHICLES_UNIT_DISTANCE_COST_SECTION", "VEHICLES_MAX_DURATION_SECTION",
     "VEHICLES_MAX_RELOADS_SECTION", "VEHICLES_RELOAD_DEPOT_SECTION"});

const FileType& type_of(const KeywordFile& file) {
  std::string name = file.word("TYPE");
  if (name.empty()) {
    name = file.value("CAPACITY") || file.section("DEMAND_SECTION") ? "CVRP" : "TSP";
    if (file.section("TIME_WINDOW_SECTION")) name = name == "TSP" ? "TSPTW" : "VRPTW";
    if (file.section("CAPACITY_SECTION")) name = "HFVRP";
    if (file.section("PICKUP_AND_DELIVERY_SECTION")) name = "PDPTW";
  }
  std::vector<std::string_view> names;
  for (const FileType& type : kTypes) {
    if (type.name == name) return type;
    names.push_back(type.name);
  }
  throw InputError("TYPE " + quote(name) + " is not supported" + suggest(name, names));
}

class TsplibParser {
 public:
  explicit TsplibParser(const KeywordFile& file) : file_(file), type_(type_of(file)) {}

  TextInstance parse() {
    if (!type_.needs_section.empty() && file_.section(type_.needs_section) == nullptr) {
      throw InputError(std::string(type_.needs_section) + " is missing from this " +
                       std::string(type_.name) + " file");
    }
    instance_.name = file_.value("NAME").value_or(Line{}).text;
    instance_.convention = type_.convention;
    find_numbering();
    read_weights();
    read_depots();
    read_nodes();
    read_fleet();
    read_allowed_clients();
    read_trips();
    read_alternatives();
    return std::move(instance_);
  }

 private:
  void find_numbering() {
    const Section* numbered = file_.section("NODE_COORD_SECTION");
    if (numbered == nullptr) numbered = file_.section("DEMAND_SECTION");
    const auto dimension = file_.whole("DIMENSION", 2, kMaxTasks + 1);
    if (!dimension && (numbered == nullptr || numbered->rows.size() < 2)) {
      throw InputError("DIMENSION is missing");
    }
    size_ = static_cast<int>(dimension ? *dimension : std::ssize(numbered->rows));
    if (numbered == nullptr) return;
    for (Line row : numbered->rows) {
      if (row.take_number() == 0) instance_.first_node = 0;
    }
  }

  /// Calls `read(index, values, row)` for a section that has one row for each of `count` things,
  /// in any order. `layout` names the `width` numbers that follow the thing's own.
  template <typename Read>
  void read_table(const Section& section, int first, int count, const std::string& thing, int width,
                  const std::string& layout, Read read) const {
    if (section.rows.size() != count) {
      section.heading.fail(section.name + " has " + std::to_string(section.rows.size()) +
                           " rows, but there are " + std::to_string(count) + " " + thing + "s");
    }
    const std::string columns = thing + ", " + layout;
    std::vector<bool> seen(count);
    for (Line row : section.rows) {
      const auto index = row.take_whole(first, first + count - 1, "the first number") - first;
      if (seen[index]) row.fail(thing + " " + std::to_string(index + first) + " appears twice");
      seen[index] = true;
      read(index, row.take_numbers(width, columns), row);
    }
  }

  template <typename Read>
  void read_node_table(std::string_view name, int width, const std::string& layout, Read read) {
    const Section* section = file_.section(name);
    if (section == nullptr) return;
    read_table(*section, instance_.first_node, size_, "node", width, layout,
               [&](std::size_t index, const std::vector<double>& values, const Line& row) {
                 read(instance_.nodes[index], values, row);
               });
  }

  template <typename Read>
  void read_vehicle_table(std::string_view name, const std::string& layout, Read read) {
    const Section* section = file_.section(name);
    if (section == nullptr) return;
    read_table(*section, 1, std::ssize(instance_.vehicles), "vehicle", 1, layout,
               [&](std::size_t index, const std::vector<double>& values, const Line& row) {
                 if (values[0] < 0) row.fail("the " + layout + " is negative");
                 read(instance_.vehicles[index], values[0], row);
               });
  }

  std::vector<Coordinates> read_coordinates(std::string_view name, int axes) const {
    const Section* section = file_.section(name);
    if (section == nullptr) throw InputError(std::string(name) + " is missing");
    std::vector<Coordinates> coordinates(section->rows.size());
    read_table(*section, instance_.first_node, size_, "node", axes, axes == 2 ? "x, y" : "x, y, z",
               [&](std::size_t index, const std::vector<double>& values, const Line&) {
                 std::ranges::copy(values, coordinates[index].begin());
               });
    return coordinates;
  }

  /// Also creates the nodes, once the file has shown that it really has DIMENSION of them.
  void read_weights() {
    const std::string type = file_.word("EDGE_WEIGHT_TYPE");
    const bool listed = file_.section("EDGE_WEIGHT_SECTION") != nullptr;
    std::vector<Coordinates> coordinates;
    if (type == "EXPLICIT" || (type.empty() && listed)) {
      instance_.weights = listed_weights(file_, size_);
      const int axes = file_.word("NODE_COORD_TYPE") == "THREED_COORDS" ? 3 : 2;
      if (file_.section("NODE_COORD_SECTION")) {
        coordinates = read_coordinates("NODE_COORD_SECTION", axes);
      } else if (file_.section("DISPLAY_DATA_SECTION")) {
        coordinates = read_coordinates("DISPLAY_DATA_SECTION", 2);
      }
    } else if (type.empty()) {
      throw InputError("EDGE_WEIGHT_TYPE is missing; for points in the plane it is EUC_2D");
    } else if (listed) {
      throw InputError("EDGE_WEIGHT_SECTION needs EDGE_WEIGHT_TYPE EXPLICIT, not " + quote(type));
    } else if (type == "EUC_2D" || type == "CEIL_2D" || type == "FLOOR_2D" || type == "EXACT_2D") {
      coordinates = read_coordinates("NODE_COORD_SECTION", 2);
      if (type != "EUC_2D") {
        instance_.convention = type == "EXACT_2D" ? Rounding::exact : Rounding::nearest;
        instance_.direction = type == "FLOOR_2D" ? Metric::Rounding::down : Metric::Rounding::up;
      }
    } else {
      const auto& function = weight_function(file_.value("EDGE_WEIGHT_TYPE").value_or(Line{}));
      coordinates = read_coordinates("NODE_COORD_SECTION", function.axes);
      instance_.weights = tabulate(function, coordinates);
    }
    instance_.nodes.resize(size_);
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      const Coordinates& at = coordinates[i];
      instance_.nodes[i].point = type == "GEO" ? geo_point(at) : Point{at[0], at[1]};
    }
  }

  int node_index(const Line& line, double number, std::string_view what) const {
    const int first = instance_.first_node;
    return static_cast<int>(line.whole(number, first, first + size_ - 1, what)) - first;
  }

  int depot_index(const Line& line, double number) const {
    const int depot = node_index(line, number, "the depot");
    if (instance_.nodes[depot].is_depot) return depot;
    line.fail("node " + number_text(number) + " is not in DEPOT_SECTION");
  }

  void read_depots() {
    if (const Section* section = file_.section("DEPOT_SECTION")) {
      for (Line row : section->rows) {
        while (!row.empty()) {
          const double number = row.take_number();
          if (number == -1) continue;
          const int depot = node_index(row, number, "a depot");
          if (!instance_.nodes[depot].is_depot) depots_.push_back(depot);
          instance_.nodes[depot].is_depot = true;
        }
      }
    }
    if (depots_.empty()) depots_.push_back(0);
    instance_.nodes[depots_[0]].is_depot = true;
    if (depots_.size() == size_) throw InputError("DEPOT_SECTION: every node is a depot");
  }

  void read_nodes() {
    using Values = std::vector<double>;
    const double service = file_.number("SERVICE_TIME").value_or(0);
    for (TextNode& node : instance_.nodes) node.service = node.is_depot ? 0 : service;
    read_node_table("DEMAND_SECTION", 1, "demand",
                    [](TextNode& node, const Values& values, const Line& row) {
                      node.demand = row.whole(values[0], 0, kMaxAmount, "the demand");
                    });
    read_node_table(
        "SERVICE_TIME_SECTION", 1, "service time",
        [](TextNode& node, const Values& values, const Line&) { node.service = values[0]; });
    read_node_table("TIME_WINDOW_SECTION", 2, "ready time, due time",
                    [](TextNode& node, const Values& values, const Line&) {
                      node.open = values[0];
                      node.close = values[1];
                    });
    read_node_table(
        "RELEASE_TIME_SECTION", 1, "release time",
        [](TextNode& node, const Values& values, const Line&) { node.release = values[0]; });
    read_node_table(
        "PRIZE_SECTION", 1, "prize",
        [](TextNode& node, const Values& values, const Line&) { node.prize = values[0]; });
    // Other types put amounts, not siblings, in this section's last two columns.
    if (file_.section("PICKUP_AND_DELIVERY_SECTION") && type_.name != "PDPTW") {
      throw InputError("PICKUP_AND_DELIVERY_SECTION is supported only with TYPE PDPTW");
    }
    read_node_table("PICKUP_AND_DELIVERY_SECTION", 6,
                    "demand, ready time, due time, service, pickup, delivery",
                    [&](TextNode& node, const Values& values, const Line& row) {
                      node.demand = row.whole(values[0], -kMaxAmount, kMaxAmount, "the demand");
                      node.open = values[1];
                      node.close = values[2];
                      node.service = values[3];
                      link_siblings(node, row, values[4], values[5], instance_.first_node);
                    });
    if (const double length = file_.number("DISTANCE").value_or(0); length > 0) {
      if (file_.section("TIME_WINDOW_SECTION") || file_.section("RELEASE_TIME_SECTION") ||
          type_.name == "PDPTW") {
        throw InputError("DISTANCE is not supported together with time windows or release times");
      }
      instance_.max_route_length = length;
    }
  }

  /// Without sections on single vehicles they are all alike, and more than one a job is of no use.
  void create_vehicles(TextVehicle model) {
    const auto stated = file_.whole("VEHICLES", 1, kMaxVehicles);
    if (depots_.size() > 1 && stated && !file_.section("VEHICLES_DEPOT_SECTION")) {
      throw InputError("VEHICLES_DEPOT_SECTION is missing: VEHICLES is given with several depots");
    }
    model.depot = depots_[0];
    for (const std::string_view name : kVehicleSections) {
      const Section* section = file_.section(name);
      if (section == nullptr) continue;
      if (section->rows.empty() || section->rows.size() != stated.value_or(section->rows.size())) {
        section->heading.fail(section->name + " must have one row for each of the VEHICLES");
      }
      if (depots_.size() > 1 && !file_.section("VEHICLES_DEPOT_SECTION")) {
        throw InputError("VEHICLES_DEPOT_SECTION is missing: there are several depots");
      }
      instance_.vehicles.assign(section->rows.size(), model);
      return;
    }
    const std::int64_t jobs = size_ - std::ssize(depots_);
    std::int64_t count = stated.value_or(type_.is_tour ? 1 : jobs);
    const Section* allowed = file_.section("VEHICLES_ALLOWED_CLIENTS_SECTION");
    if (allowed != nullptr && !stated) throw InputError("VEHICLES is missing");
    count = std::min(count, jobs + (allowed != nullptr ? std::ssize(allowed->rows) : 0));
    if (count * std::ssize(depots_) > kMaxVehicles) {
      throw InputError("a free fleet at every depot would pass the limit of " +
                       std::to_string(kMaxVehicles) + " vehicles; give VEHICLES_DEPOT_SECTION");
    }
    for (const int depot : depots_) {
      model.depot = depot;
      instance_.vehicles.insert(instance_.vehicles.end(), count, model);
    }
  }

  void read_fleet() {
    const auto capacity = file_.whole("CAPACITY", 0, kMaxAmount);
    instance_.has_capacity = capacity || file_.section("CAPACITY_SECTION");
    if (!instance_.has_capacity && std::ranges::any_of(instance_.nodes, &TextNode::demand)) {
      throw InputError("CAPACITY is missing, although the nodes have demands");
    }
    TextVehicle model;
    model.capacity = capacity.value_or(0);
    model.fixed_cost = file_.number("VEHICLES_FIXED_COST").value_or(0);
    model.unit_cost = file_.number("VEHICLES_UNIT_DISTANCE_COST").value_or(1);
    model.max_span = file_.number("VEHICLES_MAX_DURATION").value_or(kNever);
    model.max_reloads = file_.whole("VEHICLES_MAX_RELOADS", 0, kMaxAmount);
    create_vehicles(model);
    read_vehicle_table("CAPACITY_SECTION", "capacity",
                       [](TextVehicle& vehicle, double value, const Line& row) {
                         vehicle.capacity = row.whole(value, 0, kMaxAmount, "the capacity");
                       });
    read_vehicle_table(
        "VEHICLES_FIXED_COST_SECTION", "fixed cost",
        [](TextVehicle& vehicle, double value, const Line&) { vehicle.fixed_cost = value; });
    read_vehicle_table(
        "VEHICLES_UNIT_DISTANCE_COST_SECTION", "unit cost",
        [](TextVehicle& vehicle, double value, const Line&) { vehicle.unit_cost = value; });
    read_vehicle_table(
        "VEHICLES_MAX_DURATION_SECTION", "duration",
        [](TextVehicle& vehicle, double value, const Line&) { vehicle.max_span = value; });
    read_vehicle_table("VEHICLES_DEPOT_SECTION", "depot",
                       [&](TextVehicle& vehicle, double value, const Line& row) {
                         vehicle.depot = depot_index(row, value);
                       });
  }

  /// Calls `read(vehicle, rest)` for a section whose rows are a vehicle and then any numbers.
  template <typename Read>
  void read_vehicle_lists(const Section& section, Read read) {
    std::vector<bool> seen(instance_.vehicles.size());
    for (Line row : section.rows) {
      const int vehicle = static_cast<int>(row.take_whole(1, std::ssize(seen), "a vehicle")) - 1;
      if (seen[vehicle]) row.fail("vehicle " + std::to_string(vehicle + 1) + " appears twice");
      seen[vehicle] = true;
      read(vehicle, row);
    }
  }

  void read_trips() {
    read_vehicle_table("VEHICLES_MAX_RELOADS_SECTION", "number of reloads",
                       [](TextVehicle& vehicle, double value, const Line& row) {
                         vehicle.max_reloads =
                             row.whole(value, 0, kMaxAmount, "the number of reloads");
                       });
    const Section* section = file_.section("VEHICLES_RELOAD_DEPOT_SECTION");
    if (section == nullptr) return;
    read_vehicle_lists(*section, [&](int vehicle, Line row) {
      std::vector<int>& depots = instance_.vehicles[vehicle].reload_depots;
      while (!row.empty()) {
        const int depot = depot_index(row, row.take_number());
        if (std::ranges::count(depots, depot) == 0) depots.push_back(depot);
        if (depots.size() <= kMaxReloadPlaces) continue;
        row.fail("more reload depots than the limit of " + std::to_string(kMaxReloadPlaces));
      }
    });
  }

  /// Each row is a group's number, then its clients.
  void read_alternatives() {
    const Section* section = file_.section("MUTUALLY_EXCLUSIVE_GROUP_SECTION");
    if (section == nullptr) return;
    std::vector<bool> grouped(size_);
    for (Line row : section->rows) {
      row.take_number();
      std::vector<int> group;
      while (!row.empty()) {
        const int node = group.emplace_back(node_index(row, row.take_number(), "a client"));
        const std::string name = "node " + std::to_string(node + instance_.first_node);
        if (instance_.nodes[node].is_depot) row.fail(name + " is a depot");
        if (grouped[node]) row.fail(name + " is in a group already");
        grouped[node] = true;
      }
      if (group.size() > 1) instance_.alternatives.push_back(std::move(group));
    }
  }

  /// Clients that the same vehicles may serve share one skill. A vehicle with no row may serve all.
  void read_allowed_clients() {
    const Section* section = file_.section("VEHICLES_ALLOWED_CLIENTS_SECTION");
    if (section == nullptr) return;
    std::vector<std::vector<int>> vehicles_of(size_);
    std::vector<bool> has_row(instance_.vehicles.size());
    read_vehicle_lists(*section, [&](int vehicle, Line row) {
      has_row[vehicle] = true;
      while (!row.empty()) {
        std::vector<int>& allowed = vehicles_of[node_index(row, row.take_number(), "a client")];
        if (allowed.empty() || allowed.back() != vehicle) allowed.push_back(vehicle);
      }
    });
    std::map<std::vector<int>, std::uint32_t> skill_of;
    Skills every_skill;
    for (int node = 0; node < size_; ++node) {
      if (instance_.nodes[node].is_depot) continue;
      const auto [entry, is_new] = skill_of.try_emplace(vehicles_of[node], skill_of.size());
      instance_.nodes[node].skills = {entry->second};
      if (!is_new) continue;
      every_skill.push_back(entry->second);
      for (const int vehicle : entry->first) {
        instance_.vehicles[vehicle].skills.push_back(entry->second);
      }
    }
    for (std::size_t vehicle = 0; vehicle < has_row.size(); ++vehicle) {
      if (!has_row[vehicle]) instance_.vehicles[vehicle].skills = every_skill;
    }
  }

  const KeywordFile& file_;
  const FileType& type_;
  TextInstance instance_;
  int size_ = 0;
  std::vector<int> depots_;
};

}  // namespace

TextInstance parse_tsplib(Lines lines, std::vector<std::string>& warnings) {
  const KeywordFile file(lines, warnings);
  return TsplibParser(file).parse();
}

}  // namespace waypost
