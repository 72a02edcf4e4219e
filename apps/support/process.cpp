#include "apps/support/process.hpp"

#include <semaphore.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <thread>

namespace waypost::app {
namespace {

const Clock::time_point kStart = Clock::now();

// A signal handler may not request a stop itself, so it wakes a thread that does.
sem_t signal_arrived;
std::atomic<int> last_signal = 0;

extern "C" void on_signal(int signal) {
  last_signal = signal;
  sem_post(&signal_arrived);
}

void wait_for_signal() {
  while (sem_wait(&signal_arrived) != 0) continue;
}

[[noreturn]] void relay_signals(const std::stop_source& source) {
  wait_for_signal();
  // Tools such as timeout(1) send their signal twice in a row.
  const Clock::time_point patient_until = Clock::now() + std::chrono::seconds(1);
  source.request_stop();
  while (true) {
    wait_for_signal();
    if (last_signal == SIGINT && Clock::now() >= patient_until) std::_Exit(128 + SIGINT);
  }
}

}  // namespace

Clock::time_point process_start() { return kStart; }

Clock::time_point after(Clock::time_point start, double seconds) {
  constexpr double kDecades = 1e9;
  const std::chrono::duration<double> span(std::clamp(seconds, 0.0, kDecades));
  return start + std::chrono::duration_cast<Clock::duration>(span);
}

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

std::stop_token stop_on_signals() {
  static const std::stop_token token = [] {
    const std::stop_source source;
    sem_init(&signal_arrived, 0, 0);
    std::thread(relay_signals, source).detach();
    std::signal(SIGINT, on_signal);
    std::signal(SIGTERM, on_signal);
    return source.get_token();
  }();
  return token;
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) std::cerr << "waypost: warning: " << warning << '\n';
}

void leave(int status) {
  std::cout.flush();
  std::quick_exit(status);
}

}  // namespace waypost::app
