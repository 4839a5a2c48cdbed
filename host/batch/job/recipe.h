#pragma once

#include "batch/job/job.h"
#include "batch/store/input_places.h"
#include "scene/read/document.h"

namespace shadecast {

/// All that decides an asset's files, apart from the asset itself.
struct Recipe {
  /// Around an asset, which is named later.
  static Recipe for_assets(const Job& job);
  static Recipe for_scene(const Job& job, const Path& scene);

  /// A variant with drawn values in place of its first ones.
  SceneDescription describe(std::size_t variant, std::span<const Setting> drawn) const;

  SceneOptions scene_options;  ///< With their variations fitted.
  // One for each of the sweep's.
  std::vector<SceneDocument> documents;
  std::vector<SceneDescription> variants;
  std::map<Path, std::shared_ptr<const Asset>> template_assets;
  std::string options_json;
  std::string options_id;  ///< A hash of that. Finished work with another id is done again.
  /// What the id does not cover: shaders, the other files of a template's objects, and the files
  /// of values that are drawn from a list.
  std::vector<Stamp> template_files;
  std::string template_id;           ///< A hash of their names and contents, or empty.
  std::vector<NamedFolder> folders;  ///< Where its inputs may lie, besides the asset's own folder.
  bool uses_files = false;           ///< Its own textures, panorama or objects.
};

}  // namespace shadecast
