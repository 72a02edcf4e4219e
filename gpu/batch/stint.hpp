// What a block of a shared launch works on.
#pragma once

#include "solver/search/move/state.hpp"

namespace waypost::gpu {

inline constexpr int kMostWarpsOnStint = 8;

/// The rounds of one individual of one problem.
struct alignas(16) Stint {
  search::SearchState state;
  int individual = 0;
  int rounds = 0;  ///< It is done once the individual has had so many.
};

}  // namespace waypost::gpu
