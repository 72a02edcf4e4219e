#include "solver/search/population/judge.hpp"

#include <stdexcept>

#include "solver/rules/plan_score.hpp"
#include "solver/search/move/fast_evaluator.hpp"

namespace waypost::search {
namespace {

[[noreturn]] void refuse() { throw std::logic_error("the search made an infeasible plan"); }

}  // namespace

Score replayed_score(const ProblemView& problem, const Individual& individual) {
  const std::optional<Score> score = score_plan(problem, individual.typed_routes());
  if (!score) refuse();
  return *score;
}

Judge::Judge(const Tables& tables, Engine& engine) : tables_(tables), engine_(engine) {
  for (int task = 0; task < tables.problem().tasks; ++task) {
    total_weight_ += task_weight(tables.problem(), task);
  }
}

void Judge::operator()(std::span<Individual> population) {
  if (tables_.tier() != Tier::general) score_fast_routes(population);
  for (Individual& individual : population) {
    for (RouteRecord& route : individual.routes) {
      if (tables_.tier() != Tier::general) break;
      const ProblemView& problem = tables_.problem();
      const RouteOutcome outcome = replay_route(problem, route.type, individual.tasks(route));
      if (!outcome.feasible()) refuse();
      route.score = route_score(problem, problem.types[route.type], outcome.travel);
      route.measure = outcome.measure;
    }
    add_up(individual);
  }
}

void Judge::add_up(Individual& individual) const {
  const ProblemView& problem = tables_.problem();
  const Cost balance = balance_of(
      problem, static_cast<int>(individual.routes.size()),
      [&](int index) { return individual.routes[index]; }, [](int) { return true; });
  individual.score = {.loss = total_weight_, .cost = problem.all_prizes + balance};
  individual.overload = 0;
  for (const RouteRecord& route : individual.routes) {
    individual.score = individual.score + route.score;
    individual.overload += route.overload;
  }
  for (const int task : individual.nodes) {
    if (is_reload(problem, task)) continue;
    individual.score.loss -= task_weight(problem, task);
    individual.score.cost -= prize_of(problem, task);
  }
}

void Judge::score_fast_routes(std::span<Individual> population) {
  const ProblemView& problem = tables_.problem();
  const TablesView& view = tables_.view();
  flat_.clear();
  offsets_.assign(1, 0);
  for (const Individual& individual : population) {
    for (const RouteRecord& route : individual.routes) {
      const std::span tasks = individual.tasks(route);
      flat_.push_back(problem.types[route.type].start);
      flat_.insert(flat_.end(), tasks.begin(), tasks.end());
      flat_.push_back(problem.types[route.type].end);
      offsets_.push_back(std::ssize(flat_));
    }
  }
  sums_.assign(offsets_.size() - 1, 0);
  if (sums_.empty()) return;
  if (view.legs_from.size > 0) {
    engine_.sum_legs({flat_, std::ssize(sums_), offsets_.data(), false}, sums_.data());
  } else {
    for (std::size_t index = 0; index < sums_.size(); ++index) {
      for (std::int64_t at = offsets_[index] + 1; at < offsets_[index + 1]; ++at) {
        sums_[index] += fast_leg(view, flat_[at - 1], flat_[at]);
      }
    }
  }

  auto sum = sums_.begin();
  for (Individual& individual : population) {
    for (RouteRecord& route : individual.routes) {
      const VehicleType& type = problem.types[route.type];
      const FastType& fast = view.types[route.type];
      route.overload = trip_overload(view, problem.tasks, route.type, route.length,
                                     [&](int at) { return individual.nodes[route.first + at]; });
      route.score = route_score(problem, type, {type.fixed + *sum++ * fast.rate});
    }
  }
}

}  // namespace waypost::search
