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
  LanesOf<Batch, GlossyLobe> glossy[2];  ///< As in `Shaded`, and only under `baked`.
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
    if constexpr (Ambient::is_baked) plan_glossy_rays();
  }

 private:
  template <class T>
  using Lanes = LanesOf<Batch, T>;

  enum class Layer : std::uint8_t { base, coat, sheen };

  template <class Shape>
  struct Lobe {
    Shape shape;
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
  }

  HOST_DEVICE_INLINED void plan_glossy_rays() {
    if (!has_coat_) batch_.for_each([&](int i) { pbr_.glossy[1].set(i, {}); });
    const float gain = scene_.image.gain;
    const auto plan = [&](Lanes<GlossyLobe>& lobes) {
      batch_.for_each([&](int i) {
        GlossyLobe lobe = lobes.get(i);
        const Ambient ambient = pbr_.ambient.get(i);
        const float occluded = ambient.light.occlusion_along(2.0f / 3.0f * ambient.smooth_normal);
        plan_rays_of(lobe, occluded, largest(points_.radiance.get(i)), gain);
        lobes.set(i, lobe);
      });
    };
    plan(pbr_.glossy[0]);
    if (has_coat_) plan(pbr_.glossy[1]);
    if (!has_glass_) return;
    batch_.for_each([&](int i) {
      const Bsdf bsdf = pbr_.bsdf.get(i);
      const float roughness = sqrtf(bsdf.base.alpha);
      const glm::vec3 albedo = (1.0f - sharpness(roughness)) * refracted_albedo(bsdf);
      if (!(largest(albedo) > 0.0f)) return;
      pbr_.glossy[1].set(
          i, {{albedo},
              bsdf.glossy_normal,
              bsdf.base.alpha,
              bsdf.glass_ior,
              0.0f,
              tuning::rough_glass_rays * min(roughness * (1.0f / tuning::wide_roughness), 1.0f)});
    });
  }

  HOST_DEVICE_INLINED void find_lobes(Layer layer, Lanes<Lobe<RoundLobe>>& lobes) const {
    if (layer == Layer::base) {
      batch_.for_each([&](int i) {
        const Bsdf bsdf = pbr_.bsdf.get(i);
        lobes.set(i, {bsdf.base_lobe(), kept_.get(i) * bsdf.glossy_albedo()});
      });
    } else {
      batch_.for_each([&](int i) {
        lobes.set(i, {pbr_.bsdf.get(i).coat_lobe(), pbr_.bsdf.get(i).coat_albedo()});
      });
    }
  }

  HOST_DEVICE_INLINED void find_lobes(Layer layer, Lanes<Lobe<CosineLobe>>& lobes) const {
    if (layer == Layer::base) {
      batch_.for_each([&](int i) {
        const Bsdf bsdf = pbr_.bsdf.get(i);
        lobes.set(i, {bsdf.base_cosine_lobe(), kept_.get(i) * bsdf.glossy_albedo()});
      });
    } else if (layer == Layer::coat) {
      batch_.for_each([&](int i) {
        lobes.set(i, {pbr_.bsdf.get(i).coat_cosine_lobe(), pbr_.bsdf.get(i).coat_albedo()});
      });
    } else {
      batch_.for_each([&](int i) {
        lobes.set(i, {pbr_.bsdf.get(i).sheen_cosine_lobe(), pbr_.bsdf.get(i).sheen_albedo()});
      });
    }
  }

  /// What each lobe would gather of the surroundings in the open.
  HOST_DEVICE_INLINED void find_sky(const Lanes<Lobe<RoundLobe>>& lobes,
                                    Lanes<glm::vec3>& sky) const {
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

  /// The same, in several sharper lookups. One lookup takes a lobe for round, and so at a grazing
  /// angle it gathers light from far to the side, and from behind the surface.
  HOST_DEVICE_INLINED void sample_panorama(const Lanes<Lobe<RoundLobe>>& lobes,
                                           Lanes<glm::vec3>& sky) const {
    const EnvironmentView environment = scene_.environment;
    Lanes<float> total;
    batch_.for_each([&](int i) { sky.set(i, glm::vec3(0.0f)), total.set(i, 0.0f); });
    NOT_UNROLLED
    for (int tap = 0; tap < tuning::panorama_taps; ++tap) {
      // A Fibonacci spiral. Each tap reads one of the two levels that its blur lies between.
      const glm::vec2 around = around_circle(0.618034f * tap);
      const float outward = (tap + 0.5f) / tuning::panorama_taps;
      const float dither = 0.754878f * tap + 0.5f - static_cast<int>(0.754878f * tap + 0.5f);
      Lanes<glm::vec4> lookup;  // Its place, level and weight.
      batch_.for_each([&](int i) {
        const RoundLobe lobe = lobes.get(i).shape;
        const glm::vec3 to_eye = points_.to_eye.get(i);
        const LobeTap found = lobe_tap(lobe, to_eye, around, outward);
        const float over = glm::dot(found.direction, points_.surface.get(i).normal);
        // The roughness of a lobe as wide as this tap's part of the sphere.
        const float blur =
            sqrtf(inverse_root(max(4.0f * pi * tuning::panorama_taps * found.pdf, 1.0f)));
        const float lift = max(blur * blur - max(over, 0.0f), 0.0f);
        const glm::vec2 place =
            environment.place_of(found.direction + lift * points_.surface.get(i).normal);
        lookup.set(i,
                   {place.x, place.y,
                    panorama_level_for(tuning::tap_blur * min(blur, tuning::tap_blur_by_height *
                                                                        sqrtf(max(over, 0.04f)))) +
                        dither,
                    found.weight * smooth_step(-0.1f, 0.1f, over) + 1e-9f});
      });
      batch_.for_each([&](int i) {
        const glm::vec4 at = lookup.get(i);
        sky.set(i, sky.get(i) +
                       at.w * environment.panorama_at_level({at.x, at.y}, static_cast<int>(at.z)));
        total.set(i, total.get(i) + at.w);
      });
    }
    batch_.for_each([&](int i) { sky.set(i, sky.get(i) * (1.0f / total.get(i))); });
  }

  HOST_DEVICE Lanes<GlossyLobe>& glossy_lobes(Layer layer) {
    return layer == Layer::coat ? pbr_.glossy[1] : pbr_.glossy[0];
  }

  HOST_DEVICE_INLINED void add_ambient_light() {
    Lanes<Lobe<RoundLobe>> lobes;
    Lanes<glm::vec3> sky;
    batch_.for_each([&](int i) {
      lobes.set(i, {{{}, pbr_.ambient.get(i).sky_axis(pbr_.bsdf.get(i).normal), 1.0f}});
    });
    find_sky(lobes, sky);
    batch_.for_each([&](int i) {
      const Bsdf bsdf = pbr_.bsdf.get(i);
      points_.add(i,
                  bsdf.diffuse_albedo() * pbr_.ambient.get(i).irradiance(sky.get(i), bsdf.normal));
    });

    for (Layer layer = Layer::base;; layer = Layer::coat) {
      find_lobes(layer, lobes);
      const bool takes_taps = Ambient::is_baked && scene_.environment.has_panorama();
      takes_taps ? sample_panorama(lobes, sky) : find_sky(lobes, sky);
      Lanes<GlossyLobe>& glossy = glossy_lobes(layer);
      const float in_ratio = takes_taps ? 1.0f : 0.0f;
      batch_.for_each([&](int i) {
        const auto lobe = lobes.get(i);
        const Ambient ambient = pbr_.ambient.get(i);
        if constexpr (Ambient::is_baked) {
          const RoundLobe& shape = lobe.shape;
          const glm::vec3 albedo =
              lobe.albedo * min(shape.fraction_over(ambient.smooth_normal) /
                                    max(shape.fraction_over(shape.normal), 0.5f),
                                1.0f);
          const float visibility = ambient.sky_visibility(shape);
          const glm::vec3 open = albedo * sky.get(i);
          const glm::vec3 surfaces = albedo * ambient.radiance_of_surfaces() * (1.0f - visibility);
          points_.add(i, open * visibility + surfaces);
          const glm::vec3 even = open * (1.0f - in_ratio);
          glossy.set(i, {{lobe.albedo, open * in_ratio, open * (in_ratio * visibility),
                          surfaces + even * visibility},
                         shape.normal,
                         shape.roughness * shape.roughness,
                         0.0f,
                         largest(surfaces) +
                             2.0f * largest(even) * sqrtf(visibility * (1.0f - visibility))});
        } else {
          points_.add(i, lobe.albedo * (ambient.open * sky.get(i)));
        }
      });
      if (layer == Layer::coat || !has_coat_) break;
    }

    if constexpr (Ambient::is_baked) add_emitters();
  }

  HOST_DEVICE_INLINED void add_emitters() {
    if (!batch_.any([&](int i) { return pbr_.ambient.get(i).light.glow.w > 0.0f; })) return;
    const float brightest =
        min(scene_.transport.brightest_emitter, scene_.transport.brightest_bounce);
    for (Layer layer = Layer::base;; layer = Layer::coat) {
      Lanes<GlossyLobe>& glossy = glossy_lobes(layer);
      batch_.specialise(layer == Layer::coat, [&](auto of_coat) {
        batch_.for_each([&](int i) {
          const glm::vec3 light =
              pbr_.ambient.get(i).emitters_highlight(pbr_.bsdf.get(i), of_coat) *
              (of_coat ? 1.0f : kept_.get(i));
          points_.add(i, light);
          GlossyLobe lobe = glossy.get(i);
          lobe.guess.rest += light;
          // The few rays that meet an emitter bring all of that light.
          lobe.spread += 2.0f * sqrtf(largest(light) * largest(lobe.guess.albedo) * brightest);
          glossy.set(i, lobe);
        });
      });
      if (layer == Layer::coat || !has_coat_) break;
    }
  }

  HOST_DEVICE_INLINED void add_round_lamp(glm::vec3 color, const Lanes<Incidence>& incidence,
                                          const Lanes<float>& visibility) {
    batch_.specialise(has_glass_ || has_coat_ || has_sheen_, [&](auto has_layers) {
      batch_.for_each([&](int i) {
        Bsdf bsdf = pbr_.bsdf.get(i);
        if constexpr (std::is_same_v<decltype(has_layers), std::false_type>) bsdf.keep_only_base();
        const Incidence in = incidence.get(i);
        const glm::vec3 light =
            bsdf.diffuse(in.to_light) + (has(features, feature::soft_lights)
                                             ? bsdf.glossy_under_disc(in.to_light, in.sine)
                                             : bsdf.glossy(in.to_light));
        points_.add(i, color * light * (in.falloff * visibility.get(i)));
      });
    });
  }

  HOST_DEVICE_INLINED void add_area_light(const Light lamp, const Lanes<Incidence>& in,
                                          const Lanes<float>& visibility) {
    batch_.for_each([&](int i) {
      const Bsdf bsdf = pbr_.bsdf.get(i);
      const float size = in.get(i).falloff;
      const float light = bsdf.matte_under(in.get(i).to_light, size) * size * visibility.get(i);
      points_.add(i, lamp.color * bsdf.base.diffuse * light);
    });
    NOT_UNROLLED
    for (int number = 0; number <= static_cast<int>(Layer::sheen); ++number) {
      const auto layer = static_cast<Layer>(number);
      if (layer == Layer::coat ? !has_coat_ : layer == Layer::sheen && !has_sheen_) continue;
      Lanes<Lobe<CosineLobe>> lobes;
      find_lobes(layer, lobes);
      Lanes<GlossyLobe>& glossy = glossy_lobes(layer);
      const float has_rays = layer == Layer::sheen ? 0.0f : 1.0f;
      batch_.for_each([&](int i) {
        const auto lobe = lobes.get(i);
        const Surface surface = points_.surface.get(i);
        const LobeCoverage covered =
            lobe_coverage(lamp, surface.position, lobe.shape, surface.normal, in.get(i));
        const glm::vec3 light =
            lamp.color * lobe.albedo * (in.get(i).falloff > 0.0f ? covered.fraction : 0.0f);
        if constexpr (Ambient::is_baked) {
          const glm::vec3 seen =
              light * pbr_.ambient.get(i).visibility_towards(
                          visibility.get(i), covered.direction - in.get(i).to_light);
          points_.add(i, seen);
          GlossyLobe sum = glossy.get(i);
          sum.guess.open += has_rays * light;
          sum.guess.seen += has_rays * seen;
          glossy.set(i, sum);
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
