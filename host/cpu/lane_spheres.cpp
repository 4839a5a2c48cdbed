#include "cpu/lane_spheres.h"

#include "cpu/lanes.h"
#include "cpu/view_bins.h"

namespace shadecast {
namespace {

/// Pairs of a sphere and a sample that it may cover.
struct Trials {
  int count = 0;
  Lanes<glm::vec3> center;
  Lanes<float> radius;
  Lanes<glm::vec2> position;
  Lanes<std::uint32_t> place, primitive;
  Lanes<const Material*> material;
  Lanes<glm::vec2> inverse_depth;
};

IN_LANES void settle(const Rasteriser<PlainFetchMax>& shared, Trials& trials) {
  for_each_ray(shared.camera, trials.count, [&](const Camera& camera, int i) {
    const Sphere sphere{trials.center.get(i), trials.radius.get(i)};
    trials.inverse_depth.set(i, inverse_depth_through(camera, trials.position.get(i), sphere));
  });
  const Rasteriser<PlainFetchMax> rasteriser = shared;
  for (int i = 0; i < trials.count; ++i) {
    rasteriser.add_sphere(trials.place.get(i), *trials.material.get(i), trials.primitive.get(i),
                          trials.inverse_depth.get(i));
  }
  trials.count = 0;
}

}  // namespace

void cover_spheres(const ObjectsView& objects, const Camera& camera, const SamplePattern& pattern,
                   const VisibilityBuffer& visibility, std::span<const BoxedPrimitive> spheres) {
  const Rasteriser<PlainFetchMax> rasteriser{objects, camera, pattern, visibility};
  const GeometryView& geometry = objects.geometry;
  thread_local Trials kept;
  Trials& trials = kept;
  for (std::size_t i = 0; i < spheres.size(); ++i) {
    constexpr std::size_t ahead = 16;
    if (i + ahead < spheres.size()) {
      const std::uint32_t later = geometry.sphere_index(spheres[i + ahead].primitive);
      __builtin_prefetch(&geometry.spheres[later]);
      __builtin_prefetch(&geometry.sphere_parts[later]);
    }
    const std::uint32_t primitive = spheres[i].primitive, index = geometry.sphere_index(primitive);
    const Sphere sphere = geometry.spheres[index];
    const Material& material =
        objects.materials[objects.part_materials[geometry.sphere_parts[index]]];
    rasteriser.for_each_sample(spheres[i].box.within({visibility.first.y, visibility.last.y}),
                               [&](std::uint32_t place, glm::vec2 at) {
                                 const int lane = trials.count++;
                                 trials.center.set(lane, sphere.center);
                                 trials.radius.set(lane, sphere.radius);
                                 trials.position.set(lane, at);
                                 trials.place.set(lane, place);
                                 trials.primitive.set(lane, primitive);
                                 trials.material.set(lane, &material);
                                 if (trials.count == batch_size) settle(rasteriser, trials);
                               });
  }
  settle(rasteriser, trials);
}

}  // namespace shadecast
