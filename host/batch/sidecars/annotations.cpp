#include "batch/sidecars/annotations.h"

#include <set>

#include "batch/cameras/json_arrays.h"
#include "session/views/conventions.h"

namespace shadecast {
namespace {

/// One object's pixels, in COCO's run-length form: down each column in turn, beginning with a run
/// that is outside.
struct Mask {
  std::vector<std::size_t> runs;
  std::size_t end = 0;  ///< Of the last run.
  std::size_t area = 0;
  glm::ivec2 low{INT32_MAX}, high{0};

  void add(std::size_t offset, glm::ivec2 pixel) {
    if (runs.empty() || offset != end) runs.insert(runs.end(), {offset - end, 0});
    ++runs.back();
    ++area;
    end = offset + 1;
    low = glm::min(low, pixel);
    high = glm::max(high, pixel + 1);
  }
};

std::map<std::int32_t, Mask> masks_of(std::span<const std::int32_t> objects, std::size_t width) {
  std::map<std::int32_t, Mask> masks;
  const std::size_t height = objects.size() / width;
  for (std::size_t x = 0; x < width; ++x) {
    for (std::size_t y = 0; y < height; ++y) {
      if (const std::int32_t id = objects[y * width + x]; id != 0)
        masks[id].add(x * height + y, glm::ivec2(x, y));
    }
  }
  for (auto& [id, mask] : masks) {
    if (mask.end < objects.size()) mask.runs.push_back(objects.size() - mask.end);
  }
  return masks;
}

}  // namespace

Json objects_table(const Scene& scene, bool z_up) {
  Json table;
  for (const SceneObject& object : scene.objects) {
    table.push_back({{"id", table.size() + 1},
                     {"name", object.name},
                     {"category", object.category},
                     {"parts", {object.first_part + 1, object.first_part + object.part_count}},
                     {"matrix", json_matrix(glm::dmat4(to_file_world(z_up)) * object.transform)}});
  }
  return table;
}

void CocoFile::add_view(std::size_t view, std::string file_name, const Scene& scene,
                        const Viewpoint& camera, std::span<const std::int32_t> objects) {
  const int width = scene.image.width, height = scene.image.height;
  View& own = views_[view] = {};
  own.image = {
      {"id", view + 1}, {"file_name", std::move(file_name)}, {"width", width}, {"height", height}};
  std::set<std::string> categories;
  for (const SceneObject& object : scene.objects) categories.insert(object.category);
  own.categories.assign(categories.begin(), categories.end());

  glm::dmat4 to_camera(glm::transpose(flip_y_and_z(camera.axes)));
  to_camera[3] = glm::dvec4(-(glm::dmat3(to_camera) * camera.position), 1.0);
  for (const auto& [id, mask] : masks_of(objects, width)) {
    const SceneObject& object = scene.objects[id - 1];
    const glm::ivec2 size = mask.high - mask.low;
    own.annotations.emplace_back(
        object.category,
        Json{{"image_id", view + 1},
             {"object_id", id},
             {"bbox", {mask.low.x, mask.low.y, size.x, size.y}},
             {"area", mask.area},
             {"iscrowd", 0},
             {"object_to_camera", json_matrix(to_camera * object.transform)},
             {"segmentation", {{"size", {height, width}}, {"counts", mask.runs}}}});
  }
}

std::string CocoFile::text() const {
  std::map<std::string, std::size_t> ids;
  for (const View& view : views_) {
    for (const std::string& name : view.categories) ids[name];
  }
  Json categories, images, annotations = Json::array();
  for (auto& [name, id] : ids)
    categories.push_back({{"id", id = categories.size() + 1}, {"name", name}});
  for (const View& view : views_) {
    images.push_back(view.image);
    for (const auto& [category, facts] : view.annotations) {
      Json annotation{{"id", annotations.size() + 1}, {"category_id", ids[category]}};
      annotation.update(facts);
      annotations.push_back(std::move(annotation));
    }
  }
  return json_line({{"info", {{"description", "Rendered by shadecast"}}},
                    {"licenses", Json::array()},
                    {"categories", std::move(categories)},
                    {"images", std::move(images)},
                    {"annotations", std::move(annotations)}}) +
         '\n';
}

}  // namespace shadecast
