#include "import/gltf_fixture.h"

namespace shadecast {
namespace {

using Gltf = GltfFixture;
using Triangles = std::vector<glm::uvec3>;

std::string sample(const char* name) {
  return std::string(read_file(Path(FUZZ_SEEDS) / "gltf" / name).bytes);
}

TEST_F(Gltf, NodesScaleThenTurnThenMoveUnderTheirParents) {
  // (1, 0, 0) is scaled to (2, 0, 0), turned about Z to (0, 2, 0), moved to (0, 2, 5), and then
  // mirrored in Y and moved by the parent.
  json["nodes"] = R"([{'children':[1],'matrix':[1,0,0,0, 0,-1,0,0, 0,0,1,0, 1e7,0,0,1]},
      {'mesh':0,'scale':[2,1,1],'rotation':[0,0,0.7071,0.7071],'translation':[0,0,5]}])";
  EXPECT_TRUE(is_near(placed(load(), 0, 1), {1e7, -2, 5}));
}

TEST_F(Gltf, OnlyVisibleNodesOfTheDefaultSceneAreDrawn) {
  json["nodes"] = R"([{'mesh':0}, {'mesh':0,'translation':[7,0,0]}, {'mesh':0},
      {'children':[2],'extensions':{'KHR_node_visibility':{'visible':false}}}])";
  json["scenes"] = "[{'nodes':[0]},{'nodes':[1,3]}]";
  json["scene"] = "1";
  const Asset asset = load();
  EXPECT_EQ(asset.instances.size(), 1);
  EXPECT_TRUE(is_near(placed(asset, 0, 0), {7, 0, 0}));
  json.erase("scenes");
  EXPECT_EQ(load().instances.size(), 2);
  EXPECT_TRUE(has_repair(load(), "missing scene"));
}

TEST_F(Gltf, InstancesShareTheirMeshAndApplyBeforeTheNode) {
  add<float>("VEC3", {1, 0, 0, 5, 0, 0});
  json["nodes"] = R"([{'mesh':0,'scale':[2,2,2],
      'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}}])";
  const Asset asset = load();
  EXPECT_EQ(asset.meshes.size(), 1);
  EXPECT_TRUE(is_near(placed(asset, 1, 2), {10, 2, 0}));
  options.limits.set("triangles=1");
  EXPECT_TRUE(fails("at least 2, past the limit on triangles"));
}

TEST_F(Gltf, StripsFansPointsAndLines) {
  add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
  set_primitive("'attributes':{'POSITION':1},'mode':5");
  EXPECT_EQ(mesh().triangles, (Triangles{{0, 1, 2}, {1, 3, 2}}));
  set_primitive("'attributes':{'POSITION':1},'mode':6");
  EXPECT_EQ(mesh().triangles, (Triangles{{1, 2, 0}, {2, 3, 0}}));
  set_primitive("'attributes':{'POSITION':1},'mode':0");
  EXPECT_TRUE(mesh().points);
  set_primitive("'attributes':{'POSITION':1},'mode':3");
  EXPECT_TRUE(fails("skipped lines"));
}

TEST_F(Gltf, OnlyIndexedVerticesAreKept) {
  add<float>("VEC3", {9, 9, 9, 1, 0, 0, 2, 0, 0, 3, 1, 0});
  add<std::uint16_t>("SCALAR", {3, 1, 2});
  set_primitive("'attributes':{'POSITION':1},'indices':2");
  EXPECT_EQ(mesh().positions, (std::vector<glm::dvec3>{{1, 0, 0}, {2, 0, 0}, {3, 1, 0}}));
  EXPECT_EQ(mesh().triangles, (Triangles{{2, 0, 1}}));
}

TEST_F(Gltf, InterleavedQuantisedAndSparseAccessors) {
  add<std::int16_t>("VEC4", {-32768, 0, 32767, 9, 1, 2, 3, 9, 4, 5, 6, 9});
  views[1].insert(1, "'byteStride':8,");
  accessors[1] = replaced(accessors[1], "VEC4", "VEC3");
  set_primitive("'attributes':{'POSITION':1}");
  EXPECT_EQ(mesh().positions[2], glm::dvec3(4, 5, 6));
  accessors[1].insert(1, "'normalized':true,");
  EXPECT_EQ(mesh().positions[0], glm::dvec3(-1, 0, 1));

  add<std::uint8_t>("SCALAR", {2, 0});
  add<float>("VEC3", {7, 7, 7, 8, 8, 8});
  accessors[0].insert(1, R"('sparse':{'count':2,'values':{'bufferView':3},
      'indices':{'bufferView':2,'componentType':5121}},)");
  set_primitive("'attributes':{'POSITION':0}");
  EXPECT_EQ(mesh().positions, (std::vector<glm::dvec3>{{8, 8, 8}, {1, 0, 0}, {7, 7, 7}}));
  accessors[0] = replaced(accessors[0], "'bufferView':0,", "");
  EXPECT_EQ(mesh().positions[1], glm::dvec3(0));
}

