#include "batch/store/damage.h"

#include <libdeflate.h>

namespace shadecast {
namespace {

Path marker_of(Path output) { return output += ".damaged"; }

std::uint32_t read_big_endian(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const unsigned char byte : bytes.substr(0, 4)) number = number << 8 | byte;
  return number;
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
  if (!file_name.ends_with(".png")) return bytes.find_first_not_of('\0') != std::string_view::npos;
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

}  // namespace shadecast
