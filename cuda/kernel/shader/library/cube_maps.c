// A cube map is one image. As in Unity's importer, its proportions tell how it is laid out.

/// One face of the cube, and a place on it from (-1, -1) at the top left to (1, 1).
struct CubePlace {
  int face;  ///< +X, -X, +Y, -Y, +Z, -Z.
  float right, down;
};

/// As in Direct3D and OpenGL.
INLINE struct CubePlace cube_place(struct Vector d) {
  const float x = fabsf(d.x), y = fabsf(d.y), z = fabsf(d.z);
  const struct CubePlace on_x = {d.x < 0.0f ? 1 : 0, -d.z / d.x, -d.y / x};
  const struct CubePlace on_y = {d.y < 0.0f ? 3 : 2, d.x / y, d.z / d.y};
  const struct CubePlace on_z = {d.z < 0.0f ? 5 : 4, d.x / d.z, -d.y / z};
  return x >= y && x >= z ? on_x : y >= z ? on_y : on_z;
}

/// From the faces of a cross or a strip, which has so many `columns` and `rows` of them.
INLINE struct Vector on_faces(struct Vector d, int columns, int rows, float texels) {
  struct CubePlace at = cube_place(d);
  int column = columns == 6 ? at.face : 0, row = rows == 6 ? at.face : 0;
  if (columns * rows == 12) {
    // Each hexadecimal digit, from the right, is one face's.
    column = (columns == 4 ? 0x311102 : 0x111102) >> 4 * at.face & 15;
    row = (columns == 4 ? 0x112011 : 0x312011) >> 4 * at.face & 15;
    if (row == 3) at.right = -at.right, at.down = -at.down;
  }
  // The filter must not reach what lies beside the face.
  const float reach = max_number(1.0f - 1.0f / texels, 0.0f);
  const float right = min_number(max_number(at.right, -reach), reach);
  const float down = min_number(max_number(at.down, -reach), reach);
  return vector((column + 0.5f + 0.5f * right) / columns, 1.0f - (row + 0.5f + 0.5f * down) / rows,
                0.0f);
}

FUNCTION struct Texel sample_cube(const struct ShaderJob* job, float id, float x, float y, float z,
                                  float level) {
  const struct ShaderSampler* sampler = sampler_of(job, id);
  if (sampler->filter.texture < 0) return sampler->color;
  const struct TextureLevel image =
      job->textures.levels[job->textures.textures[sampler->filter.texture].first_level];
  const int width = image.width, height = image.height;
  const int columns = width == 6 * height       ? 6
                      : 6 * width == height     ? 1
                      : 3 * width == 4 * height ? 4
                      : 4 * width == 3 * height ? 3
                                                : 0;
  const struct Vector d = unit(vector(x, y, z));
  struct Vector uv;
  if (columns > 0) {
    const int side = width / columns;
    level = min_number(max_number(level, 0.0f), log2f((float)side));
    uv = on_faces(d, columns, height / side, side / exp2f(ceilf(level)));
  } else if (width == height) {
    // A mirrored ball, with +Z in its middle, as in OpenGL's sphere maps.
    const float scale = 0.5f / max_number(sqrtf(2.0f + 2.0f * d.z), 1e-6f);
    uv = vector(0.5f + scale * d.x, 0.5f + scale * d.y, 0.0f);
  } else {
    // A panorama, laid out like the scene's environment.
    uv = vector(1.0f + atan2f(d.x, d.z) / (2.0f * PI), latitude(d), 0.0f);
  }
  return sample_texture(job, id, uv.x, uv.y, level);
}
