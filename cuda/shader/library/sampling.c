// Textures and surroundings, filtered as in material/texture.h and light/environment.h, which need
// glm. Tests hold the two to the same pictures.

enum Wrap { wrap_repeat, wrap_clamp, wrap_mirror };

INLINE int wrapped(int i, int size, int wrap) {
  if (i >= 0 && i < size) return i;
  if (wrap == wrap_clamp) return i < 0 ? 0 : size - 1;
  const int period = wrap == wrap_mirror ? 2 * size : size;
  i %= period;
  if (i < 0) i += period;
  return i < size ? i : period - 1 - i;
}

/// Brings any coordinate, NaN too, into 0..2 without changing what it samples.
INLINE float reduced(float u, int wrap) {
  if (u >= 0.0f && u <= 1.0f) return u;
  return wrap == wrap_clamp ? saturated(u) : 2.0f * saturated(0.5f * u - floorf(0.5f * u));
}

/// The four texels of a bilinear lookup, and their weights.
struct Taps {
  unsigned long long texels[4];
  float weights[4];
};

INLINE struct Taps taps_at(struct ShaderLevel level, float u, float v, int wrap_u, int wrap_v,
                           int nearest) {
  const float x = reduced(u, wrap_u) * level.width - 0.5f;
  const float y = reduced(1.0f - v, wrap_v) * level.height - 0.5f;
  const int left = (int)(x + 1.0f) - 1, top = (int)(y + 1.0f) - 1;
  const float right = nearest ? x - left >= 0.5f : x - left;
  const float below = nearest ? y - top >= 0.5f : y - top;
  const int columns[2] = {wrapped(left, level.width, wrap_u),
                          wrapped(left + 1, level.width, wrap_u)};
  const int rows[2] = {wrapped(top, level.height, wrap_v), wrapped(top + 1, level.height, wrap_v)};
  struct Taps taps;
  for (int i = 0; i < 4; ++i) {
    taps.texels[i] =
        level.first_texel + (unsigned long long)rows[i / 2] * level.width + columns[i % 2];
    taps.weights[i] = (i % 2 ? right : 1.0f - right) * (i / 2 ? below : 1.0f - below);
  }
  return taps;
}

/// A shader can put any number in a sampler variable.
INLINE const struct ShaderSampler* sampler_of(const struct ShaderJob* job, float id) {
  return job->samplers + clamp_index(to_signed(id), job->sampler_count);
}

/// The mipmap level for a step of (du, dv) to the right and one upwards. It may be negative.
FUNCTION float level_for(const struct ShaderJob* job, float id, float du_right, float dv_right,
                         float du_up, float dv_up) {
  const struct ShaderSampler* sampler = sampler_of(job, id);
  if (sampler->texture < 0 || job->footprint == 0.0f) return 0.0f;
  const struct ShaderLevel base = job->levels[job->textures[sampler->texture].first_level];
  const float* m = sampler->transform;
  const struct Vector right = vector((m[0] * du_right + m[1] * dv_right) * base.width,
                                     (m[3] * du_right + m[4] * dv_right) * base.height, 0.0f);
  const struct Vector up = vector((m[0] * du_up + m[1] * dv_up) * base.width,
                                  (m[3] * du_up + m[4] * dv_up) * base.height, 0.0f);
  return 0.5f * log2f(greater(dot(right, right), dot(up, up)) * job->footprint * job->footprint);
}

struct Sample {
  float rgba[4];
};

INLINE void keep(struct Sample sample, float* out) {
  for (int i = 0; i < 4; ++i) out[i] = sample.rgba[i];
}

FUNCTION struct Sample sample_texture(const struct ShaderJob* job, float id, float u, float v,
                                      float level) {
  const struct ShaderSampler* sampler = sampler_of(job, id);
  struct Sample sum;
  for (int i = 0; i < 4; ++i) sum.rgba[i] = sampler->texture < 0 ? sampler->color[i] : 0.0f;
  if (sampler->texture < 0) return sum;
  const struct ShaderTexture texture = job->textures[sampler->texture];
  const float* m = sampler->transform;
  level = lesser(greater(level, 0.0f), texture.level_count - 1.0f);
  for (int index = (int)level; index < level + 1.0f && index < texture.level_count; ++index) {
    const struct Taps taps = taps_at(job->levels[texture.first_level + index],
                                     m[0] * u + m[1] * v + m[2], m[3] * u + m[4] * v + m[5],
                                     sampler->wrap_u, sampler->wrap_v, sampler->nearest && !index);
    for (int tap = 0; tap < 4; ++tap) {
      const unsigned char* texel = job->texels + 4 * taps.texels[tap];
      const float weight = taps.weights[tap] * (1.0f - fabsf(level - index));
      for (int i = 0; i < 4; ++i) {
        sum.rgba[i] += weight * (texture.srgb && i < 3 ? job->srgb_table[texel[i]]
                                                       : texel[i] * (1.0f / 255.0f));
      }
    }
  }
  // Shaders that unpack Unity's compressed normal maps by hand look for x in alpha.
  if (sampler->normal_map) sum.rgba[3] = sum.rgba[0];
  return sum;
}

INLINE float softbox(struct Vector direction, struct Vector axis, float variance) {
  const float sharpness = 1.0f / variance;
  return 2.0f * sharpness / (1.0f - expf(-2.0f * sharpness)) *
         expf(sharpness * (dot(direction, axis) - 1.0f));
}

INLINE float studio(struct Vector direction, float roughness) {
  const float alpha_squared = roughness * roughness * roughness * roughness;
  const float blur = 2.0f * alpha_squared / (1.0f + 3.25f * alpha_squared);
  const float horizon = 0.15f + 2.0f * sqrtf(blur);
  return 0.35f + 0.4f * smooth_step(-horizon, horizon, direction.y) +
         0.22f * softbox(direction, vector(-0.48f, 0.6f, 0.64f), 0.07f + blur) +
         0.13f * softbox(direction, vector(0.8f, 0.0f, 0.6f), 0.1f + blur) +
         0.10f * softbox(direction, vector(0.36f, 0.48f, -0.8f), 0.06f + blur);
}

/// The scene's panorama, or else the studio, blurred for a roughness.
FUNCTION struct Sample sample_surroundings(const struct ShaderJob* job,
                                           const struct ShaderView* view, float x, float y, float z,
                                           float roughness) {
  struct Sample sum = {{0.0f, 0.0f, 0.0f, 1.0f}};
  const int count = job->panorama_level_count;
  const struct Vector direction =
      turned(count ? job->world_to_panorama : view->world_to_studio, 3, unit(vector(x, y, z)));
  if (count == 0) {
    store(scaled(load(job->ambient), studio(direction, saturated(roughness))), 1.0f, sum.rgba);
    return sum;
  }
  const float level = saturated(roughness) * (count - 1);
  for (int index = (int)level; index < level + 1.0f && index < count; ++index) {
    const struct Taps taps = taps_at(job->panorama_levels[index], 0.5f + longitude(direction),
                                     latitude(direction), wrap_repeat, wrap_clamp, 0);
    for (int tap = 0; tap < 4; ++tap) {
      const float weight = taps.weights[tap] * (1.0f - fabsf(level - index));
      for (int i = 0; i < 3; ++i) {
        sum.rgba[i] +=
            weight * job->panorama_tint[i] * job->panorama_texels[3 * taps.texels[tap] + i];
      }
    }
  }
  return sum;
}
