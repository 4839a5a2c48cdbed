#pragma once

#include "kernel/integrator/sequence.h"
#include "kernel/integrator/tuning.h"
#include "kernel/material/material_point.h"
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

/// Whether the integrator is `baked` or `path`.
template <Features features>
HOST_DEVICE bool is_traced(const SceneView& scene) {
  return has(features, feature::traced) && scene.transport.integrator != Integrator::direct;
}

/// Some consecutive numbers of a `Sequence`.
struct RayRun {
  int first = 0;
  int count = 0;
  float per_pixel = 0.0f;  ///< A power of two, so that a pixel's rays are stratified.
};

/// The samples of a pixel whose sectors may be joined, as join_sectors.h does it.
inline constexpr int joinable_samples = 4 * max_sharing_samples;

/// A place to shade, for one or more samples of a pixel.
struct ShadingSite {
  Hit hit;             ///< It may not be located yet. None stands for the ground.
  glm::vec2 position;  ///< In the image.
  float weight;        ///< The samples' sum of its opacity, times what lies before it lets pass.
  int sample;          ///< The first of them.
  int count;
  unsigned samples = 1;  ///< As bits, with the first lowest. Of joined sectors, the first one's.
  bool is_planar =
      false;  ///< Whether there are several samples, and all lie on the hit's triangle.

  HOST_DEVICE bool is_unlit(const ObjectsView& objects) const {
    return hit && objects.material_of(hit).model == Model::unlit;
  }

  HOST_DEVICE glm::ivec2 pixel() const { return glm::ivec2(position); }

  /// For `Sequence`. It depends on the pixel alone, so every back end and run agrees.
  HOST_DEVICE std::uint32_t seed() const { return seed_of(pixel()); }
  HOST_DEVICE static std::uint32_t seed_of(glm::ivec2 at) {
    return at.x * 0x8da6b343U + at.y * 0xd8163841U;
  }

  /// The pixels of a tile of 64 x 64 can take their numbers from one `Sequence`, in the order of a
  /// Z curve. Neighbours' rays then fill each other's gaps (Ahmed and Wonka 2020).
  HOST_DEVICE std::uint32_t tile_seed() const { return seed_of(pixel() >> 6); }
  HOST_DEVICE std::uint32_t place_in_tile() const {
    std::uint32_t bits = (pixel().x & 63) | (pixel().y & 63) << 16;
    bits = (bits | bits << 4) & 0x0f0f0f0fU;
    bits = (bits | bits << 2) & 0x33333333U;
    bits = (bits | bits << 1) & 0x55555555U;
    return (bits | bits >> 15) & 0xfffU;
  }

  /// Its part of about that many rays a pixel, which are dealt out to the tile's samples. Half a
  /// ray a pixel is the least, so the run may be empty.
  HOST_DEVICE RayRun deal(float rays_per_pixel, std::uint32_t pixel_samples) const {
    const int doublings = binary_exponent(max(2.8f * rays_per_pixel, 1.0f));
    const std::uint32_t start = place_in_tile() * pixel_samples + sample;
    const int first = (start << doublings) / (2 * pixel_samples);
    const int last = ((start + count) << doublings) / (2 * pixel_samples);
    return {first, last - first, 0.5f * (1 << doublings)};
  }

  /// A small triangle's plane may stand for its neighbours.
  HOST_DEVICE float min_barycentric_allowed() const { return count > 1 ? -1.0f : 0.0f; }

  /// Whether it is half of its pixel or all of it.
  HOST_DEVICE bool is_joined() const { return count > max_sharing_samples; }

  /// Under `baked` and `path` it is one tap's, since the maps are read at `taps`.
  template <Features features>
  HOST_DEVICE FilterWidth filter(const SceneView& scene) const {
    const float width = scene.sample_filter.pixels;
    if (is_traced<features>(scene)) {
      return {width * (!is_joined() ? 1.0f : count == joinable_samples ? 2.0f : 1.41421356f)};
    }
    return {width * (1.0f + tuning::filter_growth * (count - 1))};
  }

