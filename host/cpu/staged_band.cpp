#include "cpu/staged_band.h"

#include <algorithm>

#include "cpu/lane_film.h"
#include "cpu/staged_shading.h"

namespace shadecast {
namespace {

void prefetch_row(const GeometryView& geometry, std::span<const VisibilityKey> keys, int samples) {
  if (geometry.triangles.size() <= max_cached_triangles) return;
  for (std::size_t i = 0; i < keys.size(); i += samples) {
    const std::uint32_t primitive = primitive_of(keys[i]);
    if (primitive < geometry.triangles.size()) __builtin_prefetch(&geometry.triangles[primitive]);
  }
}

/// A thread's pixels that show something.
class SeenPixels {
 public:
  template <Features features>
  void draw(const Band& band) {
    const std::size_t most = (band.bottom - band.top) * band.scene.image.width;
    places_.resize(most);
    sums_.resize(most);
    pixels_.resize(most);
    count_ = 0;
    shading_.start(band, sums_.data());
    const int samples = band.scene.image.samples;
    if (band.visibility.keys != nullptr && samples == 1) {
      add_listed<features, 1>(band);
    } else if (band.visibility.keys != nullptr && samples == max_sharing_samples) {
      add_listed<features, max_sharing_samples>(band);
    } else {
      band.for_each_pixel(false, [&](const EmbreeTracer& tracer, PixelKeys hits, int x, int y) {
        walk<features>(band, tracer, hits, {x, y}, open(band, x, y));
      });
    }
    shading_.finish();
    develop_all(band.scene.image, std::span(sums_).first(count_), pixels_.data());
    const std::size_t first = band.pixel(0, band.top);
    for (std::uint32_t i = 0; i < count_; ++i) {
      band.images.store(picture_pass, first + places_[i], pixels_[i]);
    }
  }

 private:
  /// Returns the number of its sum.
  std::uint32_t open(const Band& band, int x, int y) {
    places_[count_] = (y - band.top) * band.scene.image.width + x;
    sums_[count_] = glm::vec4(0.0f);
    return count_++;
  }

  template <Features features>
  [[gnu::noinline, gnu::flatten]] void walk(const Band& band, const EmbreeTracer& tracer,
                                            PixelKeys hits, glm::ivec2 at, std::uint32_t sum) {
    const SceneView& scene = band.scene;
    const int width = bundle_width(scene, Sampling::lit);
    for (int i = 0; i < scene.image.samples; i += width) {
      const SampleBundle<features, EmbreeTracer> bundle{scene, tracer,        band.camera,
                                                        hits,  Sampling::lit, {at.x, at.y, i}};
      bundle.walk(width, [&](const ShadingSite& site) { shading_.add(site, sum); });
    }
  }

  /// Most pixels see one opaque primitive with all their samples, and need no walk.
  template <Features features, int samples>
  [[gnu::flatten]] void add_listed(const Band& band) {
    const VisibilityBuffer visibility = band.visibility;
    const glm::vec2 middle = band.pattern.middle_of((1U << samples) - 1);
    const EmbreeTracer tracer{band.tree};
    const int row = (visibility.last.x - visibility.first.x) * samples;
    for (int y = visibility.first.y; y < visibility.last.y; ++y) {
      PixelKeys hits = visibility.at(visibility.first.x, y);
      if (!has(features, feature::layers)) hits.layered = false;
      prefetch_row(band.scene.geometry, {hits.keys, hits.keys + row}, samples);
      for (int x = visibility.first.x; x < visibility.last.x; ++x, hits.keys += samples) {
        if (hits.sees_nothing(samples)) continue;
        const std::uint32_t sum = open(band, x, y);
        ShadingSite site{.position = glm::vec2(x, y) + middle, .weight = samples, .count = samples};
        if (hits.sees_one_face(samples) &&
            read_hit(band.scene.geometry, hits.opaque(0), site.hit) &&
            (samples == 1 || may_share(band.scene, band.camera, site.hit))) {
          shading_.add(site, sum);
        } else {
          walk<features>(band, tracer, hits, {x, y}, sum);
        }
      }
    }
  }

  StagedShading shading_;
  std::uint32_t count_ = 0;
  std::vector<std::uint32_t> places_;  ///< In the band.
  std::vector<glm::vec4> sums_;        ///< Of their samples.
  std::vector<Rgba8> pixels_;
};

}  // namespace

bool suits_stages(const Look& look, const SceneView& scene) {
  const auto is_area = [](const Light& lamp) { return lamp.type == Light::Type::area; };
  const auto at_corners = [](const Material& m) { return m.shading == Shading::vertex; };
  return look.transport.integrator == Integrator::direct && !scene.has_shadows &&
         look.occlusion.ground_opacity == 0.0f && !scene.environment.has_panorama() &&
         std::ranges::none_of(look.lights, is_area) &&
         std::ranges::none_of(look.materials, at_corners);
}

void draw_staged(const Band& band, Features features) {
  thread_local const auto pixels = std::make_unique<SeenPixels>();
  has(features, feature::layers) ? pixels->draw<feature::instances | feature::layers>(band)
                                 : pixels->draw<feature::instances>(band);
}

}  // namespace shadecast
