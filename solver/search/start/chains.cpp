#include "solver/search/start/chains.hpp"

#include <algorithm>

#include "solver/rules/plan_score.hpp"

namespace waypost::search {
namespace {

/// One walk, which grows from a gap of a copy of a route.
class Walk {
 public:
  Walk(const ProblemView& problem, TypedRoute route, std::vector<int> free, Random& random)
      : problem_(problem),
        route_(std::move(route)),
        free_(std::move(free)),
        random_(random),
        gap_(random.below(static_cast<int>(route_.nodes.size()) + 1)) {}

  /// Goes on to a near task, of those that may come next. False if no road leads to any.
  bool extend() {
    const VehicleType& type = problem_.types[route_.type];
    const int from = gap_ == 0 ? type.start : route_.nodes[gap_ - 1];
    auto next = free_.end();
    double least = 0;
    for (auto task = free_.begin(); task != free_.end(); ++task) {
      const Leg leg = leg_between(problem_, type, from, *task);
      if (!leg.drivable() || !may_serve(problem_, route_.type, *task)) continue;
      const double noisy = (1.0 + leg.duration) * random_.exponential();
      if (next == free_.end() || noisy < least) {
        next = task;
        least = noisy;
      }
    }
    if (next == free_.end()) return false;
    const Node& node = problem_.nodes[*next];
    route_.nodes.insert(route_.nodes.begin() + gap_++, *next);
    if (node.kind == TaskKind::pickup) {
      *next = node.partner;
      ++aboard_;
    } else {
      free_.erase(next);
      aboard_ -= node.kind == TaskKind::delivery ? 1 : 0;
    }
    return true;
  }

  bool feasible() const {
    return aboard_ == 0 && replay_route(problem_, route_.type, route_.nodes).feasible();
  }

  std::int64_t legs_for_a_step() const { return std::ssize(free_) + std::ssize(route_.nodes); }
  TypedRoute& route() { return route_; }
  std::vector<int>& free() { return free_; }

 private:
  const ProblemView& problem_;
  TypedRoute route_;
  std::vector<int> free_;  ///< Unassigned jobs and pickups, and the deliveries of what is aboard.
  Random& random_;
  int gap_;
  int aboard_ = 0;
};

}  // namespace

bool insert_chains(const ProblemView& problem, Individual& plan, std::int64_t effort,
                   Random random) {
  std::vector<int> free = plan.unassigned_jobs(problem);
  // A walk sees one route, and no prize.
  std::erase_if(free, [&](int job) {
    if (!problem.has_dispatch) return false;
    const int last = problem.nodes[job].partner < 0 ? job : problem.nodes[job].partner;
    return problem.dispatch_nodes[job].links + problem.dispatch_nodes[last].links > 0 ||
           (task_weight(problem, job) == 0 && problem.tasks > 12);
  });
  std::vector<TypedRoute> routes = plan.typed_routes();
  std::vector<int> used(problem.types.size);
  for (const TypedRoute& route : routes) ++used[route.type];
  for (int type = 0; type < problem.types.size; ++type) {
    if (used[type] < problem.types[type].count) routes.push_back({type, {}});
  }

  bool changed = false;
  while (effort > 0 && free.size() > (problem.has_shipments ? 0 : 1)) {
    TypedRoute& route = routes[random.below(static_cast<int>(routes.size()))];
    Walk walk(problem, route, free, random);
    // Mostly short, but a one-way street can be long.
    for (int steps = random.percent(10) ? 1000 : 2 + random.below(3); steps > 0; --steps) {
      effort -= walk.legs_for_a_step();
      if (effort < -100'000 || !walk.extend()) break;
      if (!walk.feasible()) continue;
      route = walk.route();
      free = walk.free();
      changed = true;
    }
  }
  if (!changed) return false;
  plan.routes.clear();
  plan.nodes.clear();
  for (const TypedRoute& route : routes) {
    if (!route.nodes.empty()) plan.add({.type = route.type}, route.nodes);
  }
  return true;
}

}  // namespace waypost::search
