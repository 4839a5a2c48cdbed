// Whole pictures of `baked` against `path`, on the scenes where a bake is known to go wrong.
//
// Each test says what a correct bake differs by, and why. The bounds are up to twice that, which is
// room for another pattern of noise and for samples that share their shading.

#include <algorithm>
#include <random>

#include "kernel/integrator/bake/solve.h"
#include "kernel/scene/host_memory.h"
#include "render/render_fixture.h"

namespace shadecast {
namespace {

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
ON_ALL_BACKENDS(BakedImage);

TEST_P(BakedImage, NoLightLeaksIntoAClosedBox) {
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

TEST_P(BakedImage, NoLightLeaksThroughAThinWall) {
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

TEST_P(BakedImage, AFloorInBouncedLightHasNoBlotches) {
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

TEST_P(BakedImage, ACornerHasNoBlotchesAndTakesOnItsWallsColour) {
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

TEST_P(BakedImage, ASmallLampCastsANarrowPenumbra) {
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

TEST_P(BakedImage, AHardShadowOnAPlainFloorIsAntiAliased) {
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

TEST_P(BakedImage, AShadeCloseToALampCastsASharpShadow) {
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

TEST_P(BakedImage, AWallJustBehindALampCastsNoShadow) {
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

TEST_P(BakedImage, AnUnlitSurfaceKeepsItsBytesBesideAnEdge) {
  // Only the pixels that the slanted edge crosses, about one in each row, lie between the colours.
  const Image image = draw(scene(
      "{'file': 'square.obj', 'material': 'dark'}, {'file': 'square.obj', 'material': 'white',"
      "'rotate': [0, 0, 5], 'scale': 3, 'translate': [3, 0, 1]}",
      {"materials.dark={'model': 'unlit', 'color': '#404040'}",
       "materials.white={'model': 'unlit', 'color': '#ffffff'}"}));
  EXPECT_EQ(image.at(2, 16).g, 64);
  EXPECT_LE(count_between(image, 64, 255), side + 4);
}

TEST_P(BakedImage, AMirrorThatAMapMakesShowsAntiAliasedEdges) {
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

TEST_P(BakedImage, ASharpLobeThatGrazesItsFaceLeavesNoBlackSpecks) {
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

TEST_P(BakedImage, ANormalMapThatIsFinerThanThePixelsKeepsItsRoughening) {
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

TEST_P(BakedImage, ALargeLampCastsAWidePenumbra) {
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

TEST_P(BakedImage, ACreviceNarrowerThanACellIsDark) {
  // Two blocks stand 0.1125 apart, which is two pixels and less than one cell of the bake. The
  // crevice is 6% of the picture, and up to 8 levels too light. The mean error is 0.2.
  const std::string block = "{'file': 'cube.obj', 'material': 'm', 'scale': [0.471875, 1, 0.1], ";
  const auto [baked, path] = expect_like_path(
      floor + ", " + block + "'translate': [-0.528125, 0, 0.1]}, " + block +
          "'translate': [0.528125, 0, 0.1]}",
      {sky, "bake.resolution=12"}, {.mean_error = 0.5, .outlier = 12, .outlier_share = 0.01});
  EXPECT_GT(path.at(8, 16).g, path.at(16, 16).g + 50);
}

TEST_P(BakedImage, ALedgeCastsItsThinShadowWithoutDashes) {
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

TEST_P(BakedImage, ARoughMetalFloorReflectsWhatStandsOnIt) {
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

TEST_P(BakedImage, AnEmitterShowsInAGlossyFloor) {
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

TEST_P(BakedImage, RoughGlassBlursWhatLiesBehindIt) {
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

TEST_P(BakedImage, AStrongNormalMapGetsNoLightFromBehindItsSurface) {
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

TEST_P(BakedImage, TheGroundHasTheShadowOfPathWithoutItsGrain) {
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

TEST_P(BakedImage, ATangleKeepsItsLightWithFewerPaths) {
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

TEST_P(BakedImage, TheGlossyFilterHasNoSeamsInATallPicture) {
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

TEST_P(BakedImage, AGlowingMetalTakesTheSameRaysOnEveryBackEnd) {
  // A brighter point takes fewer glossy rays, and its emission counts for that.
  const Image wanted = expect_like_reference(
      scene("{'file': 'square.obj', 'material': 'steel'}, {'file': 'square.obj', 'material': 'red',"
            "'rotate': [0, 90, 0], 'translate': [0.05, 0, 0]}",
            {sky,
             "materials.steel={'model': 'pbr', 'metallic': 1, 'roughness': 0.4,"
             "'emission': [0.6, 0.6, 0.6]}"}));
  EXPECT_GT(wanted.at(12, 16).r, wanted.at(12, 16).g + 5);
}

TEST_P(BakedImage, AViewDoesNotDependOnWhatWasDrawnBefore) {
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
