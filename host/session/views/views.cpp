#include "session/views/views.h"

#include "io/hash.h"
#include "scene/read/json_field.h"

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
double default_distance(const ViewPlan& plan, const Scene& scene, const Subject& subject) {
  if (subject.eye) return glm::distance(*subject.eye, subject.center) / subject.longest_side;
  double radius = std::sqrt(3.0) / 2.0;
  if (plan.moves_in) {
    const Bounds& bounds = scene.shapes.visible;
    const glm::dvec3 reach = glm::abs(bounds.center() - subject.center) + bounds.size() / 2.0;
    radius = std::min(radius, glm::length(reach) / subject.longest_side);
  }
  const double focal_length =
      perspective({}, glm::dmat3(1.0), scene.camera.fov_degrees, scene.image).focal_length.y;
  // The outermost pixels stay empty, where the image has any to spare.
  const double half_side = std::min(scene.image.width, scene.image.height) / 2.0;
  const double half_angle = std::atan(std::max(half_side - 1.0, half_side / 2.0) / focal_length);
  return std::ceil(100.0 * radius / std::sin(half_angle)) / 100.0;
}

}  // namespace

ViewPlan parse_views(const std::string& text, bool z_up) {
  if (text == "camera") return {.sampler = Sampler::camera};
  const std::size_t colon = text.find(':');
  for (const auto& [name, sampler] : samplers) {
    if (colon == std::string::npos || text.substr(0, colon) != name) continue;
    return {sampler, parse_whole("--views " + text, text.substr(colon + 1), 1, most_views)};
  }
  std::error_code ignored;
  if (!std::filesystem::exists(text, ignored)) {
    throw UsageError(
        "--views {}: there is no such camera file; name one, or write sphere:N, "
        "upper:N, ring:N, random:N, hammersley:N or camera",
        text);
  }
  ViewPlan plan{.sampler = Sampler::file, .given = read_cameras(text, z_up)};
  plan.count = static_cast<int>(plan.given.size());
  return plan;
}

std::vector<Viewpoint> make_views(const ViewPlan& plan, const Scene& scene, const Subject& subject,
                                  std::string_view name) {
  if (plan.sampler == Sampler::camera) return {scene_viewpoint(scene)};
  std::vector<Viewpoint> views;
  views.reserve(plan.count);
  if (plan.sampler == Sampler::file) {
    for (const GivenCamera& camera : plan.given) {
      views.push_back(camera.lens ? camera.viewpoint(scene.image)
                                  : with_lens(scene, camera.position, camera.axes));
    }
    return views;
  }
  const double usual = default_distance(plan, scene, subject);
  const Range distances = plan.distance.value_or(Range{usual, usual});
  Random random(plan.seed, name);
  Directions directions(plan, subject, random);
  for (int index = 0; index < plan.count; ++index) {
    const glm::dvec3 back = directions.at(index);
    const double distance = distances.at(random.next()) * subject.longest_side;
    views.push_back(with_lens(scene, subject.center + distance * back, upright_axes(back)));
  }
  return views;
}

}  // namespace shadecast
