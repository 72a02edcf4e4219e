#include "solver/search/shape.hpp"

#include <algorithm>
#include <cmath>

#include "solver/support/gpu.hpp"

namespace waypost::search {
namespace {

/// A counted budget is spread over this many rounds, if it is large enough.
constexpr std::int64_t kRounds = 40'000;
constexpr int kWidest = 16'384;
constexpr int kMostIndividuals = 256;

/// Even a small one gets some width, so that a few threads can share it.
int counted_width(std::int64_t moves) {
  const std::int64_t narrowest = std::clamp<std::int64_t>(moves / 4000, 1, 16);
  return static_cast<int>(std::clamp<std::int64_t>(moves / kRounds, narrowest, kWidest));
}

/// How many patches a plan could take in one round.
int parts_of(const Tables& tables, int routes) {
  return tables.long_routes() ? std::max(routes, tables.problem().tasks / 32) : routes;
}

}  // namespace

Shape choose_shape(const Budget& budget, const Engine& engine, const Tables& tables, int routes) {
  const int tasks = tables.problem().tasks;
  const std::int64_t moves = budget.moves_in(1);
  const double for_each_task = static_cast<double>(moves) / tasks;
  // Depth comes first: a second individual helps only once the first has moves to spare. A tiny
  // problem has, however small its budget.
  const double shallow = for_each_task / (0.12 * tasks * tasks);
  // A large one needs more for each task, since spare capacity has further to travel.
  const double deep = 1.2e4 * std::sqrt(std::max(1.0, tasks / 1000.0));
  const double affordable =
      std::max(for_each_task / deep, std::min(shallow, 4 * std::sqrt(shallow)));
  int individuals = static_cast<int>(std::clamp(affordable, 1.0, double{kMostIndividuals}));
  const int width = budget.timed() ? engine.width() : counted_width(moves);
  // More proposals than this mostly claim the same routes. That is a loss only a wide device can
  // afford.
  const int for_each_route = std::clamp(width / 64, 1, 16);
  const int parts = parts_of(tables, routes);
  const int most_proposals = std::clamp(for_each_route * parts, 1, kMaxProposals);

  if (budget.timed() && engine.device() == Device::cpu) {
    // Threads are best used on individuals of their own. Where there are too few, each has a crew.
    const int threads = engine.width();
    const int most_members = std::max(1, routes / 8);
    individuals = std::max(individuals, (threads + most_members - 1) / most_members);
    if (2 * individuals > threads) return {(individuals + threads - 1) / threads * threads, 1};
    while (threads % individuals != 0) ++individuals;
    const int for_each_member = std::max(8, routes / 256);
    return {individuals, std::min(most_proposals, for_each_member * threads / individuals)};
  }
  individuals = std::max(individuals, (width + most_proposals - 1) / most_proposals);
  return {individuals, std::max(width / individuals, 1)};
}

Shape shape_at(Shape shape, const Tables& tables, int routes, double progress) {
  const double for_each_part = 5 + 11 * progress * progress;
  const double most = std::max(for_each_part * parts_of(tables, routes), 16.0);
  const int width = shape.individuals * shape.proposals;
  const int individuals = std::min(static_cast<int>(width / most), kMostIndividuals);
  return individuals > shape.individuals ? Shape{individuals, width / individuals} : shape;
}

double expected_rate(Device device, int width, Tier tier) {
  const double for_each_worker = device == Device::gpu ? 8e3 : 3e5;
  return for_each_worker * width / (tier == Tier::capacity ? 1 : tier == Tier::windows ? 2 : 8);
}

bool gpu_repays(const Budget& budget, int threads) {
  // Starting CUDA takes about half a second, and a round there as long as 16 moves on one thread.
  const double start = gpu_is_started() ? 0.02 : 0.8;
  if (budget.seconds() < start) return false;
  if (budget.timed()) return true;
  const std::int64_t moves = budget.moves_in(1);
  return counted_width(moves) > 16 * std::min(threads, 4) &&
         static_cast<double>(moves) > 6e5 * start * threads;
}

MoveSettings choose_settings(const Tables& tables, const Individual& plan) {
  const ProblemView& problem = tables.problem();
  const std::size_t trips = plan.routes.size() + plan.nodes.size() - plan.served(problem);
  const double length = std::max(1.0, static_cast<double>(plan.nodes.size()) /
                                          static_cast<double>(std::max<std::size_t>(trips, 1)));
  const bool timed = problem.has_times;
  const bool general = tables.tier() == Tier::general;
  const bool dear_gaps = general || problem.has_shipments;
  const bool mixed_fleet = problem.types.size > 1;
  const bool tiny = problem.tasks <= 30;
  const double longest =
      std::min<double>(tiny ? problem.tasks : length, timed && !dear_gaps ? 25 : 15);
  const double removed = (timed && !dear_gaps ? 13 : 12) * (problem.has_shipments ? 0.7 : 1);
  const double strings = std::clamp(4 * removed / (1 + std::min(longest, length)) - 1, 1.5, 11.0);

  MoveSettings settings;
  settings.longest_string = static_cast<int>(std::lround(longest));
  settings.strings_times_256 = static_cast<int>(256 * strings);
  // A round is as slow as its largest move.
  if (tables.tier() == Tier::windows && !tiny) settings.most_cut = problem.has_shipments ? 20 : 32;
  settings.scan_length = general ? 128 : dear_gaps ? 192 : timed ? 256 : 160;
  if (tables.tier() == Tier::capacity && !mixed_fleet) settings.near_routes = 8;
  settings.timely = tables.has_timely_neighbours();
  settings.fold_length = 56;
  settings.shown_neighbours = 64;
  settings.shown_margin = 3;
  settings.passes = tables.long_routes() ? 8 : 3;
  settings.reversible = !timed && !problem.has_shipments && tables.one_way_share() < 0.2;
  settings.tail_percent = timed && !tiny && !dear_gaps ? 30 : 15;
  settings.twice_percent = problem.has_dispatch || tiny ? 0 : 20;
  settings.flip_percent = settings.reversible || (tiny && !problem.has_shipments) ? 3 : 0;
  settings.vehicle_percent = !mixed_fleet ? 0 : dear_gaps ? 12 : 20;
  if (problem.has_reloads && !mixed_fleet) settings.vehicle_percent = 8;
  settings.clear_percent = tiny ? 10 : mixed_fleet ? 4 : 1;
  settings.open_percent = tiny ? 20 : mixed_fleet ? 4 : 1;
  settings.far_percent = mixed_fleet || timed ? 5 : 1;
  settings.wild_percent = std::min(15, 300 / problem.tasks);
  settings.empty_slots = mixed_fleet ? kMaxEmptySlots : 1;

  const VehicleType& typical = tables.typical_vehicle();
  settings.shortcut = typical.per_duration + typical.per_distance + typical.per_toll;
  settings.unpruned_percent = tables.shortcut_share() > 0.01 || tiny ? 50 : tables.planar() ? 0 : 6;
  return settings;
}

double temperature_unit(const Tables& tables, const Individual& plan) {
  std::vector<double> legs;
  for (const RouteRecord& route : plan.routes) {
    const VehicleType& type = tables.problem().types[route.type];
    int from = type.start;
    for (const int task : plan.tasks(route)) {
      legs.push_back(static_cast<double>(tables.drive(std::exchange(from, task), task)));
    }
    legs.push_back(static_cast<double>(tables.drive(from, type.end)));
  }
  const double leg = std::max(clipped_mean(std::move(legs)), tables.spacing() / 4);
  return std::max(1.0, std::sqrt(leg * std::max(tables.spacing(), leg / 20)));
}

}  // namespace waypost::search
