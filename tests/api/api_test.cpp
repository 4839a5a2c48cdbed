// What is particular to C++. tests/python reaches the rest of this API.

#include <gtest/gtest.h>
#include <shadecast/shadecast.h>

#include <cmath>
#include <thread>

namespace {

using namespace shadecast;

constexpr const char* ball = R"({
  "image": {"width": 5, "height": 3},
  "camera": {"position": [0, 0, 4], "look_at": [0, 0, 0]},
  "objects": [{"sphere": {"center": [0, 0, 0], "radius": 1}}]
})";

Camera camera_at(double z) {
  Camera camera;
  camera.pose[11] = z;
  return camera;
}

float middle_depth(const Images& images, int view) {
  std::vector<float> depths(images.width() * images.height());
  images.copy_to_host(std::as_writable_bytes(std::span(depths)), view);
  return depths[depths.size() / 2];
}

TEST(Api, TheReferenceIsABackEnd) {
  Scene scene = Scene::from_json(ball, {.backend = "reference"});
  EXPECT_EQ(scene.info().backend, "reference");
  const std::vector<Camera> cameras{camera_at(4.0)};
  const Images depth = scene.render(cameras, {.passes = {Pass::depth}})[0];
  EXPECT_EQ(depth.device(), -1);
  EXPECT_NEAR(middle_depth(depth, 0), 3.0f, 1e-5f);  // A few float ulps of the distance.
}

TEST(Api, ObjectsAndSurfacesAreThoseThatAreDrawn) {
  const Scene scene = Scene::from_json(ball);
  ASSERT_EQ(scene.info().objects.size(), 1U);
  EXPECT_EQ(scene.info().objects[0].name, "sphere");
  const Surfaces surfaces = scene.surfaces();
  ASSERT_EQ(surfaces.parts.size(), 1U);
  EXPECT_EQ(surfaces.parts[0].object, 1);
  EXPECT_EQ(surfaces.parts[0].radii, std::vector{1.0f});
}

TEST(Api, ImagesComeInTheOrderAskedForAndOutliveTheScene) {
  const Camera cameras[] = {camera_at(4.0), camera_at(6.0)};
  const std::vector<Images> passes =
      Scene::from_json(ball).render(cameras, {.passes = {Pass::depth, Pass::color}});
  ASSERT_EQ(passes.size(), 2U);
  EXPECT_EQ(passes[1].pass(), Pass::color);
  EXPECT_EQ(passes[0].views(), 2);
  // The middle pixel looks along the axis, and meets the unit sphere 1 before its centre.
  EXPECT_NEAR(middle_depth(passes[0], 0), 3.0f, 1e-5f);
  EXPECT_NEAR(middle_depth(passes[0], 1), 5.0f, 1e-5f);
}

TEST(Api, ACameraWithoutIntrinsicsHasTheScenesLens) {
  Scene scene = Scene::from_json(ball, {.settings = {{"camera.ortho_height", "2"}}});
  const Camera bare[] = {camera_at(4.0)};
  std::vector<std::byte> own(5 * 3 * 4), given(own.size());
  scene.render(scene.cameras())[0].copy_to_host(own);
  scene.render(bare)[0].copy_to_host(given);
  EXPECT_EQ(own, given);
}

TEST(Api, TheInterruptCheckRunsOnTheCallersThreadAndEndsTheRender) {
  Scene scene = Scene::from_json(ball, {.settings = {{"image.height", "1001"}}});
  const std::vector<Camera> cameras(64, camera_at(4.0));
  const RenderOptions stop{.check_interrupt = [] { throw std::this_thread::get_id(); }};
  try {
    scene.render(cameras, stop);
    ADD_FAILURE() << "the render went on";
  } catch (const std::thread::id& thread) {
    EXPECT_EQ(thread, std::this_thread::get_id());
  }
  EXPECT_NEAR(middle_depth(scene.render(cameras, {.passes = {Pass::depth}})[0], 63), 3.0f, 1e-5f);
}

