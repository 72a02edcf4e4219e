// Which dispatch rules a problem has. An output leaves out the keys of the others.
#pragma once

#include "waypost/problem.hpp"

namespace waypost {

struct RulesUsed {
  explicit RulesUsed(const Problem& problem);

  bool soft_windows = false;
  bool rides = false;
  bool timed = false;  ///< Some vehicle is timed, or has overtime.
  bool reloads = false;
  bool moves = false;
  bool prizes = false;
  bool balance = false;
};

}  // namespace waypost
