// Soft, bounced and refracted light against closed forms, under each integrator that has it.

#include "render/render_fixture.h"

namespace shadecast {
namespace {

using Overrides = std::vector<std::string>;

// One narrow pixel looks down the Z axis at the middle of a square of albedo 0.6, in the dark.
class LightTransport : public RenderTest {
 protected:
  Scene scene(const std::string& integrator, const std::string& objects, Overrides overrides) {
    write_square();
    overrides.insert(
        overrides.begin(),
        {"integrator=" + integrator, integrator == "path" ? "image.samples=1024" : "version=1"});
    return load(R"('image': {'width': 1, 'height': 1, 'color_space': 'gamma'},
        'camera': {'position': [0, 0, 1.9], 'look_at': [0, 0, 0], 'ortho_height': 0.025},
        'environment': {'color': [0, 0, 0]}, 'lights': [], 'bake': {'resolution': 12, 'paths': 128},
        'materials': {'m': {'model': 'lambert', 'color': [0.6, 0.6, 0.6]},
                      'black': {'model': 'lambert', 'color': [0, 0, 0]},
                      'glow': {'model': 'lambert', 'color': [0, 0, 0], 'emission': [1, 1, 1]},
                      'glass': {'model': 'pbr', 'roughness': 0, 'transmission': 1}},
        'objects': [)" +
                    objects + "]",
                overrides);
  }

  void expect(const Overrides& integrators, const std::string& objects, const Overrides& overrides,
              double value, double levels = 1.0) {
    for (const std::string& integrator : integrators) {
      EXPECT_TRUE(shows(draw(scene(integrator, objects, overrides)).at(0, 0), grey(value), levels))
          << integrator;
    }
  }

