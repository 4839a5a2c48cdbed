#pragma once

#include <string>
#include <string_view>

#include "asset/asset.h"

// How an asset gets from shadecast-assimp to the program that spawned it. Both come from one build,
// so values are copied as they lie in memory.

namespace shadecast {

/// The exit status with which shadecast-assimp says that its standard error holds an Error's text.
constexpr int converter_refused = 3;

/// The argument that asks it for `ImportOptions::clips`.
constexpr std::string_view clips_argument = "clips";

/// The kind of repair with which it reports the features of FBX that assimp gets wrong.
constexpr const char* needs_ufbx = "needs ufbx";
/// The one such feature that matters only while a clip plays.
constexpr const char* key_curves = "key curves and pivots";

/// Leaves out which files were read. An image without bytes stands for the file of its name.
std::string pack_asset(Asset asset);

/// Checks sizes, but not indices.
Asset unpack_asset(std::string_view bytes);

}  // namespace shadecast
