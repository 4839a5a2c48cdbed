#pragma once

// The numbers in `filmic` and `agx` are least-squares fits to what Blender 4.2 makes of 8,192
// colours from 2^-13 to 2^6. Filmic is within one level of 255 on all of them. AgX is 0.35 levels
// off on average, and within one level for 95% of the values.

#include <cstdint>

#include "kernel/geometry/exponentials.h"
#include "kernel/geometry/vectors.h"
#include "kernel/material/color.h"

namespace shadecast {

enum class ToneMap : std::uint8_t { none, filmic, agx, neutral };

HOST_DEVICE inline float smallest(glm::vec3 v) { return min(v.x, min(v.y, v.z)); }

/// sRGB of the colour clamped to 0..1.
HOST_DEVICE inline glm::vec3 clamped_srgb(glm::vec3 linear) {
  const glm::vec3 c = saturated(linear);
  return {linear_to_srgb(c.r), linear_to_srgb(c.g), linear_to_srgb(c.b)};
}

/// `srgb_to_linear` of a colour in 0..1, to within a few units in the last place. It calls no
/// library, so that it runs in SIMD lanes.
HOST_DEVICE inline glm::vec3 display_to_linear(glm::vec3 c) {
  const auto one = [](float x) {
    const float curved = power_of_two(2.4f * binary_logarithm((x + 0.055f) * (1.0f / 1.055f)));
    return x <= 0.04045f ? x * (1.0f / 12.92f) : curved;
  };
  return {one(c.r), one(c.g), one(c.b)};
}

/// Filmic and AgX span the 16.5 stops from 10 below middle grey to 6.5 above it.
HOST_DEVICE inline float stops_from_middle_grey(float linear) {
  constexpr float middle_grey = 0.18f;
  return min(binary_logarithm(max(linear * (1.0f / middle_grey), 1.0f / 1024.0f)), 6.5f);
}

/// Filmic's medium contrast: a line from black to white, plus a polynomial that is 0 at both.
HOST_DEVICE inline float filmic_curve(float linear) {
  const float x = (stops_from_middle_grey(linear) + 1.75f) / 8.25f;  // -1..1
  float bend = -0.186804f;
  bend = bend * x - 0.347751f;
  bend = bend * x + 0.453909f;
  bend = bend * x + 0.883954f;
  bend = bend * x - 0.338072f;
  bend = bend * x - 0.976555f;
  bend = bend * x - 0.083682f;
  bend = bend * x + 0.634287f;
  bend = bend * x + 0.375154f;
  bend = bend * x - 0.216542f;
  return 0.5f * (1.0f + x) + (1.0f - x * x) * bend;
}

/// Blender's Filmic (T. Sobotka 2017). Very bright colours fade to white before the curve.
HOST_DEVICE inline glm::vec3 filmic(glm::vec3 c) {
  constexpr float fade_from = 8.4094f, fade_per_stop_squared = 5.378e-4f;
  const float peak = largest(c);
  const float stops = binary_logarithm(max(peak * (1.0f / fade_from), 1.0f));
  c += fade_per_stop_squared * stops * stops * (peak - c);
  return {filmic_curve(c.r), filmic_curve(c.g), filmic_curve(c.b)};
}

/// AgX's sigmoid, decoded from its gamma of 2.4 to linear light.
HOST_DEVICE inline float agx_curve(float linear) {
  constexpr float pivot = 0.488773f, slope = 0.145575f, toe = 0.563567f, shoulder = 0.715226f;
  const float line = slope * stops_from_middle_grey(linear);
  const float t = line * (line < 0.0f ? -1.0f / toe : 1.0f / shoulder);
  return power(pivot + line * power(1.0f + t * sqrtf(t), -2.0f / 3.0f), 2.4f);
}

/// The colour of the same hue whose channels span 0..1. Grey has no hue, and gives 0.
HOST_DEVICE inline glm::vec3 pure_hue(glm::vec3 c) {
  const float chroma = largest(c) - smallest(c);
  return (c - smallest(c)) / max(chroma, 1e-12f);
}

/// Blender's AgX (T. Sobotka, and Eary Chow 2023): a curve on each channel between two matrices.
/// The curve shifts hues, and part of that is undone.
HOST_DEVICE inline glm::vec3 agx(glm::vec3 c) {
  // Written in rows, which sum to 1 so that grey stays grey.
  const glm::mat3 inset(0.551705f, 0.366727f, 0.081568f,  //
                        0.141528f, 0.753187f, 0.105285f,  //
                        0.089287f, 0.178984f, 0.731729f);
  const glm::mat3 outset(1.947056f, -0.831224f, -0.115832f,  //
                         -0.298814f, 1.323234f, -0.024420f,  //
                         -0.164400f, -0.243251f, 1.407651f);
  constexpr float hue_restored = 0.588267f;
  c = c * inset;
  glm::vec3 curved(agx_curve(c.r), agx_curve(c.g), agx_curve(c.b));
  curved += hue_restored * (largest(curved) - smallest(curved)) * (pure_hue(c) - pure_hue(curved));
  return clamped_srgb(curved * outset);
}

/// Khronos PBR Neutral (E. Lalish 2024), with the constants of its specification.
HOST_DEVICE inline glm::vec3 pbr_neutral(glm::vec3 c) {
  constexpr float fresnel = 0.04f, knee = 0.8f - fresnel, desaturation = 0.15f;
  const float least = smallest(c);
  c -= least < 2.0f * fresnel ? least - least * least / (4.0f * fresnel) : fresnel;
  const float peak = largest(c);
  if (peak <= knee) return clamped_srgb(c);
  const float new_peak = 1.0f - (1.0f - knee) * (1.0f - knee) / (peak + 1.0f - 2.0f * knee);
  const float kept = 1.0f / (desaturation * (peak - new_peak) + 1.0f);
  return clamped_srgb(c * (kept * new_peak / peak) + (1.0f - kept) * new_peak);
}

/// Linear Rec. 709 light to a display-encoded value in 0..1. NaN and negative light count as none.
HOST_DEVICE inline glm::vec3 tone_mapped(ToneMap map, glm::vec3 linear) {
  // Every map has reached white long before this, and nothing overflows.
  constexpr float brightest = 65536.0f;
  const auto light = [=](float c) { return min(max(c, 0.0f), brightest); };
  const glm::vec3 c(light(linear.r), light(linear.g), light(linear.b));
  switch (map) {
    case ToneMap::filmic: return saturated(filmic(c));
    case ToneMap::agx: return agx(c);
    case ToneMap::neutral: return pbr_neutral(c);
    case ToneMap::none: break;
  }
  return clamped_srgb(c);
}

}  // namespace shadecast
