// What a move does about the dispatch rules that reach beyond one gap: relations between routes,
// balance, and reloads that a cut has left behind.
#pragma once

#include "solver/rules/balance.hpp"
#include "solver/rules/relations.hpp"
#include "solver/rules/trips.hpp"
#include "solver/search/move/context.hpp"

namespace waypost::search {

inline constexpr int kMaxPulled = 16;  ///< Members of a relation that one move takes off together.

template <class M>
WAYPOST_SHARED bool has_slot(const M& move, int route) {
  for (int index = 0; index < move.evaluator.space.slot_count; ++index) {
    if (move.slot(index).route == route) return true;
  }
  return false;
}

/// Often chooses a relation of the seed, whose members on slot 0 are then removed together. Returns
/// the task whose route becomes slot 0: a served member in place of a seed that is unassigned.
template <class M>
WAYPOST_SHARED int pull_relation(M& move) {
  if (!move.has_relations()) return move.seed;
  const ProblemView& problem = move.state.problem;
  const DispatchNode& seed = problem.dispatch_nodes[move.seed];
  const bool building = move.individual.mode == Mode::build;
  if (seed.links == 0 || (!building && move.random.percent(25))) return move.seed;
  const int index = problem.links[seed.first_link + move.random.below(seed.links)].relation;
  const RelationView relation = problem.relations[index];
  if (!building && relation.count <= kMaxPulled && move.random.percent(70)) move.pulled = index;
  if (move.whereabouts[move.seed].route >= 0) return move.seed;
  const int from = move.random.below(relation.count);
  const auto member = [&](int turn) {
    return problem.members[relation.first + (from + turn) % relation.count];
  };
  const int served = typename M::Team{}.first(
      relation.count, [&](int turn) { return move.whereabouts[member(turn)].route >= 0; });
  return served < 0 ? move.seed : member(served);
}

/// The slots that hold a member of a relation.
template <class M>
WAYPOST_SHARED std::uint32_t slots_in(const M& move, int relation) {
  return typename M::Team{}.ballot(move.evaluator.space.slot_count, [&](int index) {
    for (int at = move.slot(index).start + 1; at < move.slot(index).end; ++at) {
      if (rank_in(move.state.problem, relation, move.evaluator.space.node(at)) >= 0) return true;
    }
    return false;
  });
}

/// The slots that its relations leave to a job.
template <class M>
WAYPOST_SHARED std::uint32_t related_slots(const M& move, int job) {
  const ProblemView& problem = move.state.problem;
  std::uint32_t allowed = ~0U;
  for (int end = 0; move.has_relations() && end < move.tasks_in(job); ++end) {
    const DispatchNode& task = problem.dispatch_nodes[end == 0 ? job : move.partner(job)];
    for (int link = task.first_link; link < task.first_link + task.links; ++link) {
      const RelationView relation = problem.relations[problem.links[link].relation];
      const std::uint32_t inside = slots_in(move, problem.links[link].relation);
      if (relation.kind == Relation::Kind::different_routes) {
        allowed &= ~inside;
        continue;
      }
      const auto elsewhere = [&](int rank) {
        const int route = move.whereabouts[problem.members[relation.first + rank]].route;
        return route >= 0 && !has_slot(move, route);
      };
      if (typename M::Team{}.first(relation.count, elsewhere) >= 0) return 0;
      if (inside != 0) allowed &= holds_together(relation.kind) ? inside : 0;
    }
  }
  return allowed;
}

/// Whether a splice has parted tasks that have to share a route.
template <class M>
WAYPOST_SHARED bool parts_relation(const M& move, int other) {
  const ProblemView& problem = move.state.problem;
  const auto& space = move.evaluator.space;
  const auto parted = [&](int at) {
    const DispatchNode& task = problem.dispatch_nodes[space.node(move.slot(0).start + 1 + at)];
    for (int link = task.first_link; link < task.first_link + task.links; ++link) {
      const int relation = problem.links[link].relation;
      if (!holds_together(problem.relations[relation].kind)) continue;
      for (int there = move.slot(other).start + 1; there < move.slot(other).end; ++there) {
        if (rank_in(problem, relation, space.node(there)) >= 0) return true;
      }
    }
    return false;
  };
  return typename M::Team{}.first(move.slot(0).length(), parted) >= 0;
}

/// Of the vehicles that have no slot.
template <class M>
WAYPOST_SHARED Extremes extremes_elsewhere(const M& move) {
  const typename M::Team team;
  const int routes = move.individual.routes;
  const auto least = [&](int sign) {
    return team.min(routes, [&](int route) -> Cost {
      return has_slot(move, route) ? +kImpossible : sign * move.routes[route].totals.load;
    });
  };
  return {routes < move.state.problem.vehicles ? 0 : least(1), later(-least(-1), 0)};
}

/// The first task of the trip that holds a position of a slot's old route, or of the next trip.
template <class M>
WAYPOST_SHARED int trip_start(M& move, int index, int position) {
  const auto* visits = move.old_visits(index);
  const auto begins = [&](int at) { return at == 0 || move.is_reload(visits[at - 1].node()); };
  const typename M::Team team;
  if (move.random.percent(50)) {
    const int ahead = team.first(move.slot(index).old_length - position - 1,
                                 [&](int at) { return begins(position + 1 + at); });
    if (ahead >= 0) return position + 1 + ahead;
  }
  return position - team.first(position + 1, [&](int at) { return begins(position - at); });
}

/// Mends the reloads of the route that has just been appended from position `first` on. Those that
/// no task follows go, as does one that a cut has made the first stop; one that the vehicle lacks
/// becomes one of its own. In the general tier, a few moves also add one anywhere.
template <class M>
WAYPOST_SHARED void tidy_reloads(M& move, int index, int first) {
  using VisitType = typename M::VisitType;
  const ProblemView& problem = move.state.problem;
  auto& space = move.evaluator.space;
  auto& slot = move.slot(index);
  const DispatchType& type = problem.dispatch_types[slot.type];
  const auto own = [&](int place) {
    return VisitType::tag_of(problem.reloads[type.first_reload + place], index | VisitType::kStale);
  };
  const int place = move.random.below(type.reloads);
  bool may_lead = !type.load_at_start ||
                  (slot.old_length > 0 && move.old_visits(index)->node() >= problem.tasks);
  if (M::Evaluator::kGeneral && index == 0 && type.max_reloads > 0 && move.random.percent(4)) {
    const int position = first + move.random.below(space.size - first);
    typename M::Team{}.shift(space.visits + position, space.size - position, 1);
    ++space.size;
    typename M::Team{}.once([&] { space.visits[position].tag = own(place); });
    may_lead = true;
  }
  typename M::Team{}.once([&] {
    int kept = first;
    for (int at = first; at < space.size; ++at) {
      VisitType visit = space.visits[at];
      if (visit.node() >= problem.tasks) {
        const bool followed = at + 1 < space.size && space.node(at + 1) < problem.tasks;
        if (!followed || type.max_reloads == 0 || (kept == first && !may_lead)) continue;
        if (!may_reload_at(problem, type, visit.node())) visit.tag = own(place);
      }
      space.visits[kept++] = visit;
    }
    slot.end = kept;
  });
  space.size = slot.end;
}

}  // namespace waypost::search
