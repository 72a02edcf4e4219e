#include "solver/batch/sharing.hpp"

#include <algorithm>

#include "solver/model/validate.hpp"
#include "solver/search/budget.hpp"
#include "solver/support/gpu.hpp"
#include "solver/tour/plain.hpp"
#include "solver/view/compact.hpp"
#include "waypost/parallel.hpp"

namespace waypost::search {
namespace {

/// One block works on an individual, so a larger problem is better off with launches of its own.
constexpr std::size_t kMostTasks = 500;
constexpr int kFewestProblems = 32;
/// Several times what a card works on at once, so that it has work while the host has some too.
constexpr int kMostOnGpu = 4096;
constexpr double kMostBytesOnGpu = 2e9;

/// Making sure takes a CompactProblem, which a fleet without skills is spared.
bool is_plain_tour(const Problem& problem) {
  const auto needs_skills = [](const Task& task) { return !task.skills.empty(); };
  if (problem.vehicles.size() > 1 && std::ranges::none_of(problem.tasks, needs_skills))
    return false;
  try {
    validate(problem);
    return tsp::sole_vehicle(CompactProblem(problem).view()).has_value();
  } catch (const std::exception&) {
    return false;  // Its solve gives the error.
  }
}

}  // namespace

bool can_share_launches(const Problem& problem) {
  return !problem.tasks.empty() && !problem.vehicles.empty() &&
         problem.tasks.size() <= kMostTasks && !has_dispatch(problem) && !is_plain_tour(problem);
}

bool sharing_repays(std::span<const int> sizes, const SolveOptions& options) {
  if (options.device == Device::cpu || std::ssize(sizes) < kFewestProblems) return false;
  if (options.device == Device::gpu) return true;

  // A CPU thread searches about as fast as eight blocks do.
  const int threads = thread_count(options.threads);
  if (std::ssize(sizes) < 8 * threads) return false;
  constexpr double kMovesInSecond = 5e5;
  double seconds = 0;
  for (const int tasks : sizes) {
    const Budget budget(options, tasks);
    if (budget.timed()) seconds = budget.seconds();
    if (budget.timed()) break;
    seconds += static_cast<double>(budget.moves_in(1)) / kMovesInSecond / threads;
  }
  seconds = std::min(seconds, Budget(options, 1).seconds());
  return seconds > (gpu_is_started() ? 0.3 : 1.5) && gpu_status().usable;
}

int searches_at_once(std::span<const int> sizes, int gpus) {
  constexpr double kBytesForPair = 16;
  int most = 0;
  double bytes = 0;
  for (const int tasks : sizes) {
    if (++most == kMostOnGpu * gpus) break;
    if ((bytes += kBytesForPair * tasks * tasks) > kMostBytesOnGpu * gpus) break;
  }
  // In waves of equal size, so that the last one fills the device too.
  const int count = static_cast<int>(sizes.size());
  const int waves = (count + most - 1) / most;
  return (count + waves - 1) / waves;
}

}  // namespace waypost::search
