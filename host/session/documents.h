#pragma once

#include <span>

#include "kernel/film/pass_set.h"
#include "scene/read/document.h"
#include "session/options.h"

// From options to a document, and from that to a description that the loader takes.

namespace shadecast {

/// A Unity shader or material.
bool is_shader_name(const Path& path);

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

/// All of the above, for one scene file or asset. A shader is put on a ball.
/// `varied` gets what was drawn for its one view.
SceneDescription describe_input(const Path& input, const SceneOptions& options,
                                std::vector<Setting>* varied = nullptr);

/// Sets each key that is to be varied, so that the document is whole.
SceneDocument with_first_values(SceneDocument document, const SceneOptions& options);

/// Throws if the document refuses a variation's values, and finds the keys that take no fractions.
SceneOptions with_variations_fitted(SceneOptions options, const SceneDocument& document);

/// The textures, the panorama and the objects' files that the scene itself names.
std::vector<Path> named_files(const SceneDescription& description);

/// All of the scene's frames, unless it names one. A still scene has frame 0.
std::vector<int> frames_to_draw(const SceneDescription& description);
/// Such as "frame_007/". Empty unless all frames are drawn.
std::string frame_folder(const SceneDescription& description, int frame);

/// Throws for the flow of a still scene.
void require_frames_for(PassSet passes, const SceneDescription& description);

}  // namespace shadecast
