#pragma once

#include <string_view>
#include <utility>

#include "kernel/film/image_settings.h"
#include "kernel/material/material_point.h"

// Every pass: a name in the enumeration, a row of the table, and a function.

namespace shadecast {

enum class Pass : std::uint8_t {
  color,
  albedo,
  normal,
  depth,
  id,
  position,
  material,
  flow,
  float_normal,
  object,
  float_color
};

enum class Scalar : std::uint8_t { uint8, float32, int32 };

enum class Sampling : std::uint8_t {
  lit,      ///< The integrator's light, over the background. It needs no function.
  blended,  ///< A colour for each surface, blended and antialiased as the picture is.
  centre,   ///< The first solid surface on the ray through the pixel's centre, or else zeros.
};

/// The files that a pass may go to.
enum class Storage : std::uint8_t {
  picture,    ///< PNG or JPEG; .npy or EXR if it is floats.
  png,        ///< RGBA.
  distance,   ///< .npy, EXR or 16-bit PNG, as --depth-format says.
  point,      ///< .npy, EXR or 16-bit PNG, as --position-format says.
  direction,  ///< .npy, EXR or 16-bit PNG, as --normal-format says.
  label,      ///< 16-bit PNG, or .npy past 65,535.
  array,      ///< .npy.
};

/// What a user's shader gives a pass besides its coverage. Its stand-in material gives the rest.
enum class FromShader : std::uint8_t { color, albedo, normal, material, nothing };

struct PassRow {
  std::string_view name;
  Pass value;
  Scalar scalar;
  int channels;  ///< A pixel is a whole number of four-byte words.
  Sampling sampling;
  Storage storage;
  FromShader from_shader = FromShader::nothing;

  /// Whether its bytes are encoded as the picture's.
  constexpr bool is_color() const { return from_shader <= FromShader::albedo; }
  constexpr std::size_t pixel_bytes() const { return channels * (scalar == Scalar::uint8 ? 1 : 4); }
};

/// In the order of the enumeration. Every job writes the picture, as `color` or as `float_color`.
inline constexpr PassRow pass_table[] = {
    {"color", Pass::color, Scalar::uint8, 4, Sampling::lit, Storage::picture, FromShader::color},
    {"albedo", Pass::albedo, Scalar::uint8, 4, Sampling::blended, Storage::png, FromShader::albedo},
    {"normal", Pass::normal, Scalar::uint8, 4, Sampling::centre, Storage::png},
    {"depth", Pass::depth, Scalar::float32, 1, Sampling::centre, Storage::distance},
    {"id", Pass::id, Scalar::int32, 1, Sampling::centre, Storage::label},
    {"position", Pass::position, Scalar::float32, 3, Sampling::centre, Storage::point},
    {"material", Pass::material, Scalar::uint8, 4, Sampling::blended, Storage::png,
     FromShader::material},
    {"flow", Pass::flow, Scalar::float32, 2, Sampling::centre, Storage::array},
    {"float_normal", Pass::float_normal, Scalar::float32, 3, Sampling::centre, Storage::direction},
    {"object", Pass::object, Scalar::int32, 1, Sampling::centre, Storage::label},
    {"float_color", Pass::float_color, Scalar::float32, 4, Sampling::lit, Storage::picture,
     FromShader::color},
};

template <Pass pass>
struct PassTag {};

/// What the function of a `centre` pass is given.
struct CentreHit {
  const ImageSettings& image;
  const GeometryView& geometry;
  const Camera& camera;
  Ray ray;
  Hit hit;
  glm::vec3 normal;  ///< As shaded: with its normal map, or from a user's shader.

  HOST_DEVICE glm::vec3 position() const { return ray.origin + hit.distance * ray.direction; }
};

template <Features features>
HOST_DEVICE glm::vec3 pass_value(PassTag<Pass::albedo>, const MaterialPoint<features>& point,
                                 glm::vec3 to_eye) {
  return point.albedo(to_eye);
}

/// The roughness whose highlight is as wide as a classic model's (Walter et al. 2007, section 5.2).
HOST_DEVICE inline float classic_roughness(const Material& material) {
  const bool is_matte = material.shininess <= 1.0f || largest(material.specular) == 0.0f;
  return is_matte ? 1.0f : sqrtf(sqrtf(2.0f / (material.shininess + 2.0f)));
}

/// Roughness in green and metalness in blue, as in glTF. A classic model is no metal.
template <Features features>
HOST_DEVICE glm::vec3 pass_value(PassTag<Pass::material>, const MaterialPoint<features>& point,
                                 glm::vec3) {
  if (point.is_pbr()) {
    const PbrInputs in = point.pbr_inputs();
    return {0.0f, in.roughness, in.metallic};
  }
  return {0.0f, classic_roughness(point.material), 0.0f};
}

HOST_DEVICE inline glm::vec3 with_z_up(glm::vec3 v) { return {v.x, -v.z, v.y}; }

HOST_DEVICE inline glm::vec3 pass_value(PassTag<Pass::float_normal>, const CentreHit& at) {
  if (at.image.normals_in_camera_space) return at.camera.to_camera(at.normal);
  return at.image.normals_z_up ? with_z_up(at.normal) : at.normal;
}

HOST_DEVICE inline Rgba8 pass_value(PassTag<Pass::normal>, const CentreHit& at) {
  return to_bytes({0.5f * pass_value(PassTag<Pass::float_normal>(), at) + 0.5f, 1.0f}, false);
}

HOST_DEVICE inline glm::vec3 pass_value(PassTag<Pass::position>, const CentreHit& at) {
  const glm::vec3 position = at.position() * at.image.depth_scale + at.image.origin;
  return at.image.positions_z_up ? with_z_up(position) : position;
}

/// Pixels to the right and down. A point that passes behind the camera has no next place, and 0.
HOST_DEVICE inline glm::vec2 pass_value(PassTag<Pass::flow>, const CentreHit& at) {
  const GeometryView& geometry = at.geometry;
  if (geometry.motions.empty()) return glm::vec2(0.0f);
  const std::uint32_t primitive = at.hit.primitive;
  const glm::vec3 motion = at.camera.to_camera(
      geometry.is_sphere(primitive)
          ? geometry.motions[geometry.positions.size() + geometry.sphere_index(primitive)]
          : interpolate(geometry.motions, geometry.triangles[primitive].corners, at.hit));
  glm::vec2 shift(motion);
  if (!at.camera.orthographic) {
    // The difference of the two projections, in a form that is exactly 0 without motion.
    const glm::vec3 now = at.camera.to_camera(at.hit.distance * at.ray.direction);
    const float next_depth = -(now.z + motion.z);
    shift = next_depth > 0.0f ? (shift - glm::vec2(now) * (motion.z / now.z)) / next_depth
                              : glm::vec2(0.0f);
  }
  return glm::vec2(shift.x, 0.0f - shift.y) / at.camera.pixel_size;
}

HOST_DEVICE inline float pass_value(PassTag<Pass::depth>, const CentreHit& at) {
  return (at.camera.depth_of(at.ray, at.hit) + at.camera.skipped_depth) * at.image.depth_scale;
}

HOST_DEVICE inline std::int32_t pass_value(PassTag<Pass::id>, const CentreHit& at) {
  return static_cast<std::int32_t>(at.hit.part + 1);
}

HOST_DEVICE inline std::int32_t pass_value(PassTag<Pass::object>, const CentreHit& at) {
  return static_cast<std::int32_t>(at.geometry.parts[at.hit.part].object + 1);
}

}  // namespace shadecast
