#pragma once

#include "batch/inputs/input.h"
#include "batch/job/recipe.h"
#include "batch/run/renderer_pool.h"
#include "batch/store/record.h"

namespace shadecast {

/// One thread's work on one input.
struct AssetTask {
  const Job& job;
  const Recipe& recipe;
  const Input& input;
  SceneLoader& loader;
  RendererPool& renderers;
  /// Called often, and from several threads, while the work goes on.
  std::function<void()> still_going;
  bool loaded = false;  ///< Tells a failure to load from a failure to render.
};

/// Whether the output is whole, and was made from this source by this recipe. Throws if it is
/// another program's.
bool is_finished(const Job& job, const Recipe& recipe, const Input& input);

/// The same, unless a run was killed just as it finished, and left its list of files behind.
bool needs_nothing(const Job& job, const Recipe& recipe, const Input& input);

/// Loads, renders and stores an input. Its earlier output stays if it cannot be loaded. Gives
/// nothing if another run has finished it meanwhile.
std::optional<Record> render_asset(AssetTask& task);

}  // namespace shadecast
