// The light and shadows of `baked` on matte surfaces.

#include <random>

#include "kernel/integrator/bake/look_up.h"
#include "kernel/integrator/bake/solve.h"
#include "kernel/scene/host_memory.h"
#include "render/baked_fixture.h"

namespace shadecast {
namespace {

using BakedLight = BakedImage;
ON_ALL_BACKENDS(BakedLight);

TEST_P(BakedLight, NoLightLeaksIntoAClosedBox) {
  // The walls have no thickness, and their outsides are in full light. No ray can get in, so there
  // is no noise to allow for. One level is 0.03% of white.
  const auto [baked, path] =
      expect_like_path("{'file': 'cube.obj', 'material': 'm'}",
                       {sky, "lights=[{'type': 'directional', 'to_light': [1, 2, 3], 'angle': 30}]",
                        "bake.resolution=8",
                        "camera={'position': [-0.5, -0.4, -0.6], 'look_at': [1, 1, 1], 'fov': 80}"},
                       {.mean_error = 0.1, .outlier = 1, .outlier_share = 0.0});
  EXPECT_EQ(path.at(16, 16), (Rgba8{0, 0, 0, 255}));
}

TEST_P(BakedLight, NoLightLeaksThroughAThinWall) {
  // A wall of no thickness parts a closed box, between two columns of pixels and within a cell of
  // the bake. The lamp is on its right. The filter flattens the light there, for a mean error of
  // 0.8 levels, and on the left there is no light to have an error in.
  const auto [baked, path] = expect_like_path(
      "{'file': 'cube.obj', 'material': 'm'},"
      "{'file': 'square.obj', 'material': 'm', 'rotate': [0, 90, 0], 'translate': [0.05625, 0, 0]}",
      {"lights=[{'type': 'area', 'position': [0.5, 0, 0.5], 'look_at': [0.5, 0, -1], 'size': 0.8,"
       "'intensity': 6}]",
       "bake.resolution=10", "camera.position=[0, 0, 0.9]"},
      {.mean_error = 1.6, .outlier = 8, .outlier_share = 0.02});
  EXPECT_GT(path.at(17, 16).g, 100);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < 17; ++x) EXPECT_LE(baked.at(x, y).g, 1) << x << ", " << y;
  }
}

TEST_P(BakedLight, NoLightLeaksIntoAnAcuteCorner) {
  // The wall leans over the dark side, where the camera is, and meets the floor at 50 degrees.
  const Image image =
      draw(scene("{'file': 'cube.obj', 'material': 'm'},"
                 "{'file': 'square.obj', 'material': 'm', 'scale': 3, 'rotate': [0, 50, 10]}",
                 {"lights=[{'type': 'point', 'position': [0.8, 0, 0.8], 'intensity': 6}]",
                  "camera={'position': [-0.5, 0, -0.5], 'look_at': [0.84, 0, -1], 'up': [0, 0, 1], "
                  "'fov': 70}"}));
  EXPECT_EQ(count_between(image, 1, 256), 0);
}

TEST_P(BakedLight, AFloorInBouncedLightHasNoBlotches) {
  // The lamp faces the ceiling, so all of the floor's light is the bake's, and it varies slowly.
  // The filter lowers the middle by 4 levels and raises the rim by 5, for a mean error of 1.6.
  const auto [baked, path] = expect_like_path(
      floor + ", {'file': 'square.obj', 'material': 'm', 'translate': [0, 0, 1]}",
      {"lights=[{'type': 'area', 'position': [0, 0, 0.2], 'look_at': [0, 0, 1], 'size': 1,"
       "'intensity': 4}]",
       "camera.position=[0, 0, 0.9]"},
      {.mean_error = 2.6, .outlier = 7, .outlier_share = 0.02});
  EXPECT_GT(path.at(16, 16).g, 100);
}

