#include "waypost/explain.hpp"

#include <array>
#include <deque>

#include "solver/explain/examine.hpp"
#include "solver/explain/obstacles.hpp"
#include "solver/explain/openings.hpp"
#include "solver/explain/remedy.hpp"
#include "solver/view/compact.hpp"

namespace waypost {
namespace reasons {
namespace {

// The work that all unassigned tasks share, and that each gets at least.
constexpr std::int64_t kGapsInAll = 2'000'000;
constexpr std::int64_t kFewestGaps = 64;
constexpr std::int64_t kStopsInAll = 300'000;
constexpr std::int64_t kMostStops = 20'000;
constexpr std::int64_t kVehiclesInAll = 2'000'000;
constexpr std::int64_t kFewestVehicles = 16;

constexpr double kSecondsForAll = 0.1;  // With less time, the work shrinks.

constexpr double kNewVehicleSize = 3;

/// By ReasonCode: what holds of a vehicle that can never serve a task, and of one that cannot now.
constexpr auto kPhrases = std::to_array<std::array<std::string_view, 2>>({
    {"a skill is missing", "the vehicle that comes closest lacks a skill"},
    {"its load is above the capacity", "there is no room for its load"},
    {"max_tasks is too low", "the route that comes closest is at its max_tasks"},
    {"no road leads there and back", "no usable road joins it to a route"},
    {"it lies beyond max_distance", "the route would pass its max_distance"},
    {"it lies beyond max_travel_time", "the route would pass its max_travel_time"},
    {"its time window closes too soon", "it or a later stop would miss a time window"},
    {"it cannot be done within the shift", "the route would end after its shift"},
    {"the breaks leave too little of the shift", "a break would no longer fit"},
    {"it takes longer than max_span", "the route would pass its max_span"},
    {"the ride takes longer than max_ride_time", "a ride would pass its max_ride_time"},
    {"its goods can be loaded neither at the start nor at a reload", "its goods cannot be loaded"},
    {"", "it would break a relation"},
    {"", "one of its alternatives is served"},
    {"", "serving it would cost no less than its prize"},
    {"", "it needs a vehicle of its own, and none is left"},
});

std::string phrase(ReasonCode code, bool proven) {
  return std::string(kPhrases.at(static_cast<int>(code)).at(proven ? 0 : 1));
}

class Explainer {
 public:
  /// Each task gets one of so many shares of the work. Throws CutShort.
  Explainer(const Ties& ties, const Plan& plan, const ExplainOptions& options, std::int64_t shares)
      : ties_(ties),
        problem_(ties.problem),
        plan_(plan),
        options_(options),
        gaps_(std::max(kGapsInAll / shares, kFewestGaps)),
        stops_(std::min(kStopsInAll / shares, kMostStops)),
        vehicles_(std::max(kVehiclesInAll / shares, kFewestVehicles)),
        obstacles_(ties, options),
        remedies_(ties),
        screen_of_(problem_.vehicles.size(), -1) {
    const Cutoff cutoff{options.deadline.value_or(Cutoff{}.deadline)};
    for (const Route& route : plan.routes) {
      cutoff.throw_if_reached();
      add_screen(route);
    }
    group_vehicles(cutoff);
  }

  Reason explain(int task) {
    Reason reason{.task = task};
    std::optional<Remedy> remedy = best_remedy(task);
    if (remedy && problem_.tasks[task].prize && ties_.locked_to[task] < 0) add_prize(*remedy, task);
    if (remedy) adopt(*std::move(remedy), reason);
    const bool fits = reason.vehicle >= 0 && reason.changes.empty();
    if (fits) {
      reason.code = ReasonCode::not_placed;
      reason.text = "It fits on vehicle " + std::to_string(problem_.vehicles[reason.vehicle].id) +
                    ", but was not placed.";
    } else if (!prove(task, reason)) {
      reason.code =
          reason.changes.empty() ? obstacle_ : rule_behind(problem_, reason.changes.front());
      reason.text = "It did not fit this plan: " + phrase(reason.code, false) + ".";
    }
    for (std::size_t index = 0; index < reason.changes.size(); ++index) {
      reason.text += (index == 0 ? " To let it in, " : ", and ") + reason.changes[index].text;
    }
    if (!reason.changes.empty()) reason.text += ".";
    return reason;
  }

