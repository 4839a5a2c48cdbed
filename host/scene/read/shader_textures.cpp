#include "scene/read/shader_textures.h"

#include "image/decode.h"
#include "image/encode.h"
#include "scene/read/read_scene.h"
#include "shaderlab/project/texture_import.h"

namespace shadecast {
namespace {

using shaderlab::TextureImport;

/// Why a file that a material names is of no use, or nothing.
std::string fault_of(const SourceImage& image, const shaderlab::Property& property) {
  if (property.type == shaderlab::Property::Type::other_texture) {
    return property.type_name + " textures are not supported";
  }
  for (const char* unitys : {".cubemap", ".rendertexture", ".asset"}) {
    if (lower_extension(image.name) != unitys) continue;
    return fmt::format("{}: Unity's {} files are not supported; export an image", image.name,
                       unitys);
  }
  try {
    read_image_header(image.file.bytes, image.name);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

TextureMap read_cube_faces(const Field& field, const Path& folder, std::vector<SourceImage>& images,
                           std::vector<Stamp>& files) {
  const std::vector<Field> faces = field.elements();
  if (faces.size() != 6) field.fail("give one image, or six faces: +X, -X, +Y, -Y, +Z and -Z");
  const Limits limits;
  Image strip;
  std::string name;
  for (const Field& face : faces) {
    const Path path = read_path(face, folder);
    const Blob file = read_stamped(path, limits.file_bytes, files.emplace_back());
    const ImageHeader header = read_image_header(file.bytes, path.native());
    if (header.width != header.height || (!name.empty() && header.width != strip.width)) {
      face.fail("a cube map's faces are squares of one size, and this is {} x {}", header.width,
                header.height);
    }
    limits.texture_pixels.require(6.0 * header.width * header.height, path.native());
    const Image image = decode_image(file.bytes, path.native(), limits.texture_pixels);
    strip.width = image.width;
    strip.height += image.height;
    strip.pixels.insert(strip.pixels.end(), image.pixels.begin(), image.pixels.end());
    name += (name.empty() ? "" : ", ") + path.string();
  }
  images.push_back({name, Blob::from(encode_png(strip))});
  return {.texture = static_cast<int>(images.size()) - 1};
}

void require_whole_cube(const SourceImage& image) {
  const std::string_view bytes = image.file.bytes;
  constexpr std::size_t cube_flag_byte = 113;
  if (bytes.starts_with("DDS ") && bytes.size() > cube_flag_byte &&
      (bytes[cube_flag_byte] & 2) != 0) {
    throw Error("{}: DDS cube maps are not supported; save it as a cross or a panorama",
                image.name);
  }
}

glm::mat3x2 saved_tiling(const shaderlab::MaterialFile& material, const std::string& name) {
  const auto slot = material.textures.find(name);
  const shaderlab::MaterialFile::Texture saved =
      slot != material.textures.end() ? slot->second : shaderlab::MaterialFile::Texture{};
  return {saved.scale[0], 0.0, 0.0, saved.scale[1], saved.offset[0], saved.offset[1]};
}

void read_saved_texture(shaderlab::MaterialFile& material, const shaderlab::Property& property,
                        std::vector<SourceImage>& images, ShaderDescription& shader) {
  const auto slot = material.textures.find(property.name);
  if (slot == material.textures.end() || !slot->second.is_assigned()) return;
  const std::string& guid = slot->second.guid;
  const auto warn = [&](const char* kind, const std::string& text) {
    shader.warnings.push_back(
        {kind, fmt::format("{}: {}: {}", material.files[0].string(), property.name, text)});
  };
  const auto use = [&](SourceImage image, const TextureImport& import) {
    image.changes = import.changes;
    images.push_back(std::move(image));
    ShaderDescription::Texture& texture = shader.textures[property.name];
    texture.map = import.map;
    texture.map.texture = static_cast<int>(images.size()) - 1;
    texture.normal_map = import.normal_map;
    texture.srgb = import.srgb;
  };
  if (const Path& holder = slot->second.holder; !holder.empty()) {
    try {
      const auto [image, import] = shaderlab::read_inner_texture(holder, slot->second.file_id);
      return use({holder.string() + ": " + property.name, Blob::from(encode_png(image))}, import);
    } catch (const Error& error) {
      return warn("unreadable texture", error.what());
    }
  }
  const std::optional<Path> path = material.project.file_with_guid(guid);
  if (!path) {
    return warn("missing texture", shaderlab::is_built_in(guid)
                                       ? "textures built into Unity are not supported"
                                       : fmt::format("no file under {} has the GUID {}",
                                                     material.project.root().string(), guid));
  }
  const SourceImage image{path->string(),
                          read_stamped(*path, Limits().file_bytes, shader.files.emplace_back())};
  if (const std::string fault = fault_of(image, property); !fault.empty()) {
    return warn("unreadable texture", fault);
  }
  const Path meta = Path(*path) += ".meta";
  shader.files.push_back(Stamp::take(meta));
  use(image, shaderlab::read_texture_import(meta));
}

}  // namespace shadecast
