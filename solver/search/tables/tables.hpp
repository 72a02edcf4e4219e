// What the search works out about a problem once, before its first move.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solver/search/tables/fast_tables.hpp"
#include "solver/search/tables/guide.hpp"
#include "solver/search/tables/local_matrices.hpp"
#include "solver/search/tables/tables_view.hpp"

namespace waypost::search {

/// Owns what its view points at. The problem's arrays have to outlive it.
class Tables {
 public:
  /// Throws CutShort.
  Tables(const ProblemView& problem, const Workers& workers);
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  const ProblemView& problem() const { return problem_; }
  const TablesView& view() const { return view_; }
  Tier tier() const { return fast_ ? fast_->tier : Tier::general; }

  /// The capacity tier, with routes of hundreds of tasks. Moves then fold them, and commits join
  /// edits on them. On shorter routes both cost more than they gain.
  bool long_routes() const { return long_routes_; }

  /// The windows tier, with shipments or with jobs that pick up beside ones that deliver.
  bool loads_rise() const { return fast_ && fast_->loads_rise; }

  bool has_timely_neighbours() const {
    return neighbours_.size() > static_cast<std::size_t>(problem_.tasks) * view_.neighbour_count;
  }

  std::span<const int> neighbours(int task) const {
    const auto count = static_cast<std::size_t>(view_.neighbour_count);
    return std::span(neighbours_).subspan(task * count, count);
  }

  /// What the drive between two nodes costs a typical vehicle, or kImpossible.
  Cost drive(int from, int to) const;
  const VehicleType& typical_vehicle() const { return typical_; }

  /// The usual cost of a drive from a task to its fifth neighbour.
  double spacing() const { return spacing_; }
  /// Travel is by straight lines, so a detour saves nothing but rounding.
  bool planar() const { return planar_; }
  /// The shares of sampled legs that are missing or cost clearly more than a detour, and that cost
  /// clearly more than the way back.
  double shortcut_share() const { return shortcut_share_; }
  double one_way_share() const { return one_way_share_; }

 private:
  void add_neighbours(const Workers& workers);
  void add_timely_neighbours(const Workers& workers);
  void add_order_keys();
  void sample_legs();
  void add_usual_lengths();

  ProblemView problem_;
  VehicleType typical_;
  std::optional<FastTables> fast_;
  LocalMatrices local_;
  Guide guide_;
  std::vector<int> neighbours_;
  std::vector<std::uint16_t> order_keys_;
  std::vector<float> usual_lengths_;
  TablesView view_;
  bool planar_ = false;
  bool long_routes_ = false;
  double spacing_ = 0;
  double shortcut_share_ = 0;
  double one_way_share_ = 0;
};

/// The mean, with the few values that are far above the others cut down. Huge entries that stand
/// for a missing road then do not set the scale of a search.
double clipped_mean(std::vector<double> values);

}  // namespace waypost::search
