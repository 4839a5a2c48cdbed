#pragma once

#include <array>
#include <glm/glm.hpp>

#include "scene/read/json_field.h"

namespace shadecast {

/// The columns of the turn that takes each axis to +Y. All but x and -x turn about X.
using UpTurn = std::array<int, 9>;

inline constexpr Choice<UpTurn> up_axes[] = {
    {"y", {1, 0, 0, 0, 1, 0, 0, 0, 1}},   {"z", {1, 0, 0, 0, 0, -1, 0, 1, 0}},
    {"x", {0, 1, 0, -1, 0, 0, 0, 0, 1}},  {"-y", {1, 0, 0, 0, -1, 0, 0, 0, -1}},
    {"-z", {1, 0, 0, 0, 0, 1, 0, -1, 0}}, {"-x", {0, -1, 0, 1, 0, 0, 0, 0, 1}}};

inline glm::dmat4 to_matrix(const UpTurn& t) {
  return glm::dmat3(t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8]);
}

}  // namespace shadecast
