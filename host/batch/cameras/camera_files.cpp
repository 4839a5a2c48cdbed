#include "batch/cameras/camera_files.h"

#include "batch/cameras/colmap.h"
#include "batch/cameras/json_arrays.h"
#include "image/encode.h"
#include "session/variation.h"
#include "session/views/conventions.h"

namespace shadecast {
namespace {

/// Every eighth view is held out, as in LLFF and Mip-NeRF 360.
constexpr std::size_t test_stride = 8;

bool same_lens(const Viewpoint& a, const Viewpoint& b) {
  return a.focal_length == b.focal_length && a.principal_point == b.principal_point &&
         a.orthographic == b.orthographic;
}

bool share_one_lens(std::span<const Viewpoint> views) {
  return std::all_of(views.begin(), views.end(), [&](auto& v) { return same_lens(v, views[0]); });
}

/// Whether one angle says all about the lens, to a hundredth of a pixel.
bool is_plain(const Viewpoint& view, const ImageSettings& image) {
  const glm::dvec2 middle = glm::dvec2(image.width, image.height) / 2.0;
  return glm::distance(view.principal_point, middle) < 0.01 &&
         std::abs(view.focal_length.y / view.focal_length.x - 1.0) * middle.y < 0.01;
}

double angle_x(const Viewpoint& view, const ImageSettings& image) {
  return 2.0 * std::atan(image.width / (2.0 * view.focal_length.x));
}

Json camera_to_world(const Viewpoint& view) {
  glm::dmat4 matrix(view.axes);
  matrix[3] = glm::dvec4(view.position, 1.0);
  return json_matrix(matrix);
}

/// What follows the lens in every file but TRELLIS's.
std::string file_with_frames(Json file, const CameraSet& set, Json frames) {
  file["world_up"] = set.z_up ? "z" : "y";
  if (set.depth_unit) file["depth_unit_scale_factor"] = json_number(*set.depth_unit);
  file["frames"] = std::move(frames);
  return json_file(file);
}

void add_varied(const CameraSet& set, std::size_t index, Json& frame) {
  if (!set.varied.empty()) frame["varied"] = labels_json(set.varied[index]);
  if (set.lights.empty()) return;
  frame["sky"] = set.lights[index].sky;
  frame["lights"] = set.lights[index].lamps_json(set.z_up);
}

Json frame_head(const CameraSet& set, std::size_t index) {
  Json frame{{"file_path", view_stem(index) + set.picture_suffix}};
  if (!set.depth_suffix.empty()) frame["depth_file_path"] = view_stem(index) + set.depth_suffix;
  add_varied(set, index, frame);
  return frame;
}

std::string nerfstudio(const CameraSet& set) {
  const auto add_lens = [](Json& object, const Viewpoint& view) {
    object["fl_x"] = json_number(view.focal_length.x);
    object["fl_y"] = json_number(view.focal_length.y);
    object["cx"] = json_number(view.principal_point.x);
    object["cy"] = json_number(view.principal_point.y);
  };
  const bool one_lens = share_one_lens(set.views);
  Json frames = Json::array();
  for (std::size_t i = 0; i < set.views.size(); ++i) {
    Json& frame = frames.emplace_back(frame_head(set, i));
    if (!one_lens) add_lens(frame, set.views[i]);
    frame["transform_matrix"] = camera_to_world(set.view(i));
  }
  Json file{{"camera_model", set.views[0].orthographic ? "ORTHOPHOTO" : "OPENCV"}};
  if (one_lens) add_lens(file, set.views[0]);
  file["w"] = set.scene.image.width;
  file["h"] = set.scene.image.height;
  return file_with_frames(std::move(file), set, std::move(frames));
}

std::string nerf(const CameraSet& set, bool held_out) {
  Json frames = Json::array();
  for (std::size_t i = 0; i < set.views.size(); ++i) {
    // Readers fail on an empty split, so a lone view is in both.
    if (set.views.size() > 1 && (i % test_stride == 0) != held_out) continue;
    frames.push_back(
        {{"file_path", "./" + view_stem(i)}, {"transform_matrix", camera_to_world(set.view(i))}});
    add_varied(set, i, frames.back());
  }
  return file_with_frames({{"camera_angle_x", angle_x(set.views[0], set.scene.image)}}, set,
                          std::move(frames));
}

std::string opencv(const CameraSet& set) {
  Json frames = Json::array();
  for (std::size_t i = 0; i < set.views.size(); ++i) {
    const Viewpoint view = set.view(i);
    const glm::dmat3 rotation = glm::transpose(flip_y_and_z(view.axes));
    const glm::dmat3 intrinsics({view.focal_length.x, 0.0, 0.0}, {0.0, view.focal_length.y, 0.0},
                                {view.principal_point - opencv_pixel_shift, 1.0});
    Json& frame = frames.emplace_back(frame_head(set, i));
    frame["K"] = json_matrix(intrinsics);
    frame["R"] = json_matrix(rotation);
    frame["t"] = json_vector(-(rotation * view.position));
  }
  return file_with_frames({{"width", set.scene.image.width}, {"height", set.scene.image.height}},
                          set, std::move(frames));
}

/// World to camera, 3 x 4. Each row is a camera axis, and the origin's place along it.
std::string zero123(const Viewpoint& view) {
  glm::dvec4 rows[3];
  for (int i = 0; i < 3; ++i) rows[i] = {view.axes[i], -glm::dot(view.axes[i], view.position)};
  return encode_npy("<f8", {3, 4}, std::as_bytes(std::span(rows)));
}

std::string trellis(const CameraSet& set) {
  Json frames = Json::array();
  for (std::size_t i = 0; i < set.views.size(); ++i) {
    frames.push_back({{"file_path", view_stem(i) + ".png"},
                      {"camera_angle_x", angle_x(set.views[i], set.scene.image)},
                      {"transform_matrix", camera_to_world(set.view(i))}});
    add_varied(set, i, frames.back());
    if (set.depth_unit) {
      frames.back()["depth"] = {{"min", 0}, {"max", json_number(UINT16_MAX * *set.depth_unit)}};
    }
  }
  return json_file({{"aabb", {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}},
                    {"scale", json_number(set.scale)},
                    {"offset", json_vector(to_file_world(set.z_up) * set.offset)},
                    {"frames", std::move(frames)}});
}

}  // namespace

Viewpoint CameraSet::view(std::size_t index) const {
  Viewpoint view = views[index];
  view.position = to_file_world(z_up) * view.position;
  view.axes = to_file_world(z_up) * view.axes;
  return view;
}

std::string view_stem(std::size_t index) { return fmt::format("{:03}", index); }

void require_expressible(Dialect dialect, std::span<const Viewpoint> views,
                         const ImageSettings& image) {
  const bool one_angle = dialect == Dialect::nerf || dialect == Dialect::zero123;
  for (const Viewpoint& view : views) {
    if (view.orthographic != (dialect == Dialect::nerfstudio && views[0].orthographic)) {
      throw Error(
          "only nerfstudio's file describes orthographic cameras, and only if all are; "
          "use --cameras nerfstudio or none, and no preset");
    }
    if (((one_angle || dialect == Dialect::trellis) && !is_plain(view, image)) ||
        (one_angle && !same_lens(view, views[0]))) {
      throw Error(
          "nerf, zero123 and trellis files hold only a centred lens with square pixels, "
          "and the first two only one; use --cameras nerfstudio, colmap or opencv");
    }
  }
}

void add_camera_files(Dialect dialect, const CameraSet& set, std::vector<NamedFile>& files) {
  switch (dialect) {
    case Dialect::nerfstudio: files.push_back({"transforms.json", nerfstudio(set)}); break;
    case Dialect::nerf:
      files.push_back({"transforms_train.json", nerf(set, false)});
      files.push_back({"transforms_test.json", nerf(set, true)});
      files.push_back({"transforms_val.json", files.back().bytes});
      break;
    case Dialect::colmap: add_colmap_files(set, files); break;
    case Dialect::opencv: files.push_back({"opencv.json", opencv(set)}); break;
    case Dialect::zero123:
      for (std::size_t i = 0; i < set.views.size(); ++i) {
        files.push_back({view_stem(i) + ".npy", zero123(set.view(i))});
      }
      break;
    case Dialect::trellis: files.push_back({"transforms.json", trellis(set)}); break;
  }
}

}  // namespace shadecast
