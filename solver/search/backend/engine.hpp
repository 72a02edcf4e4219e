// The choice between the back ends, which can change during a search.
#pragma once

#include <memory>
#include <string>

#include "solver/search/backend/backend.hpp"
#include "waypost/device.hpp"

namespace waypost::search {

/// Runs rounds on the CPU until it is moved to the GPU, and again after the GPU has failed. Within
/// a convoy it starts on the GPU.
class Engine {
 public:
  Engine(const Tables& tables, int threads);

  /// True if the GPU has started by now and the engine has just moved to it.
  bool move_to_gpu_if_awake();

  /// Returns the number of moves that it proposed.
  std::int64_t run(Arena& arena, const Rounds& rounds);
  void sum_legs(const RouteBatch& routes, std::int64_t* sums);

  Device device() const { return gpu_ ? Device::gpu : Device::cpu; }
  int width() const { return (gpu_ ? gpu_ : cpu_)->width(); }
  /// The card's name, or why the CPU runs.
  const std::string& note() const { return note_; }
  /// Says why the CPU runs, unless the GPU has been tried.
  void set_note(std::string note);

 private:
  template <class Call>
  void on_backend(const Call& call);

  const Tables& tables_;
  std::unique_ptr<Backend> cpu_;
  std::unique_ptr<Backend> gpu_;
  bool tried_gpu_ = false;
  std::string note_;
};

}  // namespace waypost::search
