#include "solver/replan/repair.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "solver/check/facts.hpp"
#include "solver/check/route_rules.hpp"
#include "solver/check/steps.hpp"
#include "solver/explain/ties.hpp"
#include "solver/model/dispatch.hpp"
#include "solver/view/compact.hpp"
#include "waypost/check.hpp"

namespace waypost {
namespace {

class Mender {
 public:
  Mender(const Problem& problem, const SolveOptions& options)
      : problem_(problem),
        options_(options),
        facts_(problem),
        ties_(problem, {}),
        kept_(problem.tasks.size(), true),
        listed_(problem.tasks.size(), -1) {}

  WarmStart run(Plan plan) {
    for (const Route& route : plan.routes) {
      for (const int task : route.tasks) listed_[task] = route.vehicle;
    }
    while (true) {
      std::map<int, std::vector<Violation>> by_vehicle;
      for (Violation& violation : check(problem_, plan).violations) {
        by_vehicle[violation.vehicle].push_back(std::move(violation));
      }
      if (by_vehicle.empty()) break;
      const std::size_t before = repairs_.size();
      for (const Route& route : plan.routes) {
        if (by_vehicle.contains(route.vehicle)) mend(route, by_vehicle[route.vehicle]);
      }
      if (repairs_.size() == before) throw InputError(by_vehicle.begin()->second.front().message);
      for (Route& route : plan.routes) route = rest_of(route);
      std::erase_if(plan.routes, [](const Route& route) { return route.tasks.empty(); });
    }
    std::ranges::sort(repairs_, {}, &Repair::task);
    return {std::move(plan), std::move(repairs_)};
  }

 private:
  void set_kept(int order, bool kept) {
    std::fill_n(kept_.begin() + order, reasons::visits_of(problem_.tasks[order]), kept);
  }

  void take_out(int order, const std::string& why) {
    set_kept(order, false);
    for (int task = order; task < order + reasons::visits_of(problem_.tasks[order]); ++task) {
      if (listed_[task] >= 0) repairs_.push_back({task, std::exchange(listed_[task], -1), -1, why});
    }
  }

  /// A reload goes when its whole trip does.
  Route rest_of(const Route& route) const {
    Route rest{route.vehicle};
    auto next = route.reloads.begin();
    int reload = -1;
    for (int position = 0; position < std::ssize(route.tasks); ++position) {
      if (next != route.reloads.end() && next->before == position) reload = next++->reload;
      if (!kept_[route.tasks[position]]) continue;
      const int length = static_cast<int>(rest.tasks.size());
      if (reload >= 0) rest.reloads.push_back({length, std::exchange(reload, -1)});
      rest.tasks.push_back(route.tasks[position]);
    }
    return rest;
  }

  void mend(const Route& route, const std::vector<Violation>& violations) {
    // What ties tasks to each other comes first: loads and times mean little until it holds.
    bool untied = false;
    for (const Violation& violation : violations) {
      if (violation.task < 0 ||
          (violation.cause != Cause::precedence && violation.cause != Cause::lock &&
           violation.cause != Cause::relation)) {
        continue;
      }
      take_out(first_end(problem_, violation.task), violation.message);
      untied = true;
    }
    if (untied) return;

    std::vector<int> orders;
    for (const int task : route.tasks) {
      if (kept_[task] && task == first_end(problem_, task)) orders.push_back(task);
    }
    const int prefix = problem_.vehicles[route.vehicle].locked_prefix;
    std::ranges::stable_sort(orders, std::greater{}, [&](int order) {
      const bool leads = ties_.rank[order] >= 0 && ties_.rank[order] < prefix;
      const Task& task = problem_.tasks[order];
      return std::tuple(leads, ties_.locked_to[order] >= 0, leads ? 0 : task.priority,
                        leads || !task.prize);
    });
    for (const int order : orders) set_kept(order, false);
    put_back(route, orders);
  }

  /// All at once if they fit, and otherwise each half in turn.
  void put_back(const Route& route, std::span<const int> orders) {
    if (orders.empty()) return;
    for (const int order : orders) set_kept(order, true);
    std::vector<Violation> violations;
    replay::check_route(replay::Itinerary(facts_, rest_of(route)), violations);
    if (violations.empty()) return;
    const bool is_late = options_.deadline && std::chrono::steady_clock::now() > *options_.deadline;
    if (orders.size() == 1 || (is_late && ties_.locked_to[orders.front()] < 0)) {
      for (const int order : orders) take_out(order, violations.front().message);
      return;
    }
    for (const int order : orders) set_kept(order, false);
    put_back(route, orders.first(orders.size() / 2));
    put_back(route, orders.subspan(orders.size() / 2));
  }

  const Problem& problem_;
  const SolveOptions& options_;
  replay::Facts facts_;
  reasons::Ties ties_;
  std::vector<bool> kept_;
  std::vector<int> listed_;  ///< By task: the vehicle whose steps still hold it, or -1.
  std::vector<Repair> repairs_;
};

}  // namespace

void WarmStart::report_in(Solution& solution) const {
  solution.repairs = repairs;
  for (const Route& route : solution.plan.routes) {
    for (const int task : route.tasks) {
      const auto found = std::ranges::lower_bound(solution.repairs, task, {}, &Repair::task);
      if (found != solution.repairs.end() && found->task == task)
        found->new_vehicle = route.vehicle;
    }
  }
}

bool repairs_steps(const Problem& problem, const SolveOptions& options) {
  return options.repair || has_dispatch(problem);
}

WarmStart warm_start(const Problem& problem, const SolveOptions& options) {
  Plan plan;
  for (int vehicle = 0; vehicle < std::ssize(problem.vehicles); ++vehicle) {
    Route route = replay::route_of_steps(problem, vehicle);
    if (!route.tasks.empty()) plan.routes.push_back(std::move(route));
  }
  if (plan.routes.empty()) return {};
  if (!repairs_steps(problem, options)) return {plan_from_steps(problem), {}};
  return Mender(problem, options).run(std::move(plan));
}

}  // namespace waypost
