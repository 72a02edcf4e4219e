// The least edits that make one route feasible. The checker has the last word on each.
#pragma once

#include <optional>

#include "solver/check/route_cost.hpp"
#include "solver/explain/changes.hpp"
#include "solver/explain/ties.hpp"
#include "waypost/check.hpp"

namespace waypost::reasons {

struct Remedy {
  Route route;
  Changes changes;
  double size = 0;  ///< From 1 to 2 for each limit that is raised, and more for other changes.
  Ticks span = 1;   ///< What changes of times are measured against.
};

class Remedies {
 public:
  explicit Remedies(const Ties& ties);

  /// What the route needs at least, now that it holds the order that begins at `task`. That leaves
  /// out breaks, rests, spans and rides. Nothing if no edit can help.
  std::optional<Remedy> draft(Route route, int task) const;

  /// Adds what else the checker asks for. False if no edit helps.
  bool complete(Remedy& remedy, int task);

  /// What serving a task by the remedy adds to the cost of `plan`, in 1/360000 of the cost unit.
  /// `old_route` is the one that it replaces. Without `whole_plan`, balance is left out.
  Wide added_cost(const Remedy& remedy, const Route& old_route, const Plan* whole_plan);

  /// The rule that stood in the way when `complete` last failed.
  ReasonCode obstacle() const;

  /// Stops that the checker has been through.
  std::int64_t work() const { return work_; }

 private:
  bool add_time_changes(Remedy& remedy) const;
  Changes slack_changes(const Remedy& remedy, int task) const;
  bool holds(const Route& route, const Changes& changes);
  void tighten(const Route& route, Changes& changes, std::size_t index, std::int64_t least);

  const Ties& ties_;
  Problem problem_;  ///< A copy to try edits on.
  replay::Facts facts_;
  std::vector<Violation> violations_;
  Cause obstacle_ = Cause::no_road;
  std::int64_t work_ = 0;
};

}  // namespace waypost::reasons
