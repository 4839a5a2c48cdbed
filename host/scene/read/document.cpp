#include "scene/read/document.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "scene/read/json_field.h"
#include "scene/read/looks.h"

namespace shadecast {
namespace {

using Json = nlohmann::json;

/// Keys that say one thing in two ways. Overriding one drops the other.
constexpr std::pair<std::string_view, std::string_view> alternatives[] = {
    {"gloss", "shininess"},  {"shininess", "gloss"}, {"fov", "ortho_height"},
    {"ortho_height", "fov"}, {"model", "shader"},    {"shader", "model"}};

Json& step_into(Json& parent, const std::string& step, std::string_view key) {
  std::size_t index = 0;
  const char* end = step.data() + step.size();
  const auto parsed = std::from_chars(step.data(), end, index);
  const bool is_index = parsed.ec == std::errc() && parsed.ptr == end;
  if (parent.is_array()) {
    if (is_index && index < parent.size()) return parent[index];
    throw Error("cannot set {}: the list has {} entries, numbered from 0", key, parent.size());
  }
  if (parent.is_object()) return parent[step];
  if (is_index) throw Error("cannot set {}: the scene has no such list; set all of it", key);
  // "ground": true becomes an object when one of its keys is set, and so does a texture's name.
  parent = parent.is_string() ? Json{{"file", parent}} : Json::object();
  return parent[step];
}

void collect_file_names(const Json& json, const Path& folder, std::vector<std::string>& files) {
  if (json.is_string()) {
    std::string name = json;
    std::ranges::replace(name, '\\', '/');
    if (Path(name).has_extension()) files.push_back(folder / name);
  } else if (json.is_structured()) {
    for (const Json& member : json) collect_file_names(member, folder, files);
  }
}

}  // namespace

std::vector<std::string> split_key(std::string_view key) {
  std::vector<std::string> steps(1);
  for (const char c : key) {
    if (c == '.' || c == '[') {
      steps.emplace_back();
    } else if (c != ']') {
      steps.back() += c;
    }
  }
  return steps;
}

bool is_scene_name(const Path& path) {
  const std::string extension = lower_extension(path);
  return extension == ".json" || extension == ".jsonc";
}

SceneDocument::SceneDocument(Json json, Path path, const Limits& limits)
    : json_(std::make_shared<const Json>(std::move(json))),
      original_(json_),
      path_(std::move(path)),
      limits_(limits) {
  if (!json_->is_object()) {
    throw Error("{}: a scene is an object, such as {{\"objects\": [...]}}", path_.string());
  }
}

SceneDocument SceneDocument::from_file(const Path& path, const Limits& limits) {
  return from_text(read_file(path).bytes, path, limits);
}

SceneDocument SceneDocument::from_text(std::string_view text, const Path& path,
                                       const Limits& limits) {
  return {parse_json(text, path.native(), limits.nesting), path, limits};
}

SceneDocument SceneDocument::for_assets(const std::optional<Path>& scene_template,
                                        const Limits& limits) {
  SceneDocument document = scene_template ? from_file(*scene_template, limits)
                                          : SceneDocument(Json::object(), "options", limits);
  Json objects = document.json_->value("objects", Json::array());
  if (objects.is_array() &&
      (objects.empty() || objects[0].contains("file") || objects[0].contains("sphere"))) {
    objects.insert(objects.begin(), Json::object());
  }
  document.assign("objects", std::move(objects));
  document.has_subject_ = true;
  return document;
}

void SceneDocument::set(std::string_view key, std::string_view value) {
  if (Json::accept(value) || value.find_first_of("[{\"") == 0) {
    assign(key, parse_json(value, key, limits_.nesting));
  } else {
    set_text(key, value);
  }
}

void SceneDocument::set_text(std::string_view key, std::string_view text) { assign(key, text); }

bool SceneDocument::has(const std::string& key) const { return json_->contains(key); }

void SceneDocument::turn_on(const std::string& key) {
  if (!json_->value(key, Json()).is_object()) assign(key, true);
}

void SceneDocument::assign(std::string_view key, Json value) {
  const std::vector<std::string> steps = split_key(key);
  limits_.nesting.require(steps.size(), "a key");
  Json root = *json_;
  if (steps.size() > 2 && steps[0] == "materials" &&
      !(root.contains("materials") && root["materials"].contains(steps[1]))) {
    added_materials_.insert(steps[1]);
  }
  Json* parent = &root;
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) parent = &step_into(*parent, steps[i], key);
  Json& target = step_into(*parent, steps.back(), key);
  target = std::move(value);
  if (parent->is_object()) {
    if (target.is_null()) {
      parent->erase(steps.back());
    } else {
      const bool is_sky = steps.size() == 2 && steps[0] == "environment";
      if (is_sky && steps[1] == "file") parent->erase("color");
      if (is_sky && steps[1] == "color") parent->erase("file");
      for (const auto& [given, other] : alternatives) {
        if (steps.back() == given) parent->erase(std::string(other));
      }
    }
  }
  json_ = std::make_shared<const Json>(std::move(root));
}

SceneDescription SceneDocument::describe() const {
  SceneDescription scene = read_scene_in_look(*json_, path_, has_subject_);
  scene.name = path_.string();
  collect_file_names(*original_, path_.parent_path(), scene.mentioned_files);
  limits_.image_pixels.require(static_cast<double>(scene.image.width) * scene.image.height,
                               scene.name + ": image");
  // An override of a misspelt material would otherwise change nothing, silently.
  for (const std::string& added : added_materials_) {
    if (!scene.materials.contains(added) ||
        std::any_of(scene.objects.begin(), scene.objects.end(),
                    [&](const ObjectDescription& object) { return object.material == added; })) {
      continue;
    }
    std::vector<std::string_view> known;
    for (const auto& [name, material] : scene.materials) {
      if (!added_materials_.contains(name)) known.push_back(name);
    }
    throw Error("{}: no object has the material \"{}\" that an option sets; {}", scene.name, added,
                suggest(added, known));
  }
  return scene;
}

std::string SceneDocument::text() const {
  return json_->dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace shadecast
