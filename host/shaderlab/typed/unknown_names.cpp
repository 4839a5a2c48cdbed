#include "shaderlab/typed/unknown_names.h"

#include <fmt/core.h>

#include <algorithm>

#include "shaderlab/embedded.h"
#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {
namespace {

constexpr std::string_view unity_prefixes[] = {"unity",
                                               "glstate_",
                                               "transfer_",
                                               "shadow_",
                                               "v2f_",
                                               "sample_depth",
                                               "sample_raw_",
                                               "_shadow",
                                               "_lightshadow",
                                               "_lightsplits",
                                               "_lightposition",
                                               "_lighttexture",
                                               "_lightprojection",
                                               "_world2shadow",
                                               "decodelightmap",
                                               "sheval",
                                               "resetunity",
                                               "lightinglambert_",
                                               "lightingblinnphong_",
                                               "lightingstandard"};

/// From Unity's includes, without a telling prefix.
constexpr std::string_view unity_names =
    " BRDF3_Direct BRDF3_Indirect BeckmannTerm BlinnPhongNormalizedTerm "
    "CreateTangentToWorldPerVertex DecodeDirectionalLightmap DecodeHDR_NoLinearSupportInSM2 "
    "DecodeRealtimeLightmap DirLightmapDiffuse EMISSIVE_RGBM_SCALE FragmentCommonData "
    "GetIncidentVector KelemenVisibilityTerm LIGHTMAP_RGBM_SCALE "
    "MixLightmapWithRealtimeAttenuation "
    "ModifiedKelemenVisibilityTerm NDFBlinnPhongNormalizedTerm ODSOffset OffsetCubeMapReflection "
    "PackHeightmap PerceptualRoughnessToSpecPower READ_SHADOW_COORDS RoughnessSetup "
    "RoughnessToSpecPower SpecPowerToRoughness SmithBeckmannVisibilityTerm SmithVisibilityTerm "
    "SubtractMainLightWithRealtimeAttenuationFromLightmap TransformStereoScreenSpaceTex "
    "TransformToTangentSpace UnpackHeightmap VertexLight mipmapLevelToPerceptualRoughness "
    "perceptualRoughnessToMipmapLevel ";

constexpr std::string_view hlsl_names =
    " D3DCOLORtoUBYTE4 EvaluateAttributeAtCentroid EvaluateAttributeAtSample "
    "EvaluateAttributeSnapped GetRenderTargetSampleCount InterlockedAdd abort asdouble countbits "
    "f16tof32 f32tof16 firstbithigh firstbitlow frexp msad4 noise printf reversebits sampler "
    "sampler2DShadow sampler_state samplerCUBEArray sizeof tex1Dbias "
    "tex1Dgrad tex1Dproj tex3Dbias tex3Dgrad tex3Dproj texRECT ";

/// The one of our includes whose own text declares it, or nothing.
std::string_view declaring_include(std::string_view name) {
  for (const EmbeddedFile& file : include_files()) {
    const std::string text = clean_source(file.text, file.name);
    const std::vector<Token> tokens = tokenize(text);
    int depth = 0;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token == name && (token.in_directive ? tokens[i - 1] == "define"
                                               : depth == 0 && tokens[i - 1].is_word())) {
        return file.name;
      }
      if (!token.in_directive)
        depth += (token == "(" || token == "{") - (token == ")" || token == "}");
    }
  }
  return {};
}

}  // namespace

std::string unknown_name(std::string_view name) {
  const auto is_in = [&](std::string_view list) {
    return list.find(fmt::format(" {} ", name)) != std::string_view::npos;
  };
  if (const std::string_view file = declaring_include(name); !file.empty()) {
    return fmt::format("'{}' is not declared here; {} {} has it", name,
                       file.ends_with(".hlsl") ? "URP's" : "Unity's", file);
  }
  if (is_in(hlsl_names)) return fmt::format("HLSL's '{}' is not supported", name);
  if (is_in(unity_names) || std::ranges::any_of(unity_prefixes, [&](std::string_view prefix) {
        return lower(name).starts_with(prefix);
      })) {
    return fmt::format("'{}' is not among the names of Unity's that are supported", name);
  }
  return fmt::format("'{}' is not declared", name);
}

}  // namespace shadecast::shaderlab
