#include "api/cameras.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "api/guest.h"
#include "api/state.h"
#include "api/wrong_argument.h"
#include "io/error.h"
#include "session/views/views.h"

namespace shadecast {
namespace {

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

/// Removes rounding from a rotation, and refuses anything else.
glm::dmat3 rotation_of(const glm::dmat3& axes, std::size_t index) {
  const glm::dmat3 error = glm::transpose(axes) * axes - glm::dmat3(1.0);
  const double off = glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]);
  constexpr double three_digits = 1e-2;  // What typing a matrix to three decimals may leave.
  if (!(off < three_digits) || glm::determinant(axes) < 0.0) {
    wrong_argument("camera {}: expected a rotation in the pose, but it scales, shears or mirrors",
                   index);
  }
  // Our own cameras pass untouched, so that they give the command line's pixels.
  if (off < 1e-12) return axes;
  return upright_axes(glm::normalize(axes[2]), glm::normalize(axes[1]));
}

Viewpoint to_viewpoint(const v1::Camera& camera, std::size_t index, const Scene& scene) {
  const glm::dmat4 pose = glm::transpose(glm::make_mat4(camera.pose.data()));
  if (!all_finite(camera.pose)) wrong_argument("camera {}: the pose is not finite", index);
  const glm::dvec4 last_row = glm::transpose(pose)[3];
  if (glm::distance(last_row, glm::dvec4(0.0, 0.0, 0.0, 1.0)) > 1e-4) {  // An inverse's rounding.
    wrong_argument("camera {}: expected (0, 0, 0, 1) as the pose's last row; is it transposed?",
                   index);
  }
  const glm::dmat3 axes = rotation_of(pose, index);
  if (!camera.intrinsics) {
    if (camera.orthographic) wrong_argument("camera {}: orthographic needs intrinsics", index);
    return with_lens(scene, pose[3], axes);
  }
  const auto [fx, fy, cx, cy] = *camera.intrinsics;
  if (!all_finite(*camera.intrinsics) || fx <= 0.0 || fy <= 0.0) {
    wrong_argument("camera {}: expected finite intrinsics with focal lengths above 0", index);
  }
  return {pose[3], axes, {fx, fy}, {cx, cy}, camera.orthographic};
}

v1::Camera from_viewpoint(const Viewpoint& view) {
  glm::dmat4 pose(view.axes);
  pose[3] = {view.position, 1.0};
  v1::Camera camera{.intrinsics = {{view.focal_length.x, view.focal_length.y,
                                    view.principal_point.x, view.principal_point.y}},
                    .orthographic = view.orthographic};
  for (int i = 0; i < 16; ++i) camera.pose[i] = pose[i % 4][i / 4];
  return camera;
}

ViewPlan plan_of(const std::string& views) {
  try {
    return parse_views(views, false);
  } catch (const UsageError& error) {
    throw std::invalid_argument(error.what());
  }
}

std::optional<Range> range_of(const char* name, const std::optional<std::array<double, 2>>& ends,
                              Range allowed) {
  if (!ends) return std::nullopt;
  const auto [low, high] = *ends;
  if (!(allowed.low <= low && low <= high && high <= allowed.high)) {
    wrong_argument("{}: expected a range within {} to {}, lowest first; got {} to {}", name,
                   allowed.low, allowed.high, low, high);
  }
  return Range{low, high};
}

}  // namespace

std::vector<Viewpoint> to_viewpoints(std::span<const v1::Camera> cameras, const Scene& scene) {
  if (cameras.empty() || cameras.size() > max_views) {
    wrong_argument("expected 1 to {} cameras, got {}", max_views, cameras.size());
  }
  std::vector<Viewpoint> views;
  views.reserve(cameras.size());
  for (const v1::Camera& camera : cameras)
    views.push_back(to_viewpoint(camera, views.size(), scene));
  return views;
}

std::vector<v1::Camera> v1::Scene::cameras(const std::string& views,
                                           const ViewOptions& options) const {
  const Visit visit;
  const shadecast::Scene& scene = state_->placed.scene;
  ViewPlan plan = plan_of(views);
  plan.elevation_degrees = range_of("elevation", options.elevation_degrees, allowed_elevations);
  plan.distance = range_of("distance", options.distance, allowed_distances);
  plan.fov_degrees = range_of("fov", options.fov_degrees, allowed_fovs);
  plan.fit = options.fit ? Fit::own_sphere : Fit::usual;
  plan.seed = options.seed;
  if (options.fit && plan.distance) wrong_argument("give a distance or fit, not both");
  if (plan.fov_degrees && !plan.given.empty() && plan.given[0].lens)
    wrong_argument("fov: {} gives the lens", views);
  if (!plan.orbits() && (plan.elevation_degrees || plan.distance || options.fit)) {
    wrong_argument("elevation and distance are for views such as sphere:24, not for \"{}\"", views);
  }
  if (plan.sampler == Sampler::angles && plan.elevation_degrees)
    wrong_argument("elevation: \"{}\" gives the elevations", views);
  std::vector<Camera> cameras;
  for (const Viewpoint& view :
       make_views(plan, scene, state_->placed.subject, Path(scene.name).filename().native())) {
    cameras.push_back(from_viewpoint(view));
  }
  return cameras;
}

}  // namespace shadecast
