#pragma once

#include <cstring>

#include "kernel/material/objects_view.h"

// The visibility buffer. The rasteriser stores one 64-bit key for each sample by an atomic maximum,
// so the order of drawing does not matter. A key of 0 is no hit.
//
//   63       it is not a back face that gives way to what lies behind it
//   62..32   inverse depth: the bits of the float 1 / depth
//   31       in doubt: two depths were nearly equal
//   30       front face
//   29..0    the complement of the primitive's number
//
// A sample keeps its greatest opaque key, and its greatest see-through ones. Where those do not
// settle what it sees, it is in doubt, and its ray goes through the tree instead.

namespace shadecast {

using VisibilityKey = std::uint64_t;

inline constexpr std::uint32_t max_rasterised_primitives = (1U << 30) - 1;
inline constexpr int buffered_layers = 7;

/// Depths within 256 units in the last place are too close to call. That is 16 times the width of
/// `coincidence`, since a long, thin triangle's depth has a few times that error on the screen.
/// Equal depths are those of twin faces, which the rest of the key orders.
template <class Bits>
HOST_DEVICE auto too_close(Bits a, Bits b) {
  return a != b && a - b + 256U <= 512U;
}

HOST_DEVICE inline std::uint32_t inverse_depth_of(VisibilityKey key) {
  return key >> 32 & 0x7fffffffU;
}
HOST_DEVICE inline std::uint32_t primitive_of(VisibilityKey key) {
  return ~key & max_rasterised_primitives;
}

/// One side of a primitive, as it is written down.
class PrimitiveKey {
 public:
  HOST_DEVICE PrimitiveKey(const Material& material, std::uint32_t primitive, bool back)
      : rank_(std::uint32_t{!back} << 30 | (max_rasterised_primitives - primitive)),
        firm_(std::uint32_t{!(back & material.single_sided & is_opaque(material))} << 31),
        opaque_(is_opaque(material)) {}

  HOST_DEVICE bool opaque() const { return opaque_; }

  HOST_DEVICE VisibilityKey key(float inverse_depth) const {
    std::uint32_t bits;
    memcpy(&bits, &inverse_depth, sizeof bits);
    return VisibilityKey{bits | firm_} << 32 | rank_;
  }

 private:
  std::uint32_t rank_;
  std::uint32_t firm_;
  bool opaque_;
};

/// One pixel's keys: a plane of opaque ones, and if `layered` a plane for each further layer.
struct PixelKeys {
  static constexpr int in_doubt = -1;

  const VisibilityKey* keys = nullptr;  ///< Null if nothing was written down.
  std::uint32_t plane = 0;
  bool layered = false;

  HOST_DEVICE VisibilityKey opaque(int sample) const { return keys[sample]; }
  HOST_DEVICE VisibilityKey layer(int sample, int number) const {
    return keys[std::size_t{plane} * (number + 1) + sample];
  }

  HOST_DEVICE bool sees_nothing(int samples) const {
    if (keys == nullptr) return false;
    VisibilityKey any = 0;
    for (int i = 0; i < samples; ++i) any |= layered ? opaque(i) | layer(i, 0) : opaque(i);
    return any == 0;
  }

  /// Whether all samples end on the same side of one primitive, with nothing before it.
  HOST_DEVICE bool sees_one_face(int samples) const {
    VisibilityKey others = 0;
    for (int i = 0; i < samples; ++i) {
      others |= static_cast<std::uint32_t>(opaque(i) ^ opaque(0)) | (layered ? layer(i, 0) : 0);
    }
    return others == 0 && knows_opaque(0);
  }

  HOST_DEVICE bool knows_opaque(int sample) const {
    return keys != nullptr && (opaque(sample) >> 31 & 1) == 0;
  }

  /// How many layers lie before the opaque hit, or `in_doubt`.
  HOST_DEVICE int layer_count(int sample) const {
    if (!knows_opaque(sample)) return in_doubt;
    if (!layered) return 0;
    const std::uint32_t solid = inverse_depth_of(opaque(sample));
    std::uint32_t before = 0;
    for (int number = 0; number < buffered_layers; ++number) {
      const std::uint32_t own = inverse_depth_of(layer(sample, number));
      if (own == 0) return number;
      if (own == solid || too_close(own, solid) || too_close(own, before)) break;
      if (own < solid) return number;
      before = own;
    }
    return in_doubt;
  }
};

/// Sets the primitive, part and side of a key, and says whether it has any. `locate` finds the
/// rest.
HOST_DEVICE inline bool read_hit(const GeometryView& geometry, VisibilityKey key, Hit& hit) {
  hit.distance = 0.0f;
  hit.primitive = key == 0 ? Hit::none : primitive_of(key);
  hit.back = (key >> 30 & 1) == 0;
  if (key != 0) hit.part = geometry.flat_part(hit.primitive);
  return key != 0;
}

/// The keys of a rectangle of pixels.
struct VisibilityBuffer {
  VisibilityKey* keys = nullptr;
  glm::ivec2 first{0};
  glm::ivec2 last{0};
  int samples = 1;
  bool layered = false;

  HOST_DEVICE std::uint32_t plane() const { return slot(first.x, last.y); }
  HOST_DEVICE std::size_t key_count() const {
    return std::size_t{plane()} * (layered ? 1 + buffered_layers : 1);
  }
  HOST_DEVICE std::uint32_t slot(int x, int y) const {
    return ((y - first.y) * (last.x - first.x) + x - first.x) * samples;
  }

  HOST_DEVICE PixelKeys at(int x, int y) const {
    if (keys == nullptr) return {};
    return {keys + slot(x, y), plane(), layered};
  }

  /// `fetch_max(key, value)` raises a key and returns what it was. If that is atomic, threads
  /// may add at once, and no order changes the result. A `key` of 0 adds nothing.
  template <class FetchMax>
  HOST_DEVICE void add_opaque(std::uint32_t place, VisibilityKey key, FetchMax fetch_max) const {
    const VisibilityKey old = fetch_max(keys[place], key);
    if (too_close<std::uint32_t>(old >> 32, key >> 32)) {
      fetch_max(keys[place], (old > key ? old : key) | 0xffffffffU);
    }
  }

  /// Each plane passes the lesser key on (Liu et al. 2010, "FreePipe").
  template <class FetchMax>
  HOST_DEVICE void add_layer(std::uint32_t place, VisibilityKey key, FetchMax fetch_max) const {
    VisibilityKey* kept = keys + place;
    for (int number = 0; number < buffered_layers && key != 0; ++number) {
      kept += plane();
      const VisibilityKey old = fetch_max(*kept, key);
      if (old < key) key = old;
    }
  }
};

}  // namespace shadecast
