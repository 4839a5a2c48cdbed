#include "cpu/lane_rays.h"

namespace shadecast {

IN_LANES void sample_lamp_lanes(const Light& lamp, const Camera& camera, int count,
                                LampSampleBatch& batch) {
  const auto run = [&](const auto& sample) {
    for_each_lane(count, [&](int i) {
      const glm::vec2 u = lamp_sample_numbers(batch.seed.get(i), batch.number.get(i));
      batch.samples.set(i, sample(batch.position.get(i), u));
    });
  };
  const Light own = lamp;  // No store can change a copy, so the loops need not load it again.
  if (own.type == Light::Type::area) {
    return run([&](glm::vec3 at, glm::vec2 u) { return sample_rectangle(own.seen_from(at), u); });
  }
  if (own.type == Light::Type::directional) {
    const Incidence in = round_incidence(own, camera, {});
    // GCC runs no loop in SIMD lanes that copies a whole vector.
    return run([x = in.to_light.x, y = in.to_light.y, z = in.to_light.z, sine = in.sine](glm::vec3, glm::vec2 u) {
      return sample_cone({{x, y, z}, far_away, 1.0f, sine}, u);
    });
  }
  with_constant(own.inverse_square, [&](auto inverse_square) {
    with_constant(own.type == Light::Type::spot, [&](auto is_spot) {
      run([&](glm::vec3 at, glm::vec2 u) {
        return sample_cone(point_incidence(own, at, inverse_square, is_spot), u);
      });
    });
  });
}

IN_LANES void sample_reflection_lanes(int count, ReflectionBatch& batch) {
  for_each_lane(count, [&](int i) {
    const glm::vec2 u = glossy_numbers(batch.seed.get(i), batch.number.get(i)).next_pair();
    batch.reflections.set(
        i, sample_reflection(batch.normal.get(i), batch.to_eye.get(i), batch.alpha.get(i), u));
  });
}

}  // namespace shadecast
