// The C++ column of features.py: prints the seconds that each feature takes on one JSON file.
#include <iostream>
#include <sstream>

#include "apps/support/roads.hpp"
#include "waypost/waypost.hpp"

namespace {

using namespace waypost;

template <class Call>
auto timed(const char* feature, const Call& call) {
  const auto begun = std::chrono::steady_clock::now();
  auto result = call();
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - begun;
  std::cout << feature << ": " << spent.count() << '\n';
  return result;
}

void time_features(const char* path, int threads, std::int64_t moves) {
  const Problem problem = timed("read", [&] {
    Problem read = read_problem(std::filesystem::path(path));
    std::vector<std::string> warnings;
    app::fill_matrices({.straight_line = 40}, false, {}, read, warnings);
    return read;
  });
  const SolveOptions first{.iterations = 0, .threads = threads, .device = Device::cpu};
  SolveOptions search = first;
  search.iterations = moves;
  timed("first plan", [&] { return solve(problem, first); });
  const Solution solution = timed("search", [&] { return solve(problem, search); });
  timed("warm start", [&] { return solve_from(problem, solution.plan, first); });
  timed("batch of 4", [&] { return solve_batch(std::vector(4, problem), {first}); });
  timed("check", [&] { return check(problem, solution.plan); });
  timed("page", [&] {
    std::ostringstream page;
    write_picture(problem, make_report(problem, solution), PictureFormat::html, page);
    return page.str();
  });
  timed("insertion", [&] {
    Task job{.id = 1 << 30, .location = problem.tasks.front().location};
    job.delivery.resize(problem.dimensions);
    job.pickup.resize(problem.dimensions);
    return Inserter(problem, solution.plan).cheapest(job);
  });
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 4) throw InputError("usage: features_bench FILE THREADS MOVES");
    time_features(argv[1], std::stoi(argv[2]), std::stoll(argv[3]));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
