#include "solver/exact/branch/routes/bound.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "solver/exact/branch/routes/master.hpp"

namespace waypost::exact {
namespace {

constexpr int kMostRooms = 256;
constexpr int kMostRounds = 600;
constexpr int kMostCutRounds = 20;
/// Of the known plan's cost. A route that gains less is not worth another round.
constexpr double kLeastGain = 2e-5;

/// With only its load set: the one that every task takes some of, and that needs the most routes,
/// if any needs more than one.
std::optional<Relaxation> tightest_load(const Model& model, const Guide& guide) {
  std::optional<Relaxation> tightest;
  double most_routes = 1;
  const auto offer = [&](int dimension, const auto& weight_of) {
    Relaxation load{model.tasks(), dimension, guide.largest[dimension]};
    for (int task = 0; task < model.tasks(); ++task) load.weights.push_back(weight_of(task));
    if (load.capacity == 0 || std::ranges::count(load.weights, 0) > 0) return;
    const double routes =
        std::reduce(load.weights.begin(), load.weights.end(), 0.0) / load.capacity;
    if (routes <= most_routes) return;
    most_routes = routes;
    tightest = std::move(load);
  };
  offer(model.view.dimensions, [](int /*task*/) { return 1; });
  if (model.view.has_shipments) return tightest;
  for (int dimension = 0; dimension < model.view.dimensions; ++dimension) {
    for (const auto side : {&Demand::delivery, &Demand::pickup}) {
      offer(dimension, [&](int task) { return demand_of(model.view, task, dimension).*side; });
    }
  }
  return tightest;
}

std::vector<Price> priced_legs(const Steps& steps, const PriceScale& scale) {
  const auto tasks = static_cast<int>(steps.to_depot.size());
  std::vector<Price> legs;
  const auto add = [&](Cost cost) {
    legs.push_back(cost == kImpossible ? kNoPrice : scale.price_of(cost));
  };
  for (int from = 0; from < tasks; ++from) {
    for (int to = 0; to < tasks; ++to) add(steps.legs[from * tasks + to]);
    add(steps.to_depot[from]);
  }
  for (const Cost cost : steps.from_depot) add(cost);
  add(kImpossible);
  return legs;
}

/// Duals with the result of a thorough run of the pricer.
struct Prices {
  Duals duals;
  std::vector<Pricer::Label> labels;
  std::int64_t per_route = 0;
  std::int64_t bound = 0;
};

/// Those that give the highest bound for the wanted tasks.
std::optional<Prices> generate_columns(const Relaxation& problem, const SolveOptions& options) {
  Master master(problem);
  Pricer pricer(problem);
  std::optional<Prices> best;
  bool thorough = false;
  for (int round = 0, cut_rounds = 0; round < kMostRounds && !must_stop(options); ++round) {
    const Duals duals = master.solve();
    if (!pricer.run(duals, thorough)) break;
    const double helpful = master.per_route() - kLeastGain * problem.ceiling;
    std::int64_t per_route = kNoPrice;
    for (auto& [reduced_cost, route] : pricer.best_routes(duals)) {
      per_route = std::min(per_route, reduced_cost);
      if (!route.empty() && static_cast<double>(reduced_cost) < helpful)
        master.add(std::move(route));
    }
    std::int64_t bound =
        duals.credit + per_route * (per_route < 0 ? problem.most_routes : problem.fewest_routes);
    for (const int task : Members{problem.wanted}) bound += duals.tasks[task];
    if (thorough && (!best || bound > best->bound))
      best = {duals, pricer.labels(), per_route, bound};
    const bool gained = static_cast<double>(per_route) < helpful;
    if (thorough && !gained && (++cut_rounds > kMostCutRounds || !master.add_cuts())) break;
    thorough = !thorough && !gained;
  }
  return best;
}

}  // namespace

RouteTables::RouteTables(const Model& model, const GuideTables& guide, const PriceScale& scale,
                         TaskSet set, int fewest, const SolveOptions& options) {
  std::optional<Relaxation> problem = tightest_load(model, guide.guide());
  if (!problem) return;
  problem->legs = priced_legs(guide.steps(), scale);
  problem->ceiling = scale.price_of(scale.ceiling);
  problem->wanted = set;
  problem->fewest_routes = fewest;
  problem->most_routes = std::min(guide.guide().vehicles, model.tasks());
  const std::optional<Prices> prices = generate_columns(*problem, options);
  if (!prices) return;

  static_cast<PriceScale&>(bound_) = scale;
  bound_.dimension = problem->dimension;
  bound_.room_step = problem->capacity / kMostRooms + 1;
  bound_.rooms = static_cast<int>(problem->capacity / bound_.room_step + 1);
  bound_.per_route = prices->per_route;
  bound_.credit = prices->duals.credit;
  discounts_ = prices->duals.discounts;
  Pricer pricer(*problem);
  for (int task = 0; task < model.tasks(); ++task) {
    tasks_.push_back({prices->duals.tasks[task], problem->weights[task]});
    const bool known =
        !must_stop(options) && pricer.run_through(task, prices->labels, prices->duals);
    add_onward(*problem, known ? pricer.labels() : prices->labels);
  }
  add_onward(*problem, prices->labels);
  bound_.tasks = tasks_;
  bound_.discounts = discounts_;
  bound_.onward = onward_;
}

void RouteTables::add_onward(const Relaxation& problem, const std::vector<Pricer::Label>& labels) {
  const std::size_t rooms = bound_.rooms;
  const std::size_t first = onward_.size();
  onward_.resize(first + problem.tasks * rooms, kNoPrice);
  for (const Pricer::Label& label : labels) {
    const std::int64_t room = label.load - problem.weights[label.task];
    std::int64_t& least = onward_[first + label.task * rooms + room / bound_.room_step];
    least = std::min(least, label.price);
  }
  for (std::size_t at = first; at < onward_.size(); ++at) {
    if (at % rooms > 0) onward_[at] = std::min(onward_[at], onward_[at - 1]);
  }
}

}  // namespace waypost::exact
