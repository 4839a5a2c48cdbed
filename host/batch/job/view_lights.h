#pragma once

#include <glm/glm.hpp>

#include "io/hash.h"
#include "io/json.h"
#include "session/setting.h"

namespace shadecast {

/// The light of one view, drawn as TRELLIS.2 draws it: one to three white point lamps, and an even
/// white sky.
struct ViewLights {
  struct Lamp {
    glm::dvec3 position;
    double intensity;
    double radius;
  };

  /// `to_camera` is a unit vector from the origin.
  static ViewLights draw(glm::dvec3 to_camera, Random& random);

  /// As a scene file lists lights.
  Json lamps_json(bool z_up) const;
  std::vector<Setting> settings() const;

  std::vector<Lamp> lamps;
  double sky = 0.0;
};

}  // namespace shadecast
