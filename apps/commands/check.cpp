// waypost check and waypost plot: the commands that take a problem and a plan
#include <memory>

#include "apps/commands/commands.hpp"
#include "apps/commands/flags.hpp"
#include "apps/support/plan_output.hpp"
#include "instances/report/read_plan.hpp"

namespace waypost::app {
namespace {

constexpr int kInfeasible = 1;

struct CheckFlags {
  std::string instance;
  std::string plan;
  std::string output;
  ReadOptions read;
  Roads roads;
  bool geometry = false;
  PictureFormat format = PictureFormat::html;
};

struct Loaded {
  PlanOutput output;
  Problem problem = {};
  StatedPlan stated = {};
};

Loaded load(const CheckFlags& flags, std::optional<PictureFormat> fallback) {
  if (flags.instance == "-" && flags.plan == "-") {
    throw InputError("the problem and the plan cannot both come from standard input");
  }
  Loaded loaded{PlanOutput(flags.output, {flags.instance, flags.plan}, fallback)};
  Problem& problem = loaded.problem = load_problem(flags.instance, flags.read);
  loaded.output.require_fit(problem);
  std::vector<std::string> warnings;
  fill_matrices(flags.roads, flags.geometry, {}, problem, warnings);
  print_warnings(warnings);
  read_file(flags.plan, [&](std::istream& stream) { loaded.stated = read_plan(problem, stream); });
  return loaded;
}

[[noreturn]] void run_check(const CheckFlags& flags) {
  const Loaded loaded = load(flags, std::nullopt);
  const Problem& problem = loaded.problem;
  const CheckResult result = check(problem, loaded.stated);
  const bool rewrite = result.feasible() && !flags.output.empty();
  if (rewrite) {
    Report report = report_of(problem, loaded.stated.plan);
    add_reasons(problem, report);
    loaded.output.write(problem, report);
  }
  if (!rewrite || flags.output != "-") {
    OutputFile("-").write(
        [&](std::ostream& out) { write_verdict(problem, result, loaded.stated.cost, out); });
  }
  leave(result.feasible() ? 0 : kInfeasible);
}

void run_plot(const CheckFlags& flags) {
  constexpr std::size_t kMostWarnings = 10;
  const auto [output, problem, stated] = load(flags, flags.format);
  if (!output.is_picture()) {
    throw InputError(flags.output + ": a picture is .html, .svg, .geojson or .csv");
  }
  Report report = report_of(problem, stated.plan);
  add_reasons(problem, report);
  if (flags.geometry) fill_geometry(flags.roads, {}, problem, report.schedule, report.warnings);
  output.write(problem, report);
  report.warnings.resize(std::min(report.warnings.size(), kMostWarnings));
  print_warnings(report.warnings);
}

std::shared_ptr<CheckFlags> add_plan_flags(CLI::App& command) {
  auto flags = std::make_shared<CheckFlags>();
  command.add_option("INSTANCE", flags->instance, "The problem, in any format")->required();
  command.add_option("PLAN", flags->plan, "JSON in VROOM's output shape, a .sol or a .tour")
      ->required();
  add_read_flags(command, flags->read);
  add_road_flags(command, flags->roads);
  return flags;
}

}  // namespace

void add_check(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "check", "Replay any solver's plan, and list its violations and its cost");
  const auto flags = add_plan_flags(command);
  add_output_flag(command, flags->output, "Write a feasible plan here, as `solve -o` would");
  command.callback([flags] { run_check(*flags); });
}

void add_plot(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("plot", "Draw any solver's plan as a page, a map or a table");
  const auto flags = add_plan_flags(command);
  add_output_flag(command, flags->output, "Write here: .html, .svg, .geojson or .csv");
  add_choice(command, "--format", flags->format,
             std::map<std::string, PictureFormat>{{"html", PictureFormat::html},
                                                  {"svg", PictureFormat::svg},
                                                  {"geojson", PictureFormat::geojson},
                                                  {"csv", PictureFormat::csv}},
             "For standard output, or a name that implies none (default: html)");
  command.add_flag("--geometry", flags->geometry, "Draw the roads that the router takes");
  command.callback([flags] { run_plot(*flags); });
}

}  // namespace waypost::app
