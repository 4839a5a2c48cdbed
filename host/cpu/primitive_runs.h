#pragma once

#include <span>
#include <vector>

#include "kernel/material/objects_view.h"

namespace shadecast {

/// Consecutive triangles of one part, with a copy of their vertices. A mesh's own may lie anywhere
/// in memory, and waiting for them would take most of a large mesh's time in every view.
struct Meshlet {
  static constexpr std::uint32_t max_vertices = 256;

  struct Corners {
    std::uint8_t a, b, c;
    bool flipped;
  };

  std::uint32_t first;  ///< The primitive.
  std::uint32_t part;
  std::span<const Corners> triangles;
  std::span<const float> x, y, z;

  /// Fetches a share of the run's next meshlet, for so many triangles of this one.
  void prefetch_next(std::size_t start, std::size_t count) const {
    constexpr std::size_t line = 16;  // In words.
    for (std::size_t i = start; i < start + count; i += line) {
      __builtin_prefetch(std::to_address(triangles.end()) + i);
      for (int k = 0; k < 3; ++k) __builtin_prefetch(std::to_address(z.end()) + 3 * i + k * line);
    }
  }
};

/// The primitives that one task sorts into bands.
class PrimitiveRun {
 public:
  PrimitiveRun() = default;
  PrimitiveRun(const GeometryView& geometry, std::uint32_t first, std::uint32_t last);

  /// The spheres lie between these two primitives.
  std::uint32_t triangles_end() const { return first_ + corners_.size(); }
  std::uint32_t last() const { return last_; }

  template <class Visit>
  void for_each_meshlet(const Visit& visit) const {
    std::uint32_t done = 0;
    const float* x = coordinates_.data();
    for (const auto [part, triangles, vertices] : sizes_) {
      const float *y = x + vertices, *z = y + vertices;
      visit(Meshlet{
          first_ + done, part, {&corners_[done], triangles}, {x, y}, {y, z}, {z, vertices}});
      done += triangles;
      x = z + vertices;
    }
  }

 private:
  struct MeshletSize {
    std::uint32_t part;
    std::uint32_t triangles, vertices;
  };

  /// Takes the triangles that fit, from `triangles_end` on, and before `end`.
  void add_meshlet(const GeometryView& geometry, std::uint32_t end);

  std::uint32_t first_ = 0;
  std::uint32_t last_ = 0;
  std::vector<MeshletSize> sizes_;
  std::vector<Meshlet::Corners> corners_;
  std::vector<float> coordinates_;
};

/// For a scene without instances.
std::vector<PrimitiveRun> split_into_runs(const GeometryView& geometry);

}  // namespace shadecast
