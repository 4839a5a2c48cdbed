#pragma once

#include "kernel/shader/shader_look.h"
#include "scene/scene.h"

namespace shadecast {

/// Every shader and Unity material of a scene, and what those include.
std::vector<Stamp> shader_files(const SceneDescription& scene);

/// Null for an object with built-in models.
const ShaderDescription* shader_of(const SceneDescription& scene, const ObjectDescription& object);

/// Gathers the materials of a look that have a user's shader.
class ShaderMaterials {
 public:
  /// An image that a shader reads. The caller sets `use.texture` before `finish`.
  struct Map {
    const SourceImage* image;
    TextureMap use;
    bool srgb;
    bool in_scene;  ///< Else it is an asset's.
  };

  ShaderMaterials(const SceneDescription& scene, std::vector<Repair>& repairs)
      : scene_(scene), repairs_(repairs) {}

  /// Gives the look's material number `index` a shader. As in Unity, the material that it replaces
  /// leaves it a colour and textures, which index `images`. Null stands for the default material.
  void add(std::size_t index, const ShaderDescription& shader, const Material& replaced,
           const std::vector<SourceImage>* images);

  std::vector<Map>& maps() { return maps_; }

  /// Sets the look's shaders, and their stand-ins among its materials.
  void finish(const RenderSpace& space, Look& look);

 private:
  struct Entry {
    std::size_t index;
    const ShaderDescription* shader;
    std::optional<glm::vec4> kept_color;
    std::map<std::string, std::size_t> maps;  ///< Into `maps_`, by property.
  };

  void warn(const Repair& warning);
  /// An empty map where the property has no image.
  TextureMap map_of(const Entry& entry, const std::string& property) const;
  float sampler_state(const Entry& entry, const std::string& name) const;
  void add_values(const Entry& entry, const Look& look, ShaderLook& shaders) const;
  Material stand_in(const Entry& entry) const;

  const SceneDescription& scene_;
  std::vector<Repair>& repairs_;
  std::vector<Entry> entries_;
  std::vector<Map> maps_;
};

}  // namespace shadecast
