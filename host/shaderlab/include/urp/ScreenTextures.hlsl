// A ray has no finished screen to read, so nothing sets these, and a shader that reads one is told.
#ifndef SHADECAST_SCREEN_TEXTURES_INCLUDED
#define SHADECAST_SCREEN_TEXTURES_INCLUDED

#include "Core.hlsl"

Texture2D _CameraDepthTexture, _CameraOpaqueTexture, _CameraNormalsTexture;
SamplerState sampler_CameraDepthTexture, sampler_CameraOpaqueTexture, sampler_CameraNormalsTexture;

float SampleSceneDepth(float2 uv) { return tex2D(_CameraDepthTexture, uv).r; }
float3 SampleSceneColor(float2 uv) { return tex2D(_CameraOpaqueTexture, uv).rgb; }
float3 SampleSceneNormals(float2 uv) { return tex2D(_CameraNormalsTexture, uv).xyz; }
float LoadSceneDepth(uint2 pixel) { return _CameraDepthTexture[pixel].r; }

#endif
