#include "session/poser.h"

#include <algorithm>

#include "asset/atoms.h"
#include "asset/pose.h"
#include "asset/repair/repair.h"
#include "import/common/words.h"
#include "scene/shapes.h"

namespace shadecast {
namespace {

[[noreturn]] void refuse_clip(const ObjectDescription& object) {
  const PoseDescription& pose = object.pose;
  const std::span<const Clip> clips = clips_of(object.asset.get());
  std::string known = clips.empty() ? "it has none" : "its clips are";
  constexpr std::size_t max_listed = 200;
  for (std::size_t i = 0; i < std::min(clips.size(), max_listed); ++i) {
    known += fmt::format("{} {} \"{}\"", i == 0 ? "" : ",", i, clips[i].name);
  }
  throw Error("{}: there is no clip \"{}\"; {}", object.file.string(),
              pose.clip_name.value_or(std::to_string(pose.clip_index.value_or(0))), known);
}

const Clip& chosen_clip(const ObjectDescription& object) {
  const std::vector<Clip>& clips = object.asset->animation->clips;
  std::size_t index = object.pose.clip_index.value_or(0);
  if (const std::optional<std::string>& name = object.pose.clip_name) {
    index = std::ranges::find(clips, *name, &Clip::name) - clips.begin();
    if (index == clips.size()) index = to_count(*name).value_or(index);
  }
  if (index >= clips.size()) refuse_clip(object);
  if (!clips[index].problem.empty()) {
    throw Error("{}: clip {} cannot be played: {}", object.file.string(), index,
                clips[index].problem);
  }
  return clips[index];
}

/// Blender opens at frame 1 of 24 a second. It puts glTF's time 0 at frame 0 and FBX's at frame 1,
/// a .blend file opens as it was saved, and a USD stage at its start.
std::optional<double> blenders_seconds(const Path& file) {
  const std::string extension = lower_extension(file);
  if (extension == ".blend" || extension.starts_with(".usd")) return std::nullopt;
  return extension == ".fbx" ? 0.0 : 1.0 / 24.0;
}

}  // namespace

std::span<const Clip> clips_of(const Asset* asset) {
  return asset != nullptr && asset->animation ? asset->animation->clips : std::span<const Clip>();
}

bool needs_clips(const SceneDescription& description) {
  return std::ranges::any_of(description.objects, [&](const ObjectDescription& object) {
    return !object.pose.at_rest &&
           (description.frames || object.pose.names_clip() || object.pose.seconds ||
            (description.poses_as_blender && blenders_seconds(object.file)));
  });
}

Poser::Choices Poser::choices_of(const ObjectDescription& object,
                                 const SceneDescription& description) {
  Choices choices{.source = object.asset,
                  .shows_water = object.shows_water,
                  .colors_chains = object.colors_chains};
  const PoseDescription& pose = object.pose;
  if (!object.asset->animation || pose.at_rest) return choices;
  std::optional<double> seconds = pose.seconds;
  if (!seconds && !description.frames && !pose.names_clip()) {
    if (description.poses_as_blender) seconds = blenders_seconds(object.file);
    if (!seconds) return choices;
  }
  const Clip& clip = chosen_clip(object);
  choices.clip = &clip;
  choices.start = std::clamp(seconds.value_or(clip.start()), clip.start(), clip.end());
  if (description.frames && !seconds) {
    choices.frames = *description.frames;
    choices.point_radius = object.point_radius;
    choices.has_own_materials = object.material.empty();
  }
  return choices;
}

std::shared_ptr<const Asset> Poser::Choices::make(int frame, bool with_motion,
                                                  std::string_view name,
                                                  const Limits& limits) const {
  const auto seconds_of = [&](int number) {
    return frames > 1 ? glm::mix(start, clip->end(), number / (frames - 1.0)) : start;
  };
  const bool has_next = with_motion && frame + 1 < frames;
  Asset asset = source->animation
                    ? posed(*source, clip, seconds_of(frame),
                            has_next ? std::optional(seconds_of(frame + 1)) : std::nullopt)
                    : with_atoms_chosen(*source, shows_water, colors_chains);
  repair(asset, name, limits);
  return std::make_shared<const Asset>(std::move(asset));
}

void Poser::pose_objects(SceneDescription& description, const Limits& limits) {
  std::vector<Posed> made;
  for (ObjectDescription& object : description.objects) {
    const Asset& given = *object.asset;
    if (object.pose.names_clip() && !given.animation && !given.moment) refuse_clip(object);
    if (!given.has_choices()) continue;
    Posed now{choices_of(object, description)};
    const Choices& choices = now.choices;
    now.frame = choices.frames > 0 ? description.frame.value_or(0) : 0;
    for (const std::vector<Posed>* known : {&last_, &made}) {
      const auto same = std::ranges::find(*known, choices, &Posed::choices);
      if (same == known->end()) continue;
      now.travel = same->travel;
      if (same->frame == now.frame) now.asset = same->asset;
    }
    if (choices.frames > 0 && !now.travel) {
      Travel travel;
      for (int frame = 0; frame < choices.frames; ++frame) {
        object.asset = choices.make(frame, false, object.file.native(), limits);
        add_frame(object, travel);
      }
      now.travel = std::make_shared<const Travel>(travel);
    }
    if (!now.asset) now.asset = choices.make(now.frame, true, object.file.native(), limits);
    object.asset = now.asset;
    object.travel = now.travel;
    made.push_back(std::move(now));
  }
  // A description that is posed already comes here again when it is loaded.
  if (!made.empty()) last_ = std::move(made);
}

}  // namespace shadecast
