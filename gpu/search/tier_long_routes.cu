#include "gpu/search/kernels.cuh"

namespace waypost::gpu {

template RoundKernels round_kernels<search::FastEvaluator<WarpTeam, false, true>>();

}  // namespace waypost::gpu
