#include <glm/gtc/quaternion.hpp>
#include <iterator>

#include "asset/surface/surface_samples.h"
#include "batch/cameras/colmap.h"
#include "session/views/conventions.h"

namespace shadecast {
namespace {

std::string points_text(const CameraSet& set) {
  std::string text = "# POINT3D_ID X Y Z R G B ERROR TRACK[]\n";
  std::size_t id = 0;
  const Scene& scene = set.scene;
  Random random(0, {});
  const SampledSurface surface{*scene.shapes.geometry, *scene.look, SIZE_MAX, Bounds::everywhere()};
  for (const SurfacePoint& point :
       sample_surface(surface, scene.image.linear, set.point_count, random)) {
    if (point.is_cut_out) continue;
    const glm::dvec3 at = to_file_world(set.z_up) * scene.shapes.space.to_scene(point.position);
    fmt::format_to(std::back_inserter(text), "{} {} {} {} {} {} {} 0\n", ++id, at.x, at.y, at.z,
                   point.color.r, point.color.g, point.color.b);
  }
  return text;
}

}  // namespace

void add_colmap_files(const CameraSet& set, std::vector<NamedFile>& files) {
  std::string cameras = "# CAMERA_ID MODEL WIDTH HEIGHT fx fy cx cy\n";
  std::string images = "# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME\n# POINTS2D[]\n";
  std::string last_lens;
  int camera_id = 0;
  for (std::size_t i = 0; i < set.views.size(); ++i) {
    const Viewpoint view = set.view(i);
    std::string lens = fmt::format("PINHOLE {} {} {} {} {} {}", set.scene.image.width,
                                   set.scene.image.height, view.focal_length.x, view.focal_length.y,
                                   view.principal_point.x, view.principal_point.y);
    if (lens != last_lens) cameras += fmt::format("{} {}\n", ++camera_id, lens);
    last_lens = std::move(lens);

    const glm::dmat3 rotation = glm::transpose(flip_y_and_z(view.axes));
    const glm::dquat q = glm::quat_cast(rotation);
    const glm::dvec3 t = -(rotation * view.position);
    images += fmt::format("{} {} {} {} {} {} {} {} {} {}.png\n\n", i + 1, q.w, q.x, q.y, q.z, t.x,
                          t.y, t.z, camera_id, view_stem(i));
  }
  files.push_back({"sparse/0/cameras.txt", std::move(cameras)});
  files.push_back({"sparse/0/images.txt", std::move(images)});
  files.push_back({"sparse/0/points3D.txt", points_text(set)});
}

}  // namespace shadecast
