#include "waypost/regress.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

#include "solver/regress/shrink.hpp"
#include "waypost/check.hpp"
#include "waypost/parallel.hpp"

namespace waypost {
namespace {

using Timer = std::chrono::steady_clock;

double seconds_since(Timer::time_point start) {
  return std::chrono::duration<double>(Timer::now() - start).count();
}

template <class Number>
std::string versus(const char* what, Number found, Number best) {
  std::ostringstream text;
  text << std::setprecision(12) << what << ' ' << found << ", but the optimum has " << best;
  return text.str();
}

/// Both plans are feasible.
Finding compare(const Problem& problem, const CheckResult& found, const CheckResult& best,
                const RegressOptions& options) {
  if (!is_better(best, found, problem.objective)) {
    // Real distances allow a few plans that their rounded-up values do not.
    if (is_better(found, best, problem.objective) && !problem.units.unrounded) {
      throw std::logic_error(problem.name + ": the heuristic's plan beats the proven optimum");
    }
    return {Verdict::passed, 0};
  }
  if (found.locked != best.locked) {
    return {Verdict::miss, {}, versus("locked tasks served", found.locked, best.locked)};
  }
  if (found.priority != best.priority) {
    return {Verdict::miss, {}, versus("priority", found.priority, best.priority)};
  }
  const int required = found.assigned - found.prized;
  if (required != best.assigned - best.prized) {
    return {Verdict::miss, {}, versus("tasks served", required, best.assigned - best.prized)};
  }
  if (found.routes != best.routes && problem.objective == Objective::fleet_first) {
    return {Verdict::miss, {}, versus("vehicles", found.routes, best.routes)};
  }
  if (found.search_cost == best.search_cost) {
    if (!options.strict) return {Verdict::passed, 0};
    return {Verdict::miss, 0, "the optimum's cost, but more vehicles, driving time or distance"};
  }

  // The printed costs are rounded, and may be equal.
  const double unit = 360'000.0 * problem.units.scale;
  const std::string message = versus("cost", found.search_cost / unit, best.search_cost / unit);
  if (best.search_cost == 0) return {Verdict::miss, {}, message};
  const double gap = static_cast<double>(found.search_cost - best.search_cost) / best.search_cost;
  if (gap <= options.max_gap) return {Verdict::passed, gap};
  std::ostringstream percent;
  percent << " (+" << std::setprecision(4) << 100 * gap << "%)";
  return {Verdict::miss, gap, message + percent.str()};
}

class Judge {
 public:
  Judge(const Heuristic& heuristic, const RegressOptions& options)
      : heuristic_(heuristic), options_(options) {}

  /// One that is out of reach is not `optimal`, and its `device_note` says why.
  std::vector<Solution> optima(std::span<const Problem> problems) const {
    try {
      return solve_exact(problems, options_.exact);
    } catch (const OutOfReach&) {
      std::vector<Solution> solutions;
      for (const Problem& problem : problems) solutions.push_back(optimum(problem));
      return solutions;
    }
  }

  Finding judge(const Problem& problem, const Solution& optimum) const {
    if (stopped()) return {Verdict::skipped, {}, "the run was stopped"};
    if (!optimum.optimal) {
      return {Verdict::skipped,
              {},
              optimum.lower_bound ? "the proof was stopped" : optimum.device_note};
    }
    const Timer::time_point start = Timer::now();
    Finding finding;
    std::optional<Plan> plan;
    try {
      plan = heuristic_(problem);
    } catch (const HeuristicFailure& failure) {
      finding = {failure.verdict, {}, failure.what()};
    } catch (const std::exception& error) {
      finding = {Verdict::crash, {}, error.what()};
    } catch (...) {
      finding = {Verdict::crash, {}, "threw something that is not a std::exception"};
    }
    const double seconds = seconds_since(start);
    if (stopped()) return {Verdict::skipped, {}, "the run was stopped"};
    if (plan) {
      const CheckResult found = check(problem, *plan);
      finding = found.feasible()
                    ? compare(problem, found, check(problem, optimum.plan), options_)
                    : Finding{Verdict::infeasible, {}, found.violations.front().message};
    }
    finding.seconds = seconds;
    return finding;
  }

  Shrunk shrunk(const Problem& problem, Finding finding) const {
    const Timer::time_point start = Timer::now();
    const auto shows_fault = [&](const Problem& smaller) {
      Finding again = judge(smaller, optimum(smaller));
      if (again.verdict != finding.verdict) return false;
      finding = std::move(again);
      return true;
    };
    Problem smallest = shrink(problem, shows_fault, [&] {
      return !stopped() && seconds_since(start) < options_.shrink_seconds;
    });
    return {std::move(smallest), std::move(finding)};
  }

 private:
  bool stopped() const { return options_.exact.solve.stop.stop_requested(); }

  Solution optimum(const Problem& problem) const {
    try {
      return solve_exact(problem, options_.exact);
    } catch (const OutOfReach& refusal) {
      return {.device_note = refusal.what()};
    }
  }

  const Heuristic& heuristic_;
  const RegressOptions& options_;
};

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 6> kNames{"passed", "miss", "infeasible",
                                                   "crash",  "hang", "skipped"};
  return kNames.at(static_cast<int>(verdict));
}

int RegressReport::count(Verdict verdict) const {
  return static_cast<int>(std::ranges::count(trials, verdict, &Trial::verdict));
}

double RegressReport::mean_gap() const {
  double sum = 0;
  int gaps = 0;
  for (const Trial& trial : trials) {
    sum += trial.gap.value_or(0);
    gaps += trial.gap ? 1 : 0;
  }
  return sum / std::max(gaps, 1);
}

double RegressReport::worst_gap() const {
  double worst = 0;
  for (const Trial& trial : trials) worst = std::max(worst, trial.gap.value_or(0));
  return worst;
}

RegressReport regress(std::span<const Problem> problems, const Heuristic& heuristic,
                      const RegressOptions& options) {
  const Judge judge(heuristic, options);
  RegressReport report;
  const Timer::time_point start = Timer::now();
  const std::vector<Solution> optima = judge.optima(problems);
  report.exact_seconds = seconds_since(start);
  if (std::ranges::count(optima, Device::gpu, &Solution::device) > 0) {
    report.exact_device = Device::gpu;
  }

  const int jobs = std::max(options.jobs, 1);
  report.trials.resize(problems.size());
  parallel_for(jobs, std::ssize(problems), [&](std::int64_t index) {
    report.trials[index] = {judge.judge(problems[index], optima[index]), problems[index].name, {}};
  });

  std::vector<std::size_t> failures;
  for (std::size_t index = 0; index < problems.size(); ++index) {
    if (report.trials[index].failed()) failures.push_back(index);
  }
  // A fault is worse than a miss, and a small problem shrinks sooner.
  std::ranges::stable_sort(failures, {}, [&](std::size_t index) {
    return std::pair(report.trials[index].verdict == Verdict::miss, problems[index].tasks.size());
  });
  parallel_for(jobs, std::min<std::int64_t>(options.shrink, std::ssize(failures)),
               [&](std::int64_t place) {
                 Trial& trial = report.trials[failures[place]];
                 trial.shrunk = judge.shrunk(problems[failures[place]], trial);
               });
  return report;
}

Heuristic search_heuristic(SolveOptions options) {
  options.prove_when_cheaper = false;
  options.repair = true;  // Generated steps need not be feasible.
  return [options = std::move(options)](const Problem& problem) {
    return solve(problem, options).plan;
  };
}

}  // namespace waypost
