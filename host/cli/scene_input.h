#pragma once

#include "cli/arguments.h"
#include "scene/document.h"

namespace shadecast {

/// Applies the options to a scene, `--set` last.
void apply_options(const SceneArguments& arguments, SceneDocument& document);

/// The scene around an asset, which is named later: `--scene` with the other options applied.
SceneDocument asset_document(const SceneArguments& arguments);

/// A scene file, or a scene around an asset, with the options applied.
SceneDescription describe_input(const Path& input, const SceneArguments& arguments);

/// Chooses a processor, and prints why if it is the CPU of a machine that has a GPU.
std::unique_ptr<Renderer> start_renderer(Backend backend, std::optional<int> device);

/// Prints the repairs that change how the scene looks.
void warn_of_repairs(const Scene& scene);

}  // namespace shadecast
