#pragma once

#include <cstdint>
#include <utility>

namespace shadecast {

struct Asset;

/// What datasets are filtered by. Only what some part shows is counted.
struct AssetCounts {
  std::uint64_t vertices = 0;  ///< With every instance counted.
  std::uint64_t parts = 0;
  std::uint64_t materials = 0;
  std::uint64_t textures = 0;
  // Materials that have such a map.
  std::uint64_t color_maps = 0;
  std::uint64_t metallic_maps = 0;
  std::uint64_t roughness_maps = 0;
  std::uint64_t alpha_maps = 0;
  std::uint64_t normal_maps = 0;

  void add(const Asset& asset);
};

/// As records spell them.
inline constexpr std::pair<const char*, std::uint64_t AssetCounts::*> count_names[] = {
    {"vertices", &AssetCounts::vertices},
    {"parts", &AssetCounts::parts},
    {"materials", &AssetCounts::materials},
    {"textures", &AssetCounts::textures},
    {"color_maps", &AssetCounts::color_maps},
    {"metallic_maps", &AssetCounts::metallic_maps},
    {"roughness_maps", &AssetCounts::roughness_maps},
    {"alpha_maps", &AssetCounts::alpha_maps},
    {"normal_maps", &AssetCounts::normal_maps}};

}  // namespace shadecast
