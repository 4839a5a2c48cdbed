// Falloff and shadows. The renderer traces them for each fragment, so the stages pass nothing.
#ifndef AUTOLIGHT_INCLUDED
#define AUTOLIGHT_INCLUDED

#include "UnityShaderVariables.cginc"

#define SHADOW_COORDS(index)
#define UNITY_SHADOW_COORDS(index)
#define LIGHTING_COORDS(first, second)
#define UNITY_LIGHTING_COORDS(first, second)
#define DECLARE_LIGHT_COORDS(index)
#define TRANSFER_SHADOW(output)
#define UNITY_TRANSFER_SHADOW(output, uv)
#define TRANSFER_VERTEX_TO_FRAGMENT(output)
#define UNITY_TRANSFER_LIGHTING(output, uv)
#define COMPUTE_LIGHT_COORDS(output)

#define SHADOW_ATTENUATION(input) shadecast_shadow
#define UNITY_SHADOW_ATTENUATION(input, position) shadecast_shadow
#define LIGHT_ATTENUATION(input) (shadecast_falloff * shadecast_shadow)
#define UNITY_LIGHT_ATTENUATION(name, input, position) float name = LIGHT_ATTENUATION(input);

#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4

// Unity's screen-space shadow map holds, for each pixel, what is traced here.
struct ShadecastShadowMap { float unused; };
static const ShadecastShadowMap _ShadowMapTexture = {0};
float4 tex2D(ShadecastShadowMap map, float2 at) { return shadecast_shadow; }
float4 tex2Dproj(ShadecastShadowMap map, float4 at) { return shadecast_shadow; }
float unitySampleShadow(float4 at) { return shadecast_shadow; }
float UnityComputeForwardShadows(float2 lightmap_uv, float3 position, float4 on_screen) {
  return shadecast_shadow;
}
#define UNITY_SAMPLE_SCREEN_SHADOW(map, at) shadecast_shadow

// For shaders that look falloff up themselves. As in Unity, these exist only where the program is
// compiled for one type of light, so that others may declare them.
#if defined(POINT) || defined(SPOT)
float4x4 unity_WorldToLight;
#define _LightMatrix0 unity_WorldToLight

struct ShadecastLightTexture { bool is_cone; };
static ShadecastLightTexture _LightTexture0 = {shadecast_is_spot > 0};
static const ShadecastLightTexture _LightTextureB0 = {false};

// The curve by the square of the distance, or a spot's round cookie.
float4 tex2D(ShadecastLightTexture map, float2 at) {
  if (map.is_cone) return 1 - smoothstep(0.4, 0.5, length(at - 0.5));
  return saturate((1 - at.x) / 0.36) / (1 + 25 * at.x);
}
#endif

#endif
