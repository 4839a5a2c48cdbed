#pragma once

#include <climits>
#include <span>

#include "session/options.h"

namespace shadecast {

/// An option of `render`, `batch`, `compare` and `bench` that sets a key of the document.
struct PictureOption {
  enum class Kind : std::uint8_t {
    toggle,  ///< Takes no value.
    whole,   ///< From `least` to `most`.
    real,
    choice,  ///< One of `choices`.
    color,
    text,
    path,
    size,  ///< Sets "width" and "height" below the key.
  };

  const char* flag;
  Kind kind;
  const char* key;
  const char* help;
  int least = 0;
  int most = INT_MAX;
  std::vector<std::string_view> choices;
  const char* excludes = nullptr;  ///< The flag of an earlier row.

  /// What stands for the value in the help, such as "N".
  const char* value_name() const;
  /// Throws a UsageError for text of another kind. The document's reader checks the rest.
  std::vector<Setting> settings(const std::string& text) const;
};

/// In the order in which they apply.
std::span<const PictureOption> picture_options();

}  // namespace shadecast
