#include "solver/tour/solve_tour.hpp"
#include "solver/support/gpu.hpp"

#include <algorithm>

#include "solver/rules/replay.hpp"
#include "solver/rules/score.hpp"
#include "solver/tour/cities/assignment.hpp"
#include "solver/tour/cities/candidates.hpp"
#include "solver/tour/local/start.hpp"
#include "solver/tour/plain.hpp"
#include "solver/tour/search.hpp"
#include "waypost/parallel.hpp"

namespace waypost::tsp {
namespace {

/// With fewer tasks than this, the general search tries every order at once.
constexpr int kFewestTasks = 4;
constexpr int kTasksForOneThread = 24;
/// Even past the deadline: a tour made without candidates is far longer.
constexpr double kSecondsForAFirstTour = 0.025;
/// Of the budget, to find a tour that needs no missing road.
constexpr double kShareToFindRoads = 0.3;

search::Budget make_budget(SolveOptions options, int tasks) {
  if (!options.iterations && (options.effort || !options.deadline)) {
    const double suited = options.effort.value_or(1) * static_cast<double>(default_moves(tasks));
    options.iterations = static_cast<std::int64_t>(std::min(suited, 1e18));
  }
  return {options, tasks};
}

/// Whether no road at all leads to or from some city.
bool has_dead_end(const Cities& cities) {
  for (int city = 0; city < cities.size(); ++city) {
    const auto candidates = cities.candidates(city);
    if (!candidates.empty() && candidates.front().cost() == kMissingRoad) return true;
  }
  return false;
}

/// Gives the assignment problem up to a fifth of the budget.
void price(Cities& cities, const search::Budget& budget) {
  constexpr double kShare = 0.2;
  constexpr double kReadsPerMove = 50;
  Cutoff cutoff = budget.cutoff();
  double reads = kReadsPerMove * static_cast<double>(budget.moves_in(kShare));
  if (budget.timed()) {
    cutoff.deadline = search::after(search::Timer::now(), kShare * budget.seconds());
    reads = 1e18;
  }
  add_assignment(cities, static_cast<std::int64_t>(std::min(reads, 1e18)), cutoff);
}

/// Holds the best route that keeps every rule, and reports it.
class Keeper {
 public:
  Keeper(const CompactProblem& compact, int type, const SolveOptions& options)
      : compact_(compact), view_(compact.view()), options_(options), route_{.type = type} {
    const VehicleType& vehicle = view_.types[type];
    limited_ = view_.has_times || vehicle.max_duration != kImpossible ||
               vehicle.max_distance != kImpossible;
  }

  const TypedRoute& route() const { return route_; }

  /// False if it breaks a rule.
  bool offer(std::vector<int> tasks) {
    const Travel travel =
        replay<0>(view_, route_.type, view_.tasks, [&](int index) { return tasks[index]; });
    if (travel.cost == kImpossible) return false;
    const Score score = route_score(view_, view_.types[route_.type], travel);
    if (route_.nodes.empty() || score < score_) {
      route_.nodes = std::move(tasks);
      score_ = score;
    }
    return true;
  }

  /// Whether the best tour of the search keeps every rule.
  bool take(const Search& search) {
    if (std::exchange(taken_length_, search.best.length) == search.best.length) return feasible_;
    std::vector<int> tasks = tasks_of(search.cities, search.best);
    // A matrix that plays no part in the cost may still favour one way round.
    const ProfileView& profile = view_.profiles[view_.types[route_.type].profile];
    const bool two_ways =
        search.cities.pairs == 0 && (profile.distances.size > 0 || profile.costs.size > 0);
    feasible_ = two_ways && offer({tasks.rbegin(), tasks.rend()});
    return feasible_ |= offer(std::move(tasks));
  }

  bool go_on(const Search& search) {
    if ((limited_ || !feasible_) && !take(search)) {
      return lacks_road(search) && search.budget.spent() < kShareToFindRoads;
    }
    if (search::Timer::now() >= next_report_ && !search.over()) report(search);
    return true;
  }

