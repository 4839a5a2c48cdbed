#pragma once

#include <vector>

#include "cpu/lanes.h"
#include "kernel/wavefront/light_wave.h"

namespace shadecast {

/// The CPU's way through `LookUpSurfels::ask`. A dozen neighbouring pixels blend the surfels of one
/// block of cells. So it finds each block's surfels once for a wave, and weighs them in SIMD lanes.
class LaneLookUps {
 public:
  /// Finds the blocks of the points. Their `surfels` must then be baked, before `load`.
  void find(const Frame& frame, const WaveStage& points);
  const std::vector<std::uint32_t>& surfels() const { return surfels_; }
  void load(const SurfelsView& all);

  /// Runs that stage for `count` of those points.
  void ask(const Frame& frame, const Ask<LookUpSurfels>& stage, std::size_t count) const;

 private:
  static constexpr int row_size = 8;

  /// Some of a block's surfels. Spare lanes repeat the first.
  struct Row {
    Lanes<SurfelPlace, row_size> places;
    Lanes<glm::vec3, row_size> corners;
  };

  struct Block {
    std::uint64_t key = 0;    ///< Of its cells and facings. 0 marks a vacant slot.
    std::uint32_t first = 0;  ///< In `surfels_`. It starts a row.
    std::uint32_t count = 0;
  };

  struct Point {
    glm::vec3 fraction;  ///< As in `CellBlock`.
    std::uint32_t first, count;
  };

  const Block& block_of(const SurfelsView& all, const CellBlock& cells);

  std::vector<Block> table_;
  std::vector<Point> points_;
  std::vector<std::uint32_t> surfels_;
  std::vector<std::uint8_t> corners_;
  std::vector<Row> rows_;
};

}  // namespace shadecast
