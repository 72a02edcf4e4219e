#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "solver/model/dispatch.hpp"
#include "solver/model/faults.hpp"
#include "solver/model/validate.hpp"

namespace waypost::validation {
namespace {

using std::to_string;
using Kind = VehicleStep::Kind;

void check_stop(const Task& task) {
  if (!task.lateness) return;
  if (task.windows.empty()) throw Fault{": max_lateness and per_late_hour need time_windows"};
  check_range(".max_lateness", task.lateness->most);
  check_range(".per_late_hour", task.lateness->per_hour);
}

/// The keys that stand on a job, or on a shipment as a whole.
void check_order(const Problem& problem, const Task& task) {
  check_range(".release_time", task.release);
  check_range(".max_ride_time", task.max_ride_time.value_or(0));
  check_range(".prize", task.prize.value_or(0));
  check_range(".vehicle", task.vehicle.value_or(0), std::ssize(problem.vehicles) - 1);
  if (task.prize && task.priority > 0) throw Fault{": cannot have both a prize and a priority"};
  if (task.kind == TaskKind::job) {
    if (task.max_ride_time) throw Fault{".max_ride_time: is for shipments only"};
    if (task.on_board && !task.vehicle) throw Fault{".on_board: needs the vehicle that it is on"};
    if (task.on_board && task.release > 0) throw Fault{": on_board goods have no release_time"};
    return;
  }
  if (task.on_board || task.release > 0) throw Fault{": on_board and release_time are for jobs"};
  const auto shared = [](const Task& end) {
    return std::tie(end.prize, end.vehicle, end.max_ride_time);
  };
  if (task.kind == TaskKind::delivery && shared(task) != shared(*std::prev(&task))) {
    throw Fault{": both ends must have the same prize, vehicle and max_ride_time"};
  }
}

void check_tasks(const Problem& problem) {
  for (std::size_t i = 0; i < problem.tasks.size(); ++i) {
    bool whole_order = false;
    try {
      check_stop(problem.tasks[i]);
      whole_order = true;
      check_order(problem, problem.tasks[i]);
    } catch (const Fault& fault) {
      const std::string path = task_path(problem, i);
      throw InputError((whole_order ? path.substr(0, path.find('.')) : path) + fault.text);
    }
  }
}

void check_reloads(const Vehicle& vehicle) {
  if (vehicle.reloads.size() > kMaxReloadPlaces) {
    throw Fault{".reloads: more than the limit of " + to_string(kMaxReloadPlaces)};
  }
  for (std::size_t i = 0; i < vehicle.reloads.size(); ++i) {
    const Reload& reload = vehicle.reloads[i];
    try {
      if (std::ranges::count(vehicle.reloads, reload.id, &Reload::id) > 1) {
        throw Fault{": another reload of this vehicle has the same id"};
      }
      check_place(".location_index", reload.location);
      check_range(".service", reload.service);
      check_windows(reload.windows);
      if (100.0 * vehicle.costs.per_task_hour * reload.service >= kMaxSingleCost) {
        throw Fault{".service: would cost more than the limit of " +
                    to_string(kMaxSingleCost / 360'000)};
      }
    } catch (const Fault& fault) {
      throw Fault{indexed(".reloads", i) + fault.text};
    }
  }
  check_range(".max_reloads", vehicle.max_reloads.value_or(0));
}

void check_rest(const Vehicle& vehicle, const Rest& rest) {
  try {
    if (std::ranges::count(vehicle.breaks, rest.id, &Break::id) > 0) {
      throw Fault{": another break of this vehicle has the same id"};
    }
    const char* key = rest.driving_only ? ".after_driving" : ".after_work";
    check_range(".service", rest.service);
    check_range(key, rest.after);
    if (rest.after == 0) throw Fault{std::string(key) + ": must be above 0"};
  } catch (const Fault& fault) {
    throw Fault{".breaks[id " + to_string(rest.id) + "]" + fault.text};
  }
}

void check_working_time(const Vehicle& vehicle, bool every_vehicle_is_timed) {
  check_range(".max_span", vehicle.max_span.value_or(0));
  check_range(".overtime_after", vehicle.overtime_after.value_or(0));
  check_range(".costs.per_wait_hour", vehicle.costs.per_wait_hour);
  check_range(".costs.per_overtime_hour", vehicle.costs.per_overtime_hour);
  if (vehicle.costs.per_overtime_hour > 0 && !vehicle.overtime_after) {
    throw Fault{".costs.per_overtime_hour: needs overtime_after"};
  }
  if (vehicle.rest) check_rest(vehicle, *vehicle.rest);
  if (vehicle.breaks.size() > kMaxTimedBreaks &&
      (every_vehicle_is_timed || has_own_timing(vehicle))) {
    throw Fault{".breaks: more than the limit of " + to_string(kMaxTimedBreaks) +
                " that holds with max_span, rests, paid waiting or overtime, soft windows, ride "
                "limits or a balance of spans"};
  }
}

void check_steps(const Vehicle& vehicle) {
  std::int64_t tasks = 0;
  std::optional<std::size_t> open_reload;
  for (std::size_t i = 0; i < vehicle.steps.size(); ++i) {
    const VehicleStep& step = vehicle.steps[i];
    if (step.kind == Kind::task) {
      tasks += 1;
      open_reload.reset();
    } else if (step.kind == Kind::reload) {
      if (open_reload) break;
      open_reload = i;
      if (step.index < 0 || step.index >= vehicle.reloads.size()) {
        throw Fault{indexed(".steps", i) + ": no such reload"};
      }
    } else if (step.kind == Kind::rest) {
      if (!vehicle.rest) throw Fault{indexed(".steps", i) + ": the vehicle has no rest"};
      if (step.service_at || step.service_after || step.service_before) {
        throw Fault{indexed(".steps", i) + ": a rest is taken when it is due, not at a set time"};
      }
    }
  }
  if (open_reload) throw Fault{indexed(".steps", *open_reload) + ": no task follows this reload"};
  check_range(".locked_prefix", vehicle.locked_prefix);
  if (vehicle.locked_prefix > tasks) {
    throw Fault{".locked_prefix: is " + to_string(vehicle.locked_prefix) + ", but steps has only " +
                to_string(tasks) + (tasks == 1 ? " task" : " tasks")};
  }
}

/// `on_board` is null if no job is.
void check_first_load(const Vehicle& vehicle, const Amounts* on_board, int dimensions) {
  const Amounts& initial = vehicle.initial_load;
  if (!initial.empty()) check_amounts(".initial_load", initial, dimensions);
  for (int d = 0; d < dimensions; ++d) {
    const std::int64_t load = (initial.empty() ? 0 : initial[d]) + (on_board ? (*on_board)[d] : 0);
    if (load <= vehicle.capacity[d]) continue;
    throw Fault{indexed(".capacity", d) + ": is " + to_string(vehicle.capacity[d]) +
                ", but initial_load and the jobs on board come to " + to_string(load)};
  }
}

class RelationCheck {
 public:
  RelationCheck(const Problem& problem, const std::vector<int>& locks)
      : problem_(problem), locks_(locks) {}

  void check(std::size_t index) {
    const Relation& relation = problem_.relations[index];
    const std::string path = indexed("relations", index) + ".steps";
    if (relation.tasks.size() < 2 || relation.tasks.size() > kMaxRelationSize) {
      throw InputError(path + ": must have from 2 to " + to_string(kMaxRelationSize) + " entries");
    }
    std::unordered_map<int, int> listed;
    for (std::size_t i = 0; i < relation.tasks.size(); ++i) {
      const int task = relation.tasks[i];
      try {
        check_range("", task, std::ssize(problem_.tasks) - 1);
        const bool ends_differ = relation.kind == Relation::Kind::in_order;
        const auto [entry, is_new] =
            listed.try_emplace(ends_differ ? task : first_end(problem_, task), task);
        if (!is_new) {
          throw Fault{entry->second == task ? ": is listed twice"
                                            : ": its shipment is listed already, by its other end"};
        }
        if (relation.kind == Relation::Kind::one_of) check_alternative(index, task);
      } catch (const Fault& fault) {
        throw InputError(indexed(path, i) + fault.text);
      }
    }
  }

 private:
  void check_alternative(std::size_t group, int task) {
    const auto [entry, is_new] = group_of_.try_emplace(first_end(problem_, task), group);
    if (!is_new) throw Fault{": is also an alternative in " + indexed("relations", entry->second)};
    if (!locks_.empty() && locks_[task] >= 0) throw Fault{": an alternative cannot be locked"};
    const Task& first = problem_.tasks[problem_.relations[group].tasks.front()];
    if (problem_.tasks[task].prize.has_value() != first.prize.has_value()) {
      throw Fault{": either all alternatives have a prize, or none has"};
    }
  }

  const Problem& problem_;
  const std::vector<int>& locks_;
  std::unordered_map<int, std::size_t> group_of_;
};

}  // namespace

void check_dispatch_keys(const Problem& problem) {
  check_tasks(problem);
  try {
    check_range("balance.longest", problem.balance.longest);
    check_range("balance.spread", problem.balance.spread);
  } catch (const Fault& fault) {
    throw InputError(fault.text);
  }

  const bool every_vehicle_is_timed = times_every_vehicle(problem);
  const std::map<int, Amounts> on_board = loads_on_board(problem);
  check_each_vehicle(problem, [&](const Vehicle& vehicle) {
    check_range(".costs.per_moved_task", vehicle.costs.per_moved_task);
    check_reloads(vehicle);
    check_working_time(vehicle, every_vehicle_is_timed);
    check_steps(vehicle);
    const auto aboard = on_board.find(static_cast<int>(&vehicle - problem.vehicles.data()));
    check_first_load(vehicle, aboard == on_board.end() ? nullptr : &aboard->second,
                     problem.dimensions);
  });

  const std::vector<int> locks = locked_vehicles(problem);
  if (locks.size() > kMaxTasksWithLocks) {
    throw InputError("more tasks than the limit of " + to_string(kMaxTasksWithLocks) +
                     " for a problem with locks");
  }
  RelationCheck relations(problem, locks);
  for (std::size_t i = 0; i < problem.relations.size(); ++i) relations.check(i);
}

}  // namespace waypost::validation
