#pragma once

#include "kernel/film/image_settings.h"
#include "kernel/geometry/sample_pattern.h"
#include "kernel/geometry/surface.h"
#include "kernel/light/environment.h"
#include "kernel/light/lamp.h"
#include "kernel/material/objects_view.h"
#include "kernel/scene/ground_map.h"
#include "kernel/scene/surfels.h"

namespace shadecast {

/// Ambient occlusion, and the invisible floor that shows it.
struct Occlusion {
  int rays = 0;  ///< For each pixel; 0 turns ambient occlusion off.
  float distance = 0.0f;

  float ground_opacity = 0.0f;  ///< Of a full shadow; 0 turns the ground off.
  float ground_height = 0.0f;
  int ground_rays = 0;
};

enum class Integrator : std::uint8_t { direct, baked, path };

/// How light is followed.
struct Transport {
  Integrator integrator = Integrator::direct;
  int bounces = 4;
  int bake_paths = 32;             ///< For each surfel.
  float brightest_bounce = 10.0f;  ///< The most that one path adds after its first vertex.
  float per_emitted_power = 0.0f;  ///< One over the emitters' sum of brightness times area.
  float brightest_emitter = 0.0f;
};

/// A glowing primitive.
struct Emitter {
  std::uint32_t primitive;
  std::uint32_t part;
};

/// All that an integrator reads.
struct SceneView : ObjectsView {
  View<const Light> lights;
  EnvironmentView environment;
  Occlusion occlusion;
  ImageSettings image;
  SamplePattern pattern;
  FilterWidth sample_filter;
  Rgba8 empty_pixel{};       ///< Of the picture, where it shows only the background.
  bool has_shadows = false;  ///< Or ambient occlusion. Their edges need a shading for each sample.
  Transport transport;
  View<const Emitter> emitters;
  View<const float> emitter_cdf;  ///< Running, up to 1.
  SurfelsView surfels;
  GroundMap ground_map;
};

}  // namespace shadecast