 private:
  struct Kind {
    int vehicle = 0;  ///< The first of those that are alike.
    int count = 0;
  };

  void add_screen(const Route& route) {
    screen_of_[route.vehicle] = static_cast<int>(screens_.size());
    screens_.emplace_back(ties_, route, screen_of_[route.vehicle]);
  }

  void group_vehicles(const Cutoff& cutoff) {
    const CompactProblem compact(problem_, cutoff);
    for (int type = 0; type < compact.view().types.size; ++type) {
      const std::vector<int>& alike = compact.vehicles_of(type);
      kinds_.push_back({alike.front(), static_cast<int>(alike.size())});
      const auto unused = std::ranges::find_if(alike, [&](int one) { return screen_of_[one] < 0; });
      if (unused != alike.end()) add_screen({*unused});
    }
  }

  /// The likeliest first. A large plan is looked at in part, from where the last task left off.
  void list_openings(int task) {
    openings_.clear();
    if (const int vehicle = ties_.locked_to[task]; vehicle >= 0) {
      if (screen_of_[vehicle] < 0) add_screen({vehicle});
      screens_[screen_of_[vehicle]].list(task, openings_);
    } else {
      for (std::size_t seen = 0; seen < screens_.size() && std::ssize(openings_) < gaps_; ++seen) {
        const Screen& screen = screens_[next_screen_++ % screens_.size()];
        if (!screen.route().tasks.empty() || may_open_route(task)) screen.list(task, openings_);
      }
    }
    std::ranges::make_heap(openings_, std::greater{});
  }

  /// No prize pays for a vehicle that ranks above cost.
  bool may_open_route(int task) const {
    return !problem_.tasks[task].prize || problem_.objective != Objective::fleet_first;
  }

  /// Calls `offer` with the route, and with each way to add a reload next to `position`.
  template <class Offer>
  void vary_reloads(const Route& route, int position, const Offer& offer) const {
    offer(route);
    const Vehicle& vehicle = problem_.vehicles[route.vehicle];
    if (vehicle.reloads.empty()) return;
    for (const int before : {position, position + 1}) {
      const auto next = std::ranges::lower_bound(route.reloads, before, {}, &ReloadStop::before);
      const auto index = next - route.reloads.begin();
      const bool stands = next != route.reloads.end() && next->before == before;
      if (stands && before == position && position + 1 < std::ssize(route.tasks) &&
          std::ranges::count(route.reloads, position + 1, &ReloadStop::before) == 0) {
        Route moved = route;  // The task ends the trip before.
        ++moved.reloads[index].before;
        offer(moved);
      }
      if (stands || before == std::ssize(route.tasks) ||
          std::ssize(route.reloads) >= vehicle.max_reloads.value_or(kFar)) {
        continue;
      }
      for (int reload = 0; reload < std::ssize(vehicle.reloads); ++reload) {
        Route longer = route;
        longer.reloads.insert(longer.reloads.begin() + index, {before, reload});
        offer(longer);
      }
    }
  }

  std::optional<Remedy> best_remedy(int task) {
    constexpr int kFewestTries = 3;  // While nothing is found.
    list_openings(task);
    obstacle_ = openings_.empty() ? ReasonCode::fleet : ReasonCode::no_road;
    std::optional<Remedy> best;
    const std::int64_t begun = remedies_.work();
    std::int64_t drafted = 0;
    const auto offer = [&](const Route& route) {
      drafted += 4 + std::ssize(route.tasks) / 2;
      std::optional<Remedy> remedy = remedies_.draft(route, task);
      const auto is_smaller = [&] { return !best || remedy->size < best->size; };
      if (!remedy || !is_smaller()) return;
      if (!remedies_.complete(*remedy, task)) {
        if (obstacle_ == ReasonCode::no_road) obstacle_ = remedies_.obstacle();
      } else if (is_smaller()) {
        best = std::move(remedy);
      }
    };
    for (int tries = 0; !openings_.empty() && !(best && best->changes.empty()); ++tries) {
      const bool spent = remedies_.work() - begun + drafted >= stops_ || is_late(options_);
      if (spent && (best || tries >= kFewestTries)) break;
      std::ranges::pop_heap(openings_, std::greater{});
      const Opening at = openings_.back();
      openings_.pop_back();
      vary_reloads(
          with_order(problem_, screens_[at.route].route(), task, at.position, at.delivery_position),
          at.position, offer);
    }
    if (!best || best->size > kNewVehicleSize) try_new_vehicle(task, best);
    return best;
  }

