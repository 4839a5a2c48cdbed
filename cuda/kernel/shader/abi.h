#pragma once

#include "kernel/light/surroundings.h"

// What a user's compiled shader and the renderers exchange. The marked part also heads the
// generated code, so it is plain C. Matrices are stored row by row, and "world" is Unity's
// left-handed world: the scene's, with X negated.

namespace shadecast {

// BEGIN SHARED
struct ShaderView {
  float world_to_view[16];
  float view_to_world[16];
  float view_to_clip[16];
  float clip_to_view[16];
  float world_to_clip[16];
  float position[4];
  float screen_params[4];
  float projection_params[4];
  float ortho_params[4];
  float z_buffer_params[4];
  float world_to_studio[9];
};

enum ShaderLightType { shader_directional, shader_point, shader_spot };

struct ShaderLight {
  float position[4];  ///< The way to the light with w = 0, or its place with w = 1.
  float color[4];
  float world_to_light[16];
  float is_spot;
  float is_main;
  int type;
};

struct ShaderPart {
  // From the space that the part's vertices are stored in.
  float position_to_object[12];
  float normal_to_object[9];
  float handedness;  ///< -1 if that is a mirroring.

  float object_to_world[16];
  float world_to_object[16];
  float transform_params[4];  ///< w is -1 for a mirrored object.
};

/// What a sampler variable stands for.
struct ShaderSampler {
  struct TextureSampler filter;  ///< Its texture is negative for a plain `color`.
  int normal_map;
  float transform[6];
  struct Texel color;
};

enum ShaderQuantity { shader_color, shader_albedo, shader_normal, shader_material };

/// A shader's number for a texture has a SamplerState as its fraction, in so many steps. Step 0
/// leaves the texture its own settings, and any other is 1 + nearest + 2 (wrap_u + 3 wrap_v).
enum ShaderSamplerStates { shader_sampler_states = 32 };

/// All that a shader reads besides its fragment. An array that the scene lacks is null.
struct ShaderJob {
  // As they were before any vertex function moved them.
  const float* positions;
  const float* normals;
  const float* tangents;
  const float* first_uvs;
  const float* second_uvs;
  const float* colors;
  const float* passes;  ///< For each vertex, one bit for each pass that draws its triangles.
  const float* spheres;
  const float* sphere_colors;
  const struct ShaderPart* parts;

  const struct ShaderView* views;
  const struct ShaderLight* lights;  ///< For each view, the main light and then the others.
  int light_count;
  float ambient[4];
  int even_sky;  ///< Or else, without a panorama, the surroundings are the studio.

  const float* values;  ///< Every material's uniforms.
  const struct ShaderSampler* samplers;
  int sampler_count;
  struct TextureArrays textures;
  float footprint;  ///< The side of a sample, in pixels. 0 turns mipmaps off.

  struct PanoramaArrays panorama;
  float panorama_tint[3];
  float world_to_panorama[9];

  int quantity;
  int* runaway;  ///< 0, or one more than the number of a program whose loops did not end.
};

/// One hit to shade.
struct ShaderFragment {
  int program;  ///< Negative when there is nothing to shade.
  unsigned first_value;
  unsigned part;
  int view;
  int back;
  int on_sphere;
  unsigned corners[3];  ///< Vertex numbers, or first the sphere's number.
  /// The hit, and the points one pixel to its right and one above, which give derivatives. On a
  /// triangle each holds the weights of the second and third corner, on a sphere the normal.
  float lanes[3][3];
  float pixel[2];  ///< From the bottom left.
  float depth;
  float ambient_occlusion;  ///< The share of ambient light that is left.
  float traced_ambient[4];  ///< The ambient light itself, if the last is 1.

  /// The result is color + through * (what lies behind). For other quantities, `color` holds a
  /// default, which only a surface shader replaces.
  float color[3];
  float through[3];
};

/// How one light reaches one fragment.
struct ShaderReach {
  float falloff;
  float shadow;
};

/// A launch shades those of the fragments that wait for `program`.
struct ShaderBatch {
  struct ShaderFragment* fragments;
  const struct ShaderReach* reaches;  ///< `light_count` for each fragment.
  unsigned count;
  int program;
};

/// Rounds of all its loops together that a shader may run for one fragment.
enum ShaderLimits { shader_loop_budget = 1000000 };
// END SHARED

}  // namespace shadecast
