#include "instances/generate/dispatch.hpp"

#include "instances/generate/dice.hpp"
#include "instances/generate/mixed.hpp"
#include "solver/model/dispatch.hpp"
#include "solver/model/validate.hpp"

namespace waypost {
namespace {

constexpr std::uint64_t kOwnDraws = 0x9E37'79B9'7F4A'7C15;  ///< Sets the seed apart from `mixed`'s.

/// Adds rules to a `mixed` problem. Each is drawn by itself, so that they meet in every
/// combination.
class RuleDealer {
 public:
  explicit RuleDealer(const GenerateOptions& options)
      : dice_(options.seed ^ kOwnDraws), problem_(generate_mixed(options)) {
    for (int task = 0; task < problem_.tasks.size(); ++task) {
      if (problem_.tasks[task].kind != TaskKind::delivery) orders_.push_back(task);
      const TimeWindows& windows = problem_.tasks[task].windows;
      if (!windows.empty()) dawn_ = std::min(dawn_, windows.front().open);
    }
    for (const Vehicle& vehicle : problem_.vehicles) {
      if (vehicle.shift != TimeWindow{}) dawn_ = std::min(dawn_, vehicle.shift.open);
      if (!vehicle.breaks.empty()) dawn_ = std::min(dawn_, vehicle.breaks[0].windows[0].open);
    }
    if (dawn_ == kEndOfTime) dawn_ = 0;
    // A small problem has short routes, and limits must be as short to matter.
    day_ = std::min<Seconds>(8 * kHour, kHour + kHour / 2 * options.size);
  }

  Problem deal() {
    const int percent = static_cast<int>(dice_.between(10, 45));
    for (const auto rule :
         {&RuleDealer::reloads, &RuleDealer::releases, &RuleDealer::spans, &RuleDealer::time_rates,
          &RuleDealer::rests, &RuleDealer::soft_windows, &RuleDealer::rides, &RuleDealer::prizes,
          &RuleDealer::steps, &RuleDealer::own_vehicles, &RuleDealer::first_loads,
          &RuleDealer::relations, &RuleDealer::alternatives, &RuleDealer::balance}) {
      if (dice_.chance(percent)) (this->*rule)();
    }
    return std::move(problem_);
  }

 private:
  /// Calls `change` on a job, or on both ends of a shipment.
  template <typename Change>
  void change_order(int first, Change change) {
    change(problem_.tasks[first]);
    if (problem_.tasks[first].kind == TaskKind::pickup) change(problem_.tasks[first + 1]);
  }

  int any_vehicle() { return dice_.below(std::ssize(problem_.vehicles)); }
  bool may_lock() const { return problem_.tasks.size() <= kMaxTasksWithLocks; }

  /// Up to `count` different orders.
  std::vector<int> some_orders(std::int64_t count) {
    std::vector<int> drawn;
    while (count-- > 0) {
      const int order = orders_[dice_.below(std::ssize(orders_))];
      if (std::ranges::count(drawn, order) == 0) drawn.push_back(order);
    }
    return drawn;
  }

  int any_end(int first) {
    return first + (problem_.tasks[first].kind == TaskKind::pickup ? dice_.below(2) : 0);
  }

  /// Capacities shrink, so that reloading is needed.
  void reloads() {
    const std::int64_t share = problem_.tasks.size() < 20 ? 6 : 3;
    for (Vehicle& vehicle : problem_.vehicles) {
      for (std::int64_t& capacity : vehicle.capacity) capacity /= share;
      for (int count = dice_.chance(85) ? dice_.below(2) + 1 : 0; count > 0; --count) {
        const Vehicle& host = vehicle.reloads.empty() ? vehicle : problem_.vehicles[any_vehicle()];
        Reload reload{vehicle.reloads.size() + 1,
                      host.start.value_or(host.end.value_or(Location{}))};
        if (dice_.chance(20)) reload.location = problem_.tasks[some_orders(1)[0]].location;
        if (dice_.chance(70)) reload.service = dice_.between(0, 20 * kMinute);
        if (dice_.chance(25)) {
          const Seconds open = dawn_ + dice_.between(0, 3 * kHour);
          reload.windows = {{open, open + dice_.between(kHour, 5 * kHour)}};
        }
        vehicle.reloads.push_back(std::move(reload));
      }
      if (!vehicle.reloads.empty() && dice_.chance(35)) vehicle.max_reloads = dice_.below(3);
    }
  }

