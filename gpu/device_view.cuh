// Copies of a problem's arrays in device memory.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "solver/view/view.hpp"
#include "waypost/cuda.cuh"

namespace waypost::gpu {

/// Owns the copies: what it returns is valid on the device for as long as it lives.
class DeviceCopies {
 public:
  /// An array that several views share is copied once.
  template <class T>
  Span<T> copy(Span<T> host) {
    if (host.size == 0) return {};
    Buffer<std::byte>& buffer = copies_[host.data];
    if (buffer.size() == 0)
      buffer = Buffer<std::byte>(std::as_bytes(std::span(host.data, host.size)));
    return {reinterpret_cast<const T*>(buffer.data()), host.size};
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
  std::map<const void*, Buffer<std::byte>> copies_;
  std::vector<std::vector<ProfileView>> profiles_;  ///< Kept, so that no address is seen twice.
};

}  // namespace waypost::gpu
