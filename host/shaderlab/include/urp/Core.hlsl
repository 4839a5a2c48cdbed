// URP's types, texture macros, changes of space and small helpers. They stand on the built-in
// pipeline's includes, whose variables and instancing macros URP shares.
#ifndef UNIVERSAL_PIPELINE_CORE_INCLUDED
#define UNIVERSAL_PIPELINE_CORE_INCLUDED

#include "UnityCG.cginc"

#undef UNITY_VERSION
#define UNITY_VERSION 202230
#define SHADER_LIBRARY_VERSION_MAJOR 14
#define SHADER_LIBRARY_VERSION_MINOR 0
#define VERSION_GREATER_EQUAL(major, minor) (100 * (major) + (minor) <= 1400)
#define VERSION_LOWER(major, minor) (100 * (major) + (minor) > 1400)

#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real2x2 float2x2
#define real3x3 float3x3
#define real4x4 float4x4
#define ZERO_INITIALIZE(type, name) name = (type)0;

#define PI 3.14159265359
#define TWO_PI 6.28318530718
#define FOUR_PI 12.5663706144
#define HALF_PI 1.57079632679
#define INV_PI 0.318309886184
#define INV_TWO_PI 0.159154943092
#define INV_FOUR_PI 0.0795774715459
#define INV_HALF_PI 0.636619772368
#define FLT_EPS 5.960464478e-8
#define FLT_MIN 1.175494351e-38
#define FLT_MAX 3.402823466e+38
#define HALF_EPS 4.8828125e-4
#define HALF_MIN 6.103515625e-5
#define HALF_MIN_SQRT 0.0078125
#define HALF_MAX 65504.0
#define REAL_EPS FLT_EPS
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX

// URP lacks these, so shaders that were ported to it declare them, which a macro would not allow.
#undef UNITY_PI
#undef UNITY_TWO_PI
#undef UNITY_FOUR_PI
#undef UNITY_HALF_PI
#undef UNITY_INV_PI
#undef UNITY_INV_TWO_PI
#undef UNITY_INV_FOUR_PI
#undef UNITY_INV_HALF_PI
#undef unity_ColorSpaceGrey
#undef unity_ColorSpaceDouble
#undef unity_ColorSpaceLuminance
#undef unity_ColorSpaceDielectricSpec
static const float UNITY_PI = PI;
static const float4 unity_ColorSpaceDielectricSpec = float4(0.04, 0.04, 0.04, 0.96);

#define FRONT_FACE_TYPE float
#define FRONT_FACE_SEMANTIC VFACE
#define IS_FRONT_VFACE(facing, front, back) ((facing) > 0 ? (front) : (back))

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_X TEXTURE2D
#define TEXTURE2D_HALF TEXTURE2D
#define TEXTURE2D_FLOAT TEXTURE2D
#define TEXTURE2D_X_FLOAT TEXTURE2D
#define TEXTURE3D(name) Texture3D name
#define TEXTURECUBE(name) TextureCube name
#define SAMPLER(name) SamplerState name
#define TEXTURE2D_PARAM(map, state) Texture2D map, SamplerState state
#define TEXTURECUBE_PARAM(map, state) TextureCube map, SamplerState state
#define TEXTURE2D_ARGS(map, state) map, state
#define TEXTURECUBE_ARGS(map, state) map, state
#define SAMPLE_TEXTURE2D(map, state, uv) map.Sample(state, uv)
#define SAMPLE_TEXTURE2D_LOD(map, state, uv, level) map.SampleLevel(state, uv, level)
#define SAMPLE_TEXTURE2D_BIAS(map, state, uv, bias) map.SampleBias(state, uv, bias)
#define SAMPLE_TEXTURE2D_GRAD(map, state, uv, right, up) map.SampleGrad(state, uv, right, up)
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define SAMPLE_TEXTURE3D SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURECUBE(map, state, way) texCUBE(map, way)
#define SAMPLE_TEXTURECUBE_LOD(map, state, way, level) texCUBElod(map, float4((way).xyz, level))
#define LOAD_TEXTURE2D(map, at) map.Load(int3(at, 0))
#define LOAD_TEXTURE2D_LOD(map, at, level) map.Load(int3(at, level))
#define LOAD_TEXTURE2D_X LOAD_TEXTURE2D
#undef SAMPLE_DEPTH_TEXTURE
#define SAMPLE_DEPTH_TEXTURE(map, state, uv) map.Sample(state, uv).r
SamplerState sampler_PointClamp, sampler_PointRepeat, sampler_LinearClamp, sampler_LinearRepeat;

