#include "cpu/batch_shader.h"

namespace shadecast {
namespace {

bool has_maps(const Material& material) {
  bool any = false;
  for_each_map(material, [&](const TextureMap& map, bool) { any |= static_cast<bool>(map); });
  return any;
}

}  // namespace

void BatchShader::shade(const Frame& frame, const Wave& wave, Indices points) {
  frame_ = &frame;
  wave_ = &wave;
  camera_ = &frame.cameras[wave[points[0]].view];
  const View<const std::uint32_t> part_materials = frame.scene.part_materials;
  const std::size_t triangles = frame.scene.geometry.triangles.size();
  for (std::uint32_t item = 0; item < points.count; ++item) {
    const std::uint32_t i = points[item];
    const WavePoint& point = wave[i];
    if (point.kind != WavePoint::Kind::surface) continue;
    const std::uint32_t material = part_materials[point.site.hit.part];
    const Source source = point.site.hit.primitive >= triangles ? Source::sphere
                          : point.is_chained                    ? Source::chain
                                                                : Source::camera;
    // A material that finds its place taken has that batch shaded first.
    Batch& batch = batches_[(3 * material + static_cast<int>(source)) % std::size(batches_)];
    if (batch.material != material || batch.source != source) [[unlikely]] {
      if (batch.count > 0) shade(batch);
      batch.material = material;
      batch.source = source;
    }
    batch.points[batch.count] = i;
    if (++batch.count == batch_size) shade(batch);
  }
  for (Batch& batch : batches_) {
    if (batch.count > 0) shade(batch);
  }
}

void BatchShader::find_surfaces(const Frame& frame, const WaveStage& points) {
  frame_ = &frame;
  wave_ = &points.wave;
  camera_ = &frame.cameras[points.wave[points.active[0]].view];
  Batch batch;
  for (std::uint32_t item = 0; item < points.active.count; ++item) {
    const WavePoint& point = points.wave[points.active[item]];
    const Hit& hit = point.site.hit;
    if (point.kind != WavePoint::Kind::surface || is_located(hit) ||
        frame.scene.geometry.is_sphere(hit.primitive)) {
      FindSurfaces{points}(frame, item);
      continue;
    }
    batch.points[batch.count] = points.active[item];
    if (++batch.count == batch_size) store_surfaces(batch);
  }
  store_surfaces(batch);
}

[[gnu::flatten]] void BatchShader::store_surfaces(Batch& batch) {
  place_on_triangles(batch, false);
  for (int i = 0; i < batch.count; ++i) {
    Hit& hit = (*wave_)[batch.points[i]].site.hit;
    hit.distance = surfaces_.distance.get(i);
    hit.u = surfaces_.barycentrics.get(i).x;
    hit.v = surfaces_.barycentrics.get(i).y;
    wave_->surfaces[batch.points[i]] = surfaces_.shading.surface.get(i);
  }
  batch.count = 0;
}

IN_LANES void BatchShader::place_on_triangles(const Batch& batch, bool mapped) {
  surfaces_.count = batch.count;
  const GeometryView geometry = frame_->scene.geometry;
  for (int i = 0; i < batch.count && geometry.triangles.size() > max_cached_triangles; ++i) {
    const glm::uvec3 corners = geometry.triangles[point(batch, i).site.hit.primitive].corners;
    for (const std::uint32_t vertex : {corners.x, corners.y, corners.z}) {
      __builtin_prefetch(&geometry.positions[vertex]);
      __builtin_prefetch(&geometry.normals[vertex]);
    }
  }
  with_constant(geometry.meshes.empty(), [&](auto flat) {
    for (int i = 0; i < batch.count; ++i) {
      const ShadingSite& site = point(batch, i).site;
      const PlacedTriangle<flat ? 0 : feature::instances> triangle(geometry, site.hit);
      surfaces_.corners.set(i, triangle.positions());
      surfaces_.normals.set(
          i, triangle.normals(frame_->scene.material_of(site.hit).shading != Shading::flat));
      surfaces_.side.set(i, 1 - 2 * site.hit.back);
      surfaces_.winding.set(i, 1 - 2 * triangle.flipped());
      surfaces_.magnitude.set(i, triangle.magnitude());
      surfaces_.image_position.set(i, site.position);
      surfaces_.min_barycentric.set(i, site.min_barycentric_allowed());
      surfaces_.filter_width.set(i, site.filter<traced_features>(frame_->scene).pixels);
    }
  });
  if (batch.source == Source::camera) {
    locate_all(*camera_, surfaces_);
  } else {
    for (int i = 0; i < batch.count; ++i) {
      const Chain::Branch& at = wave_->chains[batch.points[i]].at;
      surfaces_.shading.to_eye.set(i, -at.ray.direction);
      surfaces_.distance.set(i, at.hit.distance);
      surfaces_.barycentrics.set(i, {at.hit.u, at.hit.v});
      surfaces_.filter_width.set(i, 0.0f);
    }
  }
  shadecast::find_surfaces(surfaces_);
  if (mapped) find_footprints(*camera_, surfaces_);
}

[[gnu::flatten]] void BatchShader::place_on_spheres(const Batch& batch) {
  for (int i = 0; i < batch.count; ++i) {
    const Ray ray = wave_->ray(*frame_, batch.points[i]);
    const MaterialPoint<traced_features> at = wave_->material_point(*frame_, batch.points[i], ray);
    const MapSpot& spot = at.maps.spot();
    surfaces_.side.set(i, 1 - 2 * at.hit.back);
    surfaces_.distance.set(i, at.hit.distance);
    surfaces_.shading.to_eye.set(i, -ray.direction);
    surfaces_.shading.surface.set(i, at.surface);
    surfaces_.barycentrics.set(i, spot.at);
    surfaces_.across.set(i, spot.across);
    surfaces_.up.set(i, spot.up);
  }
}

/// Also starts each point's radiance with what needs no light.
IN_LANES void BatchShader::read_material(const Batch& batch, const Material& material,
                                         bool mapped) {
  const SceneView& scene = frame_->scene;
  ShadingPoints<LaneBatch>& points = surfaces_.shading;
  const bool even =
      !mapped && scene.geometry.colors.empty() && scene.geometry.sphere_colors.empty();
  for (int i = 0; i < (even ? 1 : batch.count); ++i) {
    const Hit& own = point(batch, i).site.hit;
    const glm::vec2 barycentrics = surfaces_.barycentrics.get(i);
    const Hit hit{surfaces_.distance.get(i),
                  own.primitive,
                  own.part,
                  barycentrics.x,
                  barycentrics.y,
                  own.back};
    Surface surface = points.surface.get(i);
    const glm::vec3 to_eye = points.to_eye.get(i);
    MapSpot spot{batch.source == Source::sphere ? Hit::none : hit.primitive, barycentrics};
    if (mapped) spot.across = surfaces_.across.get(i), spot.up = surfaces_.up.get(i);
    MaterialPoint<traced_features> at(scene, {surface.position + hit.distance * to_eye, -to_eye},
                                      hit, surface, spot);
    if (mapped && is_traced<traced_features>(scene) && !point(batch, i).is_chained) {
      at.maps.supersample(point(batch, i).site.taps(scene));
    }
    points.radiance.set(i, at.emission());
    if (material.model == Model::unlit) {
      points.add(i, at.albedo(to_eye));
    } else if (material.model == Model::pbr) {
      inputs_.set(i, at.pbr_inputs());
      occlusion_.set(i, is_traced<traced_features>(scene) ? 1.0f : at.occlusion());
    } else {
      const glm::vec3 normal = at.normal();
      reflectance_.set(i, at.with_ramps(at.reflectance(), normal, to_eye));
      if (!material.normal_map) continue;
      smooth_normal_.set(i, std::exchange(surface.normal, normal));
      points.surface.set(i, surface);
    }
  }
  if (!even) return;
  // The first point stands for all, but for its normal.
  points.radiance.repeat_first();
  if (material.model != Model::pbr) return reflectance_.repeat_first();
  occlusion_.repeat_first();
  const PbrInputs first = inputs_.get(0);
  for_each_lane(batch.count, [&](int i) {
    PbrInputs in = first;
    in.normal = in.clearcoat_normal = points.surface.get(i).normal;
    inputs_.set(i, in);
  });
}

IN_LANES void BatchShader::shade_classic(const Batch& batch, const LaneBatch& lanes, Model model) {
  const SceneView& scene = frame_->scene;
  ShadingPoints<LaneBatch>& points = surfaces_.shading;
  if (wave_->ambient.empty() && wave_->baked.empty() && !scene.environment.has_panorama()) {
    const glm::vec3 ambient = scene.environment.ambient;
    lanes.for_each([&](int i) { points.add(i, reflectance_.get(i).albedo * ambient); });
  } else {
    const bool is_bent = static_cast<bool>(scene.materials[batch.material].normal_map);
    for (int i = 0; i < batch.count; ++i) {
      const glm::vec3 normal = points.surface.get(i).normal;
      points.add(
          i, reflectance_.get(i).albedo * ambient_irradiance<traced_features>(
                                              scene, wave_->illumination(scene, batch.points[i]),
                                              is_bent ? smooth_normal_.get(i) : normal, normal));
    }
  }
  shade_lanes(scene, *camera_, lanes, model, reflectance_, points);
}

template <class Ambient>
[[gnu::flatten]] void BatchShader::shade_pbr(const Batch& batch, const LaneBatch& lanes,
                                             const Material& material,
                                             PbrPoints<LaneBatch, Ambient>& pbr) {
  const SceneView& scene = frame_->scene;
  ShadingPoints<LaneBatch>& points = surfaces_.shading;
  const bool may_have_rays = Ambient::is_baked || material.transmission > 0.0f;
  for (int i = 0; i < batch.count; ++i) {
    if constexpr (Ambient::is_baked) {
      pbr.ambient.set(i, {*wave_->baked_light(batch.points[i]), points.surface.get(i).normal});
    } else {
      const float open = wave_->ambient.empty() ? 1.0f : wave_->ambient[batch.points[i]].w;
      pbr.ambient.set(i, {open * occlusion_.get(i)});
    }
    if (may_have_rays) pbr.min_fork.set(i, wave_->min_fork(scene, batch.points[i]));
  }
  make_bsdfs(material, batch.count, inputs_, surfaces_.side, points, pbr.bsdf);
  shade_lanes(scene, *camera_, lanes, pbr, points);
  if (!may_have_rays) return store(batch);
  for (int i = 0; i < batch.count; ++i) {
    const bool is_glossy =
        Ambient::is_baked && pbr.glossy[0].get(i).rays + pbr.glossy[1].get(i).rays > 0.0f;
    if (batch.source == Source::camera && !is_glossy && pbr.specular.get(i).is_empty()) {
      wave_->finish(scene, batch.points[i], points.radiance.get(i));
      continue;
    }
    Shaded shaded{points.radiance.get(i), pbr.specular.get(i)};
    for (int lobe = 0; Ambient::is_baked && lobe < 2; ++lobe) {
      if (pbr.glossy[lobe].get(i).rays > 0.0f) shaded.glossy[lobe] = pbr.glossy[lobe].get(i);
    }
    wave_->store(scene, batch.points[i], shaded);
  }
}

/// For points that ask for no rays.
[[gnu::flatten]] void BatchShader::store(const Batch& batch) {
  const Wave& wave = *wave_;
  const SceneView& scene = frame_->scene;
  for (int i = 0; i < batch.count; ++i) {
    const glm::vec3 radiance = surfaces_.shading.radiance.get(i);
    if (batch.source == Source::camera) [[likely]] {
      wave.finish(scene, batch.points[i], radiance);
    } else {
      wave.store(scene, batch.points[i], {radiance});
    }
  }
}

void BatchShader::shade(Batch& batch) {
  const SceneView& scene = frame_->scene;
  const Material& material = scene.materials[batch.material];
  const LaneBatch lanes{batch.count, batch.points, wave_->visibility.data(), scene.lights.size()};
  if (material.shading == Shading::vertex && batch.source != Source::sphere) {
    // Lighting at the corners is for teaching, and not worth lanes.
    for (int i = 0; i < batch.count; ++i) wave_->shade(*frame_, batch.points[i]);
  } else {
    const bool mapped = has_maps(material);
    surfaces_.count = batch.count;
    batch.source == Source::sphere ? place_on_spheres(batch) : place_on_triangles(batch, mapped);
    if (mapped && batch.source == Source::camera && is_traced<traced_features>(scene) &&
        LaneMaps::serves(material)) {
      const ShadingSite* sites[batch_size];
      for (int i = 0; i < batch.count; ++i) sites[i] = &point(batch, i).site;
      maps_.read(scene, material, sites, surfaces_, inputs_);
    } else {
      read_material(batch, material, mapped);
    }
    if (material.model != Model::pbr) {
      if (material.model != Model::unlit) shade_classic(batch, lanes, material.model);
      store(batch);
    } else if (wave_->baked.empty()) {
      shade_pbr(batch, lanes, material, direct_);
    } else {
      shade_pbr(batch, lanes, material, baked_);
    }
  }
  batch.count = 0;
}

}  // namespace shadecast
