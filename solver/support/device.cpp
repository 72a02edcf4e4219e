#include "waypost/device.hpp"

#include <atomic>
#include <future>

#include "solver/support/gpu.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

std::atomic<bool> started = false;

/// Static, so that a short search need not wait for it and yet a normal exit does.
const std::shared_future<const GpuStatus&>& awakening() {
  static const auto status = std::async(std::launch::async, gpu_status).share();
  return status;
}

}  // namespace

bool gpu_is_started() { return started; }

const GpuStatus& gpu_status() {
  static const GpuStatus status = [] {
    if constexpr (kWithCuda) return gpu::probe();
    return GpuStatus{false, "this build has no CUDA support"};
  }();
  started = true;
  return status;
}

void require_gpu() {
  if (!gpu_status().usable) throw DeviceError("no usable GPU: " + gpu_status().description);
}

void wake_gpu() { awakening(); }

bool require_gpu_by(const Cutoff& cutoff) {
  using std::chrono::milliseconds;
  for (milliseconds wait(40); awakening().wait_for(wait) != std::future_status::ready;
       wait = milliseconds(2)) {
    if (cutoff.reached()) return false;
  }
  require_gpu();
  return true;
}

void require_gpus(std::span<const int> numbers) {
  for (const int number : numbers) const OnGpu gpu(number);
}

OnGpu::OnGpu(std::optional<int> number) {
  if (!number) return;
  require_gpu();
  if constexpr (kWithCuda) before_ = gpu::choose(*number);
}

OnGpu::~OnGpu() {
  if constexpr (kWithCuda) {
    if (before_) gpu::restore(*before_);
  }
}

}  // namespace waypost