#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_I_P unity_CameraInvProjection
#define UNITY_MATRIX_I_VP mul(unity_MatrixInvV, unity_CameraInvProjection)
#define _ScaledScreenParams _ScreenParams
static float4 _ScreenSize = float4(_ScreenParams.xy, 1 / _ScreenParams.xy);
static float4 _TimeParameters = float4(_Time.y, _SinTime.w, _CosTime.w, 0);

// The lights. Each array is read from the scene's own lights, by spirv/uniforms.cpp.
#define MAX_VISIBLE_LIGHTS 1024
float4 _MainLightPosition, _MainLightColor;
float4 _AdditionalLightsPosition[MAX_VISIBLE_LIGHTS], _AdditionalLightsColor[MAX_VISIBLE_LIGHTS];
float shadecast_further_falloff[MAX_VISIBLE_LIGHTS], shadecast_further_shadow[MAX_VISIBLE_LIGHTS];
float shadecast_further_lights;
static float4 _AdditionalLightsCount = float4(shadecast_further_lights, 0, 0, 0);
static float4 unity_LightData = float4(0, shadecast_further_lights, 1, 0);
static const float4 unity_ProbesOcclusion = 1;

struct InputData {
  float3 positionWS;
  float4 positionCS;
  float3 normalWS;
  float3 viewDirectionWS;
  float4 shadowCoord;
  float fogCoord;
  float3 vertexLighting;
  float3 bakedGI;
  float2 normalizedScreenSpaceUV;
  float4 shadowMask;
  float3x3 tangentToWorld;
};

struct SurfaceData {
  float3 albedo;
  float3 specular;
  float metallic;
  float smoothness;
  float3 normalTS;
  float3 emission;
  float occlusion;
  float alpha;
  float clearCoatMask;
  float clearCoatSmoothness;
};

// As macros, these take a number or a vector of any size.
#define SHADECAST_FOR_EACH_SIZE(DEFINE) DEFINE(float) DEFINE(float2) DEFINE(float3) DEFINE(float4)
#define SHADECAST_HELPERS(T)                                       \
  T Sq(T x) { return x * x; }                                      \
  T Min3(T a, T b, T c) { return min(a, min(b, c)); }              \
  T Max3(T a, T b, T c) { return max(a, max(b, c)); }              \
  T PositivePow(T base, T power) { return pow(abs(base), power); } \
  T SafePositivePow(T base, T power) { return pow(max(abs(base), FLT_EPS), power); }
SHADECAST_FOR_EACH_SIZE(SHADECAST_HELPERS)
float Pow4(float x) { return Sq(Sq(x)); }
float DegToRad(float angle) { return radians(angle); }
float RadToDeg(float angle) { return degrees(angle); }
float Smoothstep01(float x) { return x * x * (3 - 2 * x); }
float Length2(float3 v) { return dot(v, v); }
float LerpWhiteTo(float value, float share) { return lerp(1.0, value, share); }
float3 LerpWhiteTo(float3 color, float share) { return lerp((float3)1, color, share); }
float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), FLT_MIN)); }
#define NormalizeNormalPerVertex normalize
#define NormalizeNormalPerPixel SafeNormalize

float4x4 GetObjectToWorldMatrix() { return unity_ObjectToWorld; }
float4x4 GetWorldToObjectMatrix() { return unity_WorldToObject; }
float4x4 GetWorldToViewMatrix() { return unity_MatrixV; }
float4x4 GetViewToWorldMatrix() { return unity_MatrixInvV; }
float4x4 GetWorldToHClipMatrix() { return unity_MatrixVP; }
float4x4 GetViewToHClipMatrix() { return UNITY_MATRIX_P; }
float GetOddNegativeScale() { return unity_WorldTransformParams.w; }
float3 GetAbsolutePositionWS(float3 p) { return p; }
float3 GetCameraRelativePositionWS(float3 p) { return p; }

