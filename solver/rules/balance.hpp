// The cost of uneven routes.
#pragma once

#include "solver/rules/time.hpp"

namespace waypost {

/// `rate * amount`, but at most ProblemView::most_cost. Neither is negative.
WAYPOST_SHARED Cost capped_cost(const ProblemView& view, Cost rate, std::int64_t amount) {
  if (static_cast<float>(rate) * static_cast<float>(amount) > 1e18F) return view.most_cost;
  return earlier(rate * amount, view.most_cost);
}

/// The least and the most that some vehicles measure. An unused one measures 0.
struct Extremes {
  std::int64_t least = kImpossible;
  std::int64_t most = 0;

  WAYPOST_SHARED Extremes with(std::int64_t measure) const {
    return {earlier(least, measure), later(most, measure)};
  }
};

/// `all` covers every vehicle.
WAYPOST_SHARED Cost balance_cost(const ProblemView& view, const Extremes& all) {
  return earlier(capped_cost(view, view.balance.longest, all.most) +
                     capped_cost(view, view.balance.spread, all.most - all.least),
                 view.most_cost);
}

}  // namespace waypost
