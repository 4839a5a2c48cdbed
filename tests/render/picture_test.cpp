// Cameras, sampling, textures and passes.

#include <algorithm>

#include "bench/orbit.h"
#include "render/draw_views.h"
#include "render/render_fixture.h"

namespace shadecast {
namespace {

class Picture : public RenderTest {
 protected:
  /// An orthographic view that the square fills exactly.
  Scene square(const std::vector<std::string>& overrides) {
    write_square();
    return load(R"('image': {'width': 2, 'height': 2, 'samples': 1},
        'camera': {'position': [0, 0, 4], 'look_at': [0, 0, 0], 'ortho_height': 2},
        'materials': {'m': {'model': 'unlit'}}, 'objects': [{'file': 'square.obj', 'material': 'm'}])",
                overrides);
  }
};
ON_ALL_BACKENDS(Picture);

TEST_P(Picture, UnlitGivesBackItsTexelsTheRightWayUp) {
  const std::vector<Rgba8> texels{
      {255, 1, 2, 255}, {3, 200, 4, 255}, {5, 6, 100, 255}, {7, 8, 9, 255}};
  write_png("t.png", 2, texels);
  EXPECT_EQ(draw(square({"materials.m.texture=t.png"})).pixels, texels);
  EXPECT_EQ(draw(square({"materials.m.texture=t.png", "model=lambert"}), Pass::albedo).pixels,
            texels);
}

TEST_P(Picture, PerspectiveCoversExactlyItsPixels) {
  // A focal length of 64 pixels at distance 4 puts (0, 0) to (1, 1) on 16 pixels from the centre.
  const Image image = draw(square({"image.width=64", "image.height=64", "image.samples=4",
                                   "camera.fov=53.13010235415598", "objects.0.scale=0.5",
                                   "objects.0.translate=[0.5, 0.5, 0]"}));
  for (int i = 0; i < 64 * 64; ++i) {
    const bool inside = i % 64 >= 32 && i % 64 < 48 && i / 64 >= 16 && i / 64 < 32;
    ASSERT_TRUE(shows(image.pixels[i], inside ? grey(1) : grey(0, 0))) << i;
  }
}

TEST_P(Picture, EdgesKeepTheirColourAndAverageInLinearLight) {
  std::vector<std::string> half{"image.samples=16", "objects.0.translate=[0.5, 0, 0]"};
  EXPECT_TRUE(shows(draw(square(half)).at(0, 0), grey(1, 0.5)));
  half.emplace_back("image.background=[0, 0, 0, 1]");
  EXPECT_TRUE(shows(draw(square(half)).at(0, 0), grey(0.73536)));
}

TEST_P(Picture, MipmapsAverageAFinePattern) {
  std::vector<Rgba8> checks;
  for (int i = 0; i < 256 * 256; ++i) {
    checks.push_back((i + i / 256) % 2 == 0 ? Rgba8{0, 0, 0, 255} : Rgba8{255, 255, 255, 255});
  }
  write_png("t.png", 256, checks);
  const Image image = draw(
      square({"materials.m.texture=t.png", "image.width=7", "image.height=7", "image.samples=4"}));
  for (const Rgba8 pixel : image.pixels) ASSERT_TRUE(shows(pixel, grey(0.73536), 1.0));
}

TEST_P(Picture, DepthRunsAlongTheAxisInSceneUnits) {
  for (const char* lens : {"camera.fov=20", "camera.ortho_height=1000"}) {
    const Scene scene =
        square({lens, "objects.0.scale=1000", "camera.position=[0, 0, 4000]", "image.samples=4"});
    for (const float depth : draw<float>(scene, Pass::depth).pixels)
      EXPECT_NEAR(depth, 4000.0f, 2e-3f);
  }
}

TEST_P(Picture, NormalsFaceTheEyeInEitherSpace) {
  Scene scene = square({"camera.position=[-3, 0, -4]", "objects.0.scale=[-9, 9, 9]"});
  EXPECT_TRUE(shows(draw(scene, Pass::normal).at(0, 0), {0.5, 0.5, 0, 1}));
  // The camera's right is (-0.8, 0, 0.6), and its back (-0.6, 0, -0.8).
  scene.image.normals_in_camera_space = true;
  EXPECT_TRUE(shows(draw(scene, Pass::normal).at(0, 0), {0.2, 0.5, 0.9, 1}));
}

TEST_P(Picture, FramingFillsTheImageWithoutCropping) {
  for (const char* size : {"image.width=200", "image.width=20"}) {
    const Image image =
        draw(square({"camera=null", "image.height=60", size, "objects.0.translate=[1e7, 0, 5]"}));
    glm::ivec2 low(999), high(-1);
    for (int i = 0; i < image.width * image.height; ++i) {
      if (image.pixels[i].a == 0) continue;
      low = glm::min(low, {i % image.width, i / image.width});
      high = glm::max(high, {i % image.width, i / image.width});
    }
    EXPECT_TRUE(low.x > 0 && low.y > 0 && high.x < image.width - 1 && high.y < image.height - 1);
    EXPECT_GT(std::max((high.x - low.x + 1.0) / image.width, (high.y - low.y + 1.0) / image.height),
              0.75);
  }
}

TEST_P(Picture, FramingTakesInTheShadowOnTheGround) {
  const Image image =
      draw(square({"camera=null", "image.width=48", "image.height=48", "ground=true",
                   "ambient=[0, 0, 0]", "objects.0.scale=[1, 3, 1]"}));
  EXPECT_GT(std::ranges::count_if(image.pixels, [](Rgba8 p) { return p.a > 0 && p.r == 0; }), 20);
  for (int i = 0; i < 48; ++i)
    EXPECT_EQ(image.at(i, 0).a + image.at(i, 47).a + image.at(0, i).a + image.at(47, i).a, 0);
}

TEST_P(Picture, AViewIsTheSameAloneAndInAStack) {
  const Scene scene = square({"image.width=33", "image.height=17", "image.samples=3", "model=pbr",
                              "ambient_occlusion=true"});
  const std::vector<Viewpoint> views = orbit_views(9, scene.image);
  const auto drawn = [&](std::span<const Viewpoint> some) {
    std::vector<std::byte> bytes;
    draw_views(*renderer, scene, some, {Pass::color}, [&](std::size_t, std::size_t) {
      std::ranges::copy(renderer->pixels(Pass::color), std::back_inserter(bytes));
    });
    return bytes;
  };
  std::vector<std::byte> singly;
  for (const Viewpoint& view : views)
    std::ranges::copy(drawn({&view, 1}), std::back_inserter(singly));
  EXPECT_EQ(drawn(views), singly);
  EXPECT_GT(std::ranges::count(singly, std::byte{255}), 100);
}

}  // namespace
}  // namespace shadecast
