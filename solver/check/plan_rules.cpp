#include "solver/check/plan_rules.hpp"

#include <algorithm>
#include <unordered_map>

#include "solver/check/route_cost.hpp"
#include "solver/check/route_rules.hpp"
#include "solver/check/steps.hpp"
#include "solver/model/dispatch.hpp"

namespace waypost::replay {

bool Seating::seat(int task, int vehicle, int position) {
  if (is_served(task)) return false;
  seats_[task] = {vehicle, position};
  return true;
}

Violation Seating::fault(Cause cause, int task, const std::string& what) const {
  return violation(facts_.problem, cause, seats_[task].vehicle, task, what);
}

void Seating::check_shipments(std::vector<Violation>& violations) const {
  const std::vector<Task>& tasks = facts_.problem.tasks;
  for (int pickup = 0; pickup < tasks.size(); ++pickup) {
    if (tasks[pickup].kind != TaskKind::pickup) continue;
    const int delivery = pickup + 1;
    if (seats_[pickup].vehicle != seats_[delivery].vehicle) {
      const auto [present, absent] =
          is_served(pickup) ? std::pair(pickup, delivery) : std::pair(delivery, pickup);
      violations.push_back(
          fault(Cause::precedence, present, name_of(tasks[absent]) + " is not on the same route"));
    } else if (seats_[delivery].position < seats_[pickup].position) {
      violations.push_back(
          fault(Cause::precedence, delivery, "comes before " + name_of(tasks[pickup])));
    }
  }
}

void Seating::check_locks(std::vector<Violation>& violations) const {
  const Problem& problem = facts_.problem;
  std::vector<bool> in_prefix(seats_.size());
  std::unordered_map<int, int> prefix_ends;  // By vehicle: the task of its prefix that comes last.
  for (int index = 0; index < problem.vehicles.size(); ++index) {
    const Vehicle& vehicle = problem.vehicles[index];
    if (vehicle.lock != Lock::order && vehicle.locked_prefix == 0) continue;
    const std::vector<int> listed = route_of_steps(problem, index).tasks;
    const int ordered =
        vehicle.lock == Lock::order ? static_cast<int>(listed.size()) : vehicle.locked_prefix;
    int last = -1;
    for (int rank = 0; rank < ordered; ++rank) {
      const int task = listed[rank];
      if (seats_[task].vehicle != index) continue;
      if (last >= 0 && seats_[task].position < seats_[last].position) {
        violations.push_back(
            fault(Cause::lock, task, "is locked to come after " + name_of(problem.tasks[last])));
        in_prefix[task] = true;  // So that it is reported once.
        continue;
      }
      last = task;
      if (rank >= vehicle.locked_prefix) continue;
      in_prefix[task] = true;
      prefix_ends[index] = task;
    }
  }
  for (int task = 0; task < seats_.size(); ++task) {
    if (!is_served(task)) continue;
    const auto [vehicle, position] = seats_[task];
    const int owner = facts_.owner(task);
    if (owner >= 0 && owner != vehicle) {
      violations.push_back(fault(
          Cause::lock, task, "is locked to vehicle " + std::to_string(problem.vehicles[owner].id)));
    }
    const auto end = prefix_ends.find(vehicle);
    if (end == prefix_ends.end() || in_prefix[task] || position > seats_[end->second].position)
      continue;
    violations.push_back(fault(
        Cause::lock, task,
        "comes before " + name_of(problem.tasks[end->second]) + ", which is in the locked_prefix"));
  }
}

void Seating::check_relation(int index, std::vector<Violation>& violations) const {
  using enum Relation::Kind;
  const Relation& relation = facts_.problem.relations[index];
  std::unordered_map<int, int> task_on;  // By vehicle.
  int last = -1;                         // The last served task that keeps the rule.
  for (const int task : relation.tasks) {
    if (!is_served(task)) continue;
    const Seat seat = seats_[task];
    const char* what = nullptr;
    if (relation.kind == different_routes) {
      const auto [entry, is_new] = task_on.try_emplace(seat.vehicle, task);
      last = entry->second;
      if (!is_new) what = "must not share a route with ";
    } else if (last >= 0 && relation.kind == one_of) {
      what = "is served as well as its alternative ";
    } else if (last >= 0 && seat.vehicle != seats_[last].vehicle) {
      what = "must share a route with ";
    } else if (last >= 0 && relation.kind == in_order && seat.position < seats_[last].position) {
      what = "must come after ";
    }
    if (what == nullptr) {
      last = task;
      continue;
    }
    violations.push_back(fault(Cause::relation, task,
                               what + name_of(facts_.problem.tasks[last]) + " (relations[" +
                                   std::to_string(index) + "])"));
  }
}

void Seating::check_relations(std::vector<Violation>& violations) const {
  for (int index = 0; index < facts_.problem.relations.size(); ++index)
    check_relation(index, violations);
}

Wide Seating::lost_prizes() const {
  const Problem& problem = facts_.problem;
  const auto prize = [&](int task) {
    return facts_.is_optional(task) ? problem.tasks[task].prize.value_or(0) : 0;
  };
  Wide lost = 0;
  std::vector<bool> grouped(seats_.size());
  for (const Relation& relation : problem.relations) {
    if (relation.kind != Relation::Kind::one_of) continue;
    std::int64_t largest = 0;
    std::int64_t won = 0;
    for (const int task : relation.tasks) {
      grouped[first_end(problem, task)] = true;
      largest = std::max(largest, prize(task));
      if (is_served(task)) won = std::max(won, prize(task));
    }
    lost += largest - won;
  }
  for (int task = 0; task < seats_.size(); ++task) {
    if (!is_served(task) && !grouped[task] && first_end(problem, task) == task) lost += prize(task);
  }
  return lost;
}

Wide balance_cost(const Problem& problem, const std::vector<Wide>& measures) {
  if (measures.empty()) return 0;
  const auto [least, longest] = std::ranges::minmax(measures);
  const Wide shortest = measures.size() < problem.vehicles.size() ? 0 : least;
  return std::min(kMostExtraCost, problem.balance.longest * longest +
                                      problem.balance.spread * (longest - shortest));
}

}  // namespace waypost::replay
