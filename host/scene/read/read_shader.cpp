#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/read/read_scene.h"
#include "scene/read/shader_textures.h"
#include "scene/read/stock_material.h"
#include "shaderlab/parse/tokens.h"

namespace shadecast {
namespace {

using shaderlab::Property;
using shaderlab::Uniform;
using shaderlab::UniformKind;

constexpr double largest_float = 3e38;

/// As listed in the manual of Unity 2019.4. Only white is opaque.
glm::vec4 default_color(const std::string& name, bool linear) {
  if (name == "white") return glm::vec4(1.0f);
  if (name == "black") return glm::vec4(0.0f);
  if (name == "red") return {1.0f, 0.0f, 0.0f, 0.0f};
  if (name == "bump") return {0.5f, 0.5f, 1.0f, 0.5f};
  return {glm::vec3(linear && !name.starts_with("linear") ? srgb_to_linear(0.5f) : 0.5f), 0.5f};
}

double read_number(const Field& field) {
  return field.is_boolean() ? field.boolean() : field.number(-largest_float, largest_float);
}

/// A number, or a list of them at any depth.
void read_numbers(const Field& field, std::vector<float>& numbers) {
  if (!field.is_array()) return numbers.push_back(static_cast<float>(read_number(field)));
  for (const Field& element : field.elements()) read_numbers(element, numbers);
}

class ShaderReader {
 public:
  ShaderReader(const Field& owner, const Path& folder, SceneDescription& scene)
      : owner_(owner), folder_(folder), scene_(scene) {
    Path path = read_path(owner.require("shader", "\"Rim.shader\""), folder);
    if (lower_extension(path) == ".mat")
      path = material_.emplace(shaderlab::read_material_file(path)).shader;
    // Before reading, so that an edit in between is noticed.
    if (!is_stock()) shader_.files = {Stamp::take(path)};
    file_ = material_ ? material_->read_shader() : shaderlab::read_shader_file(path);
    shader_.main_texture = file_.main_texture();
    shader_.main_color_name = file_.main_color();
    if (const auto f = owner.find("properties")) {
      for (const auto& [name, field] : f->members()) given_.emplace(name, field);
    }
  }

  bool is_stock() const { return material_ && material_->stock != nullptr; }

  /// If the material has a stock shader, adds it to the scene's in our own models.
  bool add_as_stock(const std::string& material_name) {
    if (!material_ || material_->stock == nullptr) return false;
    std::set<std::string>& keywords = material_->keywords;
    for (const auto& entry : given_) follow_property(entry.first, keywords);
    if (const auto f = owner_.find("keywords")) {
      for (const Field& word : f->elements())
        keywords.emplace(stock_keywords[word.index_in(stock_keywords)]);
    }
    ShaderDescription values = read(false);
    if (const std::optional<Field> tiling = take(values.main_texture + "_ST")) {
      const std::vector<double> numbers = tiling->numbers(4, 4);
      values.numbers[values.main_texture + "_ST"].assign(numbers.begin(), numbers.end());
    }
    for (const auto& [name, field] : given_) refuse_unknown(name, field, "");
    StockMaterial stock = stock_material(*material_, scene_.image.linear, values, scene_.images);
    scene_.materials[material_name] = std::move(stock.material);
    scene_.stock_properties[material_name] = std::move(stock.properties);
    std::ranges::move(values.files, std::back_inserter(scene_.unity_files));
    std::ranges::move(values.warnings, std::back_inserter(scene_.unity_warnings));
    return true;
  }

  ShaderDescription read(bool compiles) {
    variant_.gamma = !scene_.image.linear;
    if (const auto f = owner_.find("keywords")) {
      for (const Field& keyword : f->elements()) variant_.keywords.push_back(keyword.string());
    }
    if (material_) {
      shader_.is_material = true;
      for (const Path& file : material_->files) shader_.files.push_back(Stamp::take(file));
      for (const std::string& guid : material_->mentioned_guids) {
        if (const auto file = material_->project.file_with_guid(guid))
          scene_.mentioned_files.push_back(*file);
      }
      variant_.saved_keywords = material_->keywords;
      variant_.disabled_light_modes = material_->disabled_light_modes;
    }
    shader_.has_own_color = given_.contains(shader_.main_color_name);
    for (const Property& property : file_.properties) read_property(property, take(property.name));
    read_time();
    if (!compiles) return std::move(shader_);

    const shaderlab::ShaderPlan plan = plan_shader(file_, variant_);
    // Before compiling, which leaves time to edit them.
    for (const Path& file : std::span(plan.files).subspan(1))
      shader_.files.push_back(Stamp::take(file));
    shader_.compiled = shaderlab::CompiledShader::of(plan);
    for (const auto& [line, text] : shader_.compiled->generated().warnings)
      warn(fmt::format(":{}: {}", line, text));
    read_other_uniforms();
    return std::move(shader_);
  }

