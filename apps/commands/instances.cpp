// waypost generate and waypost convert
#include <memory>

#include "apps/commands/commands.hpp"
#include "apps/commands/flags.hpp"
#include "apps/support/files.hpp"
#include "instances/generate.hpp"
#include "instances/input.hpp"
#include "instances/text/lines.hpp"
#include "instances/write.hpp"
#include "waypost/errors.hpp"

namespace waypost::app {
namespace {

enum class Format { json, vrplib };

struct GenerateFlags {
  GenerateOptions options;
  std::optional<Format> format;
  bool no_matrices = false;
  std::string output;
};

void run_generate(const GenerateFlags& flags) {
  const bool is_mixed =
      flags.options.kind == ProblemKind::mixed || flags.options.kind == ProblemKind::dispatch;
  if (!is_mixed && (flags.no_matrices || flags.options.closed_roads)) {
    throw InputError("--no-matrices and --closed-roads need --kind mixed or dispatch");
  }
  const bool json_suits = is_mixed || upper_case(flags.output).ends_with(".JSON");
  const Format format = flags.format.value_or(json_suits ? Format::json : Format::vrplib);
  const OutputFile output(flags.output);
  Problem problem = generate(flags.options);
  for (Profile& profile : problem.profiles) {
    if (flags.no_matrices) profile = {profile.name, {}, {}, {}};
    if (format == Format::json && profile.durations.size() > kMaxMatrixSize) {
      throw InputError("a JSON matrix holds at most " + std::to_string(kMaxMatrixSize) +
                       " places; use " + (is_mixed ? "--no-matrices" : "--format vrplib"));
    }
  }
  output.write([&](std::ostream& out) {
    (format == Format::json ? write_json : write_vrplib)(problem, out);
  });
}

struct ConvertFlags {
  std::string input;
  std::string output;
  ReadOptions read;
  Roads roads;
  int decimals = 3;
};

void run_convert(ConvertFlags& flags) {
  const OutputFile output(flags.output);
  if (std::error_code missing; std::filesystem::equivalent(flags.input, flags.output, missing)) {
    throw InputError(flags.output + ": is the input; write to another file");
  }
  flags.read.max_scale = std::llround(std::pow(10, flags.decimals));
  Problem problem = load_problem(flags.input, flags.read);
  if (!flags.roads.router.empty() || flags.roads.straight_line) {
    // Asking as if for geometry brings the distances too.
    std::vector<std::string> warnings;
    fill_matrices(flags.roads, true, {}, problem, warnings);
    print_warnings(warnings);
  }
  output.write([&](std::ostream& out) { write_json(problem, out); });
  if (problem.units.scale == 1) return;
  print_warnings({"JSON holds whole numbers, so times and costs are multiplied by " +
                  std::to_string(problem.units.scale)});
}

}  // namespace

void add_generate(CLI::App& app) {
  using enum ProblemKind;
  CLI::App& command = *app.add_subcommand("generate", "Make up a problem of any size and kind");
  const auto flags = std::make_shared<GenerateFlags>();
  add_choice(command, "--kind", flags->options.kind,
             std::map<std::string, ProblemKind>{{"tsp", tsp},
                                                {"atsp", atsp},
                                                {"cvrp", cvrp},
                                                {"vrptw", vrptw},
                                                {"pdptw", pdptw},
                                                {"fleet", fleet},
                                                {"mixed", mixed},
                                                {"dispatch", dispatch}},
             "What the problem has (default: cvrp)");
  command.add_option("--size", flags->options.size, "Tasks (default: 100)")->type_name("N");
  command.add_option("--seed", flags->options.seed, "Seed of the random choices (default: 1)")
      ->type_name("N");
  add_choice(command, "--format", flags->format,
             std::map<std::string, Format>{{"json", Format::json}, {"vrplib", Format::vrplib}},
             "Default: json for mixed, dispatch and a .json name, else vrplib");
  CLI::Option* no_matrices = command.add_flag("--no-matrices", flags->no_matrices,
                                              "For mixed and dispatch: write coordinates alone");
  command
      .add_flag("--closed-roads", flags->options.closed_roads,
                "For mixed and dispatch, up to 2,000 places: make a tenth of the legs null")
      ->excludes(no_matrices);
  add_output_flag(command, flags->output, "Write here instead of standard output");
  command.callback([flags] { run_generate(*flags); });
}

void add_convert(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("convert", "Write a problem as VROOM's JSON");
  const auto flags = std::make_shared<ConvertFlags>();
  command.add_option("FILE", flags->input, "The problem, in any format; - for standard input")
      ->required();
  add_read_flags(command, flags->read);
  add_road_flags(command, flags->roads);
  command
      .add_option("--decimals", flags->decimals, "The most to keep of real numbers (default: 3)")
      ->check(between(0, 6))
      ->type_name("N");
  add_output_flag(command, flags->output, "Write here instead of standard output");
  command.callback([flags] { run_convert(*flags); });
}

}  // namespace waypost::app
