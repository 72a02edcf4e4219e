// A plan divided into groups of nearby routes, each of which is a problem of its own.
#pragma once

#include <vector>

#include "solver/search/move/random.hpp"
#include "waypost/plan.hpp"
#include "waypost/problem.hpp"

namespace waypost {

/// Of a problem without dispatch rules. Every vehicle and every task is in one region.
class Regions {
 public:
  /// The regions have about equal numbers of tasks. `plan` has at least `count` routes.
  Regions(const Problem& problem, const Plan& plan, int count, search::Random random);

  /// The region's tasks and vehicles, with their routes as `steps`.
  Problem part(int region) const;

  /// A plan of `part(region)`, in the numbers of the whole problem.
  Plan in_whole(int region, Plan plan) const;

  /// `plan` with the region's routes replaced by those that `donor` has there.
  Plan grafted(int region, const Plan& plan, const Plan& donor) const;

 private:
  const Problem& problem_;
  Plan plan_;
  std::vector<int> of_vehicle_;
  std::vector<int> of_task_;
};

}  // namespace waypost
