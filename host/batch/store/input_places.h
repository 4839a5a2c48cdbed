#pragma once

#include "batch/store/record.h"

namespace shadecast {

/// A folder that the options name, and the word that stands for it in a record.
struct NamedFolder {
  std::string name;
  Path path;
};

/// Translates between an asset's files and the paths in its record. Those name no folder above the
/// inputs, so they give nothing away, and they hold after a project has moved. A path is relative
/// to the source's folder, or starts with a named folder, as "<environment>/dusk.hdr" does.
class InputPlaces {
 public:
  /// `output` is the batch's folder. The spans must outlive this.
  InputPlaces(const Path& source, const Path& output, std::span<const NamedFolder> folders,
              std::span<const Path> readable_folders);

  /// Notes where the source lies, as hashes of its absolute path and of the way to it from the
  /// output. Either one tells an edited source from another file of the same name.
  void note_source(Record& record) const;
  void note(Stamp dependency, Record& record) const;
  void note(Lookup lookup, Record& record) const;

  /// Whether the source lies where it lay.
  bool has_same_source(const Record& record) const;
  /// Whether the source and the files beside it have the contents that they had, wherever they lie.
  bool is_same_asset(Record record) const;
  /// Whether the source and all that it needed have the contents that they had.
  bool is_unchanged(const Record& record) const;

 private:
  /// Empty for a place from which the asset may not read.
  std::optional<Path> stored(const Path& path) const;
  Path actual(const Path& stored) const;

  Path source_, home_;
  std::vector<std::string> places_;
  std::span<const NamedFolder> folders_;
  std::span<const Path> readable_folders_;
};

}  // namespace shadecast
