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
  Lanes<ReflectingLobe> lobes;
  Lanes<Reflection> reflections;  ///< What `reflect` gives.

  ReflectionSample get(int i) const { return {lobes.get(i), seed.get(i), number.get(i)}; }
  void set(int i, const ReflectionSample& sample) {
    seed.set(i, sample.seed);
    number.set(i, sample.number);
    lobes.set(i, sample.lobe);
  }
};

void reflect_in_lanes(const SceneView& scene, int count, ReflectionBatch& batch);

}  // namespace shadecast
