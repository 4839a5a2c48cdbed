// Users' shaders, from HLSL to pixels. tests/shaderlab has the language's details.

#include "render/render_fixture.h"

namespace shadecast {
namespace {

class UsersShader : public RenderTest {
 protected:
  void SetUp() override {
    RenderTest::SetUp();
    if (IsSkipped()) return;
    if (const std::string missing = missing_for_shaders(); !missing.empty())
      GTEST_SKIP() << missing;
    write_square();
  }

  void write_shader(const std::string& state, const std::string& fragment) const {
    folder.write("test.shader", R"(Shader "Test" {
      Properties { _MainTex ("Skin", 2D) = "white" {} }
      SubShader { Pass { )" + state +
                                    R"(
        CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #include "UnityCG.cginc"
        sampler2D _MainTex;
        fixed4 frag(v2f_img i) : SV_Target { return )" +
                                    fragment + R"(; }
        v2f_img vert(appdata_img v) { return vert_img(v); }
        ENDCG } } })");
  }

  /// The square fills a picture of 4 x 4, whose colours are not encoded.
  Image draw_square(const std::vector<std::string>& overrides = {}) {
    return draw(
        load("'image': {'width': 4, 'height': 4, 'samples': 1, 'color_space': 'gamma'},"
             "'camera': {'position': [0, 0, 5], 'look_at': [0, 0, 0], 'ortho_height': 2},"
             "'materials': {'it': {'shader': 'test.shader'}},"
             "'objects': [{'file': 'square.obj', 'material': 'it'}]",
             overrides));
  }
};
ON_ALL_BACKENDS(UsersShader);

TEST_P(UsersShader, InterpolatesAndSamplesATexture) {
  write_png("green.png", 1, {{0, 102, 0, 255}});
  write_shader("", "fixed4(i.uv.x, tex2D(_MainTex, i.uv).g, i.uv.y * i.uv.y, 1)");
  const Image image = draw_square({"materials.it.properties._MainTex=green.png"});
  // Pixel (1, 0) has its centre 3/8 across, and 7/8 up.
  EXPECT_TRUE(shows(image.at(1, 0), {3.0 / 8, 0.4, 49.0 / 64, 1.0}));
}

TEST_P(UsersShader, BlendsOverABuiltInModel) {
  write_shader("Blend SrcAlpha OneMinusSrcAlpha", "fixed4(1, 0, 0, 0.25)");
  const Image image =
      draw_square({"materials.blue={'model': 'unlit', 'color': [0, 0, 1]}",
                   "objects=[{'file': 'square.obj', 'material': 'it'},"
                   "{'file': 'square.obj', 'material': 'blue', 'translate': [0, 0, -1]}]"});
  EXPECT_TRUE(shows(image.at(2, 1), {0.25, 0.0, 0.75, 1.0}));
}

}  // namespace
}  // namespace shadecast
