// What all exact methods do before and after their work: choosing a device, and checking the plan.
#pragma once

#include <memory>
#include <string>

#include "solver/exact/dp/machine.hpp"
#include "waypost/exact.hpp"

namespace waypost::exact {

/// A shorter proof needs no first plan, and no rival method.
inline constexpr double kQuickSeconds = 0.3;

struct Placement {
  Device device = Device::cpu;
  std::string note;
  int threads = 1;

  std::unique_ptr<Machine> machine() const;
  double free_bytes() const;
};

/// Where to do that much work. Starts CUDA only if it is asked for, or if the work repays it.
Placement place(const SolveOptions& options, double work);

std::chrono::steady_clock::time_point in_seconds(double seconds);

/// A short search, which takes at most half of the time that is left.
Solution first_plan(const Problem& problem, SolveOptions options);

/// The least `summary.cost` of a plan that costs `cost` or more. That is rounded in several ways.
double least_printed_cost(const CompactProblem& compact, Cost cost);

/// Throws std::logic_error if the checker refuses the routes.
Solution proven(const CompactProblem& compact, const Routes& routes, ExactMethod method,
                const Placement& placement);

}  // namespace waypost::exact
