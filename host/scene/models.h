#pragma once

#include <string_view>

#include "material/material.h"

namespace shadecast {

struct ModelEntry {
  std::string_view name;
  Model value;
  float default_shininess;
};

/// In the order of the enumeration. The formulas are in material/lighting.h.
inline constexpr ModelEntry models[] = {
    {"unlit", Model::unlit, 1.0f},
    {"lambert", Model::lambert, 1.0f},
    {"half-lambert", Model::half_lambert, 1.0f},
    {"phong", Model::phong, 10.0f},
    {"phong-classic", Model::phong_classic, 10.0f},
    {"blinn-phong", Model::blinn_phong, 128.0f},
    {"toon-ramp", Model::toon_ramp, 1.0f},
    {"view-blinn-phong", Model::view_blinn_phong, 48.0f},
    {"pbr", Model::pbr, 1.0f},
};

}  // namespace shadecast
