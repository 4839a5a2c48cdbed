#pragma once

#include "api/scene_files.h"
#include "render/backend.h"
#include "session/documents.h"
#include "session/placement.h"
#include "shadecast/scene.h"

// In namespace v1, `Scene`, `Camera` and `Pass` are the public types, and `shadecast::Scene` and
// so on the inner ones.

namespace shadecast::v1 {

struct Images::State {
  std::shared_ptr<ImageMemory> memory;
  Pass pass;
  int views;
  int height;
  int width;
  int device;

  const PassRow& row() const { return pass_table[static_cast<int>(pass)]; }
  std::size_t view_bytes() const { return row().pixel_bytes() * height * width; }
};

struct Scene::State {
  State(const Options& options, SceneOptions inner_options, SceneDocument first,
        std::optional<MainAsset> subject);

  /// Makes `changed` the scene, or throws and leaves the old one.
  void adopt(SceneDocument changed);
  /// For calls that `RenderOptions::check_interrupt` must not make.
  void refuse_while_rendering() const;

  std::optional<MainAsset> main_asset;
  bool normalize;
  SceneOptions scene_options;
  Assets assets;
  Path working_folder;  ///< That the document's paths rely on. Empty if none is relative.
  std::vector<Clip> clips;
  SceneLoader loader;
  SceneDocument document;
  PlacedScene placed;
  Processor processor;
  std::unique_ptr<Renderer> renderer;
  bool has_frames = false;
  bool rendering = false;
};

}  // namespace shadecast::v1
