#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string_view>

#include "io/limits.h"
#include "scene/description.h"

namespace shadecast {

bool is_scene_name(const Path& path);

/// The steps of a key, of "lights[0].color" and "lights.0.color" alike.
std::vector<std::string> split_key(std::string_view key);

/// A scene's JSON, open to overrides. Copies are independent.
class SceneDocument {
 public:
  static SceneDocument from_file(const Path& path, const Limits& limits);
  /// Paths in the text are relative to the folder of `path`, which need not exist.
  static SceneDocument from_text(std::string_view text, const Path& path, const Limits& limits);

  /// A scene around an asset that is named later: the first object has no file. A template gives
  /// everything else, and may describe that object as its own first, without "file" or "sphere".
  static SceneDocument for_assets(const std::optional<Path>& scene_template, const Limits& limits);

  /// Sets a value such as "materials.red.gloss" or "lights.0.intensity". `value` is JSON, or else
  /// plain text; null removes the key.
  void set(std::string_view key, std::string_view value);
  /// Sets text that must not be taken for JSON, such as a file's name.
  void set_text(std::string_view key, std::string_view text);
  /// Sets a key such as "ground" to true, unless it holds settings already.
  void turn_on(const std::string& key);

  /// Whether it has this key at the top.
  bool has(const std::string& key) const;

  /// Checks every value, and opens the textures.
  SceneDescription describe() const;

  /// Compact JSON with sorted keys.
  std::string text() const;

 private:
  SceneDocument(nlohmann::json json, Path path, const Limits& limits);
  void assign(std::string_view key, nlohmann::json value);

  std::shared_ptr<const nlohmann::json> json_;
  std::shared_ptr<const nlohmann::json> original_;  ///< Before any override.
  Path path_;
  Limits limits_;
  bool has_subject_ = false;
  std::set<std::string> added_materials_;
};

}  // namespace shadecast
