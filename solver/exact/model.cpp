#include "solver/exact/model.hpp"

#include <algorithm>

#include "solver/rules/plan_score.hpp"
#include "solver/rules/replay.hpp"
#include "waypost/check.hpp"

namespace waypost::exact {
namespace {

/// Only rules that no other task on the route can make up for.
bool could_serve(const ProblemView& view, int type, int task) {
  const VehicleType& vehicle = view.types[type];
  const int visits = view.nodes[task].kind == TaskKind::job ? 1 : 2;
  if (visits > vehicle.max_tasks || !may_serve(view, type, task)) return false;
  for (int dimension = 0; dimension < view.dimensions; ++dimension) {
    const Demand demand = demand_of(view, task, dimension);
    if (std::max(demand.delivery, demand.pickup) > capacity_of(view, vehicle, dimension)) {
      return false;
    }
  }
  return true;
}

}  // namespace

ModelTables::ModelTables(const ProblemView& view) : servable_(view.types.size) {
  model_.view = view;
  const int tasks = view.tasks;
  for (int task = 0; task < tasks; ++task) {
    if (view.nodes[task].kind == TaskKind::pickup) model_.pickups |= only(task);
    if (view.nodes[task].kind == TaskKind::delivery) model_.deliveries |= only(task);
    for (int dimension = 0; dimension < view.dimensions; ++dimension) {
      model_.has_preloads |= load_step(view, task, dimension).preload > 0;
    }
  }

  legs_.reserve(view.types.size * (tasks + 1) * (tasks + 1));
  for (int type = 0; type < model_.types(); ++type) {
    const VehicleType& vehicle = view.types[type];
    for (int from = 0; from <= tasks; ++from) {
      for (int to = 0; to <= tasks; ++to) {
        legs_.push_back(leg_between(view, vehicle, from < tasks ? from : vehicle.start,
                                    to < tasks ? to : vehicle.end));
      }
    }
    for (int task = 0; task < tasks; ++task) {
      if (could_serve(view, type, task)) servable_[type] |= only(task);
    }
  }
  model_.legs = legs_;
  model_.servable = servable_;
}

double ModelTables::bytes(const ProblemView& view) {
  return (view.tasks + 1.0) * (view.tasks + 1.0) * view.types.size * sizeof(Leg);
}

bool follows_cost(const Model& model, std::uint32_t Leg::*field) {
  Wide cost = 0;
  Wide amount = 0;
  for (int type = 0; type < model.types(); ++type) {
    const Wide scale = field == &Leg::duration ? model.view.types[type].drive_ticks : 1;
    for (int from = 0; from <= model.tasks(); ++from) {
      for (int to = 0; to <= model.tasks(); ++to) {
        const Leg& leg = model.leg(type, from, to);
        if (from == to || !leg.drivable() || (leg.cost == 0 && leg.*field == 0)) continue;
        if (leg.cost == 0 || scale * (leg.*field) * cost != amount * leg.cost) return false;
        cost = leg.cost;
        amount = scale * (leg.*field);
      }
    }
  }
  return true;
}

Score score_of(const ProblemView& view, const Routes& routes) {
  return score_plan(view, routes).value_or(Score{kImpossible});
}

}  // namespace waypost::exact
