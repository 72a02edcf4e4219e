// Ending work on time.
#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <stop_token>

namespace waypost {

/// Work that is of no use unless it is complete has been given up at its cutoff.
struct CutShort : std::exception {};

/// When work has to end, however much is left.
struct Cutoff {
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  std::stop_token stop;

  bool reached() const {
    return stop.stop_requested() || std::chrono::steady_clock::now() >= deadline;
  }

  void throw_if_reached() const {
    if (reached()) throw CutShort();
  }
};

/// Threads for work that is given up at a cutoff. A number of threads alone converts to it.
struct Workers {
  Workers(int threads, Cutoff cutoff = {}) : threads(threads), cutoff(std::move(cutoff)) {}

  Workers at_most(int most) const { return {most < threads ? most : threads, cutoff}; }

  /// As parallel_for. Throws CutShort.
  void for_each(std::int64_t count, const std::function<void(std::int64_t)>& body) const;

  int threads;
  Cutoff cutoff;
};

}  // namespace waypost
