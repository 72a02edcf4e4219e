// Running the rounds of many searches at once.
#pragma once

#include <memory>
#include <span>

#include "solver/search/backend/backend.hpp"

namespace waypost::search {

/// The rounds that one search is waiting for.
struct Request {
  const Tables* tables = nullptr;
  Arena* arena = nullptr;
  const Rounds* rounds = nullptr;
  /// The launcher's own copy of the tables. It makes one if there is none.
  std::shared_ptr<const SearchState> resident;
};

/// Either call may throw DeviceError. The arenas are then as they were, and nothing is under way.
class Launcher {
 public:
  Launcher() = default;
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  virtual ~Launcher() = default;

  /// Begins a few milliseconds of work on each. An individual that has rounds left gets at least
  /// one.
  virtual void start(std::span<Request* const> requests) = 0;
  /// Waits for that work, and brings the arenas up to date. They can be started again.
  virtual void finish() = 0;

  /// How many moves the whole device works on at once.
  virtual int width() const = 0;
};

}  // namespace waypost::search

namespace waypost::gpu {

/// For the calling thread's GPU. Throws DeviceError.
std::unique_ptr<search::Launcher> make_launcher();

}  // namespace waypost::gpu
