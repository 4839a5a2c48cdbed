#include "import/3mf/3mf_colors.h"

#include <charconv>

#include "import/common/words.h"

namespace shadecast::three_mf {
namespace {

Wrap read_wrap(std::string_view style) {
  return style == "mirror"                     ? Wrap::mirror
         : style == "clamp" || style == "none" ? Wrap::clamp
                                               : Wrap::repeat;
}

}  // namespace

glm::vec4 read_color(const Source& source, std::string_view text) {
  std::uint32_t bits = 0;
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9) ||
      std::from_chars(text.data() + 1, text.data() + text.size(), bits, 16).ptr !=
          text.data() + text.size()) {
    source.fail("the colour {} is not #RRGGBB or #RRGGBBAA", excerpt(text));
  }
  if (text.size() == 7) bits = bits << 8 | 255;
  return glm::vec4(bits >> 24, bits >> 16 & 255, bits >> 8 & 255, bits & 255) / 255.0f;
}

double number(const Source& source, pugi::xml_node element, std::string_view name) {
  const std::string_view text = attribute(element, name);
  if (const std::optional<double> value = to_number(text)) return *value;
  source.fail("the {} of a {} is {}, {}", name, excerpt(element.name()), excerpt(text),
              has_decimal_comma(text) ? "which has a decimal comma" : "not a number");
}

Properties::Properties(Source& source, Package& package, pugi::xml_node resources)
    : source_(source), package_(package) {
  for (const pugi::xml_node element : resources.children())
    resources_.emplace(attribute(element, "id"), element);
}

const PropertyGroup& Properties::group(std::string_view id) {
  const auto known = groups_.find(id);
  return known != groups_.end() ? known->second : groups_[id] = read(resource(id));
}

pugi::xml_node Properties::resource(std::string_view id) const {
  const auto found = resources_.find(id);
  return found != resources_.end() ? found->second : pugi::xml_node();
}

PropertyGroup Properties::read(pugi::xml_node element) {
  PropertyGroup group;
  const std::string_view kind = local_name(element.name());
  if (kind == "basematerials") {
    for (const pugi::xml_node base : children(element, "base")) {
      group.colors.push_back(read_color(source_, attribute(base, "displaycolor")));
    }
  } else if (kind == "colorgroup") {
    for (const pugi::xml_node color : children(element, "color")) {
      group.colors.push_back(read_color(source_, attribute(color, "color")));
    }
  } else if (kind == "texture2dgroup") {
    for (const pugi::xml_node place : children(element, "tex2coord")) {
      group.uvs.emplace_back(number(source_, place, "u"), number(source_, place, "v"));
    }
    group.material = add_textured_material(attribute(element, "texid"));
  } else {
    source_.repair("missing material", kind.empty() ? "a property group is not defined"
                                                    : excerpt(kind) + " is not supported");
  }
  return group;
}

int Properties::add_textured_material(std::string_view id) {
  const pugi::xml_node texture = resource(id);
  const std::string path(attribute(texture, "path"));
  std::optional<std::string> bytes = package_.unpack(path);
  if (!bytes || bytes->empty()) {
    source_.repair("missing texture", path);
    return -1;
  }
  Asset& asset = source_.asset;
  SourceMaterial material{.name = path};
  material.values.specular = glm::vec3(0);
  material.values.color_map = {.texture = static_cast<int>(asset.images.size()),
                               .wrap_u = read_wrap(attribute(texture, "tilestyleu")),
                               .wrap_v = read_wrap(attribute(texture, "tilestylev")),
                               .nearest = attribute(texture, "filter") == "nearest"};
  asset.images.push_back(
      {fmt::format("{}: {}", source_.name(), path), Blob::from(std::move(*bytes))});
  asset.materials.push_back(std::move(material));
  return static_cast<int>(asset.materials.size()) - 1;
}

}  // namespace shadecast::three_mf
