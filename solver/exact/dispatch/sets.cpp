// The dynamic program under dispatch rules. Labels cannot hold a route's timing, so each set's
// orders are searched, with Held-Karp's sums as the bound.
#include <algorithm>
#include <cmath>
#include <map>

#include "solver/exact/dispatch/dispatch.hpp"
#include "solver/support/gpu.hpp"
#include "waypost/parallel.hpp"

namespace waypost::exact {
namespace {

constexpr double kTailStepWork = 4;
constexpr double kCoverStepWork = 3;
constexpr double kWalkStepWork = 150;
constexpr Score kNoPlan{kImpossible};

/// The type of each vehicle that a plan could use.
std::vector<int> fleet_of(const ProblemView& view) {
  std::vector<int> fleet;
  for (int type = 0; type < view.types.size; ++type) {
    fleet.insert(fleet.end(), std::min(view.types[type].count, view.tasks), type);
  }
  return fleet;
}

struct Option {
  Worth worth;
  Sequence sequence;
};

/// The routes of one set that a plan with balance could want: the best of each measure.
struct Menu {
  const Terms& terms;
  Cost ceiling;   ///< On a route's cost with its share of the balance.
  bool all_used;  ///< Otherwise the shortest measures 0, and being longer never helps.
  std::map<std::int64_t, Option> options;

  bool admits(const Worth& worth) const {
    const Cost balance = terms.balance_cost(worth.measure, all_used ? worth.measure : 0);
    if (worth.score.cost + balance > ceiling) return false;
    return all_used || std::ranges::none_of(options, [&](const auto& entry) {
             // What it saves may outweigh all that being longer can add.
             Score rival = entry.second.worth.score;
             const std::int64_t more = std::max<std::int64_t>(entry.first - worth.measure, 0);
             rival.cost += terms.balance_cost(more, 0);
             return rival <= worth.score;
           });
  }

  void take(const Worth& worth, const Sequence& sequence) {
    Option& option = options[worth.measure];
    if (worth.score < option.worth.score) option = {worth, sequence};
  }
};

class Program {
 public:
  Program(const TermTables& tables, const Placement& placement, Meter& meter)
      : tables_(tables),
        terms_(tables.terms()),
        placement_(placement),
        meter_(meter),
        tasks_(terms_.view.tasks),
        all_(first_tasks(tasks_)),
        fleet_(fleet_of(terms_.view)),
        shares_(fleet_.size()),
        picks_(fleet_.size()) {}

  Routes run() {
    meter_.hold(estimate_sets(terms_.view).bytes);
    for (TaskSet set = 0; set <= all_; ++set) rivals_.push_back(terms_.rivals(set));
    fill_tails();
    fill_routes();
    fill_covers();
    TaskSet served = 0;
    for (TaskSet set = 0; set <= all_; ++set) {
      if (total(set) < total(served)) served = set;
    }
    least_ = total(served);
    best_ = unfold(served);
    if (!terms_.view.has_balance) return best_;
    score_ = tables_.score_of(best_);
    for (TaskSet set = 0; set <= all_; ++set) {
      if (total(set) < score_) share_out(0, set, terms_.lost(all_ ^ set));
    }
    return best_;
  }

 private:
  std::size_t at(std::size_t owner, TaskSet set) const { return owner << tasks_ | set; }

  void spend(double work) {
    constexpr double kWorkPerPoll = 1e6;
    if ((unreported_ += work) < kWorkPerPoll) return;
    meter_.charge(unreported_);
    meter_.advance(std::exchange(unreported_, 0));
  }

  void fill_tails() {
    tails_.tasks = tasks_;
    ways_.reserve(tails_.index(terms_.type_count(), 0, 0));
    for (int type = 0; type < terms_.type_count(); ++type) {
      for (TaskSet set = 0; set <= all_; ++set) {
        const bool servable = (set & ~terms_.servable[type]) == 0;
        const TaskSet waiting = terms_.with_partners(set & terms_.pickups) & terms_.deliveries;
        for (int from = 0; from <= tasks_; ++from) {
          const Least* legs = &terms_.legs[terms_.leg_index(type, from, 0)];
          Least way = set == 0 ? legs[tasks_] : Least::none();
          for (const int next : Members{servable && !has(set, from) ? set & ~waiting : 0}) {
            way.allow(legs[next] + ways_[tails_.index(type, set ^ only(next), next)]);
          }
          ways_.push_back(way);
        }
        spend(kTailStepWork * tasks_ * tasks_ / 2);
      }
    }
    tails_.ways = ways_;
  }

