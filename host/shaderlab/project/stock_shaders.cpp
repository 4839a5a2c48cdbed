#include "shaderlab/project/stock_shaders.h"

#include <fmt/format.h>

#include <algorithm>

namespace shadecast::shaderlab {
namespace {

using enum StockShader::Lighting;

constexpr std::string_view color = R"( _Color ("Colour", Color) = (1, 1, 1, 1) )";
constexpr std::string_view texture = R"( _MainTex ("Texture", 2D) = "white" {} )";
constexpr std::string_view cutoff = R"( _Cutoff ("Alpha cutoff", Range(0, 1)) = 0.5 )";

constexpr std::string_view standard = R"(
  _Color ("Colour", Color) = (1, 1, 1, 1)
  _MainTex ("Albedo", 2D) = "white" {}
  _Mode ("Opaque, cutout, fade or transparent", Float) = 0
  _Cutoff ("Alpha cutoff", Range(0, 1)) = 0.5
  _Glossiness ("Smoothness", Range(0, 1)) = 0.5
  _GlossMapScale ("Scale of a map's smoothness", Range(0, 1)) = 1
  _GlossyReflections ("Reflections", Float) = 1
  _EmissionColor ("Emission", Color) = (0, 0, 0) )";

constexpr std::string_view universal = R"(
  _BaseColor ("Colour", Color) = (1, 1, 1, 1)
  _BaseMap ("Base map", 2D) = "white" {}
  _Surface ("Opaque or transparent", Float) = 0
  _Blend ("Blending mode", Float) = 0
  _AlphaClip ("Alpha clipping", Float) = 0
  _Cutoff ("Alpha cutoff", Range(0, 1)) = 0.5
  _Cull ("Culled faces", Float) = 2 )";

constexpr std::string_view physical = R"(
  _Metallic ("Metallic", Range(0, 1)) = 0
  _MetallicGlossMap ("Metallic and smoothness", 2D) = "white" {}
  _SpecColor ("Specular", Color) = (0.2, 0.2, 0.2)
  _SpecGlossMap ("Specular and smoothness", 2D) = "white" {}
  _SmoothnessTextureChannel ("Smoothness from the albedo's alpha", Float) = 0
  _SpecularHighlights ("Highlights", Float) = 1
  _BumpMap ("Normal map", 2D) = "bump" {}
  _BumpScale ("Scale of the normal map", Float) = 1
  _OcclusionMap ("Occlusion", 2D) = "white" {}
  _OcclusionStrength ("Strength of the occlusion", Range(0, 1)) = 1
  _EmissionMap ("Emission map", 2D) = "white" {}
  _ParallaxMap ("Height map", 2D) = "black" {}
  _DetailAlbedoMap ("Detail albedo", 2D) = "grey" {}
  _DetailNormalMap ("Detail normal map", 2D) = "bump" {} )";

constexpr std::string_view lit = R"(
  _WorkflowMode ("Specular or metallic", Float) = 1
  _Smoothness ("Smoothness", Range(0, 1)) = 0.5
  _EnvironmentReflections ("Reflections", Float) = 1
  _ReceiveShadows ("Shadows", Float) = 1
  [HDR] _EmissionColor ("Emission", Color) = (0, 0, 0) )";

constexpr std::string_view simple_lit = R"(
  _SpecColor ("Specular", Color) = (0.5, 0.5, 0.5, 0.5)
  _SpecGlossMap ("Specular map", 2D) = "white" {}
  _Smoothness ("Smoothness", Range(0, 1)) = 0.5
  _BumpMap ("Normal map", 2D) = "bump" {}
  _ReceiveShadows ("Shadows", Float) = 1
  [HDR] _EmissionColor ("Emission", Color) = (0, 0, 0)
  _EmissionMap ("Emission map", 2D) = "white" {} )";

constexpr StockShader stock_shaders[] = {
    {"Standard", "46", metallic, "", {standard, physical}},
    {"Standard (Specular setup)", "45", specular, "", {standard, physical}},
    {"Unlit/Color", "10755", unlit, "", {color}},
    {"Unlit/Texture", "10752", unlit, "", {texture}},
    {"Unlit/Transparent", "10750", unlit, "_ALPHABLEND_ON", {texture}},
    {"Unlit/Transparent Cutout", "10751", unlit, "_ALPHATEST_ON", {texture, cutoff}},
    {"Universal Render Pipeline/Lit",
     "933532a4fcc9baf4fa0491de14d08ed7",
     metallic,
     "",
     {universal, lit, physical}},
    {"Universal Render Pipeline/Simple Lit",
     "8d2bb70cbf9db8d4da26e15b26e74248",
     simple,
     "",
     {universal, simple_lit}},
    {"Universal Render Pipeline/Unlit",
     "650dd9526735d5b46b79224bc6e94025",
     unlit,
     "",
     {universal}}};

}  // namespace

ShaderFile StockShader::file() const {
  return parse_shader(
      fmt::format(R"(Shader "{}" {{ Properties {{ {} }} }})", name, fmt::join(properties, "")),
      name);
}

const StockShader* stock_shader(std::string_view id) {
  const auto* found = std::ranges::find(stock_shaders, id, &StockShader::id);
  return found != std::end(stock_shaders) ? found : nullptr;
}

}  // namespace shadecast::shaderlab
