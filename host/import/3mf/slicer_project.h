#pragma once

#include "import/3mf/package.h"

namespace shadecast::three_mf {

/// How a slicer treats a part of an object.
struct Volume {
  bool is_printed = true;  ///< Modifiers, negative volumes and support volumes are not.
  int material = -1;       ///< Has its filament's colour.
};

/// The settings that Bambu Studio, OrcaSlicer and PrusaSlicer keep beside the model. A package
/// without them has only printed volumes of the default material.
class SlicerProject {
 public:
  SlicerProject(Source& source, Package& package);

  /// Bambu's parts are the components of a built object. Components that share a mesh have one id,
  /// so `index` says which of the object's components this is.
  Volume part(std::string_view object, std::string_view part, std::size_t index);

  /// Prusa's parts are runs of an object's triangles. Gives each run by its first triangle.
  std::map<std::size_t, Volume> runs(std::string_view object);

 private:
  Volume volume(pugi::xml_node object, pugi::xml_node part);

  Source& source_;
  std::map<std::string_view, pugi::xml_node> objects_;
  std::map<std::pair<std::string_view, std::string_view>, pugi::xml_node> parts_;
  std::map<std::pair<std::string_view, std::size_t>, pugi::xml_node> parts_in_order_;
  std::vector<std::string> colors_;  ///< Of each filament. Some may be empty.
  std::map<std::size_t, int> materials_;
};

}  // namespace shadecast::three_mf