TEST_P(BakedLight, ARoomWithOneWindowHasNoSpecks) {
  // The sky comes in through a third of the ceiling, so many surfels' few paths find none of it.
  // The camera sees back faces, whose surfels give up soonest. Faint blotches leave a mean error
  // of 4.
  folder.write("room.obj",
               "v -1 -1 -1\nv -1 -1 1\nv -1 1 -1\nv -1 1 1\nv 1 -1 -1\nv 1 -1 1\nv 1 1 -1\n"
               "v 1 1 1\nv 0.33 -1 1\nv 0.33 1 1\n"
               "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 9 10 4\n");
  const auto [baked, path] =
      expect_like_path("{'file': 'room.obj', 'material': 'm'}",
                       {sky, "bounces=4", "bake.resolution=24", "camera.position=[0, 0, 0.9]"},
                       {.mean_error = 6.0, .outlier = 16, .outlier_share = 0.01});
  EXPECT_GT(path.at(16, 16).g, 50);
}

TEST_P(BakedLight, ACornerHasNoBlotchesAndTakesOnItsWallsColour) {
  // Noise and the filter leave a mean error of 1.5 levels, and up to about 8 where the walls meet.
  const auto [baked, path] = expect_like_path(
      floor +
          ", {'file': 'square.obj', 'material': 'red', 'rotate': [0, 90, 0], "
          "'translate': [-1, 0, 1]}, {'file': 'square.obj', 'material': 'm', "
          "'rotate': [90, 0, 0], 'translate': [0, 1, 1]}",
      {sky, "bake.resolution=12",
       "camera={'position': [1, -1, 2], 'look_at': [-1, 1, 0], 'up': [0, 0, 1], 'fov': 35}"},
      {.mean_error = 2.6, .outlier = 8, .outlier_share = 0.02});
  EXPECT_GT(path.at(14, 20).r, path.at(14, 20).g + 10);
}

TEST_P(BakedLight, ASmallLampCastsANarrowPenumbra) {
  // The camera is under the ball, and sees only its shadow. A pixel has few shadow rays, so the
  // penumbra has a grain of up to 24 levels, for a mean error of 1.5.
  const auto [baked, path] = expect_like_path(
      floor + ", {'sphere': {'center': [0, 0, 1], 'radius': 0.3}, 'material': 'm'}",
      {"lights=[{'type': 'point', 'position': [0.1, 0, 3], 'radius': 0.2,"
       "'falloff': 'inverse-square', 'intensity': 9}]",
       "environment.color=[0.3, 0.3, 0.3]", "camera.position=[0, 0, 0.5]"},
      {.mean_error = 2.6, .outlier = 20, .outlier_share = 0.04});
  EXPECT_GT(path.at(2, 16).g, path.at(16, 16).g + 100);
}

TEST_P(BakedLight, AHardShadowOnAPlainFloorIsAntiAliased) {
  // Such a pixel is shaded once, and casts four rays from different samples. They span 22/32
  // of its width, so the slanted edge splits them in about 22 rows. One ray would do so in none.
  const Image image = draw(
      scene(floor + ", {'file': 'square.obj', 'material': 'm', 'rotate': [0, 0, 5], 'scale': 3,"
                    "'translate': [3, 0, 1]}",
            {"lights=[{'type': 'directional', 'to_light': [0, 0, 1]}]", "bounces=0",
             "camera.position=[0, 0, 0.5]"}));
  const int lit = image.at(2, 16).g;
  EXPECT_GT(lit, 200);
  EXPECT_EQ(image.at(29, 16).g, 0);
  EXPECT_GE(count_between(image, 20, lit - 10), side / 2);
}

TEST_P(BakedLight, AShadeCloseToALampCastsASharpShadow) {
  // The edge of the shade is magnified 40 times. It crosses about one pixel in each row.
  const Image image = draw(
      scene(floor + ", {'file': 'square.obj', 'material': 'm', 'rotate': [0, 0, 5], 'scale': 0.1,"
                    "'translate': [0.1, 0, 1.95]}",
            {"lights=[{'type': 'point', 'position': [0, 0, 2], 'falloff': 'inverse-square',"
             "'intensity': 4}]",
             "bounces=0", "camera.position=[0, 0, 0.5]"}));
  EXPECT_GT(image.at(10, 16).g, 190);
  EXPECT_EQ(image.at(21, 16).g, 0);
  EXPECT_LE(count_between(image, 0, 150), 2 * side);
}

