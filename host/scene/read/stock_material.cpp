#include "scene/read/stock_material.h"

#include <cmath>

#include "image/decode.h"

namespace shadecast {
namespace {

using Lighting = shaderlab::StockShader::Lighting;

class StockReader {
 public:
  StockReader(const shaderlab::MaterialFile& file, bool linear, ShaderDescription& values,
              std::vector<SourceImage>& images)
      : file_(file), linear_(linear), values_(values), images_(images) {}

  StockMaterial read() {
    Material& m = material_.values;
    read_ = {values_.main_color_name};
    m.color = glm::max(values_.main_color(), 0.0f);
    m.color_map = color_map(values_.main_texture);
    read_coverage();
    const Lighting lighting = file_.stock->lighting;
    if (lighting == Lighting::unlit) {
      m.model = Model::unlit;
      return {material_, read_};
    }
    m.normal_map = map("_BumpMap");
    if (m.normal_map) m.normal_scale = number("_BumpScale", 1.0f);
    if (is_on("_EMISSION")) {
      m.emission = color("_EmissionColor");
      m.emission_map = color_map("_EmissionMap");
    }
    lighting == Lighting::simple ? read_blinn_phong() : read_pbr();
    warn_if(number("_ReceiveShadows", 1.0f) == 0.0f,
            "it receives shadows, though _ReceiveShadows is 0");
    for (const char* name : {"_ParallaxMap", "_DetailAlbedoMap", "_DetailNormalMap"})
      warn_if(static_cast<bool>(map(name)), fmt::format("its {} is not drawn", name));
    return {material_, read_};
  }

 private:
  bool is_on(const char* keyword) const { return file_.keywords.contains(keyword); }

  float number(const char* name, float otherwise = 0.0f) {
    read_.insert(name);
    const auto found = values_.numbers.find(name);
    return found != values_.numbers.end() ? found->second[0] : otherwise;
  }

  float fraction(const char* name, float otherwise = 0.0f) {
    return std::clamp(number(name, otherwise), 0.0f, 1.0f);
  }

  glm::vec3 color(const char* name) {
    read_.insert(name);
    const std::vector<float>& value = values_.numbers.at(name);
    return glm::clamp(glm::vec3(value[0], value[1], value[2]), 0.0f, 1e6f);
  }

  void warn_if(bool applies, const std::string& text) {
    if (applies) values_.warnings.push_back({"shader", file_.files[0].string() + ": " + text});
  }

  /// Every map has the main texture's tiling.
  TextureMap map(const std::string& name) {
    read_.insert(name);
    const auto found = values_.textures.find(name);
    if (found != values_.textures.end() && found->second.map)
      read_.insert(values_.main_texture + "_ST");
    return found != values_.textures.end() && found->second.map ? values_.tiled(found->second.map)
                                                                : TextureMap{};
  }

  TextureMap color_map(const std::string& name) {
    const TextureMap found = map(name);
    warn_if(found && linear_ && !values_.textures.at(name).srgb,
            fmt::format("its {} is read as sRGB, though its import settings say linear", name));
    return found;
  }

  /// Unity decodes a texture that is marked as sRGB, whatever it holds.
  TextureMap number_map(const std::string& name, std::uint8_t channel,
                        std::optional<float> smoothness = {}) {
    TextureMap found = map(name);
    if (!found) return found;
    SourceImage image = images_[found.texture];
    image.changes.decodes_srgb = linear_ && values_.textures.at(name).srgb;
    image.changes.smoothness = smoothness;
    found.texture = static_cast<int>(images_.size());
    found.channel = channel;
    images_.push_back(std::move(image));
    return found;
  }

  void read_coverage() {
    Material& m = material_.values;
    const float mode = number("_Mode"), cull = number("_Cull", 2.0f);
    const bool blends = mode >= 2.0f || number("_Surface") != 0.0f || is_on("_ALPHABLEND_ON") ||
                        is_on("_SURFACE_TYPE_TRANSPARENT");
    const bool clips = mode == 1.0f || number("_AlphaClip") != 0.0f || is_on("_ALPHATEST_ON");
    m.alpha_mode = blends ? AlphaMode::blend : clips ? AlphaMode::mask : AlphaMode::opaque;
    if (m.alpha_mode == AlphaMode::mask) m.alpha_cutoff = fraction("_Cutoff", 0.5f);
    m.color.a = std::min(m.color.a, 1.0f);
    m.single_sided = cull == 2.0f;
    warn_if(cull == 1.0f, "its front faces are drawn, though _Cull hides them");
    warn_if(blends && clips, "it is blended without its alpha clipping");
    warn_if(blends && number("_Blend") >= 2.0f,
            "it is blended by its alpha, not added or multiplied");
  }

