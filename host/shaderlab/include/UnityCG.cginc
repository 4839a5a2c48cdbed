// Vertex structs, changes of space, and small helpers.
#ifndef UNITY_CG_INCLUDED
#define UNITY_CG_INCLUDED

#include "UnityShaderVariables.cginc"

#define UNITY_PI 3.14159265359
#define UNITY_TWO_PI (2 * UNITY_PI)
#define UNITY_FOUR_PI (4 * UNITY_PI)
#define UNITY_HALF_PI (UNITY_PI / 2)
#define UNITY_INV_PI (1 / UNITY_PI)
#define UNITY_INV_TWO_PI (1 / UNITY_TWO_PI)
#define UNITY_INV_FOUR_PI (1 / UNITY_FOUR_PI)
#define UNITY_INV_HALF_PI (1 / UNITY_HALF_PI)
#define UNITY_SHOULD_SAMPLE_SH 1

#ifdef UNITY_COLORSPACE_GAMMA
#define unity_ColorSpaceGrey float4(0.5, 0.5, 0.5, 0.5)
#define unity_ColorSpaceDouble float4(2, 2, 2, 2)
#define unity_ColorSpaceLuminance float4(0.22, 0.707, 0.071, 0)
#else
#define unity_ColorSpaceGrey float4(0.21404, 0.21404, 0.21404, 0.5)
#define unity_ColorSpaceDouble float4(4.59479, 4.59479, 4.59479, 2)
#define unity_ColorSpaceLuminance float4(0.2126, 0.7152, 0.0722, 1)
#endif
#define unity_ColorSpaceDielectricSpec float4(0.04, 0.04, 0.04, 0.96)

struct appdata_base {
  float4 vertex : POSITION;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0;
};

struct appdata_tan {
  float4 vertex : POSITION;
  float4 tangent : TANGENT;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0;
};

struct appdata_full {
  float4 vertex : POSITION;
  float4 tangent : TANGENT;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0;
  float4 texcoord1 : TEXCOORD1;
  float4 texcoord2 : TEXCOORD2;
  float4 texcoord3 : TEXCOORD3;
  float4 color : COLOR;
};

struct appdata_img {
  float4 vertex : POSITION;
  float2 texcoord : TEXCOORD0;
};

struct v2f_img {
  float4 pos : SV_POSITION;
  float2 uv : TEXCOORD0;
};

v2f_img vert_img(appdata_img corner) {
  v2f_img result = {UnityObjectToClipPos(corner.vertex.xyz), corner.texcoord};
  return result;
}

float4 UnityWorldToClipPos(float3 p) { return mul(unity_MatrixVP, float4(p, 1)); }
float4 UnityViewToClipPos(float3 p) { return mul(UNITY_MATRIX_P, float4(p, 1)); }
float3 UnityWorldToViewPos(float3 p) { return mul(unity_MatrixV, float4(p, 1)).xyz; }
float3 UnityObjectToViewPos(float3 p) { return mul(unity_MatrixMV, float4(p, 1)).xyz; }
float3 UnityObjectToWorldDir(float3 v) { return normalize(mul((float3x3)unity_ObjectToWorld, v)); }
float3 UnityWorldToObjectDir(float3 v) { return normalize(mul((float3x3)unity_WorldToObject, v)); }
float3 UnityObjectToWorldNormal(float3 n) { return normalize(mul(n, (float3x3)unity_WorldToObject)); }
float3 TransformViewToProjection(float3 v) { return mul((float3x3)UNITY_MATRIX_P, v); }
float2 TransformViewToProjection(float2 v) { return mul((float2x2)UNITY_MATRIX_P, v); }

// None of these is unit length, but for a directional light's.
float3 UnityWorldSpaceLightDir(float3 p) { return _WorldSpaceLightPos0.xyz - _WorldSpaceLightPos0.w * p; }
float3 UnityWorldSpaceViewDir(float3 p) { return _WorldSpaceCameraPos - p; }
float3 WorldSpaceLightDir(float4 v) { return UnityWorldSpaceLightDir(mul(unity_ObjectToWorld, v).xyz); }
float3 WorldSpaceViewDir(float4 v) { return UnityWorldSpaceViewDir(mul(unity_ObjectToWorld, v).xyz); }
float3 ObjSpaceLightDir(float4 v) { return mul((float3x3)unity_WorldToObject, WorldSpaceLightDir(v)); }
float3 ObjSpaceViewDir(float4 v) { return mul((float3x3)unity_WorldToObject, WorldSpaceViewDir(v)); }

