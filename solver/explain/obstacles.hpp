// Proving that a vehicle can never serve a task. Every test allows for whatever else the route may
// hold, so a detour that is shorter than the direct leg does not fool it.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "solver/explain/ties.hpp"

namespace waypost::reasons {

class Obstacles {
 public:
  Obstacles(const Ties& ties, const ExplainOptions& options);

  /// A rule that no route of the vehicle can keep with the job or shipment that begins at `task`.
  /// Unless `travel` is set, it takes all legs to be free, and constant time.
  std::optional<ReasonCode> find(int vehicle, int task, bool travel);

 private:
  enum class Way { outward, homeward };
  using Sums = std::vector<std::int64_t>;  ///< By index in `places_`.

  std::optional<ReasonCode> find_in_loads(int vehicle, const Task& task) const;
  std::optional<ReasonCode> find_in_times(const Vehicle& vehicle, int task,
                                          const std::array<std::int64_t, 3>& durations) const;
  /// The least sums from the start to the task, on to its delivery, and on to the end.
  std::array<std::int64_t, 3> least_legs(const Vehicle& vehicle, Matrix Profile::*matrix, int task);
  /// At most the sum along any path between `origin` and `place`.
  std::int64_t least_sum(int profile, Matrix Profile::*matrix, Way way, int origin, int place);
  std::int64_t least_leg(const Profile& profile, const Matrix& matrix, Way way, int near,
                         int far) const;
  Sums shortest_paths(const Profile& profile, const Matrix& matrix, Way way, int origin) const;
  bool afford(double reads);

  const Ties& ties_;
  const Problem& problem_;
  const ExplainOptions& options_;
  std::vector<int> places_;    ///< Those that a route can visit, in rising order.
  std::vector<int> visitors_;  ///< By place.
  std::map<std::tuple<int, bool, Way, int>, Sums> paths_;
  double reads_left_;
};

}  // namespace waypost::reasons
