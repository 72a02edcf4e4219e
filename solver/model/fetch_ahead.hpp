// A route visits tasks that lie far apart in memory. With a million of them, waiting for each in
// turn would be most of the time that checking and writing a plan take.
#pragma once

#include <algorithm>
#include <cstddef>

#include "waypost/problem.hpp"

namespace waypost {

/// Is called before each `position` of a walk over `count` stops, and now and then fetches the next
/// few tasks into the cache together. `task_at(position)` is negative for a stop at no task.
/// Unless it is inlined, GCC drops the call as having no effect.
template <class TaskAt>
[[gnu::always_inline]] inline void fetch_ahead(const Problem& problem, int position, int count,
                                               const TaskAt& task_at) {
  constexpr int kTogether = 16;
  constexpr std::size_t kLine = 64;
  if (position % kTogether != 0) return;
  const int end = std::min(count, position + kTogether);
  for (int at = position; at < end; ++at) {
    if (task_at(at) < 0) continue;
    const auto* bytes = reinterpret_cast<const std::byte*>(&problem.tasks[task_at(at)]);
    for (std::size_t line = 0; line < sizeof(Task); line += kLine) __builtin_prefetch(bytes + line);
  }
  const Point* points = problem.profiles.empty() ? nullptr : problem.profiles[0].durations.points();
  for (int at = position; at < end; ++at) {
    if (task_at(at) < 0) continue;
    const Task& task = problem.tasks[task_at(at)];
    __builtin_prefetch(task.delivery.data());
    __builtin_prefetch(task.pickup.data());
    __builtin_prefetch(task.windows.data());
    if (points != nullptr) __builtin_prefetch(points + task.location.place);
  }
}

}  // namespace waypost
