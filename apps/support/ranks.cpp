#include "apps/support/ranks.hpp"

#include <dlfcn.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <istream>

#include "apps/support/plan_output.hpp"
#include "solver/cluster/island.hpp"
#include "waypost/io.hpp"

namespace waypost::app {
namespace {

namespace fs = std::filesystem;

std::string_view value_of(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? text : "";
}

bool has_other_ranks() {
  const auto is_several = [&](const char* name) {
    return !value_of(name).empty() && value_of(name) != "1";
  };
  return value_of("WAYPOST_MPI") != "0" &&
         (is_several("OMPI_COMM_WORLD_SIZE") || is_several("PMI_SIZE"));
}

/// Only a file that is replaced whole can hold one plan after another.
bool keeps_drafts(const std::string& output) {
  std::error_code unknown;
  const fs::file_status status = fs::status(output, unknown);
  return !output.empty() && output != "-" && (!fs::exists(status) || fs::is_regular_file(status));
}

void share(Cluster& cluster, Order& order, const RankFiles& files, const RankSolver& solver) {
  const std::size_t fingerprint = fingerprint_of(files.input);
  keep_own_gpu(cluster, order.options);
  if (cluster.rank() != 0) files.output = files.plot = "";
  std::optional<PlanOutput> draft;
  if (keeps_drafts(files.output)) draft.emplace(files.output, std::vector{files.input});

  order.solver = [=, &cluster](const Problem& problem, const SolveOptions& options) {
    Meetings meetings(cluster, problem, options, fingerprint, [&](const Plan& plan) {
      if (draft)
        draft->write(problem, make_report(problem, {.plan = plan, .method = "unfinished"}));
    });
    Solution solution = meetings.conclude(solver(meetings, problem, options));
    cluster.finish();
    if (cluster.rank() != 0) leave(0);
    return solution;
  };
}

}  // namespace

Cluster* join_cluster() {
  if (!has_other_ranks()) return nullptr;
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& place : {folder, folder / "../lib/waypost"}) {
    const fs::path path = place / "waypost_mpi.so";
    if (!fs::exists(path)) continue;
    // Open MPI's own plug-ins look for its symbols in the global scope.
    void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* join = module != nullptr ? dlsym(module, "waypost_join_cluster") : nullptr;
    if (join == nullptr) throw std::runtime_error(std::string("MPI: ") + dlerror());
    return reinterpret_cast<Cluster* (*)()>(join)();
  }
  throw InputError("this build has no MPI; to let each rank work alone, set WAYPOST_MPI=0");
}

void keep_own_gpu(const Cluster& cluster, SolveOptions& options) {
  if (options.gpus.empty()) return;
  std::size_t turn = cluster.rank();
  const std::string_view on_machine = value_of("OMPI_COMM_WORLD_LOCAL_RANK");
  std::from_chars(on_machine.begin(), on_machine.end(), turn);
  options.gpus = {options.gpus[turn % options.gpus.size()]};
}

std::size_t fingerprint_of(const std::string& input) {
  if (input == "-" || (fs::exists(input) && !fs::is_regular_file(input))) {
    throw InputError(input + ": under MPI, the input must be a file that every rank can read");
  }
  std::size_t digest = 0;
  read_file(input, [&](std::istream& stream) {
    std::array<char, 1 << 16> block{};
    while (stream.read(block.data(), block.size()).gcount() > 0) {
      const std::string_view bytes(block.data(), stream.gcount());
      digest = 31 * digest + std::hash<std::string_view>{}(bytes);
    }
  });
  return digest;
}

void share_search(Order& order, const RankFiles& files) {
  if (Cluster* cluster = join_cluster()) share(*cluster, order, files, search_island);
}

void share_proof(Order& order, const ExactOptions& options, const RankFiles& files) {
  Cluster* cluster = join_cluster();
  if (cluster == nullptr) return;
  if (!has_parts(options.method)) {
    cluster->finish();
    if (cluster->rank() != 0) leave(0);
    return print_warnings({"only --method permutations or branch is split, so rank 0 works alone"});
  }
  share(*cluster, order, files, prover_of_parts(options));
}

}  // namespace waypost::app
