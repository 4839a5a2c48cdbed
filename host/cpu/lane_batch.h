#pragma once

#include "cpu/lanes.h"
#include "kernel/integrator/apply_model.h"

namespace shadecast {

/// The `Batch` of apply_model.h for a row of SIMD lanes.
struct LaneBatch {
  template <class T>
  using Lanes = shadecast::Lanes<T>;

  int count;
  const std::uint32_t* points;   ///< Their numbers in the wave.
  const float* wave_visibility;  ///< As `Wave::visibility`,
  std::size_t lamps;             ///< with this many for each point.

  template <class Body>
  void for_each(const Body& body) const {
    for_each_lane(count, body);
  }

  template <class Test>
  bool any(const Test& test) const {
    int found = 0;
#pragma omp simd reduction(| : found)
    for (int i = 0; i < count; ++i) found |= test(i) ? 1 : 0;
    return found != 0;
  }

  template <class Body>
  void specialise(bool flag, const Body& body) const {
    with_constant(flag, body);
  }

  template <std::size_t index = 0, class Body>
  void specialise(Model model, const Body& body) const {
    if (model == Model{index}) return body(std::integral_constant<Model, Model{index}>());
    if constexpr (index + 1 < std::size(models)) specialise<index + 1>(model, body);
  }

  Lanes<float> visibility(std::size_t lamp) const {
    Lanes<float> lanes{};
    for (int i = 0; i < count; ++i) lanes.set(i, wave_visibility[points[i] * lamps + lamp]);
    return lanes;
  }
};

}  // namespace shadecast
