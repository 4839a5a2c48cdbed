#include "import/import.h"

#include <new>

#include "import/assimp/assimp.h"
#include "import/common/model_names.h"
#include "import/common/signature.h"
#include "import/common/source.h"
#include "import/common/words.h"
#include "import/gltf/gltf.h"
#include "import/gzip.h"
#include "import/molecule/mmcif.h"
#include "import/molecule/pdb.h"
#include "import/molecule/xyz.h"
#include "import/obj/obj.h"
#include "import/off/off.h"
#include "import/ply/ply.h"
#include "import/stl/stl.h"

namespace shadecast {
namespace {

struct Format {
  std::string_view extension;
  void (*import)(Source&);
  bool gzip = false;  ///< Also read with ".gz" after the extension.
};

constexpr Format formats[] = {
    {".gltf", import_gltf},       {".glb", import_gltf},          {".vrm", import_gltf},
    {".obj", import_obj, true},   {".ply", import_ply, true},     {".stl", import_stl, true},
    {".off", import_off, true},   {".xyz", import_xyz, true},     {".extxyz", import_xyz, true},
    {".pdb", import_pdb, true},   {".pdb1", import_pdb, true},    {".ent", import_pdb, true},
    {".cif", import_mmcif, true}, {".mmcif", import_mmcif, true}, {".fbx", import_with_assimp},
    {".dae", import_with_assimp}, {".3mf", import_with_assimp},   {".3ds", import_with_assimp},
};

bool has_gzip_name(const Path& path) { return lower_extension(path) == ".gz"; }

const Format* find_format(const Path& path) {
  const bool gzip = has_gzip_name(path);
  const std::string extension = format_extension(path);
  for (const Format& format : formats) {
    if (format.extension == extension && (format.gzip || !gzip)) return &format;
  }
  return nullptr;
}

[[noreturn]] void fail_on_extension(const Path& path) {
  std::string known;
  for (const Format& format : formats) known += fmt::format(" {}", format.extension);
  throw Error("{}: this is not a supported format; convert it to one of{}", path.string(), known);
}

void require_something_to_draw(const Source& source) {
  for (const Instance& instance : source.asset.instances) {
    const Mesh& mesh = source.asset.meshes[instance.mesh];
    if (mesh.points ? !mesh.positions.empty() : !mesh.triangles.empty()) return;
  }
  std::string reasons;
  for (const Repair& repair : source.asset.repairs) {
    constexpr std::size_t enough = 300;
    if (reasons.size() < enough) reasons += fmt::format("; {}: {}", repair.kind, repair.detail);
  }
  source.fail("there is nothing to draw: the file has no triangles and no points{}", reasons);
}

void report_missing_uvs(Source& source) {
  for (const Mesh& mesh : source.asset.meshes) {
    if (mesh.material < 0 || mesh.triangles.empty()) continue;
    const SourceMaterial& material = source.asset.materials[mesh.material];
    const Material& m = material.values;
    for (const TextureMap* map : {&m.color_map, &m.specular_map, &m.emission_map, &m.opacity_map,
                                  &m.metallic_map, &m.roughness_map, &m.normal_map}) {
      if (*map && mesh.uvs[map->uv_set].empty()) {
        source.repair("missing texture coordinates", "material " + excerpt(material.name));
      }
    }
  }
}

Asset import_file(const Path& path, const ImportOptions& options) {
  Stamp stamp;
  const Format* format = find_format(path);
  if (format == nullptr && is_regular_file(path)) fail_on_extension(path);
  Blob file = read_stamped(path, options.limits.file_bytes, stamp);
  if (format == nullptr) fail_on_extension(path);
  // Browsers unpack a download and keep its name.
  if (has_gzip_name(path) && is_gzip(file.bytes)) {
    file = gunzip(file.bytes, path.native(), options.limits.unpacked_bytes);
  }

  Source source(path, std::move(file), options);
  if (trimmed(without_byte_order_mark(source.file().bytes)).empty()) {
    source.fail("the file is empty; fetch or export it again");
  }
  require_matching_content(source.file().bytes, format->extension, source.name());
  format->import(source);
  require_something_to_draw(source);
  report_missing_uvs(source);
  source.asset.file = std::move(stamp);
  return std::move(source.asset);
}

}  // namespace

bool is_asset_name(const Path& path) { return find_format(path) != nullptr; }

Asset import_asset(const Path& path, const ImportOptions& options) {
  try {
    return import_file(path, options);
  } catch (const Error& error) {
    // One about a material library or a buffer also has to say which asset needed it.
    if (contains(error.what(), path.native())) throw;
    throw Error("{}: {}", path.string(), error.what());
  } catch (const std::bad_alloc&) {
    throw Error("{}: there is not enough memory to read this file", path.string());
  } catch (const std::exception& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace shadecast
