// Choosing where work runs.
#pragma once

#include <string>

namespace waypost {

/// `automatic` takes the GPU when there is one and the job is big enough to repay starting it.
enum class Device { automatic, cpu, gpu };

struct GpuStatus {
  bool usable = false;
  std::string description;  ///< The card's name, or why there is no usable one.
};

/// Starts CUDA on the first call, which can take most of a second. Safe to call from any thread.
const GpuStatus& gpu_status();

/// Begins to start CUDA on another thread, so that a later search need not wait as long.
void wake_gpu();

/// Throws a DeviceError that says why, unless a GPU is usable.
void require_gpu();

}  // namespace waypost
