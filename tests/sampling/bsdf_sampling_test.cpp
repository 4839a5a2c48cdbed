// Each lobe of the BSDF draws directions with the density that `pdf` gives, which MIS relies on.

#include "kernel/material/bsdf.h"
#include "sampling/chi_squared.h"

namespace shadecast {
namespace {

constexpr glm::vec3 up(0.0f, 0.0f, 1.0f);
const Surface level{{}, up, up, 0.0f};

glm::vec3 eye_at(float nv) { return {std::sqrt(1.0f - nv * nv), 0.0f, nv}; }

void expect_sampled_as_its_pdf(const Bsdf& bsdf, glm::vec3 to_eye) {
  int misreported = 0;
  const auto sample = [&](glm::vec3 u) -> std::optional<glm::vec3> {
    const BsdfSample drawn = bsdf.sample(u.z, {u.x, u.y});
    // `pdf` covers reflection alone, and falls short of 1 by the share that is refracted.
    if (drawn.lobe == BsdfSample::Lobe::none || drawn.lobe == BsdfSample::Lobe::refracted) {
      return std::nullopt;
    }
    const float pdf = bsdf.pdf(drawn.direction);
    const glm::vec3 weight = bsdf.evaluate(drawn.direction) / (pi * pdf);
    // Room for the same formulas in another order of float operations.
    const bool agrees = std::abs(drawn.pdf - pdf) <= 1e-3f * pdf &&
                        glm::distance(drawn.weight, weight) <= 1e-3f * (1.0f + glm::length(weight));
    misreported += agrees ? 0 : 1;
    return drawn.direction;
  };
  const auto pdf = [&](glm::vec3 direction) { return bsdf.pdf(direction); };
  EXPECT_TRUE(follows_its_pdf({sample, pdf, glm::reflect(-to_eye, up)}));
  EXPECT_EQ(misreported, 0) << "samples carry another pdf or weight than their direction has";
}

/// From near the normal and from a grazing angle.
void expect_sampled_as_its_pdf(PbrInputs inputs, bool from_behind = false) {
  if (inputs.normal == glm::vec3(0.0f)) inputs.normal = up;
  inputs.clearcoat_normal = up;
  for (const float nv : {0.9f, 0.25f}) {
    SCOPED_TRACE(testing::Message() << "roughness " << inputs.roughness << ", N.V " << nv);
    expect_sampled_as_its_pdf(Bsdf(inputs, level, from_behind, eye_at(nv)), eye_at(nv));
  }
}

TEST(BsdfSampling, Diffuse) {
  expect_sampled_as_its_pdf(Bsdf(glm::vec3(0.6f), level, eye_at(0.7f)), eye_at(0.7f));
}

// A black base has no diffuse lobe, so that all the samples go to the lobe under test.
TEST(BsdfSampling, GgxDielectric) {
  for (const float roughness : {0.3f, 0.8f}) {
    expect_sampled_as_its_pdf({.color = glm::vec3(0.0f), .roughness = roughness});
  }
}

TEST(BsdfSampling, Metal) {
  for (const float roughness : {0.3f, 1.0f}) {
    expect_sampled_as_its_pdf(
        {.color = {0.9f, 0.6f, 0.2f}, .metallic = 1.0f, .roughness = roughness});
  }
}

TEST(BsdfSampling, Clearcoat) {
  expect_sampled_as_its_pdf({.color = glm::vec3(0.0f),
                             .roughness = 0.9f,
                             .specular = 0.0f,
                             .clearcoat = 1.0f,
                             .clearcoat_roughness = 0.35f});
}

TEST(BsdfSampling, Sheen) {
  expect_sampled_as_its_pdf({.color = glm::vec3(0.0f),
                             .specular = 0.0f,
                             .sheen = glm::vec3(1.0f),
                             .sheen_roughness = 0.5f});
}

TEST(BsdfSampling, GlassReflectsFromOutsideAndInside) {
  // At an index of 1.5 too few samples reflect near the normal to tell a wrong pdf.
  expect_sampled_as_its_pdf({.roughness = 0.5f, .ior = 2.0f, .transmission = 1.0f});
  expect_sampled_as_its_pdf({.roughness = 0.5f, .transmission = 1.0f}, true);
}

TEST(BsdfSampling, AllLobesTogetherUnderANormalMap) {
  expect_sampled_as_its_pdf({.color = {0.7f, 0.4f, 0.3f},
                             .normal = glm::normalize(glm::vec3(-0.2f, 0.3f, 1.0f)),
                             .metallic = 0.3f,
                             .roughness = 0.6f,
                             .transmission = 0.4f,
                             .sheen = glm::vec3(0.3f),
                             .sheen_roughness = 0.6f,
                             .clearcoat = 0.7f,
                             .clearcoat_roughness = 0.35f});
}

}  // namespace
}  // namespace shadecast