#define SCALED_NORMAL v.normal
#define TRANSFORM_TEX(uv, map) ((uv).xy * map##_ST.xy + map##_ST.zw)
#define TRANSFORM_UV(index) v.texcoord.xy
#define TANGENT_SPACE_ROTATION                                                     \
  float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
  float3x3 rotation = float3x3(v.tangent.xyz, binormal, v.normal)
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))
#define COMPUTE_EYEDEPTH(depth) depth = -UnityObjectToViewPos(v.vertex.xyz).z
#define COMPUTE_DEPTH_01 (-UnityObjectToViewPos(v.vertex.xyz).z * _ProjectionParams.w)

// A surface shader's way to the world from its normal's space, which is tangent space if it sets one.
#define INTERNAL_DATA float3 internalSurfaceTtoW0; float3 internalSurfaceTtoW1; float3 internalSurfaceTtoW2;
#ifdef SHADECAST_TANGENT_SPACE
#define WorldNormalVector(data, n) \
  mul(float3x3(data.internalSurfaceTtoW0, data.internalSurfaceTtoW1, data.internalSurfaceTtoW2), (float3)(n))
#define WorldReflectionVector(data, n) reflect(data.worldRefl, WorldNormalVector(data, n))
#else
#define WorldNormalVector(data, n) ((float3)(n))
#define WorldReflectionVector(data, n) data.worldRefl
#endif

float4 ComputeScreenPos(float4 clip_position) {
  return float4((clip_position.xy + clip_position.w) / 2, clip_position.zw);
}
#define ComputeGrabScreenPos ComputeScreenPos
#define ComputeNonStereoScreenPos ComputeScreenPos
#define UnityStereoTransformScreenSpaceTex(uv) (uv)
float Linear01Depth(float z) { return 1 / (_ZBufferParams.x * z + _ZBufferParams.y); }
float LinearEyeDepth(float z) { return 1 / (_ZBufferParams.z * z + _ZBufferParams.w); }

#define UNITY_TRANSFER_DEPTH(depth)
#define UNITY_OUTPUT_DEPTH(depth) return 0
#define DECODE_EYEDEPTH(z) LinearEyeDepth(z)
#define UnityStereoScreenSpaceUVAdjust(uv, tiling) ((uv).xy * (tiling).xy + (tiling).zw)
float2 MultiplyUV(float4x4 transform, float2 uv) { return mul(transform, float4(uv, 0, 0)).xy; }

// A number in [0, 1) as digits of base 255.
float4 EncodeFloatRGBA(float number) {
  float4 digits = frac(number * float4(1, 255, 65025, 16581375));
  return digits - digits.yzww / 255;
}
float DecodeFloatRGBA(float4 digits) { return dot(digits, 1 / float4(1, 255, 65025, 16581375)); }
float2 EncodeFloatRG(float number) {
  float2 digits = frac(number * float2(1, 255));
  return float2(digits.x - digits.y / 255, digits.y);
}
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255; }

// A normal in view space by stereographic projection, over a disc of radius 1.7777.
float2 EncodeViewNormalStereo(float3 normal) { return 0.5 + normal.xy / (normal.z + 1) / (2 * 1.7777); }
float3 DecodeViewNormalStereo(float4 texel) {
  float2 on_plane = (2 * texel.xy - 1) * 1.7777;
  float height = 2 / (1 + dot(on_plane, on_plane));
  return float3(height * on_plane, height - 1);
}
float4 EncodeDepthNormal(float depth, float3 normal) {
  return float4(EncodeViewNormalStereo(normal), EncodeFloatRG(depth));
}
void DecodeDepthNormal(float4 texel, out float depth, out float3 normal) {
  depth = DecodeFloatRG(texel.zw);
  normal = DecodeViewNormalStereo(texel);
}