TEST_F(Gltf, VertexColoursAreLinear) {
  add<std::uint8_t>("VEC3", {255, 51, 0, 0, 0, 0, 0, 0, 0}, ",'normalized':true");
  set_primitive("'attributes':{'POSITION':0,'COLOR_0':1}");
  EXPECT_EQ(mesh().colors[0], rgb(255, 51, 0));
  EXPECT_FALSE(mesh().srgb_colors);
}

TEST_F(Gltf, ANodesMorphWeightsReplaceTheMeshes) {
  add<float>("VEC3", {0, 0, 4, 0, 0, 0, 0, 0, 0});
  json["meshes"] = R"([{'weights':[0.5],
      'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]}])";
  json["nodes"] = "[{'mesh':0,'children':[1]},{'mesh':0,'weights':[0.25]}]";
  EXPECT_TRUE(is_near(placed(load(), 0, 0), {0, 0, 2}));
  EXPECT_TRUE(is_near(placed(load(), 1, 0), {0, 0, 1}));
}

TEST_F(Gltf, JointsAlonePlaceASkinnedMesh) {
  add<std::uint8_t>("VEC4", {0, 0, 0, 0, 0, 1, 9, 9, 1, 0, 0, 0});
  add<float>("VEC4", {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0});
  add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,  //
                      1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
  set_primitive("'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}");
  json["nodes"] = "[{'mesh':0,'skin':0,'translation':[50,0,0]},{},{'translation':[0,5,0]}]";
  json["skins"] = "[{'joints':[1,2],'inverseBindMatrices':3}]";
  // The second joint stands 4 above where it was bound.
  EXPECT_TRUE(is_near(placed(load(), 0, 1), {1, 2, 0}));
  EXPECT_TRUE(is_near(placed(load(), 0, 2), {0, 5, 0}));
  EXPECT_TRUE(fails("skins", "[{'joints':[1]}]", "joint 1 is out of range"));

  json["nodes"] = "[{'mesh':0,'skin':0},{'scale':[-1,1,1]}]";
  json["skins"] = "[{'joints':[1,1]}]";
  EXPECT_GT(signed_area(mesh(), mesh().triangles[0]), 0);
}

TEST_F(Gltf, DracoInBothEncodings) {
  // A square of side 2 from draco_encoder 1.5, with UV = position / 2, to 11, 10 and 8 bits.
  for (const char* name : {"draco_edgebreaker.glb", "draco_sequential.glb"}) {
    const Mesh square = only_mesh(name, sample(name));
    EXPECT_NEAR(covered_area(square), 4, 1e-2);
    ASSERT_EQ(square.positions.size(), 4);
    for (std::size_t i = 0; i < 4; ++i) {
      const glm::vec2 uv = square.uvs[0].at(i);
      EXPECT_TRUE(is_near(square.positions[i], {2 * uv.x, 2 - 2 * uv.y, 0}, 1e-2));
      EXPECT_TRUE(is_near(square.normals.at(i), {0, 0, 1}, 1e-2));
    }
    EXPECT_TRUE(refuses(name, replaced(sample(name), "DRACO", "DRACK"), {"Draco", "damaged"}));
  }
}

TEST_F(Gltf, MeshoptInBothVersionsWithEveryModeAndFilter) {
  // A grid of 20 by 15 vertices from meshoptimizer 1.0, with attributes as computed below.
  constexpr double byte_step = 2.0 / 255;  // One level in each of three channels.
  for (const char* name : {"meshopt_v0.glb", "meshopt_v1.glb"}) {
    SCOPED_TRACE(name);
    const Asset asset = import(name, sample(name));
    const Mesh& grid = asset.meshes.at(0);
    ASSERT_EQ(grid.positions.size(), 300);
    for (int i = 0; i < 300; ++i) {
      const int x = i % 20, y = i / 20;
      ASSERT_EQ(grid.positions[i], glm::dvec3(x * 0.25, y, x * y % 7 * 0.5));
      ASSERT_TRUE(is_near({grid.uvs[0][i], 0}, {x * 3000 / 65535.0, 1 - x * y * 200 / 65535.0, 0}));
      ASSERT_TRUE(is_near(grid.normals[i], {0.6, 0, 0.8}, 2 * byte_step));
      ASSERT_TRUE(is_near(glm::vec3(grid.colors[i]), {x / 19.0, y / 14.0, 0.25}, 2 * byte_step));
      ASSERT_EQ(grid.colors[i].a, 1);
    }
    EXPECT_EQ(covered_area(grid), 19 * 0.25 * 14);
    // Its vertex 21, (0.25, 1, 0.5), turned a quarter about Z to 16 bits and moved by (1, 2, 3).
    EXPECT_TRUE(is_near(placed(asset, 1, 1), {0, 2.25, 3.5}, 1e-3));
  }
}

