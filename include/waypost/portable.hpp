// Markers for code that is written once and compiled for both the CPU and the GPU.
#pragma once

#ifdef __CUDACC__
#define WAYPOST_SHARED __host__ __device__ __forceinline__
#else
#define WAYPOST_SHARED inline __attribute__((always_inline))
#endif

// The same for a long function, of which one copy is enough.
#ifdef __CUDACC__
#define WAYPOST_SHARED_ONCE __host__ __device__ __noinline__ inline
#else
#define WAYPOST_SHARED_ONCE inline __attribute__((noinline))
#endif

// Before a loop of at most 32 turns, whose counter the compiler should see as a constant.
#if defined(__CUDA_ARCH__)
#define WAYPOST_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define WAYPOST_UNROLL
#else
#define WAYPOST_UNROLL _Pragma("GCC unroll 32")
#endif
