#include "kernel/scene/scene_data.h"

#include <algorithm>

#include "kernel/film/accumulate.h"

namespace shadecast {

std::size_t Geometry::triangle_count() const {
  std::size_t count = 0;
  for_each_run([&](const SharedMesh& run, const MeshInstance*) { count += run.triangle_count; });
  return count;
}

Features features_of(const Geometry& geometry, const Look& look, const ImageSettings& image) {
  Features used = 0;
  const auto use = [&](Features feature, bool needed) { used |= needed ? feature : 0; };
  use(feature::instances, !geometry.meshes.empty());
  use(feature::pbr, !look.panorama->levels.empty());
  use(feature::occlusion, look.occlusion.rays > 0 || look.occlusion.ground_opacity > 0.0f);
  use(feature::tone_map, image.is_developed());
  use(feature::composited, image.is_composited());
  use(feature::traced, look.transport.integrator != Integrator::direct);
  for (const Light& light : look.lights) use(feature::soft_lights, light.has_size());
  use(feature::many_lamps,
      look.lights.size() > few_lamps && std::ranges::any_of(look.lights, &Light::shadows));
  for (const Material& material : look.materials) {
    use(feature::corners, material.shading == Shading::vertex);
    use(feature::layers, !is_opaque(material) || material.culled);
    use(feature::pbr, material.model == Model::pbr || material.normal_map);
    use(feature::glass, material.model == Model::pbr && material.transmission > 0.0f);
  }
  return used;
}

void set_image(SceneView& scene, const Look& look, const ImageSettings& image) {
  scene.image = image;
  // Each sample has its share of the pixel. Those at the centre are not filtered.
  scene.sample_filter = {image.samples == 1 || image.lattice_step == 0
                             ? 0.0f
                             : 1.0f / std::sqrt(1.0f * image.samples)};
  scene.empty_pixel = FilmPixel<0>(image, true).develop();
  scene.has_shadows = look.occlusion.rays > 0 || std::ranges::any_of(look.lights, &Light::shadows);
  // The edge of a shadow needs several shadings in its pixel, and each path needs its own.
  int bundle_width = 1;
  if (look.transport.integrator == Integrator::baked) {
    bundle_width = SamplePattern::sector_width(image.samples);
  } else if (look.transport.integrator == Integrator::direct && !scene.has_shadows &&
             image.samples <= max_sharing_samples) {
    bundle_width = image.samples;
  }
  scene.pattern = {image.samples, image.lattice_step, bundle_width};
}

bool has_layers(const Look& look) {
  return look.shaders || std::ranges::any_of(look.materials, [](const Material& material) {
           return !is_opaque(material) || material.culled;
         });
}

TextureLayout::TextureLayout(const Vector<TextureImage>& images) {
  for (int byte = 0; byte < 256; ++byte) srgb_table.push_back(srgb_to_linear(byte / 255.0f));
  for (const TextureImage& image : images) {
    const int first = static_cast<int>(levels.size());
    for (glm::ivec2 size(image.width, image.height);; size = glm::max(size / 2, 1)) {
      levels.push_back({texel_count, size.x, size.y});
      texel_count += static_cast<std::size_t>(size.x) * size.y;
      if (!image.mipmapped || size == glm::ivec2(1)) break;
    }
    textures.push_back({first, static_cast<int>(levels.size()) - first, image.srgb});
    // Each round is one launch on a GPU. The first has three quarters of the texels to make, so it
    // stands alone; later ones reach three and then four levels down from the same source.
    for (int level = 1; level < textures.back().level_count; ++level) {
      const std::size_t round = level == 1 ? 0 : (level + 3) / 4;
      const int source = round < 2 ? round : 4 * (round - 1);
      rounds.resize(std::max(rounds.size(), round + 1));
      const std::size_t made = texels_made(rounds[round]);
      rounds[round].push_back({levels[first + source], levels[first + level], image.srgb, made});
    }
  }
}

}  // namespace shadecast
