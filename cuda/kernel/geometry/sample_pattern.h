#pragma once

#include <algorithm>
#include <iterator>

#include "kernel/geometry/vectors.h"

namespace shadecast {

/// A sample's place in its pixel. The samples form a lattice with one in each of `count` rows and
/// columns: the pixel's centre for one, the usual rotated grid for four. `step` has no factor in
/// common with count + 1, or is 0 to put all samples at the centre.
HOST_DEVICE inline glm::vec2 sample_offset(int sample, int count, int step) {
  if (count == 1 || step == 0) return glm::vec2(0.5f);
  const int row = (sample + 1) * step % (count + 1) - 1;
  return (glm::vec2(sample, row) + 0.5f) / static_cast<float>(count);
}

/// No more samples than this share a shading.
inline constexpr int max_sharing_samples = 4;

/// The places from a table. By default it is the pixel's centre.
class SamplePattern {
 public:
  static constexpr int table_size = 16;

  SamplePattern() = default;

  /// Each run of `bundle_width` samples may share a shading. If there are several such bundles, the
  /// samples are ordered around the centre, so that each bundle is one sector of the pixel.
  SamplePattern(int samples, int lattice_step, int bundle_width)
      : count_(samples),
        step_(lattice_step),
        bundle_width_(bundle_width),
        reach_(0.5f - 0.5f / samples) {
    for (int i = 0; i < samples && i < table_size; ++i) table_[i] = sample_offset(i, count_, step_);
    const bool has_sectors = bundle_width > 1 && bundle_width < samples;
    if (has_sectors) {
      const auto angle = [](glm::vec2 at) { return std::atan2(at.y - 0.5f, at.x - 0.5f); };
      std::ranges::stable_sort(table_, table_ + samples, {}, angle);
    }
    for (int bundle = 0; bundle < (has_sectors ? max_bundles : 1); ++bundle) {
      for (unsigned set = 1; set < std::size(middles_[0]); ++set) {
        for (int i = 0; i < max_sharing_samples; ++i) {
          if ((set >> i & 1) == 0) continue;
          middles_[bundle][set] +=
              table_[bundle * bundle_width + i] / static_cast<float>(bit_count(set));
        }
      }
    }
  }

  /// The width that cuts a pixel into the most sectors that it can have.
  static int sector_width(int samples) {
    return samples > table_size ? 1 : (samples + max_bundles - 1) / max_bundles;
  }

  HOST_DEVICE int bundle_width() const { return bundle_width_; }
  HOST_DEVICE int count() const { return count_; }
  /// No sample is farther than this from the centre's row or column.
  HOST_DEVICE float reach() const { return reach_; }

  /// Of a set, given as bits, of the samples of the bundle that starts at `first`.
  HOST_DEVICE glm::vec2 middle_of(int first, unsigned set) const {
    return middles_[first == 0 ? 0 : first / bundle_width_][set];
  }

  HOST_DEVICE glm::vec2 from_table(int sample) const { return table_[sample]; }
  HOST_DEVICE glm::vec2 operator[](int sample) const {
    return sample < table_size ? table_[sample] : sample_offset(sample, count_, step_);
  }

 private:
  static constexpr int max_bundles = table_size / max_sharing_samples;

  int count_ = 1;
  int step_ = 1;
  int bundle_width_ = 1;
  float reach_ = 0.0f;
  glm::vec2 table_[table_size] = {glm::vec2(0.5f)};
  glm::vec2 middles_[max_bundles][1 << max_sharing_samples] = {};
};

}  // namespace shadecast
