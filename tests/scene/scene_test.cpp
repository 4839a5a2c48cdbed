#include <algorithm>
#include <random>

#include "asset/repair/normals.h"
#include "asset/repair/repair.h"
#include "scene/read/document.h"
#include "scene/viewpoint.h"
#include "session/loader.h"
#include "support/fails_with.h"
#include "support/scratch_folder.h"

namespace shadecast {
namespace {

class Scenes : public testing::Test {
 protected:
  /// JSON with single quotes.
  SceneDocument document(std::string json) const {
    std::ranges::replace(json, '\'', '"');
    return SceneDocument::from_file(folder.write("my scène.json", json), {});
  }

  Scene load(const std::string& json) {
    Scene scene = loader.load(document(json).describe());
    to_camera(scene_viewpoint(scene), scene);
    return scene;
  }

  /// `keys` join a scene of one sphere.
  testing::AssertionResult refuses(const std::string& keys,
                                   std::initializer_list<std::string_view> phrases) {
    const std::string json =
        "{" + keys + (keys.starts_with("'objects") ? "}" : ", 'objects': [{'sphere': {}}]}");
    const auto named = fails_with([&] { load(json); }, {"my scène.json"});
    return named ? fails_with([&] { load(json); }, phrases) : named;
  }

  ScratchFolder folder;
  SceneLoader loader;
};

TEST_F(Scenes, SurfelsAreLaidOutAgainOnlyWhenTheyMust) {
  const auto surfels = [&](const std::string& keys, const std::string& sphere = "{}") {
    return load("{'integrator': 'baked', 'image': {'width': 16, 'height': 16}, " + keys +
                ", 'objects': [{'sphere': {}}, {'sphere': " + sphere + "}]}")
        .look->surfels;
  };
  const auto first = surfels("'ambient': [1, 1, 1]");
  EXPECT_EQ(surfels("'ambient': [0, 0, 0]"), first);
  // This sphere leaves the scene's bounds as they are.
  const auto inner = surfels("'ambient': [0, 0, 0]", "{'radius': 0.5}");
  EXPECT_GT(inner->sites.size(), first->sites.size());
  EXPECT_GT(surfels("'bake': {'resolution': 8}", "{'radius': 0.5}")->spacing, inner->spacing);
}

TEST_F(Scenes, MistakesNameTheFileTheKeyAndTheFix) {
  EXPECT_TRUE(refuses("\n\n'ambient': [1, 1 1]", {":3"}));
  EXPECT_TRUE(refuses("'camra': {}", {"camra", "did you mean \"camera\""}));
  EXPECT_TRUE(
      refuses("'materials': {'m': {'model': 'blin-phong'}}", {"materials.m.model", "blinn-phong"}));
  EXPECT_TRUE(refuses("'materials': {'m': {'gloss': 1, 'shininess': 2}}", {"gloss", "shininess"}));
  EXPECT_TRUE(
      refuses("'materials': {'m': {'texture': 'no.png'}}", {"materials.m.texture", "no.png"}));
  EXPECT_TRUE(refuses("'objects': [{'file': 'no.obj'}]", {"objects[0].file", "no.obj"}));
  EXPECT_TRUE(refuses("'objects': [{'sphere': {'radius': 0}}]", {"radius"}));
  EXPECT_TRUE(refuses("'objects': [{'sphere': {}, 'material': 'gold'}]", {"gold"}));
  EXPECT_TRUE(refuses("'objects': []", {"nothing to draw"}));
  EXPECT_TRUE(refuses("'lights': [{'type': 'directional', 'to_light': [0, 0, 0]}]",
                      {"lights[0].to_light", "zero"}));
  EXPECT_TRUE(refuses("'camera': {'position': [0, 5, 0], 'look_at': [0, 0, 0]}",
                      {"camera.up", "[0, 0, -1]"}));
  EXPECT_TRUE(
      refuses("'camera': {'position': [0, 0, 5], 'look_at': [0, 0, 5]}", {"look_at", "zero"}));
  EXPECT_TRUE(refuses("'ambient': [1e999, 0, 0]", {"ambient", "not finite"}));
  EXPECT_TRUE(refuses("'ambient': [NaN, 0, 0]", {":1"}));
  EXPECT_TRUE(refuses("'ambient': [0,5, 0,5, 0,5]", {"ambient", "decimal comma"}));
  EXPECT_TRUE(refuses("'camera': {'fov': 40,5}", {"decimal comma"}));
  EXPECT_TRUE(refuses("'image': {'width': 1, 'width': 2}", {"width", "twice"}));
  EXPECT_TRUE(refuses("'image': {'width': 99999, 'height': 99999}", {"image-pixels"}));
  EXPECT_TRUE(refuses("'version': 2", {"version 1"}));
  EXPECT_TRUE(refuses("'ambient': " + std::string(100'000, '['), {"nesting"}));
}

TEST_F(Scenes, ReadTheSameHoweverTheyAreSaved) {
  const std::string clean = document("{'objects': [{'sphere': {'radius': 2}}]}\n").text();
  EXPECT_EQ(
      document("\xef\xbb\xbf\r\n{\t'objects': // Größe\r\n\r\n[{'sphere': {'radius':\t2}}] /* */}")
          .text(),
      clean);
}

TEST_F(Scenes, ObjectIsScaledThenTurnedAboutXYZThenMoved) {
  // (1, 2, 3) doubles to (2, 4, 6), turns to (2, -6, 4), (4, -6, -2) and (6, 4, -2), and moves.
  const Scene scene = load(R"({'objects': [{'sphere': {'center': [1, 2, 3]}, 'scale': 2,
                                            'rotate': [90, 90, 90], 'translate': [10, 0, 0]}]})");
  EXPECT_LT(glm::distance(scene.shapes.bounds.center(), {16, 4, -2}), 1e-12);
  EXPECT_NEAR(scene.shapes.bounds.longest_side(), 4, 1e-12);
}

TEST_F(Scenes, OverridesReachAnyValueAndCatchSlips) {
  SceneDocument scene = document(
      "{'materials': {'red': {'shininess': 3}}, 'objects': [{'sphere': {}, 'material': 'red'}]}");
  scene.set("materials.red.gloss", "0.25");
  scene.set("materials.red.color", "#ff0000");
  scene.set("objects[0].sphere.radius", "3");
  const SceneDescription described = scene.describe();
  EXPECT_EQ(described.materials.at("red").shininess, 64.0f);
  EXPECT_EQ(described.materials.at("red").values.color, glm::vec4(1, 0, 0, 1));
  EXPECT_EQ(described.objects[0].transform[0].x, 3.0);
  EXPECT_TRUE(
      fails_with([&] { scene.set("objects.1.scale", "2"); }, {"objects.1.scale", "1 entries"}));
  scene.set("materials.rad.gloss", "1");
  EXPECT_TRUE(fails_with([&] { scene.describe(); }, {"rad", "did you mean \"red\""}));
}

TEST_F(Scenes, ChangedLookKeepsTheGeometry) {
  folder.write("t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const Scene first = load("{'objects': [{'file': 't.obj'}]}");
  EXPECT_EQ(load("{'model': 'pbr', 'lights': [], 'objects': [{'file': 't.obj'}]}").shapes.geometry,
            first.shapes.geometry);
  EXPECT_NE(load("{'objects': [{'file': 't.obj', 'scale': 2}]}").shapes.geometry,
            first.shapes.geometry);
}

TEST_F(Scenes, NonFiniteTrianglesAreDroppedAndReported) {
  folder.write(
      "t.obj",
      "v 0 0 0\nv 1 0 0\nv 0 1 0\nv nan 0 0\nvn 0 0 1\nf 1//1 2//1 3//1\nf 1//1 2//1 4//1\n");
  const Scene scene = load("{'objects': [{'file': 't.obj'}]}");
  EXPECT_EQ(scene.shapes.geometry->triangles.size(), 1);
  EXPECT_EQ(scene.repairs.size(), 1);
  loader = SceneLoader({.strict = true});
  EXPECT_TRUE(refuses("'objects': [{'file': 't.obj'}]", {"t.obj", "--strict"}));
}

TEST_F(Scenes, WhatHasNoSizeDoesNotDecideTheFraming) {
  folder.write("t.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 500 0 0\nf 1 2 3\nf 4 4 4\nf 1 1 4\nf 1 1 2\n");
  const Scene scene = load("{'objects': [{'file': 't.obj'}]}");
  EXPECT_EQ(scene.shapes.bounds.longest_side(), 1.0);
  EXPECT_EQ(scene.repairs[0].kind, "stray triangles");

  Asset asset{.meshes = {Mesh{.positions = {glm::dvec3(0.0)}, .points = true, .radii = {1.0f}}},
              .instances = {Instance{0, glm::dmat4(glm::dmat3(0.0))}, Instance{}}};
  repair(asset, "asset");
  ASSERT_EQ(asset.instances.size(), 1);
  EXPECT_EQ(asset.repairs[0].kind, "hidden parts");
}

TEST(Normals, EdgesSharperThan30DegreesStayHard) {
  for (const double degrees : {25.0, 35.0}) {
    const double fold = glm::radians(degrees);
    Mesh mesh{.positions = {{0, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {std::cos(fold), 0, -std::sin(fold)}},
              .triangles = {{0, 1, 2}, {1, 0, 3}}};
    complete_normals(mesh);
    EXPECT_NEAR(mesh.normals[mesh.triangles[0].x].x, degrees < 30 ? std::sin(fold / 2) : 0.0, 1e-6);
  }
}

TEST_F(Scenes, DamageGivesASceneOrAnError) {
  const std::string clean = R"({'image': {'width': 8, 'background': [0, 0, 0, 1]}, 'ground': true,
    'camera': {'position': [0, 1, 5], 'fov': 40}, 'materials': {'m': {'gloss': 0.5, 'color': '#aabbcc'}},
    'lights': [{'type': 'spot', 'position': [1, 2, 3], 'look_at': [0, 0, 0], 'angle': 30}],
    'objects': [{'sphere': {'radius': 1e2}, 'scale': [1, -1, 1], 'material': 'm'}]})";
  std::mt19937 random(5);
  int loaded = 0, refused = 0;
  for (int i = 0; i < 1000; ++i) {
    std::string json = clean;
    json[random() % json.size()] = "0919-e.,:[]{}' \0\xff"[random() % 17];
    try {
      loaded += load(json).shapes.geometry->spheres.size();
    } catch (const std::runtime_error& error) {
      ASSERT_TRUE(std::string_view(error.what()).find("my scène.json") != std::string_view::npos)
          << error.what();
      ++refused;
    }
  }
  EXPECT_GT(loaded, 20);
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace shadecast
