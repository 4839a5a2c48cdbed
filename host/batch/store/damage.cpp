#include "batch/store/damage.h"

#include <libdeflate.h>

#include <cstring>
#include <nlohmann/json.hpp>

namespace shadecast {
namespace {

Path marker_of(Path output) { return output += ".damaged"; }

std::uint32_t read_big_endian(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const unsigned char byte : bytes.substr(0, 4)) number = number << 8 | byte;
  return number;
}

bool is_sound_png(std::string_view bytes) {
  constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
  if (!bytes.starts_with(signature)) return false;
  bytes.remove_prefix(signature.size());
  // A chunk is its length, its type, its data, and the CRC of those two.
  constexpr std::size_t frame_bytes = 12;
  while (bytes.size() >= frame_bytes) {
    const std::size_t length = read_big_endian(bytes);
    if (length > bytes.size() - frame_bytes ||
        libdeflate_crc32(0, &bytes[4], length + 4) != read_big_endian(bytes.substr(length + 8))) {
      return false;
    }
    if (bytes.substr(4, 4) == "IEND") return true;
    bytes.remove_prefix(length + frame_bytes);
  }
  return false;
}

/// Our archives store each array as it is, after a header with its CRC and its size.
bool is_sound_npz(std::string_view bytes) {
  constexpr std::size_t header_bytes = 30;
  const auto number_at = [&](std::size_t offset, std::size_t size) {
    std::size_t number = 0;
    std::memcpy(&number, &bytes[offset], size);
    return number;
  };
  while (bytes.size() >= header_bytes && bytes.starts_with("PK\3\4")) {
    const std::size_t start = header_bytes + number_at(26, 2) + number_at(28, 2),
                      size = number_at(18, 4);
    if (start + size > bytes.size() ||
        libdeflate_crc32(0, bytes.data() + start, size) != number_at(14, 4))
      return false;
    bytes.remove_prefix(start + size);
  }
  return bytes.starts_with("PK\1\2") && bytes.find("PK\5\6") != std::string_view::npos;
}

}  // namespace

void mark_damaged(const Path& output) {
  write_file(marker_of(output), "The report found damage here. The next batch draws it again.\n");
}

bool is_marked_damaged(const Path& output) {
  std::error_code ignored;
  return exists(marker_of(output), ignored);
}

void clear_damage_mark(const Path& output) {
  std::error_code ignored;
  remove(marker_of(output), ignored);
}

bool has_sound_bytes(std::string_view file_name, std::string_view bytes) {
  if (file_name.ends_with(".png")) return is_sound_png(bytes);
  if (file_name.ends_with(".npz")) return is_sound_npz(bytes);
  if (file_name.ends_with(".json")) return nlohmann::json::accept(bytes);
  return bytes.find_first_not_of('\0') != std::string_view::npos;
}

}  // namespace shadecast
