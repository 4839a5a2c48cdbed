#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "asset/asset.h"
#include "import/common/file_finder.h"
#include "import/common/import_options.h"
#include "io/error.h"

namespace shadecast {

/// The file being imported, the asset being made of it, and the one way to reach other files.
class Source {
 public:
  /// A file that is `in_memory` has only a name, and no others around it.
  Source(Path path, Blob file, const ImportOptions& options, bool in_memory = false);

  const Path& path() const { return path_; }
  const std::string& name() const { return path_.native(); }
  const Blob& file() const { return file_; }
  const Limits& limits() const { return options_.limits; }
  const ImportOptions& options() const { return options_; }
  bool in_memory() const { return in_memory_; }

  /// Goes on with what a converter has made of the file.
  void replace_file(Blob converted) { file_ = std::move(converted); }

  /// Throws "<file>: <message>".
  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw Error("{}: {}", name(), fmt::format(format, std::forward<Args>(args)...));
  }

  /// Notes a repair, once however often it is met.
  void repair(std::string kind, std::string detail);

  /// Finds a file that the asset names, relative to `folder` (by default the asset's own), as
  /// `FileFinder` does. Returns nothing if there is no such file. Throws for a URL, and for a file
  /// that exists but lies, after following links, outside the readable folders.
  std::optional<Path> find(std::string_view name, const Path& folder = {});

  /// Reads a file that `find` gave, and notes it as a dependency.
  Blob read(const Path& file);

  /// Notes that the asset names a texture, so that no output replaces it.
  void mention(std::string_view name, const Path& folder = {});

  /// The index in `asset.images` of a texture file, added once for each file. A missing one is
  /// noted as a repair, and gives TextureMap::none.
  int add_image_file(std::string_view name, const Path& folder = {});

  /// Adds a mesh, placed once as it is.
  void add_part(Mesh mesh);

  Asset asset;

 private:
  Reference refer_to(std::string_view name, const Path& folder, bool is_texture) const;
  std::vector<Path> look_for(const Reference& reference, std::string_view name);
  void require_readable(const Path& file, std::string_view name) const;

  Path path_;
  Blob file_;
  const ImportOptions& options_;
  bool in_memory_;
  Path folder_;
  FileFinder finder_;
  std::map<Path, int> image_files_;
  std::set<std::pair<std::string, std::string>> repairs_;
  std::map<Reference, std::vector<Path>> found_;
  std::set<Path> dependencies_;
};

}  // namespace shadecast
