#include <algorithm>
#include <ostream>
#include <span>

#include "instances/text/lines.hpp"
#include "instances/write.hpp"
#include "solver/model/dispatch.hpp"
#include "solver/model/validate.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

void require(bool holds, const char* feature) {
  if (!holds) throw InputError(std::string("VRPLIB cannot hold ") + feature + "; write JSON");
}

class VrplibWriter {
 public:
  VrplibWriter(const Problem& problem, std::ostream& out)
      : problem_(problem), matrix_(problem.profiles[0].durations), out_(out) {
    require(problem.profiles.size() == 1, "several profiles");
    require(!uses_distances(problem) && problem.profiles[0].costs.empty() && !matrix_.empty(),
            "any matrices but durations");
    require(problem.units.scale == 1 && !problem.units.unrounded &&
                (matrix_.cells() != nullptr || matrix_.metric().scale == 1),
            "scaled numbers");
    require(problem.dimensions <= 1, "several load dimensions");
    require(problem.relations.empty() && !is_weighed(problem.balance), "relations or a balance");
    nodes_.resize(matrix_.size());
    for (const Vehicle& vehicle : problem.vehicles) add_vehicle(vehicle);
    for (const Task& task : problem.tasks) add_task(task);
    require(std::ranges::all_of(nodes_, &Node::used), "places with neither a task nor a depot");
  }

