#pragma once

#include "gpu/runtime/extent.h"

// Both offer:
//   launch(name, stream, count, functor)    functor(std::size_t) for each index
//   launch(name, stream, extent, functor)   functor(PixelIndex) for each pixel
//   atomic(value)                           an atomic reference among a launch's threads
//   relaxed, acquire_release                memory orders
//   AtomicFetchMax                          raises a 64-bit word, and returns what it was
#ifdef __CUDACC__
#include "gpu/runtime/gpu_launch.h"
#else
#include "gpu/runtime/sim_launch.h"
#endif
