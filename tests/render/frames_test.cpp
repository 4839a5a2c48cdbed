// What renderers do for an animation: refitted trees, and the flow.

#include <glm/gtc/matrix_transform.hpp>

#include "bench/models.h"
#include "image/compare.h"
#include "kernel/scene/topology.h"
#include "render/render_fixture.h"
#include "scene/read/document.h"
#include "session/loader.h"

namespace shadecast {
namespace {

class Frames : public RenderTest {
 protected:
  template <class Change>
  static Scene with_geometry(Scene scene, const Change& change) {
    Geometry geometry = *scene.shapes.geometry;
    change(geometry);
    scene.shapes.geometry = std::make_shared<const Geometry>(std::move(geometry));
    return scene;
  }

  /// Flat squares, spheres and a ring of instances, which all lie elsewhere at each step.
  Scene at_step(int step) {
    write_square();
    const char* text = R"({"image": {"width": 64, "height": 64, "samples": 1},
        "camera": {"position": [0, 0, 20]},
        "lights": [{"type": "directional", "to_light": [1, 1, 2], "shadows": true}],
        "objects": [{"file": "square.obj", "scale": 7, "translate": [0, 0, -3]},
                    {"file": "square.obj"}, {"sphere": {}}, {"file": "square.obj"}, {"sphere": {}}]})";
    SceneDescription description =
        SceneDocument::from_text(text, folder.path() / "scene.json", {}).describe();
    const auto ball = std::make_shared<const Asset>(bumpy_ball(28));
    description.objects.resize(41, {.asset = ball, .transform = glm::dmat4(glm::dmat3(0.5))});
    for (int i = 1; i < 41; ++i) {
      const double angle = i * (1.0 + step), radius = i < 5 ? 2.5 : 5.0;
      const glm::dvec3 place{radius * std::cos(angle), radius * std::sin(angle), 0.1 * (i % 7)};
      glm::dmat4& transform = description.objects[i].transform;
      transform = glm::translate(glm::dmat4(1.0), place) * transform;
    }
    return SceneLoader().load(std::move(description));
  }
};
ON_ALL_BACKENDS(Frames);

TEST_P(Frames, ARefittedTreeShowsWhatANewOneShows) {
  const auto token = std::make_shared<int>();
  const auto mark = [&](Geometry& geometry) { geometry.animation = token; };
  const Scene start = at_step(0), later = at_step(1);
  const Scene first = with_geometry(start, mark), second = with_geometry(later, mark);
  ASSERT_EQ(later.shapes.geometry->instances.size(), 36);
  ASSERT_TRUE(Topology(*first.shapes.geometry).suits(*second.shapes.geometry));
  const Image expected[] = {draw(start), draw(later)};
  EXPECT_GT(compare_images(expected[0], expected[1], 0).differing_share(), 0.1);
  for (const int frame : {0, 1, 0}) {
    EXPECT_EQ(
        compare_images(draw(frame == 0 ? first : second), expected[frame], 0).differing_share(),
        0.0);
  }

  const Scene fewer =
      with_geometry(second, [](Geometry& geometry) { geometry.spheres.pop_back(); });
  EXPECT_FALSE(Topology(*first.shapes.geometry).suits(*fewer.shapes.geometry));
  EXPECT_FALSE(Topology(*start.shapes.geometry).suits(*later.shapes.geometry));
}

TEST_P(Frames, FlowIsTheDifferenceOfTwoProjections) {
  write_square();
  // The focal length is 16 pixels, so pixel (17, 14) sees the point (3/8, 3/8, 0).
  const Scene still = load(R"('image': {'width': 32, 'height': 32},
      'camera': {'position': [0, 0, 4], 'look_at': [0, 0, 0], 'fov': 90},
      'objects': [{'file': 'square.obj'}])");
  const Scene scene = with_geometry(still, [&](Geometry& geometry) {
    geometry.motions.assign(geometry.positions.size(),
                            glm::dvec3(1, 0, 2) * still.shapes.space.scale);
  });
  const glm::vec3 position = draw<glm::vec3>(scene, Pass::position).at(17, 14);
  EXPECT_LT(glm::distance(position, {0.375f, 0.375f, 0.0f}), 1e-5f);
  // At half the depth it lies 16 * (11/8, 3/8) / 2 = (11, 3) pixels from the middle, not
  // (1.5, 1.5).
  const BasicImage<glm::vec2> flow = draw<glm::vec2>(scene, Pass::flow);
  EXPECT_LT(glm::distance(flow.at(17, 14), {9.5f, -1.5f}), 1e-4f);
  EXPECT_EQ(flow.at(0, 0), glm::vec2(0.0f));
}

}  // namespace
}  // namespace shadecast
