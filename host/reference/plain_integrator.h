#pragma once

#include <vector>

#include "cpu/embree_scene.h"
#include "kernel/integrator/bake/solve.h"
#include "kernel/integrator/glossy_rays.h"

namespace shadecast {

/// The three integrators, with each ray traced as soon as a stage asks for it.
class PlainIntegrator {
 public:
  /// The bake takes `Camera{}`, so that a lamp which follows the camera gives it no light.
  PlainIntegrator(const SceneView& scene, const EmbreeScene& tree, const Camera& camera)
      : scene_(scene), tracer_{tree}, camera_(camera) {}

  GroundLight solve_ground(std::uint32_t index) const;
  Surfel solve_surfel(std::uint32_t index) const;
  void filter_surfel(std::uint32_t index, int round, Surfel& surfel) const;

  /// The light at a point under `baked`. By default it serves only the site's own samples.
  BakedLight look_up(const ShadingSite& site, const SurfacePoint& at,
                     ServedSamples served = {}) const;

  /// `material` is null for a user's shader. The result points into `visibility`, and to `baked`,
  /// which is null under other integrators.
  Illumination illuminate(const ShadingSite& site, const SurfacePoint& at, const Material* material,
                          const BakedLight* baked, std::vector<float>& visibility) const;

  /// What a located site adds to its pixel, for each unit of its weight. Under `baked`, `shared`
  /// may be the light that it shares with other sites, and `gloss` its pixel's record, if that is
  /// filtered.
  glm::vec4 color(const ShadingSite& site, const BakedLight* shared = nullptr,
                  GlossyRecord* gloss = nullptr) const;

 private:
  float trace(const ShadowRay& ray) const;
  template <Detail detail, class Vertex>
  PathLight trace_path(PathState path, const Vertex& first) const;
  GlossySum trace_glossy_paths(const GlossyOrigin& origin, const GlossyLobe& lobe,
                               const GlossyRays& rays) const;
  void solve(LightEstimate& estimate) const;
  glm::vec3 path_radiance(const ShadingSite& site, const Ray& ray) const;
  glm::vec3 chain_radiance(const ShadingSite& site, const Ray& ray, const BakedLight* shared,
                           GlossyRecord* gloss) const;

  const SceneView& scene_;
  EmbreeTracer tracer_;
  const Camera& camera_;
};

}  // namespace shadecast
