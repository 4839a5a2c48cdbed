#pragma once

#include <type_traits>

#include "kernel/integrator/shade_baked.h"
#include "kernel/integrator/specular_chain.h"

// Applies a lighting model to the lamps and to the ambient light, for `direct` and `baked` alike.
//
// The code takes a batch of points with one material. On a GPU that is one point, and on the CPU
// it is a row of SIMD lanes. So every loop over lamps or lobes, and every choice that depends on
// them, stands outside the loops over points. A `Batch` offers:
//   Lanes<T>                  a T for each point, with get(i) and set(i, value)
//   for_each(body)            calls body(i) for each point
//   any(test)                 whether test(i) holds for some point
//   specialise(value, body)   calls body(value), with the value as a constant if loops need that
//   visibility(lamp)          the Lanes<float> of a lamp that casts shadows, by its number

namespace shadecast {

template <class Batch, class T>
using LanesOf = typename Batch::template Lanes<T>;

template <class Batch>
struct ShadingPoints {
  LanesOf<Batch, Surface> surface;
  LanesOf<Batch, glm::vec3> to_eye;
  LanesOf<Batch, glm::vec3> radiance;  ///< Shading adds to it.

  HOST_DEVICE void add(int i, glm::vec3 light) { radiance.set(i, radiance.get(i) + light); }
};

template <Features features, class Batch>
HOST_DEVICE_INLINED void find_incidence(const Batch& batch, const Light& light,
                                        const Camera& camera,
                                        const LanesOf<Batch, Surface>& surface,
                                        LanesOf<Batch, Incidence>& in) {
  if (light.type == Light::Type::directional) {
    const Incidence same = round_incidence(light, camera, {});
    return batch.for_each([&](int i) { in.set(i, same); });
  }
  const Light lamp = light;  // No store can change a copy, so the loops need not load it again.
  if (has(features, feature::soft_lights) && lamp.type == Light::Type::area) {
    return batch.for_each([&](int i) {
      in.set(i, area_incidence(lamp, surface.get(i).position, surface.get(i).normal));
    });
  }
  batch.specialise(lamp.inverse_square, [&](auto inverse_square) {
    batch.specialise(lamp.type == Light::Type::spot, [&](auto is_spot) {
      batch.for_each([&](int i) {
        in.set(i, point_incidence(lamp, surface.get(i).position, inverse_square, is_spot));
      });
    });
  });
}

template <class Batch>
HOST_DEVICE_INLINED void find_visibility(const Batch& batch, const SceneView& scene,
                                         std::size_t lamp, LanesOf<Batch, float>& visibility) {
  if (scene.lights[lamp].shadows) {
    visibility = batch.visibility(lamp);
  } else {
    batch.for_each([&](int i) { visibility.set(i, 1.0f); });
  }
}

/// Adds the lamps' light under a classic model. `points.surface` has the mapped normals.
template <Features features, class Batch>
HOST_DEVICE_INLINED void shade_classic(const SceneView& scene, const Camera& camera,
                                       const Batch& batch, Model own_model,
                                       const LanesOf<Batch, Reflectance>& reflectance,
                                       ShadingPoints<Batch>& points) {
  for (std::size_t index = 0; index < scene.lights.size(); ++index) {
    const Light& lamp = scene.lights[index];
    const Model model =
        has(features, feature::traced) && lamp.from_sky ? Model::lambert : own_model;
    LanesOf<Batch, Incidence> in;
    find_incidence<features>(batch, lamp, camera, points.surface, in);
    LanesOf<Batch, float> strength;
    if (is_attenuated(model)) {
      find_visibility(batch, scene, index, strength);
      batch.for_each([&](int i) { strength.set(i, in.get(i).falloff * strength.get(i)); });
    } else {
      batch.for_each([&](int i) {
        strength.set(i, physical_falloff<features>(lamp, camera, points.surface.get(i).position));
      });
    }
    const glm::vec3 color = lamp.color;
    batch.specialise(model, [&](auto known_model) {
      batch.for_each([&](int i) {
        const glm::vec3 light =
            reflected(known_model, reflectance.get(i), points.surface.get(i).normal,
                      in.get(i).to_light, points.to_eye.get(i));
        points.add(i, color * light * strength.get(i));
      });
    });
  }
}

/// A `pbr` material at each point, and the rays that its shading asks for.
template <class Batch, class Ambient>
struct PbrPoints {
  LanesOf<Batch, Bsdf> bsdf;
  LanesOf<Batch, Ambient> ambient;
  LanesOf<Batch, float> min_fork;  ///< For `choose_specular_lobes`.

