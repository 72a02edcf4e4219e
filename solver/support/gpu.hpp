// How solver/ reaches gpu/: it declares a function, gpu/ defines it, and every call stands under
// `if constexpr (kWithCuda)`, so that a build without CUDA needs no definition.
#pragma once

#include <optional>
#include <span>

#include "solver/support/cutoff.hpp"
#include "waypost/device.hpp"

namespace waypost {

inline constexpr bool kWithCuda = WAYPOST_WITH_CUDA;

/// What closing CUDA adds to the end of a process.
inline constexpr double kSecondsToCloseGpu = 0.12;

/// Whether gpu_status() would return at once.
bool gpu_is_started();

/// As require_gpu, but false if CUDA is still starting at the cutoff. It waits long enough in any
/// case to learn that there is no driver.
bool require_gpu_by(const Cutoff& cutoff);

/// Throws DeviceError unless each of the GPUs with these numbers is usable.
void require_gpus(std::span<const int> numbers);

/// While it lives, the thread's work goes to the GPU with this number, if one is given.
class OnGpu {
 public:
  /// Throws DeviceError if that one is not usable.
  explicit OnGpu(std::optional<int> number);
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;
  ~OnGpu();

 private:
  std::optional<int> before_;
};

namespace gpu {

/// Makes this GPU the thread's current one, and returns the one before. Throws DeviceError.
int choose(int number);
/// Goes back to one that `choose` returned.
void restore(int number);

/// Starts CUDA and tests that this build's kernels run on the card.
GpuStatus probe();

}  // namespace gpu
}  // namespace waypost