  void write() {
    const bool loads = problem_.dimensions > 0;
    const bool is_tour = !loads && problem_.vehicles.size() == 1;
    const char* tour = matrix_.cells() != nullptr ? "ATSP" : "TSP";
    const char* plain = is_tour ? tour : !loads ? "VRP" : alike_ ? "CVRP" : "HFVRP";
    out_ << "NAME: " << problem_.name.substr(0, problem_.name.find('\n')) << "\nTYPE: "
         << (has_shipments_ ? "PDPTW"
             : has_windows_ ? "VRPTW"
                            : plain)
         << "\nDIMENSION: " << nodes_.size() << '\n';
    if (!is_tour || has_shipments_ || has_windows_) {
      out_ << "VEHICLES: " << problem_.vehicles.size() << '\n';
    }
    if (loads && alike_) out_ << "CAPACITY: " << problem_.vehicles[0].capacity[0] << '\n';
    write_weights();
    write_nodes();
    if (!alike_) write_fleet();
    if (!is_tour || nodes_[0].task != nullptr) {
      out_ << "DEPOT_SECTION\n";
      for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (nodes_[i].task == nullptr) out_ << i + 1 << '\n';
      }
      out_ << "-1\n";
    }
    out_ << "EOF\n";
  }

 private:
  struct Node {
    bool used = false;
    const Task* task = nullptr;  ///< Null at a depot.
    TimeWindow window;
    Seconds service = 0;
    std::int64_t demand = 0;
  };

  void add_vehicle(const Vehicle& vehicle) {
    require(vehicle.start && vehicle.end && vehicle.start->place == vehicle.end->place,
            "a route that ends elsewhere than it starts");
    require(vehicle.breaks.empty() && vehicle.steps.empty(), "breaks or steps");
    require(!vehicle.max_tasks && !vehicle.max_travel_time, "limits on a route");
    require(vehicle.speed_factor == 1 && vehicle.costs.per_task_hour == 0, "speeds or task costs");
    require(!has_own_timing(vehicle), "rules on working time");
    require(vehicle.reloads.empty() && vehicle.initial_load.empty() && vehicle.load_at_start,
            "reloads or initial loads");
    Node& depot = nodes_[vehicle.start->place];
    require(!depot.used || depot.window == vehicle.shift, "several shifts at one depot");
    depot = {true, nullptr, vehicle.shift};
    has_windows_ = has_windows_ || vehicle.shift != TimeWindow{};
    const Vehicle& first = problem_.vehicles[0];
    alike_ = alike_ && vehicle.capacity == first.capacity && vehicle.costs.fixed == 0 &&
             vehicle.costs.per_hour == VehicleCosts{}.per_hour &&
             vehicle.start->place == first.start.value_or(Location{}).place;
  }

  void add_task(const Task& task) {
    Node& node = nodes_[task.location.place];
    require(!node.used, "tasks that share a place");
    require(task.windows.size() <= 1, "several windows");
    require(task.setup == 0 && task.setup_per_type.empty() && task.service_per_type.empty(),
            "setup or per-type times");
    require(task.skills.empty() && task.priority == 0, "skills or priorities");
    require(!task.lateness && task.release == 0 && !task.max_ride_time,
            "soft windows, release times or ride limits");
    require(!task.prize && !task.vehicle, "prizes or locks");
    node = {true, &task, task.windows.empty() ? TimeWindow{} : task.windows[0], task.service};
    has_windows_ = has_windows_ || !task.windows.empty();
    has_shipments_ = has_shipments_ || task.kind != TaskKind::job;
    if (problem_.dimensions == 0) return;
    require(task.kind != TaskKind::job || task.pickup[0] == 0, "a job's pickup");
    node.demand = task.kind == TaskKind::job ? task.delivery[0] : task.pickup[0] - task.delivery[0];
  }

  /// Numbers the rows from 1.
  template <typename Rows, typename WriteRow>
  void write_section(const char* name, const Rows& rows, WriteRow write_row) {
    out_ << name << '\n';
    for (std::size_t i = 0; i < rows.size(); ++i) {
      out_ << i + 1 << ' ';
      write_row(rows[i]);
      out_ << '\n';
    }
  }

  void write_weights() {
    const Metric::Rounding rounding = matrix_.metric().rounding;
    const bool is_plain = alike_ && !has_windows_ && !has_shipments_;
    // With any other TYPE, EUC_2D would stand for another rounding.
    if (matrix_.points() != nullptr && (rounding != Metric::Rounding::nearest || is_plain)) {
      const char* directed = rounding == Metric::Rounding::up ? "CEIL_2D" : "FLOOR_2D";
      out_ << "EDGE_WEIGHT_TYPE: " << (rounding == Metric::Rounding::nearest ? "EUC_2D" : directed)
           << '\n';
      write_section(
          "NODE_COORD_SECTION", std::span(matrix_.points(), nodes_.size()),
          [&](Point point) { out_ << number_text(point.x) << ' ' << number_text(point.y); });
      return;
    }
    out_ << "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n";
    for (int from = 0; from < matrix_.size(); ++from) {
      for (int to = 0; to < matrix_.size(); ++to) {
        out_ << matrix_(from, to) << (to + 1 < matrix_.size() ? ' ' : '\n');
      }
    }
  }

  void write_nodes() {
    if (has_shipments_) {
      write_section("PICKUP_AND_DELIVERY_SECTION", nodes_, [&](const Node& node) {
        const TaskKind kind = node.task != nullptr ? node.task->kind : TaskKind::job;
        out_ << node.demand << ' ' << node.window.open << ' ' << node.window.close << ' '
             << node.service << ' '
             << (kind == TaskKind::delivery ? node.task[-1].location.place + 1 : 0) << ' '
             << (kind == TaskKind::pickup ? node.task[1].location.place + 1 : 0);
      });
      return;
    }
    if (problem_.dimensions > 0) {
      write_section("DEMAND_SECTION", nodes_, [&](const Node& node) { out_ << node.demand; });
    }
    if (std::ranges::any_of(nodes_, &Node::service)) {
      write_section("SERVICE_TIME_SECTION", nodes_,
                    [&](const Node& node) { out_ << node.service; });
    }
    if (has_windows_) {
      write_section("TIME_WINDOW_SECTION", nodes_, [&](const Node& node) {
        out_ << node.window.open << ' ' << node.window.close;
      });
    }
  }

  void write_fleet() {
    const auto section = [&](const char* name, auto value) {
      write_section(name, problem_.vehicles,
                    [&](const Vehicle& vehicle) { out_ << value(vehicle); });
    };
    if (problem_.dimensions > 0) {
      section("CAPACITY_SECTION", [](const Vehicle& vehicle) { return vehicle.capacity[0]; });
    }
    section("VEHICLES_FIXED_COST_SECTION",
            [](const Vehicle& vehicle) { return vehicle.costs.fixed; });
    section("VEHICLES_UNIT_DISTANCE_COST_SECTION",
            [](const Vehicle& vehicle) { return number_text(vehicle.costs.per_hour / 3600.0); });
    section("VEHICLES_DEPOT_SECTION",
            [](const Vehicle& vehicle) { return vehicle.start.value_or(Location{}).place + 1; });
  }

  const Problem& problem_;
  const Matrix& matrix_;
  std::ostream& out_;
  std::vector<Node> nodes_;
  bool alike_ = true;  ///< The vehicles differ in nothing, and cost their distance.
  bool has_windows_ = false;
  bool has_shipments_ = false;
};

}  // namespace

void write_vrplib(const Problem& problem, std::ostream& out) {
  // The caller's locale may group digits.
  std::ostream plain(nullptr);
  plain.imbue(std::locale::classic());
  plain.rdbuf(out.rdbuf());
  VrplibWriter(problem, plain).write();
  out.setstate(plain.rdstate());
}

}  // namespace waypost
