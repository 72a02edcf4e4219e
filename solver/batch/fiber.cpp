#include "solver/batch/fiber.hpp"

#include <sys/mman.h>

#include <new>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace waypost::search {
namespace {

/// Only the pages that are touched take memory.
constexpr std::size_t kStackBytes = 1 << 20;
constexpr std::size_t kGuardBytes = 64 << 10;

thread_local Fiber* resumed = nullptr;

}  // namespace

Fiber::Fiber(std::function<void()> body)
    : body_(std::move(body)),
      mapping_(mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  mprotect(mapping_, kGuardBytes, PROT_NONE);
  void* stack = static_cast<std::byte*>(mapping_) + kGuardBytes;
  getcontext(&inside_.registers);
  inside_.registers.uc_stack = {.ss_sp = stack, .ss_size = kStackBytes};
  makecontext(&inside_.registers, enter, 0);
  inside_.stack = stack;
  inside_.stack_bytes = kStackBytes;
#ifdef __SANITIZE_THREAD__
  inside_.thread = __tsan_create_fiber(0);
  outside_.thread = __tsan_get_current_fiber();
#endif
}

Fiber::~Fiber() {
#ifdef __SANITIZE_THREAD__
  __tsan_destroy_fiber(inside_.thread);
#endif
#ifdef __SANITIZE_ADDRESS__
  __asan_unpoison_memory_region(inside_.stack, kStackBytes);
#endif
  munmap(mapping_, kGuardBytes + kStackBytes);
}

void Fiber::resume() {
  resumed = this;
  cross(outside_, inside_);
}

void Fiber::suspend() { cross(inside_, outside_); }

void Fiber::enter() {
  Fiber& fiber = *resumed;
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(nullptr, &fiber.outside_.stack, &fiber.outside_.stack_bytes);
#endif
  try {
    fiber.body_();
  } catch (...) {
    fiber.error_ = std::current_exception();
  }
  fiber.done_ = true;
  fiber.suspend();
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void Fiber::cross(Side& from, Side& to) {
#ifdef __SANITIZE_THREAD__
  __tsan_switch_to_fiber(to.thread, 0);
#endif
#ifdef __SANITIZE_ADDRESS__
  void* frames = nullptr;
  __sanitizer_start_switch_fiber(done_ ? nullptr : &frames, to.stack, to.stack_bytes);
#endif
  swapcontext(&from.registers, &to.registers);
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
#endif
}

}  // namespace waypost::search
