#include "solver/search/budget.hpp"

#include <algorithm>

namespace waypost::search {

std::int64_t default_moves(int tasks) {
  const std::int64_t size = tasks;
  const std::int64_t for_each_task = std::clamp<std::int64_t>(size * size / 12, 300, 5000);
  const std::int64_t fewest = std::min<std::int64_t>(700 * size, 6000);
  return std::min(std::max(size * for_each_task, fewest), 20'000'000 + 500 * size);
}

Budget::Budget(const SolveOptions& options, int tasks)
    : cutoff_{.stop = options.stop},
      timed_(options.deadline && !options.iterations && !options.effort) {
  constexpr double kMostMoves = 1e18;
  const double suited = options.effort.value_or(1) * static_cast<double>(default_moves(tasks));
  allowed_ = options.iterations.value_or(static_cast<std::int64_t>(std::min(suited, kMostMoves)));
  // Scoring the last generation comes after the cutoff.
  if (options.deadline) cutoff_.deadline = after(*options.deadline, -1e-3 - 2e-7 * tasks);
}

double Budget::seconds() const { return std::max(seconds_between(start_, cutoff_.deadline), 1e-9); }

double Budget::time_share() const {
  return std::min(1.0, seconds_between(start_, Timer::now()) / seconds());
}

double Budget::spent() const {
  if (timed_) return time_share();
  return allowed_ <= 0 ? 1 : static_cast<double>(moves_) / static_cast<double>(allowed_);
}

std::int64_t Budget::moves_in(double share) const {
  if (timed_) {
    return 1 + static_cast<std::int64_t>(rate_ * seconds() * std::min(share, 1 - time_share()));
  }
  return std::min(allowed_ - moves_,
                  1 + static_cast<std::int64_t>(share * static_cast<double>(allowed_)));
}

void Budget::reserve(double seconds) {
  if (cutoff_.deadline == Timer::time_point::max()) return;
  cutoff_.deadline = after(cutoff_.deadline, -std::min(seconds, this->seconds() / 4));
}

void Budget::spend(std::int64_t moves, double seconds) {
  moves_ += moves;
  search_seconds_ += seconds;
  if (!timed_ && cutoff_.deadline != Timer::time_point::max()) {
    timed_ = time_share() > std::max(0.25, spent());
  }
}

}  // namespace waypost::search
