// Ties, alpha and shadows, along the ray down the Z axis.

#include "io/error.h"
#include "render/render_fixture.h"

namespace shadecast {
namespace {

class Layers : public RenderTest {
 protected:
  Scene scene(const std::string& objects, const std::vector<std::string>& overrides = {}) {
    write_square();
    return load(R"('image': {'width': 1, 'height': 1, 'samples': 1, 'color_space': 'gamma'},
        'camera': {'position': [0, 0, 4], 'look_at': [0, 0, 0]}, 'ambient': [0, 0, 0],
        'lights': [{'type': 'directional', 'to_light': [3, 0, 4], 'shadows': true}],
        'materials': {'red': {'model': 'unlit', 'color': [1, 0, 0]},
                      'green': {'model': 'unlit', 'color': [0, 1, 0]},
                      'veil': {'model': 'unlit', 'color': [0, 0, 1, 0.4]},
                      'matte': {'model': 'lambert'}},
        'objects': [)" +
                    objects + "]",
                overrides);
  }

  static std::string square(const std::string& material, const std::string& more = "") {
    return "{'file': 'square.obj', 'material': '" + material + "'" + (more.empty() ? "" : ", ") +
           more + "}";
  }
};
ON_ALL_BACKENDS(Layers);

TEST_P(Layers, FrontFaceWinsATieAndThenTheFirstObject) {
  const std::string back = square("red", "'rotate': [0, 180, 0]");
  for (const std::string& objects : {back + "," + square("green"), square("green") + "," + back,
                                     square("green") + "," + square("red")}) {
    const Image image =
        draw(scene(objects, {"image.width=64", "image.height=64", "camera.position=[1, 2, 3]"}));
    EXPECT_TRUE(shows(image.at(32, 32), {0, 1, 0, 1}));
    for (const Rgba8 pixel : image.pixels) ASSERT_EQ(pixel.r, 0);
  }
}

TEST_P(Layers, BlendOnceEvenOnASharedEdge) {
  const std::string veil = square("veil", "'translate': [0, 0, 1]");
  EXPECT_TRUE(shows(draw(scene(veil)).at(0, 0), {0, 0, 1, 0.4}));
  EXPECT_TRUE(shows(draw(scene(veil + "," + square("red"))).at(0, 0), {0.6, 0, 0.4, 1}));
  EXPECT_TRUE(
      shows(draw(scene(veil, {"image.background=[0, 1, 0, 1]"})).at(0, 0), {0, 0.6, 0.4, 1}));
}

TEST_P(Layers, SphereHasTwoLayers) {
  EXPECT_TRUE(
      shows(draw(scene("{'sphere': {}, 'material': 'veil'}")).at(0, 0), {0, 0, 1, 1 - 0.6 * 0.6}));
}

TEST_P(Layers, PassesTakeTheFirstHitWithHalfAlpha) {
  const std::string objects = square("veil", "'translate': [0, 0, 1]") + "," + square("red");
  EXPECT_EQ(draw<std::uint32_t>(scene(objects), Pass::id).at(0, 0), 2);
  EXPECT_FLOAT_EQ(draw<float>(scene(objects), Pass::depth).at(0, 0), 4.0f);
  EXPECT_FLOAT_EQ(draw<float>(scene(objects, {"materials.veil.color.3=0.5"}), Pass::depth).at(0, 0),
                  3.0f);
}

TEST_P(Layers, ShadowsRespectAlpha) {
  // Bare, nl = 0.8. The second square is in the light's way, and not in the eye's.
  const std::string objects = square("matte") + "," + square("veil", "'translate': [1.5, 0, 2]");
  const auto lit = [&](const std::vector<std::string>& overrides) {
    return draw(scene(objects, overrides)).at(0, 0);
  };
  EXPECT_TRUE(shows(lit({}), grey(0.8 * 0.6)));
  EXPECT_TRUE(shows(lit({"materials.veil.alpha_mode=mask"}), grey(0.8)));
  EXPECT_TRUE(
      shows(lit({"materials.veil.alpha_mode=mask", "materials.veil.alpha_cutoff=0.3"}), grey(0)));
  EXPECT_TRUE(shows(lit({"objects.1.material=red"}), grey(0)));
  EXPECT_TRUE(shows(lit({"objects.1.material=red", "lights.0.shadows=false"}), grey(0.8)));
}

TEST_P(Layers, ShadowRaysStopAtTheLight) {
  const Scene beyond =
      scene(square("matte") + "," + square("red", "'translate': [0, 0, 5]"),
            {"lights=[{'type': 'point', 'position': [0, 0, 2], 'shadows': true}]"});
  EXPECT_TRUE(shows(draw(beyond).at(0, 0), grey(0.5)));
}

TEST_P(Layers, AmbientOcclusionIsTheFormFactor) {
  // A sphere of radius r, whose centre is d away and at an angle t to the normal, hides
  // (r / d)^2 cos t of the sky: here (2 / 5)^2 * 4 / 5.
  const Scene hidden = scene(
      square("matte") + ", {'sphere': {'center': [3, 0, 4], 'radius': 2}}",
      {"lights=[]", "ambient=[1, 1, 1]", "ambient_occlusion={'samples': 4096, 'distance': 9}"});
  EXPECT_TRUE(shows(draw(hidden).at(0, 0), grey(1 - 0.16 * 0.8), 1.5));
}

TEST_P(Layers, GroundShowsOnlyTheShadow) {
  const auto ground_at = [&](const std::string& x, Pass pass) {
    return draw(scene("{'sphere': {'center': [0, 3, 0]}}",
                      {"ground={'height': 0, 'opacity': 0.6}", "lights.0.to_light=[0, 1, 0]",
                       "camera={'position': [0, 1, 9], 'look_at': [" + x + ", 0, 0]}"}),
                pass)
        .at(0, 0);
  };
  EXPECT_TRUE(shows(ground_at("0", Pass::color), grey(0, 0.6)));
  EXPECT_TRUE(shows(ground_at("2", Pass::color), grey(0, 0)));
  EXPECT_TRUE(shows(ground_at("0", Pass::normal), grey(0, 0)));
}

TEST_P(Layers, ConvexMeshHasNoAcneAndASmoothTerminatorAtAnyScale) {
  constexpr int rings = 12, around = 24;
  for (const auto& [size, offset] : {std::pair{1.0, 0.0}, {1e-3, 0.0}, {1e5, 0.0}, {1.0, 1e7}}) {
    std::string obj;
    for (int i = 0; i < (rings + 1) * around; ++i) {
      const int ring = i / around, next = ring * around + (i + 1) % around;
      const double up = M_PI * ring / rings, turn = 2 * M_PI * i / around;
      const glm::dvec3 n(std::sin(up) * std::sin(turn), -std::cos(up),
                         std::sin(up) * std::cos(turn));
      const glm::dvec3 p = n * size + offset;
      obj += fmt::format("v {} {} {}\nvn {} {} {}\n", p.x, p.y, p.z, n.x, n.y, n.z);
      if (ring == 0) continue;
      obj += fmt::format("f {0}//{0} {1}//{1} {2}//{2} {3}//{3}\n", i + 1 - around,
                         next + 1 - around, next + 1, i + 1);
    }
    folder.write("ball.obj", obj);
    std::vector<std::string> overrides{"camera=null", "image.width=96", "image.height=96",
                                       "lights.0.to_light=[-3, 1, 2]"};
    const Image shadowed = draw(scene("{'file': 'ball.obj', 'material': 'matte'}", overrides));
    overrides.emplace_back("lights.0.shadows=false");
    const Image plain = draw(scene("{'file': 'ball.obj', 'material': 'matte'}", overrides));
    int lit = 0;
    for (std::size_t i = 0; i < plain.pixels.size(); ++i) {
      lit += plain.pixels[i].r > 0 ? 1 : 0;
      ASSERT_NEAR(shadowed.pixels[i].r, plain.pixels[i].r, 2) << size << " at " << offset;
    }
    EXPECT_GT(lit, 2000);
    // Half-Lambert is 1/2 at the terminator, and all beyond that lies in the ball's own shadow.
    overrides.back() = "model=half-lambert";
    for (const Rgba8 pixel :
         draw(scene("{'file': 'ball.obj', 'material': 'matte'}", overrides)).pixels) {
      ASSERT_TRUE(pixel.r == 0 || pixel.r >= 127) << int{pixel.r};
    }
  }
}

}  // namespace
}  // namespace shadecast
