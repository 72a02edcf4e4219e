// Proving many problems at once.
#include <algorithm>
#include <map>
#include <memory>

#include "solver/cluster/gpus.hpp"
#include "solver/exact/dispatch/proof.hpp"
#include "solver/exact/dp/dp.hpp"
#include "solver/exact/outcome.hpp"
#include "solver/exact/prove.hpp"
#include "solver/model/validate.hpp"
#include "solver/solve.hpp"
#include "solver/view/compact.hpp"
#include "waypost/exact.hpp"
#include "waypost/parallel.hpp"

namespace waypost {
namespace exact {
namespace {

constexpr int kMostTasks = 14;  // A larger problem keeps a device busy by itself.
constexpr Effort kMostEffort{1e8, 1e8};
constexpr double kGroupBytes = 1e9;

/// A problem that is small enough to share its launches.
struct Member {
  explicit Member(const Problem& problem)
      : compact(problem), tables(compact.view()), effort(estimate_dp(tables.model())) {}

  CompactProblem compact;
  ModelTables tables;
  Effort effort;
};

template <class Action>
void name_in_errors(std::size_t index, const Action& action) {
  const auto named = [&](const std::exception& error) {
    return "problems[" + std::to_string(index) + "]: " + error.what();
  };
  try {
    action();
  } catch (const OutOfReach& error) {
    throw OutOfReach(named(error), error.seconds, error.bytes);
  } catch (const InputError& error) {
    throw InputError(named(error));
  }
}

class Batch {
 public:
  Batch(std::span<const Problem> problems, const ExactOptions& options)
      : problems_(problems),
        options_(options),
        members_(problems.size()),
        solutions_(problems.size()) {}

  std::vector<Solution> run() {
    const Cutoff cutoff = cutoff_of(options_.solve);
    const int threads = thread_count(options_.solve.threads);
    parallel_for(threads, std::ssize(problems_), [&](std::int64_t index) {
      const Problem& problem = problems_[index];
      if (problem.tasks.size() > kMostTasks || problem.vehicles.size() > kMaxSetSize) return;
      if (cutoff.reached()) return;
      if (has_dispatch(problem)) return prove_alone(index);
      members_[index] = std::make_unique<Member>(problem);
      if (!members_[index]->effort.within(kMostEffort)) members_[index].reset();
    });
    double work = 0;
    for (const auto& member : members_) work += member ? member->effort.work : 0;
    placement_ = place(options_.solve, work);
    max_bytes_ = options_.max_bytes.value_or(placement_.free_bytes());

    // A CPU thread does best with one problem at a time, whose tables stay in its cache.
    const bool on_gpu = placement_.device == Device::gpu;
    const std::vector<Group> groups = group(on_gpu ? std::min(kGroupBytes, max_bytes_ / 2) : 0);
    placement_.threads = 1;
    parallel_for(on_gpu ? 1 : threads, std::ssize(groups), [&](std::int64_t index) {
      if (!cutoff.reached()) prove(groups[index]);
    });
    return std::move(solutions_);
  }

 private:
  using Group = std::vector<std::size_t>;

  /// Problems with dispatch rules share no launches, so each gets a CPU thread unless the GPU was
  /// asked for.
  void prove_alone(std::size_t index) {
    if (options_.solve.device == Device::gpu) return;
    const SolveOptions options{.deadline = options_.solve.deadline,
                               .threads = 1,
                               .device = Device::cpu,
                               .stop = options_.solve.stop};
    const Effort limit{options_.max_seconds * kWorkPerSecond,
                       std::min(kMostEffort.bytes, options_.max_bytes.value_or(kUnlimited))};
    if (auto found = prove_dispatch_within(CompactProblem(problems_[index]), limit, options)) {
      solutions_[index] = *std::move(found);
    }
  }

  std::vector<Group> group(double most_bytes) const {
    struct Open {
      std::size_t group;
      double bytes;
    };
    std::vector<Group> groups;
    std::map<int, Open> by_tasks;
    for (std::size_t index = 0; index < members_.size(); ++index) {
      if (!members_[index]) continue;
      const double bytes = members_[index]->effort.bytes;
      Open& open = by_tasks.try_emplace(members_[index]->compact.view().tasks, Open{0, kUnlimited})
                       .first->second;
      if ((open.bytes += bytes) > most_bytes) {
        open = {groups.size(), bytes};
        groups.emplace_back();
      }
      groups[open.group].push_back(index);
    }
    return groups;
  }

  void prove(const Group& group) {
    std::vector<const Model*> models;
    for (const std::size_t index : group) models.push_back(&members_[index]->tables.model());
    Meter meter(options_.solve, {kUnlimited, max_bytes_});
    try {
      const std::vector<Routes> routes = solve_by_dp(*placement_.machine(), models, meter);
      for (std::size_t place = 0; place < group.size(); ++place) {
        solutions_[group[place]] =
            proven(members_[group[place]]->compact, routes[place], ExactMethod::dp, placement_);
      }
    } catch (const Halt&) {
      // Each is then taken by itself, which gives it a plan and a bound, or a refusal.
    }
  }

  std::span<const Problem> problems_;
  const ExactOptions& options_;
  std::vector<std::unique_ptr<Member>> members_;
  std::vector<Solution> solutions_;
  Placement placement_;
  double max_bytes_ = 0;
};

}  // namespace
}  // namespace exact

std::vector<Solution> prove_small(std::span<const Problem> problems, const ExactOptions& options) {
  if (has_parts(options.method)) return std::vector<Solution>(problems.size());
  return exact::Batch(problems, options).run();
}

std::vector<Solution> solve_exact(std::span<const Problem> problems, const ExactOptions& options) {
  if (options.known) throw InputError("known: is a plan for one problem, not for several");
  ExactOptions own = options;
  const OnGpu gpu = take_first_gpu(own.solve);
  for (std::size_t index = 0; index < problems.size(); ++index) {
    exact::name_in_errors(index, [&] { validate(problems[index]); });
  }
  std::vector<Solution> solutions = prove_small(problems, own);
  std::int64_t tasks_left = 0;
  for (std::size_t index = 0; index < problems.size(); ++index) {
    tasks_left += solutions[index].optimal ? 0 : std::ssize(problems[index].tasks);
  }
  Haste haste(own.solve, tasks_left);
  for (std::size_t index = 0; index < problems.size(); ++index) {
    if (solutions[index].optimal) continue;
    exact::name_in_errors(index, [&] {
      std::optional<Solution> hasty = haste.plan_for(problems[index], 1);
      solutions[index] = hasty ? *std::move(hasty) : solve_exact(problems[index], own);
    });
  }
  return solutions;
}

}  // namespace waypost