  void releases() {
    for (Task& task : problem_.tasks) {
      if (task.kind != TaskKind::job || dice_.chance(55)) continue;
      const Seconds due = task.windows.empty() ? dawn_ + 4 * kHour : task.windows.back().close;
      task.release = dice_.between(dawn_, std::max(dawn_, due - kHour));
    }
  }

  void spans() {
    for (Vehicle& vehicle : problem_.vehicles) {
      if (dice_.chance(80)) vehicle.max_span = dice_.between(day_ / 2, day_ + 2 * kHour);
    }
  }

  void time_rates() {
    for (Vehicle& vehicle : problem_.vehicles) {
      if (dice_.chance(60)) vehicle.costs.per_wait_hour = 600 * dice_.between(1, 8);
      if (dice_.chance(40)) continue;
      vehicle.overtime_after = dice_.between(day_ / 4, day_);
      vehicle.costs.per_overtime_hour = 900 * dice_.between(1, 8);
    }
  }

  void rests() {
    constexpr Id kRestId = 9;
    for (Vehicle& vehicle : problem_.vehicles) {
      if (dice_.chance(20)) continue;
      vehicle.rest = Rest{kRestId, kMinute * dice_.between(5, 45),
                          dice_.between(day_ / 5, 2 * day_ / 3), dice_.chance(50)};
    }
  }

  void soft_windows() {
    for (Task& task : problem_.tasks) {
      if (dice_.chance(45)) continue;
      if (task.windows.empty()) {
        const Seconds open = dawn_ + dice_.between(0, day_);
        task.windows = {{open, open + dice_.between(0, kHour)}};
      }
      task.lateness = Lateness{kEndOfTime, 900 * dice_.between(0, 12)};
      if (dice_.chance(65)) task.lateness->most = dice_.between(0, 2 * kHour);
    }
  }

  void rides() {
    const Matrix& durations = problem_.profiles[0].durations;
    for (const int first : orders_) {
      if (problem_.tasks[first].kind == TaskKind::job || dice_.chance(25)) continue;
      const Seconds direct =
          durations(problem_.tasks[first].location.place, problem_.tasks[first + 1].location.place);
      const Seconds limit = std::min(direct, 2 * kHour) + dice_.between(0, 90 * kMinute);
      change_order(first, [&](Task& task) { task.max_ride_time = limit; });
    }
  }

  void give_prize(int first) {
    const std::int64_t prize = dice_.between(0, problem_.tasks.size() < 50 ? 6000 : 1500);
    change_order(first, [&](Task& task) {
      task.prize = prize;
      task.priority = 0;
    });
  }

  void prizes() {
    for (const int first : orders_) {
      if (dice_.chance(50)) give_prize(first);
    }
  }

  /// Each vehicle gets a few orders, in the order in which their windows close.
  void steps() {
    std::vector<bool> taken(problem_.tasks.size());
    for (Vehicle& vehicle : problem_.vehicles) {
      std::vector<int> orders = some_orders(dice_.between(0, 4));
      std::erase_if(orders, [&](int first) { return taken[first]; });
      std::ranges::stable_sort(orders, {}, [&](int first) {
        const TimeWindows& windows = problem_.tasks[first].windows;
        return windows.empty() ? kEndOfTime : windows.back().close;
      });
      int tasks = 0;
      for (const int first : orders) {
        taken[first] = true;
        if (tasks > 0 && !vehicle.reloads.empty() && dice_.chance(30)) {
          vehicle.steps.push_back({VehicleStep::Kind::reload, 0});
        }
        for (int task = first; task <= first + (problem_.tasks[first].kind != TaskKind::job);
             ++task) {
          vehicle.steps.push_back({VehicleStep::Kind::task, task});
          tasks += 1;
        }
      }
      if (dice_.chance(50)) vehicle.costs.per_moved_task = 250 * dice_.between(1, 8);
      if (!may_lock()) continue;
      vehicle.lock = static_cast<Lock>(dice_.below(3));
      if (dice_.chance(40)) vehicle.locked_prefix = dice_.below(tasks + 1);
    }
  }

