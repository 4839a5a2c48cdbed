#pragma once

#include "batch/inputs/input.h"
#include "batch/job/recipe.h"
#include "session/placement.h"

namespace shadecast {

/// Views that drew equal values, and so share a scene.
struct ViewGroup {
  std::vector<std::size_t> views;
  bool has_last_light = false;  ///< It differs from the group before in nothing that light needs.
};

/// Makes the scenes of one variant of an input: one for each frame and group of views.
class Staging {
 public:
  Staging(const Job& job, const Recipe& recipe, std::size_t variant, const Input& input,
          SceneLoader& loader);

  /// What was drawn for the asset, and for each view if anything was.
  const std::vector<Setting>& varied() const { return varied_; }
  const std::vector<std::vector<Setting>>& varied_views() const { return varied_views_; }
  const std::vector<ViewLights>& view_lights() const { return view_lights_; }
  const SceneDescription& description() const { return description_; }
  const std::vector<ViewGroup>& groups() const { return groups_; }
  /// Those that a drawn value has named so far.
  const std::set<Path>& drawn_files() const { return drawn_files_; }

  /// Goes on to a frame. Its scene decides the normalisation, and serves all views unless they
  /// vary.
  const PlacedScene& begin_frame(int frame);
  /// The frame's cameras. It raises `depth_step` to the `depth_unit` that suits them all.
  std::vector<Viewpoint> aim(double& depth_step);
  /// Call it for the groups in their order.
  Scene scene_of(const ViewGroup& group);

 private:
  /// If views draw the subject's pose, a box that holds every pose that they could draw. It does
  /// not depend on which ones they do.
  std::optional<Bounds> measure_all_poses();
  SceneDescription describe(std::span<const Setting> for_view);
  PlacedScene place(SceneDescription description, const std::optional<Bounds>& measured);
  PlacedScene place(const ViewGroup& group, std::shared_ptr<const Look> look);

  const Job& job_;
  const Recipe& recipe_;
  std::size_t variant_;
  const Input& input_;
  SceneLoader& loader_;

  std::vector<Setting> varied_;
  std::vector<std::vector<Setting>> varied_views_;
  std::vector<ViewLights> view_lights_;
  std::vector<ViewGroup> groups_;
  std::set<Path> drawn_files_;
  SceneDescription description_;
  int frame_ = 0;
  PlacedScene placed_;
  std::shared_ptr<const Look> last_look_;
};

}  // namespace shadecast