  void read_blinn_phong() {
    Material& m = material_.values;
    m.model = Model::blinn_phong;
    const bool shines = is_on("_SPECULAR_COLOR") || is_on("_SPECGLOSSMAP");
    m.specular = shines ? color("_SpecColor") : glm::vec3(0.0f);
    if (shines) m.specular_map = color_map("_SpecGlossMap");
    if (shines) material_.shininess = std::exp2(10.0f * fraction("_Smoothness") + 1.0f);
    warn_if(shines && (is_on("_GLOSSINESS_FROM_BASE_ALPHA") || has_alpha(m.specular_map)),
            "its smoothness does not follow a map's alpha");
  }

  bool has_alpha(const TextureMap& use) const {
    if (!use) return false;
    const SourceImage& image = images_[use.texture];
    return !image.changes.drops_alpha && read_image_header(image.file.bytes, image.name).has_alpha;
  }

  /// Standard has one number that scales a map's smoothness and one for no map. URP has one for
  /// both.
  float smoothness(bool scales_map) {
    if (values_.numbers.contains("_Smoothness")) return fraction("_Smoothness");
    return fraction(scales_map ? "_GlossMapScale" : "_Glossiness");
  }

  void read_pbr() {
    Material& m = material_.values;
    m.model = Model::pbr;
    m.occlusion_map = number_map("_OcclusionMap", 1);
    if (m.occlusion_map) m.occlusion_strength = fraction("_OcclusionStrength");
    const bool from_albedo =
        number("_SmoothnessTextureChannel") == 1.0f && m.alpha_mode == AlphaMode::opaque;
    const bool highlights = number("_SpecularHighlights") != 0.0f;
    const bool reflects = number("_GlossyReflections", number("_EnvironmentReflections")) != 0.0f;
    const bool is_specular =
        file_.stock->lighting == Lighting::specular || number("_WorkflowMode", 1.0f) == 0.0f;
    is_specular ? read_specular(from_albedo) : read_metallic(from_albedo);
    if (!highlights && !reflects && !is_specular && m.metallic == 0.0f) {
      m.specular_strength = 0.0f;
    } else {
      warn_if(!highlights || !reflects,
              "it has highlights and reflections, though it turns one off");
    }
  }

  void read_metallic(bool from_albedo) {
    Material& m = material_.values;
    const float scale = smoothness(from_albedo || map("_MetallicGlossMap"));
    m.metallic_map = number_map("_MetallicGlossMap", 0, scale);
    m.metallic = m.metallic_map ? 1.0f : fraction("_Metallic");
    m.roughness_map = from_albedo ? number_map(values_.main_texture, 3, scale) : m.metallic_map;
    m.roughness_map.channel = 3;
    m.roughness = m.roughness_map ? 1.0f : 1.0f - scale;
  }

  void read_specular(bool from_albedo) {
    Material& m = material_.values;
    m.specular_glossiness = true;
    m.specular_map = color_map("_SpecGlossMap");
    m.specular = m.specular_map ? glm::vec3(1.0f) : glm::min(color("_SpecColor"), 1.0f);
    m.roughness = 1.0f - smoothness(from_albedo || m.specular_map);
    warn_if(from_albedo && m.color_map, "its smoothness does not follow the albedo's alpha");
  }

  const shaderlab::MaterialFile& file_;
  bool linear_;
  ShaderDescription& values_;
  std::vector<SourceImage>& images_;
  std::set<std::string> read_;
  SourceMaterial material_{.srgb_colors = false, .takes_vertex_colors = false};
};

}  // namespace

void follow_property(const std::string& name, std::set<std::string>& keywords) {
  if (name == "_EmissionColor") keywords.insert("_EMISSION");
  if (name == "_SpecColor") keywords.insert("_SPECULAR_COLOR");
  if (name == "_Mode" || name == "_AlphaClip") keywords.erase("_ALPHATEST_ON");
  if (name == "_Mode" || name == "_Surface") {
    keywords.erase("_ALPHABLEND_ON");
    keywords.erase("_SURFACE_TYPE_TRANSPARENT");
  }
}

StockMaterial stock_material(const shaderlab::MaterialFile& file, bool linear,
                             ShaderDescription& values, std::vector<SourceImage>& images) {
  return StockReader(file, linear, values, images).read();
}

}  // namespace shadecast
