#include "import/common/source.h"

#include <algorithm>
#include <climits>

#include "import/common/model_names.h"
#include "import/common/words.h"

namespace shadecast {
namespace {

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

std::string shown(const Path& file, const Path& home) { return file.lexically_proximate(home); }

}  // namespace

Source::Source(Path path, Blob file, const ImportOptions& options, bool in_memory)
    : path_(std::move(path)),
      file_(std::move(file)),
      options_(options),
      in_memory_(in_memory),
      folder_(path_.has_parent_path() ? path_.parent_path() : "."),
      finder_(options.readable_folders) {}

void Source::repair(std::string kind, std::string detail) {
  if (!repairs_.emplace(kind, detail).second) return;
  asset.repairs.push_back({std::move(kind), std::move(detail)});
}

std::optional<Path> Source::find(std::string_view name, const Path& folder) {
  const std::vector<Path> files = look_for(refer_to(name, folder, false), name);
  return files.empty() ? std::nullopt : std::optional(files[0]);
}

Blob Source::read(const Path& file) {
  Stamp stamp;
  Blob content = read_stamped(file, limits().file_bytes, stamp);
  if (dependencies_.insert(file).second) asset.others.dependencies.push_back(std::move(stamp));
  return content;
}

void Source::mention(std::string_view name, const Path& folder) {
  const Reference texture = refer_to(name, folder, true);
  if (texture.name.empty() || texture.name.size() >= PATH_MAX) return;
  asset.others.named_files.push_back(texture.folder / texture.name);
  asset.others.named_files.push_back(texture.home / Path(texture.name).filename());
}

int Source::add_image_file(std::string_view name, const Path& folder) {
  mention(name, folder);
  const std::vector<Path> files = look_for(refer_to(name, folder, true), name);
  if (files.size() != 1) {
    repair("missing texture",
           files.empty() ? std::string(name)
                         : fmt::format("{} may be {} or {}", name, shown(files[0], folder_),
                                       shown(files[1], folder_)));
    return TextureMap::none;
  }
  const auto [known, is_new] = image_files_.try_emplace(std::filesystem::canonical(files[0]),
                                                        static_cast<int>(asset.images.size()));
  if (is_new) asset.images.push_back({files[0].string(), read(files[0])});
  return known->second;
}

void Source::add_part(Mesh mesh) {
  limits().parts.require(asset.instances.size() + 1, name());
  asset.instances.push_back({asset.meshes.size()});
  asset.meshes.push_back(std::move(mesh));
}

Reference Source::refer_to(std::string_view name, const Path& folder, bool is_texture) const {
  return {as_path(name), folder.empty() ? folder_ : folder, folder_, model_stem(path_), is_texture};
}

std::vector<Path> Source::look_for(const Reference& reference, std::string_view name) {
  const std::string& spelling = reference.name;
  if (is_url(spelling)) {
    fail(
        "refers to the URL {}, and URLs are never fetched; save that file beside the asset and "
        "refer to it by name",
        name);
  }
  if (in_memory_) return {};
  if (spelling.empty() || spelling.size() >= PATH_MAX || contains(spelling, {"\0", 1})) return {};
  if (const auto known = found_.find(reference); known != found_.end()) return known->second;

  const std::vector<Path> files = finder_.candidates(reference);
  const Path literal = (reference.folder / spelling).lexically_normal();
  if (files.size() != 1) {
    if (dependencies_.insert(literal).second) asset.others.dependencies.push_back({literal});
    asset.others.lookups.push_back({reference});
  } else {
    require_readable(files[0], name);
    if (files[0].lexically_normal() != literal) {
      repair("mended path", fmt::format("{} is {}", name, shown(files[0], folder_)));
      asset.others.lookups.push_back({reference, files[0]});
    }
  }
  return found_[reference] = files;
}

void Source::require_readable(const Path& file, std::string_view name) const {
  if (!std::filesystem::is_regular_file(file)) {
    fail("refers to {}, which is a device, pipe or socket; only regular files are read", name);
  }
  if (!finder_.is_readable(file, folder_)) {
    fail(
        "refers to {}, which is outside the asset's folder; if you trust the asset, add "
        "--allow-read {}",
        name, std::filesystem::canonical(file).remove_filename().string());
  }
}

}  // namespace shadecast
