#pragma once

#include <cmath>
#include <glm/glm.hpp>
#include <map>

#include "shaderlab/spirv/scalar_code.h"

namespace shadecast::shaderlab {

/// One vertex and one set of matrices that have nothing special, to work a stage's code out for.
struct TrialVertex {
  glm::dvec4 point{0.37, -0.81, 0.59, 1.0};
  glm::dmat4 model{glm::dmat4x3(1.1, 0.2, -0.3, 0.4, 0.9, 0.6, -0.7, 0.1, 1.3, 2.3, -1.7, 0.8)};
  glm::dmat4 view{glm::dmat4x3(0.8, -0.5, 0.2, 0.3, 1.2, -0.4, 0.6, 0.7, 0.9, -1.9, 0.5, -3.1)};
  glm::dmat4 lens{1.7, 0, 0, 0, 0, 2.1, 0, 0, 0.1, 0.2, -1.2, -1, 0, 0, -0.6, 0};
  std::map<std::string, glm::dmat4> matrices = {
      {"unity_ObjectToWorld", model},  {"unity_WorldToObject", glm::inverse(model)},
      {"unity_MatrixV", view},         {"unity_MatrixInvV", glm::inverse(view)},
      {"unity_MatrixVP", lens* view},  {"glstate_matrix_projection", lens},
      {"unity_CameraProjection", lens}};

  /// NaN for all but the position and the matrices.
  double operator()(const ScalarCode::Origin& origin) const {
    const int i = origin.index;
    if (i >= 0 && i < 4 && (origin.name == ":POSITION0" || origin.name == ":SV_POSITION0"))
      return point[i];
    return i >= 0 && matrices.contains(origin.name) ? matrices.at(origin.name)[i % 4][i / 4] : NAN;
  }
};

}  // namespace shadecast::shaderlab
