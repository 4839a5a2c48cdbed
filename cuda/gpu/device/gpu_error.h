#pragma once

#include <stdexcept>

namespace shadecast {

/// The GPU or its driver failed. The process cannot use it again.
class GpuFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault that lies with how the machine is set up, and neither with the scene nor with the build.
class GpuUnavailable : public GpuFault {
 public:
  using GpuFault::GpuFault;
};

/// An allocation failed. The renderer stays usable, and a smaller job may fit.
class GpuOutOfMemory : public std::runtime_error {
 public:
  GpuOutOfMemory()
      : std::runtime_error(
            "the GPU is out of memory; use a smaller --size, stop other programs on the GPU, or "
            "use --backend cpu") {}
};

}  // namespace shadecast
