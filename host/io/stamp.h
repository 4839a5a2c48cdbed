#pragma once

#include <cstdint>

#include "io/files.h"

namespace shadecast {

/// The state of a file that a render depends on.
struct Stamp {
  static constexpr std::int64_t missing = -1;

  Path path;
  std::int64_t bytes = missing;
  std::string modified;  ///< Seconds since 1970, to the nanosecond: too many digits for a double.
  std::string checksum;

  /// Without the checksum, so it reads nothing.
  static Stamp glance(const Path& file);
  static Stamp take(const Path& file);

  /// Whether `file` has the same contents. It is read unless its time is the same and it is known
  /// to be `in_same_place`, since archives often give all their files one time.
  bool describes(const Path& file, bool in_same_place) const;
};

/// Reads a file, and stamps the very bytes that were read.
Blob read_stamped(const Path& file, const Limit& bytes, Stamp& stamp);

/// CRC-32 in hexadecimal.
std::string checksum_of(std::string_view bytes);

}  // namespace shadecast
