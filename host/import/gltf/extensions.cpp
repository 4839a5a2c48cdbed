#include "import/gltf/extensions.h"

#include <algorithm>

namespace shadecast::gltf {
namespace {

constexpr std::string_view implemented[] = {
    "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",
    "EXT_texture_webp",           "KHR_draco_mesh_compression",
    "KHR_materials_clearcoat",    "KHR_materials_emissive_strength",
    "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",        "KHR_materials_specular",
    "KHR_materials_transmission", "KHR_materials_unlit",
    "KHR_materials_volume",       "KHR_mesh_quantization",
    "KHR_meshopt_compression",    "KHR_node_visibility",
    "KHR_texture_transform",      "MSFT_texture_dds",
};

/// A still picture of the default scene is the same with and without these.
constexpr std::string_view without_effect[] = {
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_structural_metadata",
    "KHR_animation_pointer",
    "KHR_materials_variants",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_lod",
    "VRM",
    "VRMC_node_constraint",
    "VRMC_springBone",
    "VRMC_vrm",
};

/// Without these the shapes and colours are right, and only the finish or the lighting differs.
constexpr std::string_view approximated[] = {
    "EXT_lights_ies",
    "EXT_lights_image_based",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_iridescence",
    "VRMC_materials_mtoon",
};

/// Other encodings of an image. A texture that has no plain one beside them is noted by itself.
constexpr std::string_view image_encodings[] = {"EXT_texture_avif", "KHR_texture_basisu"};

bool is_in(std::span<const std::string_view> names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_honoured(std::string_view name) {
  return is_in(implemented, name) || is_in(without_effect, name);
}

void check_version(const Document& document) {
  const Value asset = document.root()["asset"];
  if (!asset) document.source().fail("this is not a glTF file: its JSON has no \"asset\"");
  // A required minimum above 2.0 promises features that 2.0 does not have.
  const Value minimum = asset["minVersion"], version = minimum ? minimum : asset["version"];
  const std::string_view number = version.text();
  if (minimum ? number != "2.0" : number != "2" && !number.starts_with("2.")) {
    version.fail("glTF {} is not supported; convert the file to glTF 2.0", number);
  }
}

}  // namespace

void check_version_and_extensions(const Document& document) {
  check_version(document);
  for (const Value& required : document.root()["extensionsRequired"].elements()) {
    if (is_honoured(required.text()) || is_in(approximated, required.text())) continue;
    required.fail(
        "the required extension {} is not supported; {}", required.text(),
        required.text() == "KHR_texture_basisu" ? ktx2_advice : "export the file without it");
  }
  for (const char* list : {"extensionsRequired", "extensionsUsed"}) {
    for (const Value& declared : document.root()[list].elements()) {
      const std::string_view name = declared.text();
      const bool noted_where_used =
          name.starts_with("KHR_materials_") || is_in(image_encodings, name);
      if (is_honoured(name) || noted_where_used) continue;
      document.source().repair("ignored extension", std::string(name));
    }
  }
}

void note_material_extensions(const Value& material, Source& source) {
  for (const std::string_view name : material["extensions"].keys()) {
    if (!is_honoured(name)) source.repair("ignored extension", std::string(name));
  }
}

}  // namespace shadecast::gltf
