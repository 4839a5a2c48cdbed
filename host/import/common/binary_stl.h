#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

// A binary STL file has no signature, and is known by its size.

namespace shadecast::binary_stl {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::size_t header_size = 84;  // Free text, then the count.
inline constexpr std::size_t facet_size = 50;   // A normal, three corners and two spare bytes.

inline std::size_t declared_facets(std::string_view bytes) {
  std::uint32_t count = 0;
  std::memcpy(&count, bytes.data() + header_size - sizeof count, sizeof count);
  return count;
}

/// Whether the size is exactly that for the count in the header.
inline bool has_declared_size(std::string_view bytes) {
  return bytes.size() >= header_size &&
         bytes.size() == header_size + declared_facets(bytes) * facet_size;
}

}  // namespace shadecast::binary_stl
