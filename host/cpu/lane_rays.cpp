#include "cpu/lane_rays.h"

namespace shadecast {

IN_LANES void sample_lamp_lanes(const Light& lamp, const Camera& camera, int count,
                                LampSampleBatch& batch) {
  const auto run = [&](const auto& sample) {
    for_each_lane(count, [&](int i) {
      const glm::vec2 u = lamp_sample_numbers(batch.seed.get(i), batch.number.get(i));
      batch.samples.set(i, sample(i, u));
    });
  };
  const Light own = lamp;  // No store can change a copy, so the loops need not load it again.
  if (own.type == Light::Type::area) {
    return run([&](int i, glm::vec2 u) {
      return sample_rectangle(own.seen_from(batch.position.get(i)), u);
    });
  }
  if (own.type == Light::Type::directional) {
    const Incidence in = round_incidence(own, camera, {});
    // GCC runs no loop in SIMD lanes that reads one vector for all of them.
    Lanes<Incidence> same;
    same.set(0, in);
    same.repeat_first();
    return run([&](int i, glm::vec2 u) { return sample_cone(same.get(i), u); });
  }
  with_constant(own.inverse_square, [&](auto inverse_square) {
    with_constant(own.type == Light::Type::spot, [&](auto is_spot) {
      run([&](int i, glm::vec2 u) {
        return sample_cone(point_incidence(own, batch.position.get(i), inverse_square, is_spot), u);
      });
    });
  });
}

IN_LANES void reflect_in_lanes(const SceneView& scene, int count, ReflectionBatch& batch) {
  for_each_lane(count, [&](int i) {
    batch.reflections.set(
        i, sample_reflection(batch.lobes.get(i), batch.seed.get(i), batch.number.get(i)));
  });
  for_each_area_light(scene, [&](const Light lamp) {
    for_each_lane(count, [&](int i) {
      Reflection reflection = batch.reflections.get(i);
      reflection.meet(lamp, batch.lobes.get(i).position);
      batch.reflections.set(i, reflection);
    });
  });
}

}  // namespace shadecast
