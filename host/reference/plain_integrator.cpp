#include "reference/plain_integrator.h"

#include "kernel/integrator/bake/filter.h"
#include "kernel/integrator/fused.h"

namespace shadecast {
namespace {

constexpr Features all = traced_features;

}  // namespace

float PlainIntegrator::trace(const ShadowRay& ray) const {
  return transmittance<all>(scene_, tracer_, ray);
}

template <Detail detail, class Vertex>
PathLight PlainIntegrator::trace_path(PathState path, const Vertex& first) const {
  const auto add_if_clear = [&](const LightSample& sample) {
    add_light_sample(path.light, sample, trace(sample.shadow));
  };
  bool goes_on = scatter(scene_, camera_, path, first, add_if_clear);
  while (goes_on) {
    path.hit = intersect<all>(scene_, tracer_, bounce_ray(scene_, path));
    goes_on = meet_lights(scene_, camera_, path) &&
              shade_hit<detail>(scene_, camera_, path, add_if_clear);
  }
  return path.light;
}

void PlainIntegrator::solve(LightEstimate& estimate) const {
  for (int number = 0; estimate.wants_paths(); ++number) {
    estimate.add(scene_, trace_path<Detail::coarse>(estimate.path(scene_, number),
                                                    white_vertex(estimate.at)));
  }
  estimate.finish_paths(scene_);
  do {
    for (int lamp = 0; lamp < LightEstimate::baked_lamp_count(scene_); ++lamp) {
      const LampRays rays = estimate.lamp_rays(lamp);
      if (rays.count == 0) continue;
      estimate.add_lamp_rays(lamp, trace_lamp_rays<all>(scene_, tracer_, camera_, estimate.at,
                                                        scene_.lights[lamp], rays));
    }
  } while (estimate.plan_lamp_rays());
  estimate.finish_lamps(scene_);
}

GroundLight PlainIntegrator::solve_ground(std::uint32_t index) const {
  GroundLight sum;
  for (std::uint32_t source = 0; source <= scene_.lights.size(); ++source) {
    const GroundTexel texel{scene_, index, source};
    if (!(texel.offered() > 0.0f)) continue;
    MeanVisibility visibility;
    for (int number = 0; number < tuning::ground_texel_rays; ++number) {
      float weight = 0.0f;
      const float seen = trace(texel.ray(number, weight));
      visibility.add(weight, seen);
    }
    sum.add(texel.offered(), visibility.mean());
  }
  return sum;
}

Surfel PlainIntegrator::solve_surfel(std::uint32_t index) const {
  LightEstimate estimate = surfel_estimate(scene_, index);
  solve(estimate);
  return solved_surfel(estimate);
}

void PlainIntegrator::filter_surfel(std::uint32_t index, int round, Surfel& surfel) const {
  if (!is_filtered(surfel, round)) return;
  FilterSum sum(surfel, round);
  for_each_filter_neighbour(scene_.surfels, index, round, [&](std::uint32_t i, float weight) {
    const Surfel& other = scene_.surfels.surfels[i];
    if (needs_ray(surfel, other, round)) {
      weight *= trace(ray_to_surfel(other, surfel.position, surfel.normal));
    }
    sum.add(other, weight);
  });
  sum.store(surfel);
}

BakedLight PlainIntegrator::look_up(const ShadingSite& site, const SurfacePoint& at,
                                    ServedSamples served) const {
  if (served.count == 0) served.add(site, at.surface);
  const Surface& surface = at.surface;
  SurfelBlend blend;
  const auto add = [&](std::uint32_t i, const SurfelWeights& weights) {
    const Surfel& surfel = scene_.surfels.surfels[i];
    blend.add(surfel.light, weights);
    if (weights.if_seen == 0.0f) return;
    blend.add(surfel.light,
              weights.if_seen * trace(ray_to_surfel(surfel, surface.position, surface.normal)));
  };
  for_each_surfel_to_blend(scene_.surfels, camera_, surface, served.centred(surface), add);
  if (!blend.is_crevice()) return blend.mean();

  LightEstimate estimate = crevice_estimate(scene_, site, at, served.count);
  const Camera no_camera{};
  PlainIntegrator(scene_, tracer_.scene, no_camera).solve(estimate);
  return estimate.light;
}

Illumination PlainIntegrator::illuminate(const ShadingSite& site, const SurfacePoint& at,
                                         const Material* material, const BakedLight* baked,
                                         std::vector<float>& visibility) const {
  visibility.resize(scene_.lights.size());
  Illumination light{visibility.data()};
  if (baked != nullptr) {
    light.baked = baked;
    light.open = largest(baked->sky);
  } else if (scene_.transport.integrator == Integrator::path) {
    const PathLight ambient = trace_path<Detail::full>(
        new_path(scene_, Sequence(site.seed(), site.sample), Gather::ambient), white_vertex(at));
    light.irradiance = ambient.radiance();
    light.open = ambient.met_surface() ? 0.0f : 1.0f;
  } else {
    light.open = trace_occlusion_rays<all>(scene_, tracer_, site, at);
  }
  const bool lit_from_behind = material == nullptr || takes_light_from_behind(*material);
  for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
    const Light& lamp = scene_.lights[i];
    if (material != nullptr ? !takes_shadow(*material, lamp) : !lamp.shadows) continue;
    const LampRays rays =
        plan_lamp_rays<all>(scene_, camera_, site, at.surface, i, lit_from_behind, baked);
    visibility[i] = trace_lamp_rays<all>(scene_, tracer_, camera_, at, lamp, rays,
                                         {camera_, site, at.surface, rays.count});
  }
  return light;
}

