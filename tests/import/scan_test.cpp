// PLY, STL, point clouds and molecules.

#include <fmt/core.h>

#include <cstring>

#include "import/import_fixture.h"

namespace shadecast {
namespace {

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers, bool big_endian = false) {
  std::string bytes;
  for (const Number number : numbers) {
    std::string one(sizeof number, '\0');
    std::memcpy(one.data(), &number, sizeof number);
    if (big_endian) std::reverse(one.begin(), one.end());
    bytes += one;
  }
  return bytes;
}

class Ply : public ImportFixture {
 protected:
  static std::string properties(std::string_view type, std::initializer_list<const char*> names) {
    std::string text;
    for (const char* name : names) text += fmt::format("property {} {}\n", type, name);
    return text;
  }

  static std::string start(int vertices, std::string_view encoding = "ascii",
                           std::string_view type = "float") {
    return fmt::format("ply\nformat {} 1.0\nelement vertex {}\n", encoding, vertices) +
           properties(type, {"x", "y", "z"});
  }

  static std::string faces(int count) {
    return fmt::format("element face {}\nproperty list uchar int vertex_indices\n", count);
  }

  template <class Number>
  void expect_type(std::string_view type, Number extreme) {
    for (const bool big : {false, true}) {
      const std::string file = start(1, big ? "binary_big_endian" : "binary_little_endian", type) +
                               "end_header\n" + bytes_of<Number>({10, 2, extreme}, big);
      EXPECT_EQ(only_mesh("a.ply", file).positions[0], glm::dvec3(10, 2, extreme)) << type;
    }
  }

