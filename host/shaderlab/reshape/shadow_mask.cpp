#include "shaderlab/reshape/shadow_mask.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace shadecast {
namespace {

constexpr int longest_patch = 2048;

/// A triangle's texels. Its corners lie on the middles of three of the corner ones.
struct Patch {
  const Triangle* triangle;
  glm::vec2* uvs;
  glm::vec2 edges;  ///< The lengths of the two at its first corner.
  glm::ivec2 steps{1};
  glm::ivec2 first{0};
};

Vector<Patch> patches_for(const Scene& scene, std::span<Shell* const> bodies) {
  const Geometry& geometry = *scene.shapes.geometry;
  Vector<Patch> patches;
  double area = 0.0;
  for (Shell* body : bodies) {
    body->mask_uvs.resize(std::size_t{3} * body->range.triangle_count);
    glm::vec2* uvs = body->mask_uvs.data();
    for (const Triangle& triangle : body->range.triangles(geometry)) {
      const auto edge = [&](int corner) {
        return glm::distance(geometry.positions[triangle.corners[0]],
                             geometry.positions[triangle.corners[corner]]);
      };
      patches.push_back({&triangle, uvs, {edge(1), edge(2)}});
      area += static_cast<double>(edge(1)) * edge(2);
      uvs += 3;
    }
  }
  // About a texel for each pixel of a subject that fills the picture.
  const double texels = std::clamp(8.0 * scene.image.width * scene.image.height, 0x1p18, 0x1p24);
  const double density = std::sqrt(texels / std::max(area, 1e-30));
  for (Patch& patch : patches) {
    patch.steps =
        glm::clamp(glm::ceil(glm::dvec2(patch.edges) * density), 1.0, longest_patch - 1.0);
  }
  return patches;
}

/// In rows, the tallest first. Returns the size of the image.
glm::ivec2 pack(Vector<Patch>& patches, const Limits& limits, const std::string& name) {
  double texels = 0.0;
  for (const Patch& patch : patches) texels += (patch.steps.x + 1.0) * (patch.steps.y + 1.0);
  limits.texture_pixels.require(texels, name + ": the mask for its shader's shadow");
  std::ranges::stable_sort(patches, std::greater{}, [](const Patch& p) { return p.steps.y; });
  glm::ivec2 size(std::max(static_cast<int>(std::sqrt(texels)), longest_patch), 0), at(0);
  for (Patch& patch : patches) {
    if (at.x + patch.steps.x >= size.x) at = {0, size.y};
    patch.first = at;
    at.x += patch.steps.x + 1;
    size.y = std::max(size.y, at.y + patch.steps.y + 1);
  }
  return size;
}

}  // namespace

std::optional<TextureImage> trace_shadow_mask(const Scene& scene, ShaderCalls& calls,
                                              std::span<Shell* const> bodies,
                                              const Limits& limits) {
  for (const Shell* body : bodies) calls.choose_passes(body->range, body->passes);
  Vector<Patch> patches = patches_for(scene, bodies);
  const glm::ivec2 size = pack(patches, limits, scene.name);
  Vector<Rgba8> texels(static_cast<std::size_t>(size.x) * size.y, Rgba8{255, 255, 255, 255});
  tbb::parallel_for(std::size_t{0}, patches.size(), [&](std::size_t i) {
    const Patch& patch = patches[i];
    const glm::ivec2 corners[] = {{0, 0}, {patch.steps.x, 0}, {0, patch.steps.y}};
    for (int corner = 0; corner < 3; ++corner) {
      const glm::vec2 uv = (glm::vec2(patch.first + corners[corner]) + 0.5f) / glm::vec2(size);
      patch.uvs[corner] = {uv.x, 1.0f - uv.y};
    }
    const glm::vec2 step = 1.0f / glm::vec2(patch.steps);
    tbb::parallel_for(tbb::blocked_range(0, patch.steps.y + 1, 64), [&](const auto& rows) {
      for (int y = rows.begin(); y < rows.end(); ++y) {
        // The filter reaches a row and a column past the triangle's far edge.
        const int count = std::min((patch.steps.y - y + 1) * patch.steps.x / patch.steps.y + 2,
                                   patch.steps.x + 1);
        const glm::ivec2 at = patch.first + glm::ivec2(0, y);
        calls.trace_holes(*patch.triangle, {0.0f, y * step.y}, step.x, at,
                          std::span(texels).subspan(std::size_t{1} * at.y * size.x + at.x, count));
      }
    });
  });
  calls.require_ended();
  if (std::ranges::all_of(texels, [](Rgba8 texel) { return texel.r != 0; })) {
    for (Shell* body : bodies) body->mask_uvs = {};
    return std::nullopt;
  }
  return TextureImage{.width = size.x,
                      .height = size.y,
                      .texels = std::make_shared<const Vector<Rgba8>>(std::move(texels))};
}

}  // namespace shadecast
