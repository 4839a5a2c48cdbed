#include "session/views/read_cameras.h"

#include <nlohmann/json.hpp>

#include "import/common/words.h"
#include "scene/read/json_field.h"
#include "session/views/conventions.h"

namespace shadecast {
namespace {

constexpr Choice<bool> is_z[] = {{"y", false}, {"z", true}};
constexpr Choice<bool> is_orthographic[] = {
    {"OPENCV", false}, {"PINHOLE", false}, {"SIMPLE_PINHOLE", false}, {"ORTHOPHOTO", true}};

/// Leaves room for a matrix that was printed with four decimals.
constexpr double rotation_tolerance = 1e-3;

/// Rows of `columns` numbers: three, or four if there may be a last row of (0, 0, 0, 1).
glm::dmat4 read_matrix(const Field& field, std::size_t columns) {
  const std::vector<Field> rows = field.elements();
  if (rows.size() < 3 || rows.size() > columns)
    field.fail("expected {0} rows of {0} numbers", columns);
  glm::dmat4 matrix(1.0);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::vector<double> numbers = rows[row].numbers(columns, columns);
    for (std::size_t column = 0; column < columns; ++column) matrix[column][row] = numbers[column];
  }
  if (glm::distance(glm::transpose(matrix)[3], glm::dvec4(0, 0, 0, 1)) > rotation_tolerance) {
    field.fail("the last row is not [0, 0, 0, 1]; write the matrix by rows, not by columns");
  }
  return matrix;
}

glm::dmat3 require_rotation(const Field& field, const glm::dmat3& matrix) {
  const glm::dmat3 error = glm::transpose(matrix) * matrix - glm::dmat3(1.0);
  for (int column = 0; column < 3; ++column) {
    if (!(glm::length(error[column]) < rotation_tolerance)) {
      field.fail("the axes are scaled or skewed; give a rotation");
    }
  }
  if (glm::determinant(matrix) < 0.0)
    field.fail("the axes are mirrored; give a right-handed camera");
  return upright_axes(glm::normalize(matrix[2]), matrix[1]);
}

/// A frame's own value, or else the file's.
struct Frame {
  const Field& own;
  const Field& file;

  std::optional<Field> find(const char* key) const {
    auto found = own.find(key);
    return found ? found : file.find(key);
  }

  std::optional<glm::dvec2> pair(const char* first, const char* second, bool positive) const {
    const auto x = find(first), y = find(second);
    if (!x && !y) return std::nullopt;
    if (!x || !y) own.fail("give both \"{}\" and \"{}\"", first, second);
    return positive ? glm::dvec2(x->positive(), y->positive())
                    : glm::dvec2(x->number(), y->number());
  }

  /// NeRF's key is in radians, and instant-ngp's in degrees.
  std::optional<double> angle(const char* radians, const char* degrees) const {
    if (const auto field = find(degrees)) {
      if (field->positive() >= 180.0) field->fail("give an angle below 180 degrees");
      return glm::radians(field->positive());
    }
    const auto field = find(radians);
    if (!field) return std::nullopt;
    if (field->positive() >= glm::radians(180.0)) field->fail("give radians, not degrees");
    return field->positive();
  }

  std::optional<Field> find(const char* key, const char* other) const {
    auto found = find(key);
    return found ? found : find(other);
  }

