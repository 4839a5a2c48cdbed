#pragma once

#include <string>

#include "io/files.h"

namespace shadecast {

/// The extension that names a file's format: ".obj" for "A.OBJ.gz", and ".pdb1" for every numbered
/// assembly.
std::string format_extension(const Path& path);

/// Whether the name ends like a 3D file's, of a format that we read or not.
bool is_model_name(const Path& path);

}  // namespace shadecast
