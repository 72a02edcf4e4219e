// Turns a Problem into the arrays behind a ProblemView, and routes from one numbering to the other.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "solver/support/cutoff.hpp"
#include "solver/view/view.hpp"
#include "waypost/plan.hpp"
#include "waypost/problem.hpp"

namespace waypost {

/// A route in the view's numbering, without its terminals. Nodes that are not tasks are reloads.
struct TypedRoute {
  int type = 0;
  std::vector<int> nodes;
};

/// Whether the problem uses any rule of docs/dispatch.md.
bool has_dispatch(const Problem& problem);

/// Owns what its view points at, except the matrices: the Problem, which must be valid, has to
/// outlive it.
class CompactProblem {
 public:
  /// Throws CutShort.
  explicit CompactProblem(const Problem& problem, Cutoff cutoff = {});
  CompactProblem(const CompactProblem&) = delete;
  CompactProblem& operator=(const CompactProblem&) = delete;

  const Problem& problem() const { return problem_; }
  const ProblemView& view() const { return view_; }

  /// Gives each route that is not empty the first free vehicle of its type.
  Plan to_plan(const std::vector<TypedRoute>& routes) const;
  std::vector<TypedRoute> from_plan(const Plan& plan) const;

  /// In the units of the problem's file.
  double file_cost(Cost cost) const;

  int task_of(int node) const { return task_of_node_[node]; }
  int node_of(int task) const { return node_of_task_[task]; }
  int type_of(int vehicle) const { return type_of_vehicle_[vehicle]; }
  const std::vector<int>& vehicles_of(int type) const { return vehicles_of_type_[type]; }

 private:
  void add_tasks();
  void add_vehicles();
  VehicleType describe(const Vehicle& vehicle);
  void add_breaks(const Vehicle& vehicle, VehicleType& type);
  int add_amounts(const Amounts& amounts);
  WindowSet add_windows(const TimeWindows& windows);
  int terminal(const std::optional<Location>& location);
  void add_demands();
  void add_work();
  void add_skills();
  void reduce_costs();

  // In compact_dispatch.cpp.
  void find_dispatch();
  void extend_signature(int vehicle, std::vector<std::int64_t>& key) const;
  void add_dispatch_type(const Vehicle& vehicle);
  int reload_node(const Reload& reload);
  void add_dispatch_nodes();
  void add_steps();
  void add_weights();
  void add_relations();
  void add_balance();
  std::vector<Cost*> dispatch_rates();

  const Problem& problem_;
  Cutoff cutoff_;  ///< Of the constructor.
  std::vector<int> task_of_node_;
  std::vector<int> node_of_task_;
  std::vector<int> type_of_vehicle_;
  std::vector<std::vector<int>> vehicles_of_type_;
  std::map<int, int> terminal_of_place_;
  std::map<std::string, int> work_tables_;

  std::vector<Node> nodes_;
  std::vector<int> priorities_;
  std::vector<Demand> demands_;
  std::vector<Work> work_;
  std::vector<Window> windows_;
  std::vector<std::uint8_t> may_serve_;
  std::vector<VehicleType> types_;
  std::vector<std::uint32_t> capacities_;
  std::vector<BreakView> breaks_;
  std::vector<ProfileView> profiles_;
  ProblemView view_;

  std::vector<int> locked_to_;  ///< By task: a vehicle, or -1.
  std::vector<bool> singular_;  ///< By vehicle: some task tells it from all others.
  std::map<std::vector<std::int64_t>, int> node_of_reload_;
  std::map<int, Seconds> reload_services_;  ///< By node.
  std::vector<DispatchNode> dispatch_nodes_;
  std::vector<DispatchType> dispatch_types_;
  std::vector<int> reloads_;
  std::vector<RelationLink> links_;
  std::vector<RelationView> relations_;
  std::vector<int> members_;
};

}  // namespace waypost
