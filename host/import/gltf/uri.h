#pragma once

#include <optional>
#include <string>

#include "import/gltf/document.h"

namespace shadecast::gltf {

/// The bytes of a data URI (RFC 2397), or nothing for any other URI.
std::optional<Blob> read_data_uri(const Value& uri);

/// The file name that a relative URI stands for, to be given to `Source`.
std::string file_name_of(const Value& uri, Source& source);

/// Tells `source` of the file, if the URI names one.
void mention_file(const Value& uri, Source& source);

}  // namespace shadecast::gltf
