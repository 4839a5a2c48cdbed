#include "import/common/asset_fault.h"

#include <cmath>

namespace shadecast {
namespace {

std::string_view mesh_fault(const Mesh& mesh, std::size_t materials) {
  const std::size_t count = mesh.positions.size();
  for (const std::size_t size :
       {mesh.normals.size(), mesh.tangents.size(), mesh.colors.size(), mesh.radii.size()}) {
    if (size != 0 && size != count) return "an attribute has the wrong length";
  }
  for (const auto& uvs : mesh.uvs) {
    if (!uvs.empty() && uvs.size() != count) return "a UV set has the wrong length";
  }
  for (const glm::uvec3& t : mesh.triangles) {
    if (t.x >= count || t.y >= count || t.z >= count) return "a vertex index is out of range";
  }
  if (mesh.points && !mesh.triangles.empty()) return "points have triangles";
  if (mesh.material < -1 || mesh.material >= static_cast<int>(materials)) {
    return "a material index is out of range";
  }
  return {};
}

std::string_view material_fault(const SourceMaterial& material, std::size_t images) {
  const Material& m = material.values;
  // Doubles hold any sum of finite floats.
  const auto sum = [](glm::dvec3 v) { return v.x + v.y + v.z; };
  double total = sum(m.color) + m.color.a + sum(m.specular) + sum(m.emission) + m.alpha_cutoff +
                 m.metallic + m.roughness + m.transmission + m.normal_scale + m.occlusion_strength +
                 sum(m.sheen) + m.sheen_roughness + m.coat + m.coat_roughness +
                 m.coat_normal_scale + m.ior + m.specular_strength + sum(m.specular_tint) +
                 material.shininess.value_or(0);
  bool in_range = true;
  for_each_map(m, [&](const TextureMap& map, bool) {
    in_range &= map.texture >= -1 && map.texture < static_cast<int>(images) &&
                map.uv_set < max_uv_sets && map.channel <= TextureMap::luminance;
    for (int column = 0; column < 3; ++column) total += sum({map.transform[column], 0});
  });
  if (!in_range) return "a texture, UV set or channel is out of range";
  return std::isfinite(total) ? "" : "a material's number is not finite";
}

}  // namespace

std::string_view asset_fault(const Asset& asset) {
  for (const Instance& instance : asset.instances) {
    if (instance.mesh >= asset.meshes.size()) return "a mesh index is out of range";
  }
  for (const Mesh& mesh : asset.meshes) {
    if (const auto fault = mesh_fault(mesh, asset.materials.size()); !fault.empty()) return fault;
  }
  for (const SourceMaterial& material : asset.materials) {
    if (const auto fault = material_fault(material, asset.images.size()); !fault.empty()) {
      return fault;
    }
  }
  return {};
}

}  // namespace shadecast
