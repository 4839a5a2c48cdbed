#include "import/common/model_names.h"

#include "import/common/words.h"

namespace shadecast {
namespace {

constexpr std::string_view model_extensions =
    " .gltf .glb .vrm .obj .ply .stl .xyz .extxyz .pdb .pdb1 .ent .cif .mmcif .fbx .dae .off .3ds"
    " .3mf"
    // Scenes and meshes.
    " .blend .usd .usda .usdc .usdz .abc .max .ma .mb .c4d .lwo .lws .lxo .skp .ztl .zae .kmz .x3d"
    " .x3db .wrl .vrml .amf .drc .ctm .vox .pmx .pmd .md2 .md3 .md5mesh .smd .ms3d .b3d .iqm .ase"
    " .x .u3d .b3dm .i3dm .mesh .msh .vtk .vtp .vtu .urdf .vdb"
    " .3dxml .mdl .nif .bgeo .geo .sog .glxf"
    // CAD.
    " .step .stp .iges .igs .brep .dxf .dwg .3dm .ifc .rvt .sldprt .sldasm .ipt .iam .f3d .fcstd"
    " .scad .x_t .x_b .sat .jt .catpart .prt"
    // Points and molecules.
    " .las .laz .e57 .pcd .pts .ptx .pnts .splat .ksplat .spz .sdf .mol .mol2 .gro .bcif .mmtf "
    ".pqr ";

}  // namespace

std::string format_extension(const Path& path) {
  std::string extension = lower_extension(lower_extension(path) == ".gz" ? path.stem() : path);
  return extension.starts_with(".pdb") && to_count(extension.substr(4)) ? ".pdb1" : extension;
}

bool is_model_name(const Path& path) {
  const std::string extension = format_extension(path);
  return !contains(extension, " ") && contains(model_extensions, ' ' + extension + ' ');
}

}  // namespace shadecast
