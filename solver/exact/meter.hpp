// Counting what a proof takes, and ending it when that is too much or the caller says so.
#pragma once

#include <functional>
#include <limits>

#include "waypost/solve.hpp"

namespace waypost::exact {

/// Work is counted, never timed, so it is the same on all hardware. One unit is about a nanosecond
/// of one CPU thread.
inline constexpr double kWorkPerSecond = 1e9;

struct Effort {
  double work = 0;
  double bytes = 0;

  bool within(const Effort& limit) const { return work <= limit.work && bytes <= limit.bytes; }
};

inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// Unwinds a method that is not to go on.
struct Halt {
  enum class Cause { stopped, work, memory };

  Cause cause;
  Effort used;
};

inline bool must_stop(const SolveOptions& options) {
  return options.stop.stop_requested() ||
         (options.deadline && std::chrono::steady_clock::now() >= *options.deadline);
}

class Meter {
 public:
  /// `on_progress` is told the work that is done so far.
  Meter(const SolveOptions& options, Effort limit, std::function<void(double)> on_progress = {})
      : options_(options), limit_(limit), on_progress_(std::move(on_progress)) {}

  double charged() const { return charged_; }
  double spare(double bytes) const { return limit_.bytes - bytes; }

  /// Whether this is too much to spend on a better estimate.
  bool is_dear(double work) const { return work > kWorkPerSecond || work > limit_.work / 100; }

  /// Counts work, done or about to be. Throws Halt past the limit.
  void charge(double work) {
    charged_ += work;
    if (charged_ > limit_.work) throw Halt{Halt::Cause::work, {charged_}};
  }

  /// Throws Halt if tables of this size in all are past the limit.
  void hold(double bytes) const {
    if (bytes > limit_.bytes) throw Halt{Halt::Cause::memory, {charged_, bytes}};
  }

  /// Throws Halt if an estimate of what is still to come is past the limit.
  void expect(const Effort& more) const {
    const Effort total{charged_ + more.work, more.bytes};
    if (total.bytes > limit_.bytes) throw Halt{Halt::Cause::memory, total};
    if (total.work > limit_.work) throw Halt{Halt::Cause::work, total};
  }

  /// Reports work that is done. Throws Halt after the deadline or a stop.
  void advance(double work) {
    done_ += work;
    if (on_progress_) on_progress_(done_);
    if (must_stop(options_)) throw Halt{Halt::Cause::stopped, {charged_}};
  }

 private:
  const SolveOptions& options_;
  Effort limit_;
  std::function<void(double)> on_progress_;
  double charged_ = 0;
  double done_ = 0;
};

}  // namespace waypost::exact
