#pragma once

#include "kernel/geometry/ray.h"
#include "kernel/geometry/view.h"

// Where `baked` keeps its light: at points on the surfaces, found through a grid. A cell holds one
// for each of the six axis directions that a surface in it faces most nearly.

namespace shadecast {

inline constexpr int max_cell_surfels = 6;

/// The number of the axis direction that a normal is nearest to: +X, -X, +Y, and so on.
inline unsigned facing_of(glm::vec3 normal) {
  const glm::vec3 size = absolute(normal);
  const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
  return 2 * axis + (normal[axis] < 0.0f ? 1 : 0);
}

/// As bits, those along which a normal has more than `least`.
HOST_DEVICE inline unsigned facings_near(glm::vec3 normal, float least) {
  const auto both = [=](float x) { return (x > least ? 1U : 0U) | (-x > least ? 2U : 0U); };
  return both(normal.x) | both(normal.y) << 2 | both(normal.z) << 4;
}

/// The host chooses these from the geometry alone.
struct SurfelSite {
  glm::vec3 position;
  glm::vec3 face_normal;
  Hit hit;
};

/// A slot of the hash table of occupied cells.
struct SurfelCell {
  static constexpr std::uint32_t vacant = 0xffffffff;

  std::uint32_t key = vacant;
  std::uint32_t first : 26 = 0;
  std::uint32_t facings : 6 = 0;  ///< A bit for each of its surfels, which are in this order.

  HOST_DEVICE int count() const { return bit_count(facings & 15U) + bit_count(facings >> 4); }

  /// Calls `visit(number)` for its surfels that have one of those facings.
  template <class Visit>
  HOST_DEVICE void for_each(unsigned wanted, Visit visit) const {
    for (unsigned rest = facings & wanted; rest != 0; rest &= rest - 1) {
      const unsigned before = facings & (rest ^ (rest - 1)) >> 1;
      visit(first + bit_count(before & 15U) + (before >> 4));
    }
  }
};

struct SurfelGrid {
  static constexpr int max_cells = 1000;  ///< Along a side, so that a key has ten bits an axis.

  glm::vec3 origin{0.0f};  ///< Two cells below the scene.
  float spacing = 1.0f;

  HOST_DEVICE glm::vec3 in_cells(glm::vec3 position) const {
    return glm::clamp((position - origin) * (1.0f / spacing), 1.0f, 1022.0f);
  }
  HOST_DEVICE static std::uint32_t key_of(glm::ivec3 cell) {
    return cell.x | cell.y << 10 | cell.z << 20;
  }
  /// Where the search for a key starts, in a table whose size is a power of two. Neighbours along x
  /// share a cache line.
  HOST_DEVICE static std::uint32_t first_slot(std::uint32_t key, std::uint32_t size) {
    return (((key >> 2) * 0x9e3779b1U >> 8 << 2) + (key & 3U)) & (size - 1);
  }
};

/// The lamps whose shadows a surfel keeps. Any further ones take rays for each pixel.
inline constexpr int baked_lamps = 6;

inline constexpr int filter_rounds = 3;
/// The first rounds also fill in where few paths find any light, as in a room with one window. They
/// pool a faint sky, and take in the surfels whose own paths all ended in the dark.
inline constexpr int filling_rounds = 2;
/// A surfel is solved in one step, and then takes one for each round of the filter.
inline constexpr int bake_steps = 1 + filter_rounds;

/// The light at a point, as fractions of what it would get in the open. Those vary slowly even
/// where the normal does not.
struct BakedLight {
  glm::vec3 sky{0.0f};
  glm::vec3 bounced{0.0f};    ///< Not a fraction: the irradiance over pi from other surfaces.
  glm::vec4 occlusion{0.0f};  ///< Linear in the direction, as `occlusion_along` reads it.
  /// The fraction of `bounced` that comes straight from emitters, after its mean direction times
  /// that.
  glm::vec4 glow{0.0f};
  float lamps[baked_lamps] = {};
  glm::vec3 irradiance{0.0f};  ///< Over pi, from everything. Glossy rays end in this.
  float ledge = 0.0f;  ///< Of a blend: the weight of the surfels on a ledge above the point.

  /// The fraction of a lobe's rays that meet a surface, from their mean direction.
  HOST_DEVICE float occlusion_along(glm::vec3 mean) const {
    return saturated(occlusion.w + glm::dot(glm::vec3(occlusion), mean));
  }

  /// The same for a cosine lobe. The floor keeps a ratio to it finite where the only light is from
  /// an emitter that all paths miss.
  HOST_DEVICE float occluded_fraction(glm::vec3 normal) const {
    return 0.02f + occlusion_along(2.0f / 3.0f * normal);
  }
};

/// What decides a surfel's weight in a blend.
struct SurfelPlace {
  glm::vec3 position;
  float clearance;  ///< How far it is from other surfaces. 0 if it lies in one.
  glm::vec3 normal;
  float brightest;  ///< Of the terms of its light.

  HOST_DEVICE bool is_dark() const { return brightest == 0.0f; }
};

struct Surfel : SurfelPlace {
  BakedLight light;
  /// The mean radiance of the surfaces around, and the variance of its brightness. Each round of
  /// the filter has its own, since a neighbour may be some rounds behind.
  glm::vec4 around[filter_rounds];
  /// The fraction of its sky that they fill, pooled with its nearest neighbours'.
  float surrounded;
  glm::vec3 sky[filling_rounds];  ///< `light.sky` before each of those rounds.
  std::uint16_t paths;            ///< That have gathered its bounced light.
  bool found_light;               ///< Whether any of its own rays did.
  bool is_hidden;  ///< It found none, and lies close under another surface. So it stays dark.

  /// Whether that round of the filter would read no light from it.
  HOST_DEVICE bool is_dark_before(int round) const {
    return !found_light && largest(glm::vec3(around[round])) == 0.0f &&
           (round >= filling_rounds || largest(sky[round]) == 0.0f);
  }
};

struct SurfelsView : SurfelGrid {
  View<const SurfelCell> cells;
  View<const SurfelSite> sites;
  View<const Surfel> surfels;

  HOST_DEVICE SurfelCell find(glm::ivec3 cell) const {
    const std::uint32_t key = key_of(cell), size = cells.size();
    for (std::uint32_t slot = first_slot(key, size);; slot = (slot + 1) & (size - 1)) {
      const SurfelCell found = cells[slot];
      if (found.key == key || found.key == SurfelCell::vacant) return found;
    }
  }
};

}  // namespace shadecast