class GltfMaterial : public GltfFixture {
 protected:
  GltfMaterial() {
    add<float>("VEC2", {0, 0.25, 0, 0, 0, 0});
    add<float>("VEC2", {1, 1, 1, 1, 1, 1});
    set_primitive("'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_3':2},'material':0");
    json["images"] = "[{'uri':'data:image/png;base64,aGk='},{'uri':'my%20map.webp'}]";
    json["samplers"] = "[{'wrapS':33071,'wrapT':33648,'magFilter':9728}]";
    json["textures"] =
        "[{'source':0,'sampler':0},{'source':0,'extensions':{'EXT_texture_webp':{'source':1}}}]";
  }

  Material read(std::string_view members) {
    json["materials"] = fmt::format("[{{{}}}]", members);
    return load().materials.at(0).values;
  }
};

TEST_F(GltfMaterial, DefaultsAreTheSpecifications) {
  const Material material = read("");
  EXPECT_EQ(material.model, Model::pbr);
  EXPECT_EQ(material.metallic, 1);
  EXPECT_EQ(material.roughness, 1);
  EXPECT_EQ(material.alpha_mode, AlphaMode::opaque);
  EXPECT_TRUE(material.single_sided);
  EXPECT_TRUE(load().images.empty());
}

TEST_F(GltfMaterial, MapsKeepTheirChannelsSamplersAndCoordinates) {
  const Material material = read(R"('alphaMode':'MASK','alphaCutoff':0.25,
      'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0}},
      'occlusionTexture':{'index':0,'texCoord':3,'strength':0.5})");
  EXPECT_EQ(material.alpha_mode, AlphaMode::mask);
  EXPECT_EQ(material.alpha_cutoff, 0.25f);
  EXPECT_EQ(material.roughness_map.channel, 1);
  EXPECT_EQ(material.metallic_map.channel, 2);
  EXPECT_EQ(material.metallic_map.wrap_u, Wrap::clamp);
  EXPECT_EQ(material.metallic_map.wrap_v, Wrap::mirror);
  EXPECT_TRUE(material.metallic_map.nearest);
  EXPECT_EQ(material.occlusion_map.uv_set, 1);
  EXPECT_EQ(mesh().uvs[0][0], glm::vec2(0, 0.75));
  EXPECT_EQ(mesh().uvs[1][0], glm::vec2(1, 0));
  ASSERT_EQ(load().images.size(), 1);
  EXPECT_EQ(load().images[0].file.bytes, "hi");
}

TEST_F(GltfMaterial, TextureTransformWorksFromTheTopLeft) {
  const Material material = read(R"('normalTexture':{'index':0,'extensions':{
      'KHR_texture_transform':{'offset':[0,1],'rotation':1.57079632679,'scale':[0.5,0.5]}}})");
  // The extension's own example, which shows the image's lower left quarter, turned. The file's
  // (1, 0) is scaled to (0.5, 0), turned to (0, -0.5) and moved to (0, 0.5). Here v is 1 - v.
  EXPECT_TRUE(is_near({material.normal_map.transform * glm::vec3(1, 1, 1), 0}, {0, 0.5, 0}));
  EXPECT_TRUE(is_near({material.normal_map.transform * glm::vec3(0, 0, 1), 0}, {0.5, 0, 0}));
}