  std::optional<glm::dvec2> size() const {
    const auto size = pair("w", "h", true);
    return size ? size : pair("width", "height", true);
  }
};

bool gives_lens(const Field& object) {
  return object.find("fl_x") || object.find("fx") || object.find("camera_angle_x") ||
         object.find("x_fov");
}

/// For an object without a lens that we know. Programs differ on the units and axes of these.
void refuse_other_lens_keys(const Field& object) {
  constexpr std::string_view others =
      " fov fovx fovy hfov vfov xfov yfov fieldofview cameraangle f fl focal focalx focaly "
      "focallength"
      " lens k intrinsic intrinsics intrinsicmatrix cameraintrinsics cameramatrix projectionmatrix"
      " orthoscale ";
  for (const auto& [key, value] : object.members()) {
    std::string plain = lower_case(key);
    std::erase_if(plain, [](char c) { return c == '_' || c == '-' || c == ' '; });
    if (key == "y_fov" || key == "ortho_scale" || !contains(others, ' ' + plain + ' ')) continue;
    value.fail(
        R"(this way to give a lens is not read; add "fl_x" in pixels, or "camera_angle_x" in radians)");
  }
}

/// Programs that render with Blender each say it in their own way.
bool says_orthographic(const Frame& frame) {
  if (const auto model = frame.find("camera_model")) return model->choice(is_orthographic);
  for (const char* key : {"orthographic", "is_orthographic", "ortho", "is_ortho"}) {
    if (const auto flag = frame.find(key)) return flag->boolean();
  }
  for (const char* key : {"proj_type", "projection", "projection_type", "projection_mode",
                          "camera_type", "cam_type", "type"}) {
    const auto kind = frame.find(key);
    if (!kind || kind->is_array() || kind->is_object()) continue;
    if (!kind->is_string()) {
      if (key == std::string_view("proj_type")) return kind->integer(0, 1) == 1;  // Hunyuan3D.
      continue;
    }
    const std::string name = lower_case(kind->string());
    if (contains(name, "pano") || contains(name, "fish") || contains(name, "equirect"))
      kind->fail("only perspective and orthographic cameras can be rendered");
    if (contains(name, "ortho") || contains(name, "persp")) return contains(name, "ortho");
  }
  // Blender has a scale for a perspective camera too, so beside a lens it says nothing.
  return frame.find("ortho_scale") && !gives_lens(frame.own) && !gives_lens(frame.file);
}

GivenCamera read_nerf_frame(const Frame& frame) {
  const Field pose = frame.own.require("transform_matrix", "[[1, 0, 0, 0], ...]");
  const glm::dmat4 to_world = read_matrix(pose, 4);
  GivenCamera camera{to_world[3], require_rotation(pose, to_world)};
  GivenLens lens{.size = frame.size(), .principal_point = frame.pair("cx", "cy", false)};
  lens.orthographic = says_orthographic(frame);
  // Only nerfstudio's focal lengths are an orthographic camera's. Others leave a perspective lens.
  if (lens.orthographic && !(frame.find("camera_model") && frame.find("fl_x", "fx"))) {
    camera.size = lens.size;
    const auto scale = frame.find("ortho_scale");
    camera.needs_ortho_height = !scale;
    if (scale)
      camera.lens = {.size = lens.size, .orthographic = true, .ortho_scale = scale->positive()};
    return camera;
  }
  // A frame's own lens wins, however it and the file's are spelt.
  const bool has_own = gives_lens(frame.own);
  if (!has_own) refuse_other_lens_keys(frame.own);
  const Frame giver{frame.own, has_own ? frame.own : frame.file};
  const auto fl_x = giver.find("fl_x", "fx"), fl_y = giver.find("fl_y", "fy");
  if (fl_x) lens.focal_length = {fl_x->positive(), fl_y.value_or(*fl_x).positive()};
  if (!fl_x) lens.angle_x_radians = giver.angle("camera_angle_x", "x_fov");
  if (!fl_y) lens.angle_y_radians = giver.angle("camera_angle_y", "y_fov");
  const bool has_angle = lens.angle_x_radians || lens.angle_y_radians;
  if (!fl_x && (fl_y || !has_angle)) {
    refuse_other_lens_keys(frame.file);
    camera.size = lens.size;
    if (!fl_y && !lens.principal_point) return camera;
    frame.own.fail("the lens has no focal length; add \"fl_x\"");
  }
  camera.lens = lens;
  return camera;
}

GivenCamera read_opencv_frame(const Frame& frame) {
  if (says_orthographic(frame)) {
    frame.own.fail(
        "\"K\" describes a pinhole camera; for an orthographic one give \"transform_matrix\" and "
        "\"ortho_scale\"");
  }
  const Field rotation = frame.own.require("R", "[[1, 0, 0], ...]");
  const glm::dmat3 to_world = glm::transpose(require_rotation(rotation, read_matrix(rotation, 3)));
  const auto shared = frame.find("K");
  const Field intrinsics = shared ? *shared : frame.own.require("K", "[[fx, 0, cx], ...]");
  const glm::dmat3 k = read_matrix(intrinsics, 3);
  if (!(k[0][0] > 0 && k[1][1] > 0) || k[1][0] != 0 || k[0][1] != 0 || k[0][2] != 0 ||
      k[1][2] != 0 || k[2][2] != 1) {
    intrinsics.fail("expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0");
  }
  return {-(to_world * frame.own.require("t", "[0, 0, 4]").vector()), flip_y_and_z(to_world),
          GivenLens{.size = frame.size(),
                    .focal_length = glm::dvec2(k[0][0], k[1][1]),
                    .principal_point = glm::dvec2(k[2]) + opencv_pixel_shift}};
}

/// A number, or numbers in lists or an object.
void require_no_distortion(const Field& field) {
  if (field.is_array()) {
    for (const Field& value : field.elements()) require_no_distortion(value);
  } else if (field.is_object()) {
    for (const auto& [name, value] : field.members()) {
      if (!value.is_string()) require_no_distortion(value);
    }
  } else if (field.number() != 0.0) {
    field.fail("lens distortion cannot be rendered; set it to 0");
  }
}

void refuse_distortion(const Frame& frame) {
  for (const char* key :
       {"k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "D", "dist", "dist_coeffs", "distCoeffs",
        "distortion", "distortion_coefficients", "distortion_params"}) {
    if (const auto value = frame.find(key)) require_no_distortion(*value);
  }
  for (const char* key : {"is_fisheye", "fisheye", "latlong", "equirectangular"}) {
    if (const auto value = frame.find(key); value && value->boolean()) {
      value->fail("only perspective and orthographic cameras can be rendered");
    }
  }
  if (const auto value = frame.find("ftheta_p0")) value->fail("an f-theta lens cannot be rendered");
}

std::vector<GivenCamera> read_json_cameras(const Path& path, bool& z_up) {
  const nlohmann::json json = parse_json(read_file(path).bytes, path.native(), Limits().nesting);
  const Field file(json, path.native());
  if (const auto up = file.find("world_up")) {
    z_up = up->choice(is_z);
  } else if (file.find("aabb") && file.find("scale") && file.find("offset")) {
    z_up = true;  // TRELLIS.
  }
  std::vector<GivenCamera> cameras;
  for (const Field& own : file.require("frames", "[{\"transform_matrix\": ...}]").elements()) {
    const Frame frame{own, file};
    refuse_distortion(frame);
    cameras.push_back(own.find("R") ? read_opencv_frame(frame) : read_nerf_frame(frame));
  }
  return cameras;
}

}  // namespace

