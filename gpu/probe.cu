#include <cuda_runtime.h>

#include "solver/support/gpu.hpp"
#include "waypost/cuda.cuh"

namespace waypost::gpu {
namespace {

__global__ void nothing() {}

}  // namespace

GpuStatus probe() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return {false, "no NVIDIA driver is installed"};

  cudaFuncAttributes attributes;
  cudaDeviceProp card;
  int device = 0;
  cudaError_t status = cudaFuncGetAttributes(&attributes, nothing);
  if (status == cudaSuccess) status = cudaGetDevice(&device);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&card, device);
  if (status != cudaSuccess) return {false, cudaGetErrorString(status)};
  return {true, card.name};
}

int choose(int number) {
  int before = 0;
  int count = 0;
  check(cudaGetDevice(&before), "finding the GPU");
  check(cudaGetDeviceCount(&count), "counting the GPUs");
  const std::string refusal = "no usable GPU " + std::to_string(number);
  if (number < 0 || number >= count) {
    throw DeviceError(refusal + ": the last one is " + std::to_string(count - 1));
  }
  check(cudaSetDevice(number), refusal.c_str());
  return before;
}

void restore(int number) { cudaSetDevice(number); }

}  // namespace waypost::gpu
