#include "solver/model/faults.hpp"

#include <cmath>
#include <limits>

namespace waypost::validation {

using std::to_string;

std::string indexed(const std::string& path, std::size_t index) {
  return path + "[" + to_string(index) + "]";
}

void check_range(const char* path, std::int64_t value, std::int64_t most) {
  if (value >= 0 && value <= most) return;
  throw Fault{path + (": " + to_string(value)) + " is not between 0 and " + to_string(most)};
}

void check_amounts(const char* path, const Amounts& amounts, int dimensions) {
  if (amounts.size() != dimensions) {
    throw Fault{path + (": has " + to_string(amounts.size())) + " dimensions instead of " +
                to_string(dimensions)};
  }
  for (const std::int64_t amount : amounts) check_range(path, amount);
}

void check_place(const char* path, const Location& location) {
  check_range(path, location.place, std::numeric_limits<int>::max() - 1);
  const Point point = location.coordinates.value_or(Point{});
  if (!std::isfinite(point.x) || !std::isfinite(point.y)) {
    throw Fault{": has coordinates that are not finite"};
  }
}

void check_windows(const TimeWindows& windows) {
  if (windows.size() > kMaxWindows) {
    throw Fault{".time_windows: more than the limit of " + to_string(kMaxWindows)};
  }
  for (std::size_t i = 0; i < windows.size(); ++i) {
    check_range(".time_windows", windows[i].open);
    check_range(".time_windows", windows[i].close);
    if (windows[i].close < windows[i].open) {
      throw Fault{indexed(".time_windows", i) + ": ends before it starts"};
    }
    if (i > 0 && windows[i].open <= windows[i - 1].close) {
      throw Fault{indexed(".time_windows", i) + ": must start after the one before it ends"};
    }
  }
}

}  // namespace waypost::validation
