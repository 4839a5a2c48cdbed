#pragma once

#include <span>

#include "batch/job/view_lights.h"
#include "scene/read/json_field.h"
#include "scene/viewpoint.h"
#include "session/setting.h"

namespace shadecast {

enum class Dialect : std::uint8_t { nerfstudio, nerf, colmap, opencv, zero123, trellis };

/// Those that `--cameras` takes. The other two come with their presets.
inline constexpr Choice<Dialect> dialect_names[] = {{"nerfstudio", Dialect::nerfstudio},
                                                    {"nerf", Dialect::nerf},
                                                    {"colmap", Dialect::colmap},
                                                    {"opencv", Dialect::opencv}};

struct NamedFile {
  std::string name;  ///< Relative to the images' folder.
  std::string bytes;
};

/// What camera files say. Positions are in the Y-up world that was rendered.
struct CameraSet {
  const Scene& scene;
  std::span<const Viewpoint> views;
  bool z_up = false;
  std::string picture_suffix;
  std::string depth_suffix;          ///< Empty without a depth pass.
  std::optional<double> depth_unit;  ///< Of 16-bit depth.
  double scale = 1.0;                ///< With `offset`, the asset's normalisation.
  glm::dvec3 offset{0.0};
  int point_count = 0;
  std::span<const std::vector<Setting>> varied;  ///< For each view, or empty.
  std::span<const ViewLights> lights;            ///< The same.

  /// The same camera in the files' world.
  Viewpoint view(std::size_t index) const;
};

/// "007" for view 7.
std::string view_stem(std::size_t index);

/// Throws if the dialect cannot describe these lenses.
void require_expressible(Dialect dialect, std::span<const Viewpoint> views,
                         const ImageSettings& image);

/// The dialect must be able to describe the views.
void add_camera_files(Dialect dialect, const CameraSet& set, std::vector<NamedFile>& files);

}  // namespace shadecast
