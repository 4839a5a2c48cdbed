// One pixel for each model and light, against a value worked out from docs/lighting.md.

#include "render/render_fixture.h"

namespace shadecast {
namespace {

// The eye is on the normal and the light 60 degrees off it, so nl = 1/2, nv = 1, R.V = 1/2, and the
// half vector is 30 degrees off: N.H = sqrt(3) / 2. A = 0.6, S = 0.5, s = 4, G = 0.1 and C = 0.8.
class Formulas : public RenderTest {
 protected:
  Rgba8 pixel(const std::string& model, std::vector<std::string> overrides = {}) {
    write_square();
    // Black on the left and white on the right: ramp(h) = clamp(2 h - 1/2).
    write_png("ramp.png", 2, {{0, 0, 0, 255}, {255, 255, 255, 255}});
    overrides.push_back("materials.m.model=" + model);
    return draw(load(R"('image': {'width': 1, 'height': 1, 'samples': 1, 'color_space': 'gamma'},
        'camera': {'position': [0, 0, 4], 'look_at': [0, 0, 0]}, 'ambient': [0.1, 0.1, 0.1],
        'lights': [{'type': 'directional', 'to_light': [1.7320508, 0, 1], 'intensity': 0.8}],
        'materials': {'m': {'color': [0.6, 0.6, 0.6], 'specular': [0.5, 0.5, 0.5], 'shininess': 4}},
        'objects': [{'file': 'square.obj', 'material': 'm'}])",
                     overrides))
        .at(0, 0);
  }

