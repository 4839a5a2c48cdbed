// Reflections, glass and normal maps under `baked`.

#include "render/baked_fixture.h"

namespace shadecast {
namespace {

using BakedGloss = BakedImage;
ON_ALL_BACKENDS(BakedGloss);

TEST_P(BakedGloss, AMirrorThatAMapMakesShowsAntiAliasedEdges) {
  // The camera looks away from a white square, and sees it in the floor. Two shadings a pixel leave
  // part of the pixels on its slanted edge half white. The mirror is a strip along that edge, and
  // the middles of the floor's triangles are rough.
  std::vector<Rgba8> strip(16, {0, 255, 255, 255});
  std::fill_n(strip.begin() + 6, 4, Rgba8{0, 0, 255, 255});
  write_png("smooth.png", 16, strip);
  const Image image = draw(scene(
      "{'file': 'square.obj', 'material': 'mirror'}, {'file': 'square.obj', 'material': 'white',"
      "'rotate': [0, 0, 5], 'scale': 3, 'translate': [3, 0, 1]}",
      {"materials.mirror={'model': 'pbr', 'color': [1, 1, 1], 'metallic': 1, 'roughness': 1,"
       "'metallic_roughness_texture': 'smooth.png'}",
       "materials.white={'model': 'unlit', 'color': [1, 1, 1]}", "camera.position=[0, 0, 0.5]"}));
  EXPECT_LT(image.at(13, 16).g, 20);
  EXPECT_GT(image.at(18, 16).g, 240);
  int half_white = 0;
  for (int y = 0; y < side; ++y) {
    for (int x = 14; x < 18; ++x) half_white += abs(image.at(x, y).g - 188) < 20 ? 1 : 0;
  }
  EXPECT_GE(half_white, side / 4);
}

TEST_P(BakedGloss, ASharpLobeThatGrazesItsFaceLeavesNoBlackSpecks) {
  // The normals lean away from the camera, as near a smooth mesh's outline, so the lobe lies along
  // the face. Nothing is in its way, and so every pixel shows the same even sky.
  folder.write("leaning.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nvn 0 0.8 0.6\nf 1//1 2//1 3//1\n");
  const Image image = draw(scene("{'file': 'leaning.obj', 'material': 'lacquer'}",
                                 {sky,
                                  "materials.lacquer={'model': 'pbr', 'color': [0, 0, 0], "
                                  "'metallic': 0, 'roughness': 0.14}"}));
  const auto [darkest, brightest] = std::ranges::minmax(image.pixels, {}, &Rgba8::g);
  EXPECT_GT(darkest.g, 20);
  EXPECT_LE(brightest.g - darkest.g, 2);
}

TEST_P(BakedGloss, ANormalMapThatIsFinerThanThePixelsKeepsItsRoughening) {
  // Grooves half a pixel wide tilt the normal by 45 degrees to either side, so a lamp overhead
  // gives cos 45 of its light. One shading would find the floor flat, and 30 levels too bright.
  // Four blend the grooves in part, for an error of 10.
  std::vector<Rgba8> grooves;
  for (int i = 0; i < 128 * 128; ++i)
    grooves.push_back(i % 4 < 2 ? Rgba8{38, 128, 218, 255} : Rgba8{218, 128, 218, 255});
  write_png("grooves.png", 128, grooves);
  const auto [baked, path] = expect_like_path(
      "{'file': 'square.obj', 'material': 'grooved'}",
      {"materials.grooved={'model': 'pbr', 'color': [0.8, 0.8, 0.8], 'metallic': 0,"
       "'roughness': 1, 'normal_texture': 'grooves.png'}",
       "lights=[{'type': 'directional', 'to_light': [0, 0, 1]}]", "camera.ortho_height=2"},
      {.mean_error = 15.0, .outlier = 20, .outlier_share = 0.02});
  EXPECT_LT(path.at(16, 16).g, 190);
}

TEST_P(BakedGloss, ARoughMetalFloorReflectsWhatStandsOnIt) {
  // The camera sees only the floor, and in it a red wall. Glossy rays leave a grain of 3
  // levels, and the bake's guess, which is too grey, keeps some weight. The mean error is 6.6.
  const auto [baked, path] = expect_like_path(
      "{'file': 'square.obj', 'material': 'steel'}, {'file': 'square.obj', 'material': 'red',"
      "'scale': 0.5, 'rotate': [90, 0, 0], 'translate': [0, 0.6, 0.5]}",
      {sky, "materials.steel={'model': 'pbr', 'metallic': 1, 'roughness': 0.3}",
       "camera={'position': [0, -2, 2], 'look_at': [0, 0, 0], 'up': [0, 0, 1], 'ortho_height': "
       "0.8}"},
      {.mean_error = 9.0, .outlier = 20, .outlier_share = 0.04});
  EXPECT_GT(path.at(16, 6).r, path.at(16, 6).g + 50);
}

TEST_P(BakedGloss, AnEmitterShowsInAGlossyFloor) {
  // The edge of its reflection has a grain, and the bake's guess a faint halo.
  const auto [baked, path] = expect_like_path(
      "{'file': 'square.obj', 'material': 'tiles'}, {'file': 'square.obj', 'material': 'sign',"
      "'scale': 0.2, 'rotate': [90, 0, 0], 'translate': [0, 0.6, 0.6]}",
      {"materials.tiles={'model': 'pbr', 'color': [0, 0, 0], 'roughness': 0.15}",
       "materials.sign={'model': 'lambert', 'emission': [1, 1, 1]}", "image.exposure=3",
       "camera={'position': [0, -2, 2], 'look_at': [0, 0, 0], 'up': [0, 0, 1], 'ortho_height': "
       "0.8}"},
      {.mean_error = 8.0, .outlier = 20, .outlier_share = 0.04});
  EXPECT_GT(path.at(16, 16).g, path.at(2, 16).g + 100);
}

TEST_P(BakedGloss, RoughGlassBlursWhatLiesBehindIt) {
  // The floor's right half is black. Through clear glass, its edge would take one pixel. The
  // grain leaves a mean error of 3.9.
  const auto [baked, path] = expect_like_path(
      floor +
          ", {'file': 'square.obj', 'material': 'black', 'translate': [1, 0, 0.01]},"
          "{'file': 'cube.obj', 'material': 'glass', 'scale': [2, 2, 0.05], 'translate': [0, 0, "
          "1]}",
      {sky, "camera.ortho_height=1", "materials.black={'model': 'lambert', 'color': [0, 0, 0]}",
       "materials.glass={'model': 'pbr', 'transmission': 1, 'roughness': 0.4}"},
      {.mean_error = 6.0, .outlier = 20, .outlier_share = 0.04});
  EXPECT_GT(path.at(2, 16).g, path.at(29, 16).g + 50);
  EXPECT_LT(path.at(15, 16).g, path.at(16, 16).g + 20);
}

TEST_P(BakedGloss, BlendedGlassBehindGlassLosesNoLight) {
  // Clear glass neither absorbs nor emits, so every pixel shows the even sky.
  const Image image = draw(scene(
      "{'file': 'square.obj', 'material': 'glass', 'scale': 9, 'translate': [0, 0, 1]},"
      "{'file': 'square.obj', 'material': 'veil', 'scale': 9}",
      {sky,
       "materials.glass={'model': 'pbr', 'color': [1, 1, 1], 'transmission': 1, 'roughness': 0}",
       "materials.veil={'model': 'pbr', 'color': [1, 1, 1, 0.5], 'alpha_mode': 'blend',"
       "'transmission': 1, 'roughness': 0}"}));
  // Without the half that the second pane refracts, it would be about 50 levels darker.
  EXPECT_NEAR(image.at(16, 16).g, 0.8 * 255, 1.0);
}

TEST_P(BakedGloss, ANearlyOpaqueMirrorBehindGlassHidesWhatIsBehindIt) {
  // Glass of this index reflects enough to take the chain's only fork. The red floor lies behind
  // the mirror, and at most a hundredth of it may show, which is 25 levels.
  const Image image = draw(scene(
      "{'file': 'square.obj', 'material': 'glass', 'translate': [0, 0, 2]},"
      "{'file': 'square.obj', 'material': 'mirror', 'translate': [0, 0, 1]},"
      "{'file': 'square.obj', 'material': 'card'}",
      {"environment.color=[0, 0, 1]", "materials.card={'model': 'unlit', 'color': [1, 0, 0]}",
       "materials.glass={'model': 'pbr', 'color': [1, 1, 1], 'transmission': 1, 'roughness': 0,"
       "'ior': 2.4}",
       "materials.mirror={'model': 'pbr', 'color': [1, 1, 1, 0.99], 'alpha_mode': 'blend',"
       "'metallic': 1, 'roughness': 0}"}));
  EXPECT_LE(image.at(16, 16).r, 25);
  EXPECT_GT(image.at(16, 16).b, 150);
}

TEST_P(BakedGloss, AStrongNormalMapGetsNoLightFromBehindItsSurface) {
  // Half of the lamp lies behind the floor's plane. The map tilts the normal towards the lamp on
  // the left, and away from it on the right. The lobes' fits leave a mean error of 3.2.
  write_png("tilt.png", 2, {{38, 128, 218, 255}, {218, 128, 218, 255}});
  const auto [baked, path] =
      expect_like_path("{'file': 'square.obj', 'material': 'bumpy'}",
                       {"materials.bumpy={'model': 'pbr', 'color': [0.6, 0.6, 0.6], 'metallic': "
                        "0.5, 'roughness': 0.5,"
                        "'normal_texture': 'tilt.png'}",
                        "lights=[{'type': 'area', 'position': [-10, 0, 0], 'look_at': [0, 0, 0], "
                        "'size': 25, 'intensity': 2}]",
                        "environment.color=[0.2, 0.2, 0.2]"},
                       {.mean_error = 5.0, .outlier = 20, .outlier_share = 0.04});
  EXPECT_GT(path.at(7, 16).g, path.at(24, 16).g + 50);
}

TEST_P(BakedGloss, TheGlossyFilterHasNoSeamsInATallPicture) {
  // The CPU develops such a picture in several rounds of bands. The reference holds all rows at
  // once.
  const Scene tall = scene(
      "{'file': 'square.obj', 'material': 'steel'}, {'file': 'square.obj', 'material': 'red',"
      "'rotate': [0, 90, 0], 'translate': [0.05, 0, 0]}",
      {sky, "materials.steel={'model': 'pbr', 'metallic': 1, 'roughness': 0.4}", "image.width=6",
       "image.height=300", "image.samples=4"});
  const Image wanted = expect_like_reference(tall);
  EXPECT_GT(wanted.at(2, 256).r, wanted.at(2, 256).g + 15);
}

TEST_P(BakedGloss, AGlowingMetalTakesTheSameRaysOnEveryBackEnd) {
  // A brighter point takes fewer glossy rays, and its emission counts for that.
  const Image wanted = expect_like_reference(
      scene("{'file': 'square.obj', 'material': 'steel'}, {'file': 'square.obj', 'material': 'red',"
            "'rotate': [0, 90, 0], 'translate': [0.05, 0, 0]}",
            {sky,
             "materials.steel={'model': 'pbr', 'metallic': 1, 'roughness': 0.4,"
             "'emission': [0.6, 0.6, 0.6]}"}));
  EXPECT_GT(wanted.at(12, 16).r, wanted.at(12, 16).g + 5);
}

}  // namespace
}  // namespace shadecast
