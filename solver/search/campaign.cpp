#include "solver/search/campaign.hpp"

#include <algorithm>

#include "solver/batch/convoy.hpp"
#include "solver/search/population/crossover.hpp"
#include "solver/search/start/chains.hpp"
#include "solver/search/start/savings.hpp"
#include "solver/support/gpu.hpp"
#include "waypost/parallel.hpp"

namespace waypost::search {
namespace {

/// Starts the GPU if it is to be used, so that it is ready once the first plan is.
bool wake_gpu_if_wanted(const SolveOptions& options, int tasks, int threads) {
  const bool wanted =
      options.device == Device::gpu ||
      (options.device == Device::automatic && gpu_repays(Budget(options, tasks), threads));
  if (wanted) wake_gpu();
  return wanted;
}

/// More than closing any one route is likely to add in driving.
Cost fleet_surcharge(const Tables& tables) {
  const VehicleType& typical = tables.typical_vehicle();
  std::vector<double> trips;
  for (int task = 0; task < tables.problem().tasks; ++task) {
    trips.push_back(static_cast<double>(tables.drive(typical.start, task)));
    trips.push_back(static_cast<double>(tables.drive(task, typical.end)));
  }
  const Cost dearest = std::ranges::max(tables.problem().types, {}, &VehicleType::fixed).fixed;
  const double driving = 1000 * (clipped_mean(std::move(trips)) + tables.spacing() + 1);
  return 2 * dearest + tables.problem().all_prizes + static_cast<Cost>(std::min(driving, 1e15));
}

}  // namespace

Campaign::Campaign(const CompactProblem& compact, const SolveOptions& options,
                   const std::vector<TypedRoute>& start, const Cutoff& give_up,
                   std::shared_ptr<const Tables> tables)
    : compact_(compact),
      options_(options),
      threads_(thread_count(options.threads)),
      starts_gpu_(!gpu_is_started()),
      wants_gpu_(wake_gpu_if_wanted(options, compact.view().tasks, threads_)),
      shared_tables_(tables ? std::move(tables)
                            : std::make_shared<Tables>(compact.view(), Workers{threads_, give_up})),
      tables_(*shared_tables_),
      engine_(tables_, threads_),
      judge_(tables_, engine_),
      budget_(options, compact.view().tasks),
      random_(Random(static_cast<std::uint32_t>(options.seed)).branch(options.seed >> 32)) {
  const Cost surcharge = problem().fleet_first ? fleet_surcharge(tables_) : 0;
  for (const TypedRoute& route : start) best_.add({.type = route.type, .score = {}}, route.nodes);
  if (start.empty() && savings_apply(tables_)) best_ = savings_plan(tables_, give_up);
  // The first plan takes in optional jobs at any cost, which may be worse than the given one.
  Individual given = problem().has_prizes ? best_ : Individual{};
  insert_unassigned(tables_, engine_, surcharge, budget_.cutoff(), best_);
  judge_({&best_, 1});
  if (!given.routes.empty()) {
    judge_({&given, 1});
    offer(given);
  }
  if (!budget_.cutoff().reached()) misfits_ = find_misfits(problem(), best_);
  settings_ = choose_settings(tables_, best_);
  settings_.surcharge = surcharge;
  unit_ = temperature_unit(tables_, best_);

  engine_.set_note(options.device == Device::cpu ? "the CPU was asked for"
                                                 : "the job is too small to repay starting a GPU");
  if (options.device == Device::gpu) {
    require_gpu_by(budget_.cutoff());
    engine_.move_to_gpu_if_awake();
  }
  restart();
  report();
}

void Campaign::restart() {
  budget_ = Budget(options_, problem().tasks);
  fit_budget_to_device();
}

void Campaign::fit_budget_to_device() {
  budget_.expect(expected_rate(engine_.device(), engine_.width(), tables_.tier()));
  timings_ = 0;
  // A process that has just started CUDA for this search probably ends after it.
  if (engine_.device() == Device::gpu && std::exchange(starts_gpu_, false)) {
    budget_.reserve(kSecondsToCloseGpu);
  }
}

void Campaign::reshape(std::vector<Individual>& population) {
  shape_ = choose_shape(budget_, engine_, tables_, best_.score.routes);
  taper(population, 1);
}

void Campaign::taper(std::vector<Individual>& population, double progress) {
  const Shape shape = shape_at(shape_, tables_, best_.score.routes, progress);
  population.resize(shape.individuals, Individual(population.front()));
  proposals_ = shape.proposals;
}

double Campaign::shortest_share() const {
  return budget_.timed()
             ? std::min(0.05, 20 * host_seconds_ * searches_on_thread() / budget_.seconds())
             : 0;
}

Rounds Campaign::plan_rounds(std::vector<Individual>& population, const Generation& generation) {
  Rounds rounds{.proposals = proposals_, .settings = settings_, .cutoff = budget_.cutoff()};
  rounds.settings.key = random_.next();
  rounds.settings.temperature = static_cast<float>(unit_ * generation.temperature);
  rounds.settings.moved_bonus = 2.0F * rounds.settings.temperature;
  rounds.settings.ramp = static_cast<float>(generation.ramp);
  rounds.settings.allure = static_cast<int>(256 * generation.allure);
  rounds.settings.overload_price = static_cast<float>(generation.overload_price);

  const std::int64_t width = std::ssize(population) * proposals_;
  const std::int64_t moves =
      budget_.moves_in(generation.share * (generation.aside > 0 ? generation.aside : 1));
  rounds.count = static_cast<int>(std::clamp<std::int64_t>(moves / width, 1, kMaxRounds));
  if (budget_.timed()) {
    // Threads that go by the clock all end together.
    rounds.clocked = engine_.device() == Device::cpu && generation.aside == 0 &&
                     std::ssize(population) <= threads_;
    if (rounds.clocked) rounds.count = kMaxRounds;
    const double seconds = (rounds.clocked ? 1 : 2) * generation.share * budget_.seconds();
    rounds.cutoff.deadline = std::min(rounds.cutoff.deadline, after(Timer::now(), seconds));
  } else if (const std::int64_t left = budget_.moves_in(1); left < width) {
    population.resize(1);
    rounds.proposals = static_cast<int>(left);
  }
  return rounds;
}

void Campaign::evolve(std::vector<Individual>& population, const Generation& generation) {
  const Timer::time_point begun = Timer::now();
  const Rounds rounds = plan_rounds(population, generation);
  const std::size_t parked = generation.try_misfits ? misfits_.hopeless : misfits_.all.size();
  arena_.pack(tables_, population,
              {.mode = generation.mode,
               .scan_length = settings_.scan_length,
               .fold_length = settings_.fold_length,
               .most_routes = generation.most_routes,
               .parked = std::span(misfits_.all).first(parked)},
              Random(random_.next()));

  const Timer::time_point packed = Timer::now();
  const std::int64_t moves = engine_.run(arena_, rounds);
  const double seconds = seconds_between(packed, Timer::now());
  const bool was_timed = budget_.timed();
  budget_.spend(moves, seconds);
  if (generation.aside == 0 && moves > 0) {
    budget_.expect(static_cast<double>(moves) / std::max(seconds, 1e-7));
    ++timings_;
    outlook_changed_ |= budget_.timed() && timings_ == 2;
  }
  outlook_changed_ |= budget_.timed() && !was_timed;

  arena_.unpack(population);
  if (generation.try_misfits) try_chains(population, moves);
  judge_(population);
  if (on_generation && generation.aside == 0) on_generation(population);
  for (const Individual& individual : population) offer(individual);
  report();
  host_seconds_ = seconds_between(begun, Timer::now()) - seconds;
  choose_device();
}

void Campaign::try_chains(std::vector<Individual>& population, std::int64_t moves) {
  // Against a tight limit, even a shortcut too slight to be sampled can matter.
  const bool doubts = misfits_.hopeless < std::ssize(misfits_.all) && !tables_.planar();
  if (tables_.shortcut_share() == 0 && !doubts) return;
  const std::int64_t effort = std::min<std::int64_t>(40 * moves, 100'000) / std::ssize(population);
  for (Individual& individual : population) {
    // In a tiny problem, a walk from scratch may well find what no small change leads to.
    const int routes = static_cast<int>(individual.routes.size());
    if (problem().tasks <= 12 && routes > 0 && random_.percent(50)) {
      individual.drop_route(random_.below(routes));
    }
    if (individual.served(problem()) + misfits_.hopeless < problem().tasks) {
      insert_chains(problem(), individual, effort, Random(random_.next()));
    }
  }
}

void Campaign::choose_device() {
  if (!wants_gpu_ || !engine_.move_to_gpu_if_awake() || !budget_.timed()) return;
  fit_budget_to_device();
  outlook_changed_ = true;
}

void Campaign::offer(const Individual& individual) {
  if (take_better_groups(problem(), best_, individual, 0)) judge_.add_up(best_);
  if (individual.overload > 0) return;
  // The fleet may have kept the groups apart, and the fast tiers' scores leave ties open.
  const bool tied = individual.score == best_.score && tables_.tier() != Tier::general &&
                    individual.nodes != best_.nodes;
  if (individual.score < best_.score ||
      (tied && replayed_score(problem(), individual) < replayed_score(problem(), best_))) {
    best_ = individual;
  }
}

void Campaign::report() const {
  if (!options_.on_progress) return;
  options_.on_progress({.done = budget_.spent(),
                        .moves = budget_.moves(),
                        .cost = compact_.file_cost(best_.score.cost),
                        .routes = best_.score.routes,
                        .unassigned = problem().tasks - best_.served(problem()),
                        .plan = [&] { return compact_.to_plan(best_.typed_routes()); }});
}

Solution Campaign::solution() const {
  Solution solution;
  solution.plan = compact_.to_plan(best_.typed_routes());
  solution.device = engine_.device();
  solution.device_note = engine_.note();
  solution.moves = budget_.moves();
  solution.search_seconds = budget_.search_seconds();
  return solution;
}

}  // namespace waypost::search
