#include "reference/staged_band.h"

#include <algorithm>

#include "integrator/pixel.h"
#include "reference/lane_lighting.h"
#include "scene/variants.h"

namespace shadecast {
namespace {

/// Where a lane's light goes.
struct Target {
  static constexpr int no_chain = -1;

  std::uint32_t pixel;  ///< In the band.
  float weight;
  int chain = no_chain;
};

template <class Batch>
struct Queue {
  Batch batch;
  Target targets[batch_size];
};

template <Features features>
struct GlassRay {
  Chain<features> chain;
  Surface surface;
  MapSpot spot;
};

template <Features features>
class Stages {
 public:
  [[gnu::flatten]] void draw(const Band& band) {
    start(band);
    const SceneView& scene = band.scene;
    const int samples = scene.image.samples, width = bundle_width(scene, Sampling::lit);
    band.for_each_pixel(false, [&](const EmbreeTracer& tracer, PixelHits hits, int x, int y) {
      const std::uint32_t pixel = (y - band.top) * scene.image.width + x;
      sums_[pixel] = glm::vec4(0.0f);
      seen_.push_back(pixel);
      const auto add = [&](const ShadingSite& site) { add_site(site, pixel); };
      for (int i = 0; i < samples; i += width) {
        const SampleBundle<features, EmbreeTracer> bundle{scene, tracer,        band.camera,
                                                          hits,  Sampling::lit, {x, y, i}};
        width == 1 ? bundle.walk(1, add) : bundle.walk(width, add);
      }
    });
    shade_surfaces();
    finish_all();
    const std::size_t first = band.pixel(0, band.top);
    for (const std::uint32_t pixel : seen_) {
      FilmPixel<direct_features> film(scene.image, true);
      film.add(sums_[pixel]);
      band.images.store(picture_pass, first + pixel, film.develop());
    }
  }

 private:
  void start(const Band& band) {
    band_ = &band;
    sums_.resize((band.bottom - band.top) * band.scene.image.width);
    seen_.clear();
    // An exception may have left some.
    surfaces_.batch.count = 0;
    for (auto& queue : classic_) queue.batch.count = 0;
    for (auto& queue : pbr_) queue.batch.count = 0;
    glass_rays_.clear();
    arrived_.clear();
  }

  void add_site(const ShadingSite& site, std::uint32_t pixel) {
    const SceneView& scene = band_->scene;
    if (scene.geometry.is_sphere(site.hit.primitive)) return add_sphere(site, pixel);
    SurfaceBatch& batch = surfaces_.batch;
    const int i = batch.count++;
    const PlacedTriangle<features> triangle(scene.geometry, site.hit);
    batch.image_position.set(i, site.position);
    batch.corners.set(i, triangle.positions());
    batch.normals.set(i, triangle.normals(scene.material_of(site.hit).shading != Shading::flat));
    batch.side.set(i, site.hit.back ? -1.0f : 1.0f);
    batch.winding.set(i, triangle.flipped() ? -1.0f : 1.0f);
    batch.magnitude.set(i, triangle.magnitude());
    batch.least_weight.set(i, site.least_weight_allowed());
    batch.filter_width.set(i, site.filter(scene.sample_filter).pixels);
    owners_[i] = {site.hit.primitive, site.hit.part};
    surfaces_.targets[i] = {pixel, site.weight};
    if (batch.count == batch_size) shade_surfaces();
  }

  [[gnu::noinline, gnu::flatten]] void add_sphere(ShadingSite site, std::uint32_t pixel) {
    const SceneView& scene = band_->scene;
    const Ray ray = band_->camera.ray_through(site.position);
    locate<features>(scene.geometry, band_->camera, site.position, ray, 0.0f, site.hit);
    add_first({scene, ray, site.hit, band_->camera, site.filter(scene.sample_filter)}, ray,
              {pixel, site.weight});
  }

  [[gnu::noinline, gnu::flatten]] void shade_surfaces() {
    const SceneView& scene = band_->scene;
    SurfaceBatch& batch = surfaces_.batch;
    const bool filtered = scene.sample_filter.pixels > 0.0f && !scene.textures.textures.empty();
    find_surfaces(band_->camera, filtered, batch);
    for (int i = 0; i < batch.count; ++i) {
      MapSpot spot{owners_[i].x, batch.weights.get(i)};
      if (filtered) spot.across = batch.across.get(i), spot.up = batch.up.get(i);
      const Hit hit{batch.distance.get(i),   owners_[i].x, owners_[i].y, spot.at.x, spot.at.y,
                    batch.side.get(i) < 0.0f};
      const Ray ray{band_->camera.position, batch.direction.get(i)};
      add_first({scene, ray, hit, batch.surface.get(i), spot}, ray, surfaces_.targets[i]);
    }
    batch.count = 0;
  }

  /// A point that the camera sees.
  void add_first(const MaterialPoint<features>& point, const Ray& ray, Target target) {
    if (has(features, feature::glass) && point.is_pbr() && point.material.transmission > 0.0f) {
      constexpr std::size_t most_glass_rays = 1024;
      if (glass_rays_.size() == most_glass_rays) finish_all();
      target.chain = glass_rays_.size();
      glass_rays_.push_back({{band_->scene, ray, point.hit}, point.surface, point.maps.spot()});
    }
    add_point(point, -ray.direction, target);
  }

