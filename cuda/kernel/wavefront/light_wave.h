#pragma once

#include <span>

#include "kernel/wavefront/solve_light.h"
#include "kernel/wavefront/wave.h"

// The stages that find the `Illumination` of a wave's points.

namespace shadecast {

struct FindSurfaces : WaveStage {
  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    const SceneView& scene = frame.scene;
    const std::uint32_t i = active[item];
    WavePoint& point = wave[i];
    const Ray ray = wave.ray(frame, i);
    if (point.kind != Kind::ground) {
      locate_site<traced_features>(scene.geometry, frame.cameras[point.view], ray, point.site);
      const Hit& hit = point.site.hit;
      const bool smooth =
          point.kind == Kind::foreign || scene.material_of(hit).shading != Shading::flat;
      wave.surfaces[i] = surface_at<traced_features>(scene.geometry, ray, hit, smooth);
    } else if (!meets_ground(scene, ray, wave.surfaces[i])) {
      point.kind = Kind::done;
      wave.colors[i] = glm::vec4(0.0f);
    }
  }
};

/// The first point of a group works for all of it. A point on a specular chain is on its own.
struct ShareLookUps : WaveStage {
  IndexQueue leads;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    const std::uint32_t first = active[item];
    const bool is_alone = wave[first].is_chained;
    if (!is_alone && !wave[first].starts_group) return;
    SharedLookUps shared;
    for (std::uint32_t i = first; i != no_item; i = is_alone ? no_item : wave[i].next) {
      if (!takes_light(frame, i)) continue;
      const std::uint32_t lead = shared.lead_for(frame.scene.surfels, i, wave.surface_point(i));
      wave.look_ups[i] = {lead, {}};
      wave.look_ups[lead].served.add(wave[i].site, wave.surfaces[i]);
      if (lead == i) leads.push(i);
    }
  }
};

struct LookUpSurfels : WaveStage {
  struct Request {
    std::uint32_t point, surfel;
    float weight;
  };

  IndexQueue crevices;

  template <class Emit>
  HOST_DEVICE void ask(const Frame& frame, std::size_t item, Emit request) const {
    const SurfelsView& all = frame.scene.surfels;
    const std::uint32_t i = active[item];
    const Surface surface = wave.surfaces[i];
    SurfelBlend blend;
    const auto add = [&](std::uint32_t j, const SurfelWeights& weights) {
      if (weights.sure + weights.ledge > 0.0f) blend.add(all.surfels[j].light, weights);
      if (weights.if_seen > 0.0f) request(Request{i, j, weights.if_seen});
    };
    for_each_surfel_to_blend(all, frame.cameras[wave[i].view], surface,
                             wave.look_ups[i].served.centred(surface), add);
    wave.baked[i] = blend;
  }

  HOST_DEVICE ShadowRay ray(const Frame& frame, const Request& request) const {
    const Surface& surface = wave.surfaces[request.point];
    return ray_to_surfel(frame.scene.surfels.surfels[request.surfel], surface.position,
                         surface.normal);
  }

  HOST_DEVICE void collect(const Frame& frame, std::size_t item,
                           const Answers<Request>& answers) const {
    const std::uint32_t i = active[item];
    SurfelBlend blend = wave.baked[i];
    answers.for_each([&](const Request& request, float transmittance) {
      blend.add(frame.scene.surfels.surfels[request.surfel].light, request.weight * transmittance);
    });
    if (blend.is_crevice()) {
      crevices.push(i);
    } else {
      wave.baked[i].light = blend.mean();
    }
  }
};

struct StartCrevices : WaveStage {
  std::size_t first;
  View<LightEstimate> estimates;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    const std::uint32_t i = active[first + item];
    estimates[item] = crevice_estimate(frame.scene, wave[i].site, wave.surface_point(i),
                                       wave.look_ups[i].served.count);
  }
};

struct StoreCrevices : WaveStage {
  std::size_t first;
  View<const LightEstimate> estimates;

  HOST_DEVICE void operator()(const Frame&, std::size_t item) const {
    wave.baked[active[first + item]].light = estimates[item].light;
  }
};