  void try_new_vehicle(int task, std::optional<Remedy>& best) {
    if (ties_.locked_to[task] >= 0 || problem_.tasks[task].prize) return;
    bool found = false;
    for (int index = 0; index < std::min(std::ssize(kinds_), kFewestVehicles); ++index) {
      const int vehicle = kinds_[index].vehicle;
      if (found || obstacles_.find(vehicle, task, false)) continue;
      const Route alone = with_order(problem_, {vehicle}, task, 0, 1);
      if (!ties_.broken_relations({static_cast<int>(problem_.vehicles.size()), alone.tasks}, task)
               .empty())
        return;
      vary_reloads(alone, 0, [&](const Route& route) {
        std::optional<Remedy> remedy = remedies_.draft(route, task);
        if (found || !remedy || !remedy->changes.empty()) return;
        if (!remedies_.complete(*remedy, task) || !remedy->changes.empty()) return;
        remedy->changes = {{.kind = Change::Kind::add_vehicle, .vehicle = vehicle}};
        best = std::move(remedy);
        found = true;
      });
    }
  }

  void add_prize(Remedy& remedy, int task) {
    const Balance& balance = problem_.balance;
    const bool whole = (balance.longest > 0 || balance.spread > 0) &&
                       std::ssize(problem_.tasks) <= std::max(stops_, kFewestGaps);
    const Route& old_route = screens_[screen_of_[remedy.route.vehicle]].route();
    const Wide least =
        remedies_.added_cost(remedy, old_route, whole ? &plan_ : nullptr) / replay::kCostUnit + 1;
    const std::int64_t prize = problem_.tasks[task].prize.value_or(0);
    const auto needed = static_cast<std::int64_t>(std::min<Wide>(least, kEndOfTime));
    if (needed > prize)
      remedy.changes.push_back({Change::Kind::prize, -1, task, -1, prize, needed});
  }

  void adopt(Remedy remedy, Reason& reason) const {
    const std::vector<int>& tasks = remedy.route.tasks;
    const auto position_of = [&](int task) {
      return static_cast<int>(std::ranges::find(tasks, task) - tasks.begin());
    };
    reason.vehicle = remedy.route.vehicle;
    reason.position = position_of(reason.task);
    if (visits_of(problem_.tasks[reason.task]) == 2) {
      reason.delivery_position = position_of(reason.task + 1);
    }
    reason.reloads = std::move(remedy.route.reloads);
    reason.changes = std::move(remedy.changes);
    for (Change& change : reason.changes) change.text = wording(problem_, change);
  }

  /// Sets the code and the text if every vehicle has an obstacle.
  bool prove(int task, Reason& reason) {
    const int locked = ties_.locked_to[task];
    const std::vector<Kind> own{{locked, 1}};
    const std::vector<Kind>& kinds = locked >= 0 ? own : kinds_;
    // A plan that needs only a prize or a vehicle more is its own counterexample.
    const bool is_servable =
        reason.changes.size() == 1 && (reason.changes[0].kind == Change::Kind::prize ||
                                       reason.changes[0].kind == Change::Kind::add_vehicle);
    if (is_servable || std::ssize(kinds) > vehicles_) return false;
    std::map<ReasonCode, int> counts;
    for (const Kind& kind : kinds) {
      if (!obstacles_.find(kind.vehicle, task, false) && fits_alone(kind.vehicle, task)) {
        return false;
      }
      const std::optional<ReasonCode> obstacle = obstacles_.find(kind.vehicle, task, true);
      if (!obstacle) return false;
      counts[*obstacle] += kind.count;
    }
    reason.proven = true;
    reason.code = counts.rbegin()->first;  // Of the vehicles that pass the most tests.
    reason.text = locked < 0
                      ? "No vehicle can serve it"
                      : "It is locked to vehicle " + std::to_string(problem_.vehicles[locked].id) +
                            ", which cannot serve it";
    for (const auto& [code, count] : counts) {
      reason.text += code == counts.begin()->first ? ": " : "; ";
      if (counts.size() > 1) reason.text += "for " + std::to_string(count) + " of them, ";
      reason.text += phrase(code, true);
    }
    reason.text += ".";
    return true;
  }

