#pragma once

#include <span>

#include "asset/asset.h"
#include "import/common/model_names.h"
#include "scene/read/json_field.h"

namespace shadecast {

inline constexpr int batch_format_version = 1;

struct StoredFile {
  std::string name;  ///< Below the asset's folder.
  std::uint64_t bytes = 0;
};

/// What later runs and the report need from asset.json, which marks an asset finished.
struct Record {
  std::string name;
  Stamp source;  ///< Its path is absolute. The others are that, or relative to its folder.
  std::vector<Stamp> dependencies;
  std::vector<Lookup> lookups;
  std::string options_id;
  std::string template_id;  ///< Of `Recipe::template_files`. Release 0.1 has none.
  std::uint64_t triangles = 0;
  std::uint64_t spheres = 0;
  std::uint64_t views = 0;  ///< Colour images, over all variants of a sweep.
  std::vector<Repair> repairs;
  std::vector<StoredFile> files;
  std::string preset;  ///< These two are read from the options, and may be empty.
  std::string look;
  bool took_cad_look = false;  ///< Without being asked to.

  /// `details` are "options", and the members that only users read.
  std::string json(const nlohmann::ordered_json& details) const;

  /// Notes what `source_file` needed, by paths that survive moving both.
  void depend_on(Stamp file, const Path& source_file);
  void depend_on(Lookup lookup, const Path& source_file);
  /// Whether this file and all that it needed are as they were.
  bool is_of(const Path& source_file, std::span<const Path> readable_folders) const;
  /// Whether it was drawn with another file of this name, wherever that lay.
  bool has_rival_of(const Stamp& file) const;
};

/// A hash of the options' values, whatever their order and spacing in this JSON.
std::string options_id_of(std::string_view options_json);

/// A file that we would replace is not ours.
class ForeignFile : public Error {
 public:
  explicit ForeignFile(const Path& path)
      : Error("{}: shadecast did not write this file; move it, or use another output folder",
              path.string()) {}
};

/// Empty if the text is damaged. Throws if it is another program's, or a later release's.
std::optional<Record> parse_record(std::string_view text, const Path& path);

/// Whether the name is relative and has no "..", so that it cannot lead out of a folder.
bool stays_below(const Path& name);

}  // namespace shadecast