  /// Whether the jobs' loads could fit in all the trips that the vehicle may make.
  bool may_carry(int type, TaskSet set) const {
    const DispatchType& own = terms_.view.dispatch_types[type];
    const std::int64_t trips = 1 + (own.reloads > 0 ? std::min(own.max_reloads, tasks_) : 0);
    for (int dimension = 0; dimension < terms_.view.dimensions; ++dimension) {
      const std::int64_t capacity = capacity_of(terms_.view, terms_.view.types[type], dimension);
      std::int64_t delivered = 0;
      std::int64_t collected = 0;
      for (const int task : Members{set}) {
        const Demand demand = demand_of(terms_.view, task, dimension);
        if (std::max(demand.delivery, demand.pickup) > capacity) return false;
        if (has(terms_.pickups | terms_.deliveries, task)) continue;
        delivered += demand.delivery;
        collected += demand.pickup;
      }
      if (std::max(delivered, collected) > trips * capacity) return false;
    }
    return true;
  }

  TakeTurns turn_taker() const {
    if constexpr (kWithCuda) {
      if (placement_.device == Device::gpu) return gpu::turn_taker(terms_, tails_);
    }
    return [this](std::span<BestRoute> searches, std::int64_t most_work) {
      constexpr int kSearchesPerThread = 64;
      const auto count = std::ssize(searches);
      parallel_for(
          std::min<int>(placement_.threads, 1 + count / kSearchesPerThread), count,
          [&](std::int64_t index) { searches[index].take_turn(terms_, tails_, most_work); });
    };
  }

  void fill_routes() {
    routes_.resize(at(terms_.type_count(), 0));
    std::vector<BestRoute> open;
    for (int type = 0; type < terms_.type_count(); ++type) {
      for (TaskSet set = 1; set <= all_; ++set) {
        if (terms_.with_partners(set) == set && ways_[tails_.index(type, set, tasks_)].exists() &&
            may_carry(type, set)) {
          open.push_back({{type, static_cast<std::uint32_t>(set)}});
        }
      }
    }
    const TakeTurns take_turns = turn_taker();
    constexpr std::int64_t kTurnWork = 200'000;
    const std::size_t batch = placement_.device == Device::gpu ? 1 << 17 : 128 * placement_.threads;
    while (!open.empty()) {
      const std::size_t first = open.size() - std::min(open.size(), batch);
      take_turns(std::span(open).subspan(first), kTurnWork);
      std::size_t kept = first;
      for (std::size_t index = first; index < open.size(); ++index) {
        const BestRoute& search = open[index];
        spend(static_cast<double>(search.work));
        routes_[at(search.walker.type, search.walker.set)] = {search.worth, search.sequence};
        if (search.walker.depth >= 0) open[kept++] = search;
      }
      open.resize(kept);
    }
  }

  /// Of serving exactly `set`, with `route` going to `vehicle` and the rest to those after it.
  Score cover(std::size_t vehicle, TaskSet set, TaskSet route) const {
    const Score& others = covers_[at(vehicle + 1, set ^ route)];
    if (route == 0) return others;
    const Worth& worth = routes_[at(fleet_[vehicle], route)].worth;
    const bool allowed =
        others.loss == 0 && worth.exists() && (rivals_[route] & (set ^ route)) == 0;
    return allowed ? others + worth.score : kNoPlan;
  }

  void fill_covers() {
    covers_.assign(at(fleet_.size() + 1, 0), kNoPlan);
    covers_[at(fleet_.size(), 0)] = {};
    for (std::size_t vehicle = fleet_.size(); vehicle-- > 0;) {
      std::copy_n(&covers_[at(vehicle + 1, 0)], all_ + 1, &covers_[at(vehicle, 0)]);
      for (TaskSet route = 1; route <= all_; ++route) {
        if (!routes_[at(fleet_[vehicle], route)].worth.exists()) continue;
        const TaskSet free = vehicle + 1 < fleet_.size() ? all_ & ~route & ~rivals_[route] : 0;
        TaskSet others = 0;
        do {
          Score& best = covers_[at(vehicle, route | others)];
          best = std::min(best, cover(vehicle, route | others, route));
        } while ((others = (others - free) & free) != 0);
        spend(std::ldexp(kCoverStepWork, size_of(free)));
      }
    }
  }

  Score total(TaskSet served) const { return covers_[served] + terms_.lost(all_ ^ served); }

  Routes unfold(TaskSet set) const {
    Routes routes;
    for (std::size_t vehicle = 0; set != 0; ++vehicle) {
      TaskSet route = set;
      while (cover(vehicle, set, route) != covers_[at(vehicle, set)]) route = (route - 1) & set;
      if (route == 0) continue;
      const Sequence& sequence = routes_[at(fleet_[vehicle], route)].sequence;
      routes.push_back(tables_.route(fleet_[vehicle], sequence.first(size_of(route))));
      set ^= route;
    }
    return routes;
  }

