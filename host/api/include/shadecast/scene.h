#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shadecast/images.h"
#include "shadecast/surfaces.h"

namespace shadecast::v1 {

/// Changes to a scene file's values, in order: a key such as "materials.red.gloss", and its JSON.
using Settings = std::vector<std::pair<std::string, std::string>>;

struct Options {
  std::string backend = "auto";  ///< Or "cuda", "cpu" or "reference".
  int device = -1;               ///< Which GPU; -1 takes the first that works.
  /// Lights, materials and image settings for an asset or for shapes.
  std::filesystem::path scene_template;
  Settings settings;
  bool z_up = false;  ///< Of the asset or the shapes.
  /// Centres the asset or the shapes, and scales their longest side to 1, as `batch` does.
  bool normalize = false;
  bool strict = false;  ///< Makes every repair an error.
  std::vector<std::filesystem::path> allow_read;
  std::vector<std::string> limits;  ///< Such as "triangles=200000000".
  /// Reads, poses and measures an asset as the presets do, which follow Blender.
  bool as_blender = false;
};

/// Triangles, or without `faces` a sphere at each position. Arrays are flat, and are copied.
struct Shape {
  std::span<const double> positions;     ///< x, y, z.
  std::span<const std::uint32_t> faces;  ///< Three positions each, counter-clockwise.
  // Each of these is empty, or has an entry for each position.
  std::span<const float> colors;   ///< sRGB and alpha, from 0 to 1.
  std::span<const float> normals;  ///< x, y, z.
  std::span<const float> uvs;      ///< u, v, from the bottom left.
  std::span<const float> radii;
  /// It multiplies the colours, and needs `uvs`: sRGB and alpha, in rows from the top.
  std::span<const std::uint8_t> texture;
  int texture_width = 0;
};

struct Camera {
  /// Camera to world, row by row. The camera has +X right and +Y up, and looks along -Z.
  std::array<double, 16> pose{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  /// fx, fy, cx, cy in pixels, where pixel (x, y) has its centre at (x + 0.5, y + 0.5). Absent
  /// means the lens of the scene's own camera.
  std::optional<std::array<double, 4>> intrinsics;
  /// Says that `intrinsics` are orthographic: fx and fy are pixels for each scene unit.
  bool orthographic = false;
};

/// As the options of `shadecast batch` with the same names. A range is its lowest and highest.
struct ViewOptions {
  std::optional<std::array<double, 2>> elevation_degrees;
  std::optional<std::array<double, 2>> distance;  ///< In longest sides.
  std::uint64_t seed = 0;
  std::optional<std::array<double, 2>> fov_degrees;
  bool fit = false;  ///< As `--distance fit`, in place of a distance.
};

struct RenderOptions {
  std::vector<Pass> passes{Pass::color};
  bool normals_in_camera_space = false;
  /// Called now and then on the calling thread. What it throws ends the render. It cannot set or
  /// render the same scene.
  std::function<void()> check_interrupt;
  /// Called in the same way, with "baking" or "drawing" and the share of that which is done.
  std::function<void(std::string_view stage, double share)> progress;
};

struct Clip {
  std::string name;
  double start = 0.0;  ///< Seconds.
  double end = 0.0;
};

struct Object {
  std::string name;
  std::string category;
  std::array<std::size_t, 2> parts{};  ///< Its first and last number in the id pass.
  std::array<double, 16> matrix{};     ///< From its file to the world, row by row.
};

struct Info {
  std::string backend;  ///< "cuda", "cpu" or "reference".
  std::string hardware;
  std::size_t triangles = 0;
  std::size_t spheres = 0;
  std::array<double, 3> min{};
  std::array<double, 3> max{};
  std::vector<std::pair<std::string, std::string>> repairs;  ///< Kind and detail.
  std::vector<Clip> clips;                                   ///< Of the first object.
  std::vector<Object> objects;  ///< In the order of the object pass, which counts from 1.
};

/// A scene that stays on its processor between renders. One thread at a time may use it.
class __attribute__((visibility("default"))) Scene {
 public:
  /// Reads a scene file (.json) or an asset.
  static Scene load(const std::filesystem::path& path, const Options& options = {});
  /// The bytes of an asset that needs no other file. `format` is its extension, such as "glb".
  static Scene from_bytes(std::span<const std::byte> bytes, std::string_view format,
                          const Options& options = {});
  /// The text of a scene file, with paths relative to the working folder.
  static Scene from_json(std::string_view text, const Options& options = {});
  /// The shapes are one asset, and each is one part in the id pass.
  static Scene from_shapes(std::span<const Shape> shapes, const Options& options = {});

  Scene(Scene&&) = default;
  Scene& operator=(Scene&&) = default;

  /// Applies all of the settings, or throws and applies none. Geometry and its BVH are kept unless
  /// an object or the colour space changes.
  void set(const Settings& settings);

  /// Draws values such as "lights.0.intensity=0.5:2", sets them, and returns them. They are those
  /// of `batch --vary` for a file of this name, or with `view` those of `--vary-view`.
  Settings vary(const std::vector<std::string>& variations, std::uint64_t seed,
                std::optional<std::size_t> view = {});

  Info info() const;

  /// A copy of what is drawn, in the world of the cameras.
  Surfaces surfaces() const;

  /// Why "auto" took the CPU on a machine that has a GPU, and the cure. Otherwise empty.
  std::string backend_warning() const;

  /// `views` is "camera" for the scene's own, or "sphere:24", a camera file or any other value of
  /// `shadecast batch --views`.
  std::vector<Camera> cameras(const std::string& views = "camera",
                              const ViewOptions& options = {}) const;

  /// One `Images` for each of the passes, in their order.
  std::vector<Images> render(std::span<const Camera> cameras, const RenderOptions& options = {});

 private:
  struct State;
  explicit Scene(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace shadecast::v1