float3 TransformObjectToWorld(float3 p) { return mul(unity_ObjectToWorld, float4(p, 1)).xyz; }
float3 TransformWorldToObject(float3 p) { return mul(unity_WorldToObject, float4(p, 1)).xyz; }
float3 TransformWorldToView(float3 p) { return UnityWorldToViewPos(p); }
float3 TransformViewToWorld(float3 p) { return mul(unity_MatrixInvV, float4(p, 1)).xyz; }
float4 TransformObjectToHClip(float3 p) { return UnityObjectToClipPos(p); }
float4 TransformWorldToHClip(float3 p) { return UnityWorldToClipPos(p); }
float4 TransformWViewToHClip(float3 p) { return UnityViewToClipPos(p); }

float3 shadecast_unit_if(bool unit, float3 v) { return unit ? SafeNormalize(v) : v; }
#define SHADECAST_DIRECTION(name, matrix, by_default) \
  float3 name(float3 v, bool unit = by_default) { return shadecast_unit_if(unit, mul((float3x3)(matrix), v)); }
SHADECAST_DIRECTION(TransformObjectToWorldDir, unity_ObjectToWorld, true)
SHADECAST_DIRECTION(TransformWorldToObjectDir, unity_WorldToObject, true)
SHADECAST_DIRECTION(TransformObjectToWorldNormal, transpose(unity_WorldToObject), true)
SHADECAST_DIRECTION(TransformWorldToObjectNormal, transpose(unity_ObjectToWorld), true)
SHADECAST_DIRECTION(TransformWorldToViewDir, unity_MatrixV, false)
SHADECAST_DIRECTION(TransformWorldToViewNormal, unity_MatrixV, false)
SHADECAST_DIRECTION(TransformViewToWorldDir, unity_MatrixInvV, false)
SHADECAST_DIRECTION(TransformViewToWorldNormal, unity_MatrixInvV, false)
SHADECAST_DIRECTION(TransformWorldToHClipDir, unity_MatrixVP, false)

// The rows of a frame are its tangent, bitangent and normal.
float3x3 CreateTangentToWorld(float3 normal, float3 tangent, float sign) {
  return float3x3(tangent, cross(normal, tangent) * sign * GetOddNegativeScale(), normal);
}
float3 TransformTangentToWorld(float3 v, float3x3 frame, bool unit = false) {
  return shadecast_unit_if(unit, mul(v, frame));
}
float3 TransformWorldToTangentDir(float3 v, float3x3 frame, bool unit = false) {
  return shadecast_unit_if(unit, mul(frame, v));
}
float3 TransformWorldToTangent(float3 v, float3x3 frame, bool unit = true) {
  float3x3 cofactors = float3x3(cross(frame[1], frame[2]), cross(frame[2], frame[0]), cross(frame[0], frame[1]));
  return shadecast_unit_if(unit, mul(cofactors, v) / determinant(frame));
}
#define TransformTangentToWorldDir TransformTangentToWorld

struct VertexPositionInputs {
  float3 positionWS;
  float3 positionVS;
  float4 positionCS;
  float4 positionNDC;
};

VertexPositionInputs GetVertexPositionInputs(float3 position) {
  float3 world = TransformObjectToWorld(position);
  float4 clip_position = TransformWorldToHClip(world);
  VertexPositionInputs all = {world, TransformWorldToView(world), clip_position, ComputeScreenPos(clip_position)};
  return all;
}

struct VertexNormalInputs {
  float3 tangentWS;
  float3 bitangentWS;
  float3 normalWS;
};

VertexNormalInputs GetVertexNormalInputs(float3 normal) {
  VertexNormalInputs all = {float3(1, 0, 0), float3(0, 1, 0), TransformObjectToWorldNormal(normal)};
  return all;
}

VertexNormalInputs GetVertexNormalInputs(float3 normal, float4 tangent) {
  float3x3 frame = CreateTangentToWorld(TransformObjectToWorldNormal(normal), TransformObjectToWorldDir(tangent.xyz), tangent.w);
  VertexNormalInputs all = {frame[0], frame[1], frame[2]};
  return all;
}

