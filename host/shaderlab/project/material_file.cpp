#include "shaderlab/project/material_file.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "io/error.h"
#include "shaderlab/parse/tokens.h"
#include "shaderlab/project/unity_yaml.h"

namespace shadecast::shaderlab {
namespace {

constexpr std::size_t max_parents = 16;

/// A file may hold other objects too, whose tags a YAML library takes only in the first.
YamlNode material_in(const Path& path) {
  const Blob file = read_yaml_text(path);
  std::string_view text = file.bytes;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Error("{}: this is UTF-16 text; save it as UTF-8", path.string());
  }
  if (text.find('\0') != std::string_view::npos) {
    throw Error("{}: this material is binary; in Unity, set Asset Serialization to Force Text",
                path.string());
  }
  const std::size_t start = text.starts_with("Material:") ? 0 : text.find("\nMaterial:");
  if (start == std::string_view::npos) {
    throw Error("{}: this is not a Unity material, which has a line \"Material:\"", path.string());
  }
  const std::size_t line = std::ranges::count(text.substr(0, start), '\n') + 1;
  text.remove_prefix(start);
  return parse_unity_yaml(text.substr(0, text.find("\n---")), path.native(), line)["Material"];
}

/// Empty if the reference is to nothing.
std::string guid_of(const YamlNode& reference, const Path& path) {
  const std::string guid = lower(reference["guid"].text);
  if (!guid.empty() &&
      (guid.size() != 32 || guid.find_first_not_of("0123456789abcdef") != std::string::npos)) {
    throw Error("{}: a GUID has 32 hexadecimal digits, and one here does not", path.string());
  }
  return guid;
}

double number_in(const YamlNode& node, double otherwise, const Path& path) {
  const std::string& text = node.text;
  if (text.empty() && node.children.empty()) return otherwise;
  double value = 0.0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw Error("{}: a saved property has something other than a number", path.string());
  }
  // Unity writes Infinity and NaN.
  constexpr double largest = 3e38;
  return std::isnan(value) ? 0.0 : std::clamp(value, -largest, largest);
}

/// Calls `visit(name, value)`. Until Unity 2017 each entry was {first: {name}, second}.
template <class Visit>
void for_each_saved(const YamlNode& list, Visit visit) {
  for (const YamlNode& entry : list.children) {
    if (!entry["first"].children.empty()) {
      visit(entry["first"]["name"].text, entry["second"]);
    } else if (!entry.key.empty()) {
      visit(entry.key, entry);
    } else {
      for (const YamlNode& named : entry.children) visit(named.key, named);
    }
  }
}

/// What the material has already stays, so that a variant wins over its parent.
void add_values(const YamlNode& saved, const Path& path, MaterialFile& material) {
  for (const char* list : {"m_Ints", "m_Floats"}) {
    for_each_saved(saved[list], [&](const std::string& name, const YamlNode& node) {
      material.numbers.try_emplace(name, number_in(node, 0.0, path));
    });
  }
  for_each_saved(saved["m_Colors"], [&](const std::string& name, const YamlNode& node) {
    const auto part = [&](const char* key) { return number_in(node[key], 0.0, path); };
    material.vectors.try_emplace(name, std::array{part("r"), part("g"), part("b"), part("a")});
  });
  for_each_saved(saved["m_TexEnvs"], [&](const std::string& name, const YamlNode& node) {
    const auto pair = [&](const char* key, double otherwise) {
      return std::array{number_in(node[key]["x"], otherwise, path),
                        number_in(node[key]["y"], otherwise, path)};
    };
    material.mentioned_guids.insert(guid_of(node["m_Texture"], path));
    MaterialFile::Texture texture{guid_of(node["m_Texture"], path),
                                  pair("m_Scale", 1.0),
                                  pair("m_Offset", 0.0),
                                  {},
                                  node["m_Texture"]["fileID"].text};
    if (texture.guid.empty() && !texture.file_id.empty() && texture.file_id != "0")
      texture.holder = path;
    material.textures.try_emplace(name, std::move(texture));
  });
}

void add_switches(const YamlNode& node, MaterialFile& material) {
  std::istringstream words(node["m_ShaderKeywords"].text);
  for (std::string word; words >> word;) material.keywords.insert(word);
  for (const char* list : {"m_ShaderKeywords", "m_ValidKeywords"}) {
    for (const YamlNode& keyword : node[list].children) material.keywords.insert(keyword.text);
  }
  for (const YamlNode& mode : node["disabledShaderPasses"].children) {
    material.disabled_light_modes.insert(lower(mode.text));
  }
}

void find_shader(const YamlNode& reference, MaterialFile& material) {
  const std::string name = material.files[0], guid = guid_of(reference, name);
  if (guid.empty()) throw Error("{}: the material has no shader", name);
  material.stock = stock_shader(is_built_in(guid) ? reference["fileID"].text : guid);
  if (material.stock != nullptr) {
    if (!material.stock->keywords.empty()) material.keywords.emplace(material.stock->keywords);
    return;
  }
  if (is_built_in(guid)) {
    throw Error(
        "{}: of the shaders that are built into Unity, only Standard and Unlit are supported; give "
        "the material one of those, or copy its .shader file into the project",
        name);
  }
  if (guid == "6e4ae4064600d784cac1e41a9e6f2e59" || guid == "c4edd00ff2db5b24391a4fcb1762e459") {
    throw Error(
        "{}: this is a material for HDRP, which is not supported; give it URP's Lit or "
        "Unlit, or the Standard shader",
        name);
  }
  const std::optional<Path> found = material.project.file_with_guid(guid);
  if (!found) {
    throw Error(
        "{}: no file under {} has its shader's GUID, {}; {}. Of URP's own shaders, Lit, Simple Lit "
        "and Unlit need no file",
        name, material.project.root().string(), guid,
        material.project.has_assets_folder()
            ? "copy the shader there with its .meta"
            : "only that was searched, because no folder above the material is called Assets. Put "
              "the material, the shader and their .meta files under one that is");
  }
  material.shader = *found;
  material.files.push_back(Path(*found) += ".meta");
}

}  // namespace

std::array<double, 4> MaterialFile::value_of(const Property& property) const {
  if (property.type == Property::Type::color || property.type == Property::Type::vector) {
    const auto saved = vectors.find(property.name);
    return saved != vectors.end() ? saved->second : property.value;
  }
  const auto saved = numbers.find(property.name);
  if (saved == numbers.end()) return property.value;
  return {saved->second, saved->second, saved->second, saved->second};
}

MaterialFile read_material_file(const Path& path) {
  MaterialFile material{UnityProject(path), {path}};
  YamlNode node = material_in(path);
  add_switches(node, material);
  while (true) {
    const Path file = material.files.back();
    add_values(node["m_SavedProperties"], file, material);
    const std::string guid = guid_of(node["m_Parent"], file);
    if (guid.empty()) break;
    const std::optional<Path> parent = material.project.file_with_guid(guid);
    if (!parent) {
      throw Error("{}: it is a variant of the material with the GUID {}, which is not under {}",
                  file.string(), guid, material.project.root().string());
    }
    if (material.files.size() > max_parents) {
      throw Error("{}: variants are nested more than {} deep", path.string(), max_parents);
    }
    node = material_in(material.files.emplace_back(*parent));
  }
  find_shader(node["m_Shader"], material);
  return material;
}

}  // namespace shadecast::shaderlab
