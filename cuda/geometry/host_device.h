#pragma once

/// Marks a function that is compiled for both processors.
#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

/// The same, for a large function with several callers, which inlining would copy into each.
#define HOST_DEVICE_APART __attribute__((noinline)) HOST_DEVICE
