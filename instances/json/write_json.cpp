// Writes one vehicle, task or matrix row a line, so that no tree of the whole problem is built.
#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <ostream>

#include "instances/input.hpp"
#include "instances/json/words.hpp"
#include "instances/write.hpp"
#include "solver/model/dispatch.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string dump(const OrderedJson& value) {
  return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

/// Leaves out a value that is the key's default.
template <typename Value>
void put(OrderedJson& object, const char* key, const Value& value, const Value& fallback = {}) {
  if (value != fallback) object[key] = value;
}

template <typename Entry>
void put(OrderedJson& object, const char* key, const std::vector<Entry>& entries) {
  if (!entries.empty()) object[key] = entries;
}

template <typename Value>
void put(OrderedJson& object, const char* key, const std::optional<Value>& value) {
  if (value) object[key] = *value;
}

void put_amounts(OrderedJson& object, const char* key, const Amounts& amounts) {
  if (std::ranges::any_of(amounts, std::identity{})) object[key] = amounts;
}

void put_windows(OrderedJson& object, const TimeWindows& windows) {
  for (const auto [open, close] : windows) object["time_windows"].push_back({open, close});
}

void put_breaks(OrderedJson& object, const Vehicle& vehicle) {
  for (const Break& pause : vehicle.breaks) {
    OrderedJson entry{{"id", pause.id}};
    put(entry, "description", pause.description);
    put_windows(entry, pause.windows);
    put(entry, "service", pause.service);
    put(entry, "max_load", pause.max_load);
    object["breaks"].push_back(std::move(entry));
  }
  if (!vehicle.rest) return;
  OrderedJson entry{{"id", vehicle.rest->id}};
  put(entry, "description", vehicle.rest->description);
  put(entry, "service", vehicle.rest->service);
  entry[vehicle.rest->driving_only ? "after_driving" : "after_work"] = vehicle.rest->after;
  object["breaks"].push_back(std::move(entry));
}

bool has_matrices(const Profile& profile) {
  return !profile.durations.empty() || !profile.costs.empty();
}

class JsonWriter {
 public:
  JsonWriter(const Problem& problem, std::ostream& out)
      : problem_(problem),
        out_(out),
        indexed_(std::ranges::any_of(problem.profiles, has_matrices)) {}

  void write() {
    out_ << "{\n\"vehicles\": [";
    const char* separator = "\n";
    for (const Vehicle& vehicle : problem_.vehicles) {
      out_ << std::exchange(separator, ",\n") << dump(vehicle_json(vehicle));
    }
    out_ << "\n]";
    write_orders("jobs", TaskKind::job);
    write_orders("shipments", TaskKind::pickup);
    write_relations();
    write_balance();
    if (indexed_) write_profiles();
    out_ << "\n}\n";
  }

 private:
  void put_location(OrderedJson& object, const std::string& key, const Location& location) const {
    if (const auto at = location.coordinates) object[key] = {at->x, at->y};
    if (indexed_) object[key + "_index"] = location.place;
  }

  OrderedJson task_reference(int index) const {
    const Task& task = problem_.tasks[index];
    return {{"type", kTaskWords[static_cast<int>(task.kind)]}, {"id", task.id}};
  }

  OrderedJson step_json(const Vehicle& vehicle, const VehicleStep& step) const {
    OrderedJson object{{"type", step.kind == VehicleStep::Kind::start ? "start" : "end"}};
    if (step.kind == VehicleStep::Kind::task) {
      object = task_reference(step.index);
    } else if (step.kind == VehicleStep::Kind::pause) {
      object = {{"type", "break"}, {"id", vehicle.breaks[step.index].id}};
    } else if (step.kind == VehicleStep::Kind::rest) {
      object = {{"type", "break"}, {"id", vehicle.rest.value_or(Rest{}).id}};
    } else if (step.kind == VehicleStep::Kind::reload) {
      object = {{"type", "reload"}, {"id", vehicle.reloads[step.index].id}};
    }
    put(object, "service_at", step.service_at);
    put(object, "service_after", step.service_after);
    put(object, "service_before", step.service_before);
    return object;
  }

  void put_dispatch_keys(OrderedJson& object, const Vehicle& vehicle) const {
    put(object, "max_span", vehicle.max_span);
    put(object, "overtime_after", vehicle.overtime_after);
    for (const Reload& reload : vehicle.reloads) {
      OrderedJson entry{{"id", reload.id}};
      put(entry, "description", reload.description);
      put_location(entry, "location", reload.location);
      put(entry, "service", reload.service);
      put_windows(entry, reload.windows);
      object["reloads"].push_back(std::move(entry));
    }
    put(object, "max_reloads", vehicle.max_reloads);
    put_amounts(object, "initial_load", vehicle.initial_load);
    put(object, "load_at_start", vehicle.load_at_start, true);
    put(object, "lock", kLockWords[static_cast<int>(vehicle.lock)], kLockWords[0]);
    put(object, "locked_prefix", vehicle.locked_prefix);
  }

