#include "asset/counts.h"

#include <set>

#include "asset/asset.h"

namespace shadecast {

void AssetCounts::add(const Asset& asset) {
  std::set<int> used, images;
  for (const Instance& instance : asset.instances) {
    const Mesh& mesh = asset.meshes[instance.mesh];
    vertices += mesh.positions.size();
    if (mesh.material >= 0) used.insert(mesh.material);
  }
  for (const int number : used) {
    const Material& m = asset.materials[number].values;
    for_each_map(m, [&](const TextureMap& map, bool) {
      if (map) images.insert(map.texture);
    });
    color_maps += m.color_map ? 1 : 0;
    metallic_maps += m.metallic_map ? 1 : 0;
    roughness_maps += m.roughness_map ? 1 : 0;
    alpha_maps += m.alpha_mode != AlphaMode::opaque && (m.opacity_map || m.color_map) ? 1 : 0;
    normal_maps += m.normal_map ? 1 : 0;
  }
  parts += asset.instances.size();
  materials += used.size();
  textures += images.size();
}

}  // namespace shadecast
