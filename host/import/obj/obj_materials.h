#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "import/common/source.h"
#include "import/obj/mtl.h"

namespace shadecast {

/// Turns the materials that an OBJ file uses into the asset's. The others cost nothing: their
/// textures are not even looked for.
class ObjMaterials {
 public:
  explicit ObjMaterials(Source& source) : source_(source) {}

  /// Reads the libraries that one `mtllib` statement names.
  void read_libraries(std::string_view names);

  /// An index in `asset.materials`, or -1. No name means that there was no `usemtl`.
  int use(const std::optional<std::string>& name);

  /// To be called after the last `use`.
  void finish();

 private:
  void reveal_if_all_invisible();
  void read_library(std::string_view name);

  Source& source_;
  MtlLibrary library_;
  std::set<std::string, std::less<>> names_read_;
  std::set<Path> files_read_;
  std::unordered_map<std::string, int> used_;
};

}  // namespace shadecast
