#include "waypost/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "solver/support/cutoff.hpp"

namespace waypost {

int thread_count(int requested) {
  if (requested > 0) return requested;
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void on_threads(int threads, const std::function<void(int)>& body) {
  std::vector<std::future<void>> others;
  for (int thread = 1; thread < threads; ++thread) {
    others.push_back(std::async(std::launch::async, std::cref(body), thread));
  }
  body(0);
  for (auto& other : others) other.get();
}

void parallel_for(int threads, std::int64_t count, const std::function<void(std::int64_t)>& body) {
  std::atomic<std::int64_t> next = 0;
  on_threads(static_cast<int>(std::min<std::int64_t>(threads, count)), [&](int /*thread*/) {
    for (std::int64_t index = next++; index < count; index = next++) body(index);
  });
}

void Workers::for_each(std::int64_t count, const std::function<void(std::int64_t)>& body) const {
  parallel_for(threads, count, [&](std::int64_t index) {
    cutoff.throw_if_reached();
    body(index);
  });
}

}  // namespace waypost
