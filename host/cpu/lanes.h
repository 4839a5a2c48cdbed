#pragma once

#include <algorithm>
#include <glm/glm.hpp>
#include <type_traits>
#include <utility>

#include "kernel/geometry/camera.h"

// Loops over arrays of each component, which call the scalar formulas. The compiler runs them in
// SIMD lanes. Nothing is fused or reordered, so every processor gets the same bits.

/// Marks a function of such loops. It is compiled whole, for AVX2 and AVX-512 too, and chosen at
/// start-up.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define IN_LANES [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define IN_LANES
#endif

namespace shadecast {

inline constexpr int batch_size = 64;

/// A value for each lane.
template <class T, int size = batch_size>
struct Lanes {
  alignas(std::min(size, 16) * 4) T values[size];

  T get(int i) const { return values[i]; }
  void set(int i, T value) { values[i] = value; }
  void repeat_first() { std::ranges::fill(values, T{values[0]}); }
};

/// A record of nothing but floats is stored as an array for each of them. A loop then loads only
/// those that it uses.
template <class T, int size>
requires std::is_class_v<T>
struct Lanes<T, size> {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) == alignof(float));
  static constexpr std::size_t width = sizeof(T) / sizeof(float);

  Lanes<float, size> fields[width];

  T get(int i) const {
    T value;
    for_each_field([&](std::size_t k) { reinterpret_cast<float*>(&value)[k] = fields[k].get(i); });
    return value;
  }

  void set(int i, const T& value) {
    for_each_field(
        [&](std::size_t k) { fields[k].set(i, reinterpret_cast<const float*>(&value)[k]); });
  }

  void repeat_first() {
    for (Lanes<float, size>& field : fields) field.repeat_first();
  }

 private:
  /// Unrolled from the start, so that the compiler keeps the record in registers.
  template <class Body>
  static void for_each_field(const Body& body) {
    [&]<std::size_t... k>(std::index_sequence<k...>) { (body(k), ...); }
    (std::make_index_sequence<width>());
  }
};

/// Calls `body(i)` for `count` lanes, and for spare ones up to a whole vector, which hold the
/// values of earlier batches.
template <class Body>
void for_each_lane(int count, const Body& body) {
  const int whole = (count + 15) & (2 * batch_size - 16);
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