  const Overrides traced{"baked", "path"}, all{"direct", "baked", "path"};
  const std::string floor = "{'file': 'square.obj', 'material': 'm'}";
  const std::string white_sky = "environment.color=[1, 1, 1]";
};
ON_ALL_BACKENDS(LightTransport);

TEST_P(LightTransport, AnAreaLightGivesItsFormFactorFromOneSideAndIsNotSeen) {
  // A square of side 2 at height 1 is one face of a cube around the point.
  const double factor = 4 / M_PI * std::atan(std::sqrt(0.5)) * std::sqrt(0.5);
  const std::string lamp =
      "lights=[{'type': 'area', 'position': [0, 0, 1], 'look_at': [0, 0, 0], 'size': 2}]";
  expect(all, floor, {lamp}, 0.6 * factor);
  expect(all, floor, {lamp, "lights.0.look_at=[0, 0, 2]"}, 0.0);
}

TEST_P(LightTransport, ATinyAreaLightIsAPoint) {
  expect(all, floor,
         {"lights=[{'type': 'area', 'position': [3, 0, 4], 'look_at': [0, 0, 0], 'size': 1e-4,"
          "'intensity': 2.5e9}]"},
         0.6 * 0.8 / M_PI);
}

TEST_P(LightTransport, AMirrorShowsAnAreaLightBeforeACeiling) {
  const std::string ceiling = "{'file': 'square.obj', 'material': 'black', 'translate': [0, 0, 2]}";
  expect(traced, floor + "," + ceiling,
         {"materials.m={'model': 'pbr', 'metallic': 1, 'roughness': 0}",
          "lights=[{'type': 'area', 'position': [0, 0, 1], 'look_at': [0, 0, 0], 'size': 1,"
          "'intensity': 0.5}]"},
         0.5);
}

TEST_P(LightTransport, AVastFloorKeepsASmallShadow) {
  expect({"baked"}, floor + ", {'sphere': {'center': [3, 0, 4], 'radius': 2}, 'material': 'black'}",
         {white_sky, "objects.0.scale=1000", "bake.paths=1024", "bake.resolution=8"},
         0.6 * (1 - 0.128), 2.5);
}

TEST_P(LightTransport, AlphaBlendsBehindGlass) {
  const std::string objects =
      "{'file': 'square.obj', 'material': 'glow'},"
      "{'file': 'square.obj', 'material': 'glass', 'translate': [0, 0, 1]}";
  const std::string veil = "materials.glow.color=[0, 0, 0, 0.4]";
  expect({"direct", "baked"}, objects, {veil}, 0.96 * 0.4);
  // Paths draw lots at alpha: 1024 of them have a standard deviation of 3.9 levels.
  expect({"path"}, objects, {veil}, 0.96 * 0.4, 3 * 3.9);
}

TEST_P(LightTransport, ToonRampsTakeAPhysicalLampAtItsDistance) {
  expect(all, floor,
         {"materials.m.model=toon-ramp",
          "lights=[{'type': 'point', 'position': [0, 0, 2], 'falloff': 'inverse-square'}]"},
         0.6 / 4);
}

TEST_P(LightTransport, ALampsSizeDoesNotChangeItsLight) {
  const std::string lamp =
      "lights=[{'type': 'point', 'position': [0, 0, 2], 'falloff': 'inverse-square'}]";
  expect(all, floor, {lamp}, 0.6 / 4);
  expect(all, floor, {lamp, "lights.0.radius=0.5"}, 0.6 / 4);
  expect(all, floor, {"lights=[{'type': 'directional', 'to_light': [3, 0, 4], 'angle': 20}]"},
         0.48);
}

TEST_P(LightTransport, AnEdgeAcrossTheMiddleOfASunHidesHalfOfIt) {
  const std::string roof = "{'file': 'square.obj', 'material': 'black', 'translate': [1, 0, 2]}";
  expect(all, floor + "," + roof,
         {"lights=[{'type': 'directional', 'to_light': [0, 0, 1], 'angle': 10, 'shadows': true}]"},
         0.3, 5.0);  // One of a pixel's 32 rays.
}

TEST_P(LightTransport, ASphereHidesOrGivesItsShareOfTheSky) {
  // (r / d)^2 cos t = (2 / 5)^2 * 4 / 5.
  const std::string objects = floor + ", {'sphere': {'center': [3, 0, 4], 'radius': 2}}";
  expect(traced, objects, {white_sky, "objects.1.material=black"}, 0.6 * (1 - 0.128), 2.5);
  expect(traced, objects, {"objects.1.material=glow"}, 0.6 * 0.128, 2.0);
  expect(traced, objects, {"objects.1.material=glow", "bounces=0"}, 0.6 * 0.128, 2.0);
}

TEST_P(LightTransport, EachBounceInASphereAddsTheLastTimesTheAlbedo) {
  const std::string room = "{'sphere': {'radius': 2}, 'material': 'm'}";
  const std::string lamp =
      "lights=[{'type': 'point', 'position': [0, 0, 0], 'falloff': 'inverse-square'}]";
  expect(traced, room, {lamp, "bounces=0"}, 0.15);
  expect(traced, room, {lamp, "bounces=2"}, 0.15 * (1 + 0.6 + 0.36));
  expect(traced, room, {white_sky}, 0.0);
}

TEST_P(LightTransport, WhitePbrVanishesInAnEvenSky) {
  for (const std::string finish : {"'roughness': 0.7", "'metallic': 1", "'clearcoat': 1"}) {
    expect(all, floor,
           {"environment.color=[0.5, 0.5, 0.5]", "materials.m={'model': 'pbr', " + finish + "}"},
           0.5, 2.0);
  }
}

TEST_P(LightTransport, GlassIsOpaqueInAlphaAndAbsorbsWithDepth) {
  // Each face lets 0.96 through, and a diameter of 1 leaves exp(-(1 - 0.5)) of the rest.
  const std::string objects =
      "{'file': 'square.obj', 'material': 'glow'},"
      "{'sphere': {'center': [0, 0, 1], 'radius': 0.5}, 'material': 'glass'}";
  expect(all, objects, {}, 0.96 * 0.96, 1.5);
  expect(all, objects,
         {"materials.glass.attenuation_color=[0.5, 0.5, 0.5]",
          "materials.glass.attenuation_distance=1"},
         0.96 * 0.96 * std::exp(-0.5), 1.5);
}

TEST_P(LightTransport, GlassBendsTheRay) {
  // At a sine of 0.6 the ray goes on at 0.4, so it turns by 13.3 degrees, and passes z = -4 at
  // 0.946.
  const std::string objects =
      "{'file': 'square.obj', 'material': 'glass', 'rotate': [0, -36.8699, 0]},"
      "{'sphere': {'center': [0.946, 0, -4], 'radius': 0.05}, 'material': 'glow'}";
  expect(all, objects, {}, 1 - 0.0439, 1.5);
}

TEST_P(LightTransport, ClassicModelsKeepTheirFormulas) {
  // As in Formulas.BlinnPhongFollowsTheHalfAngle.
  expect(traced, floor,
         {"environment.color=[0.1, 0.1, 0.1]", "materials.m.model=blinn-phong",
          "materials.m.shininess=4", "materials.m.specular=[0.5, 0.5, 0.5]",
          "lights=[{'type': 'directional', 'to_light': [1.7320508, 0, 1], 'intensity': 0.8}]"},
         0.06 + 0.8 * (0.3 + 0.5 * 9 / 16));
}

TEST_P(LightTransport, ExposureComesAfterAMeanThatIsNotClamped) {
  // sRGB 0.6 is 0.318547. Times 4 / 16 that is 0.079637, or sRGB 0.3126.
  expect(all, floor,
         {"image.color_space=linear", "image.exposure=-4",
          "lights=[{'type': 'directional', 'to_light': [0, 0, 1], 'intensity': 4}]"},
         0.3126);
}

TEST_P(LightTransport, BlackSkiesAndEmittersOfNoAreaAddNothing) {
  folder.write("black.hdr",
               "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + std::string(32, 0));
  folder.write("line.obj", "v 0 1 1\nv 1 1 1\nv 2 1 1\nv 0 1 -1\nf 1 2 3\nf 4 1 1\n");
  expect(all, floor + ", {'file': 'line.obj', 'material': 'glow'}",
         {"environment=black.hdr", "lights=[{'type': 'directional', 'to_light': [0, 0, 1]}]"}, 0.6);
}

TEST_P(LightTransport, APanoramasSunCastsItsShadow) {
  // One texel of 64 * 32, beside +Z, holds 128 * 2^(135 - 136) = 64 over (pi / 32)^2 steradians.
  std::string texels(4 * 64 * 32, 0);
  texels.replace(4 * 64 * 16, 4, "\x80\x80\x80\x87");
  folder.write("sun.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n" + texels);
  expect(traced, floor, {"environment=sun.hdr"}, 0.6 * 64 * M_PI / 1024, 1.5);
  expect(traced, floor + ", {'file': 'square.obj', 'material': 'black', 'translate': [0, 0, 2]}",
         {"environment=sun.hdr"}, 0.0);
}

TEST_P(LightTransport, ALookIsBakedAgainWhenItsLightChanges) {
  expect({"baked"}, floor, {white_sky}, 0.6);
  expect({"baked"}, floor, {"environment.color=[0.5, 0.5, 0.5]"}, 0.3);
}

TEST_P(LightTransport, BackFacesAreDrawnOrCulled) {
  const std::string objects =
      "{'file': 'square.obj', 'material': 'glow'},"
      "{'file': 'square.obj', 'material': 'black', 'rotate': [0, 180, 0], 'translate': [0, 0, 1]}";
  expect(all, objects, {}, 0.0);
  expect(all, objects, {"backfaces=cull"}, 1.0);
}

TEST_P(LightTransport, SurfelsStayWithinTheirBound) {
  // Far more area than the resolution allows for.
  std::string sheets = floor;
  for (int i = 1; i < 64; ++i) {
    sheets += fmt::format(", {{'file': 'square.obj', 'translate': [0, 0, {}]}}", -i / 32.0);
  }
  const std::size_t count =
      scene("baked", sheets, {"bake.resolution=64"}).look->surfels->sites.size();
  EXPECT_GT(count, 64U * 64);
  EXPECT_LE(count, 24U * 64 * 64);
}

}  // namespace
}  // namespace shadecast
