#pragma once

#include "kernel/integrator/shade_path.h"

// Solving the light at one point, which is a surfel or a crevice that no surfel sees. It takes
// paths for its ambient light, and then shadow rays for each lamp.

namespace shadecast {

/// Half of all surfels face the dark inside of a closed shape. One whose paths all end in the dark
/// stops early, and the earlier the more it looks like such an inside.
enum class Darkness {
  inside,  ///< It lies on a back face, and most of its paths met back faces.
  buried,  ///< Only the second holds, as within another shape, but also between a book's pages.
  open
};

/// After how many paths a surfel stops that is `Darkness::inside`.
HOST_DEVICE inline int first_dark_stop(const SceneView& scene) {
  return glm::max(scene.transport.bake_paths / 8, +tuning::min_dark_paths);
}

/// Each further kind takes twice as many.
HOST_DEVICE inline int dark_stop(int first_stop, Darkness darkness) {
  return first_stop << static_cast<int>(darkness);
}

class LightEstimate {
 public:
  SurfacePoint at;
  /// Valid after `finish_paths`, and its lamps and irradiance after `finish_lamps`.
  BakedLight light;
  float clearance = far_away;  ///< To the nearest surface that rises well above the tangent plane.
  float variance = 0.0f;       ///< Of the brightness of `light.bounced`.

  HOST_DEVICE LightEstimate(const SurfacePoint& point, std::uint32_t seed, int paths,
                            int first_stop)
      : at(point), seed_(seed), paths_(paths), first_stop_(first_stop) {}

  HOST_DEVICE int paths() const { return paths_; }
  /// How many of those that it has taken went on to bounce.
  HOST_DEVICE int bounced_paths() const { return glm::min(count_, bouncing_paths()); }

  /// Path `number`, which starts at `white_vertex(at)`.
  HOST_DEVICE PathState path(const SceneView& scene, int number) const {
    return new_path(scene, Sequence(seed_, number),
                    number < bouncing_paths() ? Gather::ambient : Gather::sky);
  }

  /// Takes the paths in the order of their numbers.
  HOST_DEVICE void add(const SceneView& scene, const PathLight& path) {
    light.sky += path.sky;
    open_sky_ += path.open_sky;
    if (count_++ < bouncing_paths()) {
      light.bounced += path.rest;
      light.glow += path.glow;
      squares_ += largest(path.rest) * largest(path.rest);
    }
    if (!path.met_surface()) return;
    const float height = glm::dot(path.direction, at.surface.normal);
    ++met_;
    close_ += path.distance < tuning::covering_distance * scene.surfels.spacing ? 1 : 0;
    backs_ += path.met_back ? 1 : 0;
    sideways_ += path.direction - height * at.surface.normal;
    upwards_ += height - 2.0f / 3.0f;
    if (height > tuning::clearance_height) clearance = min(clearance, path.distance);
  }

  HOST_DEVICE bool wants_paths() const {
    const bool is_dark = met_ == count_ && largest(light.bounced + light.sky) == 0.0f;
    return count_ < paths_ &&
           !(is_dark && count_ > 0 && count_ == dark_stop(first_stop_, darkness()));
  }

  /// Whether it lies in a narrow gap, or just within another shape. A room's corner is neither.
  HOST_DEVICE bool is_covered() const {
    return darkness() == Darkness::buried ? close_ > 0 : 4 * close_ > 3 * count_;
  }

