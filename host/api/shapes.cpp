#include "api/shapes.h"

#include <cmath>
#include <cstring>

#include "api/wrong_argument.h"
#include "image/encode.h"

namespace shadecast {
namespace {

template <class Element, class Number>
std::vector<Element> grouped(std::span<const Number> numbers) {
  std::vector<Element> elements(numbers.size_bytes() / sizeof(Element));
  if (!numbers.empty()) {
    std::memcpy(static_cast<void*>(elements.data()), numbers.data(), numbers.size_bytes());
  }
  return elements;
}

void check_lengths(const v1::Shape& shape, std::string_view name) {
  if (shape.positions.empty() || shape.positions.size() % 3 != 0 || shape.faces.size() % 3 != 0) {
    wrong_argument("{}: expected positions, and any faces, in threes; got {} and {} numbers", name,
                   shape.positions.size(), shape.faces.size());
  }
  const std::size_t count = shape.positions.size() / 3;
  const auto check = [&](const char* what, std::span<const float> values, std::size_t each) {
    if (values.empty() || values.size() == count * each) return;
    wrong_argument("{}: {}: expected {} numbers for each of {} positions, got {} in all", name,
                   what, each, count, values.size());
  };
  check("colors", shape.colors, 4);
  check("normals", shape.normals, 3);
  check("uvs", shape.uvs, 2);
  check("radii", shape.radii, 1);
  if (shape.faces.empty() ? !shape.normals.empty() || !shape.uvs.empty() : !shape.radii.empty()) {
    wrong_argument("{}: normals and uvs go with faces, and radii without", name);
  }
}

void check_values(const v1::Shape& shape, std::string_view name) {
  const std::size_t count = shape.positions.size() / 3;
  for (std::size_t i = 0; i < shape.faces.size(); ++i) {
    if (shape.faces[i] < count) continue;
    wrong_argument("{}: face {} uses vertex {}, outside 0..{}", name, i / 3, shape.faces[i],
                   count - 1);
  }
  for (const float level : shape.colors) {
    // Interpolated colours overshoot by a rounding error. Levels up to 255 do by far more.
    constexpr float slack = 1e-3f;
    if (level >= -slack && level <= 1.0f + slack) continue;
    wrong_argument("{}: colors: expected floats from 0 to 1, got {}", name, level);
  }
  for (const float radius : shape.radii) {
    if (radius > 0.0f && std::isfinite(radius)) continue;
    wrong_argument("{}: radii: expected numbers above 0, got {}", name, radius);
  }
}

/// Adds a material for the texture, which goes the way of every other: as a file's bytes.
int add_texture(const v1::Shape& shape, const std::string& name, const Limits& limits,
                Asset& asset) {
  if (shape.texture.empty()) return -1;
  if (shape.uvs.empty()) wrong_argument("{}: a texture needs uvs", name);
  const std::size_t row = std::size_t{4} * std::max(shape.texture_width, 0);
  if (row == 0 || shape.texture.size() % row != 0) {
    wrong_argument("{}: texture: {} bytes are no whole rows of {} RGBA pixels", name,
                   shape.texture.size(), shape.texture_width);
  }
  // The encoder counts bytes in an int.
  const Limit pixels{limits.texture_pixels.name,
                     std::min<std::uint64_t>(limits.texture_pixels.value, 1 << 28), 1 << 28};
  pixels.require(static_cast<double>(shape.texture.size()) / 4.0, name);
  const ImageSize size{shape.texture_width, static_cast<int>(shape.texture.size() / row)};
  SourceMaterial material{.name = name, .alpha_from_texture = true};
  material.values.color_map.texture = static_cast<int>(asset.images.size());
  asset.images.push_back(
      {name, Blob::from(encode_png(png_head(size, PngLayout::rgba8), size, PngLayout::rgba8,
                                   shape.texture.data(), Effort::fast))});
  asset.materials.push_back(std::move(material));
  return static_cast<int>(asset.materials.size()) - 1;
}

}  // namespace

Asset asset_from_shapes(std::span<const v1::Shape> shapes, const Limits& limits) {
  if (shapes.empty()) wrong_argument("there is nothing to draw; give at least one shape");
  std::size_t triangles = 0, spheres = 0;
  for (const v1::Shape& shape : shapes) {
    triangles += shape.faces.size() / 3;
    if (shape.faces.empty()) spheres += shape.positions.size() / 3;
  }
  limits.parts.require(static_cast<double>(shapes.size()), "shapes");
  limits.triangles.require(static_cast<double>(triangles), "shapes");
  limits.spheres.require(static_cast<double>(spheres), "shapes");

  Asset asset;
  for (const v1::Shape& shape : shapes) {
    const std::string name = fmt::format("shape {}", asset.meshes.size());
    check_lengths(shape, name);
    check_values(shape, name);
    asset.instances.push_back({asset.meshes.size()});
    asset.meshes.push_back({.positions = grouped<glm::dvec3>(shape.positions),
                            .normals = grouped<glm::vec3>(shape.normals),
                            .uvs = {grouped<glm::vec2>(shape.uvs)},
                            .colors = grouped<glm::vec4>(shape.colors),
                            .triangles = grouped<glm::uvec3>(shape.faces),
                            .points = shape.faces.empty(),
                            .radii = grouped<float>(shape.radii),
                            .material = add_texture(shape, name, limits, asset)});
  }
  return asset;
}

}  // namespace shadecast