  // Balance: every partition that could still win is tried, with every route on its menus.

  void share_out(std::size_t vehicle, TaskSet set, const Score& score) {
    if (set == 0) {
      std::fill(shares_.begin() + static_cast<std::ptrdiff_t>(vehicle), shares_.end(), 0);
      const bool all_used = score.routes == terms_.view.vehicles && terms_.view.balance.spread > 0;
      return pick(0, score, all_used, 0, all_used ? kImpossible : 0);
    }
    const bool follows_twin = vehicle > 0 && fleet_[vehicle] == fleet_[vehicle - 1];
    spend(std::ldexp(2 * kCoverStepWork, size_of(set)));
    TaskSet route = 0;
    do {
      if (follows_twin && route > shares_[vehicle - 1]) break;
      if (!(score + cover(vehicle, set, route) < score_)) continue;
      shares_[vehicle] = route;
      const Score own = route == 0 ? Score{} : routes_[at(fleet_[vehicle], route)].worth.score;
      share_out(vehicle + 1, set ^ route, score + own);
    } while ((route = (route - set) & set) != 0);
  }

  /// `score` has the best route for each share from `vehicle` on.
  void pick(std::size_t vehicle, const Score& score, bool all_used, std::int64_t longest,
            std::int64_t shortest) {
    spend(kWalkStepWork / 8);
    Score whole = score;
    whole.cost += terms_.balance_cost(longest, std::min(shortest, longest));
    if (!(whole < score_)) return;
    while (vehicle < fleet_.size() && shares_[vehicle] == 0) ++vehicle;
    if (vehicle == fleet_.size()) return keep(whole);
    const Score& best = routes_[at(fleet_[vehicle], shares_[vehicle])].worth.score;
    const Score without{0, -best.fleet, -best.cost, -1, -best.driving, -best.distance};
    for (const auto& [measure, option] : menu(fleet_[vehicle], shares_[vehicle], all_used)) {
      picks_[vehicle] = &option.sequence;
      pick(vehicle + 1, score + without + option.worth.score, all_used, std::max(longest, measure),
           std::min(shortest, measure));
    }
  }

  const std::map<std::int64_t, Option>& menu(int type, TaskSet set, bool all_used) {
    const Option& best = routes_[at(type, set)];
    const auto [entry, is_new] = menus_.try_emplace(
        {at(type, set), all_used},
        Menu{terms_, best.worth.score.cost + score_.cost - least_.cost, all_used});
    Menu& menu = entry->second;
    if (!is_new) return menu.options;
    menu.take(best.worth, best.sequence);
    constexpr std::int64_t kTurnWork = 1'000'000;
    for (Walker walker{type, static_cast<std::uint32_t>(set)}; walker.depth >= 0;) {
      spend(static_cast<double>(walker.walk(terms_, tails_, kTurnWork, menu)));
    }
    return menu.options;
  }

  void keep(const Score& score) {
    score_ = score;
    best_.clear();
    for (std::size_t vehicle = 0; vehicle < fleet_.size(); ++vehicle) {
      if (shares_[vehicle] == 0) continue;
      best_.push_back(
          tables_.route(fleet_[vehicle], picks_[vehicle]->first(size_of(shares_[vehicle]))));
    }
  }

  const TermTables& tables_;
  const Terms& terms_;
  const Placement& placement_;
  Meter& meter_;
  int tasks_;
  TaskSet all_;
  std::vector<int> fleet_;
  std::vector<TaskSet> shares_;  ///< By vehicle, as is the next.
  std::vector<const Sequence*> picks_;
  std::vector<TaskSet> rivals_;  ///< By set.
  std::vector<Least> ways_;
  Tails tails_;
  std::vector<Option> routes_;  ///< By type, then set.
  std::vector<Score> covers_;   ///< By vehicle, then set.
  std::map<std::pair<std::size_t, bool>, Menu> menus_;
  Score least_;  ///< Of the best plan if balance were free.
  Score score_;
  Routes best_;
  double unreported_ = 0;
};

}  // namespace

Effort estimate_sets(const ProblemView& view) {
  const double tasks = view.tasks;
  const double sets = std::ldexp(1, view.tasks);
  const double entries = sets * view.types.size;
  const double vehicles = fleet_of(view).size();
  return {entries * tasks * tasks * (kTailStepWork + kWalkStepWork) +
              (vehicles - 1) * std::pow(3, tasks) * kCoverStepWork,
          entries * ((tasks + 1) * sizeof(Least) + sizeof(Option) + sizeof(BestRoute)) +
              sets * (vehicles + 2) * sizeof(Score)};
}

Routes solve_by_sets(const TermTables& tables, const Placement& placement, Meter& meter) {
  return Program(tables, placement, meter).run();
}

}  // namespace waypost::exact
