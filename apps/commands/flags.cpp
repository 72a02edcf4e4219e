#include "apps/commands/flags.hpp"

#include "solver/cluster/gpus.hpp"

namespace waypost::app {

CLI::Validator between(double low, double high) {
  const auto refuse = [=](const std::string& text) -> std::string {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0' && value >= low && value <= high) return "";
    return text + " is not a number from " + format_quantity(low) + " to " + format_quantity(high);
  };
  return {refuse, ""};
}

void add_output_flag(CLI::App& command, std::string& path, const std::string& help) {
  command.add_option("-o,--output", path, help)->type_name("FILE");
}

void add_read_flags(CLI::App& command, ReadOptions& options) {
  add_choice(
      command, "--round", options.rounding,
      std::map<std::string, Rounding>{
          {"nearest", Rounding::nearest}, {"dimacs", Rounding::dimacs}, {"exact", Rounding::exact}},
      "How a text format's distances are rounded (default: as that format is published)");
}

void add_device_flags(CLI::App& command, SolveOptions& options) {
  command.add_option("--threads", options.threads, "CPU threads (default: one for each core)")
      ->check(between(0, kMaxThreads))
      ->type_name("N");
  const auto choose = [&options](const std::string& text) {
    try {
      set_device(options, text);
    } catch (const InputError& error) {
      throw CLI::ValidationError("--device", error.what());
    }
  };
  command
      .add_option_function<std::string>(
          "--device", choose,
          "Where to search (default: auto, the GPU when the job repays starting it)")
      ->type_name("{auto,cpu,gpu,gpu:0,1}");
}

void add_budget_flags(CLI::App& command, std::optional<double>& time_limit, SolveOptions& options,
                      const std::string& whole, const std::string& each) {
  command.add_option("--time-limit", time_limit, "Seconds for " + whole)
      ->check(between(0, kMaxSeconds))
      ->type_name("S");
  command.add_option("--iterations", options.iterations, "Moves to propose" + each)
      ->check(between(0, kMaxIterations))
      ->type_name("N");
  command.add_option("--seed", options.seed, "Seed of the random choices (default: 1)")
      ->type_name("N");
}

void add_objective_flag(CLI::App& command, std::optional<Objective>& objective) {
  add_choice(command, "--objective", objective,
             std::map<std::string, Objective>{{"cost", Objective::cost},
                                              {"fleet-first", Objective::fleet_first}},
             "With fleet-first, fewer vehicles rank ahead of a lower cost");
}

void add_solve_flags(CLI::App& command, SolveFlags& flags) {
  SolveOptions& options = flags.order.options;
  command.add_option("FILE", flags.input, "The problem, in any format; - for standard input")
      ->required();
  add_budget_flags(command, flags.order.time_limit, options, "the whole process", "");
  add_device_flags(command, options);
  add_read_flags(command, flags.read);
  add_road_flags(command, flags.order.roads);
  flags.order.roads.grace = 0;
  command.add_flag("--geometry", flags.order.geometry, "Add each route's shape and distance");
  add_objective_flag(command, flags.objective);
  add_output_flag(command, flags.output,
                  "Write here: JSON, or as the name says (.sol, .tour, .csv...)");
  command.add_option("--plot", flags.plot, "Also write a picture: .html, .svg, .geojson or .csv")
      ->type_name("FILE");
}

}  // namespace waypost::app
