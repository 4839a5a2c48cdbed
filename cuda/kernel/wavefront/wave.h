#pragma once

#include "kernel/integrator/bake/look_up.h"
#include "kernel/integrator/camera/join_sectors.h"
#include "kernel/integrator/glossy_rays.h"
#include "kernel/integrator/shade.h"
#include "kernel/wavefront/queue.h"

// A wave is the shading sites that are in flight together, with a slot for each in every array.

namespace shadecast {

struct WavePoint {
  enum class Kind : std::uint8_t {
    surface,  ///< For the shade stage.
    ground,
    foreign,  ///< A user's shader will shade it, so it needs only its `Illumination`.
    done,     ///< It takes no further part in the stages that light and shade.
  };

  ShadingSite site;  ///< Its hit moves on along a specular chain.
  std::uint32_t view;
  /// The next point of its group: those of up to `group_samples` samples of one pixel.
  std::uint32_t next = no_item;
  Kind kind = Kind::surface;
  bool starts_group = true;
  bool is_chained = false;  ///< Whether it has left the surface that the camera saw.
  bool has_gloss = false;   ///< Whether it has a record in `Wave::gloss`.

  /// Of the surface that the camera saw.
  HOST_DEVICE bool is_unlit(const SceneView& scene) const {
    return !is_chained && site.is_unlit(scene);
  }
};

inline constexpr int group_samples = SamplePattern::table_size;

using Chain = SpecularChain<traced_features>;

struct LookUp {
  std::uint32_t lead;    ///< The point whose look-up this one takes.
  ServedSamples served;  ///< By its own, if it leads.
};

/// Which of a wave's arrays a scene needs.
struct WaveNeeds {
  bool surfaces, visibility, ambient, baked, chains;
  std::size_t lamps;

  explicit WaveNeeds(const Frame& frame) {
    const SceneView& scene = frame.scene;
    const Integrator integrator = scene.transport.integrator;
    const bool has_ground = scene.occlusion.ground_opacity > 0.0f;
    surfaces = integrator != Integrator::direct || scene.has_shadows || has_ground;
    visibility = scene.has_shadows;
    baked = integrator == Integrator::baked;
    ambient = !baked && (integrator == Integrator::path || scene.occlusion.rays > 0 || has_ground);
    chains = baked || (integrator == Integrator::direct && has(frame.features, feature::glass));
    lamps = visibility ? scene.lights.size() : 0;
  }

  /// With the queues of shade_wave.h.
  std::size_t bytes_per_point() const {
    constexpr std::size_t queues = 10 * sizeof(std::uint32_t);
    return sizeof(WavePoint) + sizeof(glm::vec4) + queues + (surfaces ? sizeof(Surface) : 0) +
           lamps * sizeof(float) + (ambient ? sizeof(glm::vec4) : 0) +
           (baked ? sizeof(SurfelBlend) + sizeof(LookUp) + sizeof(GlossyRecord) : 0) +
           (chains ? sizeof(Chain) + sizeof(Shaded) : 0);
  }
};

/// The most points that one group can have. A wave must hold that many.
inline std::size_t max_group_points(const Frame& frame) {
  return std::size_t{1} * std::min(frame.scene.image.samples, group_samples) *
         (has(frame.features, feature::layers) ? tuning::max_shadings_per_sample : 1);
}

/// The most that one site takes of so many rays a pixel, which must be a power of two.
inline int max_site_rays(const SceneView& scene, float rays_per_pixel) {
  const int per_sample = (static_cast<int>(rays_per_pixel) - 1) / scene.image.samples + 1;
  return per_sample * (scene.image.samples == joinable_samples && scene.pattern.bundle_width() > 1
                           ? joinable_samples
                           : scene.pattern.bundle_width());
}

/// An arena of this size holds such a wave, and the largest single item of every stage.
inline std::size_t min_arena_bytes(const Frame& frame) {
  constexpr std::size_t for_stages = std::size_t{4} << 20, for_each_lamp = 1024;
  return 2 * max_group_points(frame) * WaveNeeds(frame).bytes_per_point() + for_stages +
         for_each_lamp * frame.scene.lights.size();
}

struct Wave {
  Queue<WavePoint> points;
  View<glm::vec4> colors;  ///< The result: what a point adds to its pixel for each unit of weight.

