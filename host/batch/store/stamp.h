#pragma once

#include <cstdint>

#include "io/files.h"
#include "scene/read/json_field.h"

namespace shadecast {

/// The state of a file that a render depends on.
struct Stamp {
  static constexpr std::int64_t missing = -1;

  std::string path;  ///< Absolute, or relative to the asset's folder.
  std::int64_t bytes = missing;
  std::string modified;  ///< Seconds since 1970, to the nanosecond: too many digits for a double.
  std::string checksum;

  /// Without the checksum, so it reads nothing.
  static Stamp glance(const Path& file);
  static Stamp take(const Path& file);

  static Stamp from_json(const Field& field);
  nlohmann::ordered_json json() const;

  /// Whether `file` has the same contents. It is read only if its place or its time has changed.
  bool describes(const Path& file) const;
};

/// CRC-32 in hexadecimal.
std::string checksum_of(std::string_view bytes);

}  // namespace shadecast
