#include "shaderlab/project/unity_project.h"

#include <algorithm>
#include <fstream>

#include "io/error.h"
#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {
namespace {

constexpr std::size_t max_project_files = 2'000'000;

bool has_meta(Path path) {
  std::error_code ignored;
  return exists(path += ".meta", ignored);
}

/// It is on the second line, so only the start is read of what may be a large file.
std::string guid_in(const Path& meta) {
  std::string start(256, '\0');
  std::ifstream(meta, std::ios::binary).read(start.data(), std::ssize(start));
  constexpr std::string_view key = "guid: ";
  const std::size_t at = start.find(key);
  return at == std::string::npos ? "" : lower(start.substr(at + key.size(), 32));
}

std::string shader_name_in(const Path& file) {
  try {
    const std::string source = read_source(file);
    const std::vector<Token> tokens = tokenize(std::string_view(source).substr(0, 1 << 16));
    if (tokens.size() < 2 || tokens[1].kind != Token::Kind::string) return "";
    return std::string(tokens[1].text.substr(1, tokens[1].text.size() - 2));
  } catch (const Error&) {
    return "";  // A broken shader that nobody names is no concern.
  }
}

}  // namespace

UnityProject::UnityProject(const Path& member)
    : root_(weakly_canonical(absolute(member).parent_path())) {
  for (Path folder = root_; folder.has_relative_path(); folder = folder.parent_path()) {
    if ((folder.filename() != "Assets" && folder.filename() != "Packages") || has_meta(folder)) {
      continue;
    }
    root_ = folder.parent_path();
    folders_ = {root_ / "Assets", root_ / "Packages", root_ / "Library/PackageCache"};
    return;
  }
  while (root_.has_relative_path() && has_meta(root_)) root_ = root_.parent_path();
  folders_ = {root_};
}

bool UnityProject::is_gamma() const {
  return holds(settings()) &&
         read_file(settings()).bytes.find(" m_ActiveColorSpace: 0") != std::string_view::npos;
}

bool UnityProject::lacks_urp() const {
  const Path packages = root_ / "Packages/manifest.json";
  return holds(packages) &&
         read_file(packages).bytes.find("render-pipelines.universal") == std::string_view::npos;
}

bool UnityProject::holds(const Path& file) const {
  std::error_code failed;
  const Path real = canonical(file, failed);
  return !failed && is_regular_file(real, failed) &&
         std::ranges::mismatch(root_, real).in1 == root_.end();
}

UnityProject::Index UnityProject::index(std::string_view extension,
                                        std::string (*key_of)(const Path&)) const {
  namespace fs = std::filesystem;
  Index found;
  std::size_t seen = 0;
  for (const Path& folder : folders_) {
    std::error_code failed;
    for (fs::recursive_directory_iterator entry(
             folder, fs::directory_options::skip_permission_denied, failed);
         !failed && entry != fs::recursive_directory_iterator(); entry.increment(failed)) {
      if (++seen > max_project_files) {
        throw Error("{}: there are more than {} files to search; use a Unity project's folder",
                    root_.string(), max_project_files);
      }
      const Path& file = entry->path();
      // Unity passes over these too.
      const std::string name = file.filename();
      if (name.starts_with('.') || name.ends_with('~')) entry.disable_recursion_pending();
      if (lower_extension(file) != extension || !holds(file)) continue;
      // Of two copies, the same one wins in whatever order they are listed.
      Path& known = found[key_of(file)];
      if (known.empty() || file < known) known = file;
    }
  }
  found.erase("");
  return found;
}

std::optional<Path> UnityProject::file_with_guid(const std::string& guid) {
  if (!metas_) metas_ = index(".meta", guid_in);
  const auto meta = metas_->find(lower(guid));
  if (meta == metas_->end()) return std::nullopt;
  const Path file = Path(meta->second).replace_extension();
  return holds(file) ? std::optional(file) : std::nullopt;
}

std::optional<Path> UnityProject::shader_named(const std::string& name) {
  if (!shaders_) shaders_ = index(".shader", shader_name_in);
  const auto found = shaders_->find(name);
  return found != shaders_->end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace shadecast::shaderlab
