#include "waypost/solver.hpp"

#include <cmath>
#include <future>
#include <string>
#include <tuple>

#include "solver/cluster/gpus.hpp"
#include "solver/embed/elites.hpp"
#include "solver/embed/given_plan.hpp"
#include "solver/embed/newcomers.hpp"
#include "solver/model/validate.hpp"
#include "solver/replan/repair.hpp"
#include "solver/schedule/pace.hpp"
#include "solver/search/phases.hpp"
#include "solver/solve.hpp"
#include "solver/tour/solve_tour.hpp"
#include "waypost/parallel.hpp"

namespace waypost {
namespace {

using search::Campaign;
using search::Individual;

/// What a campaign's choice of device and threads rests on. Time counts by its order of magnitude.
using Setting = std::tuple<Device, int, std::optional<std::int64_t>, std::optional<double>, int>;

Setting setting_of(const SolveOptions& options) {
  const bool timed = options.deadline && !options.iterations && !options.effort;
  const double seconds =
      timed ? search::seconds_between(search::Timer::now(), *options.deadline) : 0;
  return {options.device, options.threads, options.iterations, options.effort,
          std::ilogb(std::max(seconds, 1e-3))};
}

}  // namespace

/// The search's tables. If a run ends before they are built, the work goes on for the next run.
class LastingTables {
 public:
  ~LastingTables() { abandon_.request_stop(); }

  /// Throws CutShort.
  std::shared_ptr<const search::Tables> await(const ProblemView& view, int threads,
                                              const Cutoff& give_up) {
    if (tables_) return tables_;
    if (!building_.valid()) {
      const Workers workers(threads, {.stop = abandon_.get_token()});
      building_ = std::async(std::launch::async, [&view, workers] {
        return std::make_shared<const search::Tables>(view, workers);
      });
    }
    while (building_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
      give_up.throw_if_reached();
    }
    return tables_ = building_.get();
  }

 private:
  std::stop_source abandon_;
  std::future<std::shared_ptr<const search::Tables>> building_;
  std::shared_ptr<const search::Tables> tables_;
};

Solution solve_from(const Problem& problem, const Plan& start, const SolveOptions& options) {
  validate(problem);
  return solve(starting_from(problem, start), options);
}

struct Solver::State {
  State(Problem given, int most_elites)
      : problem(std::move(given)), compact(problem), elites(problem, most_elites) {}

  /// A run like the last one keeps its device memory. A campaign that has thrown is not used again.
  const Campaign& evolve(const SolveOptions& given, const std::vector<TypedRoute>& start,
                         const Cutoff& give_up) {
    std::unique_ptr<Campaign> campaign = std::move(resting);
    if (const Setting setting = setting_of(given);
        setting != std::exchange(last_setting, setting)) {
      campaign.reset();
    }
    options = given;
    if (campaign) {
      campaign->restart();
      campaign->random() = campaign->random().branch(options.seed ^ options.seed >> 32);
      campaign->offer(scored_individual(*campaign, start));
    } else {
      campaign = std::make_unique<Campaign>(
          compact, options, start, give_up,
          tables.await(compact.view(), thread_count(options.threads), give_up));
    }
    cool(*campaign);
    resting = std::move(campaign);
    return *resting;
  }

  void cool(Campaign& campaign) {
    constexpr double kGrace = 0.02;
    const Cutoff enough = patience(problem, options, kGrace);
    std::vector<Individual> others;
    for (std::size_t rank = 1; rank < elites.plans().size() && !enough.reached(); ++rank) {
      others.push_back(scored_individual(campaign, compact.from_plan(elites.plans()[rank])));
      campaign.offer(others.back());
    }
    std::ranges::move(search::squeeze(campaign), std::back_inserter(others));

    std::vector<Individual> last;
    campaign.on_generation = [&](std::vector<Individual>& population) {
      constexpr double kCool = 0.9;
      if (campaign.budget().spent() > kCool || campaign.budget().over()) last = population;
    };
    search::anneal(campaign, std::move(others));
    campaign.on_generation = nullptr;
    for (const Individual& individual : last) {
      if (enough.reached()) break;
      if (individual.overload == 0) elites.offer(compact.to_plan(individual.typed_routes()));
    }
  }

  Problem problem;
  CompactProblem compact;
  Elites elites;
  LastingTables tables;
  std::uint64_t runs = 0;
  SolveOptions options;  ///< The campaign refers to these.
  Setting last_setting;
  std::vector<int> gpus;  ///< Of the last run.
  std::unique_ptr<Campaign> resting;
};

Solver::Solver(Problem problem, int most_elites) {
  if (most_elites < 1) throw InputError("most_elites: must be at least 1");
  validate(problem);
  state_ = std::make_unique<State>(std::move(problem), most_elites);
  Plan steps = warm_start(state_->problem, {}).plan;
  if (!steps.routes.empty()) state_->elites.offer(std::move(steps));
}

Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

Solution Solver::run(const SolveOptions& budget) {
  constexpr std::uint64_t kSeedStride = 0x9E3779B97F4A7C15;
  SolveOptions options = budget;
  if (std::exchange(state_->gpus, budget.gpus) != budget.gpus) state_->resting.reset();
  const OnGpu gpu = take_first_gpu(options);
  options.seed += kSeedStride * state_->runs++;
  if (options.deadline) {
    options.deadline = search::after(*options.deadline, -seconds_to_replay(problem()));
  }
  const std::vector<Plan>& plans = state_->elites.plans();
  std::vector<TypedRoute> start = state_->compact.from_plan(plans.empty() ? Plan{} : plans.front());

  std::optional<Solution> tour = tsp::solve_tour(state_->compact, options, start);
  const auto evolve = [&](const Cutoff& give_up) -> const Campaign& {
    return state_->evolve(options, start, give_up);
  };
  Solution solution =
      tour ? *std::move(tour) : search_in_time(state_->compact, start, options, evolve);
  state_->elites.offer(std::move(solution.plan));
  solution.plan = plans.front();
  return solution;
}

std::vector<Plan> Solver::elites() const { return state_->elites.plans(); }

void Solver::inject(std::span<const Plan> plans) {
  std::vector<Plan> accepted;
  accepted.reserve(plans.size());
  for (const Plan& plan : plans) {
    const std::string name = "plans[" + std::to_string(accepted.size()) + "]";
    accepted.push_back(accept_plan(problem(), plan, name));
  }
  for (Plan& plan : accepted) state_->elites.offer(std::move(plan));
}

const Problem& Solver::problem() const { return state_->problem; }

}  // namespace waypost
