#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/asset.h"
#include "scene/scene_view.h"

// A scene as its author gives it: checked, but in scene units, with colours as typed (sRGB).

namespace shadecast {

struct ShaderDescription;

struct CameraDescription {
  std::optional<glm::dvec3> position;  ///< Absent means framed.
  std::optional<glm::dvec3> look_at;   ///< Absent means the middle of the scene.
  glm::dvec3 up{0.0, 1.0, 0.0};
  double fov_degrees = 40.0;
  std::optional<double> ortho_height;
  double azimuth_degrees = 30.0;  ///< With the elevation, where a framed camera looks from.
  double elevation_degrees = 20.0;
};

struct LightDescription {
  Light light;  ///< Its position and range are not set.
  float intensity = 1.0f;
  glm::dvec3 position{0.0};
  double range = 10.0;
};

struct ObjectDescription {
  Path file;
  std::shared_ptr<const Asset> asset;  ///< Repaired. The loader reads `file` if this is null.
  glm::dmat4 transform{1.0};
  std::optional<double> point_radius;  ///< In the file's units.
  std::string material;                ///< Empty keeps the asset's own.
};

struct EnvironmentDescription {
  SourceImage image;
  float intensity = 1.0f;
  float rotate_degrees = 0.0f;
};

struct OcclusionDescription {
  int rays = 32;
  std::optional<double> distance;
};

struct GroundDescription {
  std::optional<double> height;
  float opacity = 0.8f;
};

struct SceneDescription {
  std::string name;  ///< Starts messages.
  ImageSettings image;
  CameraDescription camera;

  std::optional<glm::vec3> ambient;
  std::optional<std::vector<LightDescription>> lights;  ///< Absent means the default rig.
  bool shadows = false;                                 ///< Of the rig's key light.
  std::optional<EnvironmentDescription> environment;
  std::optional<OcclusionDescription> ambient_occlusion;
  std::optional<GroundDescription> ground;

  std::optional<Model> model;                       ///< Replaces every material's.
  std::shared_ptr<const ShaderDescription> shader;  ///< Replaces every material's model too.
  std::map<std::string, SourceMaterial> materials;
  std::map<std::string, std::shared_ptr<const ShaderDescription>> material_shaders;
  std::vector<SourceImage> images;  ///< What the maps of `materials` index.
  std::vector<ObjectDescription> objects;
};

}  // namespace shadecast
