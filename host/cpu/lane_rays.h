#pragma once

#include "cpu/lanes.h"
#include "kernel/integrator/glossy_rays.h"

// Choosing a ray's direction is a long chain of roots and divisions, which SIMD lanes overlap.

namespace shadecast {

/// For each lane, what `Sequence` takes.
struct LaneNumbers {
  Lanes<std::uint32_t> seed, number;
};

struct LampSampleBatch : LaneNumbers {
  Lanes<glm::vec3> position;
  Lanes<LampSample> samples;  ///< What `sample_lamp` gives.
};

void sample_lamp_lanes(const Light& lamp, const Camera& camera, int count, LampSampleBatch& batch);

struct ReflectionBatch : LaneNumbers {
  Lanes<glm::vec3> normal, to_eye;
  Lanes<float> alpha;
  Lanes<Reflection> reflections;  ///< What `sample_reflection` gives.
};

void sample_reflection_lanes(int count, ReflectionBatch& batch);

}  // namespace shadecast
