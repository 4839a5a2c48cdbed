#include "import/obj/mtl.h"

#include <cmath>

#include "import/common/text_reader.h"

namespace shadecast {
namespace {

template <class Value, std::size_t count>
Value MtlMaterial::*field_for(
    const std::pair<std::string_view, Value MtlMaterial::*> (&table)[count],
    std::string_view keyword) {
  for (const auto& [name, field] : table) {
    if (name == keyword) return field;
  }
  return nullptr;
}

constexpr std::pair<std::string_view, std::optional<glm::vec3> MtlMaterial::*> colors[] = {
    {"kd", &MtlMaterial::diffuse},
    {"ks", &MtlMaterial::specular},
    {"ke", &MtlMaterial::emission},
};

constexpr std::pair<std::string_view, std::optional<float> MtlMaterial::*> numbers[] = {
    {"ns", &MtlMaterial::shininess},    {"d", &MtlMaterial::opacity},
    {"tr", &MtlMaterial::transparency}, {"illum", &MtlMaterial::illumination},
    {"pr", &MtlMaterial::roughness},    {"pm", &MtlMaterial::metallic},
};

constexpr std::pair<std::string_view, MtlMap MtlMaterial::*> maps[] = {
    {"map_kd", &MtlMaterial::diffuse_map},   {"map_ks", &MtlMaterial::specular_map},
    {"map_ke", &MtlMaterial::emission_map},  {"map_d", &MtlMaterial::opacity_map},
    {"map_pr", &MtlMaterial::roughness_map}, {"map_pm", &MtlMaterial::metallic_map},
    {"norm", &MtlMaterial::normal_map},      {"map_kn", &MtlMaterial::normal_map},
    {"bump", &MtlMaterial::bump_map},        {"map_bump", &MtlMaterial::bump_map},
    {"map_ns", &MtlMaterial::shininess_map}, {"map_refl", &MtlMaterial::reflection_map},
    {"refl", &MtlMaterial::reflection_map},
};

float finite(double number, const TextReader& text) {
  const auto narrowed = static_cast<float>(number);
  if (!std::isfinite(narrowed)) text.fail("a material holds {}; give a finite number", number);
  return narrowed;
}

/// Moves past the next word if it is `wanted`.
bool accept_word(TextReader& text, std::string_view wanted) {
  const char* before = text.position();
  if (is_keyword(text.word(), wanted)) return true;
  text.seek(before);
  return false;
}

glm::vec3 read_color(TextReader& text) {
  if (accept_word(text, "spectral") || accept_word(text, "xyz")) {
    text.fail("spectral and CIE XYZ colours are not supported; give red, green and blue");
  }
  const float red = finite(text.number(), text);
  if (text.at_line_end()) return glm::vec3(red);
  return {red, finite(text.number(), text), finite(text.number(), text)};
}

/// The options and the file name of a texture statement, in either order. It works on the line's
/// own text, because "#" and blanks are common in file names.
class MapStatement {
 public:
  explicit MapStatement(TextReader& text) : text_(text), rest_(text.rest_of_line()) {}

  MtlMap read() {
    const char* name_begin = nullptr;
    const char* name_end = nullptr;
    while (!rest_.empty()) {
      const std::string_view word = take();
      if (read_option(lower_case(word))) continue;
      if (name_begin == nullptr) name_begin = word.data();
      name_end = word.data() + word.size();
    }
    map_.file = unquoted({name_begin, name_end});
    return map_;
  }

 private:
  std::string_view peek() const {
    const std::size_t quote = rest_.starts_with('"') ? rest_.find('"', 1) : std::string_view::npos;
    return rest_.substr(0,
                        quote != std::string_view::npos ? quote + 1 : rest_.find_first_of(" \t"));
  }

  std::string_view take() {
    const std::string_view word = peek();
    rest_ = trimmed(rest_.substr(word.size()));
    return word;
  }

  /// One to three numbers, of which the first two matter.
  glm::vec2 take_numbers(float usual) {
    glm::vec3 values(usual);
    for (int i = 0; i < 3; ++i) {
      const std::optional<double> number = to_number(peek());
      if (!number && (i == 0 || has_decimal_comma(peek()))) text_.fail_on(peek(), "a number");
      if (!number) break;
      values[i] = finite(*number, text_);
      take();
    }
    return values;
  }

  bool read_option(std::string_view option) {
    if (option == "-o") {
      map_.use.transform[2] = take_numbers(0);
    } else if (option == "-s") {
      const glm::vec2 scale = take_numbers(1);
      map_.use.transform[0].x = scale.x;
      map_.use.transform[1].y = scale.y;
    } else if (option == "-bm") {
      map_.bump_scale = take_numbers(1).x;
    } else if (option == "-clamp") {
      map_.use.wrap_u = map_.use.wrap_v = is_keyword(take(), "on") ? Wrap::clamp : Wrap::repeat;
    } else if (option == "-imfchan") {
      const std::size_t channel = std::string_view("rgbml").find(lower_case(take()));
      if (channel != std::string_view::npos) map_.channel = static_cast<std::uint8_t>(channel);
    } else if (option == "-t" || option == "-mm" || option == "-boost" || option == "-texres") {
      take_numbers(0);
    } else if (option == "-blendu" || option == "-blendv" || option == "-cc" || option == "-type" ||
               option == "-colorspace") {
      take();
    } else {
      return false;
    }
    return true;
  }

  TextReader& text_;
  std::string_view rest_;
  MtlMap map_;
};

void read_statement(TextReader& text, std::string_view keyword, MtlMaterial& material) {
  if (const auto color = field_for(colors, keyword)) {
    material.*color = read_color(text);
  } else if (const auto number = field_for(numbers, keyword)) {
    accept_word(text, "-halo");
    material.*number = finite(text.number(), text);
  } else if (const auto map = field_for(maps, keyword)) {
    material.*map = MapStatement(text).read();
    material.named_files.push_back((material.*map).file);
  } else if (keyword.starts_with("map_") || keyword == "disp" || keyword == "decal") {
    material.named_files.push_back(MapStatement(text).read().file);
  } else if (keyword == "ka" && material.from_blender) {
    material.ambient = read_color(text);
  }
}

}  // namespace

void read_mtl(std::string_view content, const Path& path, MtlLibrary& library) {
  TextReader text(content, path.native(), TextReader::Syntax::wavefront);
  MtlMaterial* material = nullptr;
  const std::string first_line = lower_case(content.substr(0, content.find_first_of("\r\n", 16)));
  const bool from_blender = contains(first_line, "blender") && contains(first_line, "mtl");
  for (; text.next_word(); text.skip_line()) {
    const std::string keyword = lower_case(text.word());
    if (is_binary(keyword)) text.fail_on(keyword, "a statement");
    if (keyword == "newmtl") {
      const std::string name(unquoted(text.rest_of_line()));
      material = &(library[name] = {
                       .name = name, .folder = path.parent_path(), .from_blender = from_blender});
    } else if (material != nullptr) {
      read_statement(text, keyword, *material);
    }
  }
}

}  // namespace shadecast