  HOST_DEVICE void finish_paths(const SceneView& scene) {
    const auto bouncing = static_cast<float>(bouncing_paths()), count = static_cast<float>(count_);
    light.irradiance = light.sky / count + light.bounced / bouncing;
    light.sky /= glm::max(open_sky_, 1e-20f);
    light.glow /= max(light.bounced.r + light.bounced.g + light.bounced.b, 1e-20f);
    light.bounced /= bouncing;
    variance =
        max(squares_ / bouncing - largest(light.bounced) * largest(light.bounced), 0.0f) / bouncing;
    if (is_buried()) clearance *= tuning::buried_clearance;
    // Least squares, under the cosine weighting of the paths: a sideways component has a variance
    // of 1/4, and the height a mean of 2/3 and a variance of 1/18.
    const glm::vec3 n = at.surface.normal;
    const glm::vec3 slope = (4.0f * sideways_ + 18.0f * upwards_ * n) / count;
    light.occlusion = {slope, met_ / count - 2.0f / 3.0f * glm::dot(slope, n)};

    for (int i = 0; i < baked_lamp_count(scene); ++i) {
      const Light& lamp = scene.lights[i];
      Lamp& own = lamps_[i];
      if (lamp.follows_camera) continue;
      own.wanted = tuning::sharp_lamp_rays;
      if (!is_soft(lamp, at.surface.position)) continue;
      own.wanted = met_ == 0 && count_ > tuning::open_lamp_rays ? tuning::open_lamp_rays : count_;
      own.strength = largest(lamp.color) *
                     incidence<traced_features>(lamp, Camera{}, at.surface.position, n).falloff;
    }
  }

  /// The next rays for one lamp. There are none when it has had enough.
  HOST_DEVICE LampRays lamp_rays(int lamp) const {
    return {seed_, lamps_[lamp].cast, lamps_[lamp].wanted};
  }

  /// Takes the mean of those rays.
  HOST_DEVICE void add_lamp_rays(int lamp, float visibility) {
    Lamp& own = lamps_[lamp];
    light.lamps[lamp] = own.cast == 0 ? visibility : 0.5f * (light.lamps[lamp] + visibility);
    own.cast += own.wanted;
  }

  /// After a round of rays for every lamp, doubles those of the lamps whose noise would show.
  /// Returns whether there are any.
  HOST_DEVICE bool plan_lamp_rays() {
    float total = largest(light.irradiance);
    for (int i = 0; i < baked_lamps; ++i) total += lamps_[i].strength * light.lamps[i];
    bool any = false;
    for (int i = 0; i < baked_lamps; ++i) {
      Lamp& own = lamps_[i];
      const bool is_open = met_ == 0 && light.lamps[i] == 1.0f;
      const bool is_noisy =
          own.cast < paths_ || own.strength >= tuning::visible_lamp_ray * own.cast * total;
      const bool goes_on = own.wanted > 0 && own.strength > 0.0f && total > 0.0f && is_noisy &&
                           !is_open && own.cast < tuning::max_lamp_rays_per_path * paths_;
      own.wanted = goes_on ? own.cast : 0;
      any |= goes_on;
    }
    return any;
  }

  /// Adds the lamps to the irradiance. Those whose shadows are not kept are as open as the sky.
  HOST_DEVICE void finish_lamps(const SceneView& scene) {
    const Surface& surface = at.surface;
    for (std::size_t i = 0; i < scene.lights.size(); ++i) {
      const Light& lamp = scene.lights[i];
      const float visibility = i < baked_lamps ? light.lamps[i] : 1.0f - 1.0f * met_ / count_;
      if (lamp.follows_camera || visibility == 0.0f) continue;
      const Incidence in =
          incidence<traced_features>(lamp, Camera{}, surface.position, surface.normal);
      light.irradiance +=
          lamp.color * (visibility * in.falloff * saturated(glm::dot(surface.normal, in.to_light)));
    }
  }

  HOST_DEVICE static int baked_lamp_count(const SceneView& scene) {
    return scene.lights.size() < baked_lamps ? static_cast<int>(scene.lights.size()) : baked_lamps;
  }

 private:
  /// Bounced light is the dearest part, and the filter will pool it, so it takes half of the paths.
  HOST_DEVICE int bouncing_paths() const { return paths_ / 2; }
  HOST_DEVICE bool is_buried() const { return 2 * backs_ > count_; }
  HOST_DEVICE Darkness darkness() const {
    return !is_buried() ? Darkness::open : at.hit.back ? Darkness::inside : Darkness::buried;
  }

