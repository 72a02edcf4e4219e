#include "solver/cluster/island.hpp"

#include "solver/cluster/gpus.hpp"
#include "solver/embed/newcomers.hpp"
#include "solver/model/validate.hpp"
#include "solver/rules/load.hpp"
#include "solver/search/phases.hpp"
#include "solver/search/population/crossover.hpp"
#include "solver/tour/plain.hpp"
#include "solver/tour/solve_tour.hpp"

namespace waypost {
namespace {

using search::Campaign;
using search::Individual;

/// Such a problem may be proven, and gains nothing from migration.
constexpr std::size_t kMostTasksAlone = 32;
/// Below this, every rank scores all orders in a moment, and some parts could be empty.
constexpr std::size_t kFewestTasksToSplit = 8;
/// Earlier in the cooling than this, a lead says little about where a line will end.
constexpr double kFirstAdoption = 0.5;

std::string packed(const Individual& individual) {
  MessageWriter writer;
  for (const TypedRoute& route : individual.typed_routes()) {
    writer.put(route.type);
    writer.put_list(route.nodes);
  }
  return writer.bytes();
}

Individual unpacked(Campaign& campaign, const std::string& message) {
  std::vector<TypedRoute> routes;
  for (MessageReader reader(message); !reader.at_end();) {
    routes.push_back({reader.take<int>(), reader.take_list<std::vector<int>>()});
  }
  return scored_individual(campaign, routes);
}

/// Every island steers a price of its own. This one follows from the problem, and is never low.
double overload_price(const Campaign& campaign) {
  if (campaign.problem().dimensions == 0) return 0;
  double load = 1;
  for (const int task : campaign.best().nodes) {
    const Demand demand = demand_of(campaign.problem(), task, 0);
    load += static_cast<double>(demand.delivery) + demand.pickup;
  }
  return 2 * static_cast<double>(campaign.best().score.cost) / load;
}

/// All islands are equally hot when they meet, so their fittest can be compared. The fittest of
/// those takes the better groups of routes from the others, and replaces the least fit here.
/// An island of one gives up its own line only when it is in the last quarter, to keep variety.
void migrate(Meetings& meetings, const CompactProblem& compact, Campaign& campaign,
             std::vector<Individual>& population) {
  const double price = overload_price(campaign);
  const auto fitness = [&](const Individual& one) {
    return search::priced(one.score, one.overload, price);
  };
  std::vector<Individual> leaders{*std::ranges::min_element(population, {}, fitness)};
  const Plan best = compact.to_plan(campaign.best().typed_routes());
  for (const std::string& message :
       meetings.attend(campaign.budget().spent(), best, packed(leaders.front()))) {
    leaders.push_back(unpacked(campaign, message));
  }
  const auto behind = std::ranges::count_if(
      leaders, [&](const Individual& one) { return fitness(one) > fitness(leaders.front()); });
  const bool adopts = campaign.budget().spent() >= kFirstAdoption &&
                      (population.size() > 1 || 4 * behind < std::ssize(leaders));
  Individual child = adopts ? *std::ranges::min_element(leaders, {}, fitness) : leaders.front();
  for (const Individual& leader : leaders) {
    take_better_groups(campaign.problem(), child, leader, price);
  }
  campaign.judge().add_up(child);
  *std::ranges::max_element(population, {}, fitness) = std::move(child);
}

}  // namespace

Solution search_island(Meetings& meetings, const Problem& problem, SolveOptions options) {
  options.seed += meetings.rank();
  const OnGpu gpu = take_first_gpu(options);
  SolveOptions attended = meetings.attended(options);
  if (problem.tasks.size() <= kMostTasksAlone) return solve(problem, attended);

  validate(problem);
  const CompactProblem compact(problem);
  std::vector<TypedRoute> start = compact.from_plan(plan_from_steps(problem));
  if (std::optional<Solution> tour = tsp::solve_tour(compact, attended, start)) return *tour;
  Campaign campaign(compact, attended, start);
  search::squeeze(campaign);

  attended.on_progress = options.on_progress;
  campaign.on_generation = [&](std::vector<Individual>& population) {
    if (meetings.due(campaign.budget().spent())) migrate(meetings, compact, campaign, population);
  };
  search::anneal(campaign);
  return campaign.solution();
}

bool has_migration(const Problem& problem) {
  return problem.tasks.size() > kMostTasksAlone && !problem.vehicles.empty() &&
         !tsp::sole_vehicle(CompactProblem(problem).view());
}

RankSolver prover_of_parts(const ExactOptions& options) {
  return [=](Meetings& meetings, const Problem& problem, const SolveOptions& solve_options) {
    ExactOptions own = options;
    own.solve = meetings.attended(solve_options);
    if (problem.tasks.size() >= kFewestTasksToSplit) {
      own.part = options.part * meetings.size() + meetings.rank();
      own.parts *= meetings.size();
      own.max_seconds *= meetings.size();
    }
    return solve_exact(problem, own);
  };
}

}  // namespace waypost
