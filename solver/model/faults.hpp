// What the parts of validate() share.
#pragma once

#include <cstdint>
#include <string>

#include "waypost/errors.hpp"
#include "waypost/problem.hpp"

namespace waypost::validation {

inline constexpr std::int64_t kMaxValue = 4'294'967'295;

/// Thrown with the path below a task or vehicle; the loop over them adds the rest.
struct Fault {
  std::string text;
};

std::string indexed(const std::string& path, std::size_t index);

/// These throw Fault.
void check_range(const char* path, std::int64_t value, std::int64_t most = kMaxValue);
void check_place(const char* path, const Location& location);
void check_amounts(const char* path, const Amounts& amounts, int dimensions);
void check_windows(const TimeWindows& windows);

template <typename Check>
void check_each_vehicle(const Problem& problem, Check check) {
  for (std::size_t i = 0; i < problem.vehicles.size(); ++i) {
    try {
      check(problem.vehicles[i]);
    } catch (const Fault& fault) {
      throw InputError(indexed("vehicles", i) + fault.text);
    }
  }
}

/// The keys of docs/dispatch.md, in a problem that is otherwise valid. Throws InputError.
void check_dispatch_keys(const Problem& problem);

}  // namespace waypost::validation
