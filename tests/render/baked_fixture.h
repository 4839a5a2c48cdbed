#pragma once

#include <algorithm>
#include <utility>

#include "render/render_fixture.h"

// Whole pictures of `baked` against `path`, on the scenes where a bake is known to go wrong.
//
// Each test says what a correct bake differs by, and why. The bounds are up to twice that, which is
// room for another pattern of noise and for samples that share their shading.

namespace shadecast {

using Overrides = std::vector<std::string>;

struct Pictures {
  Image baked, path;
};

/// All in levels of 255, of the channel that differs most.
struct Allowance {
  double mean_error;
  int outlier;  ///< A pixel that is off by more than this is an outlier.
  double outlier_share;
};

class BakedImage : public RenderTest {
 protected:
  static constexpr int side = 32;

  void SetUp() override {
    RenderTest::SetUp();
    folder.write("cube.obj",
                 "v -1 -1 -1\nv -1 -1 1\nv -1 1 -1\nv -1 1 1\nv 1 -1 -1\nv 1 -1 1\nv 1 1 -1\n"
                 "v 1 1 1\nf 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n");
    write_square();
  }

  /// By default the camera looks straight down on the middle of the floor. A cell of the bake is
  /// then a little over two pixels wide, about as in a dataset.
  Scene scene(const std::string& objects, const Overrides& overrides) const {
    return load(R"('image': {'width': 32, 'height': 32}, 'integrator': 'baked', 'bounces': 2,
        'camera': {'position': [0, 0, 4], 'look_at': [0, 0, 0], 'ortho_height': 1.8},
        'environment': {'color': [0, 0, 0]}, 'lights': [], 'bake': {'resolution': 16},
        'materials': {'m': {'model': 'lambert', 'color': [0.8, 0.8, 0.8]},
                      'red': {'model': 'lambert', 'color': [0.9, 0.3, 0.3]}},
        'objects': [)" +
                    objects + "]",
                overrides);
  }

  /// Always from the CPU, since the PTX runner would take minutes. Its noise is about one level.
  Image by_path(const std::string& objects, Overrides overrides) {
    overrides.insert(overrides.end(), {"integrator=path", "image.samples=512"});
    std::unique_ptr<Renderer> own = std::exchange(renderer, make_renderer({}));
    Image image = draw(scene(objects, overrides));
    renderer = std::move(own);
    return image;
  }

  static int difference(Rgba8 a, Rgba8 b) {
    return std::max({abs(a.r - b.r), abs(a.g - b.g), abs(a.b - b.b), abs(a.a - b.a)});
  }

  static int count_between(const Image& image, int low, int high) {
    return std::ranges::count_if(image.pixels, [&](Rgba8 p) { return p.g > low && p.g < high; });
  }

  /// Returns the pictures, so that a test can check that `path`'s shows what the test is about.
  Pictures expect_like_path(const std::string& objects, const Overrides& overrides,
                            Allowance allowed) {
    const Image found = draw(scene(objects, overrides));
    const Image wanted = by_path(objects, overrides);
    double errors = 0.0, outliers = 0.0;
    for (int i = 0; i < side * side; ++i) {
      const int error = difference(found.pixels[i], wanted.pixels[i]);
      errors += error;
      outliers += error > allowed.outlier ? 1.0 : 0.0;
    }
    EXPECT_LE(errors / (side * side), allowed.mean_error);
    EXPECT_LE(outliers / (side * side), allowed.outlier_share);
    return {found, wanted};
  }

  /// Returns the reference's picture. It differs only by rounding, but for a rare ray that grazes
  /// an edge.
  Image expect_like_reference(const Scene& drawn) {
    const Image found = draw(drawn);
    renderer = make_renderer(choose_processor(Backend::reference));
    Image wanted = draw(drawn);
    int outliers = 0;
    for (std::size_t i = 0; i < found.pixels.size(); ++i)
      outliers += difference(found.pixels[i], wanted.pixels[i]) > 1 ? 1 : 0;
    EXPECT_LE(outliers, 3);
    return wanted;
  }

  const std::string floor = "{'file': 'square.obj', 'material': 'm'}";
  const std::string sky = "environment.color=[0.8, 0.8, 0.8]";
};

}  // namespace shadecast
