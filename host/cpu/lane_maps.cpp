#include "cpu/lane_maps.h"

namespace shadecast {
namespace {

std::size_t number_of(const Material& material, const TextureMap& map) {
  return (reinterpret_cast<const char*>(&map) -
          reinterpret_cast<const char*>(&material.color_map)) /
         sizeof map;
}

/// Calls `body` with the mode as a constant.
template <class Body>
void with_wrap(Wrap wrap, const Body& body) {
  wrap == Wrap::repeat  ? body(std::integral_constant<int, wrap_repeat>())
  : wrap == Wrap::clamp ? body(std::integral_constant<int, wrap_clamp>())
                        : body(std::integral_constant<int, wrap_mirror>());
}

}  // namespace

/// The `Maps` of material_point.h for one lane.
struct LaneMaps::Lane {
  const LaneMaps& all;
  const Material& material;
  int i;
  float side;

  glm::vec4 vertex_color() const { return all.vertex_colors_.get(i); }
  glm::vec4 color(const TextureMap& map) const {
    return all.texels_[number_of(material, map)].get(i);
  }
  /// `read` has moved the map's channel to red.
  float number(const TextureMap& map) const { return color(map).r; }
  glm::vec2 numbers(const TextureMap& first, const TextureMap& second) const {
    return {number(first), number(second)};
  }
  glm::vec3 mapped_normal(const TextureMap& map, float scale, glm::vec3 normal) const {
    const auto& tangents = &map == &material.normal_map ? all.tangents_ : all.coat_tangents_;
    return map ? bent_normal(normal, side, tangents.get(i), color(map), scale) : normal;
  }
};

IN_LANES void LaneMaps::read_map(const TextureSet& textures, const TextureMap& map, bool is_color,
                                 const SurfaceBatch& surfaces, Lanes<glm::vec4>& texels) const {
  const TextureArrays set = textures.arrays();
  const Texture texture = set.textures[map.texture];
  const TextureLevel* const levels = set.levels + texture.first_level;
  const TextureLevel base = levels[0];
  const int count = surfaces.count;
  const float is_colors = is_color ? 1.0f : 0.0f;

  Lanes<int> level;
  for_each_lane(count, [&](int i) {
    const glm::mat2 linear(to_texture_.get(i)[0], to_texture_.get(i)[1]);
    const float width =
        SupersampledReader::texel_width * sqrtf(is_colors > 0.0f ? 1.0f : tap_counts_.get(i));
    level.set(i, std::min(nearest_level(base, linear * surfaces.across.get(i),
                                        linear * surfaces.up.get(i), width),
                          texture.level_count - 1));
    texels.set(i, glm::vec4(0.0f));
  });

  // For the four corners: at first each texel's place in its level, and then its bytes.
  Lanes<std::uint32_t> corners[4];
  Lanes<glm::vec2> uv, fractions;
  for (int tap = 0; tap < (is_color ? max_taps_ : 1); ++tap) {
    for_each_lane(count, [&](int i) {
      const glm::vec2 offset =
          tap_offset(is_colors * taps_[tap].get(i), surfaces.across.get(i), surfaces.up.get(i));
      const glm::mat3x2 m = to_texture_.get(i);
      uv.set(i, glm::mat2(m[0], m[1]) * (surfaces.barycentrics.get(i) + offset) + m[2]);
    });
    with_wrap(map.wrap_u, [&](auto wrap_u) {
      with_wrap(map.wrap_v, [&](auto wrap_v) {
        for_each_lane(count, [&](int i) {
          const TextureLevel own{0, std::max(base.width >> level.get(i), 1),
                                 std::max(base.height >> level.get(i), 1)};
          const Taps at = taps_at(own, uv.get(i).x, uv.get(i).y, wrap_u, wrap_v);
          const auto top = static_cast<std::uint32_t>(at.top),
                     bottom = static_cast<std::uint32_t>(at.bottom);
          corners[0].set(i, top + at.left);
          corners[1].set(i, top + at.right);
          corners[2].set(i, bottom + at.left);
          corners[3].set(i, bottom + at.right);
          fractions.set(i, {at.across, at.down});
        });
      });
    });
    for (int i = 0; i < count; ++i) {
      const unsigned* const first = set.texels + levels[level.get(i)].first_texel;
      for (Lanes<std::uint32_t>& corner : corners) corner.set(i, first[corner.get(i)]);
    }
    with_constant(texture.srgb != 0, [&](auto srgb) {
      for_each_lane(count, [&](int i) {
        const auto corner = [&](int k) { return texel_of(&set, srgb, corners[k].get(i)); };
        const glm::vec2 t = fractions.get(i);
        const Texel mixed =
            between(between(corner(0), corner(1), t.x), between(corner(2), corner(3), t.x), t.y);
        const float taps = max(is_colors * tap_counts_.get(i), 1.0f);
        texels.set(i, texels.get(i) + to_vector(mixed) * (tap < taps ? 1.0f / taps : 0.0f));
      });
    });
  }
}

IN_LANES void LaneMaps::find_inputs(const Material& given, SurfaceBatch& surfaces,
                                    Lanes<PbrInputs>& inputs) const {
  const bool is_plain = !given.specular_glossiness && given.coat == 0.0f &&
                        largest(given.sheen) == 0.0f && given.transmission == 0.0f;
  with_constant(is_plain, [&](auto plain) {
    Material material = given;
    material.albedo_from_ramp = false;
    if (plain) {
      material.specular_glossiness = false;
      material.coat = material.transmission = material.sheen.r = material.sheen.g =
          material.sheen.b = 0.0f;
    }
    for_each_lane(surfaces.count, [&](int i) {
      const Lane maps{*this, material, i, surfaces.side.get(i)};
      surfaces.shading.radiance.set(i, emission(material, maps));
      inputs.set(
          i, pbr_inputs<traced_features>(material, maps, surfaces.shading.surface.get(i).normal));
    });
  });
}

[[gnu::flatten]] void LaneMaps::read(const SceneView& scene, const Material& material,
                                     const ShadingSite* const* sites, SurfaceBatch& surfaces,
                                     Lanes<PbrInputs>& inputs) {
  max_taps_ = 0;
  for (int i = 0; i < surfaces.count; ++i) {
    const SampleTaps taps = sites[i]->taps(scene);
    max_taps_ = std::max(max_taps_, taps.count);
    tap_counts_.set(i, taps.count);
    for (int tap = 0; tap < max_sharing_samples; ++tap) taps_[tap].set(i, taps.offsets[tap]);

    Hit hit = sites[i]->hit;
    hit.u = surfaces.barycentrics.get(i).x;
    hit.v = surfaces.barycentrics.get(i).y;
    const MapSampler<direct_features> maps(scene, {}, hit, {hit.primitive, {hit.u, hit.v}});
    const glm::vec3 front = surfaces.side.get(i) * surfaces.shading.surface.get(i).normal;
    vertex_colors_.set(i, maps.vertex_color());
    if (material.normal_map) tangents_.set(i, maps.tangent(material.normal_map, front));
    if (material.coat_normal_map)
      coat_tangents_.set(i, maps.tangent(material.coat_normal_map, front));
  }

  const TextureMap* charted = nullptr;
  const TextureMap* last = nullptr;
  Lanes<glm::vec4> read;
  for_each_map(material, [&](const TextureMap& map, bool is_color) {
    Lanes<glm::vec4>& texels = texels_[number_of(material, map)];
    const bool is_read = map && &map != &material.occlusion_map && &map != &material.opacity_map;
    if (!is_read) {
      if (!std::exchange(is_white_[number_of(material, map)], true)) {
        texels.set(0, glm::vec4(1.0f));
        texels.repeat_first();
      }
      return;
    }
    is_white_[number_of(material, map)] = false;
    if (charted == nullptr || map.uv_set != charted->uv_set ||
        map.transform != charted->transform) {
      for (int i = 0; i < surfaces.count; ++i) {
        to_texture_.set(i, to_texture(scene.geometry, map, sites[i]->hit.primitive));
      }
      charted = &map;
    }
    if (is_color || &map == &material.normal_map || &map == &material.coat_normal_map) {
      return read_map(scene.textures, map, is_color, surfaces, texels);
    }
    if (last == nullptr || !map.reads_as(*last))
      read_map(scene.textures, map, false, surfaces, read);
    last = &map;
    texels.fields[0] = read.fields[std::min<int>(map.channel, 3)];
  });
  find_inputs(material, surfaces, inputs);
}

}  // namespace shadecast
