// Searches that share their launches. Each is an ordinary solve() in a fiber of its own, which is
// suspended whenever it needs rounds. Once all are, one launch serves them.
#pragma once

#include <functional>

#include "solver/batch/launcher.hpp"

namespace waypost::search {

struct Convoys {
  std::function<std::unique_ptr<Launcher>()> make_launcher;
  int seats = 1;      ///< The searches that this thread keeps under way.
  int on_device = 1;  ///< Those of all threads that use the same device.
};

/// Calls `body` once for each seat, all on this thread, and waits for them. The first exception is
/// then thrown again. If no launcher can be made, it calls `body` just once.
void run_in_convoys(const Convoys& convoys, const std::function<void()>& body);

/// The back end for a search within such a `body`, or else null. It leaves scoring to `cpu`.
std::unique_ptr<Backend> join_convoy(const Tables& tables, Backend& cpu);

/// How many searches take turns on this thread.
int searches_on_thread();

}  // namespace waypost::search
