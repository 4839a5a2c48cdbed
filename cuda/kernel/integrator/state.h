#pragma once

#include "kernel/integrator/sequence.h"
#include "kernel/integrator/tuning.h"
#include "kernel/material/bsdf.h"
#include "kernel/scene/scene_view.h"
#include "kernel/scene/variants.h"

// The records between stages. A stage is a pure function from one of them to the next:
//
//   camera     -> ShadingSite
//   surface    -> SurfacePoint -> ShadowRay -> occlusion -> Illumination
//   shade      -> Shaded       -> BounceRay -> intersect -> the next SurfacePoint
//
// A path keeps a `PathState`, and leaves a `LightSample` for the occlusion stage at each vertex.

namespace shadecast {

/// A place to shade, for one or more samples of a pixel.
struct ShadingSite {
  Hit hit;             ///< It may not be located yet. None stands for the ground.
  glm::vec2 position;  ///< In the image.
  float weight;        ///< The samples' sum of its opacity, times what lies before it lets pass.
  int sample;          ///< The first of them.
  int count;

  HOST_DEVICE glm::ivec2 pixel() const { return glm::ivec2(position); }

  /// For `Sequence`. It depends on the pixel alone, so every back end and run agrees.
  HOST_DEVICE std::uint32_t seed() const {
    return pixel().x * 0x8da6b343U + pixel().y * 0xd8163841U;
  }

  /// A small triangle's plane may stand for its neighbours.
  HOST_DEVICE float min_barycentric_allowed() const { return count > 1 ? -1.0f : 0.0f; }

  HOST_DEVICE FilterWidth filter(FilterWidth of_one) const {
    return {of_one.pixels * (1.0f + tuning::filter_growth * (count - 1))};
  }
};

struct SurfacePoint {
  Hit hit;
  Surface surface;
};

/// The triangle that a ray leaves, and so cannot meet. A sphere can meet itself, and is none.
struct OwnTriangle {
  std::uint32_t primitive = Hit::none;
  std::uint32_t part = 0;

  OwnTriangle() = default;
  HOST_DEVICE OwnTriangle(const GeometryView& geometry, const Hit& hit)
      : primitive(geometry.is_sphere(hit.primitive) ? Hit::none : hit.primitive), part(hit.part) {}

  HOST_DEVICE bool is(const Hit& hit) const {
    return hit.primitive == primitive && hit.part == part;
  }
};

/// What the occlusion stage takes. By default it is known to be blocked, and is not traced.
struct ShadowRay {
  Ray ray{.far = -1.0f};
  OwnTriangle from;
  float glass_opacity = 1.0f;  ///< How much of it clear `pbr` glass stops.

  HOST_DEVICE bool is_blocked() const { return ray.far < 0.0f; }
};

/// What the intersect stage takes.
struct BounceRay {
  Ray ray;
  OwnTriangle from;
  /// Whether it stops at a blended surface only with the probability of that surface's opacity.
  bool is_stochastic = false;
  Sequence numbers{0, 0};
};

/// What rays have found out about the light at a point. Lighting models and users' shaders take
/// their terms from it.
struct Illumination {
  /// For each lamp, what its shadow leaves. It is read only for a lamp that casts shadows.
  const float* visibility = nullptr;
  float open = 1.0f;                  ///< The fraction of the sky that the point sees.
  glm::vec3 irradiance{0.0f};         ///< Under `path`: of all but the lamps, over pi.
  const BakedLight* baked = nullptr;  ///< Under `baked`.
};

/// A sharp lobe that is worth a ray of its own.
struct SpecularLobe {
  glm::vec3 weight{0.0f};
  glm::vec3 direction{0.0f};
  float roughness = 0.0f;
};

struct SpecularLobes {
  SpecularLobe refracted;
  SpecularLobe reflected;

  HOST_DEVICE bool is_empty() const {
    return !(largest(refracted.weight + reflected.weight) > 0.0f);
  }
};

/// Light that a sharp lobe gets only if its mirror direction is clear.
struct MirrorRay {
  glm::vec3 light{0.0f};  ///< Negative where the open sky is darker than the surfaces around.
  glm::vec3 direction{0.0f};
  float reach = 0.0f;

  HOST_DEVICE bool is_worth_casting() const {
    return largest(absolute(light)) > tuning::min_mirror_ray_light;
  }
};

/// What shading a point gives under `direct` and `baked`.
struct Shaded {
  glm::vec3 radiance{0.0f};  ///< Unclamped, and without what the rays below will bring.
  SpecularLobes specular;
  MirrorRay base_ray;
  MirrorRay coat_ray;

  HOST_DEVICE bool needs_rays() const {
    return !specular.is_empty() || base_ray.is_worth_casting() || coat_ray.is_worth_casting();
  }
};

/// What a path gathers. `ambient` is all but the light that comes straight from lamps, and `sky`
/// only what comes straight from the environment.
enum class Gather : std::uint8_t { all, ambient, sky };

/// What a path has brought to its first vertex so far. The bake needs the parts apart.
struct PathLight {
  glm::vec3 sky{0.0f};        ///< Straight from the environment.
  glm::vec3 open_sky{0.0f};   ///< The same, had nothing been in the way.
  glm::vec3 rest{0.0f};       ///< From lamps and from other surfaces.
  glm::vec4 glow{0.0f};       ///< Of that, R + G + B straight from emitters, times (direction, 1).
  glm::vec3 direction{0.0f};  ///< In which the path left.
  float distance = far_away;  ///< To the surface that it met there,
  bool met_back = false;      ///< and whether that was a back face.

  HOST_DEVICE bool met_surface() const { return distance < far_away; }
  HOST_DEVICE glm::vec3 radiance() const { return sky + rest; }
};

struct PathState {
  Sequence numbers;
  Gather gather;
  int diffuse_left;  ///< Of its bounces.
  int glossy_left;
  int refractions_left = tuning::max_refractions;
  int depth = 0;  ///< Of the vertex that `ray` leaves.

  Ray ray{};
  Hit hit;  ///< That vertex, until the intersect stage replaces it by the next.
  BsdfSample::Lobe lobe = BsdfSample::Lobe::none;
  bool is_spent = false;  ///< It has no bounce left, and goes on only through glass.
  float pdf = 0.0f;       ///< Of the ray's direction.
  float min_pdf = far_away;
  glm::vec3 throughput{1.0f};
  glm::vec3 absorption{0.0f};  ///< Of the glass that the ray is in.

  PathLight light;
};

/// Light that a path gets if the ray is clear: one sample of next-event estimation.
struct LightSample {
  enum class Part : std::uint8_t { sky, glow, rest };  ///< Of `PathLight`.

  ShadowRay shadow;
  glm::vec3 light;
  Part part;
};

/// Whether the integrator is `baked` or `path`.
template <Features features>
HOST_DEVICE bool is_traced(const SceneView& scene) {
  return has(features, feature::traced) && scene.transport.integrator != Integrator::direct;
}

}  // namespace shadecast
