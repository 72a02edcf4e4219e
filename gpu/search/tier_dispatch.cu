#include "gpu/search/kernels.cuh"

namespace waypost::gpu {

template RoundKernels round_kernels<search::DispatchEvaluator<WarpTeam>>();

}  // namespace waypost::gpu
