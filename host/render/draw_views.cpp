#include "render/draw_views.h"

#include <algorithm>

#include "gpu/device/gpu_error.h"

namespace shadecast {

void draw_views(Renderer& renderer, const Scene& scene, std::span<const Viewpoint> views,
                PassSet passes, const std::function<void(std::size_t, std::size_t)>& drawn,
                const DrawObserver& observer) {
  // Each view also has a camera and an encoder's tables, so a tiny one counts for more.
  const std::size_t pixels =
      std::max<std::size_t>(static_cast<std::size_t>(scene.image.width) * scene.image.height, 1024);
  // A GPU can report and stop only between groups, so one of many paths is smaller.
  const bool is_path = scene.look->transport.integrator == Integrator::path;
  const std::size_t work = pixels * (is_path ? (scene.image.samples + 15) / 16 : 1);
  std::size_t pixel_bytes = 0;
  for (const PassRow& row : passes.rows()) pixel_bytes += row.pixel_bytes();
  std::size_t group = std::max<std::size_t>(
      renderer.image_budget() / (work * std::max<std::size_t>(pixel_bytes, 1)), 1);
  if (scene.seen_from) group = 1;
  ImageSettings image = scene.image;
  image.stores_floats = passes.has(Pass::float_color);
  if (image.stores_floats) image.brightest_sample = far_away;
  std::vector<Camera> cameras;
  std::size_t retried = SIZE_MAX;
  for (std::size_t first = 0; first < views.size();) {
    const std::size_t count = std::min(group, views.size() - first);
    const Scene moved =
        scene.seen_from ? scene.seen_from(scene, to_camera(views[first], scene)) : Scene{};
    const Scene& seen = scene.seen_from ? moved : scene;
    renderer.set_geometry(seen.shapes.geometry);
    renderer.set_look(seen.look);
    cameras.clear();
    for (const Viewpoint& view : views.subspan(first, count)) {
      cameras.push_back(to_camera(view, seen));
    }
    const DrawObserver of_all_views = [&](DrawProgress now) {
      if (now.stage == DrawProgress::Stage::drawing)
        now.share = (first + now.share * count) / views.size();
      if (observer) observer(now);
    };
    try {
      renderer.draw(cameras, image, passes, of_all_views);
      drawn(first, count);
      of_all_views({DrawProgress::Stage::drawing, 1.0});
      first += count;
    } catch (const GpuOutOfMemory&) {
      // Even one view gets a second try, without the room to spare that old buffers hold.
      if (count == 1 && retried == first) throw;
      if (count == 1) retried = first;
      renderer.release_images();
      group = std::max<std::size_t>(count / 2, 1);
    }
  }
}

std::optional<Repair> drawing_repair(Renderer& renderer, const Scene& scene, bool strict) {
  if (!renderer.ran_out_of_layers()) return std::nullopt;
  Repair repair{"too many layers",
                fmt::format("what lies behind {} see-through surfaces is missing", max_layers)};
  if (strict) refuse_repair(scene.name, repair);
  return repair;
}

}  // namespace shadecast
