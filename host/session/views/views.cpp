#include "session/views/views.h"

#include "import/common/words.h"
#include "io/hash.h"
#include "scene/read/json_field.h"
#include "session/variation.h"

namespace shadecast {
namespace {

constexpr Choice<Sampler> samplers[] = {{"sphere", Sampler::sphere},
                                        {"upper", Sampler::upper},
                                        {"ring", Sampler::ring},
                                        {"random", Sampler::random},
                                        {"hammersley", Sampler::hammersley}};

constexpr double ring_elevation_degrees = 20.0;
constexpr double golden_angle_degrees = 137.50776405003785;

/// Mirrors the binary digits about the point (van der Corput).
double radical_inverse(unsigned index) {
  double value = 0.0;
  for (double digit = 0.5; index != 0; index >>= 1, digit /= 2) value += (index & 1) * digit;
  return value;
}

/// Equal steps of `share` cut equal areas from the band (Archimedes).
double elevation_by_area(Range degrees, double share) {
  const Range height{std::sin(glm::radians(degrees.low)), std::sin(glm::radians(degrees.high))};
  return glm::degrees(std::asin(std::clamp(height.at(share), -1.0, 1.0)));
}

class Directions {
 public:
  Directions(const ViewPlan& plan, const Subject& subject, Random& random)
      : plan_(plan), random_(random), shift_{random.next(), random.next()} {
    band_ = {plan.sampler == Sampler::upper ? 0.0 : -90.0, 90.0};
    if (plan.sampler == Sampler::ring) {
      double elevation = ring_elevation_degrees;
      if (subject.eye) {
        const glm::dvec3 back = *subject.eye - subject.center;
        first_azimuth_ = glm::degrees(std::atan2(back.x, back.z));
        elevation = glm::degrees(std::atan2(back.y, std::hypot(back.x, back.z)));
      }
      band_ = {elevation, elevation};
    }
    band_ = plan.elevation_degrees.value_or(band_);
  }

  glm::dvec3 at(int index) {
    const double count = plan_.count;
    switch (plan_.sampler) {
      case Sampler::ring:
        return orbit_direction(first_azimuth_ + 360.0 * index / count,
                               band_.at(index / std::max(count - 1.0, 1.0)));
      case Sampler::angles:
        return orbit_direction(plan_.angles_degrees[index].x, plan_.angles_degrees[index].y);
      case Sampler::random: {
        const double azimuth = 360.0 * random_.next();
        return orbit_direction(azimuth, elevation_by_area(band_, random_.next()));
      }
      case Sampler::hammersley: {
        // As TRELLIS does: a quarter of the points fill the lower half, and yaw 0 is +X.
        const double u = (index + shift_[0]) / count;
        return orbit_direction(
            90.0 + 360.0 * (radical_inverse(index) + shift_[1]),
            elevation_by_area(band_, u < 0.25 ? 2.0 * u : (2.0 * u + 1.0) / 3.0));
      }
      default:  // A Fibonacci lattice, from the top down.
        return orbit_direction(golden_angle_degrees * index,
                               elevation_by_area(band_, 1.0 - (index + 0.5) / count));
    }
  }

