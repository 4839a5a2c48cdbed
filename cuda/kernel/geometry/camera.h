#pragma once

#include "kernel/geometry/ray.h"

namespace shadecast {

/// A pinhole or orthographic camera. Image positions are in pixels from the top left corner.
struct Camera {
  glm::vec3 position;
  glm::vec3 right;
  glm::vec3 up;
  glm::vec3 forward;
  /// A pixel's width and height: at depth 1, or everywhere if orthographic.
  glm::vec2 pixel_size;
  glm::vec2 principal_point;
  bool orthographic = false;
  float skipped_depth = 0.0f;  ///< Empty space between the true position and `position`.
  /// Pixels outside [first, last) see only the background.
  glm::ivec2 first{0};
  glm::ivec2 last{0};
  bool fades_ground = false;  ///< Whether the ground's shadow ends inside the picture.

  HOST_DEVICE bool may_see(int x, int y) const {
    return x >= first.x && x < last.x && y >= first.y && y < last.y;
  }

  HOST_DEVICE Ray ray_through(glm::vec2 image_position) const {
    const glm::vec2 at = (image_position - principal_point) * pixel_size;
    const glm::vec3 offset = at.x * right - at.y * up;
    return orthographic ? Ray{position + offset, forward} : Ray{position, unit(forward + offset)};
  }

  /// Along the viewing axis, from `position`.
  HOST_DEVICE float depth_of(const Ray& ray, const Hit& hit) const {
    return hit.distance * glm::dot(ray.direction, forward);
  }

  HOST_DEVICE float pixel_width_at(glm::vec3 point) const {
    return pixel_size.y * (orthographic ? 1.0f : glm::distance(position, point));
  }

  HOST_DEVICE glm::vec3 to_eye(glm::vec3 point) const {
    return orthographic ? -forward : unit(position - point);
  }

  /// Camera space has +X right, +Y up and the view along -Z.
  HOST_DEVICE glm::vec3 to_world(glm::vec3 v) const {
    return v.x * right + v.y * up - v.z * forward;
  }
  HOST_DEVICE glm::vec3 to_camera(glm::vec3 v) const {
    return {glm::dot(v, right), glm::dot(v, up), -glm::dot(v, forward)};
  }
};

}  // namespace shadecast
