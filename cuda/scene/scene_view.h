#pragma once

#include "geometry/geometry_arrays.h"
#include "light/environment.h"
#include "light/lamp.h"
#include "material/texture.h"

namespace shadecast {

/// The light that comes from no lamp, and the floor.
struct Surroundings {
  glm::vec3 ambient{0.0f};
  bool studio_follows_camera = false;
  glm::vec3 panorama_tint{1.0f};
  glm::mat3 to_panorama{1.0f};

  int occlusion_rays = 0;  ///< For each pixel; 0 turns ambient occlusion off.
  float occlusion_distance = 0.0f;

  float ground_opacity = 0.0f;  ///< Of a full shadow; 0 turns the ground off.
  float ground_height = 0.0f;
  int ground_rays = 0;
};

struct ImageSettings {
  int width = 512;
  int height = 512;
  int samples = 4;
  int lattice_step = 3;        ///< See `sample_offset`.
  glm::vec4 background{0.0f};  ///< Straight alpha, in the space that lighting works in.
  bool linear = true;          ///< Lighting works in linear light, and pixels are encoded to sRGB.
  bool normals_in_camera_space = false;
  bool normals_z_up = false;  ///< For a world that has +Z where ours has +Y.
  float depth_scale = 1.0f;   ///< Scene units for each unit of render space.
};

/// All that shading reads.
struct SceneView {
  GeometryView geometry;
  View<const std::uint32_t> part_materials;
  View<const Material> materials;
  View<const Light> lights;
  TextureSet textures;
  Panorama panorama;
  Surroundings surroundings;
  ImageSettings image;

  HOST_DEVICE const Material& material_of(std::uint32_t primitive) const {
    return materials[part_materials[geometry.part_of(primitive)]];
  }
};

/// Shading is compiled twice. `plain` leaves out what costs a GPU the most registers: alpha,
/// single-sided faces, `pbr`, panoramas, ambient occlusion and the ground.
enum class Features : std::uint8_t { plain, all };

}  // namespace shadecast
