#pragma once

#include "kernel/film/accumulate.h"
#include "kernel/film/pass_set.h"
#include "kernel/integrator/intersect.h"
#include "kernel/raster/locate.h"
#include "kernel/raster/visibility_buffer.h"

// The layers that one sample sees, from the visibility buffer if that settles them, or else from
// the BVH.

namespace shadecast {

/// How far through its layers a sample has come.
struct LayerCursor {
  int passed = 0;
  int rasterised = 0;  ///< As `PixelKeys::layer_count` gives it.
  std::uint32_t inverse_depth = 0;
  float unshaded = 0.0f;
};

struct NoneForeign {
  HOST_DEVICE bool operator()(const Hit&) const { return false; }
};

template <Features features, class Tracer>
struct CameraRay {
  const ObjectsView& scene;
  const Tracer& tracer;
  const Camera& camera;
  PixelKeys visibility;
  int sample;
  glm::vec2 position;

  HOST_DEVICE Ray ray() const { return camera.ray_through(position); }

  HOST_DEVICE void locate_own(const Ray& own, Hit& hit) const {
    if (!is_located(hit)) locate<features>(scene.geometry, camera, position, own, 0.0f, hit);
  }

  /// Moves `hit` on to the next layer that shows, or to none, and returns its opacity. It also
  /// stops at any hit that `is_foreign`. `through` is what the layers so far let pass.
  template <class IsForeign = NoneForeign>
  HOST_DEVICE float advance(Sampling sampling, float through, Hit& hit, LayerCursor& cursor,
                            IsForeign is_foreign = {}) const {
    if constexpr (!has(features, feature::layers)) {
      if (visibility.knows_opaque(sample)) {
        read_hit(scene.geometry, visibility.opaque(sample), hit);
      } else {
        hit = first_firm_hit(scene, tracer, ray(), sample);
      }
      return 1.0f;
    } else {
      const bool centre = sampling == Sampling::centre;
      if (cursor.passed == 0) cursor.rasterised = visibility.layer_count(sample);
      const bool by_tree = visibility.keys == nullptr || cursor.rasterised == PixelKeys::in_doubt;
      while (by_tree ? static_cast<bool>(hit = next_traced(hit, cursor))
                     : next_rasterised(hit, cursor)) {
        if (is_foreign(hit)) return 0.0f;
        if (by_tree && gives_way(scene, tracer, ray(), hit)) continue;
        // Glass is a surface, whatever its model lets through.
        float alpha = opacity_of(hit, centre ? 1.0f : plain_glass);
        if (!centre && cursor.passed > tuning::layers_shaded_alone && alpha > 0.0f) {
          alpha += cursor.unshaded * (1.0f - alpha);
          cursor.unshaded = alpha * through < tuning::faintest_layer ? alpha : 0.0f;
          if (cursor.unshaded > 0.0f) continue;
        }
        if (centre ? alpha >= 0.5f : alpha > 0.0f) return alpha;
      }
      return 0.0f;
    }
  }

 private:
  HOST_DEVICE Hit next_traced(const Hit& hit, LayerCursor& cursor) const {
    if (gives_up(scene, cursor.passed)) return {};
    return cursor.passed++ == 0 ? tracer.primary(ray(), sample, AnyHit{})
                                : next_layer(tracer, ray(), hit);
  }

  HOST_DEVICE bool next_rasterised(Hit& hit, LayerCursor& cursor) const {
    while (cursor.passed < cursor.rasterised) {
      const VisibilityKey word = visibility.layer(sample, cursor.passed++);
      if (inverse_depth_of(word) == cursor.inverse_depth) {
        Hit twin;
        read_hit(scene.geometry, word, twin);
        if (!is_another_layer(hit, twin)) continue;
      }
      cursor.inverse_depth = inverse_depth_of(word);
      return read_hit(scene.geometry, word, hit);
    }
    return read_hit(scene.geometry,
                    cursor.passed++ == cursor.rasterised ? visibility.opaque(sample) : 0, hit);
  }

  HOST_DEVICE float opacity_of(Hit& hit, float other_glass) const {
    const Material& material = scene.material_of(hit);
    if (is_opaque(material)) return 1.0f;
    if (has_even_opacity(scene.geometry, material)) {
      return opacity(material, NoMaps{}, material.model == Model::pbr ? 1.0f : other_glass);
    }
    Ray own{};  // Only a sphere's maps need it.
    if (scene.geometry.is_sphere(hit.primitive)) {
      locate_own(own = ray(), hit);
    } else if (!is_located(hit)) {
      const Corners corners = PlacedTriangle<features>(scene.geometry, hit).positions();
      set_barycentrics(barycentrics_through(camera, position, corners), 0.0f, hit);
    }
    return opacity<features>(scene, own, hit, 1.0f, other_glass);
  }
};

}  // namespace shadecast
