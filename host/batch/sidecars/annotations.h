#pragma once

#include "io/json.h"
#include "scene/viewpoint.h"

namespace shadecast {

/// Each object's id, name, category, parts and pose, for asset.json.
Json objects_table(const Scene& scene, bool z_up);

/// Gathers the coco.json of one folder of views.
class CocoFile {
 public:
  explicit CocoFile(std::size_t views) : views_(views) {}

  /// `objects` is the view's object pass. Threads may add different views at once.
  void add_view(std::size_t view, std::string file_name, const Scene& scene,
                const Viewpoint& camera, std::span<const std::int32_t> objects);

  std::string text() const;

 private:
  struct View {
    Json image;
    std::vector<std::pair<std::string, Json>> annotations;  ///< With their categories.
    std::vector<std::string> categories;                    ///< Of all objects, seen or not.
  };

  std::vector<View> views_;
};

}  // namespace shadecast
