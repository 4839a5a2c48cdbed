#include "io/stamp.h"

#include <fmt/core.h>
#include <libdeflate.h>
#include <sys/stat.h>

namespace shadecast {

Stamp Stamp::glance(const Path& file) {
  Stamp stamp{.path = file};
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return stamp;
  stamp.bytes = status.st_size;
  stamp.modified = fmt::format("{}.{:09}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  return stamp;
}

Stamp Stamp::take(const Path& file) {
  Stamp stamp = glance(file);
  if (stamp.bytes != missing) stamp.checksum = checksum_of(read_file(file).bytes);
  return stamp;
}

bool Stamp::describes(const Path& file, bool in_same_place) const {
  const Stamp now = glance(file);
  if (now.bytes != bytes) return false;
  if (bytes == missing) return true;
  if (in_same_place && now.modified == modified) return true;
  const Limit as_before{"file-bytes", static_cast<std::uint64_t>(bytes),
                        Limits().file_bytes.ceiling};
  return checksum == checksum_of(read_file(file, as_before).bytes);
}

Blob read_stamped(const Path& file, const Limit& bytes, Stamp& stamp) {
  // The time comes first, so that a write during the reading leaves a later one.
  stamp = Stamp::glance(file);
  Blob content = read_file(file, bytes);
  stamp.bytes = std::ssize(content.bytes);
  stamp.checksum = checksum_of(content.bytes);
  return content;
}

std::string checksum_of(std::string_view bytes) {
  return fmt::format("{:08x}", libdeflate_crc32(0, bytes.data(), bytes.size()));
}

}  // namespace shadecast