  /// It spares the search for shortest paths. Breaks are left out.
  bool fits_alone(int vehicle, int task) const {
    const Vehicle& own = problem_.vehicles[vehicle];
    if (!own.breaks.empty() || own.max_span || problem_.tasks[task].max_ride_time) return false;
    const auto remedy = remedies_.draft(with_order(problem_, {vehicle}, task, 0, 1), task);
    return remedy && remedy->changes.empty();
  }

  const Ties& ties_;
  const Problem& problem_;
  const Plan& plan_;
  const ExplainOptions& options_;
  std::int64_t gaps_;  ///< These three are for one task.
  std::int64_t stops_;
  std::int64_t vehicles_;
  Obstacles obstacles_;
  Remedies remedies_;
  std::vector<Kind> kinds_;
  std::deque<Screen> screens_;
  std::vector<int> screen_of_;  ///< By vehicle, or -1.
  std::size_t next_screen_ = 0;
  std::vector<Opening> openings_;
  ReasonCode obstacle_ = ReasonCode::no_road;  ///< For a task that no edit lets in.
};

}  // namespace

const Reason& unexamined() {
  static const Reason reason{-1, ReasonCode::not_examined, "No time was left to find out why."};
  return reason;
}

std::vector<Reason> examine(const Problem& problem, const Plan& plan,
                            const ExplainOptions& options) {
  // Preparing begins with a copy of the problem, which cannot be cut short.
  constexpr double kSecondsToPrepareTask = 8e-7;
  const double to_prepare =
      kSecondsToPrepareTask * (problem.tasks.size() + problem.vehicles.size());
  std::int64_t left = std::ssize(problem.tasks);
  for (const Route& route : plan.routes) left -= std::ssize(route.tasks);
  std::vector<Reason> found;
  if (left == 0 || share_left(options, to_prepare) < 1) return found;
  try {
    const Ties ties(problem, plan);
    std::optional<Explainer> explainer;
    if (!problem.vehicles.empty()) {
      const double share = std::max(share_left(options, kSecondsForAll), 0.01);
      explainer.emplace(ties, plan, options, std::llround(left / share));
    }
    for (int task = 0; task < std::ssize(problem.tasks); ++task) {
      if (ties.served_by[task] >= 0) continue;
      if (problem.tasks[task].kind == TaskKind::delivery) {
        found.emplace_back(found.back()).task = task;
      } else if (is_late(options)) {
        break;
      } else if (explainer) {
        found.push_back(explainer->explain(task));
      } else {
        found.push_back({task, ReasonCode::fleet, "There is no vehicle.", true});
      }
    }
  } catch (const CutShort&) {
    return {};
  }
  return found;
}

}  // namespace reasons

std::vector<Reason> explain(const Problem& problem, const Plan& plan,
                            const ExplainOptions& options) {
  std::vector<Reason> found = reasons::examine(problem, plan, options);
  std::vector<bool> served(problem.tasks.size());
  for (const Route& route : plan.routes) {
    for (const int task : route.tasks) served[task] = true;
  }
  for (int task = found.empty() ? 0 : found.back().task + 1; task < std::ssize(served); ++task) {
    if (!served[task]) found.emplace_back(reasons::unexamined()).task = task;
  }
  return found;
}

}  // namespace waypost
