#pragma once

#include <optional>
#include <string_view>

#include "import/common/source.h"

namespace shadecast::gltf {

struct Container {
  std::string_view json;
  std::optional<Blob> binary;  ///< A GLB's BIN chunk.
};

/// Splits a GLB into its chunks (specification, section 4). Any other file is all JSON.
Container open_container(const Source& source);

}  // namespace shadecast::gltf
