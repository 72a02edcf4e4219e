#include "apps/support/pipeline.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "solver/replan/repair.hpp"
#include "solver/schedule/pace.hpp"

namespace waypost::app {
namespace {

using Span = std::chrono::duration<double>;

Clock::duration duration_of(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(Span(seconds));
}

double seconds_to_write(const Problem& problem) {
  constexpr double kFixed = 0.002;
  constexpr double kPerTask = 5e-7;
  constexpr double kPerLoad = 2e-8;
  return kFixed + problem.tasks.size() * (kPerTask + kPerLoad * problem.dimensions);
}

/// What to keep for a router's geometry, judged by how long it has taken since it was first
/// `asked`.
double seconds_to_trace(Clock::time_point asked, Clock::time_point end) {
  constexpr double kAmple = 5;
  const double taken = Span(Clock::now() - asked).count();
  const double left = std::max(Span(end - Clock::now()).count(), 0.0);
  return std::min(std::max(2 * taken, std::min(left / 5, kAmple)), left / 2);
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
}

/// A search uses all its time, so this comes out of what a limit may be passed by.
Clock::duration time_for_reasons(const Order& order, const Problem& problem) {
  constexpr double kGrace = 0.03;
  constexpr double kShareOfLimit = 0.02;
  constexpr double kPerTask = 2e-6;
  return duration_of(kGrace + std::min(kShareOfLimit * order.time_limit.value_or(0),
                                       kPerTask * problem.tasks.size()));
}

void keep_steps(const SolveOptions& options, const Problem& problem, Report& report) {
  // Enough for the best times of all but the largest plans, however short the limit.
  constexpr double kLeastSeconds = 0.04;
  std::optional<Clock::time_point> deadline = options.deadline;
  if (deadline) deadline = std::max(*deadline, after(Clock::now(), kLeastSeconds));
  report.solution.method = "plan";
  report.solution.device_note = "plan mode runs on the CPU";
  report.schedule = schedule_steps(problem, options.stop, deadline);
  if (const int hurried = report.schedule.hurried_routes; hurried > 0) {
    report.warnings.push_back("the time limit came before the best times of " +
                              std::to_string(hurried) +
                              " route(s): their steps begin as soon as they can");
  }
}

}  // namespace

Report answer(const Order& order, Problem& problem) {
  Report report;
  Stopwatch stopwatch(order.started);
  SolveOptions options = order.options;
  std::optional<Clock::time_point> end = options.deadline;
  if (order.time_limit) end = after(order.started, *order.time_limit);

  const Clock::time_point read = Clock::now();
  fill_matrices(order.roads, order.geometry, options.stop, problem, report.warnings, end);
  report.times.loading = stopwatch.lap();

  // Each stage leaves the time for those that follow it.
  std::optional<Clock::time_point> traced = end;
  std::optional<Clock::time_point> scheduled = end;
  if (end) {
    const bool asks_router = order.geometry && !order.roads.straight_line;
    const double writing = seconds_to_write(problem);
    const double replaying = seconds_to_replay(problem);
    // The plan is replayed twice: by the checker, within the solver's time, and for its schedule.
    traced = *end - duration_of(writing + slack_for(writing + 2 * replaying, *end));
    scheduled = *traced - duration_of(asks_router ? seconds_to_trace(read, *end) : 0);
    options.deadline = *scheduled - duration_of(replaying);
  }

  if (order.plan_mode) {
    keep_steps(options, problem, report);
  } else {
    require_usable_steps(problem, options);
    search(order, options, problem, report);
    if (scheduled) *scheduled += time_for_reasons(order, problem);
    find_reasons(problem, report, {scheduled});
  }
  report.times.solving = stopwatch.lap();

  if (order.geometry) {
    // A stop that ended the search early still wants a complete report.
    const std::stop_token stop = options.stop.stop_requested() ? std::stop_token{} : options.stop;
    fill_geometry(order.roads, stop, problem, report.schedule, report.warnings, traced);
    report.times.routing = stopwatch.lap();
  }
  return report;
}

double slack_for(double expected, Clock::time_point end) {
  constexpr double kMostShare = 0.15;
  return std::min(1.5 * expected, kMostShare * std::max(Span(end - Clock::now()).count(), 0.0));
}

void require_usable_steps(const Problem& problem, const SolveOptions& options) {
  const auto has_steps = [](const Vehicle& vehicle) { return !vehicle.steps.empty(); };
  if (std::ranges::none_of(problem.vehicles, has_steps)) return;
  if (!repairs_steps(problem, options)) plan_from_steps(problem);
}

double effort_of_level(double level) {
  constexpr std::array kEfforts{0.05, 0.1, 0.2, 0.35, 0.6, 1.0};
  return kEfforts.at(static_cast<int>(std::clamp(level, 0.0, kEfforts.size() - 1.0)));
}

}  // namespace waypost::app
