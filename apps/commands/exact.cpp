// waypost exact and waypost regress
#include "waypost/exact.hpp"

#include <memory>

#include "apps/commands/commands.hpp"
#include "apps/commands/flags.hpp"
#include "apps/support/ranks.hpp"
#include "apps/support/regression.hpp"

namespace waypost::app {
namespace {

void add_proof_flags(CLI::App& command, ExactOptions& options, const std::string& limit_help) {
  using enum ExactMethod;
  std::map<std::string, ExactMethod> methods;
  for (const ExactMethod method : {automatic, permutations, dp, branch}) {
    methods.emplace(name_of(method), method);
  }
  add_choice(command, "--method", options.method, methods,
             "How to prove the optimum (default: auto, the fastest for the problem)");
  command.add_option("--max-seconds", options.max_seconds, limit_help)
      ->check(between(0, kMaxSeconds))
      ->type_name("S");
  command
      .add_option_function<double>(
          "--max-memory", [&options](double gigabytes) { options.max_bytes = gigabytes * 1e9; },
          "Memory that a proof may use (default: half of the host's, or most of the GPU's)")
      ->check(between(0, 1e6))
      ->type_name("GB");
}

void add_problem_flags(CLI::App& command, Regression& run) {
  constexpr int kMaxSize = 64;
  constexpr int kMaxCount = 100'000;
  std::vector<std::string> kinds;
  for (const Family& family : families()) kinds.push_back(family.name);
  CLI::Option* source = command.add_option(
      "FOLDER", run.source, "Read the problems from this folder, or this file, and generate none");
  for (CLI::Option* option :
       {command.add_option("--kind", run.kinds, "Families, with commas between (default: mixed)")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->transform(CLI::IsMember(kinds, CLI::ignore_case))
            ->type_name(""),
        command.add_option("--size", run.size, "Tasks (default: 8)")
            ->check(between(1, kMaxSize))
            ->type_name("N"),
        command.add_option("--min-size", run.min_size, "Take every size from this up to --size")
            ->check(between(1, kMaxSize))
            ->type_name("N"),
        command.add_option("--count", run.count, "Problems (default: 100)")
            ->check(between(1, kMaxCount))
            ->type_name("N"),
        command.add_option("--seed", run.seed, "Of the first problem (default: 1)")
            ->type_name("N")}) {
    option->excludes(source);
  }
  add_read_flags(command, run.read);
  add_objective_flag(command, run.objective);
}

void add_heuristic_flags(CLI::App& command, Regression& run) {
  CLI::Option* solver =
      command
          .add_option("--solver", run.solver,
                      "A shell command that solves the JSON file {} (default: our own search)")
          ->check([](const std::string& text) { return text.empty() ? "is empty" : ""; })
          ->type_name("COMMAND");
  command.add_option("--timeout", run.timeout, "After this a run is a hang (default: 10)")
      ->check(between(0, kMaxSeconds))
      ->type_name("S")
      ->needs(solver);
  command.add_option("--iterations", run.iterations, "Moves that our own search may propose")
      ->check(between(0, kMaxIterations))
      ->type_name("N")
      ->excludes(solver);
}

void add_outcome_flags(CLI::App& command, Regression& run) {
  command
      .add_option("--max-gap", run.max_gap_percent,
                  "Extra cost that is not yet a miss (default: 0)")
      ->check(between(0, 1e9))
      ->type_name("PERCENT");
  command.add_option("--max-misses", run.max_misses, "Misses that still pass (default: 0)")
      ->check(between(0, 1e9))
      ->type_name("N");
  command.add_flag("--strict", run.options.strict, "Count a lost tie-break as a miss");
  command.add_option("--shrink", run.options.shrink, "Failures to shrink and save (default: 3)")
      ->check(between(0, 1e9))
      ->type_name("N");
  command.add_option("--save", run.save, "Where they go (default: regress-failures)")
      ->type_name("FOLDER");
  command.add_option("--junit", run.junit, "Write JUnit XML here")->type_name("FILE");
}

}  // namespace

void add_exact(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("exact", "Prove the best plan of a small problem");
  const auto flags = std::make_shared<SolveFlags>();
  const auto options = std::make_shared<ExactOptions>();
  add_solve_flags(command, *flags);
  add_proof_flags(command, *options,
                  "Without --time-limit, refuse a proof estimated to take longer (default: 3600)");
  flags->order.solver = [options](const Problem& problem, const SolveOptions& solve_options) {
    options->solve = solve_options;
    return solve_exact(problem, *options);
  };
  command.callback([flags, options] {
    share_proof(flags->order, *options, {flags->input, flags->output, flags->plot});
    run_solver(*flags);
  });
}

void add_regress(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("regress", "Check a heuristic against proven optima");
  const auto run = std::make_shared<Regression>();
  add_problem_flags(command, *run);
  add_heuristic_flags(command, *run);
  add_outcome_flags(command, *run);
  add_proof_flags(command, run->options.exact,
                  "Skip a problem whose proof is estimated to take longer (default: 60)");
  add_device_flags(command, run->options.exact.solve);
  command.callback([run] { leave(run_regression(*run) ? 0 : 1); });
}

}  // namespace waypost::app
