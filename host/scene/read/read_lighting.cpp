#include "scene/read/read_scene.h"

namespace shadecast {
namespace {

using Type = Light::Type;

constexpr Choice<Type> light_types[] = {{"directional", Type::directional},
                                        {"point", Type::point},
                                        {"spot", Type::spot},
                                        {"area", Type::area}};
constexpr Choice<bool> falloffs[] = {{"unity", false}, {"inverse-square", true}};

void read_directional(const Field& field, Light& light) {
  field.allow_keys({"type", "to_light", "angle", "color", "intensity", "shadows", "follow_camera"});
  light.to_light = field.require("to_light", "[1, 2, 1]").direction();
  if (const auto f = field.find("follow_camera")) light.follows_camera = f->boolean();
  if (const auto f = field.find("angle")) {
    light.radius = static_cast<float>(std::sin(glm::radians(f->number(0.0, 180.0)) / 2.0));
  }
}

/// The reverse of a lamp's axis.
glm::dvec3 read_aim(const Field& field, glm::dvec3 position) {
  const Field target = field.require("look_at", "[0, 0, 0]");
  const glm::dvec3 back = position - target.vector();
  if (!(glm::length(back) > 0.0)) target.fail("the direction is zero; move it off the position");
  return glm::normalize(back);
}

void read_area(const Field& field, LightDescription& source) {
  field.allow_keys({"type", "position", "look_at", "size", "color", "intensity", "shadows"});
  source.position = field.require("position", "[2, 1, 2]").vector();
  source.light.to_light = read_aim(field, source.position);
  const Field size = field.require("size", "1");
  const std::vector<double> sides =
      size.is_array() ? size.numbers(2, 2) : std::vector(2, size.number());
  source.size = {sides[0], sides[1]};
  if (!(sides[0] > 0.0 && sides[1] > 0.0)) {
    size.fail("a light of no size gives no light; give more than 0, or use a point light");
  }
}

void read_point_or_spot(const Field& field, LightDescription& source) {
  Light& light = source.light;
  if (light.type == Type::point) {
    field.allow_keys(
        {"type", "position", "range", "falloff", "radius", "color", "intensity", "shadows"});
  } else {
    field.allow_keys({"type", "position", "look_at", "angle", "range", "falloff", "radius", "color",
                      "intensity", "shadows"});
  }
  source.position = field.require("position", "[2, 1, 2]").vector();
  if (light.type == Type::spot) {
    light.to_light = read_aim(field, source.position);
    const double half = glm::radians(field.require("angle", "40").number(0.5, 360.0)) / 2.0;
    light.cos_outer = static_cast<float>(std::cos(half));
    light.cos_inner = static_cast<float>(std::cos(0.8 * half));
  }
  if (const auto f = field.find("radius")) source.radius = f->number(0.0);
  if (const auto f = field.find("falloff")) light.inverse_square = f->choice(falloffs);
  if (light.inverse_square) source.range = 1.0;
  if (const auto f = field.find("range")) {
    if (light.inverse_square) f->fail("inverse-square light has no end; leave out the range");
    source.range = f->positive();
  }
}

LightDescription read_light(const Field& field, bool shadows) {
  if (!field.find("type")) {
    field.allow_keys({"type", "to_light", "position", "look_at", "angle", "range", "falloff",
                      "radius", "size", "color", "intensity", "shadows", "follow_camera"});
  }
  LightDescription source;
  Light& light = source.light;
  light.type = field.require("type", "\"directional\"").choice(light_types);
  if (light.type == Type::directional) {
    read_directional(field, light);
  } else if (light.type == Type::area) {
    read_area(field, source);
  } else {
    read_point_or_spot(field, source);
  }
  light.shadows = shadows;
  if (const auto f = field.find("color")) light.color = f->color();
  if (const auto f = field.find("intensity")) source.intensity = f->number(0.0);
  if (const auto f = field.find("shadows")) light.shadows = f->boolean();
  return source;
}

/// A feature's key is true, false, or an object of settings.
template <class Feature, class ReadSettings>
std::optional<Feature> read_feature(const std::optional<Field>& field, ReadSettings read_settings) {
  if (!field || (field->is_boolean() && !field->boolean())) return std::nullopt;
  Feature feature;
  if (!field->is_boolean()) read_settings(*field, feature);
  return feature;
}

void read_occlusion(const Field& field, OcclusionDescription& occlusion) {
  field.allow_keys({"samples", "distance"});
  if (const auto f = field.find("samples")) occlusion.rays = f->integer(1, 4096);
  if (const auto f = field.find("distance")) occlusion.distance = f->positive();
}

void read_ground(const Field& field, GroundDescription& ground) {
  field.allow_keys({"height", "opacity"});
  if (const auto f = field.find("height")) ground.height = f->number();
  if (const auto f = field.find("opacity")) ground.opacity = f->number(0.0, 1.0);
}

EnvironmentDescription read_environment(const Field& field, const Path& folder) {
  EnvironmentDescription environment;
  if (field.is_object()) {
    field.allow_keys({"file", "color", "intensity", "rotate", "visible"});
    field.exclude("file", "color");
    if (const auto f = field.find("intensity")) environment.intensity = f->number(0.0);
    if (const auto f = field.find("visible")) environment.is_visible = f->boolean();
    if (const auto f = field.find("rotate")) environment.rotate_degrees = f->number();
    if (const auto f = field.find("color")) {
      environment.color = f->color();
      return environment;
    }
  }
  const Path path = read_path(
      field.is_object() ? field.require("file", "\"sky.hdr\", or give \"color\"") : field, folder);
  environment.image = {path.string(), read_file(path)};
  return environment;
}

BakeDescription read_bake(const Field& field) {
  field.allow_keys({"resolution", "paths"});
  BakeDescription bake;
  if (const auto f = field.find("resolution")) bake.resolution = f->integer(8, 512);
  if (const auto f = field.find("paths")) bake.paths = f->integer(16, 4096);
  return bake;
}

}  // namespace

void read_lighting(const Field& root, const Path& folder, SceneDescription& scene) {
  if (const auto f = root.find("integrator")) scene.integrator = f->choice(integrators);
  if (const auto f = root.find("bounces")) scene.bounces = f->integer(0, 256);
  if (const auto f = root.find("bake")) scene.bake = read_bake(*f);
  if (const auto f = root.find("ambient")) scene.ambient = f->color();
  if (const auto f = root.find("environment")) scene.environment = read_environment(*f, folder);
  scene.ambient_occlusion =
      read_feature<OcclusionDescription>(root.find("ambient_occlusion"), read_occlusion);
  scene.ground = read_feature<GroundDescription>(root.find("ground"), read_ground);
  const auto shadows = root.find("shadows");
  scene.shadows = shadows ? shadows->boolean() : scene.ground.has_value();
  if (const auto f = root.find("lights")) {
    scene.lights.emplace();
    for (const Field& light : f->elements())
      scene.lights->push_back(read_light(light, scene.shadows));
  }
}

}  // namespace shadecast
