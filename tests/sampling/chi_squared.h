#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <glm/glm.hpp>
#include <numbers>
#include <optional>

namespace shadecast {

/// A way to draw directions, and the density that it claims for them.
struct DirectionSampler {
  /// Takes three numbers from [0, 1). It may give nothing, as often as `pdf` falls short of 1.
  std::function<std::optional<glm::vec3>(glm::vec3)> sample;
  std::function<float(glm::vec3)> pdf;  ///< By solid angle.
  /// The histogram covers this cone. Its cells are smallest near the axis.
  glm::vec3 axis{0.0f, 0.0f, 1.0f};
  double half_angle = std::numbers::pi;
};

/// Pearson's chi-squared test of a histogram of samples against the integral of the pdf over each
/// cell, as Mitsuba tests its BSDFs and lights. The seed is fixed.
///
/// It also fails if the same samples would have fitted a pdf that is 15% too high on one side of
/// the axis and 15% too low on the other, so no sampler passes for lack of evidence.
testing::AssertionResult follows_its_pdf(const DirectionSampler& sampler);

}  // namespace shadecast