TEST(Api, ALookIsASettingAndItsBakeReportsProgress) {
  const auto load = [] {
    return Scene::from_json(
        ball, {.backend = "cpu", .settings = {{"look", "studio"}, {"ground", "true"}}});
  };
  Scene scene = load();
  const RenderOptions stop{
      .progress = [](std::string_view stage, double) { throw std::string(stage); }};
  try {
    scene.render(scene.cameras(), stop);
    ADD_FAILURE() << "the render went on";
  } catch (const std::string& stage) {
    EXPECT_EQ(stage, "baking");
  }
  // Half a bake is not kept.
  std::vector<std::byte> resumed(5 * 3 * 4), fresh(resumed.size());
  scene.render(scene.cameras())[0].copy_to_host(resumed);
  scene = load();
  scene.render(scene.cameras())[0].copy_to_host(fresh);
  EXPECT_EQ(resumed, fresh);
}

TEST(Api, RefusesArraysThatWouldBeReadPastTheirEnd) {
  const double positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  const std::uint32_t faces[] = {0, 1, 2}, outside[] = {0, 1, 3};
  const float three[] = {1, 1, 1}, levels[12] = {255};
  const auto make = [](Shape shape) { return Scene::from_shapes({&shape, 1}); };
  EXPECT_EQ(make({positions, faces}).info().triangles, 1U);
  EXPECT_EQ(make({.positions = positions, .radii = three}).info().spheres, 3U);
  for (const Shape& shape :
       std::initializer_list<Shape>{{},
                                    {positions, outside},
                                    {std::span(positions).first(8), faces},
                                    {positions, std::span(faces).first(2)},
                                    {.positions = positions, .faces = faces, .colors = three},
                                    {.positions = positions, .faces = faces, .colors = levels},
                                    {.positions = positions, .faces = faces, .normals = three},
                                    {.positions = positions, .faces = faces, .uvs = three},
                                    {.positions = positions, .faces = faces, .radii = three},
                                    {.positions = positions, .radii = std::span(three).first(2)}}) {
    EXPECT_THROW(make(shape), std::invalid_argument);
  }
}

TEST(Api, LoadsBytesAndDrawsPassesOfThreeFloats) {
  const std::string_view obj = "v -1 -1 2\nv 1 -1 2\nv 0 1 2\nf 1 2 3\n";
  Scene scene = Scene::from_bytes(std::as_bytes(std::span(obj)), "obj",
                                  {.settings = {{"image.width", "1"}, {"image.height", "1"}}});
  const Camera camera = camera_at(5);
  const std::vector<Images> passes =
      scene.render({&camera, 1}, {.passes = {Pass::position, Pass::float_normal}});
  for (int i = 0; i < 2; ++i) {
    std::array<float, 3> pixel{};
    passes[i].copy_to_host(std::as_writable_bytes(std::span(pixel)));
    EXPECT_NEAR(std::hypot(pixel[0], pixel[1], pixel[2] - (2 - i)), 0.0f, 1e-5f);
  }
  EXPECT_EQ(scene.vary({"camera.fov=30,30"}, 1), (Settings{{"camera.fov", "30"}}));
  EXPECT_THROW(scene.vary({"camera.fov"}, 1), std::invalid_argument);
}

TEST(Api, RefusesABufferThatIsNotWholeViews) {
  Scene scene = Scene::from_json(ball);
  const Images images = scene.render(scene.cameras("ring:2"))[0];
  std::vector<std::byte> two_views(2 * 5 * 3 * 4);
  EXPECT_NO_THROW(images.copy_to_host(two_views));
  EXPECT_THROW(images.copy_to_host(two_views, 1), std::invalid_argument);
  EXPECT_THROW(images.copy_to_host(two_views, -1), std::invalid_argument);
  EXPECT_THROW(images.copy_to_host(std::span(two_views).first(61)), std::invalid_argument);
}

TEST(Api, TellsWrongArgumentsFromFailures) {
  EXPECT_THROW(Scene::from_json(ball, {.backend = "gpu"}), std::invalid_argument);
  EXPECT_THROW(Scene::from_json(ball, {.normalize = true}), std::invalid_argument);
  EXPECT_THROW(Scene::load("no such file.obj"), std::runtime_error);
  Scene scene = Scene::from_json(ball);
  EXPECT_THROW(scene.render({}), std::invalid_argument);
  EXPECT_THROW(scene.render(scene.cameras(), {.passes = {}}), std::invalid_argument);
  EXPECT_THROW(scene.render(scene.cameras(), {.passes = {Pass::id, Pass::id}}),
               std::invalid_argument);
}

}  // namespace
