// A shared mesh must look as its flattened copies do.

#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "bench/models.h"
#include "image/compare.h"
#include "render/render_fixture.h"
#include "scene/read/document.h"
#include "session/loader.h"

namespace shadecast {
namespace {

class Instances : public RenderTest {
 protected:
  /// 36 bumpy balls, turned, unevenly scaled and some mirrored, over a flat floor and a sphere.
  Scene crowd(bool flatten, const std::string& material) {
    write_square();
    write_png("bumps.png", 2, {{200, 128, 230, 255}, {60, 90, 230, 120}});
    SceneDocument document = SceneDocument::from_text(
        R"({"image": {"width": 96, "height": 96}, "materials": {"it": )" + material + R"(},
            "lights": [{"type": "directional", "to_light": [1, 1, 1], "shadows": true}],
            "objects": [{"file": "square.obj", "scale": 9, "translate": [0, 0, -2]},
                        {"sphere": {"center": [0, 0, 2]}}]})",
        folder.path() / "scene.json", {});
    SceneDescription description = document.describe();
    Asset ball = bumpy_ball(28);
    for (const glm::dvec3 position : ball.meshes[0].positions) {
      ball.meshes[0].uvs[0].emplace_back(position);
      ball.meshes[0].tangents.emplace_back(1.0f, 0.0f, 0.0f, 1.0f);
    }
    const auto asset = std::make_shared<const Asset>(std::move(ball));
    std::mt19937 random(3);
    const auto uniform = [&] { return std::ldexp(random(), -32); };
    for (int i = 0; i < 36; ++i) {
      glm::dmat4 place =
          glm::translate(glm::dmat4(1.0), 2.5 * glm::dvec3(i % 6 - 2.5, i / 6 - 2, 0));
      place = glm::rotate(place, 6.0 * uniform(), glm::dvec3{uniform(), uniform(), 0.3});
      const glm::dvec3 size{0.3 + uniform(), 0.3 + uniform(), 0.3 + uniform()};
      place = glm::scale(place, size * glm::dvec3(i % 2 == 0 ? 1 : -1, 1, 1));
      description.objects.insert(description.objects.begin() + 1,
                                 {.asset = asset, .transform = place, .material = "it"});
    }
    return SceneLoader({.flatten = flatten}).load(std::move(description));
  }

  void expect_twins(const std::string& material) {
    const Scene shared = crowd(false, material), flat = crowd(true, material);
    ASSERT_EQ(shared.shapes.geometry->instances.size(), 36);
    ASSERT_TRUE(flat.shapes.geometry->instances.empty());
    EXPECT_EQ(shared.shapes.geometry->triangle_count(), flat.shapes.geometry->triangle_count());
    // A ray that grazes an edge may fall either way.
    constexpr double grazing = 0.002;
    for (const Pass pass : {Pass::color, Pass::albedo, Pass::normal}) {
      const Comparison found = compare_images(draw(shared, pass), draw(flat, pass), 1);
      EXPECT_GT(found.covered, 3000);
      EXPECT_LE(found.differing_share(), grazing) << row_of(pass).name;
    }
    const auto ids = draw<std::int32_t>(shared, Pass::id),
               flat_ids = draw<std::int32_t>(flat, Pass::id);
    const auto depths = draw<float>(shared, Pass::depth),
               flat_depths = draw<float>(flat, Pass::depth);
    int differing = 0;
    for (std::size_t i = 0; i < ids.pixels.size(); ++i) {
      differing += ids.pixels[i] != flat_ids.pixels[i] ||
                   std::abs(depths.pixels[i] - flat_depths.pixels[i]) > 1e-4f * depths.pixels[i];
    }
    EXPECT_LE(differing, grazing * ids.pixels.size());
    EXPECT_EQ(std::set(ids.pixels.begin(), ids.pixels.end()).size(), 1 + 38);
  }
};
ON_ALL_BACKENDS(Instances);

TEST_P(Instances, MatchTheirFlattenedTwins) { expect_twins(R"({"shading": "vertex"})"); }

TEST_P(Instances, MatchThemThroughLayersAndNormalMaps) {
  expect_twins(R"({"model": "pbr", "texture": "bumps.png", "normal_texture": "bumps.png"})");
}

TEST_P(Instances, MatchThemInAUsersShader) {
  if (const std::string missing = missing_for_shaders(); !missing.empty()) GTEST_SKIP() << missing;
  folder.write("test.shader", R"(Shader "Test" { SubShader { Pass { CGPROGRAM
      #pragma vertex vert
      #pragma fragment frag
      #include "UnityCG.cginc"
      struct Between { float4 pos : SV_POSITION; float3 color : COLOR; };
      Between vert(appdata_tan v) {
        Between o = {UnityObjectToClipPos(v.vertex),
                     float3(v.vertex.x, v.normal.y, v.tangent.x * v.tangent.w)};
        return o;
      }
      fixed4 frag(Between i) : SV_Target { return fixed4(0.5 + 0.4 * i.color, 1); }
      ENDCG } } })");
  expect_twins(R"({"shader": "test.shader"})");
}

}  // namespace
}  // namespace shadecast
