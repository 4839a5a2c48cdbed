#include "shaderlab/parse/unity_includes.h"

#include <algorithm>

#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {
namespace {

/// Unity's other files, and the one of ours that has what is supported of them.
constexpr std::pair<std::string_view, std::string_view> aliases[] = {
    {"unityshaderutilities.cginc", "unityshadervariables.cginc"},
    {"unityinstancing.cginc", "unitycg.cginc"},
    {"unitystandardutils.cginc", "unityglobalillumination.cginc"},
    {"unityimagebasedlighting.cginc", "unityglobalillumination.cginc"},
    {"unitystandardconfig.cginc", "hlslsupport.cginc"},
    {"unityshadowlibrary.cginc", "hlslsupport.cginc"},
    {"unitymetapass.cginc", "hlslsupport.cginc"},
    {"tessellation.cginc", "unityshadervariables.cginc"},
    {"unitygbuffer.cginc", "hlslsupport.cginc"}};

/// How the names of the rest of Unity's files start.
constexpr std::string_view unitys_includes[] = {
    "unitybuiltin",    "unitycg.glsl",    "unitycustomrendertexture",
    "unitydeferred",   "unitydeprecated", "unityindirect",
    "unitysprites",    "unitystandard",   "unitystereo",
    "unityui",         "speedtree",       "terrainengine",
    "terrainsplatmap", "terraintool"};

constexpr std::pair<std::string_view, std::string_view> faults[] = {
    {"shadecast_missing_include",
     "there is no such file beside this one, nor among the supported includes of Unity"},
    {"shadecast_unsupported_include", "this is one of Unity's includes that are not supported"},
    {"shadecast_stock_pass_include",
     "the passes and inputs of URP's own shaders are not supported, but its ShaderLibrary is; for "
     "Lit, Simple Lit or Unlit, give a .mat file of that shader"},
    {"shadecast_hdrp_include",
     "this is a shader for HDRP, which is not supported; port it to URP or the built-in pipeline"},
    {"shadecast_graph_include",
     "the code that Shader Graph generates is not supported; write the graph as a .shader file, or "
     "bake it to the textures of a Lit material"}};

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

/// URP's library is many files. Those that only declare share Core.hlsl, and those with lighting
/// functions share Lighting.hlsl. A name that we lack is an error only where it is used.
std::string_view urp_file_for(std::string_view name) {
  if (has(name, "high-definition") || has(name, "shadergraph/") || !has(name, "/shaderlibrary/"))
    return {};
  const std::string_view file = name.substr(name.rfind('/') + 1);
  if (file == "surfaceinput.hlsl") return file;
  if (file.starts_with("declare")) return "screentextures.hlsl";
  for (const char* word : {"light", "shadow", "brdf", "bsdf", "material", "illumination",
                           "occlusion", "shadergraphfunctions"}) {
    if (has(file, word)) return "lighting.hlsl";
  }
  return "core.hlsl";
}

}  // namespace

bool is_pipeline_include(const std::string& name) {
  return has(lower(name), "com.unity.render-pipelines") ||
         has(lower(name), "com.unity.shadergraph");
}

const EmbeddedFile* our_include(const std::string& name) {
  const std::string given = lower(name);
  std::string_view wanted = is_pipeline_include(name) ? urp_file_for(given) : given;
  for (const auto& [alias, ours] : aliases) {
    if (wanted == alias) wanted = ours;
  }
  const std::span<const EmbeddedFile> files = include_files();
  const auto found =
      std::ranges::find(files, wanted, [](const EmbeddedFile& f) { return lower(f.name); });
  return found != files.end() ? &*found : nullptr;
}

std::string_view include_fault(const std::string& name) {
  const std::string given = lower(name);
  if (is_pipeline_include(name))
    return faults[has(given, "high-definition") ? 3 : has(given, "shadergraph") ? 4 : 2].first;
  const auto starts = [&](std::string_view start) { return given.starts_with(start); };
  return faults[std::ranges::any_of(unitys_includes, starts) ? 1 : 0].first;
}

std::string_view include_message(std::string_view text) {
  for (const auto& [word, message] : faults) {
    if (has(text, word)) return message;
  }
  return {};
}

}  // namespace shadecast::shaderlab
