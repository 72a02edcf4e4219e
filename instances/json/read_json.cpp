#include "instances/json/read_json.hpp"

#include <algorithm>

#include "instances/json/places.hpp"
#include "instances/json/references.hpp"
#include "instances/json/values.hpp"
#include "instances/json/words.hpp"
#include "instances/text/lines.hpp"

namespace waypost {
namespace {

VehicleCosts read_costs(const Field& owner) {
  VehicleCosts costs;
  const auto field = owner.find("costs");
  if (!field) return costs;
  field->expect_keys({"fixed", "per_hour", "per_task_hour", "per_km", "per_wait_hour",
                      "per_overtime_hour", "per_moved_task"});
  costs.fixed = optional_whole(*field, "fixed", INT64_MAX).value_or(costs.fixed);
  costs.per_hour = optional_whole(*field, "per_hour").value_or(costs.per_hour);
  costs.per_task_hour = optional_whole(*field, "per_task_hour").value_or(costs.per_task_hour);
  costs.per_km = optional_whole(*field, "per_km").value_or(costs.per_km);
  costs.per_wait_hour = optional_whole(*field, "per_wait_hour").value_or(0);
  costs.per_overtime_hour = optional_whole(*field, "per_overtime_hour").value_or(0);
  costs.per_moved_task = optional_whole(*field, "per_moved_task").value_or(0);
  return costs;
}

std::optional<Lateness> read_lateness(const Field& stop) {
  const auto most = optional_whole(stop, "max_lateness");
  const auto rate = optional_whole(stop, "per_late_hour");
  if (!most && !rate) return std::nullopt;
  return Lateness{most.value_or(Lateness{}.most), rate.value_or(Lateness{}.per_hour)};
}

/// Nothing for an ordinary break.
std::optional<Rest> read_rest(const Field& field, const Break& pause) {
  const auto after_work = optional_whole(field, "after_work");
  const auto after_driving = optional_whole(field, "after_driving");
  if (!after_work && !after_driving) return std::nullopt;
  if (after_work && after_driving) field.fail("cannot have both after_work and after_driving");
  if (!pause.windows.empty() || pause.max_load) {
    field.fail("a break with after_work or after_driving takes no time_windows or max_load");
  }
  return Rest{pause.id, pause.service, after_work.value_or(after_driving.value_or(0)),
              after_driving.has_value(), pause.description};
}

Balance read_balance(const Field& field) {
  field.expect_keys({"measure", "longest", "spread"});
  Balance balance;
  if (const auto measure = field.find("measure")) {
    balance.measure = static_cast<Balance::Measure>(measure->choice("measure", kMeasureWords));
  }
  balance.longest = optional_whole(field, "longest").value_or(0);
  balance.spread = optional_whole(field, "spread").value_or(0);
  if (balance.longest + balance.spread == 0) field.warn("has no effect without longest or spread");
  return balance;
}

class ProblemReader {
 public:
  explicit ProblemReader(const Field& root) : root_(root), places_(root), references_(problem_) {}

  Problem read() {
    const Field vehicles = root_.at("vehicles");
    const std::size_t count = vehicles.array_size(kMaxVehicles);
    if (count == 0) vehicles.fail("is empty");
    if (const auto capacity = vehicles[0].find("capacity")) {
      problem_.dimensions = static_cast<int>(capacity->array_size(kMaxDimensions));
    }
    problem_.vehicles.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::string profile = optional_text(vehicles[i], "profile");
      problem_.vehicles[i].profile = places_.use_profile(profile.empty() ? "car" : profile);
    }
    for (std::size_t i = 0; i < count; ++i) read_vehicle(vehicles[i], problem_.vehicles[i]);

    const auto entries = [&](std::string_view key, std::size_t most) {
      const auto array = root_.find(key);
      return array ? array->array_size(most) : 0;
    };
    problem_.tasks.reserve(entries("jobs", kMaxTasks) + 2 * entries("shipments", kMaxTasks / 2));
    for_each_entry(root_, "jobs", kMaxTasks, [&](const Field& job) { read_job(job); });
    for_each_entry(root_, "shipments", kMaxTasks / 2,
                   [&](const Field& shipment) { read_shipment(shipment); });
    if (problem_.tasks.empty()) root_.fail("has no jobs and no shipments");
    if (const auto balance = root_.find("balance")) problem_.balance = read_balance(*balance);
    places_.finish(problem_, root_);