bool IsPerspectiveProjection() { return unity_OrthoParams.w == 0; }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float3 GetCurrentViewPosition() { return _WorldSpaceCameraPos; }
float3 GetViewForwardDir() { return -unity_MatrixV[2].xyz; }
float3 GetWorldSpaceViewDir(float3 p) { return IsPerspectiveProjection() ? _WorldSpaceCameraPos - p : -GetViewForwardDir(); }
float3 GetWorldSpaceNormalizeViewDir(float3 p) { return normalize(GetWorldSpaceViewDir(p)); }
float3 GetObjectSpaceNormalizeViewDir(float3 p) { return TransformWorldToObjectDir(GetWorldSpaceViewDir(TransformObjectToWorld(p))); }
float4 GetScaledScreenParams() { return _ScreenParams; }
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return pixel / _ScreenParams.xy; }
float Linear01Depth(float z, float4 planes) { return 1 / (planes.x * z + planes.y); }
float LinearEyeDepth(float z, float4 planes) { return 1 / (planes.z * z + planes.w); }
float LinearEyeDepth(float3 p, float4x4 to_view) { return abs(mul(to_view, float4(p, 1)).z); }
float3 ComputeWorldSpacePosition(float2 uv, float z, float4x4 to_world) {
  float4 p = mul(to_world, float4(2 * uv - 1, z, 1));
  return p.xyz / p.w;
}

#define UnpackNormalScale UnpackNormalWithScale
#undef UnpackNormalmapRGorAG
float3 UnpackNormalmapRGorAG(float4 texel, float scale = 1) { return UnpackNormalWithScale(texel, scale); }
#define UnpackNormalAG UnpackNormalmapRGorAG
float3 UnpackNormalRGB(float4 texel, float scale = 1) { return (2 * texel.xyz - 1) * float3(scale, scale, 1); }
float3 BlendNormal(float3 a, float3 b) { return normalize(float3(a.xy + b.xy, a.z * b.z)); }
// Barré-Brisebois and Hill 2012.
float3 BlendNormalRNM(float3 base, float3 detail) {
  float3 t = base + float3(0, 0, 1), u = detail * float3(-1, -1, 1);
  return t * dot(t, u) / t.z - u;
}
float3 GetViewDirectionTangentSpace(float4 tangent, float3 normal, float3 to_eye) {
  return mul(CreateTangentToWorld(normal, tangent.xyz, tangent.w), to_eye) / length(normal);
}
float2 ParallaxOffset1Step(float height, float scale, float3 to_eye) { return ParallaxOffset(height, scale, to_eye); }
float2 ParallaxMapping(TEXTURE2D_PARAM(heights, state), float3 to_eye, float scale, float2 uv) {
  return ParallaxOffset(heights.Sample(state, uv).g, scale, to_eye);
}

float3 SRGBToLinear(float3 c) { return GammaToLinearSpace(c); }
float4 SRGBToLinear(float4 c) { return float4(GammaToLinearSpace(c.rgb), c.a); }
float3 LinearToSRGB(float3 c) { return LinearToGammaSpace(c); }
float4 LinearToSRGB(float4 c) { return float4(LinearToGammaSpace(c.rgb), c.a); }
float3 DecodeHDREnvironment(float4 texel, float4 how) { return texel.rgb; }
float3 HsvToRgb(float3 hsv) {
  return hsv.z * lerp(1.0, saturate(abs(6 * frac(hsv.x + float3(3, 2, 1) / 3) - 3) - 1), hsv.y);
}
float3 RgbToHsv(float3 c) {
  float top = Max3(c.r, c.g, c.b), range = top - Min3(c.r, c.g, c.b), unit = max(range, FLT_EPS);
  float sixths = top == c.r ? (c.g - c.b) / unit : top == c.g ? 2 + (c.b - c.r) / unit : 4 + (c.r - c.g) / unit;
  return float3(frac(sixths / 6), range / max(top, FLT_EPS), top);
}

float AlphaDiscard(float alpha, float cutoff, float offset = 0) {
#ifdef _ALPHATEST_ON
  clip(alpha - cutoff + offset);
#endif
  return alpha;
}
float3 AlphaModulate(float3 albedo, float alpha) {
#ifdef _ALPHAMODULATE_ON
  return LerpWhiteTo(albedo, alpha);
#else
  return albedo;
#endif
}
bool IsSurfaceTypeTransparent(float surface) { return surface >= 1; }
float OutputAlpha(float alpha, float surface = 0) { return surface >= 1 ? alpha : 1.0; }

// There is no fog, no decal and no debug view.
float ComputeFogFactor(float z) { return 0; }
float ComputeFogIntensity(float factor) { return 1; }
float InitializeInputDataFog(float4 position, float factor) { return 0; }
float3 MixFog(float3 color, float factor) { return color; }
float3 MixFogColor(float3 color, float3 fog, float factor) { return color; }
#define SETUP_DEBUG_TEXTURE_DATA(data, uv, map)

#endif