 private:
  std::optional<Field> take(const std::string& name) {
    auto entry = given_.extract(name);
    return entry ? std::optional(entry.mapped()) : std::nullopt;
  }

  void warn(const std::string& text) {
    const Repair warning{"shader", file_.path.string() + text};
    if (std::ranges::count(shader_.warnings, warning) == 0) shader_.warnings.push_back(warning);
  }

  void read_property(const Property& property, const std::optional<Field>& field) {
    if (property.is_texture()) return read_texture(property, field);
    const std::array numbers = material_ ? material_->value_of(property) : property.value;
    glm::vec4 value(numbers[0], numbers[1], numbers[2], numbers[3]);
    const bool single =
        property.type == Property::Type::number || property.type == Property::Type::integer;
    if (field && property.type == Property::Type::color) {
      value = field->color(true);
    } else if (field && !single) {
      value = glm::vec4(0.0f);
      std::ranges::copy(field->numbers(2, 4), &value.x);
    } else if (field) {
      value = glm::vec4(read_single(property, *field));
    }
    if (single) variant_.numbers[property.name] = value.x;
    // Unity keeps an [HDR] colour as it reaches the shader. A scene's colours are always sRGB.
    const bool is_srgb =
        property.type == Property::Type::color && (field || property.attribute("hdr") == nullptr);
    if (scene_.image.linear && (is_srgb || property.attribute("gamma") != nullptr)) {
      value = {srgb_to_linear(glm::vec3(value)), value.a};
    }
    shader_.numbers[property.name].assign(&value.x, &value.x + (single ? 1 : 4));
  }

  float read_single(const Property& property, const Field& field) {
    const Property::Attribute* choices = property.attribute("keywordenum");
    if (choices != nullptr && field.is_string()) {
      return static_cast<float>(field.index_in(
          std::vector<std::string_view>(choices->arguments.begin(), choices->arguments.end())));
    }
    const double value = read_number(field);
    if (property.type == Property::Type::integer && value != std::trunc(value))
      field.fail("give a whole number");
    if (choices != nullptr &&
        (value < 0.0 || value >= static_cast<double>(choices->arguments.size()))) {
      field.fail("give a choice's name, or its number from 0 to {}",
                 std::ssize(choices->arguments) - 1);
    }
    // Unity's slider keeps to the range, but a script need not.
    if (const auto& range = property.range;
        range && (value - (*range)[0]) * (value - (*range)[1]) > 0.0) {
      warn(fmt::format(": {} = {} is outside its Range({}, {})", property.name, value, (*range)[0],
                       (*range)[1]));
    }
    return static_cast<float>(value);
  }

  void read_texture(const Property& property, const std::optional<Field>& field) {
    ShaderDescription::Texture& texture = shader_.textures[property.name];
    // In Unity these are import settings, which no shader states.
    const std::string name = shaderlab::lower(property.name);
    texture.normal_map =
        property.attribute("normal") != nullptr || property.default_texture == "bump" ||
        name.find("bump") != std::string::npos || name.find("normal") != std::string::npos;
    texture.srgb = !texture.normal_map;
    texture.color = default_color(property.default_texture, scene_.image.linear);
    glm::mat3x2 tiling = texture.map.transform;
    if (material_) tiling = saved_tiling(*material_, property.name);
    if (field && property.type == Property::Type::other_texture) {
      field->fail("{} textures are not supported", property.type_name);
    } else if (field && field->is_array() && property.type == Property::Type::cube) {
      texture.map = read_cube_faces(*field, folder_, scene_.images, shader_.files);
    } else if (field) {
      texture.map = read_map(*field, Wrap::repeat, folder_, scene_.images, &texture.srgb);
      texture.normal_map &= !texture.srgb;
      if (field->is_object() && (field->find("scale") || field->find("offset"))) {
        tiling = std::exchange(texture.map.transform, TextureMap{}.transform);
      }
    } else if (material_) {
      read_saved_texture(*material_, property, scene_.images, shader_);
    }
    if (property.type == Property::Type::cube && texture.map) {
      require_whole_cube(scene_.images[texture.map.texture]);
      texture.map.wrap_v = Wrap::clamp;
    }
    shader_.numbers[property.name + "_ST"] = {tiling[0].x, tiling[1].y, tiling[2].x, tiling[2].y};
    shader_.numbers[property.name + "_HDR"] = {1.0f, 1.0f, 0.0f, 0.0f};
  }

  void read_time() {
    const std::optional<Field> field = take("_Time");
    const float t = field ? static_cast<float>(field->number(-1e9, 1e9)) : 0.0f;
    shader_.numbers.try_emplace("_Time", std::vector{t / 20, t, 2 * t, 3 * t});
    for (const float share : {0.125f, 0.25f, 0.5f, 1.0f}) {
      shader_.numbers["_SinTime"].push_back(std::sin(share * t));
      shader_.numbers["_CosTime"].push_back(std::cos(share * t));
    }
  }

