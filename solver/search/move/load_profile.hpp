// The loads along a workspace's routes, cached so that a gap is tested without a replay.
#pragma once

#include "solver/rules/load.hpp"
#include "solver/search/move/team.hpp"
#include "solver/search/move/workspace.hpp"

namespace waypost::search {

/// Where loads only fall, it holds one number for each slot and dimension: the load at the start.
/// Otherwise it holds three for each gap and dimension: the load there, and its peaks up to and
/// from there. All are within capacity, so 32 bits hold them.
template <class Team, class Space, bool Relaxed>
class LoadProfile {
 public:
  WAYPOST_SHARED LoadProfile(const SearchState& state, Carver& memory)
      : problem_(state.problem),
        stride_(state.capacity),
        starts_(memory.take<std::uint32_t>(dimensions() * kMaxSlots)),
        gaps_(memory.take<std::uint32_t>(rows() * stride_)) {}

  /// False if the route is over capacity.
  WAYPOST_SHARED bool rebuild(const Space& space, int index) {
    const int first = space.slots[index].start + 1;
    const int length = space.slots[index].length();
    const VehicleType& type = problem_.types[space.slots[index].type];
    for (int dimension = 0; dimension < dimensions(); ++dimension) {
      const auto step = [&](int at) { return load_step(problem_, space.node(at), dimension); };
      const std::int64_t start =
          Team{}.sum(length, [&](int at) { return step(first + at).preload; });
      const std::int64_t capacity = capacity_of(problem_, type, dimension);
      if (start > capacity) return false;
      Team{}.once([&] { starts_[dimension * kMaxSlots + index] = start; });
      if (!problem_.has_pickups) continue;

      std::uint32_t* level = row(dimension, kLevel);
      Team{}.template chain<1>(level, first, length + 1, start, false, [&](int at) {
        return LoadChange{step(at - 1).change, LoadChange::kVeryLow};
      });
      const auto over = [&](int at) {
        return level[first + at] + step(first + at).change > capacity;
      };
      if (Team{}.first(length, over) >= 0) return false;
      const auto peak = [&](int at) { return Step<std::int64_t>{0, level[at]}; };
      Team{}.template chain<1>(row(dimension, kPeakBefore), first, length + 1, start, false, peak);
      Team{}.template chain<-1>(row(dimension, kPeakAfter), first + length, length + 1,
                                std::int64_t{0}, false, peak);
    }
    return true;
  }

  /// Makes room for `count` visits, for the slots after the one that ends at `end`.
  WAYPOST_SHARED void shift(const Space& space, int end, int count) {
    for (int index = 0; index < rows(); ++index) {
      Team{}.shift(gaps_ + index * stride_ + end, space.size - end, count);
    }
  }

  /// Whether what a job has delivered can be loaded at the start.
  WAYPOST_SHARED bool start_fits(const VehicleType& type, int index, int node) const {
    return all_within(type, [&](int dimension) {
      return starts_[dimension * kMaxSlots + index] + load_step(problem_, node, dimension).preload;
    });
  }

  /// For a job that is not a shipment and passes start_fits.
  WAYPOST_SHARED bool job_fits(const VehicleType& type, int position, int node) const {
    return !problem_.has_pickups || all_within(type, [&](int dimension) {
      const Demand demand = demand_of(problem_, node, dimension);
      const auto before = std::int64_t{row(dimension, kPeakBefore)[position]} + demand.delivery;
      const auto after = std::int64_t{row(dimension, kPeakAfter)[position]} + demand.pickup;
      return before > after ? before : after;
    });
  }

  /// Whether a shipment can be aboard in one gap.
  WAYPOST_SHARED bool shipment_fits(const VehicleType& type, int position, int pickup) const {
    return !problem_.has_pickups || all_within(type, [&](int dimension) {
      return std::int64_t{row(dimension, kLevel)[position]} +
             demand_of(problem_, pickup, dimension).pickup;
    });
  }

 private:
  using LoadChange = Step<std::int64_t>;
  enum Row { kLevel, kPeakBefore, kPeakAfter, kRows };

  WAYPOST_SHARED int dimensions() const {
    return Relaxed && problem_.has_reloads ? 0 : problem_.dimensions;
  }
  WAYPOST_SHARED int rows() const { return problem_.has_pickups ? kRows * dimensions() : 0; }

  WAYPOST_SHARED std::uint32_t* row(int dimension, Row which) const {
    return gaps_ + (dimension * kRows + which) * stride_;
  }

  template <class Load>
  WAYPOST_SHARED bool all_within(const VehicleType& type, const Load& load) const {
    for (int dimension = 0; dimension < dimensions(); ++dimension) {
      if (load(dimension) > capacity_of(problem_, type, dimension)) return false;
    }
    return true;
  }

  const ProblemView& problem_;
  int stride_;
  std::uint32_t* starts_;
  std::uint32_t* gaps_;
};

}  // namespace waypost::search
