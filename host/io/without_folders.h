#pragma once

#include <string>
#include <string_view>

// People publish datasets and reports, so these must not name the folders of their maker's machine.

namespace shadecast {

/// Shortens every absolute path in the text, of POSIX or Windows, to its file's name and the last
/// `kept_folders` folders before that. A folder's own path must end with a slash to be left out.
std::string without_folders(std::string_view text, std::size_t kept_folders = 0);

/// The same for every string in a JSON value.
template <class JsonValue>
void strip_folders(JsonValue& value) {
  if (value.is_string()) value = without_folders(value.template get_ref<const std::string&>());
  if (!value.is_structured()) return;
  for (JsonValue& member : value) strip_folders(member);
}

/// Whether a name is absolute on POSIX or Windows.
bool is_absolute_name(std::string_view name);

}  // namespace shadecast
