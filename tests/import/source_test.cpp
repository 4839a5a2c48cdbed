// What all formats share: file access, telling formats apart, text conventions, limits and damage.

#include "import/common/source.h"

#include <sys/stat.h>
#include <zlib.h>

#include <random>

#include "import/import_fixture.h"

namespace shadecast {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

class Lookup : public ImportFixture {
 protected:
  Source source() const { return {folder.path() / "asset/a.obj", {}, options}; }

  testing::AssertionResult forbids(const std::string& reference, std::string_view phrase) const {
    return fails_with([&] { source().find(reference); }, {"a.obj", phrase});
  }

  const Path texture = folder.write("asset/Maps/Wood.png", "wood");
  const Path outside = folder.write("asset-other/secret.png", "secret");
};

TEST_F(Lookup, MendsPathsFromOtherMachines) {
  for (const char* reference :
       {"Maps/Wood.png", ".\\Maps\\Wood.png", "maps/WOOD.PNG", "C:\\Users\\me\\maps\\wood.png",
        "/no/such/home/Maps/Wood.png", "file:///C:/Maps/Wood.png", "../gone/Maps/Wood.png"}) {
    EXPECT_EQ(source().find(reference), texture) << reference;
  }
  for (const std::string& reference : {""s, "Maps"s, "gone.png"s, "Maps/Wood.png\0x"s}) {
    EXPECT_EQ(source().find(reference), std::nullopt) << reference;
  }
}

TEST_F(Lookup, StaysInsideTheReadableFolders) {
  fs::create_symlink(outside, folder.path() / "asset/link.png");
  fs::create_directory_symlink(outside.parent_path(), folder.path() / "asset/door");
  const std::string references[] = {"../asset-other/secret.png",
                                    "..\\ASSET-other\\secret.png",
                                    "link.png",
                                    "door/secret.png",
                                    outside,
                                    "file://" + outside.string()};
  for (const std::string& reference : references)
    EXPECT_TRUE(forbids(reference, "--allow-read")) << reference;
  options.readable_folders = {outside.parent_path() / ""};
  for (const std::string& reference : references) EXPECT_TRUE(source().find(reference));
}

TEST_F(Lookup, PrefersTheAssetsOwnCopyToAnAbsolutePath) {
  const Path copy = folder.write("asset/secret.png", "copy");
  EXPECT_EQ(source().find(outside.native()), copy);
}

TEST_F(Lookup, RefusesUrlsAndPipes) {
  ASSERT_EQ(::mkfifo((folder.path() / "asset/pipe.png").c_str(), 0600), 0);
  EXPECT_TRUE(forbids("pipe.png", "regular"));
  EXPECT_TRUE(forbids("https://example.invalid/Maps/Wood.png", "URL"));
}

TEST_F(Lookup, RecordsEachFileOnceFoundOrNot) {
  Source one = source();
  EXPECT_EQ(one.add_image_file("Maps/Wood.png"), 0);
  EXPECT_EQ(one.add_image_file("Maps\\Wood.png"), 0);
  EXPECT_EQ(one.add_image_file("gone.png"), TextureMap::none);
  one.add_image_file("gone.png");
  const std::vector<Stamp>& files = one.asset.others.dependencies;
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(std::pair(files[0].path, files[0].checksum), std::pair(texture, checksum_of("wood")));
  EXPECT_EQ(std::pair(files[1].path, files[1].bytes),
            std::pair(folder.path() / "asset/gone.png", Stamp::missing));
  EXPECT_EQ(one.asset.repairs, (std::vector<Repair>{{"missing texture", "gone.png"}}));
}

class AnyFormat : public ImportFixture {
 protected:
  std::string gzipped(std::string_view text) const {
    const Path path = folder.path() / "packed";
    gzFile file = gzopen(path.c_str(), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return std::string(read_file(path).bytes);
  }

  /// The fuzzers' starting inputs, which between them use every feature.
  static std::vector<Path> samples(std::initializer_list<const char*> formats) {
    std::vector<Path> paths;
    for (const char* format : formats) {
      for (const auto& entry : fs::directory_iterator(Path(FUZZ_SEEDS) / format))
        paths.push_back(entry);
    }
    std::sort(paths.begin(), paths.end());
    return paths;
  }
};

TEST_F(AnyFormat, KnowsNamesInAnyCase) {
  for (const char* name : {"a.OBJ", "a.b.Ply", "a.cif.GZ"}) EXPECT_TRUE(is_asset_name(name));
  for (const char* name : {"a.mtl", "a.gz", "a.tar.gz", "obj"}) EXPECT_FALSE(is_asset_name(name));
  EXPECT_TRUE(refuses("a.txt", "x", {"a.txt", ".obj"}));
}

TEST_F(AnyFormat, NamesWhatAFileReallyIs) {
  const std::pair<std::string, std::string_view> files[] = {
      {"", "empty"},
      {" \r\n", "empty"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS"},
      {"\n<!DOCTYPE html>\nv 0 0 0\n", "web page"},
      {"glTF\2\0\0\0"s, "glTF"},
      {"PK\3\4", "ZIP"},
      {"\xFF\xFEv\0 \0"s, "UTF-16"},
      {"v\0 \0-\0.\0001\0 \0-\0.\0001\0"s, "UTF-16"},
  };
  for (const char* name :
       {"a.obj", "a.ply", "a.stl", "a.xyz", "a.pdb", "a.cif", "a.fbx", "a.dae", "a.off", "a.3ds"}) {
    for (const auto& [bytes, what] : files) EXPECT_TRUE(refuses(name, bytes, {name, what}));
  }
  EXPECT_TRUE(refuses("a.obj", "ply\nformat ascii 1.0\n", {"a PLY file"}));
  EXPECT_TRUE(refuses("a.xyz", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", {"an OBJ file"}));
  EXPECT_TRUE(refuses("a.obj", "just some words\n", {"nothing to draw", "just"}));
}

TEST_F(AnyFormat, UnpacksGzip) {
  const std::string packed = gzipped("1 2 3\n");
  EXPECT_EQ(only_mesh("a.xyz.gz", packed + gzipped("4 5 6\n")).positions.at(1),
            glm::dvec3(4, 5, 6));
  for (const Path& sample : samples({"pdb", "mmcif"})) {
    const std::string_view name = sample.extension() == ".pdb" ? "a.pdb" : "a.cif";
    const Blob text = read_file(sample);
    EXPECT_EQ(only_mesh(std::string(name) + ".gz", gzipped(text.bytes)).positions,
              only_mesh(name, text.bytes).positions);
  }
  EXPECT_EQ(only_mesh("a.xyz.gz", "1 2 3\n").positions.size(), 1);
  EXPECT_TRUE(refuses("a.xyz.gz", packed.substr(0, packed.size() - 1), {"truncated"}));
  EXPECT_TRUE(refuses("a.xyz", packed, {"gzip"}));
  options.limits.set("unpacked-bytes=5");
  EXPECT_TRUE(refuses("a.xyz.gz", packed, {"--limit unpacked-bytes"}));
}

TEST_F(AnyFormat, GzipMayEndInZerosButNotInDamage) {
  std::string packed = gzipped("1 2 3\n");
  EXPECT_EQ(only_mesh("a.xyz.gz", packed + std::string(512, '\0')).positions.size(), 1);
  EXPECT_TRUE(refuses("a.xyz.gz", packed + "more", {"gzip", "damaged"}));
  packed[packed.size() - 8] ^= 1;  // In the checksum.
  EXPECT_TRUE(refuses("a.xyz.gz", packed, {"gzip", "damaged"}));
}

TEST_F(AnyFormat, StopsUnpackingGzipAtTheLimit) {
  const std::string megabyte = gzipped(std::string(1'000'000, ' '));
  std::string packed;
  for (int i = 0; i < 5000; ++i) packed += megabyte;
  // Of 5,000 members, the 101st is the last to be looked at.
  options.limits.set("unpacked-bytes=100e6");
  EXPECT_TRUE(refuses("a.obj.gz", packed, {"at least 100", "--limit unpacked-bytes"}));
}

TEST_F(AnyFormat, HoldsToTheLimits) {
  options.limits.triangles.value = options.limits.spheres.value = 0;
  for (const Path& sample : samples({"gltf", "obj", "ply", "stl", "xyz", "pdb", "mmcif"})) {
    EXPECT_TRUE(refuses(sample.filename(), read_file(sample).bytes, {"--limit"})) << sample;
  }
}

TEST_F(AnyFormat, TextConventionsChangeNothing) {
  for (const Path& sample : samples({"gltf", "obj", "ply", "stl", "xyz", "pdb", "mmcif", "off"})) {
    const std::string text(read_file(sample).bytes);
    if (text.find('\0') != text.npos) continue;
    const Asset expected = import(sample.filename(), text);
    std::vector variants = {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
                            "\xEF\xBB\xBF" + text, replaced(text, "\n", " \n"),
                            text.substr(0, text.size() - 1)};
    // A blank line would end a continued one, and PDB has fixed columns.
    variants.push_back("\n" + replaced(replaced(text, "\\\n", ""), "\n", "\n\n"));
    if (sample.extension() != ".pdb") variants.push_back(replaced(text, " ", "\t"));
    for (const std::string& variant : variants) {
      SCOPED_TRACE(variant);
      const Asset asset = import(sample.filename(), variant);
      ASSERT_EQ(asset.meshes.size(), expected.meshes.size());
      for (std::size_t i = 0; i < asset.meshes.size(); ++i) {
        const Mesh &a = asset.meshes[i], &b = expected.meshes[i];
        EXPECT_TRUE(a.positions == b.positions && a.triangles == b.triangles &&
                    a.colors == b.colors && a.uvs == b.uvs && a.normals == b.normals &&
                    a.radii == b.radii);
      }
    }
  }
}

TEST_F(AnyFormat, DamageGivesAnErrorOrASoundAsset) {
  std::mt19937 random(1);
  options.limits.set("import-bytes=500e6");
  folder.write("t.pgm", "P5 1 1 255 x");
  const Path user =
      folder.write("user.obj", "mtllib everything.mtl\nv 0 0 0\nusemtl a\np 1\nusemtl b\np 1\n");
  for (const Path& sample :
       samples({"gltf", "obj", "mtl", "ply", "stl", "xyz", "pdb", "mmcif", "off", "assimp"})) {
    // Each trial of these starts a process.
    const bool is_spawned = sample.parent_path().filename() == "assimp";
    for (int trial = 0; trial < (is_spawned ? 15 : 200); ++trial) {
      std::string bytes(read_file(sample).bytes);
      const std::size_t at = random() % bytes.size();
      if (trial % 3 == 0) bytes.resize(at);
      if (trial % 3 == 1) bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
      if (trial % 3 == 2) bytes.insert(at, bytes.substr(random() % bytes.size(), random() % 12));
      const Path damaged = folder.write(sample.filename(), bytes);
      const Path path = sample.extension() == ".mtl" ? user : damaged;
      options.clips = trial % 2 == 0 ? Clips::read : Clips::none;
      try {
        const Asset asset = import_asset(path, options);
        EXPECT_EQ(asset_fault(asset), "") << bytes;
        if (asset.animation) posed(asset, asset.animation->clips.data(), 0.5, 1.0);
      } catch (const Error& error) {
        EXPECT_TRUE(std::string_view(error.what()).starts_with(path.native())) << error.what();
      }
    }
  }
}

}  // namespace
}  // namespace shadecast
