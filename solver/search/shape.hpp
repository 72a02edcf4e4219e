// How a budget is divided between individuals and proposals, and what moves look like.
#pragma once

#include "solver/search/backend/engine.hpp"
#include "solver/search/budget.hpp"
#include "solver/search/population/individual.hpp"

namespace waypost::search {

struct Shape {
  int individuals = 1;
  int proposals = 1;  ///< For each individual in each round.
};

/// For a counted budget it depends on the problem and the count alone, never on the hardware.
Shape choose_shape(const Budget& budget, const Engine& engine, const Tables& tables, int routes);

/// While a search is hot, most proposals for one plan are accepted and conflict. So where routes
/// are few, the same width is at first spread over more individuals. `progress` runs from 0 to 1.
Shape shape_at(Shape shape, const Tables& tables, int routes, double progress);

/// A rough figure, to plan with until one is measured.
double expected_rate(Device device, int width, Tier tier);

/// Whether a GPU that has yet to be started would shorten or improve a search.
bool gpu_repays(const Budget& budget, int threads);

/// Moves that suit routes like those of `plan`. Key, temperature and prices are not set.
MoveSettings choose_settings(const Tables& tables, const Individual& plan);

/// The usual size of a change in cost, to which temperatures are relative.
double temperature_unit(const Tables& tables, const Individual& plan);

}  // namespace waypost::search
