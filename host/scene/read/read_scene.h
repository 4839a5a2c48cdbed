#pragma once

#include "scene/description.h"
#include "scene/read/json_field.h"

namespace shadecast {

inline constexpr Choice<Integrator> integrators[] = {
    {"direct", Integrator::direct}, {"baked", Integrator::baked}, {"path", Integrator::path}};
inline constexpr Choice<ToneMap> tone_maps[] = {{"none", ToneMap::none},
                                                {"filmic", ToneMap::filmic},
                                                {"agx", ToneMap::agx},
                                                {"neutral", ToneMap::neutral}};

inline constexpr Choice<bool> atom_colorings[] = {{"element", false}, {"chain", true}};

/// Reads the keys of docs/scenes.md. With `has_subject`, the first object has no file yet.
SceneDescription read_scene(const Field& root, const Path& folder, bool has_subject);

/// An object's matrix, or its scale, rotation and translation.
glm::dmat4 read_transform(const Field& object, bool is_sphere);

/// Reads the keys that say where light comes from and how it is followed.
void read_lighting(const Field& root, const Path& folder, SceneDescription& scene);

/// A file that a scene names, which must exist.
Path read_path(const Field& field, const Path& folder);

/// Adds the material's textures to `images`, each file once.
SourceMaterial read_material(const Field& field, const Path& folder,
                             std::vector<SourceImage>& images);

/// A file's name, or an object of settings. Only with `srgb` may that have the key of that name.
TextureMap read_map(const Field& field, Wrap wrap, const Path& folder,
                    std::vector<SourceImage>& images, bool* srgb = nullptr);

/// Unless the scene chooses one, takes the colour space of the Unity project that its shaders lie
/// in.
void follow_project_color_space(const Field& root, const Path& folder, SceneDescription& scene);

// These two compile a shader. They follow the reading of "image" and "model", in this order.
void read_scene_shader(const Field& root, const Path& folder, SceneDescription& scene);
void read_shader_material(const std::string& name, const Field& field, const Path& folder,
                          SceneDescription& scene);

}  // namespace shadecast
