#include "instances/json/references.hpp"

#include <algorithm>

#include "instances/json/values.hpp"
#include "instances/json/words.hpp"

namespace waypost {
namespace {

using Kind = VehicleStep::Kind;

/// The index of the break or reload that `step` names.
template <typename Stop>
int find_own(const std::vector<Stop>& stops, const Field& step) {
  const Id id = read_id(step);
  const auto found = std::ranges::find(stops, id, &Stop::id);
  if (found == stops.end()) {
    step.fail("the vehicle has no " + step.at("type").text() + " with id " + std::to_string(id));
  }
  return static_cast<int>(found - stops.begin());
}

}  // namespace

int References::vehicle(const Field& id) {
  constexpr int kSeveral = -1;
  if (vehicles_.empty()) {
    for (int i = 0; i < problem_.vehicles.size(); ++i) {
      const auto [entry, is_new] = vehicles_.try_emplace(problem_.vehicles[i].id, i);
      if (!is_new) entry->second = kSeveral;
    }
  }
  const Id wanted = id.whole(UINT64_MAX);
  const auto found = vehicles_.find(wanted);
  if (found == vehicles_.end()) id.fail("there is no vehicle with id " + std::to_string(wanted));
  if (found->second == kSeveral) id.fail("several vehicles have the id " + std::to_string(wanted));
  return found->second;
}

int References::task(const Field& step, TaskKind kind) {
  if (tasks_.empty()) {
    for (int i = 0; i < problem_.tasks.size(); ++i) {
      tasks_.try_emplace({problem_.tasks[i].kind, problem_.tasks[i].id}, i);
    }
  }
  const auto found = tasks_.find({kind, read_id(step)});
  if (found == tasks_.end()) {
    step.fail("there is no " + step.at("type").text() + " with id " +
              std::to_string(read_id(step)));
  }
  return found->second;
}

VehicleStep References::read_step(const Field& field, const Vehicle& vehicle) {
  field.expect_keys({"type", "id", "service_at", "service_after", "service_before"});
  const int choice = field.at("type").choice("type", kStepWords);
  const std::string_view type = kStepWords[choice];
  VehicleStep step;
  if (type == "start" || type == "end") {
    step.kind = type == "start" ? Kind::start : Kind::end;
  } else if (type == "reload") {
    step = {Kind::reload, find_own(vehicle.reloads, field)};
  } else if (type != "break") {
    step.index = task(field, static_cast<TaskKind>(choice));
  } else if (vehicle.rest && vehicle.rest->id == read_id(field)) {
    step.kind = Kind::rest;
  } else {
    step = {Kind::pause, find_own(vehicle.breaks, field)};
  }
  step.service_at = optional_whole(field, "service_at");
  step.service_after = optional_whole(field, "service_after");
  step.service_before = optional_whole(field, "service_before");
  return step;
}

std::vector<VehicleStep> References::read_steps(const Field& owner, const Vehicle& vehicle) {
  std::vector<VehicleStep> steps;
  std::optional<std::pair<Field, std::size_t>> open_reload;
  const auto drop_open_reload = [&] {
    if (!open_reload) return;
    open_reload->first.warn("ignored, because no task follows this reload");
    steps.erase(steps.begin() + open_reload->second);
  };
  for_each_entry(owner, "steps", SIZE_MAX, [&](const Field& field) {
    const VehicleStep step = read_step(field, vehicle);
    if (step.kind == Kind::task) open_reload.reset();
    if (step.kind == Kind::reload) {
      drop_open_reload();
      open_reload.emplace(field, steps.size());
    }
    steps.push_back(step);
  });
  drop_open_reload();
  return steps;
}

Relation References::read_relation(const Field& field) {
  field.expect_keys({"type", "steps"});
  Relation relation{static_cast<Relation::Kind>(field.at("type").choice("type", kRelationWords))};
  for_each_entry(field, "steps", kMaxRelationSize, [&](const Field& step) {
    step.expect_keys({"type", "id"});
    const auto kind = static_cast<TaskKind>(step.at("type").choice("type", kTaskWords));
    relation.tasks.push_back(task(step, kind));
  });
  return relation;
}

}  // namespace waypost
