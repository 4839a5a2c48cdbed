// What generated code calls for textures and surroundings. The filtering itself is shared with the
// built-in models, in material/texture_filter.h and light/surroundings.h.

/// A shader can put any number in a sampler variable.
INLINE const struct ShaderSampler* sampler_of(const struct ShaderJob* job, float id) {
  return job->samplers + clamp_index(to_signed(id), job->sampler_count);
}

/// The mipmap level for a step of (du, dv) to the right and one upwards. It may be negative.
FUNCTION float level_for(const struct ShaderJob* job, float id, float du_right, float dv_right,
                         float du_up, float dv_up) {
  const struct ShaderSampler* sampler = sampler_of(job, id);
  if (sampler->filter.texture < 0 || job->footprint == 0.0f) return 0.0f;
  const float* m = sampler->transform;
  return 0.5f * log2f(job->footprint * job->footprint *
                      footprint_squared(&job->textures, sampler->filter.texture,
                                        m[0] * du_right + m[1] * dv_right,
                                        m[3] * du_right + m[4] * dv_right,
                                        m[0] * du_up + m[1] * dv_up, m[3] * du_up + m[4] * dv_up));
}

INLINE void keep(struct Texel texel, float* out) {
  store(vector(texel.r, texel.g, texel.b), texel.a, out);
}

/// The width and the height. A plain colour is one texel.
FUNCTION struct Texel texture_size(const struct ShaderJob* job, float id) {
  struct Texel size = {1.0f, 1.0f, 0.0f, 0.0f};
  const int texture = sampler_of(job, id)->filter.texture;
  if (texture < 0) return size;
  const struct TextureLevel image = job->textures.levels[job->textures.textures[texture].first_level];
  size.r = (float)image.width, size.g = (float)image.height;
  return size;
}

FUNCTION struct Texel sample_texture(const struct ShaderJob* job, float id, float u, float v,
                                     float level) {
  const struct ShaderSampler* sampler = sampler_of(job, id);
  if (sampler->filter.texture < 0) return sampler->color;
  const float* m = sampler->transform;
  struct TextureSampler filter = sampler->filter;
  const int state = to_signed((id - floorf(id)) * shader_sampler_states) - 1;
  if (state >= 0) {
    filter.nearest = state % 2;
    filter.wrap_u = state / 2 % 3;
    filter.wrap_v = state / 6 % 3;
  }
  struct Texel texel = trilinear(&job->textures, filter, max_number(level, 0.0f),
                                 m[0] * u + m[1] * v + m[2], m[3] * u + m[4] * v + m[5]);
  // Shaders that unpack Unity's compressed normal maps by hand look for x in alpha.
  if (sampler->normal_map) texel.a = texel.r;
  return texel;
}

/// The scene's panorama, or else the studio, blurred for a roughness.
FUNCTION struct Texel sample_surroundings(const struct ShaderJob* job, const struct ShaderView* view,
                                          float x, float y, float z, float roughness) {
  const int has_panorama = job->panorama.level_count > 0;
  const struct Vector d = turned(has_panorama ? job->world_to_panorama : view->world_to_studio, 3,
                                 unit(vector(x, y, z)));
  struct Texel light = {1.0f, 1.0f, 1.0f, 1.0f};
  if (has_panorama) light = panorama_at(&job->panorama, d.x, d.y, d.z, roughness);
  const struct Vector tint =
      has_panorama ? load(job->panorama_tint)
                   : scaled(load(job->ambient),
                            job->even_sky ? 1.0f : studio(d.x, d.y, d.z, saturated(roughness)));
  light.r *= tint.x, light.g *= tint.y, light.b *= tint.z;
  return light;
}
