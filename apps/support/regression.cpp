#include "apps/support/regression.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

#include "apps/support/files.hpp"
#include "apps/support/pipeline.hpp"
#include "apps/support/process.hpp"
#include "instances/regress/command.hpp"
#include "instances/regress/findings.hpp"
#include "instances/regress/tight.hpp"
#include "instances/text/lines.hpp"
#include "instances/write.hpp"
#include "solver/model/validate.hpp"
#include "waypost/check.hpp"
#include "waypost/parallel.hpp"

namespace waypost::app {
namespace {

namespace fs = std::filesystem;

/// The kinds take turns, and so do the sizes. Each is named as `waypost generate` would need it.
std::vector<Problem> generated(const Regression& regression) {
  const int least = regression.min_size.value_or(regression.size);
  if (least > regression.size) throw InputError("--min-size is above --size");
  const int kinds = static_cast<int>(regression.kinds.size());
  std::vector<Problem> problems(regression.count);
  for (int index = 0; index < regression.count; ++index) {
    const Family& family =
        *std::ranges::find(families(), regression.kinds[index % kinds], &Family::name);
    const int size = least + index / kinds % (regression.size - least + 1);
    const std::uint64_t seed = regression.seed + index;
    problems[index] = family.kind ? generate({.kind = *family.kind, .size = size, .seed = seed})
                                  : generate_tight(size, seed);
    problems[index].name = family.name + "-" + std::to_string(size) + "-" + std::to_string(seed);
  }
  return problems;
}

std::vector<fs::path> problem_files(const fs::path& source) {
  if (!fs::is_directory(source)) return {source};
  const std::set<std::string> extensions{".JSON", ".VRP", ".TSP", ".ATSP", ".TXT"};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(source)) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.') &&
        extensions.contains(upper_case(entry.path().extension().string()))) {
      files.push_back(entry.path());
    }
  }
  if (files.empty()) {
    throw InputError(source.string() + ": holds no .json, .vrp, .tsp, .atsp or .txt file");
  }
  std::ranges::sort(files);
  return files;
}

std::vector<Problem> loaded(const Regression& regression) {
  std::vector<Problem> problems;
  for (const fs::path& path : problem_files(regression.source)) {
    Problem& problem = problems.emplace_back(load_problem(path, regression.read));
    problem.name = path.filename();
    try {
      if (lacks_matrices(problem)) throw InputError("has no matrices, and regress fetches none");
      require_usable_steps(problem, {});
    } catch (const InputError& error) {
      throw InputError(path.string() + ": " + error.what());
    }
  }
  return problems;
}

void save_shrunk(const RegressReport& report, const fs::path& folder) {
  for (const Trial& trial : report.trials) {
    if (!trial.shrunk) continue;
    const Shrunk& shrunk = *trial.shrunk;
    fs::create_directories(folder);
    const fs::path path = folder / (trial.name + ".minimal.json");
    OutputFile(path).write([&](std::ostream& out) { write_json(shrunk.problem, out); });
    write_saved(shrunk, path.string(), std::cout);
  }
}

}  // namespace

const std::vector<Family>& families() {
  using enum ProblemKind;
  static const std::vector<Family> all{{"tsp", tsp},     {"atsp", atsp},         {"cvrp", cvrp},
                                       {"vrptw", vrptw}, {"pdptw", pdptw},       {"fleet", fleet},
                                       {"mixed", mixed}, {"dispatch", dispatch}, {"tight", {}}};
  return all;
}

bool run_regression(Regression regression) {
  RegressOptions& options = regression.options;
  SolveOptions& proof = options.exact.solve;
  if (proof.device == Device::gpu) wake_gpu();
  std::optional<OutputFile> junit;
  if (!regression.junit.empty()) junit.emplace(regression.junit);
  if (fs::exists(regression.save) && !fs::is_directory(regression.save)) {
    throw InputError(regression.save + ": is not a folder");
  }
  std::vector<Problem> problems =
      regression.source.empty() ? generated(regression) : loaded(regression);
  for (Problem& problem : problems) {
    problem.objective = regression.objective.value_or(problem.objective);
  }

  if (proof.device == Device::gpu) require_gpu();
  proof.stop = stop_on_signals();
  options.max_gap = regression.max_gap_percent / 100;
  options.jobs = thread_count(proof.threads);
  // The search finds the same plan on every device, and small problems suit the CPU.
  const Heuristic heuristic =
      regression.solver.empty()
          ? search_heuristic({.iterations = regression.iterations,
                              .threads = 1,
                              .device = Device::cpu,
                              .stop = proof.stop})
          : command_heuristic(regression.solver, regression.timeout, proof.stop);
  const RegressReport report = regress(problems, heuristic, options);

  write_summary(report, std::cout);
  if (junit) junit->write([&](std::ostream& out) { write_junit(report, out); });
  save_shrunk(report, regression.save);
  const int misses = report.count(Verdict::miss);
  return std::ranges::count_if(report.trials, &Trial::failed) == misses &&
         misses <= regression.max_misses && !proof.stop.stop_requested() &&
         report.count(Verdict::skipped) < std::ssize(problems);
}

}  // namespace waypost::app
