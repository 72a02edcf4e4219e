// Flags that several subcommands share.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>

#include "apps/support/pipeline.hpp"
#include "instances/read.hpp"

namespace waypost::app {

/// A flag whose value is one of the names in `choices`, in any letter case.
template <typename Target, typename Value>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Target& target,
                        const std::map<std::string, Value>& choices, const std::string& help) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  const auto set = [&target, choices](const std::string& name) { target = choices.at(name); };
  return command.add_option_function<std::string>(flag, set, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->type_name("");
}

/// Accepts a number from `low` to `high`. Unlike CLI::Range, it refuses "nan".
CLI::Validator between(double low, double high);

inline constexpr int kMaxThreads = 4096;
inline constexpr double kMaxSeconds = 1e9;
inline constexpr double kMaxIterations = 1e18;

/// -o, with standard output as its default.
void add_output_flag(CLI::App& command, std::string& path, const std::string& help);

/// --round.
void add_read_flags(CLI::App& command, ReadOptions& options);

/// --router, --straight-line and --router-timeout.
void add_road_flags(CLI::App& command, Roads& roads);

/// --threads and --device.
void add_device_flags(CLI::App& command, SolveOptions& options);

/// --time-limit, --iterations and --seed. `whole` and `each` end the help of the first two.
void add_budget_flags(CLI::App& command, std::optional<double>& time_limit, SolveOptions& options,
                      const std::string& whole, const std::string& each);

/// --objective.
void add_objective_flag(CLI::App& command, std::optional<Objective>& objective);

/// What `solve` takes, and any command that works like it.
struct SolveFlags {
  std::string input;
  std::string output;
  std::string plot;
  ReadOptions read;
  std::optional<Objective> objective;
  Order order;
};

void add_solve_flags(CLI::App& command, SolveFlags& flags);

/// Reads the input, runs `flags.order.solver` with a progress line and Ctrl-C, writes the plan and
/// ends the process.
[[noreturn]] void run_solver(SolveFlags& flags);

}  // namespace waypost::app
