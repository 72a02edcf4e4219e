#include "solver/exact/branch/routes/master.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace waypost::exact {
namespace {

constexpr std::size_t kCutsAtOnce = 30;
constexpr double kLeastBreach = 0.02;

}  // namespace

Master::Master(const Relaxation& problem) : problem_(problem), program_(program()) {
  for (const int task : Members{problem.wanted}) add({static_cast<std::uint8_t>(task)});
}

/// Serving a task twice is free at first, which keeps the duals tame. It would get round a cut.
Simplex Master::program() const {
  std::vector<Simplex::Row> rows;
  rows.reserve(row_of_cut(cuts_.size()));
  const double per_excess = cuts_.empty() ? 0 : problem_.ceiling / 50.0;
  for (int task = 0; task < problem_.tasks; ++task) {
    rows.push_back({has(problem_.wanted, task) ? 1.0 : 0.0, per_excess});
  }
  rows.push_back({1.0 * problem_.fewest_routes});
  rows.push_back({-1.0 * problem_.most_routes});
  for (const Cut& cut : cuts_) rows.push_back({1.0 * cut.entries});
  Simplex program(rows, problem_.ceiling);
  for (const Visits& route : routes_) add_to(program, route);
  return program;
}

void Master::add(Visits route) { add_to(program_, routes_.emplace_back(std::move(route))); }

void Master::add_to(Simplex& program, const Visits& route) const {
  const int depot = problem_.tasks;
  std::vector<Simplex::Entry> entries{{depot, 1}, {depot + 1, -1}};
  double cost = problem_.legs[problem_.at(route.back(), depot)];
  for (int from = depot; const int task : route) {
    cost += problem_.legs[problem_.at(std::exchange(from, task), task)];
    entries.push_back({task, 1});
  }
  for (std::size_t cut = 0; cut < cuts_.size(); ++cut) {
    double count = 0;
    for (bool was_inside = false; const int task : route) {
      const bool inside = has(cuts_[cut].set, task);
      count += !std::exchange(was_inside, inside) && inside ? 1 : 0;
    }
    if (count > 0) entries.push_back({row_of_cut(cut), count});
  }
  program.add(cost, std::move(entries));
}

Duals Master::solve() {
  program_.solve();
  const auto whole = [&](int row, double least) {
    const double dual = program_.dual(row);
    return std::isnan(dual) ? 0 : std::llround(std::clamp<double>(dual, least, problem_.ceiling));
  };
  Duals duals{.discounts = std::vector<std::int64_t>(problem_.legs.size())};
  for (int task = 0; task < problem_.tasks; ++task) {
    duals.tasks.push_back(whole(task, -problem_.ceiling));
  }
  for (std::size_t cut = 0; cut < cuts_.size(); ++cut) {
    const std::int64_t dual = whole(row_of_cut(cut), 0);
    duals.credit += dual * cuts_[cut].entries;
    for (int from = 0; dual > 0 && from <= problem_.tasks; ++from) {
      if (from < problem_.tasks && has(cuts_[cut].set, from)) continue;
      for (const int to : Members{cuts_[cut].set}) duals.discounts[problem_.at(from, to)] += dual;
    }
  }
  return duals;
}

double Master::per_route() const {
  return program_.dual(problem_.tasks) - program_.dual(problem_.tasks + 1);
}

std::vector<double> Master::flows() const {
  std::vector<double> flows(problem_.legs.size());
  const std::vector<double> values = program_.values();
  for (std::size_t index = 0; index < routes_.size(); ++index) {
    const Visits& route = routes_[index];
    for (std::size_t at = 1; at < route.size(); ++at) {
      flows[problem_.at(route[at - 1], route[at])] += values[index];
      flows[problem_.at(route[at], route[at - 1])] += values[index];
    }
  }
  return flows;
}

/// From each task a set is grown by the task that is most tied to it. The worst breaches come
/// first.
std::vector<Master::Cut> Master::broken_cuts() const {
  const std::vector<double> flow = flows();
  std::map<TaskSet, std::pair<double, int>> found;
  for (int seed = 0; seed < problem_.tasks; ++seed) {
    std::vector<double> ties(problem_.tasks);
    TaskSet set = 0;
    std::int64_t load = 0;
    double entries = 0;
    for (int next = seed; next >= 0;) {
      set |= only(next);
      load += problem_.weights[next];
      entries += 1 - ties[next];
      const auto needed = static_cast<int>((load - 1) / problem_.capacity + 1);
      if (needed - entries > kLeastBreach) found[set] = {needed - entries, needed};
      const int last = std::exchange(next, -1);
      for (const int task : Members{problem_.wanted & ~set}) {
        ties[task] += flow[problem_.at(last, task)];
        if (next < 0 || ties[task] > ties[next]) next = task;
      }
    }
  }
  for (const Cut& cut : cuts_) found.erase(cut.set);
  std::vector<Cut> cuts;
  cuts.reserve(found.size());
  for (const auto& [set, breach] : found) cuts.push_back({set, breach.second});
  std::ranges::stable_sort(cuts, std::greater{},
                           [&](const Cut& cut) { return found[cut.set].first; });
  cuts.resize(std::min(cuts.size(), kCutsAtOnce));
  return cuts;
}

bool Master::add_cuts() {
  if (problem_.wanted != first_tasks(problem_.tasks)) return false;
  std::vector<Cut> cuts = broken_cuts();
  if (cuts.empty()) return false;
  for (std::size_t cut = 0; cut < cuts_.size(); ++cut) {
    if (program_.dual(row_of_cut(cut)) > 1) cuts.push_back(cuts_[cut]);
  }
  cuts_ = std::move(cuts);
  program_ = program();
  return true;
}

}  // namespace waypost::exact
