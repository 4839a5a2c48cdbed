#include "batch/store/stamp.h"

#include <libdeflate.h>
#include <sys/stat.h>

#include "io/json.h"

namespace shadecast {

Stamp Stamp::glance(const Path& file) {
  Stamp stamp{.path = absolute(file)};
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

Stamp Stamp::from_json(const Field& field) {
  Stamp stamp{.path = field.require("path", "\"a.obj\"").string()};
  if (field.find("missing")) return stamp;
  stamp.bytes = static_cast<std::int64_t>(field.require("bytes", "1").number(0.0));
  stamp.modified = field.require("modified", "\"0.0\"").string();
  stamp.checksum = field.require("crc32", "\"0\"").string();
  return stamp;
}

Json Stamp::json() const {
  if (bytes == missing) return {{"path", path}, {"missing", true}};
  return {{"path", path}, {"bytes", bytes}, {"modified", modified}, {"crc32", checksum}};
}

bool Stamp::describes(const Path& file) const {
  const Stamp now = glance(file);
  if (now.bytes != bytes) return false;
  if (bytes == missing) return true;
  // Archives often give all their files one time, so that alone cannot vouch for another place.
  const bool same_place = !path.starts_with('/') || path == now.path;
  return (same_place && now.modified == modified) || checksum == checksum_of(read_file(file).bytes);
}

std::string checksum_of(std::string_view bytes) {
  return fmt::format("{:08x}", libdeflate_crc32(0, bytes.data(), bytes.size()));
}

}  // namespace shadecast
