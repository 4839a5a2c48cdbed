#pragma once

#include <string>

namespace shadecast::shaderlab {

/// Machine code for that GPU, or PTX if the GPU is newer than NVRTC. NVRTC is loaded by the first
/// call, which throws if it is not installed.
std::string compile_with_nvrtc(const std::string& source, int compute_capability);

/// Such as "12.9". Throws if NVRTC is not installed.
std::string nvrtc_version();

}  // namespace shadecast::shaderlab
