// Sharing a tree of plans among several searches, which need not know the same first plan.
#pragma once

#include <cstdint>

#include "waypost/portable.hpp"

namespace waypost::exact {

/// A plan's first visits decide whose it is. A plan with fewer belongs to all.
struct TreePart {
  static constexpr int kVisits = 4;

  int part = 0;
  int parts = 1;

  /// For a path that has just grown to `length` visits.
  WAYPOST_SHARED bool holds(const std::uint8_t* tasks, int length) const {
    if (parts == 1 || length != kVisits) return true;
    std::uint64_t hash = 0;
    for (int at = 0; at < kVisits; ++at) hash = (hash + tasks[at] + 1) * 0x9E3779B97F4A7C15;
    return (hash >> 32) % parts == part;
  }
};

}  // namespace waypost::exact
