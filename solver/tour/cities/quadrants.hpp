// Neighbours on every side of a point, which tie clusters and rows of points to each other.
#pragma once

#include <span>
#include <vector>

#include "solver/search/backend/backend.hpp"
#include "solver/tour/cities/cities.hpp"
#include "solver/tour/crew.hpp"

namespace waypost::tsp {

/// A tree of boxes over the cities that have a point.
class Quadrants {
 public:
  static constexpr int kNearest = 6;
  static constexpr int kOnEachSide = 2;
  static constexpr int kMost = kNearest + 4 * kOnEachSide;

  /// It must not be asked anything if the cutoff is reached by the time that it is built.
  Quadrants(const Cities& cities, Crew& crew, const Cutoff& cutoff);

  /// Appends the nearest cities, and the nearest in each quadrant. Some may come twice.
  void around(int city, std::vector<int>& found) const;

 private:
  struct Entry {
    Point point;
    int city = 0;
  };
  /// Box i has the halves 2i and 2i + 1.
  struct Box {
    Point low;
    Point high;
    int begin = 0;
    int end = 0;
  };
  class Query;

  void split(int index);
  void visit(int index, Query& query) const;

  const Cities& cities_;
  std::vector<Entry> entries_;
  std::vector<Box> boxes_;
  std::vector<int> leaf_of_city_;
  int leaves_ = 1;
};

}  // namespace waypost::tsp
