// A call that can be suspended, and that runs on the thread which resumes it.
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <exception>
#include <functional>

namespace waypost::search {

/// One thread must make all calls, and resume it until it is done.
class Fiber {
 public:
  /// Throws std::bad_alloc if there is no room for a stack.
  explicit Fiber(std::function<void()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Runs the body until it suspends itself or ends.
  void resume();
  /// For the body to call, though not from a destructor or a handler of exceptions.
  void suspend();

  bool done() const { return done_; }
  /// What the body threw, if anything.
  const std::exception_ptr& error() const { return error_; }

 private:
  /// What is kept of either side while the other runs.
  struct Side {
    ucontext_t registers{};
    // These are for the sanitizers.
    const void* stack = nullptr;
    std::size_t stack_bytes = 0;
    void* thread = nullptr;
  };

  static void enter();
  void cross(Side& from, Side& to);

  std::function<void()> body_;
  void* mapping_;
  Side inside_;
  Side outside_;
  std::exception_ptr error_;
  bool done_ = false;
};

}  // namespace waypost::search
