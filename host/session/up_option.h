#pragma once

#include <map>
#include <string>

namespace shadecast {

/// Which way is up in assets' files.
struct UpAxes {
  std::string all;                                  ///< Such as "-y". Empty if none was given.
  std::map<std::string, std::string> by_extension;  ///< These win. Keys are as ".stl".

  /// Adds "z", "stl=z,ply=-y" or a mix of the two. Throws a UsageError.
  void parse(std::string_view text);

  /// Whether `all` changes anything.
  bool turns_all() const { return !all.empty() && all != "y"; }
};

}  // namespace shadecast
