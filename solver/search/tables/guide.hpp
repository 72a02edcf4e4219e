// A lower bound on every vehicle's legs, with which the general tier passes over most gaps.
#pragma once

#include <vector>

#include "solver/search/tables/tables_view.hpp"
#include "solver/support/cutoff.hpp"

namespace waypost::search {

/// One symmetric measure between nodes, stored or computed like a fast tier's legs, or else absent.
struct Guide {
  std::vector<std::int32_t> legs;
  std::vector<Point> points;
  Metric metric;
  std::vector<GuideRates> rates;  ///< By type. All zero when there is no measure.
};

Guide make_guide(const ProblemView& problem, const Workers& workers);

}  // namespace waypost::search