template <class Device>
void look_up_baked_light(Device& device, const WaveStage& all) {
  const Arena::Scope scope(device);
  const IndexQueue leads = device.template queue<std::uint32_t>(all.active.count);
  const IndexQueue crevices = device.template queue<std::uint32_t>(all.active.count);
  device.for_each("share look-ups", all.active.count, ShareLookUps{all, leads});
  const WaveStage leading{all.wave, indices_in(device, leads)};
  if constexpr (Device::bakes_on_demand) device.bake_around(leading);
  cast_shadows(device, "look up surfels", leading.active.count, max_look_up_surfels,
               LookUpSurfels{leading, crevices});

  const WaveStage unseen{all.wave, indices_in(device, crevices)};
  const SceneView& scene = device.frame.scene;
  const int max_paths = crevice_paths(scene, scene.image.samples);
  // The estimates leave most of the arena to their paths.
  device.in_chunks(
      unseen.active.count, 4 * bytes_per_estimate, [&](std::size_t first, std::size_t count) {
        const View<LightEstimate> estimates = device.template allocate<LightEstimate>(count);
        device.for_each("start crevices", count, StartCrevices{unseen, first, estimates});
        solve_light(device, estimates, max_paths, 0);
        device.for_each("store crevices", count, StoreCrevices{unseen, first, estimates});
      });
}

/// Under `path`, a BSDF's point gets all its light from a path, and any other its ambient light.
struct PathsOfPoints : WaveStage {
  std::size_t first;

  HOST_DEVICE bool is_whole_path(const Frame& frame, std::uint32_t i) const {
    return wave[i].kind == Kind::surface &&
           is_bsdf(frame.scene.material_of(wave[i].site.hit).model);
  }
};

struct StartAtPoints : PathsOfPoints {
  template <class Start>
  HOST_DEVICE void operator()(const Frame& frame, std::uint32_t item, Start start) const {
    const std::uint32_t i = active[first + item];
    if (!takes_light(frame, i)) return;
    const bool is_whole = is_whole_path(frame, i);
    const Sequence numbers(wave[i].site.seed(), wave[i].site.sample);
    PathState path = new_path(frame.scene, numbers, is_whole ? Gather::all : Gather::ambient);
    if (!is_whole) return start({path, wave[i].view}, white_vertex(wave.surface_point(i)));
    const Ray ray = wave.ray(frame, i);
    const MaterialPoint<traced_features> point = wave.material_point(frame, i, ray);
    path.light.rest = point.emission();
    start({path, wave[i].view}, vertex_at(point, ray, point.bsdf(-ray.direction)));
  }
};

struct EndAtPoints : PathsOfPoints {
  View<const QueuedPath> paths;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    const std::uint32_t i = active[first + item];
    if (!takes_light(frame, i)) return;
    const PathLight& light = paths[item].light;
    if (is_whole_path(frame, i)) {
      wave.finish(frame.scene, i, light.radiance());
      wave[i].kind = Kind::done;
    } else {
      wave.ambient[i] = {light.radiance(), light.met_surface() ? 0.0f : 1.0f};
    }
  }
};

template <class Device>
void trace_paths_from(Device& device, const WaveStage& all) {
  device.in_chunks(all.active.count, bytes_per_path, [&](std::size_t first, std::size_t count) {
    const View<QueuedPath> paths = device.template allocate<QueuedPath>(count);
    const PathsOfPoints points{all, first};
    trace_paths<Detail::full>(device, paths, device.frame.scene.lights.size(),
                              StartAtPoints{points});
    device.for_each("end paths", count, EndAtPoints{points, paths});
  });
}

/// For the ground, and under `direct` for surfaces too. `baked` has no need of it.
struct AmbientOcclusion : WaveStage {
  struct Request {
    std::uint32_t point;
    int number;
  };

  HOST_DEVICE bool wants(const Frame& frame, std::uint32_t i) const {
    if (wave[i].kind == Kind::ground) return true;
    return frame.scene.transport.integrator == Integrator::direct && takes_light(frame, i);
  }

  template <class Emit>
  HOST_DEVICE void ask(const Frame& frame, std::size_t item, Emit request) const {
    const std::uint32_t i = active[item];
    const int count = wants(frame, i) ? occlusion_ray_count(frame.scene, wave[i].site) : 0;
    for (int number = 0; number < count; ++number) request(Request{i, number});
  }

