// Indirect light, which is the scene's ambient colour or environment, and material helpers.
#ifndef UNITY_GLOBAL_ILLUMINATION_INCLUDED
#define UNITY_GLOBAL_ILLUMINATION_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardBRDF.cginc"

struct Unity_GlossyEnvironmentData {
  float roughness;
  float3 reflUVW;
};

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(float smoothness, float3 to_eye,
                                                        float3 normal, float3 reflectance) {
  Unity_GlossyEnvironmentData lobe = {1 - smoothness, reflect(-to_eye, normal)};
  return lobe;
}

float3 Unity_GlossyEnvironment(ShadecastProbe probe, float4 hdr, Unity_GlossyEnvironmentData lobe) {
  return shadecast_around(lobe.reflUVW, lobe.roughness);
}

UnityGI UnityGI_Base(UnityGIInput scene, float occlusion, float3 normal) {
  UnityGI gi = (UnityGI)0;
  gi.light = scene.light;
  gi.light.color *= scene.atten;
  gi.indirect.diffuse = occlusion * ShadeSH9(float4(normal, 1));
  return gi;
}

UnityGI UnityGlobalIllumination(UnityGIInput scene, float occlusion, float3 normal) {
  return UnityGI_Base(scene, occlusion, normal);
}

UnityGI UnityGlobalIllumination(UnityGIInput scene, float occlusion, float3 normal,
                                Unity_GlossyEnvironmentData lobe) {
  UnityGI gi = UnityGI_Base(scene, occlusion, normal);
  gi.indirect.specular = occlusion * shadecast_around(lobe.reflUVW, lobe.roughness);
  return gi;
}

#define UNITY_GI(gi, s, scene)                                  \
  gi = UnityGlobalIllumination(scene, s.Occlusion, s.Normal,    \
      UnityGlossyEnvironmentSetup(s.Smoothness, scene.worldViewDir, s.Normal, 0))

// The surroundings are infinitely far, so there is no box.
float3 BoxProjectedCubemapDirection(float3 way, float3 position, float4 probe, float4 low, float4 high) {
  return way;
}

float OneMinusReflectivityFromMetallic(float metallic) { return 0.96 * (1 - metallic); }

float3 DiffuseAndSpecularFromMetallic(float3 albedo, float metallic, out float3 reflectance,
                                      out float unreflected) {
  reflectance = lerp(unity_ColorSpaceDielectricSpec.rgb, albedo, metallic);
  unreflected = OneMinusReflectivityFromMetallic(metallic);
  return albedo * unreflected;
}

float SpecularStrength(float3 reflectance) {
  return max(reflectance.r, max(reflectance.g, reflectance.b));
}

float3 EnergyConservationBetweenDiffuseAndSpecular(float3 albedo, float3 reflectance,
                                                   out float unreflected) {
  unreflected = 1 - SpecularStrength(reflectance);
  return albedo * unreflected;
}

// Glass keeps its reflections, which hide as much of what lies behind.
float3 PreMultiplyAlpha(float3 diffuse, float alpha, float unreflected, out float coverage) {
#ifdef _ALPHAPREMULTIPLY_ON
  coverage = lerp(1.0, alpha, unreflected);
  return diffuse * alpha;
#else
  coverage = alpha;
  return diffuse;
#endif
}

float3 UnpackScaleNormal(float4 texel, float scale) { return UnpackNormalWithScale(texel, scale); }
#define UnpackScaleNormalDXT5nm UnpackScaleNormal
#define UnpackScaleNormalRGorAG UnpackScaleNormal
float3 BlendNormals(float3 a, float3 b) { return normalize(float3(a.xy + b.xy, a.z * b.z)); }
float2 ParallaxOffset1Step(float height, float scale, float3 to_eye) {
  return ParallaxOffset(height, scale, to_eye);
}
float3 ShadeSHPerVertex(float3 normal, float3 ambient) { return ambient; }
float3 ShadeSHPerPixel(float3 normal, float3 ambient, float3 position) {
  return ambient + ShadeSH9(float4(normal, 1));
}
float LerpOneTo(float value, float share) { return lerp(1.0, value, share); }
float3 LerpWhiteTo(float3 color, float share) { return lerp((float3)1, color, share); }

#endif
