#pragma once

#include "batch/job/options.h"
#include "batch/job/presets.h"
#include "batch/job/sweep.h"
#include "batch/store/layout.h"
#include "render/backend.h"
#include "render/output.h"
#include "session/options.h"
#include "session/views/views.h"

namespace shadecast {

/// The options that `batch` shares with `render`.
struct RenderSettings {
  SceneOptions scene;
  OutputOptions files;
  Backend backend = Backend::automatic;
};

/// A batch's options, checked and combined with its preset's.
struct Job {
  /// Throws a UsageError for a wrong option.
  Job(BatchOptions batch_options, RenderSettings render_settings);

  /// The folder, the archive or the picture of the asset with this name.
  Path output_of(std::string_view name) const;
  bool has_only_scenes() const;
  /// Whether an input is TRELLIS's table of assets.
  static bool is_metadata(const Path& input);
  /// Whether this shard renders the asset with this name.
  bool owns(std::string_view name) const {
    return static_cast<int>(stable_hash(name) % shard_count) == shard;
  }
  /// Without --timeout, an asset may take any time, but not go for this long without progress.
  double patience_seconds() const { return options.timeout_seconds.value_or(600.0); }
  bool writes(Dialect dialect) const { return std::ranges::count(dialects, dialect) > 0; }
  int colmap_points() const { return options.points.value_or(10'000); }
  int sample_points() const { return options.points.value_or(100'000); }

  BatchOptions options;
  RenderSettings render;  ///< With the settings of the preset, the camera file and --fov.

  std::optional<Preset> preset;
  UpAxes given_up;  ///< Without the preset's.

  ViewPlan views;
  Sweep sweep;

  std::vector<Dialect> dialects;
  bool world_z_up = false;  ///< Of the camera files and the normal pass.
  bool keeps_extensions = true;
  Layout layout = Layout::folder;
  bool makes_thumbnails = false;
  bool writes_mesh = false;
  bool writes_points = false;
  bool writes_coco = false;

  int shard = 0;
  int shard_count = 1;
  bool all_devices = false;
  std::vector<int> devices;  ///< Without `all_devices`, empty means the first GPU that works.
};

}  // namespace shadecast
