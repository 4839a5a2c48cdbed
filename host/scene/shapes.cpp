#include "scene/shapes.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <glm/gtc/matrix_transform.hpp>

#include "io/error.h"
#include "scene/store_meshes.h"

namespace shadecast {
namespace {

double mean_scale(const glm::dmat4& transform) {
  return std::cbrt(std::abs(glm::determinant(glm::dmat3(transform))));
}

std::vector<Placement> place(std::span<const ObjectDescription> objects) {
  std::vector<Placement> placements;
  for (const ObjectDescription& object : objects) {
    std::optional<double> radius = object.point_radius;
    if (radius) *radius *= mean_scale(object.transform);
    for (std::size_t i = 0; i < object.asset->instances.size(); ++i) {
      const Instance& instance = object.asset->instances[i];
      const glm::dmat4 transform = object.transform * instance.transform;
      placements.push_back(
          {object.asset->meshes[instance.mesh], transform, mean_scale(transform), radius});
      placements.back().hidden = instance.is_hidden();
      placements.back().shows_colors = object.shows_vertex_colors;
      // Only a flat vertex has a motion of its own, or can go without the mesh's colour.
      placements.back().flatten =
          object.travel != nullptr ||
          (!object.shows_vertex_colors && !placements.back().mesh.colors.empty());
      if (const auto& next = object.asset->next_transforms; !next.empty())
        placements.back().next_transform = object.transform * next[i];
      // A material of the scene's makes clear surfaces visible.
      const Mesh& mesh = placements.back().mesh;
      if (mesh.core && (mesh.points || object.material.empty()))
        placements.back().core = &*mesh.core;
    }
  }
  return placements;
}

/// A position that is not finite makes the bounds infinite.
Bounds bounds_of(const Placement& placement) {
  const auto add_range = [&](const tbb::blocked_range<std::size_t>& range, Bounds bounds) {
    for (std::size_t i = range.begin(); i < range.end(); ++i) {
      const glm::dvec3 position = placement.position(i);
      const double radius = placement.radius(i);
      const bool finite = std::isfinite(position.x + position.y + position.z + radius);
      bounds.add(finite ? position : glm::dvec3(0.0), finite ? radius : HUGE_VAL);
    }
    return bounds;
  };
  const tbb::blocked_range<std::size_t> all(0, placement.mesh.positions.size(), grain);
  if (all.size() <= grain) return add_range(all, {});
  return tbb::parallel_reduce(all, Bounds{}, add_range, [](Bounds a, const Bounds& b) {
    a.add(b);
    return a;
  });
}

Bounds bounds_of_core(const Placement& placement) {
  if (!placement.mesh.points) return placement.core->transformed(placement.transform);
  Bounds bounds;
  for (std::size_t i = 0; i < placement.mesh.positions.size(); ++i) {
    if (placement.core->distance_to(placement.mesh.positions[i]) > 0.0) continue;
    bounds.add(placement.position(i), placement.radius(i));
  }
  return bounds;
}

/// Of everything, and of what is visible.
std::pair<Bounds, Bounds> bounds_of(std::span<const Placement> placements) {
  Bounds all, visible;
  for (const Placement& placement : placements) {
    const Bounds own = bounds_of(placement);
    all.add(own);
    if (!placement.hidden) visible.add(placement.core != nullptr ? bounds_of_core(placement) : own);
  }
  return {all, visible.longest_side() > 1e-6 * all.longest_side() ? visible : all};
}

Bounds bounds_of_object_boxes(const ObjectDescription& object) {
  const std::vector<Placement> placements = place({&object, 1});
  std::vector<std::optional<Bounds>> boxes(object.asset->meshes.size());
  Bounds bounds, box;
  for (std::size_t i = 0; i < placements.size(); ++i) {
    const Placement& placement = placements[i];
    const Instance& instance = object.asset->instances[i];
    if (placement.hidden) continue;
    if (placement.mesh.points) {
      bounds.add(bounds_of(placement));
      continue;
    }
    std::optional<Bounds>& own = boxes[instance.mesh];
    if (!own) own = bounds_of(Placement{placement.mesh, glm::dmat4(1.0)});
    if (!instance.joins_previous || i == 0 || placement.transform != placements[i - 1].transform)
      box = {};
    box.add(*own);
    bounds.add(box.transformed(placement.transform));
  }
  return bounds;
}

RenderSpace render_space_for(const Bounds& bounds) {
  RenderSpace space{.scale = std::exp2(-std::ilogb(bounds.longest_side()))};
  // A scene around the origin stays there: its detail is likely near the origin, where floats are
  // densest, rather than at the middle of its bounds.
  for (int axis = 0; axis < 3; ++axis) {
    const double center = bounds.center()[axis];
    if (std::abs(center) > bounds.longest_side()) space.origin[axis] = center;
  }
  return space;
}

void require_within(std::span<const ObjectDescription> objects, const Limits& limits,
                    std::string_view name) {
  double parts = 0, triangles = 0, spheres = 0;
  for (const ObjectDescription& object : objects) {
    limits.parts.require(parts += object.asset->instances.size(), name);
    for (const Instance& instance : object.asset->instances) {
      const Mesh& mesh = object.asset->meshes[instance.mesh];
      triangles += mesh.triangles.size();
      spheres += mesh.points ? mesh.positions.size() : 0;
    }
  }
  limits.triangles.require(triangles, name);
  limits.spheres.require(spheres, name);
}

}  // namespace

Bounds bounds_of(const ObjectDescription& object, Measure measure) {
  if (const Travel* travel = object.travel.get()) {
    return (measure == Measure::visible ? travel->visible : travel->object_boxes)
        .transformed(object.transform);
  }
  if (measure == Measure::object_boxes) return bounds_of_object_boxes(object);
  return bounds_of(place({&object, 1})).second;
}

void add_frame(ObjectDescription object, Travel& travel) {
  object.transform = glm::dmat4(1.0);
  const auto [all, visible] = bounds_of(place({&object, 1}));
  travel.all.add(all);
  travel.visible.add(visible);
  travel.object_boxes.add(bounds_of_object_boxes(object));
}

Shapes build_shapes(std::span<const ObjectDescription> objects, bool linear, bool flatten,
                    const Limits& limits, std::string_view name) {
  require_within(objects, limits, name);
  std::vector<Placement> placements = place(objects);
  for (Placement& placement : placements) placement.flatten |= flatten;
  auto [bounds, visible] = bounds_of(placements);
  const auto geometry = std::make_shared<Geometry>();
  for (const ObjectDescription& object : objects) {
    if (!object.travel) continue;
    bounds.add(object.travel->all.transformed(object.transform));
    visible.add(bounds_of(object, Measure::visible));
    geometry->animation = object.travel;
  }
  const bool spans_frames = geometry->animation != nullptr;
  // A part that is scaled to nothing would leave other frames a tree in no order.
  if (std::ranges::any_of(placements, &Placement::hidden)) geometry->animation = nullptr;
  // Depth is written as a float, in scene units.
  if (!(bounds.longest_side() < 1e30)) {
    throw Error("{}: coordinates are not finite, or lie more than 1e30 apart", name);
  }
  if (!(bounds.longest_side() > 1e-30)) throw Error("{}: nothing to draw: it has no extent", name);

  const RenderSpace space = render_space_for(bounds);
  geometry->bounds = {space.from_scene(bounds.low), space.from_scene(bounds.high)};
  geometry->parts.resize(placements.size());
  const glm::dmat4 to_scene =
      glm::scale(glm::translate(glm::dmat4(1.0), space.origin), glm::dvec3(1.0 / space.scale));
  tbb::parallel_for(std::size_t{0}, placements.size(), [&](std::size_t part) {
    geometry->parts[part] = {glm::mat4x3(glm::inverse(placements[part].transform) * to_scene)};
  });
  for (std::size_t part = 0, object = 0; object < objects.size(); ++object) {
    for (std::size_t i = 0; i < objects[object].asset->instances.size(); ++i)
      geometry->parts[part++].object = object;
  }
  store_meshes(placements, space, linear, *geometry);
  return {geometry, space, bounds, visible, spans_frames};
}

}  // namespace shadecast
