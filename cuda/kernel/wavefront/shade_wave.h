#pragma once

#include "kernel/wavefront/light_wave.h"
#include "kernel/wavefront/trace_glossy_paths.h"

// Takes a wave from its sites to their colours: light, shade, follow the specular rays, and again
// for the surfaces that those meet.

namespace shadecast {

struct ShadeGround : WaveStage {
  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    const SceneView& scene = frame.scene;
    const std::uint32_t i = active[item];
    if (wave[i].kind != Kind::ground) return;
    const float shadow = ground_shadow<traced_features>(
        scene, frame.cameras[wave[i].view], wave[i].site, wave.surfaces[i],
        wave.ambient.empty() ? 1.0f : wave.ambient[i].w,
        [&](std::size_t lamp) { return wave.visibility[i * scene.lights.size() + lamp]; });
    wave.colors[i] = {0.0f, 0.0f, 0.0f, shadow};
  }
};

/// What the stages along specular chains share.
struct ChainStage : WaveStage {
  IndexQueue with_rays;

  HOST_DEVICE void go_on_or_finish(const Frame& frame, std::uint32_t i) const {
    if (wave.chains[i].has_ray()) {
      with_rays.push(i);
    } else {
      wave.finish(frame.scene, i, wave.chains[i].radiance);
    }
  }
};

struct LeaveSurfaces : ChainStage {
  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    const std::uint32_t i = active[item];
    const Shaded& shaded = wave.shaded[i];
    if (!wave[i].is_chained && shaded.specular.is_empty()) {
      return wave.finish(frame.scene, i, shaded.radiance);
    }
    const Ray ray = wave.ray(frame, i);
    const MaterialPoint<traced_features> point = wave.material_point(frame, i, ray);
    if (!wave[i].is_chained) wave.chains[i] = Chain(frame.scene, ray, point.hit);
    wave[i].is_chained = true;
    wave[i].site.is_planar = false;
    wave.chains[i].leave(frame.scene, point, shaded.radiance, shaded.specular);
    go_on_or_finish(frame, i);
  }
};

struct IntersectChains : WaveStage {
  template <Features features, class Tracer>
  HOST_DEVICE void trace(const Frame& frame, const Tracer& tracer, std::size_t item) const {
    const std::uint32_t i = active[item];
    wave[i].site.hit = intersect<features>(frame.scene, tracer, wave.chains[i].ray(frame.scene));
  }
};

struct ArriveAtSurfaces : ChainStage {
  IndexQueue arrived;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    const std::uint32_t i = active[item];
    if (wave.chains[i].arrive(frame.scene, frame.cameras[wave[i].view], wave[i].site.hit)) {
      arrived.push(i);
    } else {
      go_on_or_finish(frame, i);
    }
  }
};

/// Fills `arrived` with the points whose chains meet another surface.
template <class Device>
void follow_specular_rays(Device& device, const WaveStage& shaded, const IndexQueue& arrived) {
  const Arena::Scope scope(device);
  const std::size_t count = shaded.active.count;
  DoubleBufferedQueue with_rays(device, count);
  device.for_each("leave surfaces", count, LeaveSurfaces{{shaded, with_rays.filling()}});
  for (WaveStage going{shaded.wave}; (going.active = with_rays.take()).count > 0;) {
    device.trace("intersect chains", going.active.count, IntersectChains{going});
    device.for_each("arrive at surfaces", going.active.count,
                    ArriveAtSurfaces{{going, with_rays.filling()}, arrived});
  }
}

/// Fills the `colors` of the wave's first `count` points, or the `illumination` of foreign ones.
/// `lights` is the host's copy of the scene's.
template <class Device>
void shade_wave(Device& device, const Wave& wave, std::uint32_t count,
                std::span<const Light> lights) {
  if (count == 0) return;
  const Arena::Scope scope(device);
  WaveStage all{wave, {{}, count}};
  light_wave(device, all, lights);
  if (device.frame.scene.occlusion.ground_opacity > 0.0f) {
    device.for_each("shade ground", count, ShadeGround{all});
  }
  device.shade(wave, all.active);
  if (wave.chains.empty()) return;

  const IndexQueue arrived = device.template queue<std::uint32_t>(count);
  while ((all.active = indices_in(device, wave.specular)).count > 0) {
    if (!wave.baked.empty()) trace_glossy_paths(device, all);
    device.clear(arrived);
    follow_specular_rays(device, all, arrived);
    device.clear(wave.specular);
    if ((all.active = indices_in(device, arrived)).count == 0) break;
    light_wave(device, all, lights);
    device.shade(wave, all.active);
  }
}

}  // namespace shadecast
