#include "waypost/device.hpp"

#include <atomic>

#include "solver/support/gpu.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

std::atomic<bool> started = false;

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