  HOST_DEVICE ShadowRay ray(const Frame& frame, const Request& request) const {
    const ShadingSite& site = wave[request.point].site;
    return occlusion_ray<traced_features>(frame.scene, site, wave.surface_point(request.point),
                                          request.number, occlusion_ray_count(frame.scene, site));
  }

  HOST_DEVICE void collect(const Frame& frame, std::size_t item,
                           const Answers<Request>& answers) const {
    if (!wants(frame, active[item])) return;
    MeanVisibility open;
    answers.for_each([&](const Request&, float transmittance) { open.add(1.0f, transmittance); });
    wave.ambient[active[item]] = {0.0f, 0.0f, 0.0f, answers.is_empty() ? 1.0f : open.mean()};
  }
};

/// The shadows of one lamp.
struct LampShadows : WaveStage {
  using Request = LampRequest;
  static constexpr bool has_coherent_rays = true;

  std::uint32_t lamp;

  HOST_DEVICE float& visibility(const Frame& frame, std::uint32_t i) const {
    return wave.visibility[i * frame.scene.lights.size() + lamp];
  }

  template <class Emit>
  HOST_DEVICE void ask(const Frame& frame, std::size_t item, Emit request) const {
    const SceneView& scene = frame.scene;
    const std::uint32_t i = active[item];
    const WavePoint& point = wave[i];
    if (point.kind == Kind::done) return;
    if (point.kind == Kind::ground && is_in_ground_map<traced_features>(scene, scene.lights[lamp]))
      return;
    bool lit_from_behind = point.kind == Kind::foreign;
    if (point.kind == Kind::surface) {
      const Material& material = scene.material_of(point.site.hit);
      if (!takes_shadow(material, scene.lights[lamp])) return;
      lit_from_behind = takes_light_from_behind(material);
    }
    const LampRays rays = plan_lamp_rays<traced_features>(
        scene, frame.cameras[point.view], point.site, wave.surfaces[i], lamp, lit_from_behind,
        point.kind == Kind::ground ? nullptr : wave.baked_light(i));
    visibility(frame, i) = rays.known;
    if (rays.count == 0) return;
    const RayStarts starts(frame.cameras[point.view], point.site, wave.surfaces[i], rays.count);
    request_lamp_rays(scene, i, lamp, rays, starts, request);
  }

  HOST_DEVICE LampOrigin origin(const Frame& frame, const LampRequest& request) const {
    const WavePoint& point = wave[request.point];
    return {point.site.hit, wave.surfaces[request.point], frame.scene.lights[lamp],
            frame.cameras[point.view]};
  }

  HOST_DEVICE ShadowRay ray(const Frame& frame, LampRequest& request) const {
    return origin(frame, request).ray(frame.scene, request);
  }

  HOST_DEVICE void collect(const Frame& frame, std::size_t item,
                           const Answers<Request>& answers) const {
    if (!answers.is_empty()) visibility(frame, active[item]) = mean_visibility(answers);
  }
};

/// `lights` is the host's copy of the scene's.
template <class Device>
void light_wave(Device& device, const WaveStage& all, std::span<const Light> lights) {
  const SceneView& scene = device.frame.scene;
  const std::size_t count = all.active.count;
  if (all.wave.surfaces.empty()) return;
  device.find_surfaces(all);
  if (scene.transport.integrator == Integrator::baked) look_up_baked_light(device, all);
  if (scene.transport.integrator == Integrator::path) trace_paths_from(device, all);

  const auto per_sample = [&](int rays) { return (rays - 1) / scene.image.samples + 1; };
  if (!all.wave.ambient.empty()) {
    const int rays = std::max(scene.occlusion.rays, scene.occlusion.ground_rays);
    cast_shadows(device, "ambient occlusion", count, per_sample(rays), AmbientOcclusion{all});
  }
  const int penumbra = max_site_rays(scene, tuning::penumbra_rays);
  const int edge = all.wave.baked.empty() ? 1 : tuning::min_penumbra_rays;
  for (std::uint32_t lamp = 0; lamp < lights.size(); ++lamp) {
    if (!lights[lamp].shadows) continue;
    cast_shadows(device, "lamp shadows", count, lights[lamp].has_size() ? penumbra : edge,
                 LampShadows{all, lamp});
  }
}

}  // namespace shadecast
