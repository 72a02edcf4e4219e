#include "solver/exact/branch/routes/simplex.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace waypost::exact {

Simplex::Simplex(const std::vector<Row>& rows, double penalty)
    : rows_(static_cast<int>(rows.size())), duals_(rows_), inverse_(rows.size() * rows.size()) {
  constexpr double kNudge = 1e-4;  // Unequal demands keep the pivots from stalling.
  std::minstd_rand random;
  for (int row = 0; row < rows_; ++row) {
    const double demand = rows[row].demand - kNudge * (1 + random() % 1000) / 1000;
    variables_.push_back({rows[row].per_excess, {{row, -1}}});
    variables_.push_back({penalty, {{row, 1}}});
    basis_.push_back(2 * row + (demand > 0 ? 1 : 0));
    levels_.push_back(std::abs(demand));
    inverse_[row * rows_ + row] = demand > 0 ? 1 : -1;
  }
  find_duals();
}

void Simplex::add(double cost, std::vector<Entry> entries) {
  variables_.push_back({cost, std::move(entries)});
}

void Simplex::solve() {
  constexpr int kPivotsForRow = 30;
  for (int left = kPivotsForRow * rows_; left > 0; --left) {
    const int variable = entering();
    if (variable < 0 || !pivot(variable)) return;
    find_duals();
  }
}

std::vector<double> Simplex::values() const {
  const int first = 2 * rows_;
  std::vector<double> values(variables_.size() - first);
  for (int row = 0; row < rows_; ++row) {
    if (basis_[row] >= first) values[basis_[row] - first] = levels_[row];
  }
  return values;
}

int Simplex::entering() const {
  double least = -0.1;
  int found = -1;
  for (int index = 0; index < std::ssize(variables_); ++index) {
    double reduced = variables_[index].cost;
    for (const auto [row, value] : variables_[index].entries) reduced -= value * duals_[row];
    if (reduced >= least) continue;
    least = reduced;
    found = index;
  }
  return found;
}

bool Simplex::pivot(int variable) {
  constexpr double kSmallestPivot = 1e-6;
  std::vector<double> direction(rows_);
  int leaving = -1;
  for (int row = 0; row < rows_; ++row) {
    for (const auto [other, value] : variables_[variable].entries) {
      direction[row] += value * inverse_[row * rows_ + other];
    }
    if (direction[row] > kSmallestPivot &&
        (leaving < 0 || levels_[row] * direction[leaving] < levels_[leaving] * direction[row])) {
      leaving = row;
    }
  }
  if (leaving < 0) return false;
  double* const own = &inverse_[static_cast<std::size_t>(leaving) * rows_];
  for (int at = 0; at < rows_; ++at) own[at] /= direction[leaving];
  levels_[leaving] /= direction[leaving];
  for (int row = 0; row < rows_; ++row) {
    if (row == leaving || direction[row] == 0) continue;
    for (int at = 0; at < rows_; ++at) inverse_[row * rows_ + at] -= direction[row] * own[at];
    levels_[row] = std::max(0.0, levels_[row] - direction[row] * levels_[leaving]);
  }
  basis_[leaving] = variable;
  return true;
}

void Simplex::find_duals() {
  std::ranges::fill(duals_, 0);
  for (int row = 0; row < rows_; ++row) {
    const double cost = variables_[basis_[row]].cost;
    for (int at = 0; at < rows_; ++at) duals_[at] += cost * inverse_[row * rows_ + at];
  }
}

}  // namespace waypost::exact
