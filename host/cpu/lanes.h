#pragma once

#include <algorithm>
#include <glm/glm.hpp>
#include <type_traits>

#include "kernel/geometry/camera.h"

// Loops over arrays of each component, which call the scalar formulas. The compiler runs them in
// SIMD lanes. Nothing is fused or reordered, so every processor gets the same bits.

/// Marks a function of such loops. It is compiled whole, for AVX2 too, and chosen at start-up.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define IN_LANES [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define IN_LANES
#endif

namespace shadecast {

inline constexpr int batch_size = 64;

template <class T>
struct Lanes {
  alignas(32) T values[batch_size] = {};

  T get(int i) const { return values[i]; }
  void set(int i, T value) { values[i] = value; }
  void repeat_first() { std::ranges::fill(values, T{values[0]}); }
};

template <>
struct Lanes<glm::vec2> {
  Lanes<float> x, y;

  glm::vec2 get(int i) const { return {x.get(i), y.get(i)}; }
  void set(int i, glm::vec2 v) { x.set(i, v.x), y.set(i, v.y); }
};

template <>
struct Lanes<glm::vec3> {
  Lanes<float> x, y, z;

  glm::vec3 get(int i) const { return {x.get(i), y.get(i), z.get(i)}; }
  void set(int i, glm::vec3 v) { x.set(i, v.x), y.set(i, v.y), z.set(i, v.z); }
  void repeat_first() { x.repeat_first(), y.repeat_first(), z.repeat_first(); }
};

/// Calls `body(i)` for `count` lanes, and for spare ones up to a whole vector, which hold the
/// values of earlier batches.
template <class Body>
void for_each_lane(int count, const Body& body) {
  const int whole = (count + 7) & (2 * batch_size - 8);
#pragma omp simd
  for (int i = 0; i < whole; ++i) body(i);
}

/// Calls `body` with the flag as a constant. A loop that tests a variable does not run in lanes.
template <class Body>
void with_constant(bool flag, const Body& body) {
  flag ? body(std::true_type{}) : body(std::false_type{});
}

/// Calls `body` with a copy of the camera whose kind the compiler knows.
template <class Body>
void with_camera(const Camera& camera, const Body& body) {
  with_constant(camera.orthographic, [&](auto orthographic) {
    Camera own = camera;
    own.orthographic = orthographic;
    body(own);
  });
}

/// Calls `body(camera, i)`.
template <class Body>
void for_each_ray(const Camera& camera, int count, const Body& body) {
  with_camera(camera,
              [&](const Camera& own) { for_each_lane(count, [&](int i) { body(own, i); }); });
}

}  // namespace shadecast
