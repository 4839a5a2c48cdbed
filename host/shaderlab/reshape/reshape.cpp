#include "shaderlab/reshape/reshape.h"

#include <algorithm>

#include "scene/built_in_assets.h"
#include "scene/look/emitters.h"
#include "scene/look/look.h"
#include "scene/look/shader_materials.h"
#include "scene/look/surfel_layout.h"
#include "shaderlab/reshape/shadow_mask.h"
#include "shaderlab/shader_description.h"

namespace shadecast {
namespace {

bool casts_shadows(const SceneDescription& scene) {
  if (scene.integrator != Integrator::direct || scene.ambient_occlusion || scene.ground)
    return true;
  if (!scene.lights) return scene.shadows;
  return std::ranges::any_of(*scene.lights, [](const auto& lamp) { return lamp.light.shadows; });
}

/// Whether its stand-in cannot show where it clips.
bool needs_mask(const shaderlab::GeneratedShader& code, const SceneDescription& scene) {
  return code.cutout == shaderlab::Cutout::other && casts_shadows(scene);
}

void warn_of_points(const SceneDescription& description, std::vector<Repair>& repairs) {
  for (const ObjectDescription& object : description.objects) {
    const ShaderDescription* shader = shader_of(description, object);
    if (shader == nullptr || std::ranges::none_of(object.asset->meshes, &Mesh::points)) continue;
    const auto warn = [&](bool applies, const char* text) {
      const Repair warning{"shader", shader->files[0].path.string() + text};
      if (applies && std::ranges::count(repairs, warning) == 0) repairs.push_back(warning);
    };
    const shaderlab::GeneratedShader& code = shader->compiled->generated();
    warn(code.moving_passes != 0,
         ": it moves vertices, but points and atoms stay where they are, and get no outline");
    warn(needs_mask(code, description), ": clip() does not cut the shadows of points and atoms");
  }
}

/// The alpha of a shader's main texture may mean anything.
int without_alpha(int texture, Vector<TextureImage>& textures) {
  TextureImage image = textures[texture];
  if (std::ranges::all_of(*image.texels, [](Rgba8 texel) { return texel.a == 255; }))
    return texture;
  Vector<Rgba8> texels = *image.texels;
  for (Rgba8& texel : texels) texel.a = 255;
  image.texels = std::make_shared<const Vector<Rgba8>>(std::move(texels));
  textures.push_back(std::move(image));
  return static_cast<int>(textures.size()) - 1;
}

/// Gives each part with a hull or a mask a stand-in that follows the vertices' alpha and the mask.
/// That is a copy, since points may have the same material.
void cut_stand_ins(const Vector<Shell>& shells, int mask, Look& look, ShaderLook& shaders) {
  const Vector<std::uint32_t> originals = look.part_materials;
  std::map<std::uint32_t, std::uint32_t> copies;
  for (const Shell& shell : shells) {
    if (shell.is_body && shell.mask_uvs.empty()) continue;
    const std::uint32_t part = shell.range.part, original = originals[part];
    const auto [copy, is_new] = copies.try_emplace(original, look.materials.size());
    look.part_materials[part] = copy->second;
    if (is_new) {
      look.materials.push_back(Material(look.materials[original]));
      shaders.materials.push_back(ShaderMaterial(shaders.materials[original]));
    }
    Material& material = look.materials[copy->second];
    if (!shell.mask_uvs.empty()) material.opacity_map = {.texture = mask, .uv_set = mask_uv_set};
    // A cutoff of 0 would let the hull cast a shadow.
    material.alpha_cutoff = std::max(material.alpha_cutoff, 1e-6f);
    if (material.alpha_mode != AlphaMode::opaque) continue;
    material.alpha_mode = AlphaMode::mask;
    material.color.a = 1.0f;
    TextureMap& color = material.color_map;
    if (color) color.texture = without_alpha(color.texture, look.textures);
  }
}

/// What it takes to place a scene's vertices again.
struct Reshaper {
  ShaderCalls calls;
  std::optional<ShellGeometry> shells;
  double subject_size;  ///< In render space.
  int bake_resolution;