// To the nearest corner of a pixel.
float4 UnityPixelSnap(float4 position) {
  float2 half_size = _ScreenParams.xy / 2;
  return float4(round(position.xy / position.w * half_size) / half_size * position.w, position.zw);
}

float3 UnpackNormalWithScale(float4 texel, float scale) {
  float2 across = (2 * texel.xy - 1) * scale;
  return float3(across, sqrt(saturate(1 - dot(across, across))));
}
float3 UnpackNormal(float4 texel) { return UnpackNormalWithScale(texel, 1); }
#define UnpackNormalDXT5nm UnpackNormal
#define UnpackNormalmapRGorAG UnpackNormal

float2 ParallaxOffset(float height, float scale, float3 to_eye) {
  float3 way = normalize(to_eye);
  return (height - 0.5) * scale * way.xy / (way.z + 0.42);
}

float Luminance(float3 color) { return dot(color, unity_ColorSpaceLuminance.rgb); }
float3 DecodeHDR(float4 texel, float4 how) { return texel.rgb; }
float3 GammaToLinearSpace(float3 c) {
  return c <= 0.04045 ? c / 12.92 : pow(max(c + 0.055, 0.0) / 1.055, 2.4);
}
float3 LinearToGammaSpace(float3 c) {
  return c <= 0.0031308 ? max(c, 0.0) * 12.92 : 1.055 * pow(max(c, 0.0), 1 / 2.4) - 0.055;
}
float GammaToLinearSpaceExact(float c) { return GammaToLinearSpace((float3)c).r; }
float LinearToGammaSpaceExact(float c) { return LinearToGammaSpace((float3)c).r; }
float LinearRgbToLuminance(float3 color) { return dot(color, float3(0.2126, 0.7152, 0.0722)); }
bool IsGammaSpace() { return unity_ColorSpaceGrey.r == 0.5; }

// Ambient light: one colour, or the environment's irradiance.
float3 ShadeSH9(float4 normal) {
  if (shadecast_panorama_levels > 0) return shadecast_around(normal.xyz, 1);
  return unity_AmbientSky.rgb;
}

float3 SHEvalLinearL0L1(float4 normal) { return ShadeSH9(normal); }
float3 SHEvalLinearL2(float4 normal) { return 0; }
float3 ShadeSH12Order(float4 normal) { return ShadeSH9(normal); }
float3 ShadeSH3Order(float4 normal) { return 0; }
float3 DecodeLightmap(float4 texel) { return texel.rgb; }

// Every light is drawn per pixel, so none is left for these.
float3 ShadeVertexLightsFull(float4 position, float3 normal, int count, bool spots) {
  return unity_AmbientSky.rgb;
}
float3 ShadeVertexLights(float4 position, float3 normal) { return unity_AmbientSky.rgb; }
float3 Shade4PointLights(float4 x, float4 y, float4 z, float3 first, float3 second, float3 third,
                         float3 fourth, float4 falloff, float3 position, float3 normal) {
  return 0;
}

// No pass that casts shadows is run, but shared code may hold its functions.
#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER(output) output.pos = UnityObjectToClipPos(v.vertex.xyz);
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET TRANSFER_SHADOW_CASTER
#define V2F_SHADOW_CASTER_NOPOS
#define TRANSFER_SHADOW_CASTER_NOPOS(output, position) position = UnityObjectToClipPos(v.vertex.xyz);
#define SHADOW_CASTER_FRAGMENT(input) return 0;

// There is no fog, instancing or stereo.
#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(output, position)
#define UNITY_APPLY_FOG(coordinate, color)
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fog)
#define UNITY_EXTRACT_FOG(input)
#define UNITY_CALC_FOG_FACTOR(coordinate) float unityFogFactor = 1
#define UNITY_CALC_FOG_FACTOR_RAW(coordinate) float unityFogFactor = 1
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(z) (z)
#define UNITY_APPLY_DITHER_CROSSFADE(position)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(input, output)
#define UNITY_INSTANCE_ID
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_INSTANCING_CBUFFER_START(name)
#define UNITY_INSTANCING_CBUFFER_END
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name

#endif
