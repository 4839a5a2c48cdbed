#include "import/common/model_names.h"

#include <algorithm>

#include "import/common/words.h"

namespace shadecast {
namespace {

constexpr Format formats[] = {
    {".gltf", FormatReader::gltf},        {".glb", FormatReader::gltf},
    {".vrm", FormatReader::gltf},         {".obj", FormatReader::obj, true},
    {".ply", FormatReader::ply, true},    {".stl", FormatReader::stl, true},
    {".off", FormatReader::off, true},    {".xyz", FormatReader::xyz, true},
    {".extxyz", FormatReader::xyz, true}, {".pdb", FormatReader::pdb, true},
    {".pdb1", FormatReader::pdb, true},   {".ent", FormatReader::pdb, true},
    {".cif", FormatReader::mmcif, true},  {".mmcif", FormatReader::mmcif, true},
    {".fbx", FormatReader::assimp},       {".dae", FormatReader::assimp},
    {".3mf", FormatReader::assimp},       {".3ds", FormatReader::assimp},
    {".usd", FormatReader::usd},          {".usda", FormatReader::usd},
    {".usdc", FormatReader::usd},         {".usdz", FormatReader::usd},
    {".blend", FormatReader::blender},    {".step", FormatReader::step},
    {".stp", FormatReader::step}};

constexpr std::string_view unreadable_extensions =
    // Scenes and meshes.
    " .abc .max .ma .mb .c4d .lwo .lws .lxo .skp .ztl .zae .kmz .x3d"
    " .x3db .wrl .vrml .amf .drc .ctm .vox .pmx .pmd .md2 .md3 .md5mesh .smd .ms3d .b3d .iqm .ase"
    " .x .u3d .b3dm .i3dm .mesh .msh .vtk .vtp .vtu .urdf .vdb"
    " .3dxml .mdl .nif .bgeo .geo .sog .glxf"
    // CAD.
    " .iges .igs .brep .dxf .dwg .3dm .ifc .rvt .sldprt .sldasm .ipt .iam .f3d .fcstd"
    " .scad .x_t .x_b .sat .jt .catpart .prt"
    // Points and molecules.
    " .las .laz .e57 .pcd .pts .ptx .pnts .splat .ksplat .spz .sdf .mol .mol2 .gro .bcif .mmtf "
    ".pqr ";

}  // namespace

std::string format_extension(const Path& path) {
  std::string extension = lower_extension(lower_extension(path) == ".gz" ? path.stem() : path);
  return extension.starts_with(".pdb") && to_count(extension.substr(4)) ? ".pdb1" : extension;
}

std::string model_stem(const Path& path) {
  return lower_case((lower_extension(path) == ".gz" ? path.stem() : path).stem().native());
}

std::span<const Format> readable_formats() { return formats; }

const Format* find_format(const Path& path) {
  const std::string extension = format_extension(path);
  const Format* format = std::ranges::find(formats, extension, &Format::extension);
  return format != std::end(formats) && (format->gzip || lower_extension(path) != ".gz") ? format
                                                                                         : nullptr;
}

bool is_model_name(const Path& path) {
  const std::string extension = format_extension(path);
  return std::ranges::count(formats, extension, &Format::extension) > 0 ||
         (!contains(extension, " ") && contains(unreadable_extensions, ' ' + extension + ' '));
}

}  // namespace shadecast
