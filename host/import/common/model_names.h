#pragma once

#include <span>
#include <string>

#include "io/files.h"

namespace shadecast {

/// The names that a batch gives its record of an asset, and its list of files still being written.
inline constexpr const char *record_name = "asset.json", *unfinished_name = "asset.unfinished";

enum class FormatReader : std::uint8_t {
  gltf,
  obj,
  ply,
  stl,
  off,
  xyz,
  pdb,
  mmcif,
  assimp,
  // These need a program of the user's.
  usd,
  blender,
  step,
};

struct Format {
  std::string_view extension;
  FormatReader reader;
  bool gzip = false;  ///< Also read with ".gz" after the extension.

  bool is_optional() const { return reader >= FormatReader::usd; }
};

std::span<const Format> readable_formats();

/// Null if the name is of none that we read.
const Format* find_format(const Path& path);

/// The extension that names a file's format: ".obj" for "A.OBJ.gz", and ".pdb1" for every numbered
/// assembly.
std::string format_extension(const Path& path);

/// "chair" for "Chair.obj.gz".
std::string model_stem(const Path& path);

/// Whether the name ends like a 3D file's, of a format that we read or not.
bool is_model_name(const Path& path);

}  // namespace shadecast
