#include "waypost/batch.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "solver/batch/convoy.hpp"
#include "solver/batch/sharing.hpp"
#include "solver/exact/prove.hpp"
#include "solver/model/validate.hpp"
#include "solver/solve.hpp"
#include "solver/support/gpu.hpp"
#include "solver/view/compact.hpp"
#include "waypost/parallel.hpp"

namespace waypost {
namespace {

using Timer = std::chrono::steady_clock;

constexpr std::size_t kMostTasksSharingProofs = 14;
/// Up to here a proof in shared launches is cheaper than a search in launches of its own.
constexpr std::size_t kMostTasksProvenUnasked = 10;
constexpr std::size_t kProofsAtOnce = 16'384;
constexpr int kSearchesOnOneGpu = 4;

/// A proof under dispatch rules shares no launch and may take minutes, and `steps` are for `solve`
/// to check or repair.
bool suits_unasked_proof(const Problem& problem) {
  const auto has_steps = [](const Vehicle& vehicle) { return !vehicle.steps.empty(); };
  return problem.tasks.size() <= kMostTasksProvenUnasked && !has_dispatch(problem) &&
         std::ranges::none_of(problem.vehicles, has_steps);
}

bool suits_shared_proof(const Problem& problem) {
  return problem.tasks.size() <= kMostTasksSharingProofs;
}

class Batch {
 public:
  Batch(std::span<const Problem> problems, const BatchOptions& options)
      : problems_(problems),
        options_(options),
        threads_(thread_count(options.solve.threads)),
        outcomes_(problems.size()),
        settled_(problems.size()) {
    each_.solve = options.solve;
    each_.solve.on_progress = nullptr;
    each_.solve.gpus.clear();
    each_.max_seconds = options.max_seconds;
    if (!options.solve.gpus.empty()) each_.solve.device = Device::gpu;
  }

  std::vector<Outcome> run() {
    if (on_gpu()) require_gpu();
    require_gpus(options_.solve.gpus);
    if (options_.exact) {
      prove_together(suits_shared_proof);
    } else if (on_gpu() && options_.solve.prove_when_cheaper) {
      prove_together(suits_unasked_proof);
    }
    const std::vector<int> sizes = sizes_of(unsettled());
    Haste haste(each_.solve, std::reduce(sizes.begin(), sizes.end(), std::int64_t{0}));
    if (!options_.exact && each_.solve.device != Device::cpu) search_together(haste);
    solve_the_rest(haste);
    return std::move(outcomes_);
  }

 private:
  bool on_gpu() const { return each_.solve.device == Device::gpu; }
  int gpus() const { return std::max(1, static_cast<int>(options_.solve.gpus.size())); }

  /// Threads take the GPUs in turn.
  OnGpu gpu_of(int thread) const {
    if (options_.solve.gpus.empty()) return OnGpu(std::nullopt);
    return OnGpu(options_.solve.gpus[thread % gpus()]);
  }

  /// Keeps whatever `action` throws as the problem's error.
  template <class Action>
  bool attempt(std::size_t index, const Action& action) {
    try {
      action();
      return true;
    } catch (const std::exception&) {
      outcomes_[index].error = std::current_exception();
      return false;
    }
  }

  void settle(std::size_t index) {
    const std::lock_guard lock(mutex_);
    settled_[index] = true;
    ++finished_;
    if (options_.on_finished) options_.on_finished(finished_);
  }

  void prove_together(bool (*suits)(const Problem&)) {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < problems_.size(); ++index) {
      if (cutoff_of(each_.solve).reached()) return;
      if (!suits(problems_[index])) continue;
      if (attempt(index, [&] { validate(problems_[index]); })) {
        indices.push_back(index);
      } else {
        settle(index);
      }
      if (indices.size() == kProofsAtOnce) prove_group(std::exchange(indices, {}));
    }
    prove_group(indices);
  }

  /// Each GPU takes an equal part.
  void prove_group(std::span<const std::size_t> indices) {
    on_threads(gpus(), [&](int thread) {
      const std::size_t first = indices.size() * thread / gpus();
      const OnGpu gpu = gpu_of(thread);
      prove_part(indices.subspan(first, indices.size() * (thread + 1) / gpus() - first));
    });
  }

  void prove_part(std::span<const std::size_t> indices) {
    std::vector<Problem> group;
    group.reserve(indices.size());
    for (const std::size_t index : indices) group.push_back(problems_[index]);
    ExactOptions own = each_;
    own.solve.threads = std::max(1, threads_ / gpus());
    std::vector<Solution> solutions;
    try {
      solutions = prove_small(group, own);
    } catch (const std::exception&) {
      return;  // Taken one by one, only the problem at fault gets the error.
    }
    for (std::size_t member = 0; member < indices.size(); ++member) {
      if (!solutions[member].optimal) continue;
      outcomes_[indices[member]].solution = std::move(solutions[member]);
      settle(indices[member]);
    }
  }

