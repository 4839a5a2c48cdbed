#include "cpu/staged_shading.h"

#include "kernel/integrator/walk.h"

namespace shadecast {
namespace {

bool has_maps(const Material& material) {
  bool any = false;
  for_each_map(material, [&](const TextureMap& map, bool) { any |= static_cast<bool>(map); });
  return any;
}

}  // namespace

void StagedShading::start(const Band& band, glm::vec4* sums) {
  band_ = &band;
  sums_ = sums;
  // An exception may have left some.
  for (Queue& queue : queues_) queue.count = 0;
  arrived_.clear();
  chains_.clear();
}

void StagedShading::finish() {
  do {
    while (!arrived_.empty()) {
      const Entry entry = arrived_.back();
      arrived_.pop_back();
      const bool is_sphere = band_->scene.geometry.is_sphere(entry.primitive);
      Queue& queue = queue_for({.part = entry.part}, is_sphere ? Source::sphere : Source::glass);
      queue.entries[queue.count] = entry;
      if (++queue.count == batch_size) shade(queue);
    }
    for (Queue& queue : queues_) {
      if (queue.count > 0) shade(queue);
    }
  } while (!arrived_.empty());
  chains_.clear();
}

IN_LANES void StagedShading::place_on_triangles(const Queue& queue, const Material& material,
                                                bool mapped) {
  const GeometryView geometry = band_->scene.geometry;
  const FilterWidth filter = band_->scene.sample_filter;
  const bool smooth = material.shading != Shading::flat;
  for (int i = 0; i < queue.count && geometry.triangles.size() > max_cached_triangles; ++i) {
    const glm::uvec3 corners = geometry.triangles[queue.entries[i].primitive].corners;
    for (const std::uint32_t vertex : {corners.x, corners.y, corners.z}) {
      __builtin_prefetch(&geometry.positions[vertex]);
      if (smooth) __builtin_prefetch(&geometry.normals[vertex]);
    }
  }
  with_constant(geometry.meshes.empty(), [&](auto flat) {
    for (int i = 0; i < queue.count; ++i) {
      const Entry& entry = queue.entries[i];
      const PlacedTriangle<flat ? 0 : feature::instances> triangle(
          geometry, {.primitive = entry.primitive, .part = entry.part});
      points_.corners.set(i, triangle.positions());
      points_.normals.set(i, triangle.normals(smooth));
      points_.side.set(i, 1 - 2 * entry.back);
      points_.winding.set(i, 1 - 2 * triangle.flipped());
      points_.magnitude.set(i, triangle.magnitude());
    }
  });
  if (queue.source == Source::camera) {
    for (int i = 0; i < queue.count; ++i) {
      const ShadingSite site{.count = queue.entries[i].samples};
      points_.image_position.set(i, queue.entries[i].position);
      points_.min_barycentric.set(i, site.min_barycentric_allowed());
      points_.filter_width.set(i, site.filter(filter).pixels);
    }
    locate_all(band_->camera, points_);
  } else {
    for (int i = 0; i < queue.count; ++i) {
      const Branch& at = chains_[queue.entries[i].chain].at;
      points_.direction.set(i, at.ray.direction);
      points_.distance.set(i, at.hit.distance);
      points_.weights.set(i, {at.hit.u, at.hit.v});
      points_.filter_width.set(i, 0.0f);
    }
  }
  find_surfaces(points_);
  if (mapped) find_footprints(band_->camera, points_);
}

[[gnu::flatten]] void StagedShading::place_on_spheres(const Queue& queue) {
  const SceneView& scene = band_->scene;
  const Camera& camera = band_->camera;
  for (int i = 0; i < queue.count; ++i) {
    const Entry& entry = queue.entries[i];
    Ray ray = camera.ray_through(entry.position);
    Hit hit{.primitive = entry.primitive, .part = entry.part, .back = entry.back};
    FilterWidth filter;
    if (entry.chain == no_chain) {
      locate<features>(scene.geometry, camera, entry.position, ray, 0.0f, hit);
      filter = ShadingSite{.count = entry.samples}.filter(scene.sample_filter);
    } else {
      ray = chains_[entry.chain].at.ray;
      hit = chains_[entry.chain].at.hit;
    }
    const MaterialPoint<features> point(scene, ray, hit, camera, filter);
    const MapSpot& spot = point.maps.spot();
    points_.side.set(i, 1 - 2 * entry.back);
    points_.direction.set(i, ray.direction);
    points_.distance.set(i, hit.distance);
    points_.surface.set(i, point.surface);
    points_.weights.set(i, spot.at), points_.across.set(i, spot.across), points_.up.set(i, spot.up);
  }
}

inline Hit StagedShading::hit_of(const Entry& entry, int i) const {
  const glm::vec2 weights = points_.weights.get(i);
  return {points_.distance.get(i), entry.primitive, entry.part, weights.x, weights.y, entry.back};
}

inline MaterialPoint<StagedShading::features> StagedShading::point_at(const Hit& hit, int i,
                                                                      bool mapped) const {
  const SceneView& scene = band_->scene;
  const Surface surface = points_.surface.get(i);
  const glm::vec3 direction = points_.direction.get(i);
  MapSpot spot{scene.geometry.is_sphere(hit.primitive) ? Hit::none : hit.primitive, {hit.u, hit.v}};
  if (mapped) spot.across = points_.across.get(i), spot.up = points_.up.get(i);
  return {scene, {surface.position - hit.distance * direction, direction}, hit, surface, spot};
}

IN_LANES void StagedShading::read_material(const Queue& queue, const Material& material,
                                           bool mapped) {
  const GeometryView& geometry = band_->scene.geometry;
  const bool even = !mapped && geometry.colors.empty() && geometry.sphere_colors.empty();
  const bool only_base = kind_of(material) == PbrKind::base;
  for (int i = 0; i < (even ? 1 : queue.count); ++i) {
    const Hit hit = hit_of(queue.entries[i], i);
    const MaterialPoint<features> point = point_at(hit, i, mapped);
    const glm::vec3 to_eye = -points_.direction.get(i);
    light_.set(i, point.emission());
    if (material.model == Model::unlit) {
      light_.set(i, light_.get(i) + point.albedo(to_eye));
    } else if (material.model == Model::pbr) {
      pbr_.inputs.set(i, point.pbr_inputs(), only_base);
      pbr_.occlusion.set(i, point.occlusion());
    } else {
      const glm::vec3 normal = point.normal();
      classic_.normal.set(i, normal);
      classic_.set(i, point.with_ramps(point.reflectance(), normal, to_eye));
    }
  }
  if (!even) return;
  // The first point stands for all, but for its normal.
  light_.repeat_first();
  if (material.model == Model::pbr) {
    PbrInputs in = pbr_.inputs.get<PbrKind::all>(0);
    for_each_lane(queue.count, [&](int i) { pbr_.inputs.set(i, in, false); });
    pbr_.inputs.normal = pbr_.inputs.clearcoat_normal = points_.surface.normal;
    pbr_.occlusion.repeat_first();
  } else {
    classic_.normal = points_.surface.normal;
    classic_.albedo.repeat_first(), classic_.specular.repeat_first(), classic_.ramp.repeat_first();
  }
}

inline void StagedShading::deliver(const Entry& entry, glm::vec3 light) {
  sums_[entry.sum] +=
      entry.weight * glm::vec4(clamped(light, band_->scene.image.brightest_sample), 1.0f);
}

[[gnu::flatten]] void StagedShading::follow_glass(const Queue& queue, bool is_glass, bool mapped) {
  const EmbreeTracer tracer{band_->tree};
  const SampleContext<EmbreeTracer> context{band_->scene, tracer, band_->camera};
  for (int i = 0; i < queue.count; ++i) {
    Entry entry = queue.entries[i];
    const Hit hit = hit_of(entry, i);
    if (entry.chain == no_chain) {
      if (!is_glass) {
        deliver(entry, light_.get(i));
        continue;
      }
      entry.chain = chains_.size();
      chains_.emplace_back(band_->scene, band_->camera.ray_through(entry.position), hit);
    }
    Chain<features>& chain = chains_[entry.chain];
    const Onward onward =
        is_glass ? Onward{.refracted = pbr_.refracted.get(i), .reflected = pbr_.reflected.get(i)}
                 : Onward{};
    if (chain.advance(context, point_at(hit, i, mapped), light_.get(i), onward)) {
      entry.primitive = chain.at.hit.primitive;
      entry.part = chain.at.hit.part;
      entry.back = chain.at.hit.back;
      arrived_.push_back(entry);
    } else {
      deliver(entry, chain.sum);
    }
  }
}

void StagedShading::shade(Queue& queue) {
  const SceneView& scene = band_->scene;
  const Material& material = scene.materials[queue.material];
  const bool mapped = has_maps(material), is_pbr = material.model == Model::pbr;
  points_.count = queue.count;
  queue.source == Source::sphere ? place_on_spheres(queue)
                                 : place_on_triangles(queue, material, mapped);
  read_material(queue, material, mapped);
  if (is_pbr) {
    light_batch(scene, band_->camera, material, points_, pbr_, light_);
  } else if (material.model != Model::unlit) {
    light_batch(scene, band_->camera, material, points_, classic_, light_);
  }
  const bool is_glass = is_pbr && material.transmission > 0.0f;
  if (is_glass || !chains_.empty()) {
    follow_glass(queue, is_glass, mapped);
  } else {
    for (int i = 0; i < queue.count; ++i) deliver(queue.entries[i], light_.get(i));
  }
  queue.count = 0;
}

}  // namespace shadecast
