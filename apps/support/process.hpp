// The life of the process: its start, its signals and its end.
#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <vector>

namespace waypost::app {

using Clock = std::chrono::steady_clock;

Clock::time_point process_start();

/// `seconds` may be of any size.
Clock::time_point after(Clock::time_point start, double seconds);

/// Makes a closed pipe or a file-size limit a write error instead of a sudden death, and tunes
/// the allocator.
void prepare_process();

/// From the first call on, SIGINT and SIGTERM request a stop on the token instead of ending the
/// process. Ctrl-C again, a second or more later, still ends it.
std::stop_token stop_on_signals();

/// Prints to standard error.
void print_warnings(const std::vector<std::string>& warnings);

/// Flushes and exits without running destructors. CUDA may still be starting on another thread,
/// and tearing it down is slow.
[[noreturn]] void leave(int status);

}  // namespace waypost::app
