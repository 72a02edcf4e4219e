#include "solver/cluster/gpus.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "solver/cluster/island.hpp"
#include "solver/cluster/threads.hpp"
#include "solver/model/validate.hpp"
#include "solver/solve.hpp"

namespace waypost {
namespace {

constexpr std::size_t kMostGpus = 64;

/// Empty unless it is all numbers, with commas between.
std::vector<int> numbers_in(std::string_view list) {
  std::vector<int> numbers;
  for (const char *next = list.data(), *end = next + list.size();; ++next) {
    int number = 0;
    const auto [past, error] = std::from_chars(next, end, number);
    if (error != std::errc{} || number < 0 || (past != end && *past != ',')) return {};
    numbers.push_back(number);
    if ((next = past) == end) return numbers;
  }
}

Solution share(const Problem& problem, const SolveOptions& options, const RankSolver& solver) {
  const auto on_own_gpu = [&](Meetings& meetings, const Problem& same, SolveOptions own) {
    own.gpus = {options.gpus[meetings.rank()]};
    const OnGpu gpu = take_first_gpu(own);
    return solver(meetings, same, own);
  };
  return solve_on_threads(static_cast<int>(options.gpus.size()), problem, options, on_own_gpu);
}

}  // namespace

void set_device(SolveOptions& options, std::string_view text) {
  std::string name;
  for (const unsigned char letter : text) {
    if (letter != ' ') name += static_cast<char>(std::tolower(letter));
  }
  std::vector<int> gpus;
  if (name.starts_with("gpu:")) gpus = numbers_in(std::string_view(name).substr(4));
  if (gpus.empty() && name != "auto" && name != "cpu" && name != "gpu") {
    throw InputError("'" + std::string(text) + "' is not auto, cpu, gpu or a list such as gpu:0,1");
  }
  if (gpus.size() > kMostGpus)
    throw InputError("lists over " + std::to_string(kMostGpus) + " GPUs");
  options.device = name == "auto" ? Device::automatic : name == "cpu" ? Device::cpu : Device::gpu;
  options.gpus = std::move(gpus);
}

OnGpu take_first_gpu(SolveOptions& options) {
  if (options.gpus.empty()) return OnGpu(std::nullopt);
  options.device = Device::gpu;
  return OnGpu(std::exchange(options.gpus, {}).front());
}

Solution solve_on_gpus(const Problem& problem, const SolveOptions& options) {
  require_gpus(options.gpus);
  if (options.gpus.size() > 1 && repays_islands(problem)) {
    return share(problem, options, search_island);
  }
  SolveOptions alone = options;
  const OnGpu gpu = take_first_gpu(alone);
  return solve_valid(problem, alone);
}

Solution solve_exact_on_gpus(const Problem& problem, const ExactOptions& options) {
  validate(problem);
  require_gpus(options.solve.gpus);
  if (options.solve.gpus.size() > 1 && has_parts(options.method)) {
    return share(problem, options.solve, prover_of_parts(options));
  }
  ExactOptions alone = options;
  const OnGpu gpu = take_first_gpu(alone.solve);
  return solve_exact(problem, alone);
}

}  // namespace waypost
