#include "import/common/asset_fault.h"

#include <algorithm>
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

bool is_sound(const Rig& rig, const Animation& animation, std::size_t vertices) {
  if (rig.node >= std::ssize(animation.nodes) || rig.skin >= std::ssize(animation.skins))
    return false;
  const std::size_t joints = rig.skin < 0 ? 0 : animation.skins[rig.skin].joints.size();
  return std::ranges::all_of(rig.joint_sets, [&](const JointSet& set) {
    bool sound = set.joints.size() == vertices && set.weights.size() == vertices;
    for (std::size_t i = 0; sound && i < 4 * vertices; ++i) {
      const float joint = set.joints[i / 4][i % 4];
      sound = set.weights[i / 4][i % 4] == 0.0f || (joint >= 0.0f && joint < joints);
    }
    return sound;
  });
}

bool is_sound(const Animation& animation, const Asset& asset) {
  const std::size_t nodes = animation.nodes.size();
  bool sound = animation.rigs.size() == asset.meshes.size() &&
               animation.attachments.size() == asset.instances.size();
  for (int i = 0; const AnimatedNode& node : animation.nodes) sound &= node.parent < i++;
  for (const Attachment& each : animation.attachments) sound &= each.node < static_cast<int>(nodes);
  for (const Skin& skin : animation.skins) {
    sound &= skin.joints.size() == skin.inverse_binds.size();
    for (const std::size_t joint : skin.joints) sound &= joint < nodes;
  }
  for (const Clip& clip : animation.clips) {
    for (const Channel& channel : clip.channels) {
      using enum Channel::Property;
      constexpr std::size_t max_targets = 1 << 20;
      sound =
          sound && channel.node < nodes && !channel.seconds.empty() &&
          (channel.property == weights ? channel.first_target < max_targets
                                       : channel.width() == (channel.property == rotation ? 4 : 3));
    }
  }
  for (std::size_t i = 0; sound && i < asset.meshes.size(); ++i) {
    sound = is_sound(animation.rigs[i], animation, asset.meshes[i].positions.size());
  }
  return sound;
}

}  // namespace

std::string_view asset_fault(const Asset& asset) {
  for (const Instance& instance : asset.instances) {
    if (instance.mesh >= asset.meshes.size()) return "a mesh index is out of range";
  }
  if (asset.animation && !is_sound(*asset.animation, asset))
    return "the animation does not fit its nodes";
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
