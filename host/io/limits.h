#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shadecast {

/// One bound on the input, with the name under which `--limit` raises it.
struct Limit {
  std::string_view name;
  std::uint64_t value;
  std::uint64_t ceiling;  ///< What the data structures can hold.

  /// Throws if `amount` is past the limit. A double, so that products of sizes cannot overflow.
  void require(double amount, std::string_view where) const;
};

struct Limits {
  Limit triangles{"triangles", 100'000'000, 700'000'000};  ///< After instancing.
  Limit spheres{"spheres", 100'000'000, 1'000'000'000};    ///< After instancing.
  Limit parts{"parts", 1'000'000, 1'000'000'000};          ///< Placed meshes, after instancing.
  /// Of one texture, and a quarter of what all of a scene's textures may hold.
  Limit texture_pixels{"texture-pixels", 16384ULL * 16384, 1ULL << 30};
  Limit image_pixels{"image-pixels", 16384ULL * 16384, 500'000'000};
  Limit nesting{"nesting", 1000, 10'000};                          ///< JSON values and node trees.
  Limit unpacked_bytes{"unpacked-bytes", 4ULL << 30, 1ULL << 40};  ///< From gzip, Draco, meshopt.
  Limit file_bytes{"file-bytes", 16ULL << 30, 1ULL << 40};
  Limit import_seconds{"import-seconds", 300, 1'000'000};
  Limit import_bytes{"import-bytes", 16ULL << 30, 1ULL << 44};  ///< Memory of a converter.

  /// Applies "name=value".
  void set(std::string_view assignment);
};

/// All that `Limits::set` knows, between commas.
std::string limit_names();

}  // namespace shadecast
