#include "batch/run/staging.h"

#include <fmt/ranges.h>

#include <numeric>

#include "session/documents.h"

namespace shadecast {
namespace {

bool leaves_light_alone(const std::string& key) {
  return key == "camera" || key.starts_with("camera.") || key.starts_with("image.background") ||
         key == "image.tone_map" || key == "image.exposure";
}

bool changes_subjects_box(const std::string& key) {
  if (key == "frame" || key == "objects" || key == "objects.0") return true;
  // A transform applies after the normalisation, and is meant to show.
  for (const char* other :
       {"scale", "rotate", "translate", "matrix", "quaternion", "name", "category"}) {
    if (key.starts_with(fmt::format("objects.0.{}", other))) return false;
  }
  return key.starts_with("objects.0.");
}

/// A preset's lamps give way to any light that the user chooses.
bool relights_each_view(const Job& job, const SceneDescription& description) {
  const SceneOptions& options = job.render.scene;
  std::vector<Setting> settings = options.settings;
  for (const auto& more : {job.sweep.variants[0], first_settings(options.variations),
                           first_settings(options.view_variations)})
    settings.insert(settings.end(), more.begin(), more.end());
  return job.preset && job.preset->relights_each_view && description.has_subject &&
         description.lights_follow_subject && description.look == job.preset->look &&
         std::ranges::none_of(settings, [](const Setting& setting) {
           return setting.key.starts_with("environment") || setting.key.starts_with("lights");
         });
}

std::vector<ViewLights> draw_view_lights(const Job& job, const CameraDescription& own,
                                         const std::string& name) {
  std::vector<ViewLights> lights;
  for (const Shot& shot : choose_shots(job.views, {}, name)) {
    glm::dvec3 eye =
        own.position.value_or(orbit_direction(own.azimuth_degrees, own.elevation_degrees));
    if (job.views.orbits()) eye = shot.back;
    if (job.views.sampler == Sampler::file) eye = job.views.given[shot.index].position;
    Random random(job.views.seed, fmt::format("lamps {} of {}", shot.index, name));
    lights.push_back(ViewLights::draw(eye == glm::dvec3(0.0) ? eye : glm::normalize(eye), random));
  }
  return lights;
}

/// Views under one light follow each other, and so share its bake.
std::vector<ViewGroup> group_views(const std::vector<std::vector<Setting>>& varied) {
  using Values = std::vector<std::string>;
  std::map<Values, std::map<Values, std::vector<std::size_t>>> by_light;
  for (std::size_t view = 0; view < varied.size(); ++view) {
    Values light, rest;
    for (const Setting& each : varied[view])
      (leaves_light_alone(each.key) ? rest : light).push_back(each.value);
    by_light[light][rest].push_back(view);
  }
  std::vector<ViewGroup> groups;
  for (auto& [light, by_rest] : by_light) {
    for (bool is_later = false; auto& [rest, views] : by_rest)
      groups.push_back({std::move(views), std::exchange(is_later, true)});
  }
  return groups;
}

}  // namespace

Staging::Staging(const Job& job, const Recipe& recipe, std::size_t variant, const Input& input,
                 SceneLoader& loader)
    : job_(job), recipe_(recipe), variant_(variant), input_(input), loader_(loader) {
  const SceneOptions& options = recipe.scene_options;
  varied_ = draw_settings(options.variations, options.seed, input.name);
  if (options.view_variations.empty()) {
    std::vector<std::size_t>& views = groups_.emplace_back().views;
    views.resize(job.views.count);
    std::iota(views.begin(), views.end(), 0);
  } else {
    for (int view = 0; view < job.views.count; ++view) {
      varied_views_.push_back(
          draw_settings(options.view_variations, options.seed, input.name, view));
    }
    groups_ = group_views(varied_views_);
  }
  description_ = describe({});
  if (!relights_each_view(job, description_)) return;
  view_lights_ = draw_view_lights(job, description_.camera, input.name);
  groups_.clear();
  for (std::size_t view = 0; view < view_lights_.size(); ++view) groups_.push_back({{view}});
}

const PlacedScene& Staging::begin_frame(int frame) {
  frame_ = frame;
  placed_ = {};
  return placed_ = place(description_, measure_all_poses());
}

std::vector<Viewpoint> Staging::aim(double& depth_step) {
  const std::vector<Shot> shots = choose_shots(job_.views, placed_.subject, input_.name);
  std::vector<Viewpoint> views(shots.size());
  for (const ViewGroup& group : groups_) {
    const PlacedScene placed = place(group, placed_.scene.look);
    std::vector<Shot> own;
    for (const std::size_t view : group.views) own.push_back(shots[view]);
    const std::vector<Viewpoint> aimed = aim_shots(job_.views, own, placed.scene, placed.subject);
    depth_step = std::max(depth_step, depth_unit(placed.scene, aimed));
    for (std::size_t i = 0; i < aimed.size(); ++i) views[group.views[i]] = aimed[i];
  }
  return views;
}

Scene Staging::scene_of(const ViewGroup& group) {
  Scene scene = place(group, group.has_last_light ? last_look_ : nullptr).scene;
  last_look_ = scene.look;
  return scene;
}

std::optional<Bounds> Staging::measure_all_poses() {
  std::vector<std::vector<Setting>> shapes{first_settings(recipe_.scene_options.view_variations)};
  std::optional<std::size_t> time_range;
  for (std::size_t i = 0; i < shapes[0].size(); ++i) {
    const Variation& variation = recipe_.scene_options.view_variations[i];
    const std::string key = fmt::format("{}", fmt::join(split_key(variation.key), "."));
    if (!changes_subjects_box(key)) continue;
    if (key == "objects.0.time" && variation.choices.empty()) {
      time_range = i;
      continue;
    }
    const std::vector<Setting> values = variation.extremes();
    for (std::size_t known = shapes.size(), k = 0; k < known; ++k) {
      for (const Setting& value : std::span(values).subspan(1))
        shapes.emplace_back(std::vector(shapes[k]))[i] = value;
    }
  }
  if (!description_.has_subject || (shapes.size() == 1 && !time_range)) return std::nullopt;

  Bounds all;
  for (const std::vector<Setting>& settings : shapes) {
    SceneDescription shape = describe(settings);
    shape.frame = shape.frame.value_or(frame_);
    // Gives the time as the clip has clamped it.
    const auto measure_at = [&](std::optional<double> seconds) {
      SceneDescription posed = shape;
      if (seconds) posed.objects[0].pose.seconds = seconds;
      all.add(measure_asset(loader_, posed, job_.options.keep_units));
      return posed.objects[0].asset->moment.value_or(Moment()).seconds;
    };
    const double first = measure_at({});
    if (!time_range) continue;
    const double last = measure_at(recipe_.scene_options.view_variations[*time_range].high[0]);
    constexpr int steps = 32;
    for (int step = 1; step < steps && first < last; ++step)
      measure_at(glm::mix(first, last, 1.0 * step / steps));
  }
  return all;
}

SceneDescription Staging::describe(std::span<const Setting> for_view) {
  std::vector<Setting> drawn = varied_;
  drawn.insert(drawn.end(), for_view.begin(), for_view.end());
  SceneDescription description = recipe_.describe(variant_, drawn);
  if (!drawn.empty()) {
    const std::vector<Path> usual = named_files(recipe_.variants[variant_]);
    for (const Path& file : named_files(description)) {
      if (std::ranges::count(usual, file) == 0) drawn_files_.insert(file);
    }
  }
  if (description.has_subject) name_asset(description, {input_.source}, job_.render.scene.up);
  description.seed_name = input_.name;
  return description;
}

PlacedScene Staging::place(SceneDescription description, const std::optional<Bounds>& measured) {
  description.frame = description.frame.value_or(frame_);
  return description.has_subject
             ? place_asset(loader_, std::move(description), job_.options.keep_units, measured)
             : place_scene(loader_, std::move(description));
}

PlacedScene Staging::place(const ViewGroup& group, std::shared_ptr<const Look> look) {
  std::vector<Setting> drawn;
  if (!view_lights_.empty()) drawn = view_lights_[group.views[0]].settings();
  if (!varied_views_.empty())
    std::ranges::copy(varied_views_[group.views[0]], std::back_inserter(drawn));
  if (drawn.empty()) return placed_;
  SceneDescription description = describe(drawn);
  description.kept_look = std::move(look);
  return place(std::move(description), placed_.measured);
}

}  // namespace shadecast
