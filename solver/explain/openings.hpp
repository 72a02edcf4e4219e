// Guessing, in constant time a gap, where a task comes closest to fitting.
#pragma once

#include <vector>

#include "solver/explain/ties.hpp"

namespace waypost::reasons {

struct Opening {
  double misfit = 0;  ///< Roughly the number of rules that it breaks.
  std::int64_t detour = 0;
  int route = 0;  ///< As its screen was told.
  int position = 0;
  int delivery_position = -1;

  auto operator<=>(const Opening&) const = default;
};

/// One feasible route, which may be empty, with the slack at each gap. It ignores breaks.
class Screen {
 public:
  Screen(const Ties& ties, Route route, int number);

  const Route& route() const { return route_; }

  /// Appends openings for the job or shipment that begins at `task`.
  void list(int task, std::vector<Opening>& openings) const;

 private:
  struct Gap {
    int from = kNoPlace;
    int to = kNoPlace;
    std::int64_t duration = 0;
    Ticks departure = 0;
    Ticks latest_arrival = kFar;
  };

  Opening rate(const Task& task, int gap) const;

  const Problem& problem_;
  const Vehicle& vehicle_;
  const Matrix& durations_;
  Route route_;
  int number_;
  Ticks slowness_;
  std::vector<Gap> gaps_;
  Amounts room_;  ///< By gap, then dimension.
  Ticks spare_driving_ = kFar;
};

/// The load on the way to each task and to the end, then the highest at any time, by dimension.
Amounts loads_along(const Ties& ties, const Route& route);

/// Calls `visit(position, task, reload)` for each stop, with one of the two pointers null.
template <class Visit>
void each_stop(const Problem& problem, const Route& route, const Visit& visit) {
  auto next = route.reloads.begin();
  for (int position = 0; position < std::ssize(route.tasks); ++position) {
    if (next != route.reloads.end() && next->before == position) {
      const Reload& reload = problem.vehicles[route.vehicle].reloads[next++->reload];
      visit(position, static_cast<const Task*>(nullptr), &reload);
    }
    visit(position, &problem.tasks[route.tasks[position]], static_cast<const Reload*>(nullptr));
  }
}

/// Calls `visit(task)` for the tasks from `position` up to the next reload.
template <class Visit>
void each_of_trip(const Problem& problem, const Route& route, int position, bool after_reload,
                  const Visit& visit) {
  const auto next = std::ranges::lower_bound(route.reloads, position + (after_reload ? 1 : 0), {},
                                             &ReloadStop::before);
  const int end = next == route.reloads.end() ? static_cast<int>(route.tasks.size()) : next->before;
  for (; position < end; ++position) visit(problem.tasks[route.tasks[position]]);
}

}  // namespace waypost::reasons
