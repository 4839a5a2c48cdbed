#pragma once

#include <iterator>

#include "kernel/geometry/vectors.h"

namespace shadecast {

/// A sample's place in its pixel. The samples form a lattice with one in each of `count` rows and
/// columns: the pixel's centre for one, the usual rotated grid for four. `step` has no factor in
/// common with count + 1.
HOST_DEVICE inline glm::vec2 sample_offset(int sample, int count, int step) {
  if (count == 1) return glm::vec2(0.5f);
  const int row = (sample + 1) * step % (count + 1) - 1;
  return (glm::vec2(sample, row) + 0.5f) / static_cast<float>(count);
}

/// With more samples than this, each is shaded by itself.
inline constexpr int max_sharing_samples = 4;

/// The places from a table. By default it is the pixel's centre.
class SamplePattern {
 public:
  static constexpr int table_size = 16;

  SamplePattern() = default;
  SamplePattern(int samples, int lattice_step) : count_(samples), step_(lattice_step) {
    for (int i = 0; i < samples && i < table_size; ++i) table_[i] = sample_offset(i, count_, step_);
    reach_ = 0.5f - 0.5f / samples;
    for (unsigned set = 1; set < std::size(middles_); ++set) {
      for (int i = 0; i < max_sharing_samples; ++i) {
        if ((set >> i & 1) != 0) middles_[set] += table_[i] / static_cast<float>(bit_count(set));
      }
    }
  }

  HOST_DEVICE int count() const { return count_; }
  /// No sample is farther than this from the centre's row or column.
  HOST_DEVICE float reach() const { return reach_; }

  /// Of a set of the first few samples, given as bits.
  HOST_DEVICE glm::vec2 middle_of(unsigned set) const { return middles_[set]; }

  HOST_DEVICE glm::vec2 from_table(int sample) const { return table_[sample]; }
  HOST_DEVICE glm::vec2 operator[](int sample) const {
    return sample < table_size ? table_[sample] : sample_offset(sample, count_, step_);
  }

 private:
  int count_ = 1;
  int step_ = 1;
  float reach_ = 0.0f;
  glm::vec2 table_[table_size] = {glm::vec2(0.5f)};
  glm::vec2 middles_[1 << max_sharing_samples] = {};
};

}  // namespace shadecast
