// What any BSDF owes: it keeps energy, and its three functions describe one distribution.

#include "kernel/material/bsdf.h"

#include <gtest/gtest.h>

#include "kernel/light/lamp.h"
#include "kernel/material/material_point.h"
#include "kernel/material/opacity.h"

namespace shadecast {
namespace {

constexpr glm::vec3 up(0.0f, 0.0f, 1.0f);
constexpr int steps = 200;

Bsdf seen_at(PbrInputs inputs, float nv, bool from_behind = false) {
  inputs.normal = inputs.clearcoat_normal = up;
  return {inputs, {{}, up, up, 0.0f}, from_behind, {std::sqrt(1.0f - nv * nv), 0.0f, nv}};
}

/// The mean of `value(u)` over a grid on the unit square.
template <class Value>
double mean_of(Value value) {
  double sum = 0.0;
  for (int y = 0; y < steps; ++y) {
    for (int x = 0; x < steps; ++x) sum += value((glm::vec2(x, y) + 0.5f) / float{steps});
  }
  return sum / (steps * steps);
}

double albedo_by_sampling(const Bsdf& bsdf) {
  std::uint32_t count = 0;
  return mean_of([&](glm::vec2 u) {
    return bsdf.sample(static_cast<float>(++count * 2654435769U >> 8) * 0x1p-24f, u).weight.g;
  });
}

double albedo_by_quadrature(const Bsdf& bsdf) {
  return mean_of([&](glm::vec2 u) {
    return 2.0 * bsdf.evaluate({std::sqrt(1.0f - u.y * u.y) * around_circle(u.x), u.y}).g;
  });
}

TEST(Bsdf, AHighIndexWithADarkTintReflectsNoNegativeLight) {
  // Converters write specular-glossiness materials this way. The colour is 0, so only gloss is
  // left, and the bound is the rounding of terms that are 50 times as large as their sum.
  for (const float ior : {4.0f, 20.0f, 1000.0f}) {
    for (const float nv : {0.2f, 0.5f, 1.0f}) {
      const PbrInputs inputs{.color = {}, .roughness = 0.7f, .ior = ior, .specular_color = {}};
      const Bsdf bsdf = seen_at(inputs, nv);
      for (int degrees = -85; degrees <= 85; degrees += 5) {
        const float angle = glm::radians(static_cast<float>(degrees));
        EXPECT_GT(bsdf.evaluate({std::sin(angle), 0.0f, std::cos(angle)}).g, -1e-3f) << ior;
      }
    }
  }
}

/// `NoMaps`, with what `pbr_inputs` reads besides.
struct NoPbrMaps : NoMaps {
  static glm::vec4 color(const TextureMap&) { return glm::vec4(1.0f); }
  static glm::vec2 numbers(const TextureMap&, const TextureMap&) { return glm::vec2(1.0f); }
  static glm::vec3 mapped_normal(const TextureMap&, float, glm::vec3 normal) { return normal; }
};

TEST(Bsdf, AnEvenReflectanceDoesNotRiseAtFlatAngles) {
  const auto reflected = [](bool is_even, float nv) {
    const Material material{.specular_glossiness = true,
                            .even_reflectance = is_even,
                            .specular = glm::vec3(0.2f),
                            .roughness = 0.1f};
    return seen_at(pbr_inputs<traced_features>(material, NoPbrMaps{}, up), nv).glossy_albedo().g;
  };
  // The albedos are fits to within about 0.01.
  for (const float nv : {0.15f, 0.5f, 1.0f}) EXPECT_NEAR(reflected(true, nv), 0.2f, 0.01f) << nv;
  // Schlick's curve gives 0.2 + 0.8 * 0.85^5, which is 0.55.
  EXPECT_GT(reflected(false, 0.15f), 0.45f);
}

TEST(Bsdf, WhiteMaterialsLoseAndGainNoEnergy) {
  for (const float roughness : {0.05f, 0.3f, 0.6f, 1.0f}) {
    for (const float nv : {0.3f, 0.6f, 1.0f}) {
      for (PbrInputs white :
           {PbrInputs{}, PbrInputs{.metallic = 1.0f}, PbrInputs{.clearcoat = 1.0f},
            PbrInputs{.sheen = glm::vec3(1.0f), .sheen_roughness = 0.5f}}) {
        white.roughness = white.clearcoat_roughness = roughness;
        // The albedos are fits to within about 0.01, and a rough metal divides by one of 0.3.
        EXPECT_NEAR(albedo_by_sampling(seen_at(white, nv)), 1.0, 0.04) << roughness << " at " << nv;
      }
    }
  }
}

TEST(Bsdf, SamplingAgreesWithItsValues) {
  const PbrInputs all{.color = glm::vec3(0.5f),
                      .metallic = 0.4f,
                      .roughness = 0.6f,
                      .sheen = glm::vec3(0.3f),
                      .sheen_roughness = 0.6f,
                      .clearcoat = 0.7f,
                      .clearcoat_roughness = 0.5f};
  for (const float nv : {0.2f, 0.7f}) {
    const Bsdf bsdf = seen_at(all, nv);
    EXPECT_NEAR(albedo_by_sampling(bsdf), albedo_by_quadrature(bsdf), 0.005);
    EXPECT_NEAR(bsdf.diffuse_albedo().g + bsdf.glossy_albedo().g + bsdf.coat_albedo().g,
                albedo_by_quadrature(bsdf), 0.02);
  }
}

/// A square that faces the origin from 1 away, `degrees` from the normal towards -X.
Light square_lamp(float degrees, float half_side) {
  const glm::vec2 turn = around_circle(degrees / 360.0f);
  return {.type = Light::Type::area,
          .position = {-turn.y, 0.0f, turn.x},
          .across = {0.0f, half_side, 0.0f},
          .up = half_side * glm::vec3(turn.x, 0.0f, turn.y)};
}

/// The integral of `value(to_light)` / pi over the part of a lamp that lies above +Z's horizon.
template <class Value>
double over_lamp(const Light& lamp, Value value) {
  const double area = 4.0 * glm::length(lamp.across) * glm::length(lamp.up);
  return mean_of([&](glm::vec2 u) {
    const glm::vec3 at = lamp.position + (2 * u.x - 1) * lamp.across + (2 * u.y - 1) * lamp.up;
    return at.z > 0.0f ? value(unit(at)) * area / (pi * std::pow(glm::length(at), 3.0)) : 0.0;
  });
}

TEST(Bsdf, ALobesCoverageByALampFollowsItsIntegralIntoTheTail) {
  for (const float roughness : {0.3f, 0.5f, 0.9f}) {
    for (const float nv : {0.3f, 0.6f, 0.95f}) {
      for (const float degrees : {-70.0f, -30.0f, 0.0f, 40.0f, 80.0f}) {
        const Bsdf bsdf =
            seen_at({.color = glm::vec3(0.6f), .metallic = 1.0f, .roughness = roughness}, nv);
        const Light lamp = square_lamp(degrees, 1.0f);
        const double exact =
            over_lamp(lamp, [&](glm::vec3 l) { return bsdf.glossy(l).g; }) / bsdf.glossy_albedo().g;
        const float fitted =
            lobe_coverage(lamp, {}, bsdf.base_cosine_lobe(), up, area_incidence(lamp, {}, up))
                .fraction;
        // The fit's error is 5% on average, of this and a sky of 0.015. That is four times as much.
        EXPECT_NEAR(fitted, exact, 0.2 * (exact + 0.015))
            << roughness << ", " << nv << ", " << degrees;
      }
    }
  }
}

TEST(Bsdf, ADarkMetalsLobeHasAShapeOfItsOwn) {
  // It reflects mostly at flat angles, as a dielectric does, so a bright metal's shape fits it
  // badly.
  const auto metal = [](float grey) {
    return seen_at({.color = glm::vec3(grey), .metallic = 1.0f, .roughness = 0.5f}, 0.3f);
  };
  const Bsdf dark = metal(0.04f);
  const auto error_with_shape_of = [&](const Bsdf& other) {
    double sum = 0.0;
    for (const float degrees : {-70.0f, -30.0f, 0.0f, 40.0f, 80.0f}) {
      const Light lamp = square_lamp(degrees, 1.0f);
      const double exact =
          over_lamp(lamp, [&](glm::vec3 l) { return dark.glossy(l).g; }) / dark.glossy_albedo().g;
      const Incidence in = area_incidence(lamp, {}, up);
      sum += std::abs(lobe_coverage(lamp, {}, other.base_cosine_lobe(), up, in).fraction - exact);
    }
    return sum;
  };
  EXPECT_LT(error_with_shape_of(dark), 0.5 * error_with_shape_of(metal(0.6f)));
}

TEST(Bsdf, AMirrorShowsARoundLampWithoutAGlow) {
  // A lamp that gives a facing surface 1 has a radiance of 1 / sine^2, which a white mirror shows.
  constexpr float sine = 0.05f;
  const Bsdf mirror = seen_at({.metallic = 1.0f, .roughness = 0.0f}, 1.0f);
  const auto shown = [&](float angle) {
    return mirror.glossy_under_disc({std::sin(angle), 0.0f, std::cos(angle)}, sine).g * sine * sine;
  };
  // The edge is soft, and the middle a tenth darker to make up for that.
  EXPECT_NEAR(shown(0.0f), 0.9f, 0.01f);
  EXPECT_NEAR(shown(sine), 0.45f, 0.01f);
  // GGX of the disc's width would still show a hundredth here.
  EXPECT_LT(shown(3.0f * sine), 2e-4f);
}

TEST(Bsdf, ARoundLampsHighlightIsItsMeanOverTheDiscAtFlatAnglesToo) {
  constexpr float sine = 0.1f;
  for (const float nv : {0.1f, 0.25f, 0.8f}) {
    const Bsdf bsdf = seen_at({.metallic = 1.0f, .roughness = 0.25f}, nv);
    const glm::vec3 mirrored = glm::reflect(-bsdf.to_eye, up), sideways(0.0f, 1.0f, 0.0f);
    const glm::vec3 upward = glm::cross(sideways, mirrored);
    const double exact = mean_of([&](glm::vec2 u) {
      const glm::vec2 on_disc = sine * std::sqrt(u.y) * around_circle(u.x);
      return bsdf.glossy(unit(mirrored + on_disc.x * sideways + on_disc.y * upward)).g;
    });
    // The soft edge takes up to a tenth from the middle. A spread that is the same both ways would
    // be six times too bright at the flattest angle.
    EXPECT_NEAR(bsdf.glossy_under_disc(mirrored, sine).g, exact, 0.12 * exact) << nv;
  }
}

TEST(Bsdf, ALampWithoutSizeHasTheHighlightOfAPoint) {
  const Bsdf bsdf = seen_at(
      {.roughness = 0.3f, .clearcoat = 1.0f, .clearcoat_roughness = 0.2f, .clearcoat_normal = up},
      0.6f);
  const glm::vec3 to_light = unit({-0.7f, 0.1f, 0.6f});
  EXPECT_GT(bsdf.glossy(to_light).g, 0.01f);
  EXPECT_FLOAT_EQ(bsdf.glossy_under_disc(to_light, 0.0f).g, bsdf.glossy(to_light).g);
}

TEST(Bsdf, AMappedNormalUnderALargeLampGetsTheMeanOfItsLight) {
  for (const float tilt : {-0.1f, 0.0f, 0.05f, 0.1f}) {
    for (const float degrees : {0.0f, 45.0f, 90.0f}) {
      const glm::vec2 turn = around_circle(tilt);
      const Bsdf bsdf({.normal = {turn.y, 0.0f, turn.x}}, {{}, up, up, 0.0f}, false, up);
      const Light lamp = square_lamp(degrees, 1.25f);
      const Incidence in = area_incidence(lamp, {}, up);
      const double exact = over_lamp(lamp, [&](glm::vec3 l) { return bsdf.matte(l); });
      // Five times the fit's mean error. A plain normal has only that of the quadrature.
      EXPECT_NEAR(in.falloff * bsdf.matte_under(in.to_light, in.falloff), exact,
                  (tilt == 0.0f ? 0.005 : 0.25) * (exact + 0.03))
          << tilt << ", " << degrees;
    }
  }
}

TEST(Bsdf, GlassFollowsSnellAndHoldsLightPastItsCriticalAngle) {
  const PbrInputs glass{.roughness = 0.0f, .transmission = 1.0f};
  const BsdfSample in = seen_at(glass, 0.8f).sample(0.5f, {0.3f, 0.01f});
  EXPECT_EQ(in.lobe, BsdfSample::Lobe::refracted);
  EXPECT_NEAR(in.direction.x, -0.6f / 1.5f, 1e-3f);
  // From inside, the sine of 0.8 is past 1 / 1.5.
  EXPECT_EQ(seen_at(glass, 0.6f, true).sample(0.99f, {0.3f, 0.01f}).lobe, BsdfSample::Lobe::glossy);
}

TEST(Bsdf, FresnelAtNormalIncidenceAndAtBrewstersAngle) {
  EXPECT_NEAR(fresnel(1.0f, 1.5f), 0.04f, 1e-6f);
  // Only the perpendicular half reflects there, by ((n^2 - 1) / (n^2 + 1))^2.
  EXPECT_NEAR(fresnel(1.0f / std::sqrt(3.25f), 1.5f), 0.5f * 25.0f / 169.0f, 1e-6f);
}

}  // namespace
}  // namespace shadecast
