#include "solver/model/validate.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "solver/model/dispatch.hpp"
#include "solver/model/faults.hpp"

namespace waypost {
namespace {

using std::to_string;
using namespace validation;

constexpr double kCostUnits = 360'000;
constexpr double kSlowestSpeed = 0.001;

void check_skills(const Skills& skills) {
  if (std::adjacent_find(skills.begin(), skills.end(), std::greater_equal{}) != skills.end()) {
    throw Fault{".skills: must be sorted, with no repeats"};
  }
}

/// The longest setup plus service that any vehicle type can meet at the task.
Seconds longest_work(const Task& task) {
  const auto longest = [](const char* path, Seconds plain, const auto& per_type) {
    check_range(path, plain);
    for (const auto& [type, seconds] : per_type) {
      check_range(path, seconds);
      plain = std::max(plain, seconds);
    }
    return plain;
  };
  return longest(".setup", task.setup, task.setup_per_type) +
         longest(".service", task.service, task.service_per_type);
}

void check_pairing(const std::vector<Task>& tasks, std::size_t index) {
  const Task& task = tasks[index];
  if (task.kind == TaskKind::delivery &&
      (index == 0 || tasks[index - 1].kind != TaskKind::pickup)) {
    throw Fault{": must directly follow its pickup"};
  }
  if (task.kind != TaskKind::pickup) return;
  if (index + 1 == tasks.size() || tasks[index + 1].kind != TaskKind::delivery) {
    throw Fault{": must be directly followed by its delivery"};
  }
  const Task& delivery = tasks[index + 1];
  if (task.pickup != delivery.delivery || task.delivery != delivery.pickup ||
      std::ranges::any_of(task.delivery, std::identity{})) {
    throw Fault{": must load exactly what its delivery unloads"};
  }
  if (task.skills != delivery.skills || task.priority != delivery.priority) {
    throw Fault{": must have the same skills and priority as its delivery"};
  }
}

void check_task(const Problem& problem, std::size_t index) {
  const Task& task = problem.tasks[index];
  check_place(".location_index", task.location);
  check_amounts(".delivery", task.delivery, problem.dimensions);
  check_amounts(".pickup", task.pickup, problem.dimensions);
  check_skills(task.skills);
  check_range(".priority", task.priority, kMaxPriority);
  check_windows(task.windows);
  if (longest_work(task) > kMaxValue) {
    throw Fault{": setup and service add up to more than " + to_string(kMaxValue)};
  }
  check_pairing(problem.tasks, index);
}

void check_unique_ids(const Problem& problem) {
  std::vector<std::tuple<TaskKind, Id, std::size_t>> ids;
  ids.reserve(problem.tasks.size());
  for (const Task& task : problem.tasks) ids.emplace_back(task.kind, task.id, ids.size());
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  for (std::size_t i = 1; i < ids.size(); ++i) {
    const auto [kind, id, index] = ids[i];
    const auto [earlier_kind, earlier_id, earlier] = ids[i - 1];
    if (kind != earlier_kind || id != earlier_id) continue;
    throw InputError(task_path(problem, index) + ".id: " + to_string(id) + " is also the id of " +
                     task_path(problem, earlier));
  }
}

/// Takes the breaks in order, each as early as it can be, with no work between them.
void check_breaks(const Vehicle& vehicle, int dimensions) {
  if (vehicle.breaks.size() > kMaxBreaks) {
    throw Fault{".breaks: more than the limit of " + to_string(kMaxBreaks)};
  }
  Seconds now = vehicle.shift.open;
  for (const Break& pause : vehicle.breaks) {
    try {
      if (std::ranges::count(vehicle.breaks, pause.id, &Break::id) > 1) {
        throw Fault{": another break of this vehicle has the same id"};
      }
      check_windows(pause.windows);
      check_range(".service", pause.service);
      if (pause.max_load) check_amounts(".max_load", *pause.max_load, dimensions);
      const auto window = std::ranges::find_if(
          pause.windows, [&](const TimeWindow& candidate) { return candidate.close >= now; });
      const bool missed = !pause.windows.empty() && window == pause.windows.end();
      if (window != pause.windows.end()) now = std::max(now, window->open);
      now += pause.service;
      if (missed || now > vehicle.shift.close) {
        throw Fault{": does not fit in the vehicle's time_window, after its earlier breaks"};
      }
    } catch (const Fault& fault) {
      throw Fault{".breaks[id " + to_string(pause.id) + "]" + fault.text};
    }
  }
}

void check_steps(const Problem& problem, const Vehicle& vehicle, std::vector<bool>& task_listed) {
  using Kind = VehicleStep::Kind;
  if (vehicle.steps.empty()) return;
  std::vector<bool> break_listed(vehicle.breaks.size());
  for (std::size_t i = 0; i < vehicle.steps.size(); ++i) {
    const VehicleStep& step = vehicle.steps[i];
    const auto fault = [&](const std::string& cause) {
      return Fault{indexed(".steps", i) + ": " + cause};
    };
    for (const auto& time : {step.service_at, step.service_after, step.service_before}) {
      check_range(".steps", time.value_or(0));
    }
    if (step.kind == Kind::start && i != 0) throw fault("the start must come first");
    if (step.kind == Kind::end && i + 1 != vehicle.steps.size()) {
      throw fault("the end must come last");
    }
    if (step.kind != Kind::task && step.kind != Kind::pause) continue;
    std::vector<bool>& listed = step.kind == Kind::task ? task_listed : break_listed;
    if (step.index < 0 || step.index >= listed.size()) throw fault("no such task or break");
    if (listed[step.index]) {
      throw fault((step.kind == Kind::task ? task_path(problem, step.index) : "this break") +
                  " is already in an earlier step");
    }
    listed[step.index] = true;
  }
}

void check_vehicle(const Problem& problem, const Vehicle& vehicle, Seconds longest_task) {
  if (!vehicle.start && !vehicle.end) throw Fault{": needs a start or an end"};
  if (vehicle.start) check_place(".start_index", *vehicle.start);
  if (vehicle.end) check_place(".end_index", *vehicle.end);
  check_range(".profile", vehicle.profile, std::ssize(problem.profiles) - 1);
  check_amounts(".capacity", vehicle.capacity, problem.dimensions);
  check_skills(vehicle.skills);
  check_range(".time_window", vehicle.shift.open);
  check_range(".time_window", vehicle.shift.close);
  if (vehicle.shift.close < vehicle.shift.open) throw Fault{".time_window: ends before it starts"};
  if (!(vehicle.speed_factor >= kSlowestSpeed && vehicle.speed_factor <= 5)) {
    throw Fault{".speed_factor: must be between 0.001 and 5"};
  }
  check_range(".max_tasks", vehicle.max_tasks.value_or(0));
  check_range(".max_travel_time", vehicle.max_travel_time.value_or(0));
  check_range(".max_distance", vehicle.max_distance.value_or(0));
  check_range(".costs.fixed", vehicle.costs.fixed, kMaxSingleCost / 360'000);
  check_range(".costs.per_hour", vehicle.costs.per_hour);
  check_range(".costs.per_km", vehicle.costs.per_km);
  check_range(".costs.per_task_hour", vehicle.costs.per_task_hour);
  if (100.0 * vehicle.costs.per_task_hour * longest_task >= kMaxSingleCost) {
    throw Fault{".costs.per_task_hour: the longest task would cost more than the limit of " +
                to_string(kMaxSingleCost / 360'000)};
  }
  check_breaks(vehicle, problem.dimensions);
}

/// No drivable entry is larger. For computed entries, it is the diagonal of the points' box.
double largest_entry(const Matrix& matrix, const std::string& path) {
  if (matrix.empty()) return 0;
  if (matrix.cells() != nullptr) {
    // Adding one turns kNoRoad into zero, and keeps the loop vectorised.
    std::uint32_t above = 1;
    const std::size_t count = static_cast<std::size_t>(matrix.size()) * matrix.size();
    const std::uint32_t* cells = matrix.cells();
    for (std::size_t i = 0; i < count; ++i) above = std::max(above, cells[i] + 1);
    return above - 1;
  }
  Point low = matrix.points()[0];
  Point high = low;
  for (int i = 0; i < matrix.size(); ++i) {
    const Point point = matrix.points()[i];
    if (!std::isfinite(point.x + point.y)) throw InputError(path + ": a point is not finite");
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  const double longest = std::ceil(matrix.metric().unrounded(low, high));
  if (!(longest >= 0 && longest < kNoRoad)) {
    throw InputError(path + ": the points are too far apart for 32-bit distances");
  }
  return longest;
}

struct LongestLeg {
  double duration = 0;
  double distance = 0;
  double cost = 0;
};

LongestLeg check_profile(const Profile& profile, int size, bool needs_distances) {
  const std::string path = "matrices." + profile.name;
  if (profile.durations.empty()) throw InputError(path + ": has no durations");
  if (needs_distances && profile.distances.empty()) {
    throw InputError(path + ": has no distances, which max_distance, per_km, balance or " +
                     "another profile's distances call for");
  }
  for (const Matrix* matrix : {&profile.durations, &profile.distances, &profile.costs}) {
    if (matrix->empty() || matrix->size() == size) continue;
    throw InputError(path + ": has a matrix of " + to_string(matrix->size()) +
                     " places beside one of " + to_string(size));
  }
  return {largest_entry(profile.durations, path), largest_entry(profile.distances, path),
          largest_entry(profile.costs, path)};
}

void check_leg_cost(const Vehicle& vehicle, const Profile& profile, const LongestLeg& longest) {
  double cost = kCostUnits * longest.cost;
  if (profile.costs.empty()) {
    cost = std::round(100.0 * vehicle.costs.per_hour / vehicle.speed_factor) * longest.duration +
           360.0 * vehicle.costs.per_km * longest.distance;
  } else if (vehicle.costs.per_hour != VehicleCosts{}.per_hour) {
    throw Fault{".costs.per_hour: cannot be combined with the costs matrix of profile " +
                profile.name};
  }
  if (cost >= kMaxSingleCost) {
    throw Fault{".costs: the longest leg would cost more than the limit of " +
                to_string(kMaxSingleCost / 360'000) +
                "; lower the rates, or write null for a leg that cannot be driven"};
  }
}

}  // namespace

std::string task_path(const Problem& problem, std::size_t index) {
  const Task& task = problem.tasks[index];
  if (problem.first_node) return "node " + to_string(task.id);
  const auto earlier = std::count_if(problem.tasks.begin(), problem.tasks.begin() + index,
                                     [&](const Task& other) { return other.kind == task.kind; });
  if (task.kind == TaskKind::job) return indexed("jobs", earlier);
  return indexed("shipments", earlier) + (task.kind == TaskKind::pickup ? ".pickup" : ".delivery");
}

void validate_without_matrices(const Problem& problem) {
  const auto check_count = [](const std::string& what, std::int64_t count, int least, int most) {
    if (count < least) throw InputError("the problem has no " + what);
    if (count > most) throw InputError("more " + what + " than the limit of " + to_string(most));
  };
  check_count("vehicles", std::ssize(problem.vehicles), 1, kMaxVehicles);
  check_count("tasks", std::ssize(problem.tasks), 1, kMaxTasks);
  check_count("load dimensions", problem.dimensions, 0, kMaxDimensions);
  if (problem.units.scale < 1) throw InputError("units.scale: must be at least 1");

  Seconds longest_task = 0;
  for (std::size_t i = 0; i < problem.tasks.size(); ++i) {
    try {
      check_task(problem, i);
    } catch (const Fault& fault) {
      throw InputError(task_path(problem, i) + fault.text);
    }
    longest_task = std::max(longest_task, longest_work(problem.tasks[i]));
  }
  check_unique_ids(problem);
  std::vector<bool> task_listed(problem.tasks.size());
  check_each_vehicle(problem, [&](const Vehicle& vehicle) {
    check_vehicle(problem, vehicle, longest_task);
    check_steps(problem, vehicle, task_listed);
  });
  check_dispatch_keys(problem);
}

void validate(const Problem& problem) {
  validate_without_matrices(problem);
  validate_matrices(problem);
}

void validate_matrices(const Problem& problem) {
  const int size = problem.profiles.front().durations.size();
  const bool needs_distances = uses_distances(problem);
  std::vector<LongestLeg> longest;
  longest.reserve(problem.profiles.size());
  for (const Profile& profile : problem.profiles) {
    longest.push_back(check_profile(profile, size, needs_distances));
  }
  if (const int places = place_count(problem); places > size) {
    throw InputError("matrices: have " + to_string(size) + " rows, but index " +
                     to_string(places - 1) + " is used");
  }
  if (problem.units.unrounded && problem.profiles.front().durations.points() == nullptr) {
    throw InputError("units.unrounded: needs durations that are computed from points");
  }
  check_each_vehicle(problem, [&](const Vehicle& vehicle) {
    check_leg_cost(vehicle, problem.profiles[vehicle.profile], longest[vehicle.profile]);
  });
}

bool uses_distances(const Problem& problem) {
  const auto counts_distance = [](const Vehicle& vehicle) {
    return vehicle.max_distance.has_value();
  };
  const auto pays_distance = [&](const Vehicle& vehicle) {
    return vehicle.costs.per_km != 0 && problem.profiles[vehicle.profile].costs.empty();
  };
  const auto has_distances = [](const Profile& profile) { return !profile.distances.empty(); };
  return (is_weighed(problem.balance) && problem.balance.measure == Balance::Measure::distance) ||
         std::ranges::any_of(problem.profiles, has_distances) ||
         std::ranges::any_of(problem.vehicles, counts_distance) ||
         std::ranges::any_of(problem.vehicles, pays_distance);
}

bool lacks_matrices(const Problem& problem) {
  const bool needs_distances = uses_distances(problem);
  return std::ranges::any_of(problem.profiles, [&](const Profile& profile) {
    return profile.durations.empty() || (needs_distances && profile.distances.empty());
  });
}

int place_count(const Problem& problem) {
  int last = -1;
  for_each_location(problem, [&](const Location& at) { last = std::max(last, at.place); });
  return last + 1;
}

}  // namespace waypost
