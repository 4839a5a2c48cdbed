#include "io/without_folders.h"

#include <algorithm>
#include <cctype>

namespace shadecast {
namespace {

constexpr std::string_view slashes = "/\\";

bool path_starts_at(std::string_view text, std::size_t at) {
  constexpr std::string_view openers = " \"'(=,@<[";
  if (at > 0 && openers.find(text[at - 1]) == std::string_view::npos) return false;
  // A relative path that climbs this far may pass through a home folder on its way down.
  return is_absolute_name(text.substr(at)) || text.substr(at).starts_with("../../");
}

/// Names may hold blanks, so a path runs on until the next one, or until words of our messages.
bool path_ends_at(std::string_view text, std::size_t at) {
  constexpr std::string_view ends[] = {"\"", ": ", "; ", " is ", " may be "};
  return path_starts_at(text, at) ||
         std::ranges::any_of(ends, [&](auto end) { return text.substr(at).starts_with(end); });
}

std::string_view tail_of(std::string_view path, std::size_t kept_folders) {
  std::size_t slash = path.find_last_of(slashes);
  for (; kept_folders > 0 && slash > 0; --kept_folders) {
    slash = path.find_last_of(slashes, slash - 1);
    if (slash == std::string_view::npos) break;
  }
  return path.substr(slash + 1);
}

}  // namespace

bool is_absolute_name(std::string_view name) {
  const bool has_drive = name.size() > 2 &&
                         std::isalpha(static_cast<unsigned char>(name[0])) != 0 && name[1] == ':' &&
                         slashes.find(name[2]) != std::string_view::npos;
  return has_drive || name.starts_with("\\\\") || name.starts_with("file:/") ||
         (name.starts_with('/') && !name.starts_with("/ "));
}

std::string without_folders(std::string_view text, std::size_t kept_folders) {
  std::string shortened;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at + 1;
    if (path_starts_at(text, at)) {
      while (end < text.size() && !path_ends_at(text, end)) ++end;
      shortened += tail_of(text.substr(at, end - at), kept_folders);
    } else {
      shortened += text[at];
    }
    at = end;
  }
  return shortened;
}

}  // namespace shadecast