    for (std::size_t i = 0; i < count; ++i) {
      Vehicle& vehicle = problem_.vehicles[i];
      vehicle.steps = references_.read_steps(vehicles[i], vehicle);
      if (vehicle.costs.per_km != 0 && !problem_.profiles[vehicle.profile].costs.empty()) {
        vehicles[i].at("costs").at("per_km").warn("ignored, because the profile has costs");
      }
    }
    for_each_entry(root_, "relations", kMaxTasks, [&](const Field& relation) {
      problem_.relations.push_back(references_.read_relation(relation));
    });
    return std::move(problem_);
  }

 private:
  Amounts read_amounts(const Field& owner, std::string_view key) const {
    Amounts amounts(problem_.dimensions);
    const auto field = owner.find(key);
    if (!field) return amounts;
    if (field->array_size() != amounts.size()) {
      field->fail("has length " + std::to_string(field->array_size()) +
                  ", but the first vehicle's capacity has length " +
                  std::to_string(amounts.size()));
    }
    for (std::size_t i = 0; i < amounts.size(); ++i) amounts[i] = (*field)[i].whole();
    return amounts;
  }

  void read_break(const Field& field, Vehicle& vehicle) const {
    field.expect_keys({"id", "time_windows", "service", "description", "max_load", "after_work",
                       "after_driving"});
    Break pause;
    pause.id = read_id(field);
    pause.windows = read_windows(field);
    pause.service = optional_whole(field, "service").value_or(0);
    pause.description = optional_text(field, "description");
    if (field.find("max_load")) pause.max_load = read_amounts(field, "max_load");
    if (const auto rest = read_rest(field, pause)) {
      if (vehicle.rest) field.fail("only one break may have after_work or after_driving");
      vehicle.rest = rest;
    } else {
      vehicle.breaks.push_back(std::move(pause));
    }
  }

  Location read_location(const Field& field) {
    const auto location = places_.read(field, "location", "location_index");
    if (!location) field.fail("needs a location or a location_index");
    return *location;
  }

  Reload read_reload(const Field& field) {
    field.expect_keys(
        {"id", "location", "location_index", "service", "time_windows", "description"});
    return {read_id(field), read_location(field), optional_whole(field, "service").value_or(0),
            read_windows(field), optional_text(field, "description")};
  }

  void read_dispatch_keys(const Field& field, Vehicle& vehicle) {
    if (const auto lock = field.find("lock")) {
      vehicle.lock = static_cast<Lock>(lock->choice("lock", kLockWords));
    }
    vehicle.locked_prefix =
        static_cast<int>(optional_whole(field, "locked_prefix", kMaxTasks).value_or(0));
    if (field.find("initial_load")) vehicle.initial_load = read_amounts(field, "initial_load");
    vehicle.load_at_start = optional_flag(field, "load_at_start").value_or(true);
    for_each_entry(field, "reloads", kMaxReloadPlaces,
                   [&](const Field& reload) { vehicle.reloads.push_back(read_reload(reload)); });
    vehicle.max_reloads = optional_whole(field, "max_reloads");
    if (vehicle.max_reloads > 0 && vehicle.reloads.empty()) {
      field.at("max_reloads").warn("has no effect without reloads");
    }
    vehicle.max_span = optional_whole(field, "max_span");
    vehicle.overtime_after = optional_whole(field, "overtime_after");
  }

  void read_vehicle(const Field& field, Vehicle& vehicle) {
    field.expect_keys({"id",           "start",         "start_index", "end",
                       "end_index",    "profile",       "description", "capacity",
                       "skills",       "type",          "time_window", "breaks",
                       "costs",        "speed_factor",  "max_tasks",   "max_travel_time",
                       "max_distance", "steps",         "lock",        "locked_prefix",
                       "initial_load", "load_at_start", "reloads",     "max_reloads",
                       "max_span",     "overtime_after"});
    vehicle.id = read_id(field);
    vehicle.start = places_.read(field, "start", "start_index");
    vehicle.end = places_.read(field, "end", "end_index");
    vehicle.description = optional_text(field, "description");
    vehicle.type = optional_text(field, "type");
    types_[upper_case(trim(vehicle.type))].insert(vehicle.type);
    if (problem_.dimensions > 0 && !field.find("capacity")) {
      field.fail("has no capacity, but the first vehicle has one");
    }
    vehicle.capacity = read_amounts(field, "capacity");
    vehicle.skills = read_skills(field);
    if (const auto shift = field.find("time_window")) vehicle.shift = read_window(*shift);
    for_each_entry(field, "breaks", kMaxBreaks,
                   [&](const Field& pause) { read_break(pause, vehicle); });
    std::ranges::stable_sort(vehicle.breaks, {}, [](const Break& pause) {
      const TimeWindow first = pause.windows.empty() ? TimeWindow{} : pause.windows.front();
      return std::pair(first.open, first.close);
    });
    vehicle.costs = read_costs(field);
    if (const auto speed = field.find("speed_factor")) vehicle.speed_factor = speed->number();
    vehicle.max_tasks = optional_whole(field, "max_tasks");
    vehicle.max_travel_time = optional_whole(field, "max_travel_time");
    vehicle.max_distance = optional_whole(field, "max_distance");
    read_dispatch_keys(field, vehicle);
  }

