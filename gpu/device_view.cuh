// Copies of a problem's arrays in device memory.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <vector>

#include "solver/search/tables/tables_view.hpp"
#include "solver/view/view.hpp"
#include "waypost/cuda.cuh"

namespace waypost::gpu {

/// Owns the copies: what it returns is valid on the device for as long as it lives.
class DeviceCopies {
 public:
  /// Copies an array, and says where to.
  using Place = std::function<const std::byte*(std::span<const std::byte>)>;

  DeviceCopies() = default;
  /// The copies are then owned by whatever `place` puts them in.
  explicit DeviceCopies(Place place) : place_(std::move(place)) {}

  /// An array that several views share is copied once.
  template <class T>
  Span<T> copy(Span<T> host) {
    if (host.size == 0) return {};
    const std::span bytes = std::as_bytes(std::span(host.data, host.size));
    if (!copies_.contains(host.data)) {
      copies_[host.data] = place_ ? place_(bytes) : buffers_.emplace_back(bytes).data();
    }
    return {reinterpret_cast<const T*>(copies_[host.data]), host.size};
  }

  search::TablesView copy(search::TablesView view) {
    move_over(view.neighbours, view.order_keys, view.usual_lengths, view.tasks, view.types,
              view.guide_rates, view.legs_from, view.legs_to, view.points, view.trip_types,
              view.releases);
    return view;
  }

  MatrixView copy(MatrixView matrix) {
    move_over(matrix.cells, matrix.points);
    return matrix;
  }

  /// Without `with_matrices`, the result has no profiles.
  ProblemView copy(ProblemView view, bool with_matrices = true) {
    std::vector<ProfileView>& profiles = profiles_.emplace_back();
    for (std::size_t index = 0; with_matrices && index < view.profiles.size; ++index) {
      ProfileView& profile = profiles.emplace_back(view.profiles[index]);
      move_over(profile.durations, profile.distances, profile.costs);
    }
    view.profiles = profiles;
    with_arrays(view, [&](auto&... arrays) { move_over(arrays..., view.profiles); });
    return view;
  }

  /// Points each of `parts` at its copy.
  template <class... Parts>
  void move_over(Parts&... parts) {
    ((parts = copy(parts)), ...);
  }

 private:
  Place place_;
  std::vector<Buffer<std::byte>> buffers_;
  std::map<const void*, const std::byte*> copies_;
  std::vector<std::vector<ProfileView>> profiles_;  ///< Kept, so that no address is seen twice.
};

}  // namespace waypost::gpu
