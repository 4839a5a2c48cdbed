#pragma once

#include "kernel/integrator/ground.h"
#include "kernel/wavefront/cast_shadows.h"

// The bake of the ground's map. `texels` is the scene's own array, for writing.

namespace shadecast {

/// Adds one source of light to a run of texels. The first source starts them.
struct LightGround {
  struct Request {
    std::uint32_t texel;
    int number;
    float weight;
  };

  View<GroundLight> texels;
  std::uint32_t first;
  std::uint32_t source;

  template <class Emit>
  HOST_DEVICE void ask(const Frame& frame, std::uint32_t i, Emit request) const {
    if (!(GroundTexel{frame.scene, first + i, source}.offered() > 0.0f)) return;
    for (int ray = 0; ray < tuning::ground_texel_rays; ++ray)
      request(Request{first + i, ray, 0.0f});
  }

  HOST_DEVICE ShadowRay ray(const Frame& frame, Request& request) const {
    return GroundTexel{frame.scene, request.texel, source}.ray(request.number, request.weight);
  }

  HOST_DEVICE void collect(const Frame& frame, std::uint32_t i,
                           const Answers<Request>& answers) const {
    GroundLight& texel = texels[first + i];
    if (source == 0) texel = {};
    if (answers.is_empty()) return;
    texel.add(GroundTexel{frame.scene, first + i, source}.offered(), mean_visibility(answers));
  }
};

template <class Device>
void bake_ground(Device& device, View<GroundLight> texels, std::uint32_t first, std::size_t count) {
  for (std::uint32_t source = 0; source <= device.frame.scene.lights.size(); ++source) {
    cast_shadows(device, "light ground", count, tuning::ground_texel_rays,
                 LightGround{texels, first, source});
  }
}

}  // namespace shadecast
