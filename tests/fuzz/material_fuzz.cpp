#include "fuzz/fuzz_import.h"
#include "shaderlab/project/material_file.h"
#include "shaderlab/project/texture_import.h"

namespace {

using namespace shadecast;

/// A project with a shader and a texture. Beside it lies a file that has a GUID too.
const Path& fuzz_project() {
  static const Path assets = [] {
    const Path folder = fuzz_folder().path() / "project/Assets";
    make_folder(folder);
    const auto add = [](Path file, char digit) {
      write_file(file, "");
      write_file(file += ".meta", "guid: " + std::string(32, digit) + "\n");
    };
    add(folder / "a.shader", 'a');
    add(folder / "fuzz.mat", 'b');
    add(folder / "c.png", 'c');
    add(fuzz_folder().path() / "outside.shader", 'd');
    return canonical(folder);
  }();
  return assets;
}

void require_inside(const std::optional<Path>& file) {
  if (file && file->parent_path() != fuzz_project()) std::abort();
}

}  // namespace

// The text is read as a material, and as a texture's .meta.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Path path = fuzz_project() / "fuzz.mat";
  write_file(path, as_text(data, size));
  write_file(fuzz_project() / "other.png.meta", as_text(data, size));
  try {
    if (as_text(data, size).starts_with("fileFormatVersion")) {
      shaderlab::read_texture_import(fuzz_project() / "other.png.meta");
    }
    shaderlab::MaterialFile material = shaderlab::read_material_file(path);
    if (material.stock == nullptr) require_inside(material.shader);
    for (const Path& file : material.files) require_inside(file);
    for (const auto& [name, texture] : material.textures) {
      require_inside(material.project.file_with_guid(texture.guid));
      if (!texture.holder.empty()) shaderlab::read_inner_texture(texture.holder, texture.file_id);
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
