// Population annealing: all individuals cool together, and after each generation the worst give
// way to offspring of the best.
#include <algorithm>
#include <cmath>

#include "solver/search/phases.hpp"
#include "solver/search/population/crossover.hpp"

namespace waypost::search {
namespace {

constexpr double kGenerations = 100;
constexpr double kLogCold = -3.3;   ///< The last temperature, as a natural logarithm.
constexpr double kTurnover = 0.05;  ///< Of the population, in each of kGenerations.
constexpr double kRampEnd = 0.25;   ///< From here on, fixed costs are charged whole.
/// No small move opens a route that only many prizes pay for. So prizes count double at first, and
/// for what they are from here on.
constexpr double kAllureEnd = 0.75;
constexpr double kReckoning = 0.6;  ///< From here on, routes that lose money are closed.
constexpr int kMates = 4;

/// Where there are spare vehicles of several sizes, overload settles routes on ones that are too
/// small for them.
bool suits_fleet(const Campaign& campaign) {
  const auto sizes = std::ranges::minmax(campaign.tables().view().types, {}, &FastType::capacity);
  int vehicles = 0;
  for (const VehicleType& type : campaign.problem().types) vehicles += type.count;
  return sizes.min.capacity == sizes.max.capacity || 2 * campaign.best().score.routes > vehicles;
}

/// What a unit of overload costs. It is steered so that a set share of the routes is overloaded,
/// and that share falls to none well before the end.
class OverloadPrice {
 public:
  double value() const { return value_; }

  /// A placed task outweighs any cost, so overload is allowed only once none is left to place.
  void start_if_safe(const Campaign& campaign, std::span<const Individual> population,
                     double progress) {
    const Misfits& misfits = campaign.misfits();
    const Tables& tables = campaign.tables();
    const bool doubts = misfits.hopeless < std::ssize(misfits.all);
    const auto incomplete = [&](const Individual& one) { return one.score.loss != misfits.loss; };
    if (value_ > 0 || tables.tier() == Tier::general || tables.loads_rise() ||
        tables.problem().fleet_first ||
        (doubts && (progress < 0.1 || tables.shortcut_share() > 0)) || progress > 0.5 ||
        std::ranges::any_of(population, incomplete) || !suits_fleet(campaign)) {
      return;
    }
    double load = 0;
    for (const int task : campaign.best().nodes) load += tables.view().tasks[task].demand;
    if (load > 0) value_ = start_ = 2 * static_cast<double>(campaign.best().score.cost) / load;
  }

  void steer(std::span<const Individual> population, double progress, double generations) {
    double overloaded = 0;
    double routes = 0;
    for (const Individual& individual : population) {
      routes += individual.score.routes;
      for (const RouteRecord& route : individual.routes) overloaded += route.overload > 0 ? 1 : 0;
    }
    const double wanted = 0.1 * std::max(0.0, 1 - progress / 0.8);
    const double step = overloaded > wanted * routes ? (wanted > 0 ? 0.15 : 0.3) : -0.07;
    value_ = std::clamp(value_ * (1 + step * generations), start_ / 100, start_ * 1e4);
  }

