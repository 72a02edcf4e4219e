#include "solver/search/tables/local_matrices.hpp"

#include <unordered_map>

namespace waypost::search {

void LocalMatrices::adopt(ProblemView& problem, const Workers& workers) {
  std::unordered_map<int, int> numbers;
  nodes_.assign(problem.nodes.begin(), problem.nodes.end());
  for (Node& node : nodes_) {
    if (node.place == kNowhere) continue;
    const auto [entry, added] = numbers.try_emplace(node.place, static_cast<int>(places_.size()));
    if (added) places_.push_back(node.place);
    node.place = entry->second;
  }

  constexpr std::size_t kMostCells = 24'000'000;
  std::size_t cells = 0;
  for (const ProfileView& profile : problem.profiles) {
    for (const MatrixView& matrix : {profile.durations, profile.distances, profile.costs}) {
      cells += matrix.size > 0 ? places_.size() * places_.size() : 0;
    }
  }
  if (cells > kMostCells) return;
  for (const ProfileView& profile : problem.profiles) {
    profiles_.push_back({copy(profile.durations, workers), copy(profile.distances, workers),
                         copy(profile.costs, workers)});
  }
  problem.nodes = nodes_;
  problem.profiles = profiles_;
}

MatrixView LocalMatrices::copy(const MatrixView& matrix, const Workers& workers) {
  if (matrix.size == 0) return {};
  const int size = static_cast<int>(places_.size());
  std::vector<std::uint32_t>& cells = cells_.emplace_back(places_.size() * size);
  workers.at_most(1 + size / 256).for_each(size, [&](std::int64_t from) {
    for (int to = 0; to < size; ++to) cells[from * size + to] = matrix(places_[from], places_[to]);
  });
  return {.cells = cells, .size = size};
}

}  // namespace waypost::search
