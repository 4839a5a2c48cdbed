#pragma once

#include <map>

#include "import/import.h"
#include "scene/look/surfel_layout.h"
#include "scene/look/texture_cache.h"
#include "scene/scene.h"
#include "session/poser.h"

namespace shadecast {

struct LoadOptions {
  ImportOptions import;
  bool strict = false;   ///< Makes every repair an error.
  bool flatten = false;  ///< Stores every copy of a mesh, however many.
};

/// Imports, poses and repairs a file. One that `has_choices` is only imported.
Asset load_asset(const Path& file, const ImportOptions& options,
                 const std::optional<Blob>& bytes = {});

/// Turns descriptions into scenes. It keeps what the last scene used, so a scene that differs only
/// in its materials, lights or camera reads no file and shares its geometry, and with that its BVH.
/// One thread at a time may use a loader.
class SceneLoader {
 public:
  explicit SceneLoader(LoadOptions options = {}) : options_(std::move(options)) {}

  /// Loads each object's file, unless the object has its asset already, and poses it. `load`
  /// does this itself; call it first to measure the objects with `bounds_of`.
  void read_assets(SceneDescription& description);

  /// The bounds of an object that has its asset. Measuring the same one again is free.
  Bounds measure(const ObjectDescription& object, Measure how);

  Scene load(SceneDescription description);

  /// A file that the last scene read, before it was posed. Null if there is no such file.
  std::shared_ptr<const Asset> source_of(const Path& file) const;

 private:
  void compute_tangents(SceneDescription& description);

  LoadOptions options_;
  std::map<Path, std::shared_ptr<const Asset>> assets_;
  Poser poser_;
  /// For each posed asset whose own tangents the last scene set aside, the one that it used.
  std::map<std::shared_ptr<const Asset>, std::shared_ptr<const Asset>> retangented_;
  TextureCache textures_;
  SurfelLayoutCache surfel_layouts_;

  std::vector<ObjectDescription> objects_;  ///< What `shapes_` was built from.
  bool linear_ = true;
  bool flattened_ = false;
  Shapes shapes_;

  ObjectDescription measured_;
  Measure measure_ = Measure::visible;
  Bounds measured_bounds_;
};

}  // namespace shadecast
