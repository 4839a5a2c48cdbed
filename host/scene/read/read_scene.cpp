#include "scene/read/read_scene.h"

#include <algorithm>
#include <climits>
#include <glm/gtc/matrix_transform.hpp>

#include "kernel/material/lighting.h"
#include "scene/built_in_assets.h"
#include "scene/read/up_axes.h"

namespace shadecast {
namespace {

constexpr int scene_format_version = 1;

constexpr int default_samples[] = {4, 16, 64};  ///< For each integrator.

constexpr Choice<bool> color_spaces[] = {{"linear", true}, {"gamma", false}};
constexpr Choice<bool> pixel_filters[] = {{"box", false}, {"point", true}};
constexpr Choice<bool> tangent_sources[] = {{"file", false}, {"computed", true}};
constexpr Choice<Backfaces> backface_rules[] = {
    {"draw", Backfaces::draw}, {"cull", Backfaces::cull}, {"auto", Backfaces::automatic}};

void read_image(const Field& field, SceneDescription& scene) {
  field.allow_keys({"width", "height", "samples", "background", "color_space", "tone_map",
                    "exposure", "filter"});
  constexpr int longest_side = 262144;  // Within a launch grid's height, and a float's 1/64 pixel.
  ImageSettings& image = scene.image;
  if (const auto f = field.find("width")) image.width = f->integer(1, longest_side);
  if (const auto f = field.find("height")) image.height = f->integer(1, longest_side);
  if (const auto f = field.find("samples")) image.samples = f->integer(1, 1024);
  if (const auto f = field.find("background")) image.background = glm::min(f->color(true), 1.0f);
  if (const auto f = field.find("color_space")) image.linear = f->choice(color_spaces);
  if (const auto f = field.find("tone_map")) image.tone_map = f->choice(tone_maps);
  if (const auto f = field.find("exposure")) scene.exposure_stops = f->number(-32.0, 32.0);
  if (const auto f = field.find("filter")) scene.point_filter = f->choice(pixel_filters);
}

double read_angle(const Field& field) {
  const double degrees = field.number();
  if (degrees < 1e-6 || degrees >= 180.0) field.fail("give an angle between 0 and 180 degrees");
  return degrees;
}

CameraDescription read_camera(const Field& field) {
  field.allow_keys({"position", "look_at", "up", "fov", "ortho_height", "azimuth", "elevation"});
  field.exclude("fov", "ortho_height");
  field.exclude("position", "azimuth");
  field.exclude("position", "elevation");
  CameraDescription camera;
  if (const auto f = field.find("position")) camera.position = f->vector();
  if (const auto f = field.find("look_at")) camera.look_at = f->vector();
  if (const auto f = field.find("up")) camera.up = f->direction();
  if (const auto f = field.find("fov")) camera.fov_degrees = read_angle(*f);
  if (const auto f = field.find("ortho_height")) camera.ortho_height = f->positive();
  if (const auto f = field.find("azimuth")) camera.azimuth_degrees = f->number();
  if (const auto f = field.find("elevation")) camera.elevation_degrees = f->number(-90.0, 90.0);
  if (camera.look_at) field.require("position", "[0, 1, 5]");
  return camera;
}

std::string read_material_name(const Field& field, const SceneDescription& scene) {
  std::string name = field.string();
  if (scene.materials.contains(name)) return name;
  std::vector<std::string_view> known;
  for (const auto& [key, material] : scene.materials) known.push_back(key);
  field.fail("\"materials\" has no \"{}\"; {}", name, suggest(name, known));
}

PoseDescription read_pose(const Field& object) {
  PoseDescription pose;
  if (const auto f = object.find("animation")) {
    if (f->is_string()) {
      pose.clip_name = f->string();
    } else if (f->is_boolean() && !f->boolean()) {
      pose.at_rest = true;
    } else {
      pose.clip_index = f->integer(0, INT_MAX);
    }
  }
  if (const auto f = object.find("time")) pose.seconds = f->number();
  return pose;
}

void read_frames(const Field& root, SceneDescription& scene) {
  if (const auto f = root.find("frames")) scene.frames = f->integer(1, max_frames);
  if (const auto f = root.find("frame")) {
    scene.frame = f->integer(0, root.require("frames", "24").integer(1, max_frames) - 1);
  }
}

ObjectDescription read_object(const Field& field, const Path& folder, bool is_subject,
                              const SceneDescription& scene) {
  field.allow_keys({"sphere", "file", "material", "scale", "rotate", "translate", "up",
                    "point_radius", "animation", "time", "water", "color_by", "name", "category",
                    "matrix", "quaternion"});
  field.exclude("sphere", "file");
  field.exclude("sphere", "point_radius");
  const auto sphere = field.find("sphere");
  ObjectDescription object{.transform = read_transform(field, sphere.has_value())};
  if (const auto f = field.find("up")) object.upright = to_matrix(f->choice(up_axes));
  object.transform *= object.upright;
  if (is_subject) {
    if (sphere || field.find("file")) field.fail("the first object is the asset itself");
  } else if (sphere) {
    sphere->allow_keys({"center", "radius"});
    const auto center = sphere->find("center"), radius = sphere->find("radius");
    if (center) object.transform = glm::translate(object.transform, center->vector());
    if (radius) object.transform = glm::scale(object.transform, glm::dvec3(radius->positive()));
    object.asset = unit_sphere();
  } else {
    object.file = read_path(field.require("file", "\"bunny.obj\", or give \"sphere\""), folder);
  }
  if (const auto f = field.find("name")) object.name = f->string();
  if (const auto f = field.find("category")) object.category = f->string();
  if (const auto f = field.find("point_radius")) object.point_radius = f->positive();
  if (const auto f = field.find("material")) object.material = read_material_name(*f, scene);
  object.pose = read_pose(field);
  if (const auto f = field.find("water")) object.shows_water = f->boolean();
  if (const auto f = field.find("color_by")) object.colors_chains = f->choice(atom_colorings);
  return object;
}

/// A template's materials are there for the asset, so one that no object names goes to it.
void give_subject_a_material(const Field& root, SceneDescription& scene) {
  if (!scene.objects[0].material.empty()) return;
  std::vector<std::string> unused;
  for (const auto& entry : scene.materials) {
    const auto names_it = [&](const ObjectDescription& o) { return o.material == entry.first; };
    if (std::none_of(scene.objects.begin(), scene.objects.end(), names_it)) {
      unused.push_back(entry.first);
    }
  }
  if (unused.size() > 1) {
    root.fail(
        "say which material the asset gets, as in \"objects\": [{{\"material\": \"{0}\"}}] or "
        "--set objects.0.material={0}",
        unused[0]);
  }
  if (!unused.empty()) scene.objects[0].material = unused[0];
}

}  // namespace

Path read_path(const Field& field, const Path& folder) {
  std::string name = field.string();
  std::error_code ignored;
  if (!exists(folder / name, ignored)) std::replace(name.begin(), name.end(), '\\', '/');
  if (name.empty() || name.find('\0') != std::string::npos || !exists(folder / name, ignored)) {
    field.fail("there is no file \"{}\"; paths are relative to the scene file",
               (folder / name).string());
  }
  return folder / name;
}

SceneDescription read_scene(const Field& root, const Path& folder, bool has_subject) {
  if (const auto f = root.find("version"); f && f->number() != scene_format_version) {
    f->fail("this shadecast reads version {}; a later version needs a later release",
            scene_format_version);
  }
  root.allow_keys({"version",    "image",     "camera",      "ambient",
                   "lights",     "shadows",   "environment", "ambient_occlusion",
                   "ground",     "model",     "shader",      "properties",
                   "keywords",   "materials", "objects",     "look",
                   "integrator", "bounces",   "bake",        "backfaces",
                   "frames",     "frame",     "tangents"});
  SceneDescription scene{.has_subject = has_subject};
  read_lighting(root, folder, scene);
  read_frames(root, scene);
  scene.image.samples = default_samples[static_cast<int>(scene.integrator)];
  if (const auto f = root.find("image")) read_image(*f, scene);
  if (const auto f = root.find("camera")) scene.camera = read_camera(*f);
  if (const auto f = root.find("model")) scene.model = f->choice(models);
  if (const auto f = root.find("backfaces")) scene.backfaces = f->choice(backface_rules);
  if (const auto f = root.find("tangents")) scene.computes_tangents = f->choice(tangent_sources);
  follow_project_color_space(root, folder, scene);
  read_scene_shader(root, folder, scene);
  if (const auto f = root.find("materials")) {
    for (const auto& [name, material] : f->members()) {
      if (name.empty()) f->fail("a material needs a name");
      if (material.is_object() && material.find("shader")) {
        read_shader_material(name, material, folder, scene);
      } else {
        scene.materials[name] = read_material(material, folder, scene.images);
      }
    }
  }
  const Field objects = root.require("objects", "[{\"file\": \"bunny.obj\"}]");
  for (const Field& object : objects.elements()) {
    scene.objects.push_back(
        read_object(object, folder, has_subject && scene.objects.empty(), scene));
  }
  if (scene.objects.empty()) objects.fail("there is nothing to draw; add a sphere or a file");
  if (has_subject && scene.material_of_all.empty()) give_subject_a_material(root, scene);
  for (ObjectDescription& object : scene.objects) {
    if (!scene.material_of_all.empty()) object.material = scene.material_of_all;
    if (!object.material.empty())
      object.shows_vertex_colors = scene.materials.at(object.material).takes_vertex_colors;
  }
  return scene;
}

}  // namespace shadecast
