// waypost solve
#include <memory>

#include "apps/commands/commands.hpp"
#include "apps/commands/flags.hpp"
#include "apps/support/plan_output.hpp"
#include "apps/support/progress_line.hpp"
#include "apps/support/ranks.hpp"
#include "solver/search/budget.hpp"
#include "solver/support/gpu.hpp"

namespace waypost::app {
namespace {

constexpr double kSecondsToDrawTask = 2e-6;

/// A search that starts CUDA leaves time for closing it. Here it may have started during reading.
Solver leaving_time_to_close_gpu(const Solver& solver) {
  return [solver](const Problem& problem, SolveOptions options) {
    if (options.deadline && gpu_is_started()) {
      options.deadline = search::after(*options.deadline, -kSecondsToCloseGpu);
    }
    return solver(problem, options);
  };
}

Report answer_with_progress(Order order, Problem& problem) {
  ProgressLine line;
  order.options.on_progress = line.callback();
  order.options.stop = stop_on_signals();
  if (order.options.device == Device::gpu) order.solver = leaving_time_to_close_gpu(order.solver);
  return answer(order, problem);
}

}  // namespace

void run_solver(SolveFlags& flags) {
  if (flags.order.options.device == Device::gpu) wake_gpu();
  const PlanOutput output(flags.output, {flags.input});
  if (flags.plot == "-") throw InputError("--plot: needs the name of a file");
  std::optional<PlanOutput> plot;
  if (!flags.plot.empty()) {
    plot.emplace(flags.plot, std::vector{flags.input, flags.output}, PictureFormat::html);
  }
  Problem problem = load_problem(flags.input, flags.read);
  problem.objective = flags.objective.value_or(problem.objective);
  output.require_fit(problem);
  if (plot) plot->require_fit(problem);
  if (std::optional<double>& limit = flags.order.time_limit;
      limit && (plot || output.is_picture())) {
    *limit -= kSecondsToDrawTask * problem.tasks.size();
  }

  Report report = answer_with_progress(flags.order, problem);
  print_warnings(std::exchange(report.warnings, {}));
  output.write(problem, report);
  if (plot) plot->write(problem, report);
  leave(0);
}

void add_solve(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("solve", "Find a good plan, and print it as JSON");
  const auto flags = std::make_shared<SolveFlags>();
  add_solve_flags(command, *flags);
  command.add_flag(
      "--repair", flags->order.options.repair,
      "Take out of the vehicles' steps what cannot be driven, instead of refusing them");
  command.callback([flags] {
    share_search(flags->order, {flags->input, flags->output, flags->plot});
    run_solver(*flags);
  });
}

}  // namespace waypost::app
