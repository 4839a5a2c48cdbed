#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "scene/description.h"

// The built-in templates that the key "look" names. Their lights suit a subject at the origin whose
// longest side is 1, and are moved and scaled to the one at hand.

namespace shadecast {

struct LookRow {
  std::string_view name;
  std::string_view scene_keys;
  LightDescription (*random_light)(Random&) = nullptr;
  std::optional<glm::vec3> bare_color;
};

LightDescription zero123_area_light(Random& random);

/// The first is the default. The pipelines' lamps are converted as docs/lighting.md says.
inline constexpr LookRow looks[] = {{"preview", "{}"},
                                    {"studio", R"({
      "integrator": "baked", "bounces": 3, "image": {"tone_map": "neutral"},
      "environment": {"color": [1, 1, 1], "intensity": 0.2},
      "lights": [
        {"type": "area", "position": [-1.2, 2.6, 2.4], "look_at": [0, 0, 0], "size": 2.2,
         "intensity": 5.6, "color": [1, 0.98, 0.95]},
        {"type": "area", "position": [3.2, 0.8, 0.6], "look_at": [0, 0, 0], "size": 2.4,
         "intensity": 1.1, "color": [0.96, 0.98, 1]},
        {"type": "area", "position": [-1, 2, -3], "look_at": [0, 0, 0], "size": 2.2,
         "intensity": 2.6}]})"},
                                    {"trellis", R"({
      "integrator": "baked", "bounces": 1, "backfaces": "draw", "tangents": "computed",
      "image": {"tone_map": "filmic"},
      "environment": {"color": [0.25, 0.25, 0.25]},
      "lights": [
        {"type": "point", "position": [4, 6, -1], "falloff": "inverse-square", "intensity": 25.33,
         "radius": 0.25},
        {"type": "area", "position": [0, 10, 0], "look_at": [0, 0, 0], "size": 25,
         "intensity": 4}]})"},
                                    {"zero123", R"({
      "integrator": "baked", "bounces": 1, "backfaces": "draw", "tangents": "computed",
      "image": {"tone_map": "filmic", "filter": "point"},
      "environment": {"color": [0.25, 0.25, 0.25]},
      "lights": [
        {"type": "point", "position": [4.076, 5.904, -1.005], "falloff": "inverse-square",
         "intensity": 25.33, "radius": 0.1}]})",
                                     zero123_area_light},
                                    {"cad", R"({
      "ambient": [0.3, 0.3, 0.3],
      "lights": [
        {"type": "directional", "follow_camera": true, "to_light": [-0.3, 0.8, 0.52],
         "color": [0.88, 0.86, 0.81]},
        {"type": "directional", "follow_camera": true, "to_light": [0.9, -0.1, 0.42],
         "color": [0.36, 0.46, 0.6], "shadows": false},
        {"type": "directional", "follow_camera": true, "to_light": [-0.8, -0.45, 0.4],
         "color": [0.5, 0.42, 0.32], "shadows": false}]})"},
                                    {"thumbnail", R"({
      "image": {"samples": 9}, "ambient": [0.56, 0.56, 0.56],
      "ambient_occlusion": {"samples": 8},
      "lights": [
        {"type": "directional", "follow_camera": true, "to_light": [-0.4, 0.75, 0.53],
         "color": [0.86, 0.85, 0.81]},
        {"type": "directional", "follow_camera": true, "to_light": [0.9, 0.1, 0.42],
         "color": [0.36, 0.39, 0.44], "shadows": false}]})",
                                     nullptr, glm::vec3(0.42f, 0.62f, 0.82f)}};

/// Gives the lights of "cad" to a lone asset without materials or colours, unless the scene says
/// anything of light or shading itself. The objects have their assets.
void light_bare_asset(SceneDescription& scene);

/// Reads a document over the keys of its look. Its own lights or panorama replace the look's lamps.
SceneDescription read_scene_in_look(const nlohmann::json& document, const Path& path,
                                    bool has_subject);

}  // namespace shadecast
