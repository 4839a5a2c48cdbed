#pragma once

#include "kernel/geometry/camera.h"
#include "kernel/geometry/sample_pattern.h"
#include "kernel/geometry/sphere.h"
#include "kernel/geometry/triangle.h"

// Shapes on the screen, for a camera that has them wholly in front of it.

namespace shadecast {

/// A point's image position, and what is linear in that: 1 / depth, or under an orthographic camera
/// the depth. Nothing is fused, so a corner lands on the same bits in every triangle.
class Projection {
 public:
  HOST_DEVICE explicit Projection(const Camera& camera)
      : origin_(camera.position),
        across_(camera.right * (1.0f / camera.pixel_size.x)),
        down_(camera.up * (-1.0f / camera.pixel_size.y)),
        forward_(camera.forward),
        centre_(camera.principal_point),
        orthographic_(camera.orthographic) {}

  HOST_DEVICE glm::vec3 operator()(glm::vec3 point) const {
    const glm::vec3 p = point - origin_;
    const float depth = times(forward_, p), scale = orthographic_ ? 1.0f : 1.0f / depth;
    return {centre_.x + rounded_product(times(across_, p), scale),
            centre_.y + rounded_product(times(down_, p), scale), orthographic_ ? depth : scale};
  }

  /// The corners of a rectangle around a sphere's image.
  HOST_DEVICE void bound(const Sphere& sphere, glm::vec2& low, glm::vec2& high) const {
    const glm::vec3 p = sphere.center - origin_;
    const glm::vec2 middle(times(across_, p), times(down_, p));
    const glm::vec2 half = sphere.radius * glm::vec2(glm::length(across_), glm::length(down_));
    const float near = orthographic_ ? 1.0f : 1.0f / (times(forward_, p) - sphere.radius);
    const float far = orthographic_ ? 1.0f : 1.0f / (times(forward_, p) + sphere.radius);
    low = centre_ + glm::min((middle - half) * near, (middle - half) * far);
    high = centre_ + glm::max((middle + half) * near, (middle + half) * far);
  }

 private:
  HOST_DEVICE static float times(glm::vec3 row, glm::vec3 p) {
    return rounded_product(row.x, p.x) + rounded_product(row.y, p.y) + rounded_product(row.z, p.z);
  }

  glm::vec3 origin_, across_, down_, forward_;
  glm::vec2 centre_;
  bool orthographic_;
};

/// Image positions stay below this, so that floats hold them to 2^-9 of a pixel, and 16 bits their
/// pixels.
inline constexpr float widest_screen = 32000.0f;

/// How far from a pixel's centre a shape may lie and still cover a sample, with room for rounding.
HOST_DEVICE inline float cover_reach(const SamplePattern& pattern) {
  return pattern.reach() + 0x1p-6f;
}

/// The pixels [first, last) of a row or a column.
struct Span {
  int first;
  int last;

  HOST_DEVICE int size() const { return last - first; }

  /// Those whose centres are within `reach` of low..high. Any overflow or NaN stays inside.
  HOST_DEVICE Span near(float low, float high, float reach) const {
    const auto from = static_cast<float>(first), to = static_cast<float>(last);
    return {static_cast<int>(min(max(low + (0.5f - reach), from), to)),
            static_cast<int>(max(min(high + (0.5f + reach), to), from))};
  }
};

struct PixelBox {
  Span columns;
  Span rows;

  HOST_DEVICE PixelBox(Span x, Span y) : columns(x), rows(y) {}
  HOST_DEVICE PixelBox(glm::ivec2 first, glm::ivec2 last)
      : columns{first.x, last.x}, rows{first.y, last.y} {}

  HOST_DEVICE bool empty() const { return glm::min(columns.size(), rows.size()) <= 0; }

  HOST_DEVICE PixelBox near(glm::vec2 low, glm::vec2 high, float reach) const {
    return {columns.near(low.x, high.x, reach), rows.near(low.y, high.y, reach)};
  }
};

/// The edge functions at a sample, which are its corners' weights. `Real` is a float, or on a CPU
/// a vector of them.
template <class Real>
struct EdgeWeights {
  Real a, b, c;

  /// Rounding can turn one into zero but never change its sign, so neighbours leave no gap.
  HOST_DEVICE auto cover() const {
    return (((a >= 0.0f) & (b >= 0.0f) & (c >= 0.0f)) | ((a <= 0.0f) & (b <= 0.0f) & (c <= 0.0f))) &
           (a + b + c != 0.0f);
  }
};

/// The watertight test of geometry/triangle.h, with the projection in place of the shear.
struct ScreenTriangle {
  glm::vec3 a, b, c;

  HOST_DEVICE PixelBox within(const PixelBox& box, float reach) const {
    return box.near({min(a.x, min(b.x, c.x)), min(a.y, min(b.y, c.y))},
                    {max(a.x, max(b.x, c.x)), max(a.y, max(b.y, c.y))}, reach);
  }

  /// Rows run down, so this is positive where the corners are seen clockwise.
  HOST_DEVICE float twice_area() const {
    return rounded_product(b.x - a.x, c.y - a.y) - rounded_product(b.y - a.y, c.x - a.x);
  }

  template <class Real>
  HOST_DEVICE EdgeWeights<Real> weights(Real x, Real y) const {
    const Real ax = a.x - x, ay = a.y - y, bx = b.x - x, by = b.y - y, cx = c.x - x, cy = c.y - y;
    return {rounded_product(bx, cy) - rounded_product(by, cx),
            rounded_product(cx, ay) - rounded_product(cy, ax),
            rounded_product(ax, by) - rounded_product(ay, bx)};
  }

  /// 1 / depth.
  template <class Real>
  HOST_DEVICE Real inverse_depth(const EdgeWeights<Real>& w, bool orthographic) const {
    const Real area = w.a + w.b + w.c, sum = w.a * a.z + w.b * b.z + w.c * c.z;
    return orthographic ? area / sum : sum / area;
  }
};

/// Narrows each row of a triangle's box to the pixels that it may cover.
class RowSpans {
 public:
  HOST_DEVICE RowSpans(const ScreenTriangle& t, float reach)
      : edges_{edge(t.a, t.b, t.twice_area(), reach), edge(t.b, t.c, t.twice_area(), reach),
               edge(t.c, t.a, t.twice_area(), reach)},
        reach_(reach) {}

  HOST_DEVICE Span in_row(int y, Span columns) const {
    float left = -far_away, right = far_away;
    for (const Edge& e : edges_) {
      const float x = e.corner.x + e.slope * (y + 0.5f - e.corner.y);
      left = max(x - e.left_room, left);
      right = min(x + e.right_room, right);
    }
    return columns.near(left, right, reach_);
  }

 private:
  struct Edge {
    glm::vec2 corner;
    float slope;
    float left_room;
    float right_room;
  };

  HOST_DEVICE static Edge edge(glm::vec2 from, glm::vec2 to, float area, float reach) {
    // A nearly level edge, and any of a triangle without a sure side, bounds nothing.
    const float rise = to.y - from.y, side = fabsf(rise) > 0x1p-10f ? rise * area : 0.0f;
    const float slope = side != 0.0f ? (to.x - from.x) / rise : 0.0f, room = fabsf(slope) * reach;
    return {from, slope, side < 0.0f ? room : far_away, side > 0.0f ? room : far_away};
  }

  Edge edges_[3];
  float reach_;
};

}  // namespace shadecast
