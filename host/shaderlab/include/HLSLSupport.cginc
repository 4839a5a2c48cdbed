// Unity's types and texture functions, in terms of plain HLSL.
#ifndef HLSL_SUPPORT_INCLUDED
#define HLSL_SUPPORT_INCLUDED

#define UNITY_VERSION 201940
#define SHADER_TARGET 50
#define SHADER_API_GLCORE 1
#define SHADER_API_DESKTOP 1
#define UNITY_COMPILER_HLSL 1
#define UNITY_NEAR_CLIP_VALUE (-1.0)

// The translator turns a lookup in the first into a call of the texture sampler, whose number is
// the layer. A lookup in the second is one of a cube map, of the scene's surroundings or of the
// main light's shadow, and a lookup in the third gives a texture's size.
Texture2DArray shadecast_textures;
TextureCubeArray shadecast_surroundings;
Texture1DArray shadecast_sizes;
SamplerState shadecast_sampler;

float4 shadecast_sample_level(float id, float2 uv, float level) {
  return shadecast_textures.SampleLevel(shadecast_sampler, float3(uv, id), level);
}

float4 shadecast_sample_cube(float id, float3 way, float level) {
  return shadecast_surroundings.SampleLevel(shadecast_sampler, float4(way, id), level);
}

float shadecast_shadow_at(float3 position) { return shadecast_sample_cube(1, position, 0).r; }

// The look sets this from the variable's name. It is added to a texture's number: see abi.h.
struct ShadecastSamplerState { float code; };

struct ShadecastTexture2D {
  float id;
  float4 Sample(ShadecastSamplerState state, float2 uv) {
    return shadecast_textures.Sample(shadecast_sampler, float3(uv, id + state.code));
  }
  float4 SampleLevel(ShadecastSamplerState state, float2 uv, float level) {
    return shadecast_sample_level(id + state.code, uv, level);
  }
  float4 SampleBias(ShadecastSamplerState state, float2 uv, float bias) {
    return shadecast_textures.SampleBias(shadecast_sampler, float3(uv, id + state.code), bias);
  }
  float4 SampleGrad(ShadecastSamplerState state, float2 uv, float2 right, float2 up) {
    return shadecast_textures.SampleGrad(shadecast_sampler, float3(uv, id + state.code), right, up);
  }
  void GetDimensions(out float width, out float height) {
    float4 size = shadecast_sizes.SampleLevel(shadecast_sampler, float2(0, id), 0);
    width = size.x;
    height = size.y;
  }
  float4 Load(int3 at) {
    float2 size = shadecast_sizes.SampleLevel(shadecast_sampler, float2(0, id), 0).xy;
    float2 uv = (at.xy + 0.5) / max(floor(size / exp2(at.z)), 1.0);
    return all(uv > 0 && uv < 1) ? shadecast_sample_level(id, uv, at.z) : (float4)0;
  }
  float4 shadecast_subscript(int2 at) { return Load(int3(at, 0)); }
};
struct ShadecastTextureCube {
  float id;
  float4 Sample(ShadecastSamplerState state, float3 way) { return shadecast_sample_cube(id, way, 0); }
  float4 SampleLevel(ShadecastSamplerState state, float3 way, float level) {
    return shadecast_sample_cube(id, way, level);
  }
  float4 SampleBias(ShadecastSamplerState state, float3 way, float bias) {
    return shadecast_sample_cube(id, way, bias);
  }
};
struct ShadecastTexture3D {
  float id;
  float4 Sample(ShadecastSamplerState state, float3 at) { return shadecast_sample_level(id, at.xy, 0); }
};

#define SamplerState ShadecastSamplerState
#define Texture2D ShadecastTexture2D
#define TextureCube ShadecastTextureCube
#define sampler2D ShadecastTexture2D
#define sampler2D_half ShadecastTexture2D
#define sampler2D_float ShadecastTexture2D
#define sampler1D ShadecastTexture2D
#define samplerCUBE ShadecastTextureCube
#define samplerCUBE_half ShadecastTextureCube
#define samplerCUBE_float ShadecastTextureCube
#define sampler3D ShadecastTexture3D
#define sampler3D_half ShadecastTexture3D
#define sampler3D_float ShadecastTexture3D
#define Texture3D ShadecastTexture3D
#define Texture2D_half ShadecastTexture2D
#define Texture2D_float ShadecastTexture2D