  void report(const Search& search) {
    if (!options_.on_progress) return;
    const auto begun = search::Timer::now();
    take(search);
    next_report_ =
        search::after(begun, 0.01 + 50 * search::seconds_between(begun, search::Timer::now()));
    options_.on_progress({.done = std::min(search.budget.spent(), 1.0),
                          .moves = search.budget.moves(),
                          .cost = compact_.file_cost(score_.cost),
                          .routes = 1,
                          .plan = [&] { return compact_.to_plan({route_}); }});
  }

 private:
  static bool lacks_road(const Search& search) {
    return std::ranges::any_of(search.best.order, [&](int city) {
      const int next = search.best.next(city);
      return !search.cities.locked(city, next) && search.cities.cost(city, next) == kMissingRoad;
    });
  }

  const CompactProblem& compact_;
  const ProblemView& view_;
  const SolveOptions& options_;
  TypedRoute route_;
  Score score_;
  bool limited_ = false;
  Cost taken_length_ = -1;
  bool feasible_ = false;
  search::Timer::time_point next_report_;
};

}  // namespace

std::int64_t default_moves(int tasks) {
  const std::int64_t size = tasks;
  return std::min(size * std::clamp<std::int64_t>(20 * size, 1000, 5000), 30'000'000 + 100 * size);
}

std::optional<Solution> solve_tour(const CompactProblem& compact, const SolveOptions& options,
                                   std::vector<TypedRoute>& start) {
  if (compact.view().has_dispatch) return {};
  const ProblemView& view = compact.view();
  const std::optional<int> type = sole_vehicle(view);
  if (!type || view.tasks < kFewestTasks) return {};
  // Tours are searched on the CPU, so a timed one does not wait for the GPU.
  if (options.device == Device::gpu) {
    require_gpu_by(options.deadline ? Cutoff{search::Timer::now()} : Cutoff{});
  }

  const search::Budget budget = make_budget(options, view.tasks);
  Cutoff cutoff = budget.cutoff();
  cutoff.deadline =
      std::max(cutoff.deadline, search::after(search::Timer::now(), kSecondsForAFirstTour));
  Crew crew(std::min(
      {thread_count(options.threads), thread_count(0), 1 + view.tasks / kTasksForOneThread}));
  Cities cities = make_cities(view, view.types[*type], cutoff);
  const search::Random random =
      search::Random(static_cast<std::uint32_t>(options.seed)).branch(options.seed >> 32);
  Keeper keeper(compact, *type, options);
  Search search{cities, crew, budget, random, {}, std::bind_front(&Keeper::go_on, &keeper)};

  const bool warm = start.size() == 1 && std::ssize(start[0].nodes) == view.tasks;
  if (warm) keeper.offer(start[0].nodes);
  if (cities.directed) price(cities, budget);
  const bool ready = add_candidates(cities, crew, cutoff);
  if (ready && has_dead_end(cities)) return {};
  search.best =
      ready ? greedy_tour(cities, 0, random.branch(0), crew.size(), cutoff) : hasty_tour(cities);
  if (ready && cutoff.reached()) search.offer(hasty_tour(cities));
  if (warm) search.offer(ring_of(cities, start[0].nodes));
  if (ready && !search.over()) {
    search.last_step = search::Timer::now();
    descend(search);
    improve(search);
  }

  if (!keeper.take(search)) {
    if (!keeper.route().nodes.empty()) start = {keeper.route()};
    return {};
  }
  keeper.report(search);
  return Solution{.plan = compact.to_plan({keeper.route()}),
                  .device_note = options.device == Device::cpu
                                     ? "the CPU was asked for"
                                     : "a plain tour is searched on CPU threads",
                  .moves = search.budget.moves(),
                  .search_seconds = search.budget.search_seconds(),
                  .method = "tour"};
}

}  // namespace waypost::tsp
