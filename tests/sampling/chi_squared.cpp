#include "sampling/chi_squared.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace shadecast {
namespace {

constexpr int sample_count = 200'000;
/// The cells are equal steps in the polar angle and the azimuth. One more counts the samples that
/// gave no direction, or one outside the cone.
constexpr int rings = 16, sectors = 24, elsewhere = rings * sectors;
constexpr double full_turn = 2.0 * std::numbers::pi;
/// In standard deviations. A correct sampler exceeds it for one seed in 30,000.
constexpr double max_deviation = 4.0;

using Histogram = std::vector<double>;

glm::dmat3 frame_around(glm::dvec3 axis) {
  const glm::dvec3 z = glm::normalize(axis);
  // Any direction serves that no test takes for its axis.
  const glm::dvec3 x = glm::normalize(glm::cross(z, glm::dvec3(0.31, 0.83, -0.47)));
  return {x, glm::cross(z, x), z};
}

Histogram observed_counts(const DirectionSampler& sampler) {
  const glm::dmat3 frame = frame_around(sampler.axis);
  // The standard fixes this generator's output, but not that of its distributions.
  std::mt19937 random(1);
  const auto uniform = [&] { return static_cast<float>(random() >> 8) * 0x1p-24f; };
  Histogram counts(elsewhere + 1);
  for (int i = 0; i < sample_count; ++i) {
    int cell = elsewhere;
    if (const auto direction = sampler.sample({uniform(), uniform(), uniform()})) {
      const glm::dvec3 local = glm::dvec3(*direction) * frame;
      const double polar = std::atan2(std::hypot(local.x, local.y), local.z) / sampler.half_angle;
      const double azimuth = std::atan2(local.y, local.x) / full_turn + 1.0;
      if (polar < 1.0) {
        cell = static_cast<int>(polar * rings) * sectors +
               static_cast<int>(azimuth * sectors) % sectors;
      }
    }
    ++counts[cell];
  }
  return counts;
}

/// Integrates over each cell with a Fibonacci lattice, which copes with a lamp's sharp edge at any
/// angle. Its error there is about 1% of a cell, well under the noise of the counts.
Histogram expected_counts(const DirectionSampler& sampler) {
  constexpr int points = 987, stride = 610;
  const glm::dmat3 frame = frame_around(sampler.axis);
  const double ring_width = sampler.half_angle / rings, sector_width = full_turn / sectors;
  Histogram counts(elsewhere + 1);
  for (int cell = 0; cell < elsewhere; ++cell) {
    const int ring = cell / sectors, sector = cell % sectors;
    for (int i = 0; i < points; ++i) {
      const double polar = ring_width * (ring + (i + 0.5) / points);
      const double azimuth = sector_width * (sector + (i * stride % points + 0.5) / points);
      const double sine = std::sin(polar);
      const glm::dvec3 local(sine * std::cos(azimuth), sine * std::sin(azimuth), std::cos(polar));
      counts[cell] += sampler.pdf(frame * local) * sine;
    }
    counts[cell] *= sample_count * ring_width * sector_width / points;
  }
  counts[elsewhere] = std::max(sample_count - std::reduce(counts.begin(), counts.end()), 0.0);
  return counts;
}

/// Pearson's statistic, in standard deviations of a normal variable (Wilson and Hilferty 1931).
double deviation(const Histogram& observed, const Histogram& expected) {
  // The statistic has its distribution only for cells that expect this many. The rest are pooled.
  constexpr double min_expected = 5.0;
  // What goes elsewhere is 1 less an integral, whose error can be 0.05% of all the samples.
  constexpr double integral_error = 5e-4 * sample_count;
  const auto squared = [](double x) { return x * x; };
  double statistic = squared(observed[elsewhere] - expected[elsewhere]) /
                     (expected[elsewhere] + squared(integral_error));
  double pooled_observed = 0.0, pooled_expected = 0.0;
  int degrees_of_freedom = 1;
  for (int cell = 0; cell < elsewhere; ++cell) {
    if (expected[cell] < min_expected) {
      pooled_observed += observed[cell];
      pooled_expected += expected[cell];
    } else {
      statistic += squared(observed[cell] - expected[cell]) / expected[cell];
      ++degrees_of_freedom;
    }
  }
  statistic += squared(pooled_observed - pooled_expected) / std::max(pooled_expected, min_expected);
  const double variance = 2.0 / (9.0 * degrees_of_freedom);
  return (std::cbrt(statistic / degrees_of_freedom) - (1.0 - variance)) / std::sqrt(variance);
}

}  // namespace

testing::AssertionResult follows_its_pdf(const DirectionSampler& sampler) {
  const Histogram observed = observed_counts(sampler);
  Histogram expected = expected_counts(sampler);
  // Written so that a NaN fails.
  if (const double found = deviation(observed, expected); !(found <= max_deviation)) {
    return testing::AssertionFailure()
           << "the samples are " << found << " standard deviations from the pdf";
  }
  for (int cell = 0; cell < elsewhere; ++cell) {
    expected[cell] *= cell % sectors < sectors / 2 ? 1.15 : 0.85;
  }
  if (deviation(observed, expected) <= max_deviation) {
    return testing::AssertionFailure() << "a wrong pdf would pass too, so this case shows nothing";
  }
  return testing::AssertionSuccess();
}

}  // namespace shadecast