TEST_P(BakedLight, AWallJustBehindALampCastsNoShadow) {
  // The floor's pixels are 50 times as wide as the gap. Only the rounding to bytes is left.
  const auto [baked, path] = expect_like_path(
      floor +
          ", {'file': 'square.obj', 'material': 'm', 'rotate': [0, 90, 0],"
          "'translate': [-1, 0, 1]}",
      {"lights=[{'type': 'point', 'position': [-0.999, 0, 1], 'falloff': 'inverse-square',"
       "'intensity': 1}]",
       "bounces=0"},
      {.mean_error = 0.5, .outlier = 1, .outlier_share = 0.0});
  EXPECT_GT(path.at(16, 16).g, 100);
}

TEST_P(BakedLight, AnUnlitSurfaceKeepsItsBytesBesideAnEdge) {
  // Only the pixels that the slanted edge crosses, about one in each row, lie between the colours.
  const Image image = draw(scene(
      "{'file': 'square.obj', 'material': 'dark'}, {'file': 'square.obj', 'material': 'white',"
      "'rotate': [0, 0, 5], 'scale': 3, 'translate': [3, 0, 1]}",
      {"materials.dark={'model': 'unlit', 'color': '#404040'}",
       "materials.white={'model': 'unlit', 'color': '#ffffff'}"}));
  EXPECT_EQ(image.at(2, 16).g, 64);
  EXPECT_LE(count_between(image, 64, 255), side + 4);
}

TEST_P(BakedLight, ALargeLampCastsAWidePenumbra) {
  // This shadow is read between surfels, which lightens the rim of its core by up to 15 levels. The
  // mean error is 1.3.
  const auto [baked, path] = expect_like_path(
      floor + ", {'sphere': {'center': [0, 0, 0.7], 'radius': 0.4}, 'material': 'm'}",
      {"lights=[{'type': 'area', 'position': [0.2, 0, 3], 'look_at': [0.2, 0, 0], 'size': 2,"
       "'intensity': 8}]",
       "environment.color=[0.3, 0.3, 0.3]", "camera.position=[0, 0, 0.2]"},
      {.mean_error = 2.0, .outlier = 12, .outlier_share = 0.02});
  EXPECT_GT(path.at(0, 0).g, path.at(16, 16).g + 100);
}

TEST_P(BakedLight, ACreviceNarrowerThanACellIsDark) {
  // Two blocks stand 0.1125 apart, which is two pixels and less than one cell of the bake. The
  // crevice is 6% of the picture, and up to 8 levels too light. The mean error is 0.2.
  const std::string block = "{'file': 'cube.obj', 'material': 'm', 'scale': [0.471875, 1, 0.1], ";
  const auto [baked, path] = expect_like_path(
      floor + ", " + block + "'translate': [-0.528125, 0, 0.1]}, " + block +
          "'translate': [0.528125, 0, 0.1]}",
      {sky, "bake.resolution=12"}, {.mean_error = 0.5, .outlier = 12, .outlier_share = 0.01});
  EXPECT_GT(path.at(8, 16).g, path.at(16, 16).g + 50);
}

TEST_P(BakedLight, ALedgeCastsItsThinShadowWithoutDashes) {
  // A strip stands a third of a cell over the floor, and the lamp shines along the floor from its
  // side. The mean error is 1.6.
  const auto [baked, path] =
      expect_like_path(floor +
                           ", {'file': 'cube.obj', 'material': 'm', 'scale': [1, 0.25, 0.02], "
                           "'translate': [0, 0.25, 0.02]}",
                       {"lights=[{'type': 'area', 'position': [0, 4, 2], 'look_at': [0, 0, 0], "
                        "'size': 3, 'intensity': 12}]"},
                       {.mean_error = 3.0, .outlier = 20, .outlier_share = 0.02});
  for (int x = 0; x < side; ++x) {
    EXPECT_LT(path.at(x, 16).g + 60, path.at(x, 22).g);
    EXPECT_LT(baked.at(x, 16).g + 60, baked.at(x, 22).g) << x;
  }
}

