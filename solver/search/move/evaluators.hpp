// Choosing the evaluator that a problem needs.
#pragma once

#include <type_traits>

#include "solver/search/move/dispatch_evaluator.hpp"
#include "solver/search/move/shipment_evaluator.hpp"
#include "solver/search/move/trip_evaluator.hpp"
#include "solver/search/tables/tables.hpp"

namespace waypost::search {

/// Calls `body(std::type_identity<Evaluator>{})`.
template <class Team, class Body>
auto with_evaluator(const Tables& tables, const Body& body) {
  const ProblemView& problem = tables.problem();
  const Tier tier = tables.tier();
  if (problem.has_dispatch) {
    if (tier == Tier::windows) return body(std::type_identity<TripEvaluator<Team>>{});
    return body(std::type_identity<DispatchEvaluator<Team>>{});
  }
  if (tables.loads_rise()) return body(std::type_identity<ShipmentEvaluator<Team>>{});
  if (tables.long_routes()) return body(std::type_identity<FastEvaluator<Team, false, true>>{});
  if (tier == Tier::capacity) return body(std::type_identity<FastEvaluator<Team, false>>{});
  if (tier == Tier::windows) return body(std::type_identity<FastEvaluator<Team, true>>{});
  if (problem.max_breaks == 0) return body(std::type_identity<GeneralEvaluator<Team, 0>>{});
  return body(std::type_identity<GeneralEvaluator<Team, kMaxBreaks>>{});
}

/// The memory that one move needs.
template <class Evaluator>
std::size_t workspace_bytes(const SearchState& state) {
  Carver carver(nullptr);
  const Evaluator evaluator(state, carver);
  return carver.used();
}

}  // namespace waypost::search
