#include "apps/support/pipeline.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "solver/view/compact.hpp"

namespace waypost::app {
namespace {

/// What scheduling and printing take, with a margin for slower machines.
double seconds_to_report(const Problem& problem) {
  constexpr double kFixed = 0.002;
  constexpr double kPerTask = 2e-6;
  constexpr double kPerLoad = 5e-8;
  return kFixed + problem.tasks.size() * (kPerTask + kPerLoad * problem.dimensions);
}

class Stopwatch {
 public:
  explicit Stopwatch(Clock::time_point start) : last_(start) {}

  std::chrono::milliseconds lap() {
    const Clock::time_point before = std::exchange(last_, Clock::now());
    return std::chrono::duration_cast<std::chrono::milliseconds>(last_ - before);
  }

 private:
  Clock::time_point last_;
};

void search(const Order& order, SolveOptions options, const Problem& problem, Report& report) {
  const auto note = [&, start = Clock::now()](double cost, int routes, int unassigned) {
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    record(report.history, {elapsed.count(), cost, routes, unassigned});
  };
  options.on_progress = [&](const Progress& progress) {
    note(progress.cost, progress.routes, progress.unassigned);
    if (order.options.on_progress) order.options.on_progress(progress);
  };
  report.solution = order.solver(problem, options);
  const Schedule& schedule = report.schedule = make_schedule(problem, report.solution.plan);
  note(schedule.totals.cost / problem.units.scale, std::ssize(schedule.routes),
       std::ssize(schedule.unassigned));
  add_reasons(problem, report, options.deadline);
}

}  // namespace

Report answer(const Order& order, Problem& problem) {
  Report report;
  Stopwatch stopwatch(order.started);
  SolveOptions options = order.options;
  if (order.time_limit) {
    options.deadline = after(order.started, *order.time_limit - seconds_to_report(problem));
  }
  fill_matrices(order.roads, order.geometry, options.stop, problem, report.warnings,
                options.deadline);
  report.times.loading = stopwatch.lap();

  if (order.plan_mode) {
    report.solution.method = "plan";
    report.solution.device_note = "plan mode runs on the CPU";
    report.schedule = schedule_steps(problem, options.stop);
  } else {
    require_usable_steps(problem, options);
    search(order, options, problem, report);
  }
  report.times.solving = stopwatch.lap();

  if (order.geometry) {
    // A stop that ended the search early still wants a complete report.
    const std::stop_token stop = options.stop.stop_requested() ? std::stop_token{} : options.stop;
    fill_geometry(order.roads, stop, problem, report.schedule);
    report.times.routing = stopwatch.lap();
  }
  return report;
}

void require_usable_steps(const Problem& problem, const SolveOptions& options) {
  try {
    plan_from_steps(problem);
  } catch (const StepsError&) {
    if (!options.repair && !CompactProblem(problem).view().has_dispatch) throw;
  }
}

double effort_of_level(double level) {
  constexpr std::array kEfforts{0.05, 0.1, 0.2, 0.35, 0.6, 1.0};
  return kEfforts.at(static_cast<int>(std::clamp(level, 0.0, kEfforts.size() - 1.0)));
}

}  // namespace waypost::app
