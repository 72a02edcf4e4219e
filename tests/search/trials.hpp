// A few rounds on a problem of each evaluator, by which back ends are compared.
#pragma once

#include <vector>

#include "solver/search/campaign.hpp"
#include "waypost/waypost.hpp"

namespace waypost::search {

inline const SolveOptions kFirstPlan{.iterations = 0, .threads = 1, .device = Device::cpu};

/// Those without dispatch rules first.
inline std::vector<Problem> one_for_each_evaluator() {
  const Problem timed = generate({ProblemKind::vrptw, 40, 1});
  Problem roomy = generate({ProblemKind::cvrp, 420, 1});
  std::int64_t load = 0;
  for (const Task& task : roomy.tasks) load += task.delivery[0];
  for (Vehicle& vehicle : roomy.vehicles) vehicle.capacity[0] = load * 3 / 5;
  Problem paused = timed;
  for (Vehicle& vehicle : paused.vehicles) vehicle.breaks.push_back({.id = 1, .service = 5});
  Problem reloading = timed;
  reloading.vehicles.resize(4);
  for (Vehicle& vehicle : reloading.vehicles) {
    vehicle.capacity[0] /= 3;
    vehicle.reloads.push_back({.location = *vehicle.start});
  }
  Problem brief = timed;  // The evaluator of reloads has other code for spans.
  for (Vehicle& vehicle : brief.vehicles) {
    vehicle.max_span = (vehicle.shift.close - vehicle.shift.open) / 2;
  }
  return {generate({ProblemKind::cvrp, 40, 1}),
          timed,
          roomy,
          generate({ProblemKind::pdptw, 40, 1}),
          generate({ProblemKind::pdptw, 30, 1}),
          paused,
          reloading,
          brief,
          generate({ProblemKind::dispatch, 40, 1}),
          generate({ProblemKind::dispatch, 40, 2})};
}

struct Trial {
  Mode mode = Mode::anneal;
  int rounds = 3;
  int proposals = 12;
  int extra_room = 0;
};

inline std::vector<int> after(const Trial& trial, const Campaign& campaign, Backend& backend) {
  const Tables& tables = campaign.tables();
  std::vector<Individual> population{campaign.best()};
  Rounds rounds{trial.rounds, trial.proposals, choose_settings(tables, campaign.best())};
  rounds.settings.temperature = static_cast<float>(temperature_unit(tables, campaign.best()));
  rounds.settings.wild_percent = 20;
  rounds.settings.overload_price = trial.mode == Mode::anneal ? 3 : 0;
  Arena arena;
  arena.pack(tables, population,
             {trial.mode, rounds.settings.scan_length, rounds.settings.fold_length}, Random(1));
  arena.capacity += trial.extra_room;
  arena.patch_capacity += trial.extra_room;
  backend.run(arena, rounds);
  arena.unpack(population);
  return population[0].nodes;
}

}  // namespace waypost::search
