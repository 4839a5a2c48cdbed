#pragma once

#include "session/loader.h"
#include "session/up_option.h"

namespace shadecast {

/// A change to one key of a document, such as "materials.red.gloss".
struct Setting {
  enum class Kind : std::uint8_t {
    json,     ///< The value is JSON, or else plain text.
    text,     ///< It is text even where it looks like JSON, as a file's name can.
    turn_on,  ///< There is no value. The key becomes true, unless it holds settings already.
  };

  std::string key;
  std::string value;
  Kind kind = Kind::json;
};

/// How an input becomes a scene. Every front end fills one of these.
struct SceneOptions {
  std::optional<Path> scene_template;  ///< Around an asset.
  UpAxes up;
  std::vector<Setting> settings;  ///< Later ones win.
  bool normals_in_camera_space = false;
  bool world_normals_z_up = false;
  LoadOptions load;
  std::string default_look;  ///< For a document that names none.
  Measure subject_measure = Measure::visible;
  std::uint64_t seed = 0;
};

}  // namespace shadecast
