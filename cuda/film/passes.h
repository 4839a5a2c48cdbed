#pragma once

#include <string_view>
#include <utility>

#include "film/image_settings.h"
#include "material/material_point.h"

// Every pass: a name in the enumeration, a row of the table, and a function.

namespace shadecast {

enum class Pass : std::uint8_t { color, albedo, normal, depth, id };

enum class Scalar : std::uint8_t { uint8, float32, int32 };

enum class Sampling : std::uint8_t {
  lit,      ///< The integrator's light, over the background. It needs no function.
  blended,  ///< A colour for each surface, blended and antialiased as the picture is.
  centre,   ///< The first solid surface on the ray through the pixel's centre, or else zeros.
};

/// The files that a pass may go to.
enum class Storage : std::uint8_t {
  picture,   ///< PNG or JPEG.
  png,       ///< RGBA.
  distance,  ///< .npy, EXR or 16-bit PNG, as --depth-format says.
  label,     ///< 16-bit PNG, or .npy past 65,535.
  array,     ///< .npy.
};

/// What a user's shader gives a pass besides its coverage. Its stand-in material gives the rest.
enum class FromShader : std::uint8_t { color, albedo, normal, nothing };

struct PassRow {
  std::string_view name;
  Pass value;
  Scalar scalar;
  int channels;  ///< A pixel is a whole number of four-byte words.
  Sampling sampling;
  Storage storage;
  FromShader from_shader = FromShader::nothing;

  constexpr std::size_t pixel_bytes() const { return channels * (scalar == Scalar::uint8 ? 1 : 4); }
};

/// In the order of the enumeration. The first is the picture, which every job writes.
inline constexpr PassRow pass_table[] = {
    {"color", Pass::color, Scalar::uint8, 4, Sampling::lit, Storage::picture, FromShader::color},
    {"albedo", Pass::albedo, Scalar::uint8, 4, Sampling::blended, Storage::png, FromShader::albedo},
    {"normal", Pass::normal, Scalar::uint8, 4, Sampling::centre, Storage::png},
    {"depth", Pass::depth, Scalar::float32, 1, Sampling::centre, Storage::distance},
    {"id", Pass::id, Scalar::int32, 1, Sampling::centre, Storage::label},
};

template <Pass pass>
struct PassTag {};

/// What the function of a `centre` pass is given.
struct CentreHit {
  const ImageSettings& image;
  const Camera& camera;
  Ray ray;
  Hit hit;
  glm::vec3 normal;  ///< As shaded: with its normal map, or from a user's shader.
};

template <Features features>
HOST_DEVICE glm::vec3 pass_value(PassTag<Pass::albedo>, const MaterialPoint<features>& point,
                                 glm::vec3 to_eye) {
  return point.albedo(to_eye);
}

HOST_DEVICE inline Rgba8 pass_value(PassTag<Pass::normal>, const CentreHit& at) {
  glm::vec3 normal = at.image.normals_in_camera_space ? at.camera.to_camera(at.normal) : at.normal;
  if (at.image.normals_z_up) normal = {normal.x, -normal.z, normal.y};
  return to_bytes({0.5f * normal + 0.5f, 1.0f}, false);
}

HOST_DEVICE inline float pass_value(PassTag<Pass::depth>, const CentreHit& at) {
  return (at.camera.depth_of(at.ray, at.hit) + at.camera.skipped_depth) * at.image.depth_scale;
}

HOST_DEVICE inline std::int32_t pass_value(PassTag<Pass::id>, const CentreHit& at) {
  return static_cast<std::int32_t>(at.hit.part + 1);
}

}  // namespace shadecast
