#include "import/3mf/slicer_project.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "import/3mf/3mf_colors.h"
#include "import/common/words.h"

namespace shadecast::three_mf {
namespace {

std::string_view setting(pugi::xml_node owner, const char* key) {
  return attribute(owner.find_child_by_attribute("metadata", "key", key), "value");
}

/// PrusaSlicer writes lines such as `; filament_colour = #FF8000;""`.
std::vector<std::string> prusa_list(std::string_view settings, std::string_view key) {
  const std::string start = fmt::format("; {} = ", key);
  const std::size_t at = settings.find(start);
  if (at == std::string_view::npos) return {};
  settings.remove_prefix(at + start.size());
  std::istringstream line(std::string(trimmed(settings.substr(0, settings.find('\n')))));
  std::vector<std::string> values;
  for (std::string value; std::getline(line, value, ';');) {
    std::erase(value, '"');
    values.push_back(value);
  }
  return values;
}

std::vector<std::string> filament_colors(Package& package) {
  std::vector<std::string> colors;
  if (const auto bambu = package.unpack("Metadata/project_settings.config")) {
    const nlohmann::json settings = nlohmann::json::parse(*bambu, nullptr, false);
    if (!settings.contains("filament_colour")) return {};
    for (const nlohmann::json& color : settings["filament_colour"])
      colors.push_back(color.is_string() ? color.get<std::string>() : "");
  } else if (const auto prusa = package.unpack("Metadata/Slic3r_PE.config")) {
    // An extruder's colour, where it has one, takes the place of its filament's.
    const std::vector<std::string> of_filaments = prusa_list(*prusa, "filament_colour");
    colors = prusa_list(*prusa, "extruder_colour");
    colors.resize(std::max(colors.size(), of_filaments.size()));
    for (std::size_t i = 0; i < of_filaments.size(); ++i) {
      if (colors[i].empty()) colors[i] = of_filaments[i];
    }
  }
  return colors;
}

}  // namespace

SlicerProject::SlicerProject(Source& source, Package& package)
    : source_(source), colors_(filament_colors(package)) {
  for (const char* name : {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"}) {
    if (!package.has(name)) continue;
    for (const pugi::xml_node object : children(package.xml(name), "object")) {
      objects_.emplace(attribute(object, "id"), object);
      for (std::size_t index = 0; const pugi::xml_node part : children(object, "part")) {
        parts_.emplace(std::pair(attribute(object, "id"), attribute(part, "id")), part);
        parts_in_order_.emplace(std::pair(attribute(object, "id"), index++), part);
      }
    }
  }
}

Volume SlicerProject::part(std::string_view object, std::string_view part, std::size_t index) {
  const auto node_in = [](const auto& nodes, const auto& key) {
    const auto found = nodes.find(key);
    return found != nodes.end() ? found->second : pugi::xml_node();
  };
  const pugi::xml_node in_place = node_in(parts_in_order_, std::pair(object, index));
  return volume(node_in(objects_, object), attribute(in_place, "id") == part
                                               ? in_place
                                               : node_in(parts_, std::pair(object, part)));
}

std::map<std::size_t, Volume> SlicerProject::runs(std::string_view object) {
  std::map<std::size_t, Volume> found;
  if (const auto owner = objects_.find(object); owner != objects_.end()) {
    for (const pugi::xml_node run : children(owner->second, "volume"))
      found[to_count(attribute(run, "firstid")).value_or(0)] = volume(owner->second, run);
  }
  return found;
}

Volume SlicerProject::volume(pugi::xml_node object, pugi::xml_node part) {
  std::string_view type = attribute(part, "subtype");
  if (type.empty()) type = setting(part, "volume_type");
  if (type == "negative_part" || type == "NegativeVolume")
    source_.repair("skipped negative volume", "the hollow that it cuts is not drawn");
  const bool is_solid = type.empty() || type == "normal_part" || type == "ModelPart";
  if (!is_solid || setting(part, "modifier") == "1") return {.is_printed = false};

  // Filaments count from 1. A part's 0 means the object's, and an object's the first.
  std::size_t filament = to_count(setting(part, "extruder")).value_or(0);
  if (filament == 0) filament = to_count(setting(object, "extruder")).value_or(0);
  if (filament == 0 || filament > colors_.size()) filament = 1;
  if (colors_.empty() || colors_[filament - 1].empty()) return {};
  std::vector<SourceMaterial>& materials = source_.asset.materials;
  const auto [known, is_new] = materials_.try_emplace(filament, static_cast<int>(materials.size()));
  if (is_new) {
    const glm::vec3 color = read_color(source_, colors_[filament - 1]);
    materials.push_back(
        {.name = fmt::format("filament {}", filament), .values = {.color = {color, 1.0f}}});
  }
  return {.material = known->second};
}

}  // namespace shadecast::three_mf
