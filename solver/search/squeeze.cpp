// Both jobs of this phase follow Christiaens and Vanden Berghe (2020): moves prefer to leave out
// the tasks that have been left out least, until the hard ones have found a place.
#include <algorithm>

#include "solver/rules/load.hpp"
#include "solver/search/phases.hpp"

namespace waypost::search {
namespace {

constexpr double kShortestShare = 1.0 / 4000;
constexpr double kLongestShare = 1.0 / 200;

/// How many of the largest vehicles it takes to carry the jobs of `plan`.
int fewest_routes(const ProblemView& problem, const Individual& plan) {
  if (problem.has_reloads || problem.has_prizes) return 1;
  std::int64_t fewest = 1;
  for (int dimension = 0; dimension < problem.dimensions; ++dimension) {
    std::int64_t capacity = 1;
    for (const VehicleType& type : problem.types) {
      capacity = std::max(capacity, capacity_of(problem, type, dimension));
    }
    std::int64_t delivered = 0;
    std::int64_t picked_up = 0;
    for (const int task : plan.nodes) {
      if (problem.nodes[task].kind != TaskKind::job) continue;
      delivered += demand_of(problem, task, dimension).delivery;
      picked_up += demand_of(problem, task, dimension).pickup;
    }
    fewest = std::max(fewest, (std::max(delivered, picked_up) + capacity - 1) / capacity);
  }
  return static_cast<int>(fewest);
}

bool fixed_costs_dominate(const ProblemView& problem, const Individual& plan) {
  Cost fixed = 0;
  for (const RouteRecord& route : plan.routes) fixed += problem.types[route.type].fixed;
  return problem.types.size == 1 && !problem.has_prizes && 2 * fixed > plan.score.cost;
}

/// Unassigns the shortest of a few routes drawn at random.
void drop_a_route(Individual& individual, Random& random) {
  const int routes = static_cast<int>(individual.routes.size());
  int dropped = random.below(routes);
  for (int draw = 0; draw < 2 + routes / 8; ++draw) {
    const int other = random.below(routes);
    if (individual.routes[other].length < individual.routes[dropped].length) dropped = other;
  }
  individual.drop_route(dropped);
}

/// Evolves until an individual's loss is at most `goal`, and puts that one first. False if the
/// budget is spent up to `until` before that.
bool reach(Campaign& campaign, std::vector<Individual>& population, Generation generation,
           std::int64_t goal, double until) {
  generation.temperature = 1;
  for (generation.share = kShortestShare;
       !campaign.budget().over() && campaign.budget().spent() < until;
       generation.share = std::min(2 * generation.share, kLongestShare)) {
    generation.share = std::max(generation.share, campaign.shortest_share() / 4);
    if (campaign.outlook_changed()) campaign.reshape(population);
    campaign.evolve(population, generation);
    std::iter_swap(population.begin(),
                   std::ranges::min_element(population, {}, &Individual::score));
    if (population.front().score.loss <= goal) return true;
  }
  return false;
}

std::vector<Individual> copies_of_best(Campaign& campaign) {
  std::vector<Individual> population{campaign.best()};
  campaign.reshape(population);
  return population;
}

void place_the_rest(Campaign& campaign) {
  const std::int64_t goal = campaign.misfits().loss;
  std::vector<Individual> population = copies_of_best(campaign);
  if (reach(campaign, population, {.try_misfits = true}, goal, 0.05)) return;
  // When many are left out, the fleet is simply too small, and cheaper routes make more room.
  const ProblemView& problem = campaign.problem();
  const std::vector<int> routes = campaign.best().route_of_tasks(problem.tasks);
  int left_out = 0;
  for (int task = 0; task < problem.tasks; ++task) {
    left_out += routes[task] < 0 && task_weight(problem, task) > 0 ? 1 : 0;
  }
  if (left_out > std::ssize(campaign.misfits().all) + 6 + problem.tasks / 20) return;
  population = copies_of_best(campaign);
  reach(campaign, population, {.mode = Mode::press}, goal, 0.25);
}

/// Gives the individuals of a failed attempt their route back. They have wandered far apart, which
/// annealing alone does not do where time is tight.
std::vector<Individual> with_route_back(Campaign& campaign, std::vector<Individual> population) {
  if (population.size() == 1 || campaign.budget().over()) return {};
  const int routes = campaign.best().score.routes;
  campaign.evolve(population, {.share = kLongestShare, .temperature = 1, .most_routes = routes});
  return population;
}

std::vector<Individual> eliminate_routes(Campaign& campaign) {
  const std::int64_t goal = campaign.best().score.loss;
  const int fewest = fewest_routes(campaign.problem(), campaign.best());
  const double until = campaign.budget().spent() + (campaign.problem().fleet_first ? 0.35 : 0.15);
  std::vector<Individual> population = copies_of_best(campaign);
  for (int routes = 0; (routes = population.front().score.routes) > fewest;) {
    std::ranges::fill(population, Individual(population.front()));
    for (Individual& individual : population) drop_a_route(individual, campaign.random());
    const Generation generation{.mode = Mode::eliminate, .most_routes = routes - 1};
    if (!reach(campaign, population, generation, goal, until))
      return with_route_back(campaign, std::move(population));
  }
  return {};
}

}  // namespace

std::vector<Individual> squeeze(Campaign& campaign) {
  const ProblemView& problem = campaign.problem();
  const Individual& best = campaign.best();
  if (best.score.loss > campaign.misfits().loss) place_the_rest(campaign);
  const bool complete = best.score.loss <= campaign.misfits().loss;
  if (problem.fleet_first || (complete && fixed_costs_dominate(problem, best))) {
    return eliminate_routes(campaign);
  }
  return {};
}

}  // namespace waypost::search
