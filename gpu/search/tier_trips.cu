#include "gpu/search/kernels.cuh"

namespace waypost::gpu {

template RoundKernels round_kernels<search::TripEvaluator<WarpTeam>>();

}  // namespace waypost::gpu
