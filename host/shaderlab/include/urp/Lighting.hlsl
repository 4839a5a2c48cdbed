// URP's lights, shadows, ambient light and lighting functions.
#ifndef UNIVERSAL_LIGHTING_INCLUDED
#define UNIVERSAL_LIGHTING_INCLUDED

#include "UnityStandardBRDF.cginc"
#include "Core.hlsl"

// Shadows. The renderer traces them at each hit, so a shadow coordinate is just the world position,
// from which generate/shadow_lookups.cpp tells whether the shader asks about another place.
#ifndef _RECEIVE_SHADOWS_OFF
#if defined(_MAIN_LIGHT_SHADOWS) || defined(_MAIN_LIGHT_SHADOWS_CASCADE) || defined(_MAIN_LIGHT_SHADOWS_SCREEN)
#undef MAIN_LIGHT_CALCULATE_SHADOWS
#define MAIN_LIGHT_CALCULATE_SHADOWS
#ifndef _MAIN_LIGHT_SHADOWS_CASCADE
#undef REQUIRES_VERTEX_SHADOW_COORD_INTERPOLATOR
#define REQUIRES_VERTEX_SHADOW_COORD_INTERPOLATOR
#endif
#endif
#ifdef _ADDITIONAL_LIGHT_SHADOWS
#undef ADDITIONAL_LIGHT_CALCULATE_SHADOWS
#define ADDITIONAL_LIGHT_CALCULATE_SHADOWS
#endif
#endif
#undef REQUIRES_WORLD_SPACE_POS_INTERPOLATOR
#define REQUIRES_WORLD_SPACE_POS_INTERPOLATOR

float4 TransformWorldToShadowCoord(float3 p) { return float4(p, 1); }
float4 GetShadowCoord(VertexPositionInputs vertex) { return float4(vertex.positionWS, 1); }
float3 ApplyShadowBias(float3 p, float3 normal, float3 to_light) { return p; }
float GetMainLightShadowFade(float3 p) { return 0; }
float GetShadowFade(float3 p) { return 0; }
float GetMainLightShadowStrength() { return 1; }
float4 GetMainLightShadowParams() { return float4(1, 0, 0, 0); }
float4 CalculateShadowMask(InputData data) { return 1; }

float MainLightRealtimeShadow(float4 at) {
#ifdef MAIN_LIGHT_CALCULATE_SHADOWS
  return shadecast_shadow_at(at.xyz);
#else
  return 1;
#endif
}
float MainLightShadow(float4 at, float3 p, float4 mask, float4 probes) { return MainLightRealtimeShadow(at); }
static const float4 _MainLightOcclusionProbes = 0;

// The long way to the same shadow, which needs no keyword.
struct ShadowSamplingData { float unused; };
static const ShadowSamplingData _MainLightShadowmapTexture = {0};
ShadowSamplingData GetMainLightShadowSamplingData() { return _MainLightShadowmapTexture; }
#define TEXTURE2D_SHADOW_ARGS(map, state) map, state
SamplerState sampler_MainLightShadowmapTexture, sampler_LinearClampCompare;
float SampleShadowmap(ShadowSamplingData map, SamplerState state, float4 at, ShadowSamplingData how,
                      float4 strength, bool perspective = true) {
  return lerp(1.0, shadecast_shadow_at(at.xyz), strength.x);
}
float SampleShadowmap(float4 at, ShadowSamplingData map, SamplerState state, ShadowSamplingData how,
                      float strength, bool perspective = true) {
  return lerp(1.0, shadecast_shadow_at(at.xyz), strength);
}

float AdditionalLightRealtimeShadow(int index, float3 p, float3 to_light = 0) {
#ifdef ADDITIONAL_LIGHT_CALCULATE_SHADOWS
  return shadecast_further_shadow[index];
#else
  return 1;
#endif
}

// Lights.
struct Light {
  float3 direction;
  float3 color;
  float distanceAttenuation;
  float shadowAttenuation;
  uint layerMask;
};

struct AmbientOcclusionFactor {
  float indirectAmbientOcclusion;
  float directAmbientOcclusion;
};

// The scene's ambient light has its occlusion already.
AmbientOcclusionFactor GetScreenSpaceAmbientOcclusion(float2 uv) { return (AmbientOcclusionFactor)1; }
AmbientOcclusionFactor CreateAmbientOcclusionFactor(float2 uv, float occlusion) {
  AmbientOcclusionFactor factor = {occlusion, 1};
  return factor;
}
AmbientOcclusionFactor CreateAmbientOcclusionFactor(InputData data, SurfaceData surface) {
  return CreateAmbientOcclusionFactor(data.normalizedScreenSpaceUV, surface.occlusion);
}

