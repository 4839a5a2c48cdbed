#include "import/common/file_finder.h"

#include <algorithm>
#include <set>

#include "import/common/texture_folders.h"
#include "import/common/texture_owner.h"
#include "import/common/words.h"

namespace shadecast {

namespace {

namespace fs = std::filesystem;

/// Packs ship these where the model names the artist's own file.
constexpr const char* texture_extensions[] = {".png", ".jpg",  ".jpeg", ".webp", ".tga", ".bmp",
                                              ".tif", ".tiff", ".dds",  ".exr",  ".gif", ".psd"};

bool lies_in(const Path& real, const Path& root) {
  return !root.empty() &&
         std::mismatch(root.begin(), root.end(), real.begin(), real.end()).first == root.end();
}

}  // namespace

FileFinder::FileFinder(std::span<const Path> readable_folders) {
  for (const Path& folder : readable_folders) {
    std::error_code error;
    Path real = fs::canonical(folder, error);
    if (!error) readable_folders_.push_back(std::move(real));
  }
}

std::vector<Path> FileFinder::candidates(const Reference& reference) {
  const Path name = reference.name;
  // Some exporters write paths in a material library relative to the asset.
  std::optional<Path> found = match(reference.folder, name);
  if (!found) found = match(reference.home, name);
  // A copy that came with the asset is preferred to whatever is at an absolute path here.
  if (!found || (name.is_absolute() && !is_readable(*found, reference.home))) {
    if (auto copy = match_tail(reference)) found = std::move(copy);
  }
  if (found) return {*found};
  if (!reference.is_texture || !name.has_filename()) return {};

  std::vector<std::string> renamed;
  for (const char* extension : texture_extensions)
    renamed.push_back(name.stem().native() + extension);
  std::vector<std::vector<Path>> places = texture_folders(reference.home);
  places.insert(places.begin(),
                {{reference.folder / name.parent_path()}, {reference.folder, reference.home}});
  for (const std::vector<std::string>& names : {{name.filename().native()}, renamed}) {
    for (const std::vector<Path>& folders : places) {
      if (std::vector<Path> files = search(reference, names, folders); !files.empty()) return files;
    }
  }
  return {};
}

/// For "C:/work/maps/a.png", tries "work/maps/a.png", "maps/a.png" and "a.png".
std::optional<Path> FileFinder::match_tail(const Reference& reference) {
  constexpr std::size_t deepest = 8;  // Bounds the work on a path of thousands of components.
  const Path name = reference.name;
  std::vector<Path> tails;
  for (auto component = name.end(); component != name.begin() && tails.size() < deepest;) {
    --component;
    if (*component == ".." || component->is_absolute()) break;
    tails.push_back(tails.empty() ? *component : *component / tails.back());
  }
  for (auto tail = tails.rbegin(); tail != tails.rend(); ++tail) {
    for (const Path& base : {reference.folder, reference.home}) {
      std::optional<Path> found = match(base, *tail);
      if (found && !(reference.is_texture && may_be_anothers(*found, reference))) return found;
    }
  }
  return {};
}

/// Of several files, those win whose folder has the name that the reference gives it.
std::vector<Path> FileFinder::search(const Reference& texture, std::span<const std::string> names,
                                     std::span<const Path> folders) {
  const std::string parent = lower_case(Path(texture.name).parent_path().filename().native());
  std::vector<Path> found, preferred;
  std::set<Path> seen;
  for (const Path& folder : folders) {
    if (!is_readable(folder, texture.home)) continue;
    for (const std::string& name : names) {
      const std::optional<Path> file = match(folder, name);
      std::error_code ignored;
      if (!file || !is_readable(*file, texture.home) || may_be_anothers(*file, texture) ||
          !seen.insert(fs::canonical(*file, ignored)).second) {
        continue;
      }
      found.push_back(*file);
      if (!parent.empty() && lower_case(folder.filename().native()) == parent)
        preferred.push_back(*file);
    }
  }
  return preferred.empty() ? found : preferred;
}

/// The nearest first: below the asset, beside its folder as in model stores' downloads, and beside
/// that one's as in simulators' packages.
const std::vector<std::vector<Path>>& FileFinder::texture_folders(const Path& home) {
  const auto [known, is_new] = texture_folders_.try_emplace(home);
  Path top = home;
  for (int level = 0; is_new && level < 3 && is_readable(top, home); ++level, top /= "..") {
    known->second.push_back(texture_folders_below(top, level == 2));
  }
  return known->second;
}

std::optional<Path> FileFinder::match(const Path& folder, const Path& name) {
  std::error_code ignored;
  Path found = folder;
  for (const Path& component : name) {
    if (component == ".") continue;
    if (fs::exists(found / component, ignored)) {
      found /= component;
      continue;
    }
    const Listing& names = listing(found);
    const auto entry = names.find(lower_case(component.native()));
    if (entry == names.end()) return std::nullopt;
    found /= entry->second;
  }
  const auto status = fs::status(found, ignored);
  if (!exists(status) || is_directory(status)) return std::nullopt;
  return found;
}

bool FileFinder::is_readable(const Path& path, const Path& home) const {
  std::error_code error;
  const Path real = fs::canonical(path, error);
  if (error) return false;
  return lies_in(real, fs::canonical(home, error)) ||
         std::ranges::any_of(readable_folders_, [&](auto& root) { return lies_in(real, root); });
}

const FileFinder::Listing& FileFinder::listing(const Path& folder) {
  std::error_code error;
  const auto [known, is_new] = listings_.try_emplace(fs::canonical(folder, error));
  if (!is_new || error) return known->second;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    // Of names that differ only in case the least wins, whatever order the folder lists them in.
    std::string& chosen = known->second[lower_case(name)];
    if (chosen.empty() || name < chosen) chosen = name;
  }
  return known->second;
}

}  // namespace shadecast
