// Standard lighting is the `pbr` model: this follows cuda/material/pbr.h, and tests compare the two.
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

float shadecast_smith(float cosine, float alpha_squared) {
  return 1 / (abs(cosine) + sqrt(lerp(cosine * cosine, 1.0, alpha_squared)));
}

// `coat` is the reflectance of the dielectric over the diffuse base.
float3 shadecast_pbr(float3 diffuse, float3 reflectance, float coat, float roughness, float3 normal,
                     float3 to_eye, UnityLight light, UnityIndirect around) {
  float nl = dot(normal, light.dir), nv = dot(normal, to_eye);
  float least = max(roughness, 0.03), alpha_squared = least * least * least * least;
  float3 halfway = Unity_SafeNormalize(light.dir + to_eye);
  float grazing = shadecast_fifth(saturate(1 - dot(to_eye, halfway)));
  float nh = dot(normal, halfway);
  float3 sine = cross(normal, halfway);
  float d = nh * nh * alpha_squared + dot(sine, sine);
  float lobe = nh > 0 ? alpha_squared / (d * d) : 0.0;
  lobe *= shadecast_smith(nl, alpha_squared) * shadecast_smith(nv, alpha_squared);
  float3 direct = diffuse * (1 - lerp(coat, 1.0, grazing)) + lerp(reflectance, (float3)1, grazing) * lobe;

  float4 r = roughness * float4(-1, -0.0275, -0.572, 0.022) + float4(1, 0.0425, 1.04, -0.04);
  float a = min(r.x * r.x, exp2(-9.28 * saturate(nv))) * r.x + r.y;
  float2 albedo = float2(r.z - 1.04 * a, r.w + 1.04 * a);
  float3 once = reflectance * albedo.x + albedo.y;
  float lost = 1 - albedo.x - albedo.y;
  float3 fresnel = reflectance + (1 - reflectance) / 21;
  float3 again = once * fresnel * lost / (1 - saturate(fresnel) * lost);
  return light.color * max(nl, 0.0) * direct + once * around.specular +
         (again + diffuse * saturate(1 - coat * albedo.x - albedo.y)) * around.diffuse;
}

// Here `diffuse` has lost the coat's share already.
float4 BRDF1_Unity_PBS(float3 diffuse, float3 reflectance, float unreflected, float smoothness,
                       float3 normal, float3 to_eye, UnityLight light, UnityIndirect around) {
  return float4(shadecast_pbr(diffuse, reflectance, 0, 1 - smoothness, normal, to_eye, light, around), 1);
}
#define BRDF2_Unity_PBS BRDF1_Unity_PBS
#define BRDF3_Unity_PBS BRDF1_Unity_PBS

#endif
