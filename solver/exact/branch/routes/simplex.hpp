// A small linear program, by the primal simplex method with a dense inverse. It only suggests
// prices, any of which give a valid bound, so its rounding can do no harm.
#pragma once

#include <vector>

namespace waypost::exact {

/// Minimises the cost of meeting each row's demand with variables that are not negative.
class Simplex {
 public:
  struct Row {
    double demand = 0;
    double per_excess = 0;  ///< The cost of passing it.
  };
  struct Entry {
    int row;
    double value;
  };

  /// Falling short of a demand costs `penalty` a unit, so there is always a solution.
  Simplex(const std::vector<Row>& rows, double penalty);

  void add(double cost, std::vector<Entry> entries);
  /// Goes on from the last basis, for a limited number of pivots.
  void solve();

  double dual(int row) const { return duals_[row]; }
  /// Of the variables that were added, in their order.
  std::vector<double> values() const;

 private:
  struct Variable {
    double cost;
    std::vector<Entry> entries;
  };

  /// The variable of the least reduced cost, or -1 if none is negative.
  int entering() const;
  bool pivot(int variable);
  void find_duals();

  int rows_;
  std::vector<Variable> variables_;  ///< Each row's excess and shortfall come first.
  std::vector<int> basis_;           ///< By row, as are the next two.
  std::vector<double> levels_;
  std::vector<double> duals_;
  std::vector<double> inverse_;
};

}  // namespace waypost::exact
