find_package(FastFloat REQUIRED)
find_package(ZLIB REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(draco CONFIG REQUIRED) # Debian 13's draco.pc has a relative path, which stops CMake.
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET GLOBAL assimp)
pkg_check_modules(packages REQUIRED IMPORTED_TARGET GLOBAL minizip pugixml)
# gemmi is headers alone, and its CIF grammar includes PEGTL.
find_path(GEMMI_INCLUDE_DIR gemmi/cif.hpp REQUIRED)
find_path(PEGTL_INCLUDE_DIR tao/pegtl.hpp REQUIRED)

# What the readers share with shadecast-assimp.
add_library(shadecast_source STATIC
  common/file_finder.cpp common/source.cpp common/text_reader.cpp common/words.cpp
  common/color_range.cpp common/ear_clipping.cpp common/model_names.cpp common/texture_folders.cpp
  common/texture_owner.cpp common/triangulator.cpp assimp/transfer.cpp)
shadecast_exports(shadecast_source PUBLIC .)
target_link_libraries(shadecast_source PUBLIC shadecast_asset PRIVATE FastFloat::fast_float)

# The part of that program which needs no assimp, and can be fuzzed.
add_library(shadecast_converter STATIC
  assimp/collada_precision.cpp assimp/mend_collada.cpp assimp/mend_fbx.cpp
  3mf/3mf.cpp 3mf/3mf_colors.cpp 3mf/package.cpp 3mf/slicer_project.cpp)
target_link_libraries(shadecast_converter PUBLIC shadecast_source
  PRIVATE PkgConfig::packages nlohmann_json::nlohmann_json)

add_executable(shadecast-assimp
  assimp/convert_animation.cpp assimp/convert_materials.cpp assimp/convert_mesh.cpp
  assimp/convert_scene.cpp assimp/main.cpp)
target_link_libraries(shadecast-assimp PRIVATE shadecast_converter PkgConfig::assimp)
string(COMPARE NOTEQUAL "${SHADECAST_SANITIZE}" "" sanitized)
target_compile_definitions(shadecast-assimp PRIVATE SHADECAST_SANITIZED=${sanitized})
set_property(TARGET shadecast-assimp APPEND PROPERTY INSTALL_RPATH $ORIGIN/../../lib)
install(TARGETS shadecast-assimp DESTINATION libexec/shadecast COMPONENT Runtime)

add_library(shadecast_import STATIC
  gzip.cpp import.cpp common/asset_fault.cpp common/bump_map.cpp common/signature.cpp
  assimp/assimp.cpp external/converted_materials.cpp external/converted_scene.cpp
  external/external.cpp external/script.cpp
  obj/mtl.cpp obj/obj.cpp obj/obj_materials.cpp obj/obj_statements.cpp
  ply/ply.cpp ply/ply_elements.cpp ply/ply_header.cpp ply/ply_records.cpp
  molecule/cif_syntax.cpp molecule/mmcif.cpp molecule/molecule.cpp molecule/pdb.cpp
  points/color_columns.cpp points/point_table.cpp molecule/xyz.cpp
  off/off.cpp stl/stl.cpp
  gltf/accessor.cpp gltf/buffers.cpp gltf/clips.cpp gltf/container.cpp gltf/document.cpp
  gltf/draco.cpp gltf/extensions.cpp gltf/gltf.cpp gltf/materials.cpp gltf/meshopt.cpp gltf/meshopt_v1.cpp
  gltf/nodes.cpp gltf/rig.cpp gltf/primitive.cpp gltf/uri.cpp)
target_link_libraries(shadecast_import
  PUBLIC shadecast_source
  PRIVATE shadecast_image FastFloat::fast_float ZLIB::ZLIB nlohmann_json::nlohmann_json
          meshoptimizer::meshoptimizer draco::draco)
# The converters' scripts become text in the library, so that they cannot be lost or out of date.
file(GLOB scripts CONFIGURE_DEPENDS external/python/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script ${scripts})
  file(READ ${script} text)
  get_filename_component(name ${script} NAME)
  string(APPEND script_files "{\"${name}\", R\"python(${text})python\"},\n")
endforeach()
configure_file(external/scripts.cpp.in scripts.cpp @ONLY)
target_sources(shadecast_import PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/scripts.cpp)
add_dependencies(shadecast_import shadecast-assimp)
target_include_directories(shadecast_import SYSTEM PRIVATE ${GEMMI_INCLUDE_DIR} ${PEGTL_INCLUDE_DIR})
# Clang rejects gemmi 0.5 as C++20.
set_source_files_properties(molecule/cif_syntax.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
