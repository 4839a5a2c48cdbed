#pragma once

#include <map>
#include <optional>
#include <vector>

#include "io/files.h"

namespace shadecast::shaderlab {

/// The files around a shader or a material. It gives none that lies outside, even through a link.
///
/// Inside an Assets or Packages folder those are the whole Unity project's. Elsewhere they are the
/// file's own folder, and those above it for as long as each has a .meta beside it.
class UnityProject {
 public:
  explicit UnityProject(const Path& member);

  /// For messages. It ends with a slash.
  Path root() const { return root_ / ""; }

  bool has_assets_folder() const { return folders_.size() > 1; }

  /// The project's settings, which need not exist.
  Path settings() const { return root_ / "ProjectSettings/ProjectSettings.asset"; }
  /// Whether those choose the Gamma colour space.
  bool is_gamma() const;
  /// Whether it has a list of packages, and URP is not among them.
  bool lacks_urp() const;

  /// The file whose .meta has this GUID.
  std::optional<Path> file_with_guid(const std::string& guid);
  /// The shader that starts with `Shader "name"`.
  std::optional<Path> shader_named(const std::string& name);

 private:
  using Index = std::map<std::string, Path>;

  /// Of the files with an extension, by what `key_of` finds in each.
  Index index(std::string_view extension, std::string (*key_of)(const Path&)) const;
  bool holds(const Path& file) const;

  Path root_;
  std::vector<Path> folders_;
  std::optional<Index> metas_, shaders_;
};

}  // namespace shadecast::shaderlab
