#pragma once

#include <span>

#include "io/limits.h"
#include "scene/description.h"

namespace shadecast {

/// Whether a pose of this scene could come from a clip.
bool needs_clips(const SceneDescription& description);

/// Empty for a null asset, and for one that is posed already.
std::span<const Clip> clips_of(const Asset* asset);

/// Makes what each object shows of its asset: a pose, or some of its atoms. It keeps the last
/// scene's, so that the same choices give the same assets, and frames are measured once.
class Poser {
 public:
  /// Each object has its asset, and gets a repaired one in place of one that `has_choices`.
  void pose_objects(SceneDescription& description, const Limits& limits);

 private:
  /// All that decides an object's asset, but the frame.
  struct Choices {
    std::shared_ptr<const Asset> source;
    const Clip* clip = nullptr;
    double start = 0.0;  ///< Seconds.
    int frames = 0;      ///< 0 if it stands still.
    bool shows_water = false;
    bool colors_chains = false;
    // These two change only its size.
    std::optional<double> point_radius;
    bool has_own_materials = true;

    bool operator==(const Choices&) const = default;
    std::shared_ptr<const Asset> make(int frame, bool with_motion, std::string_view name,
                                      const Limits& limits) const;
  };

  struct Posed {
    Choices choices;
    int frame = 0;
    std::shared_ptr<const Asset> asset;
    std::shared_ptr<const Travel> travel;
  };

  static Choices choices_of(const ObjectDescription& object, const SceneDescription& description);

  std::vector<Posed> last_;
};

}  // namespace shadecast
