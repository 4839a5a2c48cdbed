// The Lambert and BlinnPhong lighting of surface shaders.
#ifndef LIGHTING_INCLUDED
#define LIGHTING_INCLUDED

#include "UnityGlobalIllumination.cginc"

struct SurfaceOutput {
  float3 Albedo;
  float3 Normal;
  float3 Emission;
  float Specular;
  float Gloss;
  float Alpha;
};

float4 UnityLambertLight(SurfaceOutput s, UnityLight light) {
  return float4(s.Albedo * light.color * max(dot(s.Normal, light.dir), 0.0), s.Alpha);
}

float4 LightingLambert(SurfaceOutput s, UnityGI gi) {
  return UnityLambertLight(s, gi.light) + float4(s.Albedo * gi.indirect.diffuse, 0);
}

void LightingLambert_GI(SurfaceOutput s, UnityGIInput scene, inout UnityGI gi) {
  gi = UnityGI_Base(scene, 1, s.Normal);
}

// Specular is the exponent over 128, and Gloss the highlight's strength.
float4 UnityBlinnPhongLight(SurfaceOutput s, float3 to_eye, UnityLight light) {
  float nh = dot(s.Normal, Unity_SafeNormalize(light.dir + to_eye));
  float highlight = nh > 0 ? s.Gloss * pow(nh, 128 * s.Specular) : 0.0;
  return UnityLambertLight(s, light) + float4(light.color * _SpecColor.rgb * highlight, 0);
}

float4 LightingBlinnPhong(SurfaceOutput s, float3 to_eye, UnityGI gi) {
  return UnityBlinnPhongLight(s, to_eye, gi.light) + float4(s.Albedo * gi.indirect.diffuse, 0);
}

void LightingBlinnPhong_GI(SurfaceOutput s, UnityGIInput scene, inout UnityGI gi) {
  gi = UnityGI_Base(scene, 1, s.Normal);
}

#endif