  struct Lamp {
    float strength = 0.0f;  ///< Of its unshadowed light, if it is soft.
    int cast = 0;
    int wanted = 0;
  };

  std::uint32_t seed_;
  int paths_;
  int first_stop_;  ///< In the dark. It is 0 for a crevice, which no neighbour would fill in.
  int count_ = 0, met_ = 0, backs_ = 0, close_ = 0;
  glm::vec3 open_sky_{0.0f}, sideways_{0.0f};
  float upwards_ = 0.0f, squares_ = 0.0f;
  Lamp lamps_[baked_lamps];
};

/// Whether surfaces of every facing fill the space around a point, as in foliage. A tangle has many
/// more surfels than a surface that covers as many pixels, and its clutter hides their noise.
HOST_DEVICE inline bool is_in_tangle(const SurfelsView& all, glm::vec3 position) {
  const glm::ivec3 own(all.in_cells(position));
  int surfels = 0;
  NOT_UNROLLED
  for (int side = 0; side < 6; ++side) {
    const glm::ivec3 axis(side / 2 == 0, side / 2 == 1, side / 2 == 2);
    surfels += all.find(side % 2 == 0 ? own + axis : own - axis).count();
  }
  return surfels >= tuning::tangle_surfels;
}

HOST_DEVICE inline LightEstimate surfel_estimate(const SceneView& scene, std::uint32_t index) {
  const SurfelSite& site = scene.surfels.sites[index];
  const Surface surface =
      surface_at<traced_features>(scene.geometry, {site.position, {0.0f, 0.0f, 1.0f}}, site.hit,
                                  scene.material_of(site.hit).shading != Shading::flat);
  const int paths = scene.transport.bake_paths;
  const int fewer = glm::min(paths, glm::max(paths / 8 * 2, +tuning::min_tangle_paths));
  return {{site.hit, surface},
          mixed_bits(index),
          is_in_tangle(scene.surfels, site.position) ? fewer : paths,
          first_dark_stop(scene)};
}

/// A pixel's crevices share half of a surfel's paths, by the `samples` that each stands for. Layers
/// can make those more than the pixel has.
HOST_DEVICE inline int crevice_paths(const SceneView& scene, int samples) {
  const int counted = glm::min(samples, glm::min(scene.image.samples, +SamplePattern::table_size));
  const int pairs = (scene.transport.bake_paths / 4 * counted - 1) / scene.image.samples + 1;
  return glm::max(2 * pairs, +tuning::min_crevice_paths);
}

HOST_DEVICE inline LightEstimate crevice_estimate(const SceneView& scene, const ShadingSite& site,
                                                  const SurfacePoint& at, int samples) {
  return {at, site.seed() + site.sample, crevice_paths(scene, samples), 0};
}

HOST_DEVICE inline Surfel solved_surfel(const LightEstimate& solved) {
  const Surface& surface = solved.at.surface;
  const float clearance = solved.clearance > surface.uncertainty ? solved.clearance : 0.0f;
  Surfel surfel{{surface.position, clearance, surface.normal, 0.0f}, solved.light};
  const float occluded = surfel.light.occluded_fraction(surfel.normal);
  for (glm::vec4& around : surfel.around) {
    around = glm::vec4(surfel.light.bounced, solved.variance / occluded) / occluded;
  }
  surfel.brightest = largest(surfel.light.sky + surfel.light.bounced);
  for (const float lamp : surfel.light.lamps) surfel.brightest = max(surfel.brightest, lamp);
  for (glm::vec3& sky : surfel.sky) sky = surfel.light.sky;
  surfel.paths = solved.bounced_paths();
  surfel.found_light = !surfel.is_dark();
  surfel.is_hidden = !surfel.found_light && solved.is_covered();
  return surfel;
}

}  // namespace shadecast
