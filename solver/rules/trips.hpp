// Reloads, and what they do to loads and releases. load.hpp has the rule within one trip.
#pragma once

#include "solver/rules/load.hpp"
#include "solver/rules/route.hpp"
#include "solver/rules/time.hpp"

namespace waypost {

WAYPOST_SHARED bool may_reload_at(const ProblemView& view, const DispatchType& type, int node) {
  for (int index = 0; index < type.reloads; ++index) {
    if (view.reloads[type.first_reload + index] == node) return true;
  }
  return false;
}

/// The latest release in the trip whose first stop is `first`.
template <class Route>
WAYPOST_SHARED Time trip_release(const ProblemView& view, const Route& route, int first) {
  Time release = 0;
  for (int at = first; view.has_releases && !is_reload(view, route.node(at)); ++at) {
    release = later(release, view.dispatch_nodes[route.node(at)].release);
  }
  return release;
}

/// One dimension of the load along a route, stop by stop.
class TripLoad {
 public:
  WAYPOST_SHARED TripLoad(const ProblemView& view, const DispatchType& type, int dimension)
      : view_(view), dimension_(dimension), kept_(view.capacities[type.on_board + dimension]) {
    trip_.aboard = trip_.peak = kept_ + view.capacities[type.initial_load + dimension];
  }

  /// Returns what the stop adds to the load at the beginning of its trip.
  WAYPOST_SHARED std::int64_t visit(int node) {
    if (is_reload(view_, node)) {
      trip_ = {kept_, kept_};
      return 0;
    }
    LoadStep step = load_step(view_, node, dimension_);
    if (view_.has_locks && view_.dispatch_nodes[node].on_board) {
      kept_ -= step.preload;
      step.preload = 0;
    } else if (view_.has_shipments && view_.nodes[node].partner >= 0) {
      kept_ += step.change;
    }
    trip_ = trip_ + step;
    return step.preload;
  }

  /// Of the present trip, as if no stops followed.
  WAYPOST_SHARED const LoadSummary& trip() const { return trip_; }

 private:
  const ProblemView& view_;
  int dimension_;
  std::int64_t kept_;  ///< What stays aboard at a reload.
  LoadSummary trip_;
};

template <class Route>
WAYPOST_SHARED bool trips_fit(const ProblemView& view, int type, const Route& route) {
  const DispatchType& extra = view.dispatch_types[type];
  for (int dimension = 0; dimension < view.dimensions; ++dimension) {
    const std::int64_t capacity = capacity_of(view, view.types[type], dimension);
    TripLoad load(view, extra, dimension);
    bool loaded = extra.load_at_start;
    for (int at = 0; at < route.length; ++at) {
      const int node = route.node(at);
      loaded |= is_reload(view, node);
      if ((load.visit(node) > 0 && !loaded) || load.trip().peak > capacity) return false;
    }
  }
  return true;
}

/// As breaks_allowed, for the leg to stop `leg`.
template <class Route>
WAYPOST_SHARED_ONCE std::uint32_t breaks_allowed_on(const ProblemView& view, int type,
                                                    const Route& route, int leg) {
  return breaks_allowed(view, view.types[type], [&](int dimension) {
    TripLoad load(view, view.dispatch_types[type], dimension);
    for (int at = 0; at < leg; ++at) load.visit(route.node(at));
    std::int64_t aboard = load.trip().aboard;
    for (int at = leg; !is_reload(view, route.node(at)); ++at) aboard += load.visit(route.node(at));
    return aboard;
  });
}

}  // namespace waypost
