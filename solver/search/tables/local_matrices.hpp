// Matrices rearranged for the general tier.
#pragma once

#include <vector>

#include "solver/support/cutoff.hpp"
#include "solver/view/view.hpp"

namespace waypost::search {

/// Stored copies of a problem's matrices, with only the places in use and close ones side by side.
/// A move then reads few cache lines, and computes no distance.
class LocalMatrices {
 public:
  /// Points `problem` at the copies, unless they would take too much memory. Every leg stays the
  /// same.
  void adopt(ProblemView& problem, const Workers& workers);

 private:
  MatrixView copy(const MatrixView& matrix, const Workers& workers);

  std::vector<int> places_;  ///< The old number of each new one.
  std::vector<Node> nodes_;
  std::vector<ProfileView> profiles_;
  std::vector<std::vector<std::uint32_t>> cells_;
};

}  // namespace waypost::search
