#include "asset/repair/core.h"

#include <algorithm>
#include <map>

#include "image/decode.h"

namespace shadecast {
namespace {

/// Of a sample of the points, without the outermost twentieth on each side.
Bounds bulk_of(const std::vector<glm::dvec3>& points) {
  constexpr std::size_t max_sampled = 20'000;
  const std::size_t count = std::min(points.size(), max_sampled), trimmed = count / 20;
  Bounds bulk;
  std::vector<double> values(count);
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < count; ++i) values[i] = points[i * points.size() / count][axis];
    std::ranges::sort(values);
    bulk.low[axis] = values[trimmed];
    bulk.high[axis] = values[count - 1 - trimmed];
  }
  return bulk;
}

/// Reads one number from a map at its nearest texel. It gives 1 without a map.
class AlphaMap {
 public:
  AlphaMap(const Asset& asset, const Mesh& mesh, const TextureMap& map, int channel,
           const Limits& limits)
      : map_(map), uvs_(mesh.uvs[map.uv_set]), channel_(channel) {
    if (!map || uvs_.empty()) return;
    const SourceImage& file = asset.images[map.texture];
    if (channel < 3 || read_image_header(file.file.bytes, file.name).has_alpha) {
      image_ = decode_image(file.file.bytes, file.name, limits.texture_pixels);
    }
  }

  float at(glm::uvec3 corners, glm::vec3 weights) const {
    if (image_.pixels.empty()) return 1.0f;
    const glm::vec2 uv =
        map_.transform * glm::vec3(weights.x * uvs_[corners.x] + weights.y * uvs_[corners.y] +
                                       weights.z * uvs_[corners.z],
                                   1.0f);
    const TextureSampler sampler = map_.sampler();
    const Rgba8 texel =
        image_.at(wrapped(floor_to_int(reduced(uv.x, sampler.wrap_u) * image_.width), image_.width,
                          sampler.wrap_u),
                  wrapped(floor_to_int(reduced(1.0f - uv.y, sampler.wrap_v) * image_.height),
                          image_.height, sampler.wrap_v));
    return glm::vec4(texel.r, texel.g, texel.b, texel.a)[channel_] / 255.0f;
  }

 private:
  const TextureMap& map_;
  const std::vector<glm::vec2>& uvs_;
  int channel_;
  Image image_;
};

float min_visible_alpha(const Material& material) {
  return material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 0.02f;
}

/// Absent if a texture is unreadable, which is reported when it is drawn.
std::optional<Bounds> visible_bounds(const Asset& asset, const Mesh& mesh,
                                     const Limits& limits) try {
  const Material& material = asset.materials[mesh.material].values;
  const int channel =
      material.opacity_map.channel == TextureMap::luminance ? 1 : material.opacity_map.channel;
  const AlphaMap color(asset, mesh, material.color_map, 3, limits),
      opacity(asset, mesh, material.opacity_map, channel, limits);
  const int steps = std::max(static_cast<int>(256 / std::sqrt(mesh.triangles.size())), 3);
  Bounds bounds;
  for (const glm::uvec3 corners : mesh.triangles) {
    const glm::dmat3 places(mesh.positions[corners.x], mesh.positions[corners.y],
                            mesh.positions[corners.z]);
    for (int i = 0; i <= steps; ++i) {
      for (int j = 0; i + j <= steps; ++j) {
        const glm::dvec3 weights = glm::dvec3(i, j, steps - i - j) / (1.0 * steps);
        const float alpha =
            material.color.a * color.at(corners, weights) * opacity.at(corners, weights);
        if (alpha >= min_visible_alpha(material)) bounds.add(places * weights);
      }
    }
  }
  return bounds;
} catch (const Error&) {
  return std::nullopt;
}

enum class Clarity : std::uint8_t { solid, invisible, partly_clear };

Clarity clarity_of(const Asset& asset, const Mesh& mesh) {
  if (mesh.material < 0 || mesh.triangles.empty()) return Clarity::solid;
  const SourceMaterial& source = asset.materials[mesh.material];
  const Material& material = source.values;
  const bool opaque = material.alpha_mode == AlphaMode::opaque;
  if (!opaque && material.color.a < min_visible_alpha(material)) return Clarity::invisible;
  const bool mapped =
      (material.color_map || material.opacity_map) && (!opaque || source.alpha_from_texture);
  if (!mapped) return Clarity::solid;
  // Looking at every textured mesh would cost more than it finds.
  constexpr std::size_t max_triangles = 1024;
  if (mesh.triangles.size() <= max_triangles) return Clarity::partly_clear;
  Bounds box;
  for (const glm::dvec3& position : mesh.positions) box.add(position);
  const bool is_flat =
      std::min({box.size().x, box.size().y, box.size().z}) < 0.01 * box.longest_side();
  return is_flat ? Clarity::partly_clear : Clarity::solid;
}

}  // namespace

std::size_t set_aside_stray_points(Mesh& cloud) {
  if (cloud.positions.size() < 40) return 0;
  Bounds core = bulk_of(cloud.positions);
  const double gap = core.longest_side();
  if (!(gap > 0.0)) return 0;
  std::vector<glm::dvec3> outside;
  std::ranges::copy_if(cloud.positions, std::back_inserter(outside),
                       [&](glm::dvec3 point) { return core.distance_to(point) > 0.0; });
  // A thin part that reaches far out has points all the way.
  for (int round = 0; round < 16; ++round) {
    const Bounds before = core;
    const std::size_t joined = std::erase_if(outside, [&](glm::dvec3 point) {
      const bool is_near = before.distance_to(point) <= gap;
      if (is_near) core.add(point);
      return is_near;
    });
    if (joined == 0) break;
  }
  if (!outside.empty()) cloud.core = core;
  return outside.size();
}

void set_aside_clear_surfaces(Asset& asset, const Limits& limits) {
  std::vector<Clarity> clarities;
  for (Mesh& mesh : asset.meshes) {
    if (clarities.emplace_back(clarity_of(asset, mesh)) == Clarity::invisible) mesh.core = Bounds{};
  }
  if (std::ranges::count(clarities, Clarity::partly_clear) == 0) return;

  std::vector<Bounds> boxes(asset.meshes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    for (const glm::dvec3& position : asset.meshes[i].positions) boxes[i].add(position);
  }
  // The measure is what is solid, or else the smallest part.
  Bounds solid, smallest;
  for (const Instance& instance : asset.instances) {
    const Bounds placed = boxes[instance.mesh].transformed(instance.transform);
    if (clarities[instance.mesh] == Clarity::solid) solid.add(placed);
    if (smallest.is_empty() || placed.longest_side() < smallest.longest_side()) smallest = placed;
  }
  if (solid.is_empty()) solid = smallest;
  // The widest first. Each costs the decoding of a texture.
  std::multimap<double, std::size_t, std::greater<>> wide;
  for (const Instance& instance : asset.instances) {
    if (clarities[instance.mesh] != Clarity::partly_clear) continue;
    const double side = boxes[instance.mesh].transformed(instance.transform).longest_side();
    if (side > 1.25 * solid.longest_side()) wide.emplace(side, instance.mesh);
  }
  for (int left = 4; const auto& [side, mesh] : wide) {
    if (left-- == 0) break;
    // Sampling may miss the tip of a leaf, so a mesh that mostly shows counts whole.
    const std::optional<Bounds> visible = visible_bounds(asset, asset.meshes[mesh], limits);
    if (visible && visible->longest_side() < 0.7 * boxes[mesh].longest_side())
      asset.meshes[mesh].core = visible;
  }
}

}  // namespace shadecast