  /// `relights` says that the bodies are not where the look's emitters and surfels have them.
  void place(Scene& scene, const Camera* camera, bool relights) const {
    const auto geometry = std::make_shared<const Geometry>(shells->moved(calls, camera));
    Shapes& shapes = scene.shapes;
    shapes.geometry = geometry;
    shapes.bounds.add(shapes.space.to_scene(geometry->bounds.low));
    shapes.bounds.add(shapes.space.to_scene(geometry->bounds.high));
    if (!relights || scene.look->transport.integrator == Integrator::direct) return;
    Look look = *scene.look;
    look.emitters.clear();
    look.emitter_cdf.clear();
    list_emitters(*geometry, look);
    if (look.transport.integrator == Integrator::baked) {
      Geometry bodies = *geometry;
      shells->hide_hulls(bodies);
      look.surfels = std::make_shared<const SurfelLayout>(
          lay_out_surfels(bodies, subject_size, bake_resolution));
    }
    scene.look = std::make_shared<const Look>(std::move(look));
  }
};

/// A framed camera then leaves room for what the visible vertices have become.
void widen_framing(const Vector<Shell>& shells, Shapes& shapes) {
  const Bounds before = shapes.visible;
  const double rounding = 1e-6 / shapes.space.scale;
  for (const Shell& shell : shells) {
    for (std::size_t i = 0; i < shell.positions.size(); ++i) {
      const glm::vec3 rest = shapes.geometry->positions[shell.range.first_vertex + i];
      if (std::isnan(shell.positions[i].x)) continue;
      if (before.distance_to(shapes.space.to_scene(rest)) > rounding) continue;
      shapes.visible.add(shapes.space.to_scene(shell.positions[i]));
    }
  }
}

}  // namespace

bool prepare_reshaping(SceneDescription& description) {
  bool reshapes = false;
  for (ObjectDescription& object : description.objects) {
    const ShaderDescription* shader = shader_of(description, object);
    if (shader == nullptr) continue;
    const shaderlab::GeneratedShader& code = shader->compiled->generated();
    const bool needs_mesh = code.moving_passes != 0 || needs_mask(code, description);
    if (needs_mesh && object.asset == unit_sphere()) object.asset = unit_sphere_mesh();
    if (object.asset == unit_sphere()) {
      object.transform *= glm::dmat4(glm::dmat3(1.0 + lift_of(code)));
    } else {
      reshapes |= needs_mesh || code.offset != 0.0f;
    }
  }
  return reshapes;
}

void reshape(const SceneDescription& description, const Bounds& subject, const Limits& limits,
             Scene& scene) {
  warn_of_points(description, scene.repairs);
  if (scene.shapes.geometry->triangles.empty()) return;
  const std::shared_ptr<Reshaper> reshaper(new Reshaper{
      ShaderCalls(scene), std::nullopt, subject.longest_side() * scene.shapes.space.scale,
      bake_resolution(description)});
  Vector<Shell> shells = find_shells(scene, reshaper->calls, limits);
  Vector<Shell*> cut;
  bool follows_camera = false, body_follows_camera = false;
  for (Shell& shell : shells) {
    const shaderlab::CompiledShader* shader = shader_of(*scene.look, shell.range.part);
    if (shell.is_body && shader != nullptr && needs_mask(shader->generated(), description)) {
      cut.push_back(&shell);
    }
    follows_camera |= shell.follows_camera;
    body_follows_camera |= shell.follows_camera && shell.is_body;
  }

  Look look = *scene.look;
  ShaderLook shaders = *look.shaders;
  const int mask = static_cast<int>(look.textures.size());
  if (auto image = trace_shadow_mask(scene, reshaper->calls, cut, limits)) {
    look.textures.push_back(std::move(*image));
  }
  cut_stand_ins(shells, mask, look, shaders);
  // The frames of an animation must share their camera.
  if (!scene.shapes.spans_frames) widen_framing(shells, scene.shapes);
  reshaper->shells.emplace(scene.shapes.geometry, std::move(shells)).add_values(shaders);
  look.shaders = std::make_shared<const ShaderLook>(std::move(shaders));
  scene.look = std::make_shared<const Look>(std::move(look));
  reshaper->place(scene, nullptr, true);
  if (!follows_camera) return;
  scene.seen_from = [reshaper, body_follows_camera](Scene seen, const Camera& camera) {
    reshaper->place(seen, &camera, body_follows_camera);
    return seen;
  };
}

}  // namespace shadecast
