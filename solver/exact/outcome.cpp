#include "solver/exact/outcome.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>

#include "solver/exact/meter.hpp"
#include "solver/support/gpu.hpp"
#include "waypost/check.hpp"
#include "waypost/parallel.hpp"

namespace waypost {

std::string_view name_of(ExactMethod method) {
  constexpr std::array<std::string_view, 4> kNames{"auto", "permutations", "dp", "branch"};
  return kNames.at(static_cast<int>(method));
}

namespace exact {
namespace {

constexpr double kGpuStartSeconds = 0.5;

/// Half of the machine's memory, or of the container's.
double host_bytes() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
    bytes = std::min(bytes, limit);
  }
  return bytes / 2;
}

}  // namespace

std::unique_ptr<Machine> Placement::machine() const {
  if constexpr (kWithCuda) {
    if (device == Device::gpu) return gpu::exact_machine();
  }
  return cpu_machine(threads);
}

double Placement::free_bytes() const {
  if constexpr (kWithCuda) {
    if (device == Device::gpu) return 0.8 * gpu::free_memory();
  }
  return host_bytes();
}

Placement place(const SolveOptions& options, double work) {
  const int threads = thread_count(options.threads);
  if (options.device == Device::cpu) return {Device::cpu, "the CPU was asked for", threads};
  if (options.device == Device::gpu) {
    require_gpu();
  } else if (work / threads < kGpuStartSeconds * kWorkPerSecond) {
    return {Device::cpu, "the job is too small to repay starting a GPU", threads};
  }
  return {gpu_status().usable ? Device::gpu : Device::cpu, gpu_status().description, threads};
}

std::chrono::steady_clock::time_point in_seconds(double seconds) {
  using Timer = std::chrono::steady_clock;
  constexpr double kDecades = 1e9;
  const std::chrono::duration<double> span(std::min(seconds, kDecades));
  return Timer::now() + std::chrono::duration_cast<Timer::duration>(span);
}

Solution first_plan(const Problem& problem, SolveOptions options) {
  options.prove_when_cheaper = false;
  options.on_progress = nullptr;
  if (options.device == Device::gpu) {
    require_gpu();
    options.device = Device::automatic;  // So short a search is much faster on the CPU.
  }
  if (!options.iterations && !options.effort) options.effort = 1;
  const auto now = std::chrono::steady_clock::now();
  if (options.deadline) options.deadline = now + (*options.deadline - now) / 2;
  return solve(problem, options);
}

double least_printed_cost(const CompactProblem& compact, Cost cost) {
  const ProblemView& view = compact.view();
  const Problem& problem = compact.problem();
  const auto is_whole = [&](Cost rate) { return rate * view.cost_unit % kTicksPerCost == 0; };
  double share = 1;
  double per_route = 0;
  double per_leg = 0;
  for (const VehicleType& type : std::span(view.types.data, view.types.size)) {
    if (problem.units.unrounded) {  // Each matrix entry was rounded up.
      const Cost rate = type.per_duration + type.per_distance + type.per_toll;
      per_leg = std::max(per_leg, compact.file_cost(rate));
    } else if (!is_whole(type.per_duration) || !is_whole(type.per_distance) ||
               !is_whole(type.per_work)) {  // Travel and work are each rounded down.
      per_route = std::max(per_route, 2.0 / problem.units.scale);
    }
  }
  for (const Vehicle& vehicle : problem.vehicles) {
    if (vehicle.speed_factor == 1) continue;
    // The hourly rate may apply to printed times: at a rounded speed, and in whole seconds.
    const double slowness = kTicksPerSecond / vehicle.speed_factor;
    const double rate = std::max(std::round(slowness * vehicle.costs.per_hour), 1.0);
    const double second = vehicle.costs.per_hour / 3600.0 / problem.units.scale;
    if (second > 0) share = std::min(share, std::round(slowness) * vehicle.costs.per_hour / rate);
    per_leg = std::max(per_leg, second);
    per_route = std::max(per_route, 2.0 / problem.units.scale + second * vehicle.breaks.size());
  }
  const double routes = std::min<double>(view.tasks, problem.vehicles.size());
  // Each route's time cost is rounded down, and so is the balance.
  const double dispatch = view.has_dispatch ? (1.0 + view.tasks) / problem.units.scale : 0;
  return std::max(0.0, share * compact.file_cost(cost) - per_route * routes -
                           per_leg * (view.tasks + routes) - dispatch);
}

Solution proven(const CompactProblem& compact, const Routes& routes, ExactMethod method,
                const Placement& placement) {
  Solution solution;
  solution.plan = compact.to_plan(routes);
  solution.device = placement.device;
  solution.device_note = placement.note;
  solution.optimal = true;
  solution.method = name_of(method);
  const CheckResult result = check(compact.problem(), solution.plan);
  if (!result.feasible()) {
    throw std::logic_error("the " + solution.method + " method made a plan that is not feasible: " +
                           result.violations.front().message);
  }
  return solution;
}

}  // namespace exact
}  // namespace waypost