  LanesOf<Batch, SpecularLobes> specular;
  LanesOf<Batch, MirrorRay> base_ray, coat_ray;  ///< Only under `baked`.
};

template <Features features, class Batch, class Ambient>
class PbrShading {
 public:
  HOST_DEVICE PbrShading(const SceneView& scene, const Camera& camera, const Batch& batch,
                         PbrPoints<Batch, Ambient>& pbr, ShadingPoints<Batch>& points)
      : scene_(scene),
        camera_(camera),
        batch_(batch),
        pbr_(pbr),
        points_(points),
        has_glass_(batch.any([&](int i) { return pbr.bsdf.get(i).glass > 0.0f; })),
        has_coat_(batch.any([&](int i) { return pbr.bsdf.get(i).has_coat(); })),
        has_sheen_(batch.any([&](int i) { return pbr.bsdf.get(i).has_sheen(); })) {}

  HOST_DEVICE_INLINED void shade() {
    choose_rays();
    add_ambient_light();
    for (std::size_t index = 0; index < scene_.lights.size(); ++index) {
      const Light& lamp = scene_.lights[index];
      Lanes<Incidence> in;
      find_incidence<features>(batch_, lamp, camera_, points_.surface, in);
      if (!batch_.any([&](int i) { return in.get(i).falloff > 0.0f; })) continue;
      Lanes<float> visibility;
      find_visibility(batch_, scene_, index, visibility);
      if (has(features, feature::soft_lights) && lamp.type == Light::Type::area) {
        add_area_light(lamp, in, visibility);
      } else {
        add_round_lamp(lamp.color, in, visibility);
      }
    }
  }

 private:
  template <class T>
  using Lanes = LanesOf<Batch, T>;

  enum class Layer : std::uint8_t { base, coat, sheen };

  struct Lobe {
    CosineLobe shape;
    glm::vec3 albedo;
  };

  HOST_DEVICE_INLINED void choose_rays() {
    if (has(features, feature::glass) && (Ambient::is_baked || has_glass_)) {
      batch_.for_each([&](int i) {
        SpecularLobes lobes;
        kept_.set(i, choose_specular_lobes(pbr_.bsdf.get(i), Ambient::is_baked,
                                           pbr_.min_fork.get(i), lobes));
        pbr_.specular.set(i, lobes);
      });
    } else {
      batch_.for_each([&](int i) { kept_.set(i, 1.0f), pbr_.specular.set(i, {}); });
    }
    if constexpr (Ambient::is_baked) {
      batch_.for_each([&](int i) { pbr_.base_ray.set(i, {}), pbr_.coat_ray.set(i, {}); });
    }
  }

  HOST_DEVICE_INLINED void find_lobes(Layer layer, Lanes<Lobe>& lobes) const {
    if (layer == Layer::base) {
      batch_.for_each([&](int i) {
        const Bsdf bsdf = pbr_.bsdf.get(i);
        lobes.set(i, {bsdf.base_lobe(), kept_.get(i) * bsdf.glossy_albedo()});
      });
    } else if (layer == Layer::coat) {
      batch_.for_each([&](int i) {
        lobes.set(i, {pbr_.bsdf.get(i).coat_lobe(), pbr_.bsdf.get(i).coat_albedo()});
      });
    } else {
      batch_.for_each([&](int i) {
        lobes.set(i, {pbr_.bsdf.get(i).sheen_lobe(), pbr_.bsdf.get(i).sheen_albedo()});
      });
    }
  }

  /// What each lobe would gather of the surroundings in the open.
  HOST_DEVICE_INLINED void find_sky(const Lanes<Lobe>& lobes, Lanes<glm::vec3>& sky) const {
    const EnvironmentView& environment = scene_.environment;
    const glm::vec3 ambient = environment.ambient;
    const auto read = [&](auto light_from) {
      batch_.for_each([&](int i) {
        sky.set(i, light_from(lobes.get(i).shape.axis, lobes.get(i).shape.roughness));
      });
    };
    if (environment.has_panorama()) {
      read([&](glm::vec3 axis, float roughness) { return environment.panorama(axis, roughness); });
    } else if (Ambient::is_baked || environment.is_even) {
      read([&](glm::vec3, float) { return ambient; });
    } else {
      const glm::mat3 axes = environment.studio_axes(camera_);
      read([&](glm::vec3 axis, float roughness) {
        return ambient * studio(axis * axes, roughness);
      });
    }
  }

  HOST_DEVICE Lanes<MirrorRay>& mirror_rays(Layer layer) {
    return layer == Layer::coat ? pbr_.coat_ray : pbr_.base_ray;
  }

