#pragma once

#include "batch/inputs/input.h"
#include "batch/job/recipe.h"
#include "batch/run/renderer_pool.h"
#include "batch/store/revisions.h"

namespace shadecast {

/// One thread's work on one input.
struct AssetTask {
  const Job& job;
  const Recipe& recipe;
  const Input& input;
  SceneLoader& loader;
  RendererPool& renderers;
  RevisionGuard& revisions;
  /// Called often, and from several threads, while the work goes on.
  std::function<void()> still_going;
  bool loaded = false;  ///< Tells a failure to load from a failure to render.
};

/// Loads, renders and stores an input. Its earlier output stays if it cannot be loaded. Gives
/// nothing if another run has finished it meanwhile.
std::optional<Record> render_asset(AssetTask& task);

}  // namespace shadecast
