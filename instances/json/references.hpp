// The parts of a JSON problem that name other parts by their ids.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "instances/json/document.hpp"
#include "waypost/problem.hpp"

namespace waypost {

/// The problem must have all its vehicles, or all its tasks, before one of them is looked up.
class References {
 public:
  explicit References(const Problem& problem) : problem_(problem) {}

  /// The index of the only vehicle with this id.
  int vehicle(const Field& id);

  /// The `steps` of `owner`, less any reload that no task follows.
  std::vector<VehicleStep> read_steps(const Field& owner, const Vehicle& vehicle);

  Relation read_relation(const Field& field);

 private:
  int task(const Field& step, TaskKind kind);
  VehicleStep read_step(const Field& field, const Vehicle& vehicle);

  const Problem& problem_;
  std::map<Id, int> vehicles_;  ///< Like `tasks_`, filled when first needed.
  std::map<std::pair<TaskKind, Id>, int> tasks_;
};

}  // namespace waypost
