#include "import/common/signature.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "import/common/binary_stl.h"
#include "import/common/words.h"
#include "io/error.h"

namespace shadecast {
namespace {

using namespace std::string_view_literals;

struct Content {
  std::string_view what;
  std::string_view fix;
  std::vector<std::string_view> extensions;  ///< Under which it is expected.
};

constexpr std::string_view unpack = "unpack it first";
constexpr std::string_view conversion_hint = "export it as glTF, OBJ, PLY or STL";
constexpr std::string_view fetch = "download the model itself, from the site's raw link";

std::optional<Content> by_magic(std::string_view bytes) {
  static const std::pair<std::string_view, Content> known[] = {
      {"version https://git-lfs", {"a Git LFS pointer", "fetch the file with `git lfs pull`"}},
      {"/annex/objects/", {"a git-annex pointer", "fetch the file with `git annex get`"}},
      {"\0\5\26\7"sv, {"a macOS resource fork", "use the file without \"._\" in its name"}},
      {"glTF", {"binary glTF", "rename it to .glb", {".glb", ".gltf", ".vrm"}}},
      {"Kaydara FBX Binary", {"an FBX file", "rename it to .fbx", {".fbx"}}},
      {"; FBX", {"an FBX file", "rename it to .fbx", {".fbx"}}},
      {"\x1f\x8b\x08", {"gzip data", "add .gz to its name, or unpack it", {".blend"}}},
      {"PK\3\4", {"a ZIP archive", unpack, {".3mf", ".usdz"}}},
      {"7z\xBC\xAF", {"a 7-Zip archive", unpack}},
      {"Rar!", {"a RAR archive", unpack}},
      {"\x28\xB5\x2F\xFD", {"Zstandard data", unpack, {".blend"}}},
      {"\3757zXZ", {"xz data", unpack}},
      {"BLENDER", {"a Blender file", "rename it to .blend", {".blend"}}},
      {"PXR-USDC", {"a USD file", "rename it to .usd", {".usd", ".usdc"}}},
      {"#usda", {"a USD file", "rename it to .usd", {".usd", ".usda"}}},
      {"ISO-10303-21", {"a STEP file", "rename it to .step", {".step", ".stp"}}},
      {"LASF", {"a LAS point cloud", conversion_hint}},
      {"\x89PNG", {"a PNG image", fetch}},
      {"\xFF\xD8\xFF", {"a JPEG image", fetch}},
      {"%PDF", {"a PDF document", fetch}},
      {"Microsoft C/C++", {"a compiler's debugging database", "leave it out"}},
      {"\x64\x86", {"a compiler's object file", "leave it out"}},
  };
  for (const auto& [magic, content] : known) {
    if (bytes.starts_with(magic)) return content;
  }
  return {};
}

bool is_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return true;
  // Without a byte-order mark, ASCII characters alternate with zeros.
  constexpr std::size_t sample = 16;
  if (bytes.size() < sample) return false;
  for (std::size_t i = 1; i < sample; ++i) {
    if ((bytes[i] == 0) == (bytes[i - 1] == 0)) return false;
  }
  return true;
}

/// `text` is in lower case.
std::optional<Content> by_text(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
  if (text.starts_with('<')) {
    if (contains(text, "<collada")) return Content{"a COLLADA file", "rename it to .dae", {".dae"}};
    for (const char* tag : {"<!doctype html", "<html", "<head", "<body"}) {
      if (contains(text, tag)) return Content{"a web page (HTML)", fetch};
    }
    return Content{"XML, perhaps a server's error message", fetch, {".dae"}};
  }
  if (text.starts_with('{')) {
    return Content{"JSON", "if it is glTF, rename it to .gltf", {".gltf", ".glb"}};
  }
  if (word == "ply") return Content{"a PLY file", "rename it to .ply", {".ply"}};
  if (word == "off" || word == "coff") return Content{"an OFF file", "rename it to .off", {".off"}};
  if (word == "solid" && contains(text, "facet")) {
    return Content{"an STL file", "rename it to .stl", {".stl"}};
  }
  if ((word == "v" || word == "o" || word == "g" || word == "mtllib" || word.starts_with('#')) &&
      contains(text, "\nv ")) {
    return Content{"an OBJ file", "rename it to .obj", {".obj", ".mtl"}};
  }
  return {};
}

std::optional<Content> identify(std::string_view bytes) {
  if (auto content = by_magic(bytes)) return content;
  if (binary_stl::has_declared_size(bytes))
    return Content{"an STL file", "rename it to .stl", {".stl"}};
  if (is_utf16(bytes)) return Content{"UTF-16 text", "save it as UTF-8"};
  constexpr std::size_t sample = 4096;
  return by_text(lower_case(trimmed(without_byte_order_mark(bytes).substr(0, sample))));
}

}  // namespace

void require_matching_content(std::string_view bytes, std::string_view extension,
                              std::string_view name) {
  // The header of a binary STL file is free text, which may look like anything.
  if (extension == ".stl" && binary_stl::has_declared_size(bytes)) return;
  const std::optional<Content> content = identify(bytes);
  if (!content || std::count(content->extensions.begin(), content->extensions.end(), extension)) {
    return;
  }
  throw Error("{}: this is {}, not the {} file that its name promises; {}", name, content->what,
              extension, content->fix);
}

}  // namespace shadecast
