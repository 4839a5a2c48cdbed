// The variables that the renderer sets (see uniforms.cpp), and what follows from them.
#ifndef UNITY_SHADER_VARIABLES_INCLUDED
#define UNITY_SHADER_VARIABLES_INCLUDED

#include "HLSLSupport.cginc"

#ifdef DIRECTIONAL
#define USING_DIRECTIONAL_LIGHT 1
#endif

float4x4 unity_ObjectToWorld;
float4x4 unity_WorldToObject;
float4 unity_WorldTransformParams;
float4x4 unity_MatrixV;
float4x4 unity_MatrixInvV;
float4x4 unity_MatrixVP;
float4x4 glstate_matrix_projection;
float4x4 unity_CameraProjection;
float4x4 unity_CameraInvProjection;
float3 _WorldSpaceCameraPos;
float4 _ScreenParams;
float4 _ProjectionParams;
float4 _ZBufferParams;
float4 unity_OrthoParams;
float4 _WorldSpaceLightPos0;
float4 _Time;
float4 _SinTime;
float4 _CosTime;

float shadecast_falloff;
float shadecast_shadow;
float shadecast_is_spot;
float shadecast_is_main;
float shadecast_ambient_occlusion;
float3 shadecast_ambient;
float4 shadecast_traced_ambient;
float shadecast_panorama_levels;

#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject
#define _CameraToWorld unity_CameraToWorld
#define _WorldToCamera unity_WorldToCamera
#define glstate_matrix_mvp unity_MatrixMVP
#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P glstate_matrix_projection
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_MV unity_MatrixMV
#define UNITY_MATRIX_MVP unity_MatrixMVP
#define UNITY_MATRIX_T_MV unity_MatrixTMV
#define UNITY_MATRIX_IT_MV unity_MatrixITMV
#define UNITY_LIGHTMODEL_AMBIENT unity_AmbientSky
#define UNITY_MATRIX_TEXTURE0 float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#define glstate_lightmodel_ambient (unity_AmbientSky / 2)
#define unity_AmbientEquator unity_AmbientSky
#define unity_AmbientGround unity_AmbientSky

static float4x4 unity_MatrixMV = mul(unity_MatrixV, unity_ObjectToWorld);
static float4x4 unity_MatrixMVP = mul(unity_MatrixVP, unity_ObjectToWorld);
static float4x4 unity_MatrixTMV = transpose(unity_MatrixMV);
static float4x4 unity_MatrixITMV = transpose(mul(unity_WorldToObject, unity_MatrixInvV));
// Unlike view space, this one looks along +Z.
static float4x4 unity_WorldToCamera =
    float4x4(unity_MatrixV[0], unity_MatrixV[1], -unity_MatrixV[2], unity_MatrixV[3]);
static float4x4 unity_CameraToWorld =
    mul(unity_MatrixInvV, float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1));
static float4 unity_AmbientSky =
    float4(shadecast_traced_ambient.w > 0 ? shadecast_traced_ambient.rgb
                                          : shadecast_ambient * shadecast_ambient_occlusion, 1);
// Of the spherical harmonics, only the constant term.
static float4 unity_SHAr = float4(0, 0, 0, unity_AmbientSky.r);
static float4 unity_SHAg = float4(0, 0, 0, unity_AmbientSky.g);
static float4 unity_SHAb = float4(0, 0, 0, unity_AmbientSky.b);
static const float4 unity_SHBr = 0, unity_SHBg = 0, unity_SHBb = 0, unity_SHC = 0;

// Every light is drawn per pixel, and there is no fog.
static const float4 unity_4LightPosX0 = 0, unity_4LightPosY0 = 0, unity_4LightPosZ0 = 0;
static const float4 unity_4LightAtten0 = 1;
static const float4 unity_LightColor[8] = {(float4)0, (float4)0, (float4)0, (float4)0,
                                           (float4)0, (float4)0, (float4)0, (float4)0};
static const float4 unity_LightPosition[8] = {0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0,
                                              0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0};
static const float4 unity_SpotDirection[8] = unity_LightPosition;
static const float4 unity_LightAtten[8] = unity_LightColor;
static const float4 unity_LightmapST = float4(1, 1, 0, 0), unity_DynamicLightmapST = float4(1, 1, 0, 0);
static const float4 unity_LODFade = 1, _LightShadowData = 0;
static const int unity_StereoEyeIndex = 0;
static const float4 unity_FogColor = 0, unity_FogParams = 0;
static const float4 unity_Scale = 1;
static const float4 unity_DeltaTime = float4(1 / 60.0, 60, 1 / 60.0, 60);

// The reflection probe is the scene's surroundings.
struct ShadecastProbe { float unused; };
static const ShadecastProbe unity_SpecCube0 = {0}, unity_SpecCube1 = {0};
static const float4 unity_SpecCube0_HDR = float4(1, 1, 0, 0), unity_SpecCube1_HDR = float4(1, 1, 0, 0);
static const float4 unity_SpecCube0_ProbePosition = 0, unity_SpecCube1_ProbePosition = 0;
static const float4 unity_SpecCube0_BoxMin = 1, unity_SpecCube0_BoxMax = 1;
static const float4 unity_SpecCube1_BoxMin = 1, unity_SpecCube1_BoxMax = 1;
#define UNITY_SPECCUBE_LOD_STEPS 6

float3 shadecast_around(float3 way, float roughness) {
  if (shadecast_traced_ambient.w > 0 && roughness >= 1) return shadecast_traced_ambient.rgb;
  return shadecast_surroundings.SampleLevel(shadecast_sampler, float4(way, 0), roughness).rgb *
         shadecast_ambient_occlusion;
}

// Shaders reach a level as 6 r (1.7 - 0.7 r) for the roughness r; this is the inverse.
float4 texCUBElod(ShadecastProbe probe, float4 at) {
  float roughness = (1.7 - sqrt(2.89 - 2.8 * saturate(at.w / UNITY_SPECCUBE_LOD_STEPS))) / 1.4;
  return float4(shadecast_around(at.xyz, roughness), 1);
}
float4 texCUBE(ShadecastProbe probe, float3 way) { return float4(shadecast_around(way, 0), 1); }

float4 UnityObjectToClipPos(float3 position) {
  return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(position, 1)));
}

#endif
