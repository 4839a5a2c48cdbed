#pragma once

/// Marks a function that is compiled for both processors.
#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

/// The same, for a large function with several callers, which inlining would copy into each.
#define HOST_DEVICE_APART __attribute__((noinline)) HOST_DEVICE

/// The same, for one that is so hot that all which it calls should be inlined, as nvcc does anyway.
#ifdef __CUDACC__
#define HOST_DEVICE_WHOLE HOST_DEVICE_APART
#else
#define HOST_DEVICE_WHOLE __attribute__((flatten)) HOST_DEVICE_APART
#endif

/// Stands before a short loop, where nvcc's unrolling costs more than it saves.
#ifdef __CUDA_ARCH__
#define NOT_UNROLLED _Pragma("unroll 1")
#else
#define NOT_UNROLLED
#endif

/// For a function with one caller in a kernel. nvcc would keep a large one apart, and spill there.
#ifdef __CUDACC__
#define HOST_DEVICE_INLINED __forceinline__ HOST_DEVICE
#else
#define HOST_DEVICE_INLINED
#endif
