#include "import/assimp/collada_precision.h"

#include <fmt/ranges.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <span>
#include <vector>

#include "asset/bounds.h"
#include "import/common/words.h"

namespace shadecast {
namespace {

using Element = pugi::xml_node;

/// Nearer than this to the origin, a float's steps are under a ten-thousandth of a unit.
constexpr double far_out = 1024.0;

/// Empty if a word is no finite number.
std::vector<double> numbers_in(Element element) {
  std::vector<double> numbers;
  for (std::string_view rest = trimmed(element.child_value()); !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n"));
    const std::optional<double> number = to_number(word);
    if (!number || !(std::abs(*number) < 1e15)) return {};
    numbers.push_back(*number);
    rest = trimmed(rest.substr(word.size()));
  }
  return numbers;
}

/// assimp reads at most fifteen decimals, and whole numbers exactly.
void set_numbers(Element element, std::span<const double> numbers) {
  element.text() = fmt::format("{:.9f}", fmt::join(numbers, " ")).c_str();
}

/// The nearest whole numbers that floats hold, or nothing if the point is near the origin.
std::optional<glm::dvec3> large_part(glm::dvec3 point) {
  if (!(glm::length(point) >= far_out && glm::length(point) < 1e15)) return std::nullopt;
  return glm::round(glm::vec3(point));
}

void add_translation(Element node, glm::dvec3 offset) {
  set_numbers(node.prepend_child("translate"), {&offset.x, 3});
}

/// Returns what it has taken from every position.
std::optional<glm::dvec3> recentre(Element mesh) {
  const std::string_view url = mesh.child("vertices")
                                   .find_child_by_attribute("input", "semantic", "POSITION")
                                   .attribute("source")
                                   .value();
  if (url.empty()) return std::nullopt;
  const Element source = mesh.find_child_by_attribute("source", "id", &url[1]);
  if (source.child("technique_common").child("accessor").attribute("stride").as_int() != 3)
    return std::nullopt;
  std::vector<double> numbers = numbers_in(source.child("float_array"));
  Bounds bounds;
  for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) bounds.add(glm::make_vec3(&numbers[i]));
  const std::optional<glm::dvec3> middle = large_part(bounds.center());
  if (!middle || glm::length(*middle) < 16.0 * bounds.longest_side()) return std::nullopt;
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] -= (*middle)[static_cast<int>(i % 3)];
  set_numbers(source.child("float_array"), numbers);
  return middle;
}

/// The node keeps its id and the large part of its translation. A new child gets all the rest.
bool split_translation(Element node) {
  glm::dmat4 matrix(1.0);
  std::vector<Element> steps, contents;
  for (const Element child : node.children()) {
    const std::string_view kind = child.name();
    if (kind == "lookat" || kind == "skew") return false;
    const std::size_t count = kind == "matrix"                         ? 16
                              : kind == "rotate"                       ? 4
                              : kind == "translate" || kind == "scale" ? 3
                                                                       : 0;
    (count == 0 ? contents : steps).push_back(child);
    if (count == 0) continue;
    const std::vector<double> n = numbers_in(child);
    if (n.size() != count) return false;
    const glm::dvec3 vector = glm::make_vec3(n.data());
    if (kind == "matrix") matrix *= glm::transpose(glm::make_mat4(n.data()));
    if (kind == "translate") matrix = glm::translate(matrix, vector);
    if (kind == "scale") matrix = glm::scale(matrix, vector);
    if (kind == "rotate" && n[3] != 0.0) matrix = glm::rotate(matrix, glm::radians(n[3]), vector);
  }
  const std::optional<glm::dvec3> large = large_part(matrix[3]);
  if (!large) return false;
  for (const Element step : steps) node.remove_child(step);
  Element rest = node.append_child("node");
  matrix[3] -= glm::dvec4(*large, 0.0);
  matrix = glm::transpose(matrix);
  set_numbers(rest.append_child("matrix"), {glm::value_ptr(matrix), 16});
  for (const Element child : contents) rest.append_move(child);
  add_translation(node, *large);
  return true;
}

struct NodeCollector : pugi::xml_tree_walker {
  bool for_each(Element& element) override {
    if (element.name() == std::string_view("node")) nodes.push_back(element);
    return true;
  }

  std::vector<Element> nodes;
};

}  // namespace

bool split_far_coordinates(Element collada) {
  // A skin finds its joints by name, and its bind matrices expect the positions as they are.
  if (!collada.child("library_controllers").child("controller").empty()) return false;
  std::map<std::string, glm::dvec3> middles;
  for (const Element library : collada.children("library_geometries")) {
    for (const Element geometry : library.children("geometry")) {
      if (const auto middle = recentre(geometry.child("mesh")))
        middles['#' + std::string(geometry.attribute("id").value())] = *middle;
    }
  }
  NodeCollector found;
  collada.traverse(found);
  bool has_changed = !middles.empty();
  for (Element node : found.nodes) {
    const auto range = node.children("instance_geometry");
    for (const Element instance : std::vector(range.begin(), range.end())) {
      const auto middle = middles.find(instance.attribute("url").value());
      if (middle == middles.end()) continue;
      Element holder = node.insert_child_before("node", instance);
      holder.append_move(instance);
      add_translation(holder, middle->second);
    }
    has_changed |= split_translation(node);
  }
  return has_changed;
}

}  // namespace shadecast
