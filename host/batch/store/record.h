#pragma once

#include "asset/asset.h"
#include "batch/store/stamp.h"

namespace shadecast {

inline constexpr const char* record_name = "asset.json";
inline constexpr int batch_format_version = 1;

struct StoredFile {
  std::string name;  ///< Below the asset's folder.
  std::uint64_t bytes = 0;
};

/// What later runs and the report need from asset.json, which marks an asset finished.
struct Record {
  std::string name;
  Stamp source;
  std::vector<Stamp> dependencies;
  std::string options_id;
  std::uint64_t triangles = 0;
  std::uint64_t spheres = 0;
  std::uint64_t views = 0;  ///< Colour images, over all variants of a sweep.
  std::vector<Repair> repairs;
  std::vector<StoredFile> files;
  std::string preset;  ///< These two are read from the options, and may be empty.
  std::string look;

  /// `details` are "options", and the members that only users read.
  std::string json(const nlohmann::ordered_json& details) const;

  /// Notes a file that `source_file` needed, by a path that survives moving both.
  void depend_on(const Path& file, const Path& source_file);
  /// Whether this file and all that it needed are as they were.
  bool is_of(const Path& source_file) const;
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
