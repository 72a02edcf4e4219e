// Deciding whether a problem fits a fast tier, and its 32-bit tables if so.
#pragma once

#include <optional>
#include <vector>

#include "solver/search/tables/tables_view.hpp"
#include "solver/support/cutoff.hpp"

namespace waypost::search {

struct FastTables {
  Tier tier = Tier::capacity;
  bool loads_rise = false;
  std::vector<FastTask> tasks;
  std::vector<FastType> types;
  std::vector<TripType> trip_types;
  std::vector<std::int32_t> releases;
  bool has_spans = false;
  std::vector<std::int32_t> legs_from;
  std::vector<std::int32_t> legs_to;  ///< Empty if it would equal `legs_from`.
  std::vector<Point> points;          ///< In place of both, for large problems in the plane.
  Metric metric;
};

/// Nothing, unless a fast tier gives exactly the costs and limits of solver/rules.
std::optional<FastTables> make_fast_tables(const ProblemView& problem, const Workers& workers);

}  // namespace waypost::search
