// waypost batch
#include <memory>

#include "apps/commands/commands.hpp"
#include "apps/commands/flags.hpp"
#include "apps/support/json_lines.hpp"

namespace waypost::app {

void add_batch(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("batch", "Solve a JSON problem on each line, and print a line for each");
  const auto run = std::make_shared<LinesRun>();
  SolveOptions& options = run->options.solve;
  command.add_option("FILE", run->input, "JSON Lines; - for standard input")->required();
  add_budget_flags(command, run->time_limit, options, "the whole batch", " for each problem");
  add_device_flags(command, options);
  CLI::Option* exact = command.add_flag("--exact", run->options.exact, "Prove each optimum");
  command
      .add_option("--max-seconds", run->options.max_seconds,
                  "Without --time-limit, refuse a proof estimated to take longer (default: 3600)")
      ->check(between(0, kMaxSeconds))
      ->type_name("S")
      ->needs(exact);
  add_objective_flag(command, run->objective);
  add_road_flags(command, run->roads);
  add_output_flag(command, run->output, "Write the lines here");
  command.callback([run] { leave(solve_lines(*run)); });
}

}  // namespace waypost::app
