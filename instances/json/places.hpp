// Turning a JSON problem's locations and matrices into places and profiles.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "instances/json/document.hpp"
#include "waypost/problem.hpp"

namespace waypost {

/// With any matrix in the input, every location gives its own place. With none, places are
/// numbered as they are first seen, and equal coordinates share one.
class Places {
 public:
  explicit Places(const Field& root);

  bool given() const { return !supplied_.empty(); }

  /// The index of the named profile in Problem::profiles. Profiles that no vehicle asks for are
  /// left out. Ask for all of them before reading any location.
  int use_profile(const std::string& name);

  /// Reads `key` (coordinates) and `index_key` of an object. Nothing if it has neither.
  std::optional<Location> read(const Field& owner, std::string_view key,
                               std::string_view index_key);

  /// Sets the problem's profiles. Fails if one lacks a matrix that no router could supply.
  void finish(Problem& problem, const Field& root) const;

 private:
  int place_at(Point point);

  std::map<std::string, Profile> supplied_;
  std::map<std::string, int> used_;
  int matrix_size_ = 0;        ///< Of the smallest matrix of a used profile; 0 if there is none.
  std::vector<Point> points_;  ///< By place.
  /// Places by the hash of their points, or -1. A map with nodes took a third of the reading time.
  std::vector<int> slots_;
  bool all_have_coordinates_ = true;
};

}  // namespace waypost