  // Each of these is empty in a scene that does not need it.
  View<Surface> surfaces;
  View<float> visibility;   ///< For each point, one for each lamp.
  View<glm::vec4> ambient;  ///< `Illumination::irradiance` and `open`.
  View<LookUp> look_ups;
  View<SurfelBlend> baked;
  View<Shaded> shaded;       ///< Of a point that has further rays,
  View<Chain> chains;        ///< and where those have come to.
  IndexQueue specular;       ///< Those points.
  View<GlossyRecord> gloss;  ///< For the film to filter. Without it, no glossy rays are pooled.

  template <class Device>
  static Wave allocate(Device& device, std::size_t capacity, bool pools_gloss) {
    const WaveNeeds needs(device.frame);
    const auto slots = [&](bool needed) { return needed ? capacity : 0; };
    return {device.template queue<WavePoint>(capacity),
            device.template allocate<glm::vec4>(capacity),
            device.template allocate<Surface>(slots(needs.surfaces)),
            device.template allocate<float>(capacity * needs.lamps),
            device.template allocate<glm::vec4>(slots(needs.ambient)),
            device.template allocate<LookUp>(slots(needs.baked)),
            device.template allocate<SurfelBlend>(slots(needs.baked)),
            device.template allocate<Shaded>(slots(needs.chains)),
            device.template allocate<Chain>(slots(needs.chains)),
            needs.chains ? device.template queue<std::uint32_t>(capacity) : IndexQueue{},
            device.template allocate<GlossyRecord>(slots(needs.baked && pools_gloss))};
  }

  HOST_DEVICE WavePoint& operator[](std::size_t i) const { return points.items[i]; }

  HOST_DEVICE SurfacePoint surface_point(std::size_t i) const {
    return {(*this)[i].site.hit, surfaces[i]};
  }

  /// The ray that found the point.
  HOST_DEVICE Ray ray(const Frame& frame, std::size_t i) const {
    const WavePoint& point = (*this)[i];
    return point.is_chained ? chains[i].at.ray
                            : frame.cameras[point.view].ray_through(point.site.position);
  }

  /// Locates the point's hit on the way.
  HOST_DEVICE MaterialPoint<traced_features> material_point(const Frame& frame, std::size_t i,
                                                            const Ray& its_ray) const {
    WavePoint& point = (*this)[i];
    const Camera& camera = frame.cameras[point.view];
    locate_site<traced_features>(frame.scene.geometry, camera, its_ray, point.site);
    if (point.is_chained) return {frame.scene, its_ray, point.site.hit};
    return material_at<traced_features>(frame.scene, camera, its_ray, point.site);
  }

  HOST_DEVICE const BakedLight* baked_light(std::size_t i) const {
    return baked.empty() ? nullptr : &baked[look_ups[i].lead].light;
  }

  /// Of a point that takes light.
  HOST_DEVICE Illumination illumination(const SceneView& scene, std::size_t i) const {
    Illumination light{visibility.data() + (visibility.empty() ? 0 : i * scene.lights.size())};
    if (!baked.empty()) {
      light.baked = baked_light(i);
      light.open = largest(light.baked->sky);
    } else if (!ambient.empty()) {
      light.irradiance = ambient[i];
      light.open = ambient[i].w;
    }
    return light;
  }

  HOST_DEVICE float min_fork(const SceneView& scene, std::size_t i) const {
    return (*this)[i].is_chained ? chains[i].min_fork(scene) : Chain::first_min_fork(scene);
  }

