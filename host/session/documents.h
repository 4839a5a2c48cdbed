#pragma once

#include <span>

#include "scene/read/document.h"
#include "session/options.h"

// From options to a document, and from that to a description that the loader takes.

namespace shadecast {

/// The scene around an asset, which is named later, with the options applied.
SceneDocument asset_document(const SceneOptions& options);

/// A scene file with the options applied. Throws for those that only an asset takes.
SceneDocument scene_document(const Path& file, const SceneOptions& options);

/// Changes a document that was made with these options.
SceneDocument with_settings(SceneDocument document, std::span<const Setting> settings,
                            const SceneOptions& options);

SceneDescription describe_document(const SceneDocument& document, const SceneOptions& options);

/// What the scene of an `asset_document` is around.
struct MainAsset {
  Path file;                           ///< With `asset`, only a name for messages.
  std::shared_ptr<const Asset> asset;  ///< One that was made in memory.
};

/// Makes the asset the first object.
void name_asset(SceneDescription& description, const MainAsset& main_asset, const UpAxes& up = {});

/// All of the above, for one scene file or asset.
SceneDescription describe_input(const Path& input, const SceneOptions& options);

}  // namespace shadecast