Light GetMainLight() {
  Light light = {_MainLightPosition.xyz, _MainLightColor.rgb, 1, 1, ~0u};
  return light;
}
Light GetMainLight(float4 at, float3 p = 0, float4 mask = 1) {
  Light light = GetMainLight();
  light.shadowAttenuation = MainLightRealtimeShadow(at);
  return light;
}
Light GetMainLight(InputData data, float4 mask, AmbientOcclusionFactor occlusion) { return GetMainLight(data.shadowCoord); }

int GetAdditionalLightsCount() { return min(shadecast_further_lights, MAX_VISIBLE_LIGHTS); }
int GetPerObjectLightIndex(uint index) { return index; }
Light GetAdditionalPerObjectLight(int index, float3 p) {
  float4 source = _AdditionalLightsPosition[index];
  Light light = {SafeNormalize(source.xyz - source.w * p), _AdditionalLightsColor[index].rgb,
                 shadecast_further_falloff[index], 1, ~0u};
  return light;
}
Light GetAdditionalLight(uint index, float3 p) { return GetAdditionalPerObjectLight(index, p); }
Light GetAdditionalLight(uint index, float3 p, float4 mask) {
  Light light = GetAdditionalPerObjectLight(index, p);
  light.shadowAttenuation = AdditionalLightRealtimeShadow(index, p);
  return light;
}
Light GetAdditionalLight(uint index, InputData data, float4 mask, AmbientOcclusionFactor occlusion) {
  return GetAdditionalLight(index, data.positionWS, mask);
}
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < count; ++lightIndex) {
#define LIGHT_LOOP_END }
#define USE_FORWARD_PLUS 0
#define USE_CLUSTER_LIGHT_LOOP 0
uint GetMeshRenderingLayer() { return 1u; }
uint GetMeshRenderingLightLayer() { return 1u; }
bool IsMatchingLightLayer(uint light, uint mesh) { return (light & mesh) != 0u; }

// Ambient light. There are no lightmaps.
float3 SampleSH(float3 normal) { return ShadeSH9(float4(normal, 1)); }
float3 SampleSHVertex(float3 normal) { return 0; }
float3 SampleSHPixel(float3 from_vertex, float3 normal) { return SampleSH(normal); }
#define DECLARE_LIGHTMAP_OR_SH(lightmap, harmonics, index) float3 harmonics : TEXCOORD##index
#define OUTPUT_LIGHTMAP_UV(uv, tiling, result)
#define OUTPUT_SH(normal, result) result = 0
#define OUTPUT_SH4(position, normal, to_eye, result, occlusion) result = 0
#define SAMPLE_GI(lightmap, harmonics, normal) SampleSH(normal)
float3 SampleLightmap(float2 uv, float3 normal) { return 0; }
#define SAMPLE_SHADOWMASK(uv) float4(1, 1, 1, 1)
void MixRealtimeAndBakedGI(inout Light light, float3 normal, inout float3 ambient, float4 mask = 1) {}
void MixRealtimeAndBakedGI(inout Light light, float3 normal, inout float3 ambient, AmbientOcclusionFactor occlusion) {}

SamplerState samplerunity_SpecCube0;
float PerceptualRoughnessToMipmapLevel(float r) { return UNITY_SPECCUBE_LOD_STEPS * r * (1.7 - 0.7 * r); }
float3 GlossyEnvironmentReflection(float3 way, float roughness, float occlusion) {
  return occlusion * shadecast_around(way, roughness);
}
float3 GlossyEnvironmentReflection(float3 way, float3 p, float roughness, float occlusion, float2 uv = 0) {
  return occlusion * shadecast_around(way, roughness);
}

// Lambert and Blinn-Phong.
float3 LightingLambert(float3 color, float3 to_light, float3 normal) { return color * DotClamped(normal, to_light); }
float3 LightingSpecular(float3 color, float3 to_light, float3 normal, float3 to_eye, float4 specular, float shininess) {
  return color * specular.rgb * pow(DotClamped(normal, SafeNormalize(to_light + to_eye)), shininess);
}

float3 shadecast_arriving(Light light) { return light.color * light.distanceAttenuation * light.shadowAttenuation; }

float3 VertexLighting(float3 p, float3 normal) {
  float3 sum = 0;
#ifdef _ADDITIONAL_LIGHTS_VERTEX
  for (int i = 0; i < GetAdditionalLightsCount(); ++i) {
    Light light = GetAdditionalLight(i, p);
    sum += LightingLambert(shadecast_arriving(light), light.direction, normal);
  }
#endif
  return sum;
}

int shadecast_pixel_lights() {
#ifdef _ADDITIONAL_LIGHTS
  return GetAdditionalLightsCount();
#else
  return 0;
#endif
}

struct LightingData {
  float3 giColor;
  float3 mainLightColor;
  float3 additionalLightsColor;
  float3 vertexLightingColor;
  float3 emissionColor;
};

LightingData CreateLightingData(InputData data, SurfaceData surface) {
  LightingData sums = {data.bakedGI, (float3)0, (float3)0, (float3)0, surface.emission};
  return sums;
}
float3 CalculateLightingColor(LightingData sums, float3 albedo) {
  return albedo * (sums.giColor + sums.mainLightColor + sums.additionalLightsColor + sums.vertexLightingColor) + sums.emissionColor;
}
float4 CalculateFinalColor(LightingData sums, float alpha) { return float4(CalculateLightingColor(sums, 1), alpha); }

float3 CalculateBlinnPhong(Light light, InputData data, SurfaceData surface) {
  float3 color = surface.albedo * LightingLambert(shadecast_arriving(light), light.direction, data.normalWS);
#if defined(_SPECGLOSSMAP) || defined(_SPECULAR_COLOR)
  color += LightingSpecular(shadecast_arriving(light), light.direction, data.normalWS, data.viewDirectionWS,
                            float4(surface.specular, 1), exp2(10 * surface.smoothness + 1));
#endif
  return color;
}

float4 UniversalFragmentBlinnPhong(InputData data, SurfaceData surface) {
  float3 color = surface.emission + surface.albedo * (data.bakedGI + data.vertexLighting) +
                 CalculateBlinnPhong(GetMainLight(data.shadowCoord), data, surface);
  for (int i = 0; i < shadecast_pixel_lights(); ++i) {
    color += CalculateBlinnPhong(GetAdditionalLight(i, data.positionWS, (float4)1), data, surface);
  }
  return float4(color, surface.alpha);
}
float4 UniversalFragmentBlinnPhong(InputData data, float3 albedo, float4 specular, float smoothness,
                                   float3 emission, float alpha, float3 normal = 0) {
  SurfaceData surface = {albedo, specular.rgb, 0, smoothness, normal, emission, 1, alpha, 0, 1};
  return UniversalFragmentBlinnPhong(data, surface);
}

// Physically based lighting, which is the `pbr` model.
#define kDielectricSpec unity_ColorSpaceDielectricSpec
#define kDieletricSpec unity_ColorSpaceDielectricSpec
float PerceptualSmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float PerceptualSmoothnessToRoughness(float smoothness) { return Sq(1 - smoothness); }
float3 ComputeDiffuseColor(float3 color, float metallic) { return color * (1 - metallic); }
float3 ComputeFresnel0(float3 color, float metallic, float dielectric) { return lerp((float3)dielectric, color, metallic); }
float ClampNdotV(float nv) { return max(nv, 1e-4); }
float OneMinusReflectivityMetallic(float metallic) { return 0.96 * (1 - metallic); }
float ReflectivitySpecular(float3 specular) { return Max3(specular.r, specular.g, specular.b); }
float F_Schlick(float facing, float cosine) { return FresnelTerm(facing, cosine).r; }
float3 F_Schlick(float3 facing, float cosine) { return FresnelTerm(facing, cosine); }
float3 F_Schlick(float3 facing, float grazing, float cosine) { return FresnelLerp(facing, grazing, cosine); }
float D_GGX(float nh, float alpha) { return GGXTerm(nh, alpha); }
float V_SmithJointGGX(float nl, float nv, float alpha) {
  return 0.5 / max(nl * sqrt(lerp(nv * nv, 1.0, alpha * alpha)) + nv * sqrt(lerp(nl * nl, 1.0, alpha * alpha)), FLT_MIN);
}
float DV_SmithJointGGX(float nh, float nl, float nv, float alpha) { return D_GGX(nh, alpha) * V_SmithJointGGX(nl, nv, alpha); }
float3 ShiftTangent(float3 tangent, float3 normal, float shift) { return normalize(tangent + shift * normal); }
float Lambert() { return INV_PI; }

struct BRDFData {
  float3 albedo;
  float3 diffuse;
  float3 specular;
  float reflectivity;
  float perceptualRoughness;
  float roughness;
  float roughness2;
  float grazingTerm;
  float normalizationTerm;
  float roughness2MinusOne;
};

void InitializeBRDFData(float3 albedo, float metallic, float3 specular, float smoothness, inout float alpha, out BRDFData brdf) {
#ifdef _SPECULAR_SETUP
  float reflectivity = ReflectivitySpecular(specular);
#else
  float reflectivity = 1 - OneMinusReflectivityMetallic(metallic);
  specular = lerp(kDielectricSpec.rgb, albedo, metallic);
#endif
  float roughness = max(Sq(1 - smoothness), HALF_MIN_SQRT);
  BRDFData made = {albedo, albedo * (1 - reflectivity), specular, reflectivity, 1 - smoothness, roughness,
                   Sq(roughness), saturate(smoothness + reflectivity), 4 * roughness + 2, Sq(roughness) - 1};
#ifdef _ALPHAPREMULTIPLY_ON
  made.diffuse *= alpha;
#endif
  brdf = made;
}
void InitializeBRDFData(inout SurfaceData s, out BRDFData brdf) {
  InitializeBRDFData(s.albedo, s.metallic, s.specular, s.smoothness, s.alpha, brdf);
}

float3 shadecast_reflected(BRDFData brdf, float3 normal, float3 to_eye, float3 color, float3 to_light, float3 diffuse, float3 gloss) {
  UnityLight light = {color, to_light, 0};
  UnityIndirect around = {diffuse, gloss};
  return BRDF1_Unity_PBS(brdf.diffuse, brdf.specular, 0, 1 - brdf.perceptualRoughness, normal, to_eye, light, around).rgb;
}
float3 LightingPhysicallyBased(BRDFData brdf, float3 color, float3 to_light, float reach, float3 normal, float3 to_eye,
                               bool is_matte = false) {
  if (is_matte) return brdf.diffuse * LightingLambert(reach * color, to_light, normal);
  return shadecast_reflected(brdf, normal, to_eye, reach * color, to_light, 0, 0);
}
float3 LightingPhysicallyBased(BRDFData brdf, Light light, float3 normal, float3 to_eye, bool is_matte = false) {
  return LightingPhysicallyBased(brdf, shadecast_arriving(light), light.direction, 1, normal, to_eye, is_matte);
}
// Without the cosine at the light, and without the specular colour.
float DirectBRDFSpecular(BRDFData brdf, float3 normal, float3 to_light, float3 to_eye) {
  return PI * DV_SmithJointGGX(DotClamped(normal, SafeNormalize(to_light + to_eye)), max(dot(normal, to_light), 1e-4),
                               shadecast_view_cosine(normal, to_eye), brdf.roughness);
}
float3 DirectBRDF(BRDFData brdf, float3 normal, float3 to_light, float3 to_eye) {
  return brdf.diffuse + brdf.specular * DirectBRDFSpecular(brdf, normal, to_light, to_eye);
}
#define DirectBDRF DirectBRDF
float3 EnvironmentBRDFSpecular(BRDFData brdf, float fresnel) {
  return lerp(brdf.specular, brdf.grazingTerm, fresnel) / (1 + brdf.roughness2);
}
float3 EnvironmentBRDF(BRDFData brdf, float3 diffuse, float3 gloss, float fresnel) {
  return diffuse * brdf.diffuse + gloss * EnvironmentBRDFSpecular(brdf, fresnel);
}
float3 GlobalIllumination(BRDFData brdf, float3 ambient, float occlusion, float3 normal, float3 to_eye) {
  return occlusion * shadecast_reflected(brdf, normal, to_eye, 0, normal, ambient,
                                         shadecast_around(reflect(-to_eye, normal), brdf.perceptualRoughness));
}
float3 GlobalIllumination(BRDFData brdf, float3 ambient, float occlusion, float3 p, float3 normal, float3 to_eye) {
  return GlobalIllumination(brdf, ambient, occlusion, normal, to_eye);
}

// The forms with a clear coat lay it over the base as UniversalFragmentPBR does.
BRDFData CreateClearCoatBRDFData(SurfaceData s, inout BRDFData base) {
  BRDFData coat;
  InitializeBRDFData(0, 0, kDielectricSpec.rgb, s.clearCoatSmoothness, s.alpha, coat);
  return coat;
}
float3 shadecast_coated(float3 base, float3 on_coat, float mask, float3 normal, float3 to_eye) {
#if defined(_CLEARCOAT) || defined(_CLEARCOATMAP)
  base += mask * (on_coat - F_Schlick(0.04, DotClamped(normal, to_eye)) * base);
#endif
  return base;
}
float3 LightingPhysicallyBased(BRDFData brdf, BRDFData coat, Light light, float3 normal, float3 to_eye, float mask, bool is_matte) {
  return shadecast_coated(LightingPhysicallyBased(brdf, light, normal, to_eye, is_matte),
                          LightingPhysicallyBased(coat, light, normal, to_eye, is_matte), mask, normal, to_eye);
}
float3 GlobalIllumination(BRDFData brdf, BRDFData coat, float mask, float3 ambient, float occlusion, float3 p,
                          float3 normal, float3 to_eye, float2 uv = 0) {
  return shadecast_coated(GlobalIllumination(brdf, ambient, occlusion, normal, to_eye),
                          GlobalIllumination(coat, ambient, occlusion, normal, to_eye), mask, normal, to_eye);
}

float4 UniversalFragmentPBR(InputData data, SurfaceData s) {
  float3 normal = SafeNormalize(data.normalWS), to_eye = data.viewDirectionWS;
#ifdef _SPECULAR_SETUP
  float metallic = 0;
  float3 facing = saturate(s.specular);
#else
  float metallic = saturate(s.metallic);
  float3 facing = 0.04;
#endif
  float roughness = saturate(1 - s.smoothness);
  shadecast_PbrBase base = shadecast_pbr_base(s.albedo, metallic, 1 - metallic, facing, 1.5, roughness,
                                              shadecast_view_cosine(normal, to_eye));
#ifdef _ALPHAPREMULTIPLY_ON
  base.diffuse *= s.alpha;
#endif
  // Without an environment, `pbr` shapes the even ambient light as a studio's.
  float3 shape = shadecast_around(normal, 1) / max(SampleSH(normal), 1e-20);
  UnityIndirect around = {s.occlusion * data.bakedGI * shape + data.vertexLighting,
                          s.occlusion * shadecast_gloss_around(normal, to_eye, roughness, metallic)};
#ifdef _ENVIRONMENTREFLECTIONS_OFF
  around.specular = s.occlusion * unity_AmbientSky.rgb;
#endif
  float3 color = s.emission + base.diffuse * around.diffuse + base.specular * around.specular;
#if defined(_CLEARCOAT) || defined(_CLEARCOATMAP)
  float coat_mask = saturate(s.clearCoatMask);
#else
  float coat_mask = 0;
#endif
  float coat_roughness = saturate(1 - s.clearCoatSmoothness);
  shadecast_PbrBase coat = shadecast_pbr_base(0, 0, 1, 0.04, 1.5, coat_roughness, shadecast_view_cosine(normal, to_eye));
  float3 on_coat = coat.specular * s.occlusion * shadecast_gloss_around(normal, to_eye, coat_roughness, 0);
  for (int i = -1; i < shadecast_pixel_lights(); ++i) {
    Light light = GetMainLight(data.shadowCoord);
    if (i >= 0) light = GetAdditionalLight(i, data.positionWS, (float4)1);
#ifdef _SPECULARHIGHLIGHTS_OFF
    color += base.diffuse * LightingLambert(shadecast_arriving(light), light.direction, normal);
#else
    UnityLight arriving = {shadecast_arriving(light), light.direction, 0};
    color += shadecast_lit(base, normal, to_eye, arriving, (UnityIndirect)0);
    on_coat += shadecast_lit(coat, normal, to_eye, arriving, (UnityIndirect)0);
#endif
  }
  color += coat_mask * (on_coat - coat.specular * color);
  return float4(color, s.alpha);
}
float4 UniversalFragmentPBR(InputData data, float3 albedo, float metallic, float3 specular, float smoothness,
                            float occlusion, float3 emission, float alpha) {
  SurfaceData surface = {albedo, specular, metallic, smoothness, 0, 0, 1, emission, occlusion, alpha, 0, 1};
  return UniversalFragmentPBR(data, surface);
}

#endif
