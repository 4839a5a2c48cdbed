#pragma once

#include "scene/read/option_text.h"
#include "session/views/read_cameras.h"

namespace shadecast {

enum class Sampler : std::uint8_t { sphere, upper, ring, random, hammersley, camera, file, angles };

inline constexpr Range allowed_elevations{-90.0, 90.0}, allowed_distances{1e-6, 1e9},
    allowed_fovs{1e-3, 179.0};

/// What the distance makes room for, if none is given.
enum class Fit : std::uint8_t {
  usual,
  own_sphere,   ///< Just the subject's bounding sphere.
  cube_sphere,  ///< Just the sphere around a cube of its longest side.
};

/// How each asset's views are chosen.
struct ViewPlan {
  Sampler sampler = Sampler::sphere;
  int count = 1;
  std::optional<Range> elevation_degrees;
  std::optional<Range> distance;  ///< In longest sides of the subject.
  bool moves_in = false;          ///< The default distance suits each subject, and not a cube.
  Fit fit = Fit::usual;
  std::optional<Range> fov_degrees;  ///< Drawn from for each view, in place of the scene's lens.
  bool fov_by_nearness = false;  ///< Then not the angle is uniform, but 1 / distance² of a fit.
  std::uint64_t seed = 0;
  std::vector<GivenCamera> given;
  std::vector<glm::dvec2> angles_degrees;  ///< Azimuths and elevations.

  /// Whether the cameras go around the subject, so that elevation and distance apply.
  bool orbits() const { return sampler != Sampler::camera && sampler != Sampler::file; }
};

/// Reads the value of `--views`. `z_up` is the world of a camera file that does not state its own.
ViewPlan parse_views(const std::string& text, bool z_up);

/// What the cameras go around.
struct Subject {
  glm::dvec3 center{0.0};
  double longest_side = 1.0;
  /// A scene's own camera, which gives the default distance, and where a ring starts.
  std::optional<glm::dvec3> eye;
  std::size_t parts = SIZE_MAX;  ///< Its own come before those of a template's objects.
};

/// What chance decides of one view.
struct Shot {
  std::size_t index = 0;
  glm::dvec3 back{0.0};
  double distance_share = 0.0;
  std::optional<double> fov_degrees;
};

/// They depend on the plan's seed and on `name` alone.
std::vector<Shot> choose_shots(const ViewPlan& plan, const Subject& subject, std::string_view name);

std::vector<Viewpoint> aim_shots(const ViewPlan& plan, std::span<const Shot> shots,
                                 const Scene& scene, const Subject& subject);

/// Both steps.
std::vector<Viewpoint> make_views(const ViewPlan& plan, const Scene& scene, const Subject& subject,
                                  std::string_view name);

}  // namespace shadecast
