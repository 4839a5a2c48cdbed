#include <mutex>
#include <set>

#include "gpu/device/gpu_error.h"
#include "gpu/device/gpus.h"
#include "gpu/runtime/buffers.h"
#include "gpu/runtime/launch.h"
#include "kernel/geometry/triangle.h"
#include "kernel/material/lighting.h"

namespace shadecast {
namespace {

/// Hits a triangle and lights it. The inputs are members, so no compiler can work it out ahead.
struct ShadeOneHit {
  Ray ray{{0.1f, 0.2f, 2.0f}, {0.0f, 0.6f, -0.8f}};
  glm::vec3 corners[3] = {{-4.0f, -3.0f, 0.0f}, {5.0f, -2.0f, 0.5f}, {0.0f, 6.0f, -0.5f}};
  glm::vec3 lamp{1.0f, 3.0f, 2.0f};
  View<glm::vec4> result;

  HOST_DEVICE glm::vec4 answer() const {
    Hit hit;
    if (!ShearedRay(ray).meets(corners[0], corners[1], corners[2], hit)) return glm::vec4(0.0f);
    const glm::vec3 normal = unit(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    const glm::vec3 to_light = unit(lamp - (ray.origin + hit.distance * ray.direction));
    return {hit.distance, hit.u, hit.v, blinn_phong(normal, to_light, -ray.direction, 8.0f)};
  }

  HOST_DEVICE void operator()(std::size_t index) const { result[index] = answer(); }
};

/// `launched` tells a kernel that failed from one that could not start.
bool agrees_with_host(int device, bool& launched) {
  Stream stream(device);
  DeviceBuffer<glm::vec4> result;
  const ShadeOneHit kernel{.result = result.resize(stream, 1)};
  launch("trial", stream, std::size_t{1}, kernel);
  launched = true;
  glm::vec4 found;
  stream.copy_to_host(&found, kernel.result.data(), sizeof found);
  stream.synchronize();
  // The values are near 1, and the GPU's power function is good to about 1e-6 of that.
  return glm::length(found - kernel.answer()) < 1e-4f;
}

}  // namespace

GpuTrial try_gpu(int device) {
  using Outcome = GpuTrial::Outcome;
  static std::mutex mutex;
  static std::set<int> passed;
  const std::scoped_lock lock(mutex);
  if (passed.contains(device)) return {};
  bool launched = false;
  try {
    if (!agrees_with_host(device, launched)) {
      return {Outcome::faulty,
              "a test kernel gave a wrong answer, so this build or the GPU is faulty; try another "
              "build, and report the output of `shadecast doctor`"};
    }
  } catch (const GpuOutOfMemory&) {
    return {Outcome::does_not_start,
            "its memory is full; stop the programs that nvidia-smi lists on it"};
  } catch (const GpuUnavailable& fault) {
    return {Outcome::does_not_start, fault.what()};
  } catch (const GpuFault& fault) {
    return {launched ? Outcome::faulty : Outcome::does_not_start, fault.what()};
  }
  passed.insert(device);
  return {};
}

}  // namespace shadecast
