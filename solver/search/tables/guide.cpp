#include "solver/search/tables/guide.hpp"

#include <algorithm>
#include <array>

#include "solver/search/move/random.hpp"

namespace waypost::search {
namespace {

constexpr std::size_t kMostNodes = 6000;
constexpr Cost kOne = 1 << GuideRates::kBits;
constexpr auto kMatrices =
    std::to_array({&ProfileView::durations, &ProfileView::distances, &ProfileView::costs});

/// By profile, then matrix: each entry is at least this many 1/kOne of the guide. 0 promises
/// nothing.
using Ratios = std::vector<std::array<Cost, kMatrices.size()>>;

/// Of entries between random nodes, leaving out zeros.
double median_entry(const ProblemView& problem, const MatrixView& matrix) {
  std::vector<std::uint32_t> entries;
  Random random(1);
  const auto place = [&] { return problem.nodes[random.below(problem.tasks)].place; };
  for (int sample = 0; sample < std::min(8 * problem.tasks, 400); ++sample) {
    const int from = place();
    const std::uint32_t entry = matrix(from, place());
    if (entry > 0 && entry != kNoRoad) entries.push_back(entry);
  }
  if (entries.empty()) return 0;
  std::ranges::nth_element(entries, entries.begin() + std::ssize(entries) / 2);
  return entries[entries.size() / 2];
}

/// For the matrices that some vehicle pays for or is timed by.
Ratios typical_ratios(const ProblemView& problem) {
  std::vector<std::array<double, kMatrices.size()>> medians(problem.profiles.size);
  double unit = 0;
  for (const VehicleType& type : problem.types) {
    const std::array used{
        type.per_duration > 0 || problem.has_times || type.per_distance + type.per_toll == 0,
        type.per_distance > 0, type.per_toll > 0};
    for (std::size_t which = 0; which < used.size(); ++which) {
      double& median = medians[type.profile][which];
      if (!used[which] || median > 0) continue;
      median = median_entry(problem, problem.profiles[type.profile].*kMatrices[which]);
      if (median > 0 && (unit == 0 || median < unit)) unit = median;
    }
  }
  Ratios ratios(medians.size());
  for (std::size_t profile = 0; profile < ratios.size() && unit > 0; ++profile) {
    std::ranges::transform(medians[profile], ratios[profile].begin(), [&](double median) {
      return static_cast<Cost>(std::min(median / unit, 1e4) * kOne);
    });
  }
  return ratios;
}

std::vector<std::int32_t> least_entries(const ProblemView& problem, const Ratios& ratios,
                                        const Workers& workers) {
  const int size = static_cast<int>(problem.nodes.size);
  std::vector<std::int32_t> legs(problem.nodes.size * size, kLongestFastLeg);
  workers.at_most(1 + size / 256).for_each(size, [&](std::int64_t from) {
    std::int32_t* row = &legs[from * size];
    const int here = problem.nodes[from].place;
    for (std::size_t profile = 0; profile < ratios.size(); ++profile) {
      for (std::size_t which = 0; which < kMatrices.size(); ++which) {
        if (ratios[profile][which] == 0) continue;
        const MatrixView matrix = problem.profiles[profile].*kMatrices[which];
        const double factor =
            static_cast<double>(kOne) / static_cast<double>(ratios[profile][which]);
        for (int to = 0; to < size; ++to) {
          const int there = problem.nodes[to].place;
          const double entry = here == kNowhere || there == kNowhere ? 0 : matrix(here, there);
          row[to] = static_cast<std::int32_t>(std::min<double>(row[to], entry * factor));
        }
      }
    }
  });
  constexpr int kTile = 32;
  for (std::size_t top = 0; top < size; top += kTile) {
    workers.cutoff.throw_if_reached();
    for (std::size_t to = top; to < size; ++to) {
      for (std::size_t from = top; from < std::min(top + kTile, to); ++from) {
        legs[from * size + to] = legs[to * size + from] =
            std::min(legs[from * size + to], legs[to * size + from]);
      }
    }
  }
  return legs;
}

}  // namespace

Guide make_guide(const ProblemView& problem, const Workers& workers) {
  Guide guide;
  Ratios ratios(problem.profiles.size);
  const MatrixView& durations = problem.profiles[0].durations;
  const auto has_place = [](const Node& node) { return node.place != kNowhere; };
  if (durations.points.size > 0 && std::ranges::all_of(problem.nodes, has_place)) {
    for (const Node& node : problem.nodes) guide.points.push_back(durations.points[node.place]);
    guide.metric = durations.metric;
    ratios[0][0] = kOne;
  } else if (problem.nodes.size <= kMostNodes) {
    ratios = typical_ratios(problem);
    guide.legs = least_entries(problem, ratios, workers);
  }

  for (const VehicleType& type : problem.types) {
    // A smaller rate is still a bound, and these cannot overflow.
    const auto product = [&](Cost rate, int which) {
      return std::min(std::min(rate, Cost{1} << 30) * ratios[type.profile][which], Cost{1} << 32);
    };
    guide.rates.push_back(
        {product(type.per_duration, 0) + product(type.per_distance, 1) + product(type.per_toll, 2),
         product(type.drive_ticks, 0)});
  }
  return guide;
}

}  // namespace waypost::search