Viewpoint GivenCamera::viewpoint(const ImageSettings& image) const {
  const glm::dvec2 size(image.width, image.height), given = lens->size.value_or(size);
  const glm::dvec2 zoom = size / given;
  // Either side of a scaled image may have been rounded to a whole pixel.
  if (std::abs(zoom.x - zoom.y) > 1.0 / given.x + 1.0 / given.y) {
    throw Error(
        "--views: the camera file is for {} x {} pixels, and {} x {} has another shape; "
        "change --size or leave it out",
        given.x, given.y, size.x, size.y);
  }
  // With a size, a principal point outside the image is a deliberate crop.
  if (const auto point = lens->principal_point;
      point && !lens->size && glm::clamp(*point, glm::dvec2(0.0), size) != *point) {
    throw Error(
        "--views: the camera file has no image size, and its principal point ({}, {}) is outside "
        "{} x {} pixels; add \"w\" and \"h\" to it",
        point->x, point->y, size.x, size.y);
  }
  glm::dvec2 focal_length = lens->focal_length.value_or(glm::dvec2(0.0));
  if (lens->ortho_scale) focal_length = glm::dvec2(std::max(given.x, given.y) / *lens->ortho_scale);
  if (const auto angle = lens->angle_x_radians) {
    focal_length = glm::dvec2(given.x / (2.0 * std::tan(*angle / 2.0)));
  }
  if (const auto angle = lens->angle_y_radians) {
    focal_length.y = given.y / (2.0 * std::tan(*angle / 2.0));
    if (focal_length.x == 0.0) focal_length.x = focal_length.y;
  }
  return {position, axes, zoom * focal_length, zoom * lens->principal_point.value_or(given / 2.0),
          lens->orthographic};
}

std::vector<GivenCamera> read_cameras(const Path& path, bool z_up) {
  const bool colmap =
      is_directory(path) || lower_extension(path) == ".txt" || lower_extension(path) == ".bin";
  std::vector<GivenCamera> cameras = colmap ? read_colmap(path) : read_json_cameras(path, z_up);
  if (cameras.empty() || cameras.size() > max_views) {
    throw Error("{}: it has {} cameras; give from 1 to {}", path.string(), cameras.size(),
                max_views);
  }
  const glm::dmat3 from_file = glm::transpose(to_file_world(z_up));
  for (GivenCamera& camera : cameras) {
    camera.position = from_file * camera.position;
    camera.axes = from_file * camera.axes;
  }
  return cameras;
}

}  // namespace shadecast