  /// Locks some orders, and puts some of the jobs on board.
  void own_vehicles() {
    if (!may_lock()) return;
    const std::vector<int> locks = locked_vehicles(problem_);
    std::vector<Amounts> room;
    room.reserve(problem_.vehicles.size());
    for (const Vehicle& vehicle : problem_.vehicles) room.push_back(vehicle.capacity);
    for (const int first : orders_) {
      if (dice_.chance(75)) continue;
      const int vehicle = !locks.empty() && locks[first] >= 0 ? locks[first] : any_vehicle();
      change_order(first, [&](Task& task) { task.vehicle = vehicle; });
      Task& job = problem_.tasks[first];
      if (job.kind != TaskKind::job || dice_.chance(50)) continue;
      if (!std::ranges::equal(job.delivery, room[vehicle], std::less_equal{})) continue;
      for (int d = 0; d < problem_.dimensions; ++d) room[vehicle][d] -= job.delivery[d];
      job.on_board = true;
      job.release = 0;
    }
  }

  void first_loads() {
    std::map<int, Amounts> on_board = loads_on_board(problem_);
    for (int index = 0; index < problem_.vehicles.size(); ++index) {
      Vehicle& vehicle = problem_.vehicles[index];
      vehicle.load_at_start = dice_.chance(vehicle.reloads.empty() ? 85 : 50);
      if (dice_.chance(30)) continue;
      const Amounts& aboard = on_board.try_emplace(index, problem_.dimensions).first->second;
      for (int d = 0; d < problem_.dimensions; ++d) {
        vehicle.initial_load.push_back(dice_.between(0, (vehicle.capacity[d] - aboard[d]) * 3 / 4));
      }
    }
  }

  std::int64_t group_count() { return dice_.between(1, 2 + std::ssize(orders_) / 8); }

  void relations() {
    for (std::int64_t left = group_count(); left > 0; --left) {
      Relation relation{static_cast<Relation::Kind>(dice_.below(3)),
                        some_orders(dice_.between(2, 3))};
      for (int& task : relation.tasks) task = any_end(task);
      if (relation.tasks.size() > 1) problem_.relations.push_back(std::move(relation));
    }
  }

  void alternatives() {
    std::vector<int> owners = locked_vehicles(problem_);
    owners.resize(problem_.tasks.size(), -1);
    std::vector<bool> grouped(problem_.tasks.size());
    for (std::int64_t left = group_count(); left > 0; --left) {
      std::vector<int> group = some_orders(dice_.between(2, 3));
      std::erase_if(group, [&](int first) { return grouped[first] || owners[first] >= 0; });
      if (group.size() < 2) continue;
      const bool with_prizes = std::ranges::any_of(
          group, [&](int first) { return problem_.tasks[first].prize.has_value(); });
      for (int& task : group) {
        grouped[task] = true;
        if (with_prizes) give_prize(task);
        task = any_end(task);
      }
      problem_.relations.push_back({Relation::Kind::one_of, std::move(group)});
    }
  }

  void balance() {
    using Measure = Balance::Measure;
    auto measure = static_cast<Measure>(dice_.below(5));
    if (measure == Measure::distance && !uses_distances(problem_)) measure = Measure::work;
    const int unit = measure == Measure::distance ? 50 : measure == Measure::tasks ? 400 : 1800;
    const int which = dice_.below(3);
    problem_.balance = {measure, which == 0 ? 0 : unit * dice_.between(1, 6),
                        which == 1 ? 0 : unit * dice_.between(1, 4)};
  }

  Dice dice_;
  Problem problem_;
  std::vector<int> orders_;    ///< The jobs and pickups.
  Seconds dawn_ = kEndOfTime;  ///< The first time that the problem names.
  Seconds day_ = 0;            ///< About the span of a route.
};

}  // namespace

Problem generate_dispatch(const GenerateOptions& options) { return RuleDealer(options).deal(); }

}  // namespace waypost
