#pragma once

#include "session/loader.h"
#include "session/up_option.h"
#include "session/variation.h"

namespace shadecast {

/// How an input becomes a scene. Every front end fills one of these.
struct SceneOptions {
  std::optional<Path> scene_template;  ///< Around an asset.
  UpAxes up;
  std::vector<Setting> settings;      ///< Later ones win.
  std::vector<Variation> variations;  ///< Drawn for each asset, and applied after the settings.
  std::vector<Variation> view_variations;  ///< And after those, for each view.
  bool normals_in_camera_space = false;
  bool world_z_up = false;  ///< Of the normal and position passes.
  LoadOptions load;
  std::string default_look;  ///< For a document that names none.
  Measure subject_measure = Measure::visible;
  std::uint64_t seed = 0;

  /// Reads and measures assets as pipelines that load through Blender do. It takes STL and PLY as
  /// Z-up.
  void follow_blender() {
    subject_measure = Measure::object_boxes;
    load.import.as_blender = true;
    if (up.all.empty()) up.by_extension.insert({{".stl", "z"}, {".ply", "z"}});
  }
};

}  // namespace shadecast
