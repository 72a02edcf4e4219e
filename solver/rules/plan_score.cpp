#include "solver/rules/plan_score.hpp"

#include "solver/rules/replay.hpp"

namespace waypost {

RouteOutcome replay_route(const ProblemView& view, int type, std::span<const int> nodes) {
  const auto length = static_cast<int>(nodes.size());
  const auto node_at = [&](int at) { return nodes[at]; };
  if (!view.has_dispatch) return {replay_plain(view, type, length, node_at)};
  return replay_dispatch(view, type, route_of(view, type, length, node_at));
}

std::optional<Score> score_plan(const ProblemView& view, std::span<const TypedRoute> routes) {
  Score score{.cost = view.all_prizes};
  Extremes extremes;
  std::vector<int> route_of_task(view.tasks, -1);
  for (const TypedRoute& route : routes) {
    if (route.nodes.empty()) continue;
    const RouteOutcome outcome = replay_route(view, route.type, route.nodes);
    if (!outcome.feasible()) return {};
    score = score + route_score(view, view.types[route.type], outcome.travel);
    extremes = extremes.with(outcome.measure);
    for (const int node : route.nodes) {
      if (!is_reload(view, node)) route_of_task[node] = score.routes;
    }
  }
  for (const RelationView& relation : view.relations) {
    if (!holds_between_routes(view, relation, [&](int task) { return route_of_task[task]; })) {
      return {};
    }
  }
  for (int task = 0; task < view.tasks; ++task) {
    if (route_of_task[task] < 0) {
      score.loss += task_weight(view, task);
    } else {
      score.cost -= prize_of(view, task);
    }
  }
  if (view.has_balance) {
    score.cost += balance_cost(view, score.routes < view.vehicles ? extremes.with(0) : extremes);
  }
  return score;
}

}  // namespace waypost
