// The Standard and StandardSpecular lighting of surface shaders.
#ifndef UNITY_PBS_LIGHTING_INCLUDED
#define UNITY_PBS_LIGHTING_INCLUDED

#include "UnityGlobalIllumination.cginc"

#ifndef UNITY_BRDF_PBS
#define UNITY_BRDF_PBS BRDF1_Unity_PBS
#endif

struct SurfaceOutputStandard {
  float3 Albedo;
  float3 Normal;
  float3 Emission;
  float Metallic;
  float Smoothness;
  float Occlusion;
  float Alpha;
};

struct SurfaceOutputStandardSpecular {
  float3 Albedo;
  float3 Specular;
  float3 Normal;
  float3 Emission;
  float Smoothness;
  float Occlusion;
  float Alpha;
};

float4 shadecast_standard(float3 albedo, float metallic, float3 facing, float unreflected,
                          float smoothness, float alpha, float3 normal, float3 to_eye, UnityGI gi) {
  normal = normalize(normal);
  shadecast_PbrBase base =
      shadecast_pbr_base(albedo, metallic, 1 - metallic, facing, 1.5, saturate(1 - smoothness),
                         shadecast_view_cosine(normal, to_eye));
  float coverage;
  base.diffuse = PreMultiplyAlpha(base.diffuse, alpha, unreflected, coverage);
  return float4(shadecast_lit(base, normal, to_eye, gi.light, gi.indirect), coverage);
}

UnityGI shadecast_standard_gi(UnityGIInput scene, float smoothness, float metallic, float occlusion,
                              float3 normal) {
  UnityGI gi = UnityGI_Base(scene, 0, normal);
  normal = normalize(normal);
  gi.indirect.diffuse = occlusion * shadecast_around(normal, 1);
  gi.indirect.specular =
      occlusion * shadecast_gloss_around(normal, scene.worldViewDir, saturate(1 - smoothness), metallic);
  return gi;
}

float4 LightingStandard(SurfaceOutputStandard s, float3 to_eye, UnityGI gi) {
  return shadecast_standard(s.Albedo, saturate(s.Metallic), (float3)0.04,
                            OneMinusReflectivityFromMetallic(s.Metallic), s.Smoothness, s.Alpha,
                            s.Normal, to_eye, gi);
}

void LightingStandard_GI(SurfaceOutputStandard s, UnityGIInput scene, inout UnityGI gi) {
  gi = shadecast_standard_gi(scene, s.Smoothness, saturate(s.Metallic), s.Occlusion, s.Normal);
}

float4 LightingStandardSpecular(SurfaceOutputStandardSpecular s, float3 to_eye, UnityGI gi) {
  return shadecast_standard(s.Albedo, 0, saturate(s.Specular), 1 - SpecularStrength(s.Specular),
                            s.Smoothness, s.Alpha, s.Normal, to_eye, gi);
}

void LightingStandardSpecular_GI(SurfaceOutputStandardSpecular s, UnityGIInput scene, inout UnityGI gi) {
  gi = shadecast_standard_gi(scene, s.Smoothness, 0, s.Occlusion, s.Normal);
}

#endif
