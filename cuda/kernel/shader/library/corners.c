// A vertex function's inputs, in object space. Each writes four floats for one corner of the
// triangle, or for one lane on a sphere.

INLINE const float* at_corner(const struct Context* c, const float* array, int size, int corner) {
  const struct ShaderFragment* f = c->fragment;
  return array + (unsigned long long)size * f->corners[f->on_sphere ? 0 : corner];
}

INLINE struct Vector stored_normal(const struct Context* c, int corner) {
  const struct ShaderFragment* f = c->fragment;
  return load(f->on_sphere ? f->lanes[corner] : at_corner(c, c->job->normals, 3, corner));
}

INLINE void corner_position(const struct Context* c, int corner, float* out) {
  struct Vector p;
  if (c->fragment->on_sphere) {
    const float* sphere = at_corner(c, c->job->spheres, 4, corner);
    p = plus(load(sphere), sphere[3], stored_normal(c, corner));
  } else {
    p = load(at_corner(c, c->job->positions, 3, corner));
  }
  const float* m = c->part->position_to_object;
  store(plus(turned(m, 4, p), 1.0f, vector(m[3], m[7], m[11])), 1.0f, out);
}

INLINE struct Vector object_normal(const struct Context* c, int corner) {
  return unit(turned(c->part->normal_to_object, 3, stored_normal(c, corner)));
}

INLINE void corner_normal(const struct Context* c, int corner, float* out) {
  store(object_normal(c, corner), 1.0f, out);
}

INLINE float longitude(struct Vector n) { return 0.5f + atan2f(-n.x, n.z) / (2.0f * PI); }

INLINE float latitude(struct Vector n) {
  return 0.5f + atan2f(n.y, sqrtf(n.x * n.x + n.z * n.z)) / PI;
}

INLINE void corner_uv(const struct Context* c, const float* uvs, int corner, float* out) {
  struct Vector uv = vector(0.0f, 0.0f, 0.0f);
  if (c->fragment->on_sphere) {
    const struct Vector n = object_normal(c, corner);
    uv = vector(longitude(n), latitude(n), 0.0f);
    // The other lanes stay on the hit's side of the seam.
    if (corner > 0) uv.x -= rintf(uv.x - longitude(object_normal(c, 0)));
  } else if (uvs) {
    uv = vector(at_corner(c, uvs, 2, corner)[0], at_corner(c, uvs, 2, corner)[1], 0.0f);
  }
  store(uv, 1.0f, out);
}

INLINE void corner_first_uv(const struct Context* c, int corner, float* out) {
  corner_uv(c, c->job->first_uvs, corner, out);
}

/// As in Unity, the first set stands in for a missing second one.
INLINE void corner_second_uv(const struct Context* c, int corner, float* out) {
  corner_uv(c, c->job->second_uvs ? c->job->second_uvs : c->job->first_uvs, corner, out);
}

INLINE void corner_color(const struct Context* c, int corner, float* out) {
  const float* colors = c->fragment->on_sphere ? c->job->sphere_colors : c->job->colors;
  for (int i = 0; i < 4; ++i) out[i] = colors ? at_corner(c, colors, 4, corner)[i] : 1.0f;
}

/// The direction across `normal` in which u grows while v stays. Returns the handedness.
FUNCTION float tangent_from_uvs(const struct Context* c, struct Vector normal,
                                struct Vector* along) {
  const float* uvs = c->job->first_uvs;
  struct Vector edges[2], steps[2];
  for (int i = 0; i < 2; ++i) {
    edges[i] = plus(load(at_corner(c, c->job->positions, 3, i + 1)), -1.0f,
                    load(at_corner(c, c->job->positions, 3, 0)));
    steps[i] = uvs ? vector(at_corner(c, uvs, 2, i + 1)[0] - at_corner(c, uvs, 2, 0)[0],
                            at_corner(c, uvs, 2, i + 1)[1] - at_corner(c, uvs, 2, 0)[1], 0.0f)
                   : vector(0.0f, 0.0f, 0.0f);
  }
  const float area = steps[0].x * steps[1].y - steps[0].y * steps[1].x;
  if (area == 0.0f) {
    // Any direction across the normal keeps a flat normal map flat.
    *along = cross(fabsf(normal.y) < 0.999f ? vector(0, 1, 0) : vector(0, 0, -1), normal);
    return 1.0f;
  }
  const struct Vector u = plus(scaled(edges[0], steps[1].y / area), -steps[0].y / area, edges[1]);
  const struct Vector v = plus(scaled(edges[1], steps[0].x / area), -steps[1].x / area, edges[0]);
  *along = plus(u, -dot(u, normal), normal);
  return dot(cross(normal, u), v) < 0.0f ? -1.0f : 1.0f;
}

/// The bitangent is w * cross(normal, tangent), so each mirroring turns w over.
INLINE void corner_tangent(const struct Context* c, int corner, float* out) {
  if (c->fragment->on_sphere) {
    const struct Vector n = object_normal(c, corner);
    const int pole = n.x * n.x + n.z * n.z < 1e-30f;
    store(pole ? vector(-1, 0, 0) : unit(vector(-n.z, 0.0f, n.x)), -1.0f, out);
    return;
  }
  const float* given = c->job->tangents ? at_corner(c, c->job->tangents, 4, corner) : 0;
  struct Vector along;
  float handedness;
  if (given && given[3] != 0.0f) {
    along = load(given);
    handedness = given[3];
  } else {
    handedness = tangent_from_uvs(c, stored_normal(c, corner), &along);
  }
  store(unit(turned(c->part->position_to_object, 4, unit(along))),
        handedness * c->part->handedness, out);
}
