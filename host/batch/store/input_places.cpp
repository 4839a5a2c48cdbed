#include "batch/store/input_places.h"

#include <algorithm>

#include "import/common/file_finder.h"
#include "io/without_folders.h"

namespace shadecast {
namespace {

Path plain(const Path& path) { return absolute(path.empty() ? "." : path).lexically_normal(); }

Path real(const Path& path) {
  std::error_code ignored;
  return weakly_canonical(absolute(path.empty() ? "." : path), ignored);
}

/// Either may have been spelt through a link.
std::optional<Path> path_below(const Path& path, const Path& folder) {
  std::error_code ignored;
  Path relative = plain(path).lexically_relative(plain(folder));
  if (stays_below(relative) &&
      (!exists(path, ignored) || equivalent(folder / relative, path, ignored)))
    return relative;
  relative = real(path).lexically_relative(real(folder));
  return stays_below(relative) ? std::optional(relative) : std::nullopt;
}

std::string tag_of(const NamedFolder& folder) { return '<' + folder.name + '>'; }

bool is_in_named_folder(const Path& stored) { return stored.native().starts_with('<'); }

}  // namespace

InputPlaces::InputPlaces(const Path& source, const Path& output,
                         std::span<const NamedFolder> folders,
                         std::span<const Path> readable_folders)
    : source_(source),
      home_(absolute(source).parent_path()),
      folders_(folders),
      readable_folders_(readable_folders) {
  const Path place = real(home_) / source.filename();
  places_ = {checksum_of(place.native()),
             checksum_of(place.lexically_relative(real(output)).native())};
}

std::optional<Path> InputPlaces::stored(const Path& path) const {
  if (auto below = path_below(path, home_)) return below;
  for (const NamedFolder& folder : folders_) {
    const std::optional<Path> below = path_below(path, folder.path);
    if (!below) continue;
    // Within one tree the way from the source holds whichever of its folders is the next input.
    if (stays_below(real(home_).lexically_relative(real(folder.path))))
      return real(path).lexically_relative(real(home_));
    return tag_of(folder) / *below;
  }
  return std::nullopt;
}

Path InputPlaces::actual(const Path& stored) const {
  for (const NamedFolder& folder : folders_) {
    if (const std::string tag = tag_of(folder); !stored.empty() && *stored.begin() == tag)
      return folder.path / stored.lexically_relative(tag);
  }
  return home_ / stored;
}

void InputPlaces::note_source(Record& record) const {
  record.source_places = places_;
  record.source.path = Path(record.name).replace_filename(source_.filename());
  if (plain(source_).native().ends_with(record.source.path.native())) return;
  // A name from a table says nothing of where its file lies. The inputs' folders come last.
  record.source.path = source_.filename();
  for (const Path& folder : readable_folders_) {
    const Path below = plain(source_).lexically_relative(plain(folder));
    if (stays_below(below)) record.source.path = below;
  }
}

void InputPlaces::note(Stamp dependency, Record& record) const {
  // A missing file's name may be one of Windows', which is relative here. Its lookup covers it.
  const std::optional<Path> path = stored(dependency.path);
  if (!path || (dependency.bytes == Stamp::missing && is_absolute_name(path->native()))) return;
  dependency.path = *path;
  record.dependencies.push_back(std::move(dependency));
}

void InputPlaces::note(Lookup lookup, Record& record) const {
  Reference& reference = lookup.reference;
  const std::optional<Path> folder = stored(reference.folder), home = stored(reference.home);
  if (!folder || !home) return;
  // An absolute name may hold its author's folders. The search for the bare name stands in for it.
  if (is_absolute_name(reference.name) || !stored(reference.folder / reference.name)) {
    reference.name = Path(reference.name).filename();
    reference.is_texture = true;
    const std::vector<Path> files = FileFinder(readable_folders_).candidates(reference);
    lookup.found = files.size() == 1 ? files[0] : "";
  }
  reference.folder = *folder;
  reference.home = *home;
  if (!lookup.found.empty()) lookup.found = stored(lookup.found).value_or("");
  record.lookups.push_back(std::move(lookup));
}

bool InputPlaces::has_same_source(const Record& record) const {
  return std::ranges::find_first_of(record.source_places, places_) != record.source_places.end();
}

bool InputPlaces::is_same_asset(Record record) const {
  record.lookups.clear();
  std::erase_if(record.dependencies,
                [](const Stamp& file) { return is_in_named_folder(file.path); });
  return is_unchanged(record);
}

bool InputPlaces::is_unchanged(const Record& record) const {
  const bool in_same_place = has_same_source(record);
  FileFinder finder(record.dependencies.empty() && record.lookups.empty() ? std::span<const Path>()
                                                                          : readable_folders_);
  const auto is_same = [&](const Stamp& file) {
    const Path path = actual(file.path);
    // An importer would find a missing file in any letter case.
    if (file.bytes == Stamp::missing) return !finder.match(home_, absolute(path));
    // A million assets may share a panorama, which must not be read for each.
    return file.describes(path, in_same_place || is_in_named_folder(file.path));
  };
  const auto ends_alike = [&](Lookup lookup) {
    lookup.reference.folder = actual(lookup.reference.folder);
    lookup.reference.home = actual(lookup.reference.home);
    const std::vector<Path> files = finder.candidates(lookup.reference);
    std::error_code ignored;
    return files.size() == 1 ? equivalent(files[0], actual(lookup.found), ignored)
                             : lookup.found.empty();
  };
  return record.source.describes(source_, in_same_place) &&
         std::ranges::all_of(record.dependencies, is_same) &&
         std::ranges::all_of(record.lookups, ends_alike);
}

}  // namespace shadecast
