#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/scene/surfels.h"

// Under `baked`, a pixel's samples on one smooth surface share a look-up, and if they can a
// shading.

namespace shadecast {

/// A small piece of one side of one part. By default it holds no point.
struct Patch {
  std::uint32_t part = Hit::none;
  bool back = false;
  glm::vec3 position{0.0f};
  glm::vec3 normal{0.0f};
  float reach = 0.0f;
  float angle = 0.0f;

  Patch() = default;
  HOST_DEVICE Patch(const Hit& hit, const Surface& surface, float widest_reach, float widest_angle)
      : part(hit.part),
        back(hit.back),
        position(surface.position),
        normal(surface.normal),
        reach(widest_reach),
        angle(widest_angle) {}

  HOST_DEVICE bool holds(const Hit& hit, const Surface& surface) const {
    const glm::vec3 turn = surface.normal - normal;
    return hit.part == part && hit.back == back && glm::dot(turn, turn) < angle * angle &&
           largest(absolute(surface.position - position)) < reach;
  }
};

struct PixelMemo {
  struct LookUp {
    Patch patch;
    BakedLight light;
  } look_up;

  struct Shaded {
    Patch patch;
    glm::vec3 tint{1.0f};
    glm::vec3 color{0.0f};

    HOST_DEVICE bool serves(const Hit& hit, const Surface& surface, glm::vec3 own_tint) const {
      return patch.holds(hit, surface) && largest(own_tint - 2.0f * tint) < 0.0f &&
             largest(tint - 2.0f * own_tint) < 0.0f;
    }
  } shading;

  struct Last {
    Hit hit;
    glm::vec3 radiance{0.0f};
  } last;
};

}  // namespace shadecast
