#include "cpu/lane_lighting.h"

#include <algorithm>
#include <utility>

// Each loop takes copies of what all lanes share, so that the compiler knows that its stores leave
// those alone.

namespace shadecast {
namespace {

/// How each lamp reaches a batch's points. It is a loop of its own, so the large ones know no lamp.
struct Incidences {
  Lanes<glm::vec3> to_light;
  Lanes<float> falloff, sine;

  Incidence get(int i) const { return {to_light.get(i), 0.0f, falloff.get(i), sine.get(i)}; }

  void set(int i, const Incidence& in) {
    to_light.set(i, in.to_light), falloff.set(i, in.falloff), sine.set(i, in.sine);
  }

  void find(const Light& lamp, const Camera& camera, const Lanes<glm::vec3>& position, int count) {
    if (lamp.type == Light::Type::directional) {
      const Incidence same = round_incidence(lamp, camera, {});
      return for_each_lane(count, [&](int i) { set(i, same); });
    }
    for (int i = 0; i < count; ++i) set(i, round_incidence(lamp, camera, position.get(i)));
  }
};

template <Model model>
void add_lamp(glm::vec3 color, float shininess, const Incidences& in, const SurfaceBatch& points,
              const ClassicBatch& batch, Lanes<glm::vec3>& light) {
  for_each_lane(points.count, [&](int i) {
    const Reflectance at{batch.albedo.get(i), batch.specular.get(i), shininess, batch.ramp.get(i)};
    const glm::vec3 lit = color * reflected(model, at, batch.normal.get(i), in.to_light.get(i),
                                            -points.direction.get(i));
    light.set(i, light.get(i) + lit * in.falloff.get(i));
  });
}

/// Calls `body.operator()<model>()`.
template <class Body, std::size_t... each>
void with_model(Model model, const Body& body, std::index_sequence<each...>) {
  ((model == Model{each} ? body.template operator()<Model{each}>() : void()), ...);
}

/// Making the BSDF again in each loop costs less than storing it would.
template <PbrKind kind>
void light_kind(const SceneView& scene, const Camera camera, const SurfaceBatch& points,
                PbrBatch& batch, Lanes<glm::vec3>& light) {
  const auto bsdf_of = [&](int i) {
    return Bsdf(batch.inputs.get<kind>(i), points.surface.get(i), points.side.get(i) < 0.0f,
                -points.direction.get(i));
  };
  // Arithmetic stands in for the choices of `EnvironmentView::around`.
  const glm::vec3 ambient = scene.environment.ambient;
  const float evenness = scene.environment.is_even ? 1.0f : 0.0f;
  const glm::mat3 axes = scene.environment.studio_follows_camera
                             ? glm::mat3(camera.right, camera.up, -camera.forward)
                             : glm::mat3(1.0f);
  const auto around = [&](glm::vec3 direction, float roughness) {
    const glm::vec3 d = direction * axes;
    return ambient * glm::mix(studio(d.x, d.y, d.z, roughness), 1.0f, evenness);
  };
  for_each_lane(points.count, [&](int i) {
    const Bsdf bsdf = bsdf_of(i);
    Onward onward;
    const float kept = choose_onward(bsdf, false, onward);
    const auto gathered = [&](const CosineLobe& lobe) { return around(lobe.axis, lobe.roughness); };
    const glm::vec3 lit =
        bsdf.diffuse_albedo() * around(bsdf.normal, 1.0f) + bsdf.glossy_under(gathered, kept);
    light.set(i, light.get(i) + batch.occlusion.get(i) * lit);
    if (kind == PbrKind::glass || kind == PbrKind::all) {
      batch.refracted.set(i, onward.refracted), batch.reflected.set(i, onward.reflected);
    }
  });
  Incidences in;
  for (std::size_t lamp = 0; lamp < scene.lights.size(); ++lamp) {
    in.find(scene.lights[lamp], camera, points.surface.position, points.count);
    const glm::vec3 color = scene.lights[lamp].color;
    for_each_lane(points.count, [&](int i) {
      const glm::vec3 lit = color * lit_by_disc(bsdf_of(i), in.get(i));
      light.set(i, light.get(i) + lit * in.falloff.get(i));
    });
  }
}

}  // namespace

IN_LANES void light_batch(const SceneView& scene, const Camera& camera, const Material& material,
                          const SurfaceBatch& points, const ClassicBatch& batch,
                          Lanes<glm::vec3>& light) {
  const glm::vec3 ambient = scene.environment.ambient;
  for_each_lane(points.count,
                [&](int i) { light.set(i, light.get(i) + batch.albedo.get(i) * ambient); });
  Incidences in;
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& lamp = scene.lights[i];
    in.find(lamp, camera, points.surface.position, points.count);
    if (!is_attenuated(material.model) && !lamp.inverse_square) {
      std::ranges::fill(in.falloff.values, 1.0f);
    }
    const auto add = [&]<Model model>() {
      add_lamp<model>(lamp.color, material.shininess, in, points, batch, light);
    };
    with_model(material.model, add, std::make_index_sequence<std::size(models)>());
  }
}

IN_LANES void light_batch(const SceneView& scene, const Camera& camera, const Material& material,
                          const SurfaceBatch& points, PbrBatch& batch, Lanes<glm::vec3>& light) {
  switch (kind_of(material)) {
    case PbrKind::base: return light_kind<PbrKind::base>(scene, camera, points, batch, light);
    case PbrKind::sheen: return light_kind<PbrKind::sheen>(scene, camera, points, batch, light);
    case PbrKind::glass: return light_kind<PbrKind::glass>(scene, camera, points, batch, light);
    case PbrKind::all: return light_kind<PbrKind::all>(scene, camera, points, batch, light);
  }
}

}  // namespace shadecast