  OrderedJson vehicle_json(const Vehicle& vehicle) const {
    OrderedJson object{{"id", vehicle.id}};
    put(object, "description", vehicle.description);
    put(object, "profile", problem_.profiles[vehicle.profile].name, Profile{}.name);
    put(object, "type", vehicle.type);
    if (vehicle.start) put_location(object, "start", *vehicle.start);
    if (vehicle.end) put_location(object, "end", *vehicle.end);
    put(object, "capacity", vehicle.capacity);
    put(object, "skills", vehicle.skills);
    if (vehicle.shift != TimeWindow{}) {
      object["time_window"] = {vehicle.shift.open, vehicle.shift.close};
    }
    put_breaks(object, vehicle);
    OrderedJson costs;
    put(costs, "fixed", vehicle.costs.fixed);
    put(costs, "per_hour", vehicle.costs.per_hour, VehicleCosts{}.per_hour);
    put(costs, "per_task_hour", vehicle.costs.per_task_hour);
    put(costs, "per_km", vehicle.costs.per_km);
    put(costs, "per_wait_hour", vehicle.costs.per_wait_hour);
    put(costs, "per_overtime_hour", vehicle.costs.per_overtime_hour);
    put(costs, "per_moved_task", vehicle.costs.per_moved_task);
    put(object, "costs", costs);
    put(object, "speed_factor", vehicle.speed_factor, 1.0);
    put(object, "max_tasks", vehicle.max_tasks);
    put(object, "max_travel_time", vehicle.max_travel_time);
    put(object, "max_distance", vehicle.max_distance);
    put_dispatch_keys(object, vehicle);
    for (const VehicleStep& step : vehicle.steps) {
      object["steps"].push_back(step_json(vehicle, step));
    }
    return object;
  }

  OrderedJson stop_json(const Task& task) const {
    OrderedJson object{{"id", task.id}};
    put(object, "description", task.description);
    put_location(object, "location", task.location);
    put(object, "setup", task.setup);
    put(object, "service", task.service);
    put(object, "setup_per_type", task.setup_per_type);
    put(object, "service_per_type", task.service_per_type);
    put_windows(object, task.windows);
    if (task.lateness) {
      put(object, "max_lateness", task.lateness->most, Lateness{}.most);
      object["per_late_hour"] = task.lateness->per_hour;
    }
    return object;
  }

  /// A job, or the shipment whose pickup is at `index`.
  OrderedJson order_json(std::size_t index) const {
    const Task& task = problem_.tasks[index];
    OrderedJson object = stop_json(task);
    if (task.kind == TaskKind::job) {
      put_amounts(object, "delivery", task.delivery);
      put_amounts(object, "pickup", task.pickup);
    } else {
      object = {{"pickup", object}, {"delivery", stop_json(problem_.tasks[index + 1])}};
      put_amounts(object, "amount", task.pickup);
    }
    put(object, "skills", task.skills);
    put(object, "priority", task.priority);
    put(object, "prize", task.prize);
    if (task.vehicle) object["vehicle"] = problem_.vehicles[*task.vehicle].id;
    put(object, "on_board", task.on_board);
    put(object, "release_time", task.release);
    put(object, "max_ride_time", task.max_ride_time);
    return object;
  }

  void write_orders(const char* key, TaskKind kind) {
    if (std::ranges::count(problem_.tasks, kind, &Task::kind) == 0) return;
    out_ << ",\n\"" << key << "\": [";
    const char* separator = "\n";
    for (std::size_t i = 0; i < problem_.tasks.size(); ++i) {
      if (problem_.tasks[i].kind != kind) continue;
      out_ << std::exchange(separator, ",\n") << dump(order_json(i));
    }
    out_ << "\n]";
  }

  void write_relations() {
    if (problem_.relations.empty()) return;
    const char* separator = ",\n\"relations\": [\n";
    for (const Relation& relation : problem_.relations) {
      OrderedJson object{{"type", kRelationWords[static_cast<int>(relation.kind)]}};
      for (const int task : relation.tasks) object["steps"].push_back(task_reference(task));
      out_ << std::exchange(separator, ",\n") << dump(object);
    }
    out_ << "\n]";
  }

  void write_balance() {
    if (!is_weighed(problem_.balance)) return;
    OrderedJson object{{"measure", kMeasureWords[static_cast<int>(problem_.balance.measure)]}};
    put(object, "longest", problem_.balance.longest);
    put(object, "spread", problem_.balance.spread);
    out_ << ",\n\"balance\": " << dump(object);
  }

  void write_matrix(const Matrix& matrix) {
    constexpr int kLongestEntry = 10;
    std::vector<char> row(matrix.size() * (kLongestEntry + 1));
    for (int from = 0; from < matrix.size(); ++from) {
      char* end = row.data();
      for (int to = 0; to < matrix.size(); ++to) {
        const std::uint32_t entry = matrix(from, to);
        end = entry == kNoRoad ? std::copy_n("null", 4, end)
                               : std::to_chars(end, end + kLongestEntry, entry).ptr;
        *end++ = to + 1 < matrix.size() ? ',' : ']';
      }
      (out_ << (from == 0 ? "[\n[" : ",\n[")).write(row.data(), end - row.data());
    }
    out_ << "\n]";
  }

  void write_profiles() {
    const char* separator = ",\n\"matrices\": {\n";
    for (const Profile& profile : problem_.profiles) {
      if (!has_matrices(profile)) continue;
      out_ << std::exchange(separator, ",\n") << dump(profile.name) << ": {";
      const char* comma = "";
      for (const auto& [key, matrix] : {std::pair{"durations", profile.durations},
                                        {"distances", profile.distances},
                                        {"costs", profile.costs}}) {
        if (matrix.empty()) continue;
        out_ << std::exchange(comma, ",") << "\n\"" << key << "\": ";
        write_matrix(matrix);
      }
      out_ << "}";
    }
    out_ << "\n}";
  }

  const Problem& problem_;
  std::ostream& out_;
  bool indexed_;
};

}  // namespace

void write_json(const Problem& problem, std::ostream& out) {
  for (const Profile& profile : problem.profiles) {
    if (profile.durations.size() <= kMaxMatrixSize) continue;
    throw InputError("JSON would need a matrix of " + std::to_string(profile.durations.size()) +
                     " places, past the limit of " + std::to_string(kMaxMatrixSize));
  }
  JsonWriter(problem, out).write();
}

}  // namespace waypost
