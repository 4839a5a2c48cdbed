#pragma once

#include <functional>

#include "batch/cameras/camera_files.h"
#include "batch/cameras/views.h"
#include "batch/options.h"
#include "batch/sweep.h"
#include "render/backend.h"
#include "render/loader.h"
#include "render/output.h"
#include "scene/document.h"

namespace shadecast {

/// The options that `batch` shares with `render`.
struct RenderSettings {
  std::optional<Path> scene_template;
  bool z_up = false;
  bool normals_in_camera_space = false;
  std::function<void(SceneDocument&)> apply_overrides;
  LoadOptions load;
  OutputOptions files;
  Backend backend = Backend::automatic;
};

/// A batch's options, checked and combined with its preset's.
struct Job {
  /// Throws a UsageError for a wrong option.
  Job(BatchOptions batch_options, RenderSettings render_settings);

  /// The folder or the archive of the asset with this name.
  Path output_of(std::string_view name) const;
  bool has_only_scenes() const;
  bool writes(Dialect dialect) const { return std::ranges::count(dialects, dialect) > 0; }

  BatchOptions options;
  RenderSettings render;

  ViewPlan views;
  std::optional<double> preset_fov_degrees;
  std::optional<double> fov_degrees;
  Sweep sweep;

  std::vector<Dialect> dialects;
  bool world_z_up = false;  ///< Of the camera files and the normal pass.
  bool keeps_extensions = true;
  bool packed = false;

  int shard = 0;
  int shard_count = 1;
  bool all_devices = false;
  std::vector<int> devices;  ///< Without `all_devices`, empty means the first GPU that works.
};

}  // namespace shadecast