glm::vec3 PlainIntegrator::path_radiance(const ShadingSite& site, const Ray& ray) const {
  const MaterialPoint<all> point = material_at<all>(scene_, camera_, ray, site);
  const PathState path = new_path(scene_, Sequence(site.seed(), site.sample), Gather::all);
  return point.emission() +
         trace_path<Detail::full>(path, vertex_at(point, ray, point.bsdf(-ray.direction)))
             .radiance();
}

GlossySum PlainIntegrator::trace_glossy_paths(const GlossyOrigin& origin, const GlossyLobe& lobe,
                                              const GlossyRays& rays) const {
  GlossySum sum;
  for (int number = rays.first; number < rays.first + rays.count; ++number) {
    const Reflection reflection =
        reflect(scene_, {reflecting(lobe, origin.surface.position, origin.to_eye), origin.seed,
                         static_cast<std::uint32_t>(number)});
    if (lobe.takes_shadow_rays > 0.0f) {
      float open = 0.0f;
      const float seen = trace(glossy_shadow_ray(scene_, origin, lobe, reflection, open));
      add_glossy_shadow_ray(open, seen, sum);
      continue;
    }
    GlossyPath path{{0, 0}};
    bool goes_on = start_glossy_path(scene_, origin, lobe, number, reflection, path);
    while (goes_on) {
      path.hit = intersect<all>(scene_, tracer_, bounce_ray(scene_, path));
      goes_on = shade_glossy_hit(scene_, path);
    }
    add_glossy_path(scene_, path, sum);
  }
  return sum;
}

glm::vec3 PlainIntegrator::chain_radiance(const ShadingSite& site, const Ray& ray,
                                          const BakedLight* shared, GlossyRecord* gloss) const {
  SpecularChain<all> chain(scene_, ray, site.hit);
  bool is_first = true;
  std::vector<float> visibility;
  do {
    const MaterialPoint<all> point = is_first
                                         ? material_at<all>(scene_, camera_, ray, site)
                                         : MaterialPoint<all>(scene_, chain.at.ray, chain.at.hit);
    const SurfacePoint at{point.hit, point.surface};
    BakedLight own;
    Illumination light;
    if (point.material.model != Model::unlit) {
      if (scene_.transport.integrator == Integrator::baked && shared == nullptr) {
        own = look_up(site, at);
        shared = &own;
      }
      ShadingSite here = site;
      here.hit = point.hit;
      here.is_planar = site.is_planar && is_first;
      light = illuminate(here, at, &point.material, shared, visibility);
    }
    Shaded shaded =
        shade_point(scene_, camera_, point, -chain.at.ray.direction, light, chain.min_fork(scene_));
    const GlossyOrigin origin{at, -chain.at.ray.direction, site.tile_seed(),
                              chain.at.reflections_left};
    for (const GlossyLobe& lobe : shaded.glossy) {
      const bool may_pool = is_first && gloss != nullptr;
      const GlossyRays rays(scene_, site, largest(chain.at.throughput), lobe, may_pool);
      if (rays.per_pixel == 0.0f) continue;
      const GlossySum sum = trace_glossy_paths(origin, lobe, rays);
      if (rays.is_pooled) {
        gloss->add_lobe(site, at.surface.position, lobe);
        gloss->add_rays(site, lobe, sum, rays.count, rays.per_pixel);
      } else {
        shaded.radiance += unpooled_correction(lobe, rays, sum);
      }
    }
    chain.leave(scene_, point, shaded.radiance, shaded.specular);
    shared = nullptr;
    is_first = false;
  } while (trace_chain(scene_, tracer_, camera_, chain));
  return chain.radiance;
}

glm::vec4 PlainIntegrator::color(const ShadingSite& site, const BakedLight* shared,
                                 GlossyRecord* gloss) const {
  if (!site.hit) return {0.0f, 0.0f, 0.0f, trace_ground<all>(scene_, tracer_, camera_, site)};
  const Ray ray = camera_.ray_through(site.position);
  const bool is_path = scene_.transport.integrator == Integrator::path &&
                       is_bsdf(scene_.material_of(site.hit).model);
  return {clamped<all>(scene_, is_path ? path_radiance(site, ray)
                                       : chain_radiance(site, ray, shared, gloss)),
          1.0f};
}

}  // namespace shadecast
