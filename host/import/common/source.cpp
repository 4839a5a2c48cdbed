#include "import/common/source.h"

#include <algorithm>
#include <climits>

#include "import/common/words.h"

namespace shadecast {
namespace {

std::vector<Path> with_folder(std::vector<Path> folders, const Path& own) {
  folders.push_back(own);
  return folders;
}

bool has_drive_letter(std::string_view name) { return name.size() >= 2 && name[1] == ':'; }

bool is_url(std::string_view name) {
  const std::size_t colon = name.find("://");
  return colon != std::string_view::npos && !has_drive_letter(name) && name.find('/') > colon;
}

/// With forward slashes. COLLADA exporters spell local paths as "file://", which names no server.
std::string as_path(std::string_view reference) {
  std::string name(reference);
  std::replace(name.begin(), name.end(), '\\', '/');
  if (is_keyword(name.substr(0, 7), "file://")) name.erase(0, 7);
  return name;
}

}  // namespace

Source::Source(Path path, Blob file, const ImportOptions& options)
    : path_(std::move(path)),
      file_(std::move(file)),
      options_(options),
      folder_(path_.has_parent_path() ? path_.parent_path() : "."),
      finder_(with_folder(options.readable_folders, folder_)) {}

void Source::repair(std::string kind, std::string detail) {
  if (!repairs_.emplace(kind, detail).second) return;
  asset.repairs.push_back({std::move(kind), std::move(detail)});
}

std::optional<Path> Source::find(std::string_view reference, const Path& folder) {
  const std::string spelling = as_path(reference);
  if (is_url(spelling)) {
    fail(
        "refers to the URL {}, and URLs are never fetched; save that file beside the asset and "
        "refer to it by name",
        reference);
  }
  if (spelling.empty() || spelling.size() >= PATH_MAX || contains(spelling, {"\0", 1})) return {};

  const Path name = spelling;
  const Path& base = folder.empty() ? folder_ : folder;
  std::optional<Path> found = finder_.match(base, name);
  // Some exporters write paths in a material library relative to the asset.
  if (!found && base != folder_ && finder_.match(folder_, name)) return find(reference);
  // A copy that came with the asset is preferred to whatever is at an absolute path here.
  if (!found || (name.is_absolute() && !finder_.is_readable(*found))) {
    if (auto copy = match_tail(name, base)) found = std::move(copy);
  }
  const Path literal = (base / name).lexically_normal();
  if (!found) {
    depend_on(literal);
    depend_on((folder_ / name).lexically_normal());
    return {};
  }
  if (found->lexically_normal() != literal) {
    repair("mended path",
           fmt::format("{} is {}", reference, found->lexically_proximate(folder_).string()));
  }
  return accept(*found, reference);
}

int Source::add_image_file(std::string_view reference, const Path& folder) {
  const std::optional<Path> file = find(reference, folder);
  if (!file) {
    repair("missing texture", std::string(reference));
    return TextureMap::none;
  }
  const auto [known, is_new] = image_files_.try_emplace(std::filesystem::canonical(*file),
                                                        static_cast<int>(asset.images.size()));
  if (is_new) asset.images.push_back({file->string(), read_file(*file)});
  return known->second;
}

void Source::add_part(Mesh mesh) {
  limits().parts.require(asset.instances.size() + 1, name());
  asset.instances.push_back({asset.meshes.size()});
  asset.meshes.push_back(std::move(mesh));
}

/// For "C:/work/maps/a.png", tries "work/maps/a.png", "maps/a.png" and "a.png".
std::optional<Path> Source::match_tail(const Path& name, const Path& folder) {
  constexpr std::size_t deepest = 8;  // Bounds the work on a path of thousands of components.
  std::vector<Path> tails;
  for (auto component = name.end(); component != name.begin() && tails.size() < deepest;) {
    --component;
    if (*component == ".." || component->is_absolute()) break;
    tails.push_back(tails.empty() ? *component : *component / tails.back());
  }
  for (auto tail = tails.rbegin(); tail != tails.rend(); ++tail) {
    for (const Path& base : {folder, folder_}) {
      if (auto found = finder_.match(base, *tail)) return found;
    }
  }
  // The file may yet be put in any of these places.
  for (const Path& tail : tails) {
    for (const Path& base : {folder, folder_}) depend_on((base / tail).lexically_normal());
  }
  return {};
}

Path Source::accept(const Path& file, std::string_view reference) {
  if (!std::filesystem::is_regular_file(file)) {
    fail("refers to {}, which is a device, pipe or socket; only regular files are read", reference);
  }
  if (!finder_.is_readable(file)) {
    const Path real = std::filesystem::canonical(file);
    fail(
        "refers to {}, which is outside the asset's folder; if you trust the asset, add "
        "--allow-read {}",
        reference, real.parent_path().string());
  }
  depend_on(file);
  return file;
}

void Source::depend_on(const Path& file) {
  if (dependencies_.insert(file).second) asset.dependencies.push_back(file);
}

}  // namespace shadecast
