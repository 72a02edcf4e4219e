#include "gpu/search/kernels.cuh"

namespace waypost::gpu {

template RoundKernels round_kernels<search::ShipmentEvaluator<WarpTeam>>();

}  // namespace waypost::gpu
