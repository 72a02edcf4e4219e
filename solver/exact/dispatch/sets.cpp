// The dynamic program under dispatch rules. Labels cannot hold a route's timing, so each set's
// orders are searched, with Held-Karp's sums as the bound.
#include <algorithm>
#include <cmath>

#include "solver/exact/dispatch/covers.hpp"

namespace waypost::exact {
namespace {

constexpr double kTailStepWork = 4;
constexpr double kWalkStepWork = 150;

/// The array of a Tails.
std::vector<Least> least_ways(const Terms& terms, Meter& meter) {
  const int tasks = terms.view.tasks;
  const Tails tails{.tasks = tasks};
  Tab tab(meter);
  std::vector<Least> ways;
  ways.reserve(tails.index(terms.type_count(), 0, 0));
  for (int type = 0; type < terms.type_count(); ++type) {
    for (TaskSet set = 0; set <= first_tasks(tasks); ++set) {
      const bool servable = (set & ~terms.servable[type]) == 0;
      const TaskSet waiting = terms.with_partners(set & terms.pickups) & terms.deliveries;
      for (int from = 0; from <= tasks; ++from) {
        const Least* legs = &terms.legs[terms.leg_index(type, from, 0)];
        Least way = set == 0 ? legs[tasks] : Least::none();
        for (const int next : Members{servable && !has(set, from) ? set & ~waiting : 0}) {
          way.allow(legs[next] + ways[tails.index(type, set ^ only(next), next)]);
        }
        ways.push_back(way);
      }
      tab.spend(kTailStepWork * tasks * tasks / 2);
    }
  }
  return ways;
}

}  // namespace

std::vector<int> fleet_of(const ProblemView& view) {
  std::vector<int> fleet;
  for (int type = 0; type < view.types.size; ++type) {
    fleet.insert(fleet.end(), std::min(view.types[type].count, view.tasks), type);
  }
  return fleet;
}

Covers::Covers(const TermTables& tables, std::vector<Option> routes, Meter& meter)
    : tables_(tables),
      tasks_(tables.terms().view.tasks),
      fleet_(fleet_of(tables.terms().view)),
      routes_(std::move(routes)),
      covers_(at(fleet_.size() + 1, 0), Score{kImpossible}) {
  const TaskSet all = first_tasks(tasks_);
  for (TaskSet set = 0; set <= all; ++set) rivals_.push_back(tables.terms().rivals(set));
  Tab tab(meter);
  covers_[at(fleet_.size(), 0)] = {};
  for (std::size_t vehicle = fleet_.size(); vehicle-- > 0;) {
    std::copy_n(&covers_[at(vehicle + 1, 0)], all + 1, &covers_[at(vehicle, 0)]);
    for (TaskSet share = 1; share <= all; ++share) {
      if (!route(vehicle, share).worth.exists()) continue;
      const TaskSet free = vehicle + 1 < fleet_.size() ? all & ~share & ~rivals_[share] : 0;
      TaskSet others = 0;
      do {
        Score& best = covers_[at(vehicle, share | others)];
        best = std::min(best, cover(vehicle, share | others, share));
      } while ((others = (others - free) & free) != 0);
      tab.spend(std::ldexp(kCoverStepWork, size_of(free)));
    }
  }
}

Routes Covers::best_plan() const {
  TaskSet set = 0;
  for (TaskSet served = 0; served <= first_tasks(tasks_); ++served) {
    if (total(served) < total(set)) set = served;
  }
  Routes routes;
  for (std::size_t vehicle = 0; set != 0; ++vehicle) {
    TaskSet share = set;
    while (cover(vehicle, set, share) != covers_[at(vehicle, set)]) share = (share - 1) & set;
    if (share == 0) continue;
    routes.push_back(
        tables_.route(fleet_[vehicle], route(vehicle, share).sequence.first(size_of(share))));
    set ^= share;
  }
  return routes;
}

Effort estimate_sets(const ProblemView& view) {
  const double tasks = view.tasks;
  const double sets = std::ldexp(1, view.tasks);
  const double entries = sets * view.types.size;
  const double vehicles = fleet_of(view).size();
  return {entries * tasks * tasks * (kTailStepWork + kWalkStepWork) +
              (vehicles - 1) * std::pow(3, tasks) * kCoverStepWork,
          entries * ((tasks + 1) * sizeof(Least) + sizeof(Option) + 2 * sizeof(BestRoute)) +
              sets * (vehicles + 2) * sizeof(Score)};
}

Routes solve_by_sets(const TermTables& tables, const Placement& placement, Meter& meter) {
  const Terms& terms = tables.terms();
  meter.hold(estimate_sets(terms.view).bytes);
  const std::vector<Least> ways = least_ways(terms, meter);
  const Tails tails{ways, terms.view.tasks};
  const Covers covers(tables, best_routes(terms, tails, placement, meter), meter);
  return terms.view.has_balance ? best_balanced_plan(tables, tails, covers, meter)
                                : covers.best_plan();
}

}  // namespace waypost::exact