 private:
  const ViewPlan& plan_;
  Random& random_;
  double shift_[2];
  Range band_;
  double first_azimuth_ = 0.0;
};

/// Unless the scene has its own, the least, in hundredths, from which no corner is cropped.
double default_distance(const ViewPlan& plan, const Scene& scene, const Subject& subject,
                        double focal_length) {
  if (subject.eye) return glm::distance(*subject.eye, subject.center) / subject.longest_side;
  double radius = std::sqrt(3.0) / 2.0;
  if (plan.moves_in) {
    const Bounds& bounds = scene.shapes.visible;
    const glm::dvec3 reach = glm::abs(bounds.center() - subject.center) + bounds.size() / 2.0;
    radius = std::min(radius, glm::length(reach) / subject.longest_side);
  }
  // The outermost pixels stay empty, where the image has any to spare.
  const double half_side = std::min(scene.image.width, scene.image.height) / 2.0;
  const double half_angle = std::atan(std::max(half_side - 1.0, half_side / 2.0) / focal_length);
  return std::ceil(100.0 * radius / std::sin(half_angle)) / 100.0;
}

/// Of the least sphere about the subject's centre that holds what is visible, in longest sides.
double own_radius(const Scene& scene, const Subject& subject) {
  const Shapes& shapes = scene.shapes;
  double radius = 0.0;
  const auto add = [&](const Hit& hit, glm::vec3 point, double reach) {
    if (hit.part >= subject.parts) return;
    const glm::dvec3 seen =
        glm::clamp(shapes.space.to_scene(point), shapes.visible.low, shapes.visible.high);
    radius = std::max(radius, glm::distance(seen, subject.center) + reach / shapes.space.scale);
  };
  if (shapes.spans_frames) {
    for (int i = 0; i < 8; ++i) add({}, shapes.space.from_scene(shapes.visible.corner(i)), 0.0);
    return std::min(radius / subject.longest_side, std::sqrt(3.0) / 2.0);
  }
  shapes.geometry->for_each_triangle(
      [&](const Hit& hit, auto... corners) { (add(hit, corners, 0.0), ...); });
  shapes.geometry->for_each_sphere(
      [&](const Hit& hit, Sphere ball) { add(hit, ball.center, ball.radius); });
  return radius / subject.longest_side;
}

double fov_at(const ViewPlan& plan, Range degrees, double share) {
  if (!plan.fov_by_nearness) return degrees.at(share);
  // A sphere fits at its radius over the sine of half the angle.
  const auto nearness = [](double fov) { return std::pow(std::sin(glm::radians(fov) / 2.0), 2); };
  return 2.0 * glm::degrees(std::asin(
                   std::sqrt(Range{nearness(degrees.low), nearness(degrees.high)}.at(share))));
}

Viewpoint given_viewpoint(const GivenCamera& camera, const Scene& scene) {
  const std::optional<double> height = scene.camera.ortho_height;
  if (camera.needs_ortho_height && !height) {
    throw UsageError(
        "--views: the file's cameras are orthographic, and it does not say how much they see; add "
        "--set camera.ortho_height=H, which is 1.2 for Hunyuan3D");
  }
  const Viewpoint own = with_lens(scene, camera.position, camera.axes);
  if (!camera.lens) return own;
  const Viewpoint given = camera.viewpoint(scene.image);
  constexpr double rounding = 1e-3;  // Of a file with four digits.
  if (height && !(given.orthographic &&
                  std::abs(given.focal_length.y / own.focal_length.y - 1.0) < rounding)) {
    throw UsageError(
        "--views: the camera file gives a lens, and camera.ortho_height another; take the lens out "
        "of the file, or add --set camera.ortho_height=null");
  }
  return given;
}

ViewPlan parse_angles(const std::string& text, std::string_view list) {
  ViewPlan plan{.sampler = Sampler::angles};
  for (const std::string& pair : split_values(list)) {
    const std::vector<std::string> both = split_values(pair, '/');
    const auto angle = [&](int i) {
      return both.size() == 2 ? to_number(both[i]).value_or(NAN) : NAN;
    };
    if (!std::isfinite(angle(0)) || !(std::abs(angle(1)) <= 90.0)) {
      throw UsageError(
          "--views {}: write each view as AZIMUTH/ELEVATION in degrees, with the elevation from "
          "-90 to "
          "90, as in angles:0/20,90/20",
          text);
    }
    plan.angles_degrees.emplace_back(angle(0), angle(1));
  }
  if (plan.angles_degrees.empty() || plan.angles_degrees.size() > max_views)
    throw UsageError("--views angles: give 1 to {} views", max_views);
  plan.count = static_cast<int>(plan.angles_degrees.size());
  return plan;
}

/// Straight above or below, the azimuth still says how the picture is turned.
glm::dmat3 axes_of(const ViewPlan& plan, const Shot& shot) {
  if (plan.sampler != Sampler::angles) return upright_axes(shot.back);
  const glm::dvec2 angles = plan.angles_degrees[shot.index];
  return upright_axes(shot.back, orbit_direction(angles.x, angles.y + 90.0));
}

}  // namespace

ViewPlan parse_views(const std::string& text, bool z_up) {
  if (text == "axes") return parse_angles(text, "0/0,90/0,180/0,270/0,0/90,0/-90");
  if (text.starts_with("angles:")) return parse_angles(text, std::string_view(text).substr(7));
  if (text == "camera") return {.sampler = Sampler::camera};
  const std::size_t colon = text.find(':');
  for (const auto& [name, sampler] : samplers) {
    if (colon == std::string::npos || text.substr(0, colon) != name) continue;
    return {sampler, parse_whole("--views " + text, text.substr(colon + 1), 1, max_views)};
  }
  std::error_code ignored;
  if (!std::filesystem::exists(text, ignored)) {
    throw UsageError(
        "--views {}: there is no such camera file; name one, or write sphere:N, "
        "upper:N, ring:N, random:N, hammersley:N, axes, angles:AZ/EL,... or camera",
        text);
  }
  ViewPlan plan{.sampler = Sampler::file, .given = read_cameras(text, z_up)};
  plan.count = static_cast<int>(plan.given.size());
  return plan;
}

std::vector<Shot> choose_shots(const ViewPlan& plan, const Subject& subject,
                               std::string_view name) {
  Random random(plan.seed, name), lenses(plan.seed, fmt::format("lenses of {}", name));
  Directions directions(plan, subject, random);
  std::vector<Shot> shots(plan.count);
  for (int index = 0; index < plan.count; ++index) {
    Shot& shot =
        shots[index] = {static_cast<std::size_t>(index), directions.at(index), random.next()};
    if (plan.fov_degrees) shot.fov_degrees = fov_at(plan, *plan.fov_degrees, lenses.next());
  }
  return shots;
}

std::vector<Viewpoint> aim_shots(const ViewPlan& plan, std::span<const Shot> shots,
                                 const Scene& scene, const Subject& subject) {
  const bool fits = plan.orbits() && !plan.distance && plan.fit != Fit::usual;
  const double radius =
      fits && plan.fit == Fit::own_sphere ? own_radius(scene, subject) : std::sqrt(3.0) / 2.0;
  const double half_side = std::min(scene.image.width, scene.image.height) / 2.0;
  Scene lensed = scene;
  std::vector<Viewpoint> views;
  views.reserve(shots.size());
  for (const Shot& shot : shots) {
    if (shot.fov_degrees) {
      lensed.camera.fov_degrees = *shot.fov_degrees;
      lensed.camera.ortho_height.reset();
    }
    if (plan.sampler == Sampler::camera) {
      views.push_back(scene_viewpoint(lensed));
    } else if (plan.sampler == Sampler::file) {
      views.push_back(given_viewpoint(plan.given[shot.index], lensed));
    } else {
      const double focal_length =
          perspective({}, glm::dmat3(1.0), lensed.camera.fov_degrees, scene.image).focal_length.y;
      const double distance = plan.distance ? plan.distance->at(shot.distance_share)
                              : fits        ? radius / std::sin(std::atan(half_side / focal_length))
                                            : default_distance(plan, scene, subject, focal_length);
      views.push_back(with_lens(lensed,
                                subject.center + distance * subject.longest_side * shot.back,
                                axes_of(plan, shot)));
    }
  }
  return views;
}

std::vector<Viewpoint> make_views(const ViewPlan& plan, const Scene& scene, const Subject& subject,
                                  std::string_view name) {
  return aim_shots(plan, choose_shots(plan, subject, name), scene, subject);
}

}  // namespace shadecast
