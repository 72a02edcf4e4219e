// What the steps of one move share.
#pragma once

#include "solver/rules/relations.hpp"
#include "solver/rules/score.hpp"
#include "solver/search/move/random.hpp"
#include "solver/search/move/team.hpp"
#include "solver/search/move/workspace.hpp"

namespace waypost::search {

template <class TeamType, class EvaluatorType>
struct Move {
  using Team = TeamType;
  using Evaluator = EvaluatorType;
  using VisitType = typename Evaluator::Space::VisitType;
  using SlotType = typename Evaluator::SlotType;

  const SearchState& state;
  const IndividualState& individual;
  const RouteHeader* routes;  ///< The individual's own, as are the next two.
  const Whereabouts* whereabouts;
  const int* absences;
  Evaluator evaluator;
  Random random;

  int seed = 0;  ///< The task around which the move works.
  int list = 0;  ///< The row of its neighbours.
  int removed = 0;
  int taken = 0;              ///< The first so many removed jobs were unassigned.
  int moved = 0;              ///< Roughly how many jobs have changed routes.
  int pulled = -1;            ///< A relation whose members are removed from slot 0.
  bool merges = false;        ///< A cut removes reloads too.
  std::uint32_t changed = 0;  ///< A bit for each slot.
  std::uint32_t blink = 0;    ///< The chance of overlooking a gap, times 2^32.
  Cost threshold = 0;         ///< The largest rise in cost to accept.
  Cost delta = 0;             ///< The rise in cost so far.
  std::int64_t loss = 0;      ///< The rise in the weight of unassigned tasks.
  std::int64_t pressure = 0;  ///< The rise in their absences, where the mode looks at those.

  WAYPOST_SHARED Move(const SearchState& search, int index, int proposal, Carver& memory)
      : state(search),
        individual(search.individuals[index]),
        routes(search.routes + individual.first_route),
        whereabouts(search.whereabouts + static_cast<std::size_t>(index) * search.problem.tasks),
        absences(search.absences + static_cast<std::size_t>(index) * search.problem.tasks),
        evaluator(search, memory),
        random(Random(search.settings.key)
                   .branch(individual.round)
                   .branch(index * kMaxProposals + proposal)) {}

  WAYPOST_SHARED SlotType& slot(int index) const { return evaluator.space.slots[index]; }

  /// A slot's route as it is before the move.
  WAYPOST_SHARED const VisitType* old_visits(int index) const {
    return static_cast<const VisitType*>(state.visits) + slot(index).offset;
  }

  WAYPOST_SHARED bool folds() const { return Evaluator::kJoins && state.marks != nullptr; }

  WAYPOST_SHARED bool has_shipments() const {
    return Evaluator::kShipments && state.problem.has_shipments;
  }

  WAYPOST_SHARED bool has_prizes() const {
    return Evaluator::kDispatch && state.problem.has_prizes;
  }

  WAYPOST_SHARED bool has_reloads() const {
    return Evaluator::kDispatch && state.problem.has_reloads;
  }

  WAYPOST_SHARED bool has_relations() const {
    return Evaluator::kDispatch && Evaluator::kGeneral && state.problem.has_relations;
  }

  WAYPOST_SHARED bool is_reload(int node) const {
    return Evaluator::kDispatch && node >= state.problem.tasks;
  }

  /// A first plan takes in all that fits, since no single prize may pay for a route.
  WAYPOST_SHARED bool is_optional(int job) const {
    return has_prizes() && individual.mode != Mode::build && task_weight(state.problem, job) == 0;
  }

  WAYPOST_SHARED Cost prize(int job) const {
    const Cost prize = prize_of(state.problem, job);
    return prize + prize * state.settings.allure / 256;
  }

  /// Whether a stop of slot `index` belongs to a job of the relation `pulled`.
  WAYPOST_SHARED bool pulls(int index, int node) const {
    if (!has_relations() || pulled < 0 || index != 0) return false;
    return rank_in(state.problem, pulled, node) >= 0 ||
           (partner(node) >= 0 && rank_in(state.problem, pulled, partner(node)) >= 0);
  }

  WAYPOST_SHARED int partner(int task) const {
    return has_shipments() ? state.problem.nodes[task].partner : -1;
  }

  WAYPOST_SHARED bool is_delivery(int task) const {
    return has_shipments() && state.problem.nodes[task].kind == TaskKind::delivery;
  }

  /// A shipment is known by its pickup.
  WAYPOST_SHARED int job_of(int task) const { return is_delivery(task) ? partner(task) : task; }

  WAYPOST_SHARED int tasks_in(int job) const { return partner(job) < 0 ? 1 : 2; }

  /// Of a job that is not optional.
  WAYPOST_SHARED std::int64_t weight(int job) const {
    const std::int64_t each = task_weight(state.problem, job);
    return (has_prizes() && each == 0 ? 1 : each) * tasks_in(job);
  }

  WAYPOST_SHARED std::int64_t absence(int job) const {
    if (individual.mode == Mode::anneal) return 0;
    return absences[job] + (whereabouts[job].route < 0 ? individual.round : 0);
  }
};

}  // namespace waypost::search