  const std::string square = "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n";
};

TEST_F(Ply, EveryNumberTypeInBothByteOrders) {
  expect_type<std::int8_t>("char", -100);
  expect_type<std::uint8_t>("uint8", 200);
  expect_type<std::int16_t>("short", -30'000);
  expect_type<std::uint16_t>("ushort", 60'000);
  expect_type<std::int32_t>("int32", -2'000'000'000);
  expect_type<std::uint32_t>("uint", 4'000'000'000);
  expect_type<std::int64_t>("int64", -5'000'000'000);
  expect_type<float>("float", -0.5f);
  expect_type<double>("float64", 5648349.895035);
}

TEST_F(Ply, ABinaryBodyMayBeginWithALineFeed) {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const std::string header = start(1, "binary_big_endian", "uchar") + "end_header\n";
    EXPECT_EQ(only_mesh("a.ply", replaced(header, "\n", line_end) + "\n\1\2").positions[0],
              glm::dvec3(10, 1, 2));
  }
}

TEST_F(Ply, PointsKeepTheirRadiusAndColoursOfAnyType) {
  for (const auto& [type, white] :
       {std::pair{"uchar", 255}, {"ushort", 65535}, {"float", 1}, {"float", 255}}) {
    const Mesh mesh = only_mesh(
        "a.ply", start(1) + properties(type, {"red", "green", "blue"}) +
                     fmt::format("property float radius\nend_header\n0 0 0 0 {} 0 0.25\n", white));
    EXPECT_TRUE(mesh.points);
    EXPECT_EQ(mesh.colors.at(0), glm::vec4(0, 1, 0, 1)) << type;
    EXPECT_EQ(mesh.radii.at(0), 0.25f);
  }
  const std::string dark =
      start(1) + properties("uchar", {"r", "g", "b"}) + "end_header\n0 0 0 1 1 0";
  EXPECT_EQ(only_mesh("a.ply", dark).colors.at(0), rgb(1, 1, 0));
  const std::string splat = start(1) + properties("float", {"f_dc_0", "f_dc_1", "f_dc_2"});
  EXPECT_EQ(only_mesh("a.ply", splat + "end_header\n0 0 0 9 0 -9").colors.at(0),
            glm::vec4(1, 0.5, 0, 1));
}

TEST_F(Ply, FaceColoursDoNotBleedAcrossSharedVertices) {
  const Mesh mesh =
      only_mesh("a.ply", start(4) + faces(2) + properties("uchar", {"red", "green", "blue"}) +
                             square + "3 0 1 2 0 200 0\n3 0 2 3 0 0 255\n");
  for (int corner = 0; corner < 3; ++corner) {
    EXPECT_EQ(mesh.colors.at(mesh.triangles.at(0)[corner]), rgb(0, 200, 0));
    EXPECT_EQ(mesh.colors.at(mesh.triangles.at(1)[corner]), rgb(0, 0, 255));
  }
}

TEST_F(Ply, FacesChooseTheirTexture) {
  folder.write("a b.png", "first");
  folder.write("c.png", "second");
  const Asset asset = import(
      "a.ply", start(4) + "comment TextureFile a b.png\ncomment TextureFile c.png\n" + faces(2) +
                   "property list uchar float texcoord\nproperty int texnumber\n" + square +
                   "3 0 1 2 6 0 0 .5 .25 1 1 1\n3 0 2 3 6 0 0 1 1 0 1 0\n");
  ASSERT_EQ(asset.meshes.size(), 2);
  const int texture = asset.materials.at(asset.meshes[0].material).values.color_map.texture;
  EXPECT_EQ(asset.images.at(texture).file.bytes, "second");
  EXPECT_EQ(asset.meshes[0].uvs[0].at(1), glm::vec2(0.5, 0.25));
}

TEST_F(Ply, StripsAlternateAndRestart) {
  const Mesh mesh =
      only_mesh("a.ply", start(4) + "element tristrips 1\nproperty list int int vertex_indices\n" +
                             square + "8 0 1 3 2 -1 0 1 2\n");
  EXPECT_EQ(mesh.triangles, (std::vector<glm::uvec3>{{0, 1, 3}, {3, 1, 2}, {0, 1, 2}}));
}

TEST_F(Ply, UnknownElementsAreSkipped) {
  const std::string other =
      "element nothing 999999999999\nelement other 1\nproperty list int char a\n";
  EXPECT_EQ(
      covered_area(only_mesh("a.ply", start(4) + other + faces(1) + square + "2 7 7\n4 0 1 2 3\n")),
      1);
}

TEST_F(Ply, Faults) {
  const std::string head = start(4) + faces(1) + square;
  EXPECT_TRUE(refuses("a.ply", head + "3 0 1 4\n", {"a.ply:14:", "vertex 4", "0..3"}));
  EXPECT_TRUE(refuses("a.ply", head + "3 0 1 -1\n", {"vertex -1"}));
  EXPECT_TRUE(refuses("a.ply", head + "3 0 1", {"truncated"}));
  EXPECT_TRUE(refuses("a.ply", start(2'000'000'000) + square, {"2000000000", "truncated"}));
  EXPECT_TRUE(refuses("a.ply", start(1), {"truncated"}));
  EXPECT_TRUE(refuses("a.ply", start(1) + "end_header\n0,5 0 0\n", {"a.ply:8:", "decimal comma"}));
  EXPECT_TRUE(has_repair(import("a.ply", start(3) + square), "skipped data"));
}

class Stl : public ImportFixture {
 protected:
  static std::string binary(std::string header, std::uint32_t count) {
    header.resize(80, ' ');
    return header + bytes_of({count}) + bytes_of<float>({0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 3, 0}) +
           "  ";
  }

  const std::string solid =
      "solid a\nfacet normal -nan(ind) 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\n"
      "vertex 0 3 0\nendloop\nendfacet\nendsolid a\n";
};

TEST_F(Stl, BinaryWhateverItsHeaderSays) {
  for (const char* header : {"", "solid facet", "<html>", "ply"}) {
    const Mesh mesh = only_mesh("a.STL", binary(header, 1));
    EXPECT_EQ(signed_area(mesh, mesh.triangles.at(0)), 3);
    EXPECT_TRUE(mesh.normals.empty());
  }
  EXPECT_TRUE(has_repair(import("a.stl", binary("solid", 0)), "wrong count"));
}

TEST_F(Stl, EachSolidIsAPart) {
  const Asset asset = import("a.stl", solid + replaced(solid, "vertex", "VERTEX"));
  ASSERT_EQ(asset.instances.size(), 2);
  EXPECT_EQ(covered_area(asset.meshes[1]), 3);
}

TEST_F(Stl, Faults) {
  EXPECT_TRUE(refuses("a.stl", binary("solid", 4'000'000'000), {"4000000000", "truncated"}));
  EXPECT_TRUE(refuses("a.stl", replaced(solid, "endsolid a\n", ""), {"truncated"}));
  EXPECT_TRUE(refuses("a.stl", replaced(solid, "2 0", "2,5 0"), {"a.stl:5:", "decimal comma"}));
}

using Xyz = ImportFixture;

TEST_F(Xyz, CloudsAsScannersAndSpreadsheetsWriteThem) {
  for (const char* file : {
           "1.5 2 3 255 51 0\n4 5 6 0 0 9\n",
           "1.5,2,3,255,51,0\n4, 5, 6, 0, 0, 9\n",
           "Survey of 2024;;\nX [m];Y [m];Z [m];R;G;B;\n\"1.5\";2;3;255;51;0;\n;;;\n4;5;6;0;0;9;\n",
           "id,red,green,blue,x,y,z\nP1,255,51,0,1.5,2,3\nP2,0,0,9,4,5,6\n",
           "Point ID\tX\tY\tZ\tR\tG\tB\n1\t1.5\t2\t3\t255\t51\t0\n2\t4\t5\t6\t0\t0\t9\n",
           "//X Y Z I R G B\n2\n1.5 2 3 7 255 51 0\n4 5 6 7 0 0 9\n",
           "2\n1.5 2 3 -70 255 51 0\n4 5 6 -9 0 0 9\n",
           "1.5 2 3 255 51 0 255\n4 5 6 0 0 9 255\n",
           "1.5 2 3 0 0.6 0.8 255 51 0\n4 5 6 0 0 1 0 0 9\n",
           "# x y z in metres\n1.5 2 3 1 0.2 0 0 0 -1\n4 5 6 0 0 0.5 0 0 1\n",
       }) {
    SCOPED_TRACE(file);
    const Mesh mesh = only_mesh("a.xyz", file);
    EXPECT_EQ(mesh.positions, (std::vector<glm::dvec3>{{1.5, 2, 3}, {4, 5, 6}}));
    EXPECT_EQ(mesh.colors.at(0), rgb(255, 51, 0));
    EXPECT_TRUE(mesh.points && mesh.radii.empty());
  }
}

TEST_F(Xyz, NormalsAreNotColours) {
  EXPECT_TRUE(only_mesh("a.xyz", "0 0 0 0.6 0.8 0\n1 0 0 0 0 1\n").colors.empty());
  EXPECT_EQ(only_mesh("a.xyz", "0 0 0 1 0 0\n1 0 0 0 0 1\n").colors.size(), 2);
}

TEST_F(Xyz, CloudFaults) {
  for (const char* file : {"1,5 2,5 3,5\n", "1,5;2;3\n", "0 0 0\n1 2,5 3\n", "\"1,5\",2,3\n",
                           "x,y,z\n1,5,2,5,3,5\n"}) {
    EXPECT_TRUE(refuses("a.xyz", file, {"decimal comma"})) << file;
  }
  EXPECT_TRUE(refuses("a.xyz", "1 2 3\n4 5", {"a.xyz:2:", "truncated"}));
  EXPECT_TRUE(refuses("a.xyz", "3\n1 2 3\n4 5 6\n", {"truncated"}));
  EXPECT_TRUE(refuses("a.xyz", "1 2 x\n4 5 6\n", {"a.xyz:1:", "\"x\""}));
}

class Atoms : public ImportFixture {
 protected:
  /// Bondi's radii and Jmol's colours.
  void expect_oxygen_and_hydrogen(const Path& name, std::string_view file) const {
    SCOPED_TRACE(file);
    const Mesh mesh = only_mesh(name, file);
    EXPECT_EQ(mesh.positions, (std::vector<glm::dvec3>{{1, 2, 3}, {-100, -200, 0.5}}));
    EXPECT_EQ(mesh.radii, (std::vector{1.52f, 1.2f}));
    EXPECT_EQ(mesh.colors, (std::vector{rgb(255, 13, 13), rgb(255, 255, 255)}));
  }

  const std::string pdb =
      "HETATM    1  O   HOH A   1       1.000   2.000   3.000  1.00  0.00           O\n"
      "ATOM      2 HG21 THR A   2    -100.000-200.000   0.500\n";
  const std::string cif =
      "data_x\n_struct.title\n;a\nloop_\n;\nloop_\n_atom_site.type_symbol\n_atom_site.label_atom_"
      "id\n"
      "_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n_atom_site.pdbx_PDB_model_num\n"
      "O \"O5' x\" 1.0(2) 2 3 7\nH H1 -100 -200 0.5 7\nC C 0 0 0 8\n";
};

TEST_F(Atoms, XyzGivesTheFirstFrame) {
  for (const char* file : {
           "2\n\nO 1 2 3\nH -100 -200 .5\n1\n\nC 0 0 0\n",
           "2\nstep 1 2 3\nOW 1 2 3\nh2 -100 -200 .5\n",
           "2\n0 1\n8 1 2 3\n1 -100 -200 .5\n",
           "2\nO 1 2 3\nD -100 -200 .5\n",
           "O 1 2 3\nH -100 -200 .5\n",
           "2\npbc=\"T T T\" Properties=id:I:1:pos:R:3:species:S:1\n1 1 2 3 O\n2 -100 -200 .5 H\n",
       }) {
    expect_oxygen_and_hydrogen("a.xyz", file);
  }
  EXPECT_TRUE(refuses("a.xyz", "3\ntitle\nO 1 2 3\nH 0 0 0\n", {"atom 3", "truncated"}));
  EXPECT_TRUE(refuses("a.xyz", "1\ntitle\nO 1 2 3\nH 0 0 0\n", {"more atoms"}));
  EXPECT_TRUE(refuses("a.xyz", "1\ntitle\nO 1,5 2 3\n", {"a.xyz:3:", "decimal comma"}));
  EXPECT_TRUE(has_repair(import("a.xyz", "1\n\nQq 1 2 3\n"), "unknown element"));
}

TEST_F(Atoms, PdbGivesTheFirstModel) {
  expect_oxygen_and_hydrogen("a.pdb", pdb);
  expect_oxygen_and_hydrogen("a.ent", "MODEL 1\n" + pdb + "ENDMDL\nMODEL 2\n" + pdb);
  EXPECT_TRUE(refuses("a.pdb", pdb.substr(0, pdb.size() - 3), {"a.pdb:2:", "truncated"}));
  EXPECT_TRUE(refuses("a.pdb", "REVDAT   1\n" + pdb, {"END", "truncated"}));
  EXPECT_TRUE(refuses("a.pdb", replaced(pdb, "2.000", "2,000"), {"a.pdb:1:", "decimal comma"}));
}

TEST_F(Atoms, PdbTellsCalciumFromAnAlphaCarbon) {
  const Mesh mesh = only_mesh("a.pdb",
                              "ATOM      1  CA  GLY A   1       0.000   0.000   0.000\n"
                              "ATOM      2 CA   GLY A   2       0.000   0.000   0.000\n"
                              "ATOM      3 CA    CA A   3       0.000   0.000   0.000\n"
                              "HETATM    4 CA1  LIG A   4       0.000   0.000   0.000\n");
  EXPECT_EQ(mesh.radii, (std::vector{1.7f, 1.7f, 2.31f, 2.31f}));
}

TEST_F(Atoms, MmcifGivesTheFirstModel) {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    expect_oxygen_and_hydrogen("a.cif", "\xEF\xBB\xBF" + replaced(cif, "\n", line_end));
  }
  const Mesh ion = only_mesh("a.cif",
                             "data_x\n_atom_site.type_symbol ZN\n_atom_site.Cartn_x 1\n"
                             "_atom_site.Cartn_y 2\n_atom_site.Cartn_z 3\n");
  EXPECT_EQ(ion.radii, std::vector{1.39f});
  EXPECT_TRUE(refuses("a.cif", cif + "C C 0", {"a.cif:16:", "truncated"}));
  EXPECT_TRUE(refuses("a.cif", replaced(cif, "-100", "?"), {"a.cif:14:", "not a number"}));
  EXPECT_TRUE(refuses("a.cif", "data_x\n_atom_site_fract_x 0\n", {"small-molecule"}));
}

TEST_F(Atoms, PdbKnowsCharmmIons) {
  const Mesh mesh = only_mesh("a.pdb",
                              "ATOM      1  SOD SOD     1       0.000   0.000   0.000\n"
                              "ATOM      2  CLA CLA     2       0.000   0.000   0.000\n"
                              "ATOM      3  CAD HEM     3       0.000   0.000   0.000\n");
  EXPECT_EQ(mesh.colors, only_mesh("a.xyz", "Na 0 0 0\nCl 0 0 0\nC 0 0 0\n").colors);
}

TEST_F(Xyz, SurveyNamesAreKnownAndOthersReported) {
  for (const char* file : {"Point,Easting,Northing,Elevation\n7,1,2,3\n", "P N E Z\n7 2 1 3\n"}) {
    EXPECT_EQ(only_mesh("a.xyz", file).positions.at(0), glm::dvec3(1, 2, 3)) << file;
  }
  for (const char* file : {"Nr Rechts Hoch Tiefe\n7 1 2 3\n", "#Nr,Rechts,Hoch,Tiefe\n7,1,2,3\n"}) {
    EXPECT_TRUE(has_repair(import("a.xyz", file), "guessed columns")) << file;
  }
}

TEST_F(Ply, PackedColours) {
  // 0x00903301 is 9450241, and as a float 9450241 * 2^-149. With alpha 255 it is a signalling NaN.
  for (const std::string& file :
       {start(1) + "property uint rgb\nend_header\n0 0 0 9450241\n",
        start(1) + fmt::format("property float rgb\nend_header\n0 0 0 {}\n", 9450241 * 0x1p-149),
        start(1, "binary_little_endian") + "property float rgba\nend_header\n" +
            bytes_of<std::uint32_t>({0, 0, 0, 0xFF903301})}) {
    EXPECT_EQ(only_mesh("a.ply", file).colors.at(0), rgb(0x90, 0x33, 1)) << file;
  }
}

TEST_F(Ply, ATextureWithoutCoordinatesIsReported) {
  const std::string file =
      start(4) + "comment TextureFile a.png\n" + faces(1) + square + "3 0 1 2\n";
  EXPECT_TRUE(has_repair(import("a.ply", file), "missing texture coordinates"));
}

class Off : public ImportFixture {
 protected:
  const std::string off{read_file(Path(FUZZ_SEEDS) / "off/colors.off").bytes};
};

TEST_F(Off, ColoursOnFacesAndVertices) {
  const Mesh house = only_mesh("a.off", off);
  EXPECT_EQ(covered_area(house), 5);
  for (int corner = 0; corner < 3; ++corner) {
    EXPECT_EQ(house.colors.at(house.triangles.at(0)[corner]), rgb(255, 0, 0));
    EXPECT_EQ(house.colors.at(house.triangles.at(2)[corner]), rgb(0, 0, 255));
  }
  const Mesh triangle = only_mesh(
      "a.off", "COFF3 1 0\n0 0 0 255 51 0 255\n# x\n1e-7 0 0 0 0 0 9\n0 1 0 0 0 0 9\n3 0 1 2");
  EXPECT_EQ(triangle.colors.at(0), rgb(255, 51, 0));
  EXPECT_TRUE(is_near(triangle.positions.at(1), {1e-7, 0, 0}, 1e-13));
}

TEST_F(Off, Faults) {
  EXPECT_TRUE(refuses("a.off", replaced(off, "3 3 2 4", "3 3 2 5"), {"a.off:10:", "vertex 5"}));
  EXPECT_TRUE(refuses("a.off", replaced(off, "5 2 0", "5 3 0"), {"a.off", "truncated"}));
  EXPECT_TRUE(refuses("a.off", replaced(off, "5 2 0", "2000000000 2 0"), {"cannot fit"}));
  EXPECT_TRUE(refuses("a.off", replaced(off, "1 3 0", "1,5 3 0"), {"a.off:8:", "decimal comma"}));
  EXPECT_TRUE(refuses("a.off", replaced(off, "3 3 2 4", "2000000000 3 2 4"), {"triangles"}));
}

}  // namespace
}  // namespace shadecast
