#include "solver/search/population/crossover.hpp"

#include <algorithm>
#include <utility>

#include "solver/support/disjoint_sets.hpp"

namespace waypost::search {
namespace {

struct Group {
  Score own;  ///< The loss of each side is that of the tasks which only the other serves.
  Score offered;
  bool barred = false;
  bool taken = false;
  int first_member = -1;
};

}  // namespace

bool take_better_groups(const ProblemView& problem, Individual& child, const Individual& donor,
                        double price) {
  // The child's routes are numbered first, then the donor's.
  const int own = static_cast<int>(child.routes.size());
  const int all = own + static_cast<int>(donor.routes.size());
  const auto route = [&](int index) -> const RouteRecord& {
    return index < own ? child.routes[index] : donor.routes[index - own];
  };
  const std::vector<int> in_child = child.route_of_tasks(problem.tasks);
  const std::vector<int> in_donor = donor.route_of_tasks(problem.tasks);
  DisjointSets sets(all);
  for (int task = 0; task < problem.tasks; ++task) {
    if (in_child[task] >= 0 && in_donor[task] >= 0) sets.join(in_child[task], own + in_donor[task]);
  }

  for (const RelationView& relation : problem.relations) {
    if (relation.kind == Relation::Kind::different_routes) continue;
    int first = -1;
    for (int rank = 0; rank < relation.count; ++rank) {
      const int task = problem.members[relation.first + rank];
      if (in_child[task] < 0 && in_donor[task] < 0) continue;
      const int index = in_child[task] >= 0 ? in_child[task] : own + in_donor[task];
      if (first < 0) first = index;
      sets.join(index, first);
    }
  }

  std::vector<Group> groups(all);
  const auto leave_out = [&](int task, Score& side) {
    side.loss += task_weight(problem, task);
    side.cost += prize_of(problem, task);
  };
  for (int task = 0; task < problem.tasks; ++task) {
    if (in_child[task] >= 0 && in_donor[task] < 0) {
      leave_out(task, groups[sets.find(in_child[task])].offered);
    } else if (in_child[task] < 0 && in_donor[task] >= 0) {
      leave_out(task, groups[sets.find(own + in_donor[task])].own);
    }
  }
  std::vector<int> next_member(all);
  std::vector<int> used(problem.types.size);
  for (int index = 0; index < all; ++index) {
    Group& group = groups[sets.find(index)];
    Score& side = index < own ? group.own : group.offered;
    side = side + priced(route(index).score, route(index).overload, price);
    group.barred |= index >= own && price == 0 && route(index).overload > 0;
    next_member[index] = std::exchange(group.first_member, index);
    if (index < own) ++used[route(index).type];
  }

  bool changed = false;
  for (Group& group : groups) {
    if (group.barred || group.first_member < 0) continue;
    if (problem.has_balance) {
      const auto kept = [&](int index) { return groups[sets.find(index)].taken == (index >= own); };
      group.own.cost += balance_of(problem, all, route, kept);
      group.taken = true;
      group.offered.cost += balance_of(problem, all, route, kept);
      group.taken = false;
    }
    if (group.offered >= group.own) continue;
    // The donor's routes come first in the list, so the fleet is tested once all are counted.
    const auto count = [&](int sign) {
      for (int index = group.first_member; index >= 0; index = next_member[index]) {
        used[route(index).type] += index < own ? -sign : sign;
      }
    };
    count(1);
    group.taken = true;
    for (int index = group.first_member; index >= 0; index = next_member[index]) {
      group.taken &= used[route(index).type] <= problem.types[route(index).type].count;
    }
    if (!group.taken) count(-1);
    changed |= group.taken;
  }
  if (!changed) return false;

  Individual merged;
  for (int index = 0; index < all; ++index) {
    if (groups[sets.find(index)].taken != (index >= own)) continue;
    merged.add(route(index), (index < own ? child : donor).tasks(route(index)));
  }
  child.routes = std::move(merged.routes);
  child.nodes = std::move(merged.nodes);
  return true;
}

}  // namespace waypost::search
