// Standard lighting is the `pbr` model: the build puts kernel/material/microfacets.h in below.
#ifndef UNITY_STANDARD_BRDF_INCLUDED
#define UNITY_STANDARD_BRDF_INCLUDED

#include "UnityCG.cginc"
#include "UnityLightingCommon.cginc"

float DotClamped(float3 a, float3 b) { return saturate(dot(a, b)); }
float LambertTerm(float3 normal, float3 to_light) { return DotClamped(normal, to_light); }
float BlinnTerm(float3 normal, float3 halfway) { return DotClamped(normal, halfway); }
float3 Unity_SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), 1e-30)); }
float shadecast_fifth(float x) { return x * x * x * x * x; }
float Pow4(float x) { return x * x * x * x; }
float2 Pow4(float2 x) { return x * x * x * x; }
float3 Pow4(float3 x) { return x * x * x * x; }
float4 Pow4(float4 x) { return x * x * x * x; }
float Pow5(float x) { return x * x * x * x * x; }
float2 Pow5(float2 x) { return x * x * x * x * x; }
float3 Pow5(float3 x) { return x * x * x * x * x; }
float4 Pow5(float4 x) { return x * x * x * x * x; }
float SmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float PerceptualRoughnessToRoughness(float roughness) { return roughness * roughness; }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }
float SmoothnessToRoughness(float smoothness) { return (1 - smoothness) * (1 - smoothness); }
float3 FresnelLerp(float3 facing, float3 grazing, float cosine) {
  return lerp(facing, grazing, shadecast_fifth(saturate(1 - cosine)));
}
float3 FresnelLerpFast(float3 facing, float3 grazing, float cosine) {
  return lerp(facing, grazing, Pow4(1 - cosine));
}
float3 FresnelTerm(float3 reflectance, float cosine) { return FresnelLerp(reflectance, 1, cosine); }

float GGXTerm(float nh, float alpha) {
  float d = 1 + nh * nh * (alpha * alpha - 1);
  return alpha * alpha / (UNITY_PI * d * d + 1e-7);
}

// Heitz's (2014) height-correlated masking, with its square roots made linear.
float SmithJointGGXVisibilityTerm(float nl, float nv, float alpha) {
  return 0.5 / (lerp(2 * nl * nv, nl + nv, alpha) + 1e-5);
}

// Burley 2012.
float DisneyDiffuse(float nv, float nl, float lh, float roughness) {
  float rim = 2 * roughness * lh * lh - 0.5;
  return (1 + rim * shadecast_fifth(1 - nl)) * (1 + rim * shadecast_fifth(1 - nv));
}

// MICROFACETS

float shadecast_view_cosine(float3 normal, float3 to_eye) { return max(dot(normal, to_eye), 1e-4); }

float3 shadecast_gloss_around(float3 normal, float3 to_eye, float roughness, float metallic) {
  float lean = shadecast_ggx_lean(shadecast_ggx_alpha(roughness), metallic);
  return shadecast_around(lerp(reflect(-to_eye, normal), normal, lean), roughness);
}

float3 shadecast_lit(shadecast_PbrBase base, float3 normal, float3 to_eye, UnityLight light,
                     UnityIndirect around) {
  float3 halfway = Unity_SafeNormalize(light.dir + to_eye);
  float lobe = shadecast_ggx_lobe(base.alpha, normal, halfway, light.dir,
                                  shadecast_view_cosine(normal, to_eye));
  return light.color * (base.diffuse * DotClamped(normal, light.dir) +
                        lobe * shadecast_facet_reflectance(base, DotClamped(to_eye, halfway))) +
         base.diffuse * around.diffuse + base.specular * around.specular;
}

// Here `diffuse` has lost the coat's share already.
float4 BRDF1_Unity_PBS(float3 diffuse, float3 reflectance, float unreflected, float smoothness,
                       float3 normal, float3 to_eye, UnityLight light, UnityIndirect around) {
  shadecast_PbrBase base = shadecast_pbr_base(diffuse, 0, 1, reflectance, 1.5, 1 - smoothness,
                                              shadecast_view_cosine(normal, to_eye));
  base.diffuse = diffuse;
  return float4(shadecast_lit(base, normal, to_eye, light, around), 1);
}
#define BRDF2_Unity_PBS BRDF1_Unity_PBS
#define BRDF3_Unity_PBS BRDF1_Unity_PBS

#endif