 private:
  double value_ = 0;
  double start_ = 0;
};

/// exp(x) by arithmetic alone, which gives the same bits on every machine.
double exponential(double x) {
  double value = 1 + x / 1024;
  for (int squarings = 0; squarings < 10; ++squarings) value *= value;
  return value;
}

bool is_behind(const Score& score, const Score& lead) {
  return score.loss > lead.loss || score.fleet > lead.fleet;
}

/// Each of the `others` that serves as much as the best takes an equal share of the population.
void seed(std::vector<Individual>& population, std::vector<Individual> others, const Score& best) {
  std::erase_if(others, [&](const Individual& other) { return is_behind(other.score, best); });
  for (std::size_t index = 0; index < population.size(); ++index) {
    const std::size_t turn = index % (others.size() + 1);
    if (turn > 0) population[index] = others[turn - 1];
  }
}

/// Goes by mean costs: at any one moment, the cost of a warm plan is largely chance.
void rank(std::vector<Individual>& population, double price) {
  std::ranges::stable_sort(population, {}, [&](const Individual& one) {
    Score score = priced(one.score, one.overload, price);
    score.cost += one.excess;
    return score;
  });
}

/// Replaces the last `count` of ranked individuals, and some that serve less than the first does.
void breed(Campaign& campaign, std::vector<Individual>& population, int count, double price) {
  const int size = static_cast<int>(population.size());
  const Score lead = population.front().score;
  const auto behind = std::ranges::count_if(
      population, [&](const Individual& one) { return is_behind(one.score, lead); });
  count = std::min(std::max(count, static_cast<int>(behind / 4)), size / 2);
  for (int index = 0; index < count; ++index) {
    Individual child = population[index];
    for (int mate = 0; mate < kMates; ++mate) {
      take_better_groups(campaign.problem(), child, population[campaign.random().below(size)],
                         price);
    }
    campaign.judge().add_up(child);
    population[size - 1 - index] = std::move(child);
  }
}

void drop_losing_routes(Campaign& campaign, std::vector<Individual>& population, double price) {
  if (!campaign.problem().has_prizes) return;
  for (Individual& one : population) {
    if (take_better_groups(campaign.problem(), one, {}, price)) campaign.judge().add_up(one);
  }
}

/// The first temperature, as a natural logarithm. Windows, shipments and unlike vehicles all raise
/// the ridges between good plans. A tiny problem is better served by many cool individuals, and a
/// huge one has no time to recover from heat.
double log_heat(const Campaign& campaign, int individuals) {
  const ProblemView& problem = campaign.problem();
  const double depth =
      static_cast<double>(campaign.budget().moves_in(1)) / individuals / problem.tasks;
  const bool rugged = problem.has_times || problem.has_shipments || problem.types.size > 1;
  // Heat melts routes that live on prizes, and they do not form again.
  if (problem.tasks <= 12 || problem.has_prizes) return 0;
  const bool deep =
      depth > 5000 && campaign.tables().tier() == Tier::windows && !problem.has_shipments;
  if (rugged) return depth < 30 ? 0.8 : deep ? 1.3 : 1.8;
  return -0.2 - (depth < 30 ? 2.0 : depth < 150 ? 1.3 : depth < 500 ? 0.5 : 0.0);
}

/// How far the temperature's logarithm has fallen, from 0 to 1. Which shipments share a route is
/// settled only while it is warm.
double cooled(const ProblemView& problem, double progress) {
  if (!problem.has_shipments) return progress;
  const double cube = progress * progress * progress;
  return 0.45 * progress + 0.55 * cube * cube;
}

/// An overloaded population yields no plan for a caller who stops early, or who watches. So now and
/// then a copy of its leader is cooled quickly, with overload at a price that removes it.
void quench(Campaign& campaign, const std::vector<Individual>& population, Generation generation) {
  std::vector<Individual> copy{population.front()};
  generation.temperature /= 30;
  generation.overload_price *= 100;
  generation.aside = 0.3 / static_cast<double>(population.size());
  campaign.evolve(copy, generation);
}

}  // namespace

void anneal(Campaign& campaign, std::vector<Individual> others) {
  const Budget& budget = campaign.budget();
  std::vector<Individual> population{campaign.best()};
  OverloadPrice price;
  double begun = 0;
  double hot = 0;
  double births = 0;
  for (int turn = 0; !budget.over(); ++turn) {
    if ((campaign.outlook_changed() && budget.spent() < 0.9) || turn == 0) {
      campaign.reshape(population);
      begun = budget.spent();
      hot = log_heat(campaign, static_cast<int>(population.size()));
      campaign.taper(population, 0);
      seed(population, std::exchange(others, {}), campaign.best().score);
    }
    const double left = std::max(1 - begun, 1e-9);
    const double share = std::max(std::min(left / kGenerations, campaign.longest_share()),
                                  campaign.shortest_share());
    const double progress = std::min(1.0, (budget.spent() - begun + share / 2) / left);
    const double generations = share / left * kGenerations;
    const bool last = progress > 1 - std::max(0.02, share / left);

    price.start_if_safe(campaign, population, progress);
    const auto overloaded = [](const Individual& one) { return one.overload > 0; };
    if (progress > 0.93 && std::ranges::all_of(population, overloaded)) {
      population.back() = campaign.best();
    }
    const Generation generation{
        .share = share,
        .temperature = exponential(hot + (kLogCold - hot) * cooled(campaign.problem(), progress)) *
                       (last ? 0.1 : 1),
        .overload_price = price.value(),
        .ramp = campaign.problem().fleet_first ? 0 : std::max(0.0, 1 - progress / kRampEnd),
        .try_misfits = price.value() == 0 && turn % 4 == 0,
        .allure = std::max(0.0, 1 - progress / kAllureEnd)};
    campaign.evolve(population, generation);
    if (progress > kReckoning) drop_losing_routes(campaign, population, price.value());
    price.steer(population, progress, generations);
    rank(population, price.value());
    campaign.taper(population, progress);
    births += kTurnover * generations * static_cast<double>(population.size());
    breed(campaign, population, static_cast<int>(births), price.value());
    births -= std::floor(births);
    if (turn % 10 == 2 && population.front().overload > 0 && !budget.over()) {
      quench(campaign, population, generation);
    }
  }
}

}  // namespace waypost::search
