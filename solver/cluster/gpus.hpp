// One job on the GPUs that SolveOptions::gpus names, each with a thread of this process.
#pragma once

#include <string_view>

#include "solver/support/gpu.hpp"
#include "waypost/exact.hpp"

namespace waypost {

/// Sets the device and the GPUs from "auto", "cpu", "gpu" or a list such as "gpu:0,1", in any
/// letter case. Throws InputError, whose message does not name the option.
void set_device(SolveOptions& options, std::string_view text);

/// Moves the thread to the first of the options' GPUs, if they name any, and takes the list out.
[[nodiscard]] OnGpu take_first_gpu(SolveOptions& options);

/// Each GPU is an island, as a rank is under MPI.
/// `problem` must be valid.
Solution solve_on_gpus(const Problem& problem, const SolveOptions& options);

/// The GPUs divide `permutations` or `branch` between them. Any other method takes the first alone.
Solution solve_exact_on_gpus(const Problem& problem, const ExactOptions& options);

}  // namespace waypost