  // With this the eye is where N.V = 0.2: facing = 0.6, h = 0.648 and ramp(h) = 0.796.
  const std::string grazing = "camera.position=[4.8989795, 0, 1]";
  const std::string ramp = "materials.m.ramp=ramp.png";
  const std::string dark = "ambient=[0, 0, 0]";
};
ON_ALL_BACKENDS(Formulas);

TEST_P(Formulas, Unlit) { EXPECT_TRUE(shows(pixel("unlit"), grey(0.6))); }

TEST_P(Formulas, Lambert) { EXPECT_TRUE(shows(pixel("lambert"), grey(0.06 + 0.8 * 0.6 * 0.5))); }

TEST_P(Formulas, HalfLambert) {
  EXPECT_TRUE(shows(pixel("half-lambert"), grey(0.06 + 0.8 * 0.6 * 0.75)));
}

TEST_P(Formulas, PhongTintsAndDimsItsHighlight) {
  EXPECT_TRUE(shows(pixel("phong"), grey(0.6 * (0.1 + 0.8 * 0.5 * (1 + 0.5 / 16)))));
}

TEST_P(Formulas, ClassicPhong) {
  EXPECT_TRUE(shows(pixel("phong-classic"), grey(0.06 + 0.8 * (0.3 + 0.5 / 16))));
}

TEST_P(Formulas, BlinnPhongFollowsTheHalfAngle) {
  EXPECT_TRUE(shows(pixel("blinn-phong"), grey(0.06 + 0.8 * (0.3 + 0.5 * 9 / 16))));
}

TEST_P(Formulas, BlinnPhongIsNotGatedByTheLightsSide) {
  // The light is 120 degrees off: nl = 0 and N.H = 1/2.
  EXPECT_TRUE(shows(pixel("blinn-phong", {"lights.0.to_light=[1.7320508, 0, -1]"}),
                    grey(0.06 + 0.8 * 0.5 / 16)));
}

TEST_P(Formulas, LightOppositeTheEyeGivesNoHighlight) {
  EXPECT_TRUE(shows(pixel("blinn-phong", {"lights.0.to_light=[0, 0, -1]", "materials.m.gloss=0"}),
                    grey(0.06)));
}

TEST_P(Formulas, ToonRampFollowsTheView) {
  EXPECT_TRUE(shows(pixel("toon-ramp", {grazing, ramp}), grey(0.06 + 0.8 * 0.6 * 0.796)));
}

TEST_P(Formulas, AlbedoFromRampHasNoSmoothstep) {
  // ramp(0.6) = 0.7.
  EXPECT_TRUE(
      shows(pixel("unlit", {grazing, ramp, "materials.m.albedo_from_ramp=true"}), grey(0.6 * 0.7)));
}

TEST_P(Formulas, ViewBlinnPhong) {
  EXPECT_TRUE(shows(pixel("view-blinn-phong", {grazing, ramp, "materials.m.shininess=2"}),
                    grey(0.06 + 0.8 * (0.6 * 0.2 + 0.5 * 0.04) * 0.796)));
}

TEST_P(Formulas, Pbr) {
  // Roughness 1/2 gives alpha^2 = 1/16, so pi D = (1/16) / (3/64 + 1/4)^2 = 256/361. The visibility
  // is 1 / (1 + 2 sqrt(19/64)). Fresnel's term at 30 degrees is 0.0415, and Schlick's weight 4e-5.
  const double lobe = 256.0 / 361 / (1 + 2 * std::sqrt(19.0 / 64));
  // One bounce on such facets lets out 0.916 of the light from above, and 0.88 of that from all
  // sides. Facets of mean reflectance f give some of the rest back.
  const auto gain = [](double f) { return 1 + 0.88 * f / (1 - 0.12 * f) * 0.084 / 0.916; };
  const double reflected = 0.04 * 0.916;
  const double dielectric = (1 - gain(0.088) * reflected) * 0.6 + gain(0.088) * 0.0415 * lobe;
  EXPECT_TRUE(shows(pixel("pbr", {dark}), grey(0.8 * 0.5 * dielectric)));
  EXPECT_TRUE(shows(pixel("pbr", {dark, "materials.m.metallic=1"}),
                    grey(0.8 * 0.5 * 0.6 * gain(0.6 + 0.4 / 21) * lobe)));
  // A coat of the same roughness takes what it reflects from the light below.
  EXPECT_TRUE(
      shows(pixel("pbr", {dark, "materials.m.clearcoat=1", "materials.m.clearcoat_roughness=0.5"}),
            grey(0.8 * 0.5 * ((1 - reflected) * dielectric + 0.0415 * lobe))));
}

TEST_P(Formulas, PbrWithoutAReflectionIsLambert) {
  for (const std::string none : {"materials.m.ior=1", "materials.m.specular_strength=0"}) {
    EXPECT_TRUE(shows(pixel("pbr", {dark, none}), grey(0.8 * 0.5 * 0.6))) << none;
  }
}

TEST_P(Formulas, Sheen) {
  // Black metal reflects nothing. At roughness 1 and from above, the fibres have an albedo of
  // 0.345, and their lobe is a cosine's with its flat part scaled by w = 0.866.
  const double jacobian = 0.866 / (0.866 * 0.866 * 0.75 + 0.25);
  EXPECT_TRUE(shows(pixel("pbr", {dark, "materials.m.color=[0, 0, 0]", "materials.m.metallic=1",
                                  "materials.m.sheen=[1, 1, 1]", "materials.m.sheen_roughness=1"}),
                    grey(0.8 * 0.345 * 0.5 * jacobian * jacobian)));
}

TEST_P(Formulas, MetalsShowWithoutALamp) {
  // The studio's dimmest direction has 0.35 of the ambient light.
  for (const std::string roughness : {"0", "0.5", "1"}) {
    EXPECT_GT(pixel("pbr", {"lights=[]", "ambient=[0.5, 0.5, 0.5]", "materials.m.metallic=1",
                            "materials.m.roughness=" + roughness})
                  .r,
              255 * 0.6 * 0.5 * 0.35);
  }
}

TEST_P(Formulas, EvenPanoramaLightsAsAmbientDoes) {
  // Each Radiance pixel is 128 * 2^(128 - 136) = 1/2.
  folder.write("sky.hdr",
               "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + std::string(32, '\x80'));
  const std::vector<std::string> sky{"lights=[]", "ambient=null", "environment=sky.hdr"};
  EXPECT_TRUE(shows(pixel("lambert", sky), grey(0.6 * 0.5)));
}

TEST_P(Formulas, PointLightFallsOff) {
  // q = 4/100 gives 1 / (1 + 1). q = 0.82 gives (0.18 / 0.36) / 21.5.
  const std::string lamp = "lights=[{'type': 'point', 'position': [0, 0, 2]}]";
  EXPECT_TRUE(shows(pixel("lambert", {lamp, dark}), grey(0.6 * 0.5)));
  EXPECT_TRUE(
      shows(pixel("lambert", {lamp, dark, "lights.0.range=2.2086305", "lights.0.intensity=43"}),
            grey(0.6)));
}

TEST_P(Formulas, SpotFadesOverTheOuterFifth) {
  // The point is 45 degrees off the axis of a cone whose light fades from 40 to 50 degrees.
  const double outer = std::cos(glm::radians(50.0)), inner = std::cos(glm::radians(40.0));
  const double t = (std::sqrt(0.5) - outer) / (inner - outer);
  EXPECT_TRUE(shows(
      pixel(
          "lambert",
          {dark,
           "lights=[{'type': 'spot', 'position': [0, 0, 2], 'look_at': [2, 0, 0], 'angle': 100}]"}),
      grey(0.6 * 0.5 * t * t * (3 - 2 * t))));
}

TEST_P(Formulas, LinearSpaceDecodesColoursButNotIntensity) {
  // sRGB 0.6 is 0.318547. Times 0.4 that is 0.127419, or sRGB 0.39210.
  EXPECT_TRUE(shows(pixel("lambert", {dark, "image.color_space=linear"}), grey(0.39210)));
  EXPECT_TRUE(shows(pixel("unlit", {"image.color_space=linear"}), grey(0.6)));
}

TEST_P(Formulas, VertexShadingLightsTheCorners) {
  // From each corner the lamp is 2 up and sqrt(2) across: nl = 2 / sqrt(6), and q = 6/100.
  EXPECT_TRUE(shows(pixel("lambert", {dark, "lights=[{'type': 'point', 'position': [0, 0, 2]}]",
                                      "materials.m.shading=vertex"}),
                    grey(0.6 * 2 / std::sqrt(6.0) / 2.5)));
}

TEST_P(Formulas, NormalMapBendsTheNormal) {
  // (0.6, 0, 0.8), to within half a level: N.L = 0.3 sqrt(3) + 0.4. The smooth surface has 1/2, so
  // the light fades by g + g^2 - g^3, with g = (1/2) / (0.8 N.L).
  write_png("bent.png", 1, {{204, 128, 230, 255}});
  const double nl = 0.3 * std::sqrt(3.0) + 0.4, g = 0.5 / (0.8 * nl);
  EXPECT_TRUE(
      shows(pixel("pbr", {dark, "materials.m.ior=1", "materials.m.normal_texture=bent.png"}),
            grey(0.8 * nl * 0.6 * (g + g * g - g * g * g)), 1.0));
}

}  // namespace
}  // namespace shadecast
