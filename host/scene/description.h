#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "asset/asset.h"
#include "io/hash.h"
#include "kernel/scene/scene_view.h"

// A scene as its author gives it: checked, but in scene units, with colours as typed (sRGB).

namespace shadecast {

struct Look;
struct ShaderDescription;

inline constexpr int max_frames = 10'000;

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
  Light light;  ///< Its position, range and size are not set.
  float intensity = 1.0f;
  glm::dvec3 position{0.0};
  double range = 10.0;
  double radius = 0.0;   ///< Of a point or a spot.
  glm::dvec2 size{0.0};  ///< Of an area light.
};

/// Which clip poses an object, and when.
struct PoseDescription {
  std::optional<std::string> clip_name;  ///< Digits that are no clip's name are its index.
  std::optional<int> clip_index;
  std::optional<double> seconds;
  bool at_rest = false;  ///< The default pose, whatever else asks for a clip.

  bool names_clip() const { return clip_name || clip_index; }
  bool operator==(const PoseDescription&) const = default;
};

/// The boxes around all the frames of an object, in its asset's space.
struct Travel {
  Bounds all;
  Bounds visible;
  Bounds object_boxes;
};

struct ObjectDescription {
  std::optional<std::string> name, category;
  Path file;
  std::shared_ptr<const Asset> asset;  ///< The loader reads `file` if this is null.
  glm::dmat4 transform{1.0};
  glm::dmat4 upright{1.0};             ///< The first step of that, which turns its up axis to +Y.
  std::optional<double> point_radius;  ///< In the file's units.
  std::string material;                ///< Empty keeps the asset's own.
  PoseDescription pose;
  bool shows_vertex_colors = true;
  bool shows_water = false;
  bool colors_chains = false;
  std::shared_ptr<const Travel> travel;  ///< The loader sets it, if the object moves.
};

struct EnvironmentDescription {
  std::optional<SourceImage> image;  ///< Absent means an even sky.
  glm::vec3 color{1.0f};
  float intensity = 1.0f;
  float rotate_degrees = 0.0f;
  bool is_visible = false;  ///< To the camera.
};

struct OcclusionDescription {
  int rays = 32;
  std::optional<double> distance;
};

struct GroundDescription {
  std::optional<double> height;
  float opacity = 0.8f;
};

enum class Backfaces : std::uint8_t { draw, cull, automatic };

/// What the size of an object is taken from.
enum class Measure : std::uint8_t {
  visible,       ///< All of it but stray points and invisible surfaces.
  object_boxes,  ///< The corners of each of its objects' own boxes, as Blender scripts do.
};

struct BakeDescription {
  std::optional<int> resolution;  ///< Surfels along the subject. Absent means by the image's size.
  int paths = Transport{}.bake_paths;
};

struct SceneDescription {
  std::string name;  ///< Starts messages.
  ImageSettings image;
  float exposure_stops = 0.0f;
  bool point_filter = false;  ///< A pixel shows what lies at its centre, and not its whole area.
  CameraDescription camera;

  Integrator integrator = Integrator::direct;
  int bounces = Transport{}.bounces;
  BakeDescription bake;
  Backfaces backfaces = Backfaces::automatic;
  bool computes_tangents = false;  ///< Even for a file that has its own.

  std::optional<int> frames;      ///< Equal steps through each object's clip.
  std::optional<int> frame;       ///< Which of them. The loader takes the first if this is absent.
  bool poses_as_blender = false;  ///< An object with no pose of its own is as in Blender's frame 1.

  std::string look;                     ///< Empty if the document names none.
  std::optional<glm::vec3> bare_color;  ///< Of meshes without a material or colours, if not white.
  std::shared_ptr<const Look> kept_look;  ///< One that is known to serve, and so keeps its bake.

  bool has_subject = false;  ///< The first object is an asset, and the rest is around it.
  Measure subject_measure = Measure::visible;
  /// The lights are a look's, for a subject at the origin whose longest side is 1.
  bool lights_follow_subject = false;
  /// Adds the look's lamp that differs from asset to asset. May be null.
  LightDescription (*random_light)(Random&) = nullptr;
  std::uint64_t seed = 0;
  std::string seed_name;  ///< With the seed, decides that lamp.

  std::optional<glm::vec3> ambient;
  std::optional<std::vector<LightDescription>> lights;  ///< Absent means the default rig.
  bool shadows = false;                                 ///< Of the rig's key light.
  std::optional<EnvironmentDescription> environment;
  std::optional<OcclusionDescription> ambient_occlusion;
  std::optional<GroundDescription> ground;

  std::optional<Model> model;                       ///< Replaces every material's.
  std::shared_ptr<const ShaderDescription> shader;  ///< Replaces every material's model too.
  std::string material_of_all;  ///< Instead of that, the name of a material with a stock shader.
  std::map<std::string, SourceMaterial> materials;
  std::map<std::string, std::shared_ptr<const ShaderDescription>> material_shaders;
  /// Of the materials with one of Unity's stock shaders, and of a Unity project's colour space.
  std::vector<Stamp> unity_files;
  std::vector<Repair> unity_warnings;
  /// For each material with a stock shader, the properties that its picture depends on.
  std::map<std::string, std::set<std::string>> stock_properties;
  std::vector<SourceImage> images;  ///< What the maps of `materials` index.
  std::vector<ObjectDescription> objects;
  /// What may be a file's path in the scene's file or its materials, whether it is drawn or not.
  std::vector<std::string> mentioned_files;
};

}  // namespace shadecast
