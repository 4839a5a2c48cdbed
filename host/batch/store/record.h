#pragma once

#include <span>

#include "asset/asset.h"
#include "asset/counts.h"
#include "import/common/model_names.h"
#include "scene/read/json_field.h"

namespace shadecast {

/// Of asset.json. `upgrade_record` reads the earlier ones.
inline constexpr int batch_format_version = 2;

/// Which way of drawing made an asset's files. Raise it in each release that reads, places, lights
/// or labels any asset differently under the same options, so that no folder mixes the two.
inline constexpr int drawing_revision = 5;

struct StoredFile {
  std::string name;  ///< Below the asset's folder.
  std::uint64_t bytes = 0;
};

/// What later runs and the report need from asset.json, which marks an asset finished. Its paths
/// are those that `InputPlaces` gives.
struct Record {
  std::string name;
  int revision = drawing_revision;
  Stamp source;
  std::vector<std::string> source_places;
  std::vector<Stamp> dependencies;
  std::vector<Lookup> lookups;
  /// The first is that of its options. An upgraded record may have another that they could mean.
  std::vector<std::string> options_ids;
  std::optional<std::string> template_id;  ///< As `Recipe` has it, if that is known.
  std::uint64_t triangles = 0;
  std::uint64_t spheres = 0;
  std::uint64_t views = 0;            ///< Colour images, over all variants of a sweep.
  std::optional<AssetCounts> counts;  ///< Earlier releases did not record these.
  std::string cover;                  ///< The picture that shows the asset best, if that is known.
  bool shows_environment = false;  ///< Behind the asset, so the pictures do not tell its coverage.
  std::vector<Repair> repairs;
  std::vector<StoredFile> files;

  /// `details` are "options", and the members that only users read.
  std::string json(const nlohmann::ordered_json& details) const;
};

/// A hash of the options' values, whatever their order and spacing in a file.
std::string options_id_of(const nlohmann::json& options);

/// A file that we would replace is not ours.
class ForeignFile : public Error {
 public:
  explicit ForeignFile(const Path& path)
      : Error("{}: shadecast did not write this file; move it, or use another output folder",
              path.string()) {}
};

/// Empty if the text is damaged. Throws if it is another program's, or a later release's.
std::optional<Record> parse_record(std::string_view text, const Path& path);

}  // namespace shadecast