float4 tex2D(sampler2D map, float2 uv) {
  return shadecast_textures.Sample(shadecast_sampler, float3(uv, map.id));
}
float4 tex2Dgrad(sampler2D map, float2 uv, float2 right, float2 up) {
  return shadecast_textures.SampleGrad(shadecast_sampler, float3(uv, map.id), right, up);
}
float4 tex2D(sampler2D map, float2 uv, float2 right, float2 up) {
  return tex2Dgrad(map, uv, right, up);
}
float4 tex2Dbias(sampler2D map, float4 at) {
  return shadecast_textures.SampleBias(shadecast_sampler, float3(at.xy, map.id), at.w);
}
float4 tex2Dlod(sampler2D map, float4 at) { return shadecast_sample_level(map.id, at.xy, at.w); }
float4 tex2Dproj(sampler2D map, float4 at) { return tex2D(map, at.xy / at.w); }
float4 tex2Dproj(sampler2D map, float3 at) { return tex2D(map, at.xy / at.z); }
float4 tex1Dlod(sampler2D map, float4 at) { return tex2Dlod(map, float4(at.x, 0.5, 0, at.w)); }
float4 tex1D(sampler2D map, float u) { return tex2D(map, float2(u, 0.5)); }
float4 texCUBE(samplerCUBE map, float3 way) { return shadecast_sample_cube(map.id, way, 0); }
float4 texCUBElod(samplerCUBE map, float4 at) { return shadecast_sample_cube(map.id, at.xyz, at.w); }
float4 texCUBEbias(samplerCUBE map, float4 at) { return texCUBElod(map, at); }
float4 texCUBEproj(samplerCUBE map, float4 at) { return texCUBE(map, at.xyz / at.w); }
float4 texCUBEgrad(samplerCUBE map, float3 way, float3 right, float3 up) { return texCUBE(map, way); }
float4 tex3D(sampler3D map, float3 at) { return shadecast_sample_level(map.id, at.xy, 0); }
float4 tex3Dlod(sampler3D map, float4 at) { return tex3D(map, at.xyz); }

#define UNITY_DECLARE_TEX2D(name) sampler2D name
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) sampler2D name
#define UNITY_DECLARE_TEXCUBE(name) samplerCUBE name
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(name) samplerCUBE name
#define UNITY_DECLARE_TEX2D_HALF(name) sampler2D name
#define UNITY_DECLARE_TEX2D_FLOAT(name) sampler2D name
#define UNITY_DECLARE_TEX3D(name) sampler3D name
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_DECLARE_SHADOWMAP(name) sampler2D name
#define UNITY_ARGS_TEXCUBE(name) samplerCUBE name
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(map, uv) tex2D(map, uv)
#define UNITY_SAMPLE_TEX3D(map, at) tex3D(map, at)
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(map, other, uv, level) UNITY_SAMPLE_TEX2D_LOD(map, uv, level)
#define SAMPLE_DEPTH_TEXTURE_LOD(map, at) (tex2Dlod(map, at).r)
#define UNITY_SAMPLE_TEX2D(map, uv) tex2D(map, uv)
#define UNITY_SAMPLE_TEX2D_LOD(map, uv, level) shadecast_sample_level((map).id, uv, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(map, other, uv) tex2D(map, uv)
#define UNITY_SAMPLE_TEXCUBE(map, way) texCUBE(map, way)
#define UNITY_SAMPLE_TEXCUBE_LOD(map, way, level) texCUBElod(map, float4((way).xyz, level))
#define UNITY_SAMPLE_TEXCUBE_SAMPLER(map, other, way) texCUBE(map, way)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD(map, other, way, level) UNITY_SAMPLE_TEXCUBE_LOD(map, way, level)
#define UNITY_PASS_TEXCUBE(map) map
#define UNITY_PASS_TEXCUBE_SAMPLER(map, other) map
#define SAMPLE_DEPTH_TEXTURE(map, uv) (tex2D(map, uv).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(map, at) (tex2Dproj(map, at).r)
#define UNITY_SAMPLE_DEPTH(value) (value).r
#define UNITY_PROJ_COORD(at) at

// Whatever vector the user chose, as one that fits anywhere.
float4 shadecast_widen(float v) { return v; }
float4 shadecast_widen(float2 v) { return float4(v, 0, 1); }
float4 shadecast_widen(float3 v) { return float4(v, 1); }
float4 shadecast_widen(float4 v) { return v; }

#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_VPOS_TYPE float4
#define UNITY_ATTEN_CHANNEL r
#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_UNROLL
#define UNITY_LOOP
#define UNITY_FASTOPT
#define UNITY_UNROLLX(count)
#define CBUFFER_START(name)
#define CBUFFER_END

#endif