  /// Problems that several lanes take one after another.
  struct Queue {
    std::vector<std::size_t> indices;
    ExactOptions options;
    int lanes = 1;
    std::atomic<std::int64_t> next = 0;
  };

  /// The largest come first, so that no lane is left with a long one at the end.
  std::vector<std::size_t> unsettled() const {
    std::vector<std::size_t> left;
    for (std::size_t index = 0; index < problems_.size(); ++index) {
      if (!settled_[index]) left.push_back(index);
    }
    std::ranges::stable_sort(left, std::greater{},
                             [&](std::size_t index) { return problems_[index].tasks.size(); });
    return left;
  }

  /// One lane's work.
  void serve(Queue& queue, Haste& haste) {
    const std::int64_t count = std::ssize(queue.indices);
    for (std::int64_t turn = queue.next++; turn < count; turn = queue.next++) {
      ExactOptions own = queue.options;
      if (auto& deadline = own.solve.deadline) {
        const Timer::time_point now = Timer::now();
        deadline = now + (*deadline - now) / ((count - turn + queue.lanes - 1) / queue.lanes);
      }
      const std::size_t index = queue.indices[turn];
      attempt(index, [&] {
        const Problem& problem = problems_[index];
        std::optional<Solution> hasty = haste.plan_for(problem, std::min(queue.lanes, threads_));
        outcomes_[index].solution = hasty            ? *std::move(hasty)
                                    : options_.exact ? solve_exact(problem, own)
                                                     : solve(problem, own.solve);
      });
      settle(index);
    }
  }

  std::vector<int> sizes_of(std::span<const std::size_t> indices) const {
    std::vector<int> sizes;
    for (const std::size_t index : indices) sizes.push_back(std::ssize(problems_[index].tasks));
    return sizes;
  }

  void search_together(Haste& haste) {
    const std::vector<std::size_t> left = unsettled();
    if (!search::sharing_repays(sizes_of(left), each_.solve)) return;
    std::vector<char> shares(left.size());
    parallel_for(threads_, std::ssize(left), [&](std::int64_t at) {
      shares[at] = search::can_share_launches(problems_[left[at]]) ? 1 : 0;
    });
    Queue queue{.options = each_};
    for (std::size_t at = 0; at < left.size(); ++at) {
      if (shares[at] != 0) queue.indices.push_back(left[at]);
    }
    const std::vector<int> sizes = sizes_of(queue.indices);
    if (!search::sharing_repays(sizes, each_.solve)) return;

    SolveOptions& own = queue.options.solve;
    own.threads = 1;
    own.device = Device::automatic;  // A small proof is then left to the CPU.
    if (own.deadline) {
      const auto sum = [](const std::vector<int>& all) {
        return std::reduce(all.begin(), all.end(), 0.0);
      };
      const Timer::time_point now = Timer::now();
      own.deadline = now + std::chrono::duration_cast<Timer::duration>(
                               (*own.deadline - now) * (sum(sizes) / sum(sizes_of(left))));
      // A proof would take the time of all the searches on its thread.
      own.prove_when_cheaper &= own.iterations || own.effort;
    }
    serve_in_convoys(queue, haste, search::searches_at_once(sizes, gpus()));
  }

  void serve_in_convoys(Queue& queue, Haste& haste, int at_once) {
    const int threads = std::max(1, std::min(threads_, at_once) / gpus()) * gpus();
    search::Convoys convoys{.seats = (at_once + threads - 1) / threads};
    if constexpr (kWithCuda) convoys.make_launcher = gpu::make_launcher;
    queue.lanes = convoys.seats * threads;
    convoys.on_device = queue.lanes / gpus();
    on_threads(threads, [&](int thread) {
      const OnGpu gpu = gpu_of(thread);
      search::run_in_convoys(convoys, [&] { serve(queue, haste); });
    });
  }

  void solve_the_rest(Haste& haste) {
    Queue queue{unsettled(), each_};
    if (queue.indices.empty()) return;
    // One proof may take most of the memory.
    const int on_each =
        options_.exact ? 1 : std::min(threads_, on_gpu() ? kSearchesOnOneGpu : threads_);
    queue.lanes = std::min<int>(on_each * gpus(), std::ssize(queue.indices));
    queue.options.solve.threads = std::max(1, threads_ / queue.lanes);
    on_threads(queue.lanes, [&](int thread) {
      const OnGpu gpu = gpu_of(thread);
      serve(queue, haste);
    });
  }

  std::span<const Problem> problems_;
  const BatchOptions& options_;
  ExactOptions each_;
  int threads_;
  std::vector<Outcome> outcomes_;
  std::mutex mutex_;
  std::vector<bool> settled_;
  std::size_t finished_ = 0;
};

}  // namespace

std::vector<Outcome> solve_batch(std::span<const Problem> problems, const BatchOptions& options) {
  return Batch(problems, options).run();
}

}  // namespace waypost