TEST_F(GltfMaterial, Extensions) {
  EXPECT_EQ(read("'extensions':{'KHR_materials_unlit':{}}").model, Model::unlit);
  const Material glass = read(R"('emissiveFactor':[1,0.5,0],'extensions':{
      'KHR_materials_emissive_strength':{'emissiveStrength':4},
      'KHR_materials_transmission':{'transmissionFactor':0.75}})");
  EXPECT_EQ(glass.emission, glm::vec3(4, 2, 0));
  EXPECT_EQ(glass.transmission, 0.75f);
  const Material glossy = read(R"('extensions':{'KHR_materials_pbrSpecularGlossiness':{
      'diffuseFactor':[1,0,0,1],'specularFactor':[0,1,0],'glossinessFactor':0.75}})");
  EXPECT_TRUE(glossy.specular_glossiness);
  EXPECT_TRUE(glossy.even_reflectance);
  EXPECT_EQ(glossy.color, glm::vec4(1, 0, 0, 1));
  EXPECT_EQ(glossy.specular, glm::vec3(0, 1, 0));
  EXPECT_EQ(glossy.roughness, 0.25f);
  const Material finished =
      read(R"('extensions':{'KHR_materials_sheen':{'sheenColorFactor':[0,0,1]},
      'KHR_materials_clearcoat':{'clearcoatFactor':0.5,'clearcoatRoughnessTexture':{'index':0}}})");
  EXPECT_EQ(finished.sheen, glm::vec3(0, 0, 1));
  EXPECT_EQ(finished.coat, 0.5f);
  EXPECT_EQ(finished.coat_roughness_map.channel, 1);
  const Material gem = read(R"('extensions':{'KHR_materials_ior':{'ior':2.5},
      'KHR_materials_specular':{'specularFactor':0.5,'specularColorFactor':[2,1,0],
                                'specularTexture':{'index':0}},
      'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':3}})");
  EXPECT_EQ(gem.ior, 2.5f);
  EXPECT_EQ(gem.specular_strength * gem.specular_tint, glm::vec3(1, 0.5f, 0));
  EXPECT_EQ(gem.specular_strength_map.channel, 3);
  EXPECT_EQ(load().materials[0].attenuation_distance, 3);
  read("'extensions':{'KHR_materials_anisotropy':{}}");
  EXPECT_EQ(load().repairs,
            (std::vector<Repair>{{"ignored extension", "KHR_materials_anisotropy"}}));
}

TEST_F(GltfMaterial, ImageFilesFollowTheRulesOfEveryFormat) {
  EXPECT_FALSE(read("'emissiveTexture':{'index':1}").emission_map);
  EXPECT_EQ(load().repairs, (std::vector<Repair>{{"missing texture", "my map.webp"}}));
  folder.write("my map.webp", "webp");
  EXPECT_EQ(load().images.at(0).file.bytes, "webp");
  EXPECT_TRUE(fails("images", "[{},{'uri':'https://example.invalid/a.png'}]", "URL"));
  const ScratchFolder other;
  const std::string secret = other.write("secret.bin", buffer);
  EXPECT_TRUE(fails("images", "[{},{'uri':'" + secret + "'}]", "--allow-read"));
  EXPECT_TRUE(fails("buffers", "[{'byteLength':1,'uri':'" + secret + "'}]", "--allow-read"));
}

TEST_F(Gltf, FaultsNameTheirPlace) {
  EXPECT_TRUE(fails("asset", "{'version':'1.0'}", "glTF 1.0 is not supported"));
  EXPECT_TRUE(fails("extensionsRequired", "['KHR_texture_basisu']", "KHR_texture_basisu"));
  EXPECT_TRUE(fails("nodes", "[{'mesh':1}]", "nodes[0].mesh: index 1 is out of range"));
  EXPECT_TRUE(fails("nodes", "[{'mesh':0,'scale':[1,'2',3]}]", "nodes[0].scale[1]: expected"));
  EXPECT_TRUE(fails("nodes", "[{'children':[1]},{'children':[0]}]", "cycle"));
  EXPECT_TRUE(fails("nodes", "[{'children':[1,1]},{}]", "already a child"));
  EXPECT_TRUE(fails("buffers", "[{'uri':'gone.bin','byteLength':36}]", "gone.bin is missing"));
  EXPECT_TRUE(fails("buffers", "[{'uri':'a.bin','byteLength':37}]", "a.bin is truncated"));
  EXPECT_TRUE(fails("bufferViews", "[{'buffer':0,'byteOffset':1,'byteLength':36}]", "byte 37"));
  add<std::uint8_t>("SCALAR", {0, 1, 3});
  set_primitive("'attributes':{'POSITION':0},'indices':1");
  EXPECT_TRUE(fails("index 3 is out of range: there are 3 vertices"));
}

TEST_F(Gltf, CountsAndDepthsAreCheckedBeforeAllocating) {
  accessors[0] = replaced(accessors[0], "'count':3", "'count':3000000000");
  EXPECT_TRUE(fails("its bufferView has only 36"));
  accessors[0] = replaced(accessors[0], "'bufferView':0,", "");
  EXPECT_TRUE(fails("no bufferView"));
  EXPECT_TRUE(fails("extras", std::string(1'000'000, '['), "past the limit on nesting"));
  options.limits.set("unpacked-bytes=1000");
  EXPECT_TRUE(refuses("a.glb", sample("meshopt_v0.glb"), {"--limit unpacked-bytes"}));
}

TEST_F(Gltf, EveryTruncationIsAnError) {
  for (const char* name : {"everything.glb", "everything.gltf"}) {
    const std::string whole = sample(name);
    EXPECT_EQ(import(name, whole).instances.size(), 15);
    for (std::size_t size = 4; size + 1 < whole.size(); size += 13) {
      ASSERT_TRUE(refuses(name, whole.substr(0, size), {name, "truncated"})) << size;
    }
  }
}

}  // namespace
}  // namespace shadecast
