#include <algorithm>

#include "shaderlab/reshape/shells.h"

namespace shadecast {
namespace {

Vector<PartRange> part_ranges(const Geometry& geometry) {
  Vector<PartRange> ranges;
  for (std::uint32_t i = 0; i < geometry.triangles.size(); ++i) {
    const Triangle& triangle = geometry.triangles[i];
    if (ranges.empty() || ranges.back().part != triangle.part) {
      const std::uint32_t next =
          ranges.empty() ? 0 : ranges.back().first_vertex + ranges.back().vertex_count;
      ranges.push_back({triangle.part, i, 0, next, 0});
    }
    PartRange& range = ranges.back();
    const std::uint32_t last =
        std::max({triangle.corners.x, triangle.corners.y, triangle.corners.z});
    range.vertex_count = std::max(range.vertex_count, last + 1 - range.first_vertex);
    ++range.triangle_count;
  }
  return ranges;
}

/// Runs each pass that may move a part, and joins those that agree.
Vector<Shell> shells_of(const PartRange& range, const Scene& scene, const ShaderCalls& calls) {
  const shaderlab::CompiledShader* shader = shader_of(*scene.look, range.part);
  if (shader == nullptr || shader->generated().moving_passes == 0) return {{range}};
  const shaderlab::GeneratedShader& code = shader->generated();
  // What a shader's floats may lose on the way through the world, to a camera and back.
  const RenderSpace& space = scene.shapes.space;
  const double rounding = 2e-6 * (16.0 + glm::length(space.origin) * space.scale);
  const auto same = [&](const Vector<glm::vec3>& first, const Vector<glm::vec3>& second) {
    return std::ranges::equal(first, second, [&](glm::vec3 a, glm::vec3 b) {
      return glm::distance(a, b) < rounding || (std::isnan(a.x) && std::isnan(b.x));
    });
  };
  const auto first = scene.shapes.geometry->positions.begin() + range.first_vertex;
  const Vector<glm::vec3> rest(first, first + range.vertex_count);
  Vector<Shell> shells{{.range = range, .passes = 0, .is_body = false, .positions = rest}};
  for (int pass = 0; pass < code.pass_count; ++pass) {
    Shell own = {.range = range, .passes = 0, .moving_pass = pass, .is_body = false};
    if ((code.moving_passes >> pass & 1U) == 0) {
      own.positions = rest;
    } else {
      own.positions = calls.positions(range, pass, &calls.any_camera());
      Vector<glm::vec3> alone = calls.positions(range, pass, nullptr);
      own.follows_camera = code.moves_with_eye || !same(own.positions, alone);
      if (!own.follows_camera) own.positions = std::move(alone);
    }
    auto shell = std::ranges::find_if(shells, [&](const Shell& other) {
      return other.follows_camera == own.follows_camera && same(other.positions, own.positions);
    });
    if (shell == shells.end()) shell = shells.insert(shell, std::move(own));
    shell->passes |= 1U << pass;
    shell->is_body |= pass == code.body_pass;
  }
  std::erase_if(shells, [](const Shell& shell) { return shell.passes == 0; });
  for (Shell& shell : shells) {
    if (shell.follows_camera || shell.moving_pass == Shell::unmoved) shell.positions = {};
  }
  return shells;
}

/// A shell that follows the camera stays where its shader puts it.
void lift(Shell& shell, float height, const Geometry& geometry) {
  if (height == 0.0f || shell.follows_camera) return;
  const std::uint32_t first = shell.range.first_vertex;
  const auto rest = geometry.positions.begin() + first;
  if (shell.positions.empty()) shell.positions.assign(rest, rest + shell.range.vertex_count);
  for (std::size_t i = 0; i < shell.positions.size(); ++i)
    shell.positions[i] += height * geometry.normals[first + i];
}

}  // namespace

float lift_of(const shaderlab::GeneratedShader& code) {
  // Several hundred times a float's rounding, and a twentieth of a pixel of a 1,000-pixel picture.
  constexpr float step = 5e-5f;
  return std::clamp(code.offset, -16.0f, 16.0f) * (code.body_draws_front ? -step : step);
}

Vector<Shell> find_shells(const Scene& scene, const ShaderCalls& calls, const Limits& limits) {
  Vector<Shell> shells;
  double triangles = 0.0;
  for (const PartRange& range : part_ranges(*scene.shapes.geometry)) {
    for (Shell& shell : shells_of(range, scene, calls)) {
      limits.triangles.require(triangles += range.triangle_count,
                               scene.name + ", with a copy for each pass that moves it");
      const shaderlab::CompiledShader* shader = shader_of(*scene.look, range.part);
      shell.has_shader = shader != nullptr;
      if (shader != nullptr) lift(shell, lift_of(shader->generated()), *scene.shapes.geometry);
      shells.push_back(std::move(shell));
    }
  }
  return shells;
}

}  // namespace shadecast
