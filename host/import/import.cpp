#include "import/import.h"

#include <new>

#include "import/assimp/assimp.h"
#include "import/common/model_names.h"
#include "import/common/signature.h"
#include "import/common/source.h"
#include "import/common/words.h"
#include "import/external/external.h"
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

void read_format(FormatReader reader, Source& source) {
  switch (reader) {
    case FormatReader::gltf: return import_gltf(source);
    case FormatReader::obj: return import_obj(source);
    case FormatReader::ply: return import_ply(source);
    case FormatReader::stl: return import_stl(source);
    case FormatReader::off: return import_off(source);
    case FormatReader::xyz: return import_xyz(source);
    case FormatReader::pdb: return import_pdb(source);
    case FormatReader::mmcif: return import_mmcif(source);
    case FormatReader::assimp: return import_with_assimp(source);
    case FormatReader::usd: return import_usd(source);
    case FormatReader::blender: return import_blend(source);
    case FormatReader::step: return import_step(source);
  }
}

[[noreturn]] void fail_on_extension(const Path& path) {
  std::string known;
  for (const Format& format : readable_formats()) known += fmt::format(" {}", format.extension);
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

Asset import_file(const Path& path, const std::optional<Blob>& bytes,
                  const ImportOptions& options) {
  Stamp stamp;
  const Format* format = find_format(path);
  if (format == nullptr && is_regular_file(path)) fail_on_extension(path);
  if (bytes) options.limits.file_bytes.require(bytes->bytes.size(), path.native());
  Blob file = bytes ? *bytes : read_stamped(path, options.limits.file_bytes, stamp);
  if (format == nullptr) fail_on_extension(path);
  // Browsers unpack a download and keep its name.
  if (lower_extension(path) == ".gz" && is_gzip(file.bytes)) {
    file = gunzip(file.bytes, path.native(), options.limits.unpacked_bytes);
  }

  Source source(path, std::move(file), options, bytes.has_value());
  if (trimmed(without_byte_order_mark(source.file().bytes)).empty()) {
    source.fail("the file is empty; fetch or export it again");
  }
  require_matching_content(source.file().bytes, format->extension, source.name());
  read_format(format->reader, source);
  // Blender draws these formats' faces flat unless the file gives normals.
  for (const FormatReader reader :
       {FormatReader::stl, FormatReader::ply, FormatReader::off, FormatReader::assimp}) {
    if (!options.as_blender || format->reader != reader) continue;
    for (Mesh& mesh : source.asset.meshes) mesh.flat = true;
  }
  require_something_to_draw(source);
  report_missing_uvs(source);
  source.asset.file = std::move(stamp);
  return std::move(source.asset);
}

}  // namespace

bool is_asset_name(const Path& path) { return find_format(path) != nullptr; }

Asset import_asset(const Path& path, const ImportOptions& options,
                   const std::optional<Blob>& bytes) {
  try {
    return import_file(path, bytes, options);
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