  [[noreturn]] void refuse_unknown(const std::string& name, const Field& field,
                                   std::string_view more) const {
    std::vector<std::string_view> known;
    known.reserve(file_.properties.size());
    for (const Property& property : file_.properties) known.push_back(property.name);
    field.fail("{} has no such property{}; {}", file_.path.filename().string(), more,
               suggest(name, known));
  }

  /// What a script would set in Unity.
  void read_other_uniforms() {
    const std::vector<Uniform>& uniforms = shader_.compiled->generated().uniforms;
    for (const auto& [name, field] : given_) {
      const auto uniform = std::ranges::find(uniforms, name, &Uniform::name);
      if (uniform == uniforms.end()) refuse_unknown(name, field, ", and reads no such variable");
      if (uniform->kind == UniformKind::texture) {
        read_texture({.name = name, .type = Property::Type::texture}, field);
        continue;
      }
      std::vector<float>& numbers = shader_.numbers[name] = {};
      read_numbers(field, numbers);
      if (numbers.size() != uniform->count) {
        field.fail("the shader declares {} numbers, and {} are given", uniform->count,
                   numbers.size());
      }
    }
    for (const Uniform& uniform : uniforms) {
      const std::string& name = uniform.name;
      const bool is_texture = uniform.kind == UniformKind::texture;
      const bool is_set = is_texture
                              ? shader_.textures.contains(name)
                              : name.ends_with("_TexelSize") || shader_.numbers.contains(name);
      if (is_set || !uniform.is_read || uniform.kind == UniformKind::sampler_state) continue;
      warn(fmt::format(": it reads {}, which nothing sets, so that is {}", name,
                       is_texture ? "grey" : "zero"));
    }
  }

  const Field& owner_;
  const Path& folder_;
  SceneDescription& scene_;
  std::optional<shaderlab::MaterialFile> material_;
  shaderlab::ShaderFile file_;
  std::map<std::string, Field> given_;  ///< What has not been read yet.
  shaderlab::Variant variant_;
  ShaderDescription shader_;
};

}  // namespace

void follow_project_color_space(const Field& root, const Path& folder, SceneDescription& scene) {
  if (const auto image = root.find("image"); image && image->find("color_space")) return;
  std::vector<Field> owners{root};
  if (const auto materials = root.find("materials"); materials && !root.find("shader")) {
    for (const auto& [name, material] : materials->members()) {
      if (material.is_object()) owners.push_back(material);
    }
  }
  std::optional<Path> gamma;
  bool all_gamma = true;
  for (const Field& owner : owners) {
    const auto shader = owner.find("shader");
    if (!shader) continue;
    const shaderlab::UnityProject project(read_path(*shader, folder));
    const bool is_gamma = project.is_gamma();
    if (is_gamma) gamma = project.settings();
    all_gamma &= is_gamma;
    if (exists(project.settings())) scene.unity_files.push_back(Stamp::take(project.settings()));
  }
  if (!gamma) return;
  if (all_gamma && scene.integrator == Integrator::direct) {
    scene.image.linear = false;
    return;
  }
  scene.unity_warnings.push_back(
      {"shader",
       fmt::format("{}: the project is in Gamma space, and is drawn in linear space, as {}; "
                   "set image.color_space to choose",
                   gamma->string(), all_gamma ? "traced light needs" : "the other shaders are")});
}

void read_scene_shader(const Field& root, const Path& folder, SceneDescription& scene) {
  root.exclude("model", "shader");
  if (root.find("shader")) {
    ShaderReader reader(root, folder, scene);
    constexpr const char* name = "--shader";
    if (reader.add_as_stock(name)) {
      scene.material_of_all = name;
    } else {
      scene.shader = std::make_shared<const ShaderDescription>(reader.read(true));
    }
    return;
  }
  for (const char* key : {"properties", "keywords"}) {
    if (const auto f = root.find(key)) {
      f->fail("these are for --shader; a material's are under materials.NAME.{}", key);
    }
  }
}

void read_shader_material(const std::string& name, const Field& field, const Path& folder,
                          SceneDescription& scene) {
  field.allow_keys({"shader", "properties", "keywords"});
  ShaderReader reader(field, folder, scene);
  if (reader.add_as_stock(name)) return;
  const bool replaced = scene.model || scene.shader || !scene.material_of_all.empty();
  ShaderDescription shader = reader.read(!replaced);
  // What stays of it under --model or --shader.
  SourceMaterial& material = scene.materials[name] = {.srgb_colors = false};
  material.values.color = shader.main_color();
  if (const auto main = shader.textures.find(shader.main_texture); main != shader.textures.end()) {
    material.values.color_map = shader.tiled(main->second.map);
  }
  if (!replaced)
    scene.material_shaders[name] = std::make_shared<const ShaderDescription>(std::move(shader));
}

}  // namespace shadecast
