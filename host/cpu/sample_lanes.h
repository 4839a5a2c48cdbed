#pragma once

#include <bit>
#include <cstring>

#include "cpu/view_bins.h"

// `VisibilityBuffer::add_opaque` and `add_layer` for eight samples of a row at once.

namespace shadecast {

inline constexpr int sample_lanes = 8;
using Floats = float __attribute__((vector_size(4 * sample_lanes)));
using Ints = std::int32_t __attribute__((vector_size(4 * sample_lanes)));
using Words = VisibilityKey __attribute__((vector_size(4 * sample_lanes)));  // Of half the samples.

template <class Vector, class T>
Vector load(const T* values) {
  Vector lanes;
  std::memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

template <class Vector>
VisibilityKey or_of_words(Vector lanes) {
  const auto keys = reinterpret_cast<Words>(lanes);
  const Words halves = keys | __builtin_shufflevector(keys, keys, 2, 3, 0, 1);
  return halves[0] | halves[1];
}

template <class Vector>
bool any_set(Vector lanes) {
  return or_of_words(lanes) != 0;
}

inline Ints first_lanes(int count) { return Ints{0, 1, 2, 3, 4, 5, 6, 7} < count; }

/// A bit for each lane of a mask.
inline unsigned bits_of(Ints mask) {
  const VisibilityKey pair = or_of_words(mask & Ints{1, 2, 4, 8, 16, 32, 64, 128});
  return pair | pair >> 32;
}

/// Raises four keys, and returns the lesser of each pair.
inline Words raise_words(VisibilityKey* kept, Words keys) {
  const Words old = load<Words>(kept), greatest = old > keys ? old : keys;
  std::memcpy(kept, &greatest, sizeof greatest);
  return old ^ keys ^ greatest;
}

/// `covered` is a mask. No branch depends on it, since that would be taken at random.
inline void add_samples(const VisibilityBuffer& visibility, std::uint32_t place,
                        const PrimitiveKey& entry, Floats inverse_depth, Ints covered) {
  static_assert(std::endian::native == std::endian::little);
  const VisibilityKey rest = entry.key(0.0f);
  const Ints low = covered & static_cast<std::int32_t>(rest);
  const Ints high =
      covered & (reinterpret_cast<Ints>(inverse_depth) | static_cast<std::int32_t>(rest >> 32));
  auto left = reinterpret_cast<Words>(__builtin_shufflevector(low, high, 0, 8, 1, 9, 2, 10, 3, 11));
  auto right =
      reinterpret_cast<Words>(__builtin_shufflevector(low, high, 4, 12, 5, 13, 6, 14, 7, 15));
  VisibilityKey* kept = visibility.keys + place;
  if (!entry.opaque()) {
    for (int number = 0; number < buffered_layers && any_set(left | right); ++number) {
      kept += visibility.plane();
      left = raise_words(kept, left);
      right = raise_words(kept + 4, right);
    }
    return;
  }
  using Bits = std::uint32_t __attribute__((vector_size(4 * sample_lanes)));
  const Ints old =
      __builtin_shufflevector(load<Ints>(kept), load<Ints>(kept + 4), 1, 3, 5, 7, 9, 11, 13, 15);
  if (any_set(too_close(reinterpret_cast<Bits>(old), reinterpret_cast<Bits>(high)))) [[unlikely]] {
    for (int i = 0; i < 4; ++i) {
      visibility.add_opaque(place + i, left[i], PlainFetchMax{});
      visibility.add_opaque(place + 4 + i, right[i], PlainFetchMax{});
    }
    return;
  }
  raise_words(kept, left);
  raise_words(kept + 4, right);
}

}  // namespace shadecast
