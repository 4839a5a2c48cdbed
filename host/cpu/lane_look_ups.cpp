#include "cpu/lane_look_ups.h"

#include <bit>

#include "cpu/sample_lanes.h"

namespace shadecast {
namespace {

/// The sum of a `SurfelBlend`, in three vector registers.
class LightSum {
 public:
  void add(const BakedLight& light, float weight) {
    const auto* const terms = reinterpret_cast<const float*>(&light);
    first_ += weight * load<Floats>(terms);
    second_ += weight * load<Floats>(terms + sample_lanes);
    third_ += weight * load<Floats>(terms + 2 * sample_lanes);
  }

  void store(BakedLight& light) const {
    const Floats all[] = {first_, second_, third_};
    static_assert(sizeof all == sizeof light);
    std::memcpy(static_cast<void*>(&light), all, sizeof all);
  }

 private:
  Floats first_{}, second_{}, third_{};
};

}  // namespace

const LaneLookUps::Block& LaneLookUps::block_of(const SurfelsView& all, const CellBlock& cells) {
  const std::uint64_t key = std::uint64_t{SurfelGrid::key_of(cells.low)} << 7 | 64 | cells.facings;
  for (std::size_t slot = key * 0x9e3779b97f4a7c15 >> 40;; ++slot) {
    Block& block = table_[slot & (table_.size() - 1)];
    if (block.key == key) return block;
    if (block.key != 0) continue;
    block.key = key;
    block.first = surfels_.size();
    for (int corner = 0; corner < CellBlock::corners; ++corner) {
      cells.for_each_surfel(all, corner, [&](std::uint32_t surfel) {
        surfels_.push_back(surfel);
        corners_.push_back(corner);
      });
    }
    block.count = surfels_.size() - block.first;
    while (surfels_.size() % row_size != 0) {
      surfels_.push_back(surfels_[block.first]);
      corners_.push_back(0);
    }
    return block;
  }
}

[[gnu::flatten]] void LaneLookUps::find(const Frame& frame, const WaveStage& points) {
  const SurfelsView& all = frame.scene.surfels;
  const Wave& wave = points.wave;
  table_.assign(std::bit_ceil(points.active.count + 1), {});
  points_.assign(points.active.count, {});
  surfels_.clear();
  corners_.clear();
  for (std::size_t item = 0; item < points_.size(); ++item) {
    const std::uint32_t i = points.active[item];
    const Surface centred = wave.look_ups[i].served.centred(wave.surfaces[i]);
    if (!blends_surfels(all, frame.cameras[wave[i].view], centred.position)) continue;
    const CellBlock cells(all, centred);
    const Block& block = block_of(all, cells);
    points_[item] = {cells.fraction, block.first, block.count};
  }
}

void LaneLookUps::load(const SurfelsView& all) {
  rows_.resize(std::max(rows_.size(), surfels_.size() / row_size));
  for (std::size_t i = 0; i < surfels_.size(); ++i) {
    Row& row = rows_[i / row_size];
    row.places.set(i % row_size, all.surfels[surfels_[i]]);
    row.corners.set(i % row_size, CellBlock::step_to(corners_[i]));
  }
}

IN_LANES void LaneLookUps::ask(const Frame& frame, const Ask<LookUpSurfels>& stage,
                               std::size_t count) const {
  const SurfelsView all = frame.scene.surfels;
  const Wave& wave = stage.stage.wave;
  for (std::size_t item = 0; item < count; ++item) {
    const Point point = points_[stage.first_item + item];
    const std::uint32_t i = stage.stage.active[stage.first_item + item];
    const glm::vec3 position = wave.surfaces[i].position, normal = wave.surfaces[i].normal;
    LightSum sum;
    float total = 0.0f, ledge = 0.0f;
    std::uint32_t last_ray = no_item;
    for (std::uint32_t done = 0; done < point.count; done += row_size) {
      const Row& row = rows_[(point.first + done) / row_size];
      Lanes<SurfelWeights, row_size> weights;
      const auto weigh = [&](int k) {
        weights.set(k, weigh_surfel(all.spacing, row.places.get(k), position, normal,
                                    CellBlock::trilinear(row.corners.get(k), point.fraction)));
      };
#pragma omp simd
      for (int k = 0; k < row_size; ++k) weigh(k);
      const std::uint32_t* const surfels = &surfels_[point.first + done];
      for (std::uint32_t k = 0; k < std::min<std::uint32_t>(row_size, point.count - done); ++k) {
        const SurfelWeights own = weights.get(k);
        sum.add(all.surfels[surfels[k]].light, own.sure);
        total += own.sure;
        ledge += own.ledge;
        if (own.if_seen > 0.0f) [[unlikely]]
          last_ray = stage.rays.push({{i, surfels[k], own.if_seen}, last_ray, 0.0f});
      }
    }
    SurfelBlend& blend = wave.baked[i];
    sum.store(blend.light);
    blend.light.ledge = ledge;
    blend.total = total;
    stage.last_rays[item] = last_ray;
  }
}

}  // namespace shadecast
