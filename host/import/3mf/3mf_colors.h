#pragma once

#include "import/3mf/package.h"

namespace shadecast::three_mf {

/// A resource that triangles index: colours, or places in one texture.
struct PropertyGroup {
  std::vector<glm::vec4> colors;
  std::vector<glm::vec2> uvs;
  int material = -1;
};

/// The groups of one model part, each read when it is first used.
class Properties {
 public:
  Properties(Source& source, Package& package, pugi::xml_node resources);

  /// Empty for the kinds that are not supported, which are noted as repairs.
  const PropertyGroup& group(std::string_view id);

 private:
  PropertyGroup read(pugi::xml_node element);
  int add_textured_material(std::string_view id);
  pugi::xml_node resource(std::string_view id) const;

  Source& source_;
  Package& package_;
  std::map<std::string_view, pugi::xml_node> resources_;
  std::map<std::string_view, PropertyGroup> groups_;
};

/// "#RRGGBB" or "#RRGGBBAA".
glm::vec4 read_color(const Source& source, std::string_view text);

/// Throws if the attribute is absent or no number.
double number(const Source& source, pugi::xml_node element, std::string_view name);

}  // namespace shadecast::three_mf