  HOST_DEVICE void finish(const SceneView& scene, std::size_t i, glm::vec3 radiance) const {
    colors[i] = {clamped<traced_features>(scene, radiance), 1.0f};
  }

  HOST_DEVICE GlossyRays glossy_rays(const SceneView& scene, std::size_t i,
                                     const GlossyLobe& lobe) const {
    const WavePoint& point = (*this)[i];
    if (point.is_chained) return {scene, point.site, largest(chains[i].at.throughput), lobe, false};
    return {scene, point.site, 1.0f, lobe, !gloss.empty()};
  }

  /// Takes the shade stage's result.
  HOST_DEVICE void store(const SceneView& scene, std::uint32_t i, const Shaded& result) const {
    WavePoint& point = (*this)[i];
    bool needs_rays = point.is_chained || !result.specular.is_empty();
    if (!point.is_chained && result.has_glossy_rays()) {
      GlossyRecord record;
      for (const GlossyLobe& lobe : result.glossy) {
        const GlossyRays rays = glossy_rays(scene, i, lobe);
        if (rays.is_pooled) record.add_lobe(point.site, surfaces[i].position, lobe);
        needs_rays |= rays.count > 0;
      }
      point.has_gloss = !record.is_empty();
      if (point.has_gloss) gloss[i] = record;
    }
    if (!needs_rays) return finish(scene, i, result.radiance);
    shaded[i] = result;
    specular.push(i);
  }

  /// The shade stage, a point at a time.
  HOST_DEVICE void shade(const Frame& frame, std::uint32_t i) const {
    if ((*this)[i].kind != WavePoint::Kind::surface) return;
    const SceneView& scene = frame.scene;
    const Ray its_ray = ray(frame, i);
    const MaterialPoint<traced_features> point = material_point(frame, i, its_ray);
    const bool takes_light = point.material.model != Model::unlit;
    store(scene, i,
          shade_point(scene, frame.cameras[(*this)[i].view], point, -its_ray.direction,
                      takes_light ? illumination(scene, i) : Illumination{}, min_fork(scene, i)));
  }
};

/// What the stages over a wave share: the wave, and those of its points that are their items.
struct WaveStage {
  using Kind = WavePoint::Kind;

  Wave wave;
  Indices active;

  /// Whether a point is on a surface that light falls on. The ground is not.
  HOST_DEVICE bool takes_light(const Frame& frame, std::uint32_t i) const {
    const WavePoint& point = wave[i];
    return point.kind == Kind::foreign ||
           (point.kind == Kind::surface &&
            frame.scene.material_of(point.site.hit).model != Model::unlit);
  }
};

/// Adds the points of one group to a wave. If they do not all fit, the queue's counter shows it.
class GroupWriter {
 public:
  HOST_DEVICE GroupWriter(const Frame& frame, const Queue<WavePoint>& points, std::uint32_t view)
      : joiner_(frame.scene, frame.cameras[view]), points_(points), view_(view) {}

  HOST_DEVICE void add(const ShadingSite& site) {
    joiner_.add(site, [&](const ShadingSite& joined) { push(joined); });
  }

  /// Returns the group's first point, or `no_item` if it has none.
  HOST_DEVICE std::uint32_t finish() {
    joiner_.flush([&](const ShadingSite& joined) { push(joined); });
    return first_;
  }

 private:
  HOST_DEVICE void push(const ShadingSite& site) {
    const std::uint32_t place = points_.reserve();
    if (place >= points_.items.size()) return;
    const WavePoint::Kind kind = site.hit ? WavePoint::Kind::surface : WavePoint::Kind::ground;
    points_.items[place] = {site, view_, no_item, kind, last_ == no_item};
    (last_ == no_item ? first_ : points_.items[last_].next) = place;
    last_ = place;
  }

  SectorJoiner joiner_;
  const Queue<WavePoint>& points_;
  std::uint32_t view_;
  std::uint32_t first_ = no_item, last_ = no_item;
};

}  // namespace shadecast