  /// From `position`, in widths of that filter.
  HOST_DEVICE SampleTaps taps(const SceneView& scene) const {
    SampleTaps found{is_joined() ? max_sharing_samples : count};
    if (count == 1) return found;
    const glm::vec2 own = position - glm::vec2(pixel());
    const float per_width = 1.0f / filter<traced_features>(scene).pixels;
    if (is_joined()) {
      // In sixteenths of a pixel. A half's and the other half's are one in each of 8 rows and
      // columns, and a whole pixel's are the rotated grid.
      const glm::vec2 half[] = {{1.0f, -3.0f}, {-3.0f, -5.0f}, {-7.0f, -1.0f}, {5.0f, -7.0f}};
      const glm::vec2 whole[] = {{2.0f, -6.0f}, {6.0f, 2.0f}, {-2.0f, 6.0f}, {-6.0f, -2.0f}};
      const float scale = sample == 0 ? 1.0f / 16.0f : -1.0f / 16.0f;
      for (int i = 0; i < max_sharing_samples; ++i) {
        const glm::vec2 tap = count == joinable_samples ? whole[i] : half[i];
        found.offsets[i] = (0.5f + scale * tap - own) * per_width;
      }
      return found;
    }
    unsigned rest = samples;
    for (int i = 0; i < max_sharing_samples && rest != 0; ++i, rest &= rest - 1) {
      found.offsets[i] = (scene.pattern.from_table(sample + lowest_bit(rest)) - own) * per_width;
    }
    return found;
  }
};

/// The material at a site, which the camera's `ray` has located.
template <Features features>
HOST_DEVICE MaterialPoint<features> material_at(const SceneView& scene, const Camera& camera,
                                                const Ray& ray, const ShadingSite& site) {
  MaterialPoint<features> point(scene, ray, site.hit, camera, site.filter<features>(scene));
  if constexpr (has(features, feature::traced)) {
    if (is_traced<features>(scene)) point.maps.supersample(site.taps(scene));
  }
  return point;
}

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

  /// Its end stays on the lamp. Else it would meet the ceiling or the shade that lies beside that.
  HOST_DEVICE void move_start(glm::vec3 offset) {
    if (!(ray.far > 0.0f) || offset == glm::vec3(0.0f)) return;
    const glm::vec3 way = ray.direction - offset * (1.0f / ray.far);
    const float stretch = max(glm::length(way), 1e-12f);
    ray = {ray.origin + offset, way * (1.0f / stretch), 0.0f, ray.far * stretch};
  }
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

/// What shading has guessed of a lobe's light under `baked`. Rays may correct that guess. All light
/// is already multiplied by the albedo.
struct GlossyGuess {
  glm::vec3 albedo{0.0f};
  glm::vec3 open{0.0f};  ///< From a panorama and the area lights, if nothing were in the way.
  glm::vec3 seen{0.0f};  ///< The guess at what is left of that,
  glm::vec3 rest{0.0f};  ///< and at what comes from the surfaces in the way, and from an even sky.

  HOST_DEVICE void add(const GlossyGuess& other, float factor) {
    albedo += factor * other.albedo;
    open += factor * other.open;
    seen += factor * other.seen;
    rest += factor * other.rest;
  }
};

struct GlossyLobe {
  GlossyGuess guess;
  glm::vec3 normal{0.0f};
  float alpha = 0.0f;
  float ior = 0.0f;     ///< Of a lobe that refracts, whose guess is darkness. 0 if it reflects.
  float spread = 0.0f;  ///< Of the guess's `rest`, among rays.
  float rays = 0.0f;    ///< That a whole pixel of it is worth.
  /// 1 if the guess's `rest` will do, so that shadow rays can find out all else. It is a float, as
  /// SIMD lanes need.
  float takes_shadow_rays = 0.0f;
};

HOST_DEVICE inline bool is_sharp(const GlossyLobe& lobe) {
  return lobe.alpha < tuning::sharp_roughness * tuning::sharp_roughness;
}

/// What shading a point gives under `direct` and `baked`.
struct Shaded {
  glm::vec3 radiance{0.0f};  ///< Unclamped, and without what the rays below will change.
  SpecularLobes specular;
  GlossyLobe glossy[2];  ///< The base's reflection, and its rough refraction or else the coat's.

  HOST_DEVICE bool has_glossy_rays() const { return glossy[0].rays + glossy[1].rays > 0.0f; }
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

}  // namespace shadecast
