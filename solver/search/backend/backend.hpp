// Where rounds run. Every back end leaves the same arena after the same rounds.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include "solver/search/backend/arena.hpp"
#include "solver/support/cutoff.hpp"
#include "waypost/route_costs.hpp"

namespace waypost::search {

using Timer = std::chrono::steady_clock;

struct Rounds {
  int count = 1;
  int proposals = 1;  ///< For each individual in each round.
  MoveSettings settings;
  Cutoff cutoff;
  /// Only the cutoff ends them, so they cannot be repeated, and threads need not keep in step.
  bool clocked = false;
};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Updates what Arena::unpack reads. If it throws, the arena is as it was.
  virtual void run(Arena& arena, const Rounds& rounds) = 0;

  /// Sums the legs of a fast tier's stored matrix along each route.
  virtual void sum_legs(const RouteBatch& routes, std::int64_t* sums) = 0;

  /// How many moves it works on at once.
  virtual int width() const = 0;
};

std::unique_ptr<Backend> make_cpu_backend(const Tables& tables, int threads);

}  // namespace waypost::search

namespace waypost::gpu {

/// Throws DeviceError, as its calls may.
std::unique_ptr<search::Backend> make_search_backend(const search::Tables& tables);

}  // namespace waypost::gpu
