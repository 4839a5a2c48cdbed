#pragma once

#include "import/common/source.h"

namespace shadecast {

/// Whether the size is exactly that of a binary STL file with the count in its header.
bool has_binary_stl_size(std::string_view bytes);

/// Text or binary. Stored normals are ignored: they are often zero or wrong, and never smooth.
void import_stl(Source& source);

}  // namespace shadecast
