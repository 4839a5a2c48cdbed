#include "import/assimp/mend_collada.h"

#include <cmath>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "import/assimp/collada_precision.h"
#include "import/common/words.h"

namespace shadecast {
namespace {

using Node = pugi::xml_node;
using Values = std::map<std::string, std::string, std::less<>>;

/// Each `<phong>`, `<lambert>` and the like.
std::vector<Node> models_of(Node effect) {
  std::vector<Node> models;
  for (const Node technique : effect.child("profile_COMMON").children("technique")) {
    for (const char* name : {"phong", "blinn", "lambert", "constant"}) {
      if (const Node model = technique.child(name)) models.push_back(model);
    }
  }
  return models;
}

/// The numbers of the `<newparam>` or `<setparam>` elements right below `scope`.
void add_values(Node scope, const char* element, const char* key, Values& values) {
  for (const Node parameter : scope.children(element)) {
    const std::string name = parameter.attribute(key).value();
    for (const char* type : {"float", "float4", "color"}) {
      if (const Node value = parameter.child(type)) values[name] = value.child_value();
    }
    if (const Node value = parameter.child("float3"))
      values[name] = std::string(value.child_value()) + " 1";
  }
}

class Mender {
 public:
  Mender(Source& source, Node root) : source_(source), root_(root) {
    for (const Node library : root.children("library_effects")) {
      for (const Node effect : library.children("effect"))
        effects_[effect.attribute("id").value()] = effect;
    }
  }

  /// Returns whether anything has changed.
  bool run() {
    for (const Node library : root_.children("library_materials")) {
      for (const Node material : library.children("material"))
        specialize(material.child("instance_effect"));
    }
    for (const auto& [id, effect] : effects_) resolve(effect, {});
    if (has_inverted_transparency()) invert_transparency();
    return changed_;
  }

 private:
  /// A material that sets its effect's parameters gets a copy of it.
  void specialize(Node instance) {
    Values given;
    add_values(instance, "setparam", "ref", given);
    const std::string_view url = instance.attribute("url").value();
    if (given.empty() || url.empty()) return;
    const auto effect = effects_.find(url.substr(1));
    if (effect == effects_.end()) return;
    // Any number of materials can name one large effect.
    std::ostringstream text;
    effect->second.print(text, "", pugi::format_raw);
    source_.limits().unpacked_bytes.require(copied_ += static_cast<double>(text.view().size()),
                                            source_.name());
    Node copy = effect->second.parent().append_copy(effect->second);
    const std::string id = fmt::format("{}.copy{}", effect->first, effects_.size());
    copy.attribute("id") = id.c_str();
    instance.attribute("url") = ('#' + id).c_str();
    effects_[id] = copy;
    resolve(copy, std::move(given));
  }

  void resolve(Node effect, Values given) {
    Values values;
    const Node profile = effect.child("profile_COMMON");
    for (const Node scope : {effect, profile, profile.child("technique")})
      add_values(scope, "newparam", "sid", values);
    given.merge(values);
    for (const Node model : models_of(effect)) {
      for (Node slot : model.children()) {
        const Node reference = slot.child("param");
        if (!reference) continue;
        const auto value = given.find(std::string_view(reference.attribute("ref").value()));
        if (value == given.end()) {
          source_.repair(
              "missing material",
              fmt::format("the parameter {}", excerpt(reference.attribute("ref").value())));
          continue;
        }
        slot.remove_child(reference);
        const bool is_number = to_number(trimmed(value->second)).has_value();
        slot.append_child(is_number ? "float" : "color").text() = value->second.c_str();
        changed_ = true;
      }
    }
  }

  /// Those with a `<transparency>` that is not a texture's.
  std::vector<Node> translucent_models() const {
    std::vector<Node> found;
    for (const auto& [id, effect] : effects_) {
      for (const Node model : models_of(effect)) {
        if (!model.child("transparency").child("float").empty() &&
            model.child("transparent").child("texture").empty()) {
          found.push_back(model);
        }
      }
    }
    return found;
  }

  /// Before COLLADA 1.4.1 gave `<transparent>` its `opaque` attribute, 0 was solid. SketchUp kept
  /// to that until 7.1. Other such files are known by a material that would be invisible, and none
  /// that is solid.
  bool has_inverted_transparency() const {
    const std::string tool =
        root_.child("asset").child("contributor").child_value("authoring_tool");
    if (const std::size_t name = tool.find("SketchUp"); name != std::string::npos) {
      const std::size_t digits = tool.find_first_of("0123456789", name);
      if (digits != std::string::npos) return std::strtod(&tool[digits], nullptr) < 7.05;
    }
    std::set<double> values;
    for (const Node model : translucent_models()) {
      const double value = model.child("transparency").child("float").text().as_double(1);
      if (model.child("transparent").attribute("opaque").empty() && !std::isnan(value))
        values.insert(value);
    }
    return values.contains(0) && !values.contains(1);
  }

  void invert_transparency() {
    for (Node model : translucent_models()) {
      Node color = model.child("transparent");
      if (!color.attribute("opaque").empty()) continue;
      if (!color)
        (color = model.append_child("transparent")).append_child("color").text() = "1 1 1 1";
      color.append_attribute("opaque") = "RGB_ZERO";
      source_.repair("inverted transparency", "0 is read as solid");
      changed_ = true;
    }
  }

  Source& source_;
  Node root_;
  std::map<std::string, Node, std::less<>> effects_;
  double copied_ = 0;
  bool changed_ = false;
};

}  // namespace

Blob mend_collada(Source& source) {
  const std::string_view bytes = source.file().bytes;
  pugi::xml_document document;
  // What is wrong with a damaged file is for assimp to say.
  if (!document.load_buffer(bytes.data(), bytes.size())) return source.file();
  const Node root = document.child("COLLADA");
  for (const Node library : root.children("library_images")) {
    for (const Node image : library.children("image")) {
      source.mention(trimmed(image.child_value("init_from")));
      source.mention(trimmed(image.child("init_from").child_value("ref")));
    }
  }
  const bool has_mended_effects = Mender(source, root).run();
  if (!split_far_coordinates(root) && !has_mended_effects) return source.file();
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return Blob::from(std::move(text).str());
}

}  // namespace shadecast
