#include "import/assimp/transfer.h"
#include "import/import_fixture.h"

namespace shadecast {
namespace {

class Assimp : public ImportFixture {
 protected:
  static std::string sample(const char* name) {
    return std::string(read_file(Path(FUZZ_SEEDS) / name).bytes);
  }

  const std::string dae = sample("assimp/arrow.dae");
  const std::string fbx = sample("assimp/z_up.fbx");
};

TEST_F(Assimp, ColladaInstancesConcaveFacesAndSkins) {
  const Asset asset = import("a.dae", dae);
  ASSERT_EQ(asset.instances.size(), 3);
  EXPECT_EQ(asset.instances[0].mesh, asset.instances[1].mesh);
  // A triangle of area 2 with a notch of area 1. A fan from the first corner would cover 3.
  EXPECT_EQ(covered_area(asset.meshes[0]), 1);
  EXPECT_EQ(asset.meshes[0].uvs[0].at(0), glm::vec2(0.25, 0.75));
  EXPECT_TRUE(is_near(placed(asset, 1, 0), {5, 2, 0}));
  // Doubled by the bind shape. The bone was bound at z = 1, and stands at 4.
  EXPECT_TRUE(is_near(placed(asset, 2, 0), {0, 4, 3}));
  EXPECT_TRUE(is_near(placed(import("a.dae", replaced(dae, "Y_UP", "Z_UP")), 1, 0), {5, 0, -2}));
}

TEST_F(Assimp, TexturesFollowTheRulesOfEveryFormat) {
  EXPECT_EQ(import("asset/a.dae", dae).repairs,
            (std::vector<Repair>{{"missing texture", "t.pgm"}}));
  folder.write("t.pgm", "texture");
  const std::string reaching_out = replaced(dae, "t.pgm", "../t.pgm");
  EXPECT_TRUE(refuses("asset/a.dae", reaching_out, {"a.dae", "--allow-read"}));
  options.readable_folders = {folder.path()};
  const Asset asset = import("asset/a.dae", reaching_out);
  const Material& material = asset.materials.at(0).values;
  EXPECT_EQ(asset.images.at(material.color_map.texture).file.bytes, "texture");
  EXPECT_EQ(material.color, glm::vec4(1));
  EXPECT_EQ(material.specular, glm::vec3(0));
}

TEST_F(Assimp, FbxAxesMaterialsAndEmbeddedTextures) {
  const Asset asset = import("a.fbx", fbx);
  // (1, 2, 3) is moved to (11, 2, 3). Up is +Z and the front is -Y.
  EXPECT_TRUE(is_near(placed(asset, 0, 0), {11, 3, -2}));
  const Material& material = asset.materials.at(0).values;
  EXPECT_EQ(material.color, glm::vec4(1, 0.5, 0, 0.25));
  EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
  EXPECT_EQ(asset.images.at(material.emission_map.texture).file.bytes, "hi!");
  EXPECT_EQ(asset.repairs.size(), 1);
  EXPECT_TRUE(has_repair(asset, "missing texture coordinates"));

  const Asset invisible = import("a.fbx", replaced(fbx, "0.25", "0"));
  EXPECT_EQ(invisible.materials.at(0).values.color.a, 1);
  EXPECT_TRUE(has_repair(invisible, "opacity 0 read as opaque"));
}

TEST_F(Assimp, BlendersColoursAreLinear) {
  const auto is_srgb = [&](const char* name, const std::string& text) {
    return import(name, text).materials.at(0).srgb_colors;
  };
  EXPECT_TRUE(is_srgb("a.fbx", fbx));
  EXPECT_FALSE(is_srgb("a.fbx", replaced(fbx, "7400", "7400\nCreator: \"Blender\"")));
  EXPECT_TRUE(is_srgb("a.dae", dae));
  const char* tool = "<asset><contributor><authoring_tool>Blender 3</authoring_tool></contributor>";
  EXPECT_FALSE(is_srgb("a.dae", replaced(dae, "<asset>", tool)));
}

TEST_F(Assimp, ThreeDsIsTurnedFromZUp) {
  const Asset asset = import("a.3DS", sample("assimp/triangle.3ds"));
  EXPECT_TRUE(is_near(placed(asset, 0, 0), {1, 3, -2}));
  EXPECT_EQ(asset.materials.at(0).values.color, rgb(255, 0, 0));
}

TEST_F(Assimp, TruncatedFilesAreErrors) {
  for (const char* name : {"assimp/arrow.dae", "assimp/z_up.fbx", "assimp/triangle.3ds"}) {
    const std::string whole = sample(name);
    for (const std::size_t size : {whole.size() / 2, whole.size() - 9}) {
      EXPECT_TRUE(refuses(name, whole.substr(0, size), {name, "truncated"}));
    }
  }
}

TEST_F(Assimp, ACrashIsAnError) {
  // A node that instances itself sends assimp into endless recursion.
  const std::string cycle =
      replaced(dae, "<node id=\"part\">", "<node id=\"part\"><instance_node url=\"#part\"/>");
  EXPECT_TRUE(refuses("a.dae", cycle, {"a.dae", "assimp", "damaged"}));
}

TEST_F(Assimp, HoldsToTheLimits) {
  options.limits.set("triangles=5");
  EXPECT_TRUE(refuses("a.dae", dae, {"a.dae", "at least 6,", "--limit triangles=N"}));
  options.limits.import_seconds.value = 0;
  EXPECT_TRUE(refuses("a.dae", dae, {"a.dae", "--limit import-seconds"}));
}

TEST_F(Assimp, HoldsToTheLimitOnMemory) {
  if (SHADECAST_SANITIZED) GTEST_SKIP() << "Sanitizers cannot run under a limit on addresses.";
  options.limits.set("import-bytes=1e6");
  EXPECT_TRUE(refuses("a.dae", dae + std::string(2'000'000, ' '), {"--limit import-bytes"}));
}

TEST_F(Assimp, AnAnswerCutShortIsAnError) {
  const std::string packed = pack_asset(import("a.fbx", fbx));
  for (std::size_t size = 0; size < packed.size(); ++size) {
    ASSERT_TRUE(fails_with([&] { unpack_asset(packed.substr(0, size)); }, {"cut short"}));
  }
}

TEST_F(Assimp, PositionsTooFarOutForFloatsAreReported) {
  const auto vertices = [&](const char* numbers) {
    const std::size_t first = fbx.find("a: ", fbx.find("Vertices:")) + 3;
    return import("a.fbx", std::string(fbx).replace(first, fbx.find('\n', first) - first, numbers));
  };
  EXPECT_TRUE(has_repair(vertices("1e7,0,0,10000002,0,0,1e7,2,0"), "lost precision"));
  EXPECT_FALSE(has_repair(vertices("100,0,0,102,0,0,100,2,0"), "lost precision"));
}

}  // namespace
}  // namespace shadecast