  /// Times for a type that no vehicle has are usual, but not when it is a vehicle's misspelt.
  std::map<std::string, Seconds> read_type_times(const Field& stop, std::string_view key) const {
    std::map<std::string, Seconds> times = read_per_type(stop, key);
    for (const auto& [type, seconds] : times) {
      const auto alike = types_.find(upper_case(trim(type)));
      if (alike == types_.end() || alike->second.contains(type)) continue;
      stop.at(key).warn("no vehicle has the type " + quote(type) + "; did you mean " +
                        quote(*alike->second.begin()) + "?");
    }
    return times;
  }

  /// `order` is the job itself, or the stop's shipment.
  Task read_task(const Field& field, const Field& order, TaskKind kind) {
    Task task;
    task.id = read_id(field);
    task.kind = kind;
    task.location = read_location(field);
    task.description = optional_text(field, "description");
    task.setup = optional_whole(field, "setup").value_or(0);
    task.service = optional_whole(field, "service").value_or(0);
    task.setup_per_type = read_type_times(field, "setup_per_type");
    task.service_per_type = read_type_times(field, "service_per_type");
    task.windows = read_windows(field);
    task.lateness = read_lateness(field);
    task.skills = read_skills(order);
    task.priority = static_cast<int>(optional_whole(order, "priority", kMaxPriority).value_or(0));
    task.prize = optional_whole(order, "prize");
    if (const auto vehicle = order.find("vehicle")) task.vehicle = references_.vehicle(*vehicle);
    return task;
  }

  void read_job(const Field& field) {
    field.expect_keys({"id",       "location",     "location_index", "description",
                       "setup",    "service",      "setup_per_type", "service_per_type",
                       "delivery", "pickup",       "amount",         "skills",
                       "priority", "time_windows", "max_lateness",   "per_late_hour",
                       "prize",    "vehicle",      "on_board",       "release_time"});
    Task job = read_task(field, field, TaskKind::job);
    const bool has_new_keys = field.find("delivery") || field.find("pickup");
    job.delivery = read_amounts(field, has_new_keys ? "delivery" : "amount");
    job.pickup = read_amounts(field, "pickup");
    if (const auto amount = field.find("amount"); amount && has_new_keys) {
      amount->warn("ignored, because the job has a delivery or a pickup");
    }
    job.on_board = optional_flag(field, "on_board").value_or(false);
    job.release = optional_whole(field, "release_time").value_or(0);
    problem_.tasks.push_back(std::move(job));
  }

  void read_shipment(const Field& field) {
    field.expect_keys({"pickup", "delivery", "amount", "skills", "priority", "prize", "vehicle",
                       "max_ride_time"});
    const Amounts amount = read_amounts(field, "amount");
    const Amounts nothing(amount.size());
    for (const TaskKind kind : {TaskKind::pickup, TaskKind::delivery}) {
      const bool loads = kind == TaskKind::pickup;
      const Field stop = field.at(loads ? "pickup" : "delivery");
      stop.expect_keys({"id", "location", "location_index", "description", "setup", "service",
                        "setup_per_type", "service_per_type", "time_windows", "max_lateness",
                        "per_late_hour"});
      Task task = read_task(stop, field, kind);
      task.pickup = loads ? amount : nothing;
      task.delivery = loads ? nothing : amount;
      task.max_ride_time = optional_whole(field, "max_ride_time");
      problem_.tasks.push_back(std::move(task));
    }
  }

  const Field& root_;
  Places places_;
  Problem problem_;
  References references_;
  std::map<std::string, std::set<std::string>> types_;  ///< By their trimmed upper case.
};

}  // namespace

Problem read_json(Input& input, ReadNotes& notes, const std::vector<Matrix>& given) {
  Document document(input, notes.warnings);
  document.given_matrices = given;
  const Field root = document.root();
  root.expect_keys(
      {"vehicles", "jobs", "shipments", "matrices", "matrix", "options", "relations", "balance"});
  if (const auto options = root.find("options")) {
    if (options->is_object()) {
      notes.options = options->dump();
    } else {
      options->warn("ignored, because it is not an object");
    }
  }
  return ProblemReader(root).read();
}

}  // namespace waypost
