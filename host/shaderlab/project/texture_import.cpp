#include "shaderlab/project/texture_import.h"

#include <algorithm>
#include <charconv>

#include "shaderlab/project/unity_yaml.h"

namespace shadecast::shaderlab {
namespace {

template <class Number>
Number number_in(std::string_view text, Number otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

/// Before Unity 2017, one mode served both directions.
TextureMap map_of(const YamlNode& settings, const char* filter, const char* both, const char* u,
                  const char* v) {
  const auto wrap = [&](const char* key) {
    const std::string& mode = settings[settings[key].text.empty() ? both : key].text;
    return mode == "1" ? Wrap::clamp : mode == "2" || mode == "3" ? Wrap::mirror : Wrap::repeat;
  };
  return {.wrap_u = wrap(u), .wrap_v = wrap(v), .nearest = settings[filter].text == "0"};
}

}  // namespace

TextureImport read_texture_import(const Path& meta) {
  const YamlNode root = parse_unity_yaml(read_yaml_text(meta).bytes, meta.native(), 1);
  const YamlNode &importer = root["TextureImporter"], &bump = importer["bumpmap"];
  TextureImport import{
      map_of(importer["textureSettings"], "filterMode", "wrapMode", "wrapU", "wrapV")};
  import.normal_map = importer["textureType"].text == "1";
  import.srgb = !import.normal_map && importer["mipmaps"]["sRGBTexture"].text != "0" &&
                importer["mipmaps"]["linearTexture"].text != "1";
  if (import.normal_map) {
    import.changes.flips_green = bump["flipGreenChannel"].text == "1";
    if (bump["convertToNormalMap"].text == "1") {
      const float bumpiness = number_in(bump["heightScale"].text, 0.25f);
      import.changes.bumpiness = bumpiness > 0.0f ? std::min(bumpiness, 100.0f) : 0.0f;
    }
  } else {
    import.changes.drops_alpha = importer["alphaUsage"].text == "0";
    import.changes.alpha_from_gray =
        importer["alphaUsage"].text == "2" || importer["grayScaleToAlpha"].text == "1";
  }
  return import;
}

std::pair<Image, TextureImport> read_inner_texture(const Path& material,
                                                   const std::string& file_id) {
  const Blob file = read_yaml_text(material);
  const std::string head = "--- !u!28 &" + file_id + "\n";
  const std::size_t start = file.bytes.find(head);
  if (start == std::string_view::npos) throw Error("the file has no Texture2D with that file ID");
  const std::string_view text = file.bytes.substr(start + head.size());
  const YamlNode root = parse_unity_yaml(text.substr(0, text.find("\n---")), material.native(),
                                         std::ranges::count(file.bytes.substr(0, start), '\n') + 2);
  const YamlNode& texture = root["Texture2D"];
  // Numbered as in UnityEngine.TextureFormat.
  const std::string &format = texture["m_TextureFormat"].text,
                    &digits = texture["_typelessdata"].text;
  const std::string_view channels = format == "3"   ? "rgb"
                                    : format == "4" ? "rgba"
                                    : format == "5" ? "argb"
                                                    : "";
  const int width = number_in(texture["m_Width"].text, 0),
            height = number_in(texture["m_Height"].text, 0);
  if (channels.empty() || width < 1 || height < 1 ||
      2.0 * width * height * static_cast<double>(channels.size()) >
          static_cast<double>(digits.size())) {
    throw Error(
        "a texture inside a material is read only as RGB24, RGBA32 or ARGB32; export it as an "
        "image");
  }
  Image image(width, height);
  const char* next = digits.data();
  for (int y = height - 1; y >= 0; --y) {
    for (int x = 0; x < width; ++x) {
      Rgba8& texel = image.at(x, y) = {0, 0, 0, 255};
      for (const char channel : channels) {
        std::uint8_t& value = channel == 'r'   ? texel.r
                              : channel == 'g' ? texel.g
                              : channel == 'b' ? texel.b
                                               : texel.a;
        if (std::from_chars(next, next + 2, value, 16).ptr != next + 2)
          throw Error("the pixels of the texture inside the material are not hexadecimal digits");
        next += 2;
      }
    }
  }
  return {std::move(image),
          TextureImport{.map = map_of(texture["m_TextureSettings"], "m_FilterMode", "m_WrapMode",
                                      "m_WrapU", "m_WrapV"),
                        .srgb = texture["m_ColorSpace"].text != "0"}};
}

}  // namespace shadecast::shaderlab