  HOST_DEVICE_INLINED void add_ambient_light() {
    Lanes<Lobe> lobes;
    Lanes<glm::vec3> sky;
    batch_.for_each([&](int i) { lobes.set(i, {{pbr_.bsdf.get(i).normal, 1.0f}}); });
    find_sky(lobes, sky);
    batch_.for_each([&](int i) {
      const Bsdf bsdf = pbr_.bsdf.get(i);
      points_.add(i,
                  bsdf.diffuse_albedo() * pbr_.ambient.get(i).irradiance(sky.get(i), bsdf.normal));
    });

    for (Layer layer = Layer::base;; layer = Layer::coat) {
      find_lobes(layer, lobes);
      find_sky(lobes, sky);
      Lanes<MirrorRay>& rays = mirror_rays(layer);
      batch_.for_each([&](int i) {
        const Lobe lobe = lobes.get(i);
        const Ambient ambient = pbr_.ambient.get(i);
        if constexpr (Ambient::is_baked) {
          const LobeVisibility seen = ambient.sky_visibility(lobe.shape);
          const glm::vec3 surfaces = ambient.radiance_of_surfaces();
          const glm::vec3 gain = lobe.albedo * (sky.get(i) - surfaces);
          points_.add(i, lobe.albedo * surfaces + seen.sure * gain);
          rays.set(i, {seen.if_clear * gain, lobe.shape.axis, far_away});
        } else {
          points_.add(i, lobe.albedo * (ambient.open * sky.get(i)));
        }
      });
      if (layer == Layer::coat || !has_coat_) break;
    }

    if constexpr (Ambient::is_baked) {
      if (!batch_.any([&](int i) { return pbr_.ambient.get(i).light.glow.w > 0.0f; })) return;
      batch_.for_each([&](int i) {
        points_.add(i, kept_.get(i) * pbr_.ambient.get(i).emitters_highlight(pbr_.bsdf.get(i)));
      });
    }
  }

  /// A disc of half-angle t spreads the half vector about as GGX of alpha t / 2 does.
  HOST_DEVICE_INLINED void add_round_lamp(glm::vec3 color, const Lanes<Incidence>& incidence,
                                          const Lanes<float>& visibility) {
    batch_.specialise(has_glass_ || has_coat_ || has_sheen_, [&](auto has_layers) {
      batch_.for_each([&](int i) {
        Bsdf bsdf = pbr_.bsdf.get(i);
        if constexpr (std::is_same_v<decltype(has_layers), std::false_type>) bsdf.keep_only_base();
        const Incidence in = incidence.get(i);
        const glm::vec3 light =
            bsdf.diffuse(in.to_light) + bsdf.glossy(in.to_light, 0.45f * in.sine);
        points_.add(i, color * light * (in.falloff * visibility.get(i)));
      });
    });
  }

  HOST_DEVICE_INLINED void add_area_light(const Light lamp, const Lanes<Incidence>& in,
                                          const Lanes<float>& visibility) {
    batch_.for_each([&](int i) {
      const Bsdf bsdf = pbr_.bsdf.get(i);
      const float light = bsdf.matte(in.get(i).to_light) * in.get(i).falloff * visibility.get(i);
      points_.add(i, lamp.color * bsdf.base.diffuse * light);
    });
    NOT_UNROLLED
    for (int number = 0; number <= static_cast<int>(Layer::sheen); ++number) {
      const auto layer = static_cast<Layer>(number);
      if (layer == Layer::coat ? !has_coat_ : layer == Layer::sheen && !has_sheen_) continue;
      Lanes<Lobe> lobes;
      find_lobes(layer, lobes);
      Lanes<MirrorRay>& rays = mirror_rays(layer);  // Sheen is too rough to add to any.
      batch_.for_each([&](int i) {
        const Lobe lobe = lobes.get(i);
        const glm::vec3 position = points_.surface.get(i).position;
        const glm::vec3 light =
            lamp.color * lobe.albedo * lobe_coverage(lamp, position, lobe.shape);
        if constexpr (Ambient::is_baked) {
          const LobeVisibility seen =
              pbr_.ambient.get(i).lamp_visibility(visibility.get(i), in.get(i).falloff, lobe.shape);
          points_.add(i, seen.sure * light);
          // The lobe has one ray, which ends at the light that matters most to it.
          const MirrorRay ray = rays.get(i);
          const bool leads = seen.if_clear * largest(light) > largest(absolute(ray.light));
          const float reach = lamp.seen_from(position).plane_distance(ray.direction);
          rays.set(i,
                   {ray.light + seen.if_clear * light, ray.direction, leads ? reach : ray.reach});
        } else {
          points_.add(i, visibility.get(i) * light);
        }
      });
    }
  }

  const SceneView& scene_;
  const Camera& camera_;
  const Batch& batch_;
  PbrPoints<Batch, Ambient>& pbr_;
  ShadingPoints<Batch>& points_;
  bool has_glass_, has_coat_, has_sheen_;
  Lanes<float> kept_;  ///< The fraction of the base's reflection that no ray follows.
};

}  // namespace shadecast
