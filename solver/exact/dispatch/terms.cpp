#include "solver/exact/dispatch/terms.hpp"

#include <algorithm>
#include <span>

namespace waypost::exact {
namespace {

Least least_of(const VehicleType& type, const Leg& leg) {
  if (!leg.drivable()) return Least::none();
  return {Travel{} + leg, leg.duration, leg.distance, drive_time(type, leg) + work_time(leg)};
}

}  // namespace

TermTables::TermTables(const ProblemView& view) : tasks_(view.tasks), servable_(view.types.size) {
  terms_.view = view;
  if (view.vehicles == 1) terms_.view.balance.spread = 0;
  for (int task = 0; task < view.tasks; ++task) {
    if (view.nodes[task].kind == TaskKind::pickup) terms_.pickups |= only(task);
    if (view.nodes[task].kind == TaskKind::delivery) terms_.deliveries |= only(task);
    if (prize_of(view, task) > 0) tasks_[task].alternatives = only(task);
    for (int type = 0; type < terms_.type_count(); ++type) {
      if (may_serve(view, type, task)) servable_[type] |= only(task);
    }
  }
  add_relations();
  add_locked_orders();
  for (int type = 0; type < terms_.type_count(); ++type) add_legs(type);
  terms_.tasks = tasks_;
  terms_.servable = servable_;
  terms_.legs = legs_;
  terms_.paths = paths_;
}

void TermTables::add_relations() {
  using enum Relation::Kind;
  for (const RelationView& relation : terms_.view.relations) {
    const std::span members(&terms_.view.members[relation.first], relation.count);
    TaskSet all = 0;
    for (const int member : members) all |= terms_.with_partners(only(member));
    TaskSet before = 0;
    for (const int member : members) {
      const TaskSet own = terms_.with_partners(only(member));
      for (const int task : Members{own}) {
        TaskTerms& terms = tasks_[task];
        if (relation.kind != different_routes) terms.rivals |= all & ~own;
        if (relation.kind == different_routes || relation.kind == one_of)
          terms.barred |= all & ~own;
        if (relation.kind == one_of) terms.alternatives = all;
      }
      if (relation.kind == in_order) tasks_[member].barred |= before;
      before |= only(member);
    }
  }
}

void TermTables::add_locked_orders() {
  const ProblemView& view = terms_.view;
  for (int task = 0; task < view.tasks; ++task) {
    const DispatchNode& first = view.dispatch_nodes[task];
    for (int next = 0; next < view.tasks; ++next) {
      if (!locks_allow(first, view.dispatch_nodes[next])) tasks_[task].barred |= only(next);
    }
  }
}

void TermTables::add_legs(int type) {
  const ProblemView& view = terms_.view;
  const VehicleType& vehicle = view.types[type];
  const int depot = terms_.depot();
  const auto leg = [&](int from, int to) {
    return least_of(vehicle, leg_between(view, vehicle, from, to));
  };
  for (int from = 0; from <= depot; ++from) {
    const int here = from < depot ? from : vehicle.start;
    for (int to = 0; to < depot; ++to) {
      Least least = leg(here, to);
      for (int reload = 1; reload <= terms_.reload_places(type); ++reload) {
        const int stop = terms_.reload_node(type, reload);
        least.allow(leg(here, stop) + leg(stop, to));
      }
      legs_.push_back(least + Least{{move_cost(view, type, to)}});
    }
    legs_.push_back(leg(here, vehicle.end));
  }
  paths_.insert(paths_.end(), legs_.begin() + std::ssize(paths_), legs_.end());
  const auto path = [&](int from, int to) -> Least& {
    return paths_[terms_.leg_index(type, from, to)];
  };
  for (const int via : Members{servable_[type]}) {
    for (int from = 0; from <= depot; ++from) {
      for (int to = 0; to <= depot; ++to) path(from, to).allow(path(from, via) + path(via, to));
    }
  }
}

TypedRoute TermTables::route(int type, const Stops& stops) const {
  TypedRoute route{type, {}};
  for (int index = 0; index < stops.length; ++index) {
    const int reload = stops.reloads[index];
    if (reload > 0) route.nodes.push_back(terms_.reload_node(type, reload));
    route.nodes.push_back(stops.tasks[index]);
  }
  return route;
}

}  // namespace waypost::exact