  void add_point(const MaterialPoint<features>& point, glm::vec3 to_eye, Target target) {
    const Material& material = point.material;
    if (material.model == Model::unlit) {
      return deliver(target, point.emission() + point.albedo(to_eye), {});
    }
    if (point.is_pbr()) {
      const PbrKind kind = kind_of(material);
      auto& [batch, targets] = pbr_[static_cast<int>(kind)];
      const int i = batch.count++;
      batch.inputs.set(i, point.pbr_inputs(), kind);
      batch.surface.set(i, point.surface);
      batch.to_eye.set(i, to_eye);
      batch.side.set(i, point.hit.back ? -1.0f : 1.0f);
      batch.occlusion.set(i, point.occlusion());
      batch.light.set(i, point.emission());
      targets[i] = target;
      if (batch.count == batch_size) light(kind);
      return;
    }
    auto& [batch, targets] = classic_[static_cast<int>(material.model)];
    const int i = batch.count++;
    const glm::vec3 normal = point.normal();
    const Reflectance at = point.with_ramps(point.reflectance(), normal, to_eye);
    batch.position.set(i, point.surface.position);
    batch.normal.set(i, normal);
    batch.to_eye.set(i, to_eye);
    batch.albedo.set(i, at.albedo);
    batch.specular.set(i, at.specular);
    batch.ramp.set(i, at.ramp);
    batch.shininess.set(i, at.shininess);
    batch.light.set(i, point.emission());
    targets[i] = target;
    if (batch.count == batch_size) light(material.model);
  }

  [[gnu::noinline, gnu::flatten]] void light(Model model) {
    auto& [batch, targets] = classic_[static_cast<int>(model)];
    if (batch.count == 0) return;
    light_batch(band_->scene, band_->camera, model, batch);
    for (int i = 0; i < batch.count; ++i) deliver(targets[i], batch.light.get(i), {});
    batch.count = 0;
  }

  [[gnu::noinline, gnu::flatten]] void light(PbrKind kind) {
    auto& [batch, targets] = pbr_[static_cast<int>(kind)];
    if (batch.count == 0) return;
    light_batch(band_->scene, band_->camera, kind, batch);
    for (int i = 0; i < batch.count; ++i) {
      // Only the kinds with glass write these, so the others' stay empty.
      deliver(targets[i], batch.light.get(i),
              {.refracted = batch.refracted.get(i), .reflected = batch.reflected.get(i)});
    }
    batch.count = 0;
  }

  void deliver(Target target, glm::vec3 light, const Onward& onward) {
    if (has(features, feature::glass) && target.chain != Target::no_chain) {
      if (go_on(target, light, onward)) return;
      light = glass_rays_[target.chain].chain.sum;
    }
    sums_[target.pixel] +=
        target.weight * glm::vec4(clamped(light, band_->scene.image.brightest_sample), 1.0f);
  }

  /// Whether the ray meets another surface.
  [[gnu::noinline, gnu::flatten]] bool go_on(Target target, glm::vec3 light, Onward onward) {
    auto& [chain, surface, spot] = glass_rays_[target.chain];
    const EmbreeTracer tracer{band_->tree};
    if (!chain.advance(SampleContext<EmbreeTracer>{band_->scene, tracer, band_->camera},
                       {band_->scene, chain.at.ray, chain.at.hit, surface, spot}, light, onward)) {
      return false;
    }
    arrived_.push_back(target);
    return true;
  }

  [[gnu::noinline, gnu::flatten]] void finish_all() {
    do {
      while (has(features, feature::glass) && !arrived_.empty()) {
        const Target target = arrived_.back();
        arrived_.pop_back();
        auto& [chain, surface, spot] = glass_rays_[target.chain];
        const MaterialPoint<features> point(band_->scene, chain.at.ray, chain.at.hit);
        surface = point.surface;
        spot = point.maps.spot();
        add_point(point, -chain.at.ray.direction, target);
      }
      for (const ModelRow& row : models) light(row.value);
      for (int kind = 0; kind < pbr_kinds; ++kind) light(static_cast<PbrKind>(kind));
    } while (!arrived_.empty());
    glass_rays_.clear();
  }

  const Band* band_ = nullptr;
  std::vector<glm::vec4> sums_;  ///< Of each pixel's samples.
  std::vector<std::uint32_t> seen_;
  Queue<SurfaceBatch> surfaces_;
  glm::uvec2 owners_[batch_size];  ///< Their primitives and parts.
  Queue<ClassicBatch> classic_[std::size(models)];
  Queue<PbrBatch> pbr_[pbr_kinds];
  std::vector<GlassRay<features>> glass_rays_;
  std::vector<Target> arrived_;  ///< Glass rays whose next surface waits to be shaded.
};

template <Features features>
void draw_with(const Band& band) {
  thread_local const auto stages = std::make_unique<Stages<features>>();
  stages->draw(band);
}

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
  constexpr Features opaque = feature::pbr | feature::instances;
  has(features, feature::layers) ? draw_with<opaque | feature::layers | feature::glass>(band)
                                 : draw_with<opaque>(band);
}

}  // namespace shadecast
