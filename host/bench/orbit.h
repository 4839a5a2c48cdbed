#pragma once

#include <algorithm>
#include <chrono>
#include <functional>

#include "scene/viewpoint.h"
#include "session/options.h"

// The `orbit` workload of docs/performance.md.

namespace shadecast {

struct OrbitModel {
  std::string name;
  std::function<Asset()> generate;  ///< Without this, `name` is a file.

  /// A scene file, and not an asset.
  bool is_scene() const;
};

/// The files; or, without any, generated models from 784 triangles to a million spheres.
std::vector<OrbitModel> orbit_models(const std::vector<Path>& files);

/// Makes the model the first object, moved and scaled to just fit the unit sphere. Without a
/// template or a look, the scene has one sample a pixel, one light, and one `blinn-phong` material.
/// A scene file stays as it is.
Scene load_orbit(const OrbitModel& model, int subdivisions, SceneOptions options = {});

/// Views spread evenly over a sphere of radius 2.7, with a field of view of 45 degrees.
std::vector<Viewpoint> orbit_views(int count, const ImageSettings& image);

/// The scene's own view, and then that camera turned in equal steps about the vertical axis through
/// the middle of the scene.
std::vector<Viewpoint> turned_views(int count, const Scene& scene);

/// The times of one stage over several runs.
class Timing {
 public:
  template <class Work>
  void measure(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    sorted_.insert(std::ranges::upper_bound(sorted_, taken.count()), taken.count());
  }

  double median_ms() const {
    return (sorted_[(sorted_.size() - 1) / 2] + sorted_[sorted_.size() / 2]) / 2;
  }
  double min_ms() const { return sorted_.front(); }
  double max_ms() const { return sorted_.back(); }

 private:
  std::vector<double> sorted_;
};

}  // namespace shadecast