TEST(SharedLookUps, ThePointsOnAndUnderAStepAreLookedUpApart) {
  // The lower one may lie in a thin shadow, which only its own look-up would trace.
  SurfelsView surfels{};
  surfels.spacing = 1.0f;
  SharedLookUps shared;
  const auto lead_for = [&](std::uint32_t number, glm::vec3 position) {
    SurfacePoint point{};
    point.surface.position = position;
    point.surface.normal = {0.0f, 0.0f, 1.0f};
    return shared.lead_for(surfels, number, point);
  };
  EXPECT_EQ(lead_for(0, {0.0f, 0.0f, 0.0f}), 0);
  EXPECT_EQ(lead_for(1, {0.3f, 0.0f, 0.0f}), 0);
  EXPECT_EQ(lead_for(2, {0.0f, 0.0f, -0.3f}), 2);
}

TEST_P(BakedLight, TheGroundHasTheShadowOfPathWithoutItsGrain) {
  // The mean error is 1.7, much of it `path`'s own grain.
  const std::string ball = "{'sphere': {'center': [0, 0.6, 0], 'radius': 0.5}, 'material': 'm'}";
  const Overrides view = {"ground={'height': 0}", "environment.color=[0.4, 0.4, 0.4]",
                          "lights=[{'type': 'area', 'position': [1, 4, 0], 'look_at': [0, 0, 0], "
                          "'size': 3, 'intensity': 3}]",
                          "camera={'position': [0, 0.05, 0], 'look_at': [0, 0, 0], 'up': [0, 0, "
                          "-1], 'ortho_height': 2}"};
  const auto [baked, path] =
      expect_like_path(ball, view, {.mean_error = 3.0, .outlier = 8, .outlier_share = 0.02});
  EXPECT_GT(path.at(14, 16).a, path.at(31, 0).a + 100);
  // Away from the middle the shadow only fades, where grain would make it rise and fall.
  for (int x = 17; x < side; ++x) EXPECT_LE(baked.at(x, 16).a, baked.at(x - 1, 16).a + 1) << x;
}

TEST_P(BakedLight, ATangleKeepsItsLightWithFewerPaths) {
  // 1,500 leaves fill a slab that is four cells deep. Their grain and the blur among them leave a
  // mean error of 5.5, which averages out over the picture to well under a level.
  std::mt19937 random(1);
  const auto within = [&](double reach) { return reach * (random() * 0x1p-31 - 1.0); };
  std::string leaves;
  for (int leaf = 0; leaf < 1500; ++leaf) {
    const double x = within(0.9), y = within(0.9), z = within(0.3);
    for (int corner = 0; corner < 3; ++corner) {
      leaves += "v";
      for (const double middle : {x, y, z}) leaves += " " + std::to_string(middle + within(0.1));
      leaves += "\n";
    }
    leaves += "f -3 -2 -1\n";
  }
  folder.write("leaves.obj", leaves);
  const std::string objects =
      floor.substr(0, floor.size() - 1) +
      ", 'translate': [0, 0, -0.5]}, {'file': 'leaves.obj', 'material': 'm'}";
  const Overrides overrides{sky, "bake.resolution=12"};
  const auto layout = scene(objects, overrides).look->surfels;
  const SurfelsView surfels{*layout, HostMemory::view(layout->cells), {}, {}};
  const auto tangled = std::ranges::count_if(
      layout->sites, [&](const SurfelSite& site) { return is_in_tangle(surfels, site.position); });
  ASSERT_GT(tangled, std::ssize(layout->sites) / 3);

  const auto [baked, path] = expect_like_path(
      objects, overrides, {.mean_error = 8.0, .outlier = 30, .outlier_share = 0.02});
  double bias = 0.0;
  for (int i = 0; i < side * side; ++i) bias += baked.pixels[i].g - path.pixels[i].g;
  EXPECT_NEAR(bias / (side * side), 0.0, 1.5);
}

TEST_P(BakedLight, AViewDoesNotDependOnWhatWasDrawnBefore) {
  // The CPU bakes surfels as views need them.
  const std::string objects =
      floor + ", {'sphere': {'center': [0, 0, 0.4], 'radius': 0.4}, 'material': 'red'}";
  Scene first = scene(objects, {sky}), second = scene(objects, {sky});
  const Image alone = draw(first);
  const CameraDescription own = std::exchange(
      second.camera,
      {.position = glm::dvec3(2, 0, 0.5), .look_at = glm::dvec3(1, 0, 0), .fov_degrees = 10});
  draw(second);
  second.camera = own;
  EXPECT_EQ(draw(second).pixels, alone.pixels);
}

}  // namespace
}  // namespace shadecast
