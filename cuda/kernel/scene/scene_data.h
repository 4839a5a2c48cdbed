#pragma once

#include <memory>
#include <vector>

#include "kernel/geometry/features.h"
#include "kernel/material/mipmaps.h"
#include "kernel/scene/scene_view.h"

// A scene as renderers take it: plain arrays in render space, already checked.

namespace shadecast {

template <class T>
using Vector = std::vector<T>;

/// What a BVH is built over.
struct Geometry : GeometryArrays<Vector> {
  Box bounds;
  /// One token for all the frames of an animation, whose trees can be refitted. Otherwise null.
  std::shared_ptr<const void> animation;

  std::uint32_t flat_triangles() const {
    return meshes.empty() ? triangles.size() : meshes[0].first_triangle;
  }
  /// With every instance counted.
  std::size_t triangle_count() const;

  /// Calls `visit(run, instance)` for the flat triangles, with a null instance, and then for each
  /// instance's.
  template <class Visit>
  void for_each_run(Visit visit) const {
    const std::uint32_t vertices = meshes.empty() ? positions.size() : meshes[0].first_vertex;
    visit(SharedMesh{0, flat_triangles(), 0, vertices}, static_cast<const MeshInstance*>(nullptr));
    for (const MeshInstance& instance : instances) visit(meshes[instance.mesh], &instance);
  }

  /// Calls `visit(hit, a, b, c)` with each triangle as it is placed, and a hit on its first corner
  /// from the side where the corners run counter-clockwise.
  template <class Visit>
  void for_each_triangle(Visit visit) const {
    for_each_run([&](const SharedMesh& run, const MeshInstance* instance) {
      for (std::uint32_t i = run.first_triangle; i < run.first_triangle + run.triangle_count; ++i) {
        const Triangle& triangle = triangles[i];
        const bool mirrored = instance != nullptr && instance->mirrored != 0;
        visit(Hit{0.0f, i, instance != nullptr ? instance->part : triangle.part, 0.0f, 0.0f,
                  (triangle.flipped != 0) != mirrored},
              position(triangle.corners.x, instance), position(triangle.corners.y, instance),
              position(triangle.corners.z, instance));
      }
    });
  }

  /// Calls `visit(hit, sphere)` with each sphere, and a hit on its outside.
  template <class Visit>
  void for_each_sphere(Visit visit) const {
    for (std::size_t i = 0; i < spheres.size(); ++i) {
      visit(Hit{0.0f, static_cast<std::uint32_t>(triangles.size() + i), sphere_parts[i]},
            spheres[i]);
    }
  }

  glm::vec3 position(std::uint32_t vertex, const MeshInstance* instance) const {
    return instance != nullptr ? instance->place(positions[vertex]) : positions[vertex];
  }
};

struct TextureImage {
  int width = 0;
  int height = 0;
  bool srgb = false;
  bool mipmapped = false;
  std::shared_ptr<const Vector<Rgba8>> texels;

  bool operator==(const TextureImage&) const = default;
};

struct PanoramaImage {
  Vector<TextureLevel> levels;
  Vector<glm::vec3> texels;
  Vector<float> cdf;  ///< As in `EnvironmentView`.
  int sampled_level = 0;
  Vector<Light> suns;  ///< Small, bright parts that were taken out of it, in its own axes.
};

/// Where `baked` solves the light.
struct SurfelLayout : SurfelGrid {
  Vector<SurfelCell> cells;
  Vector<SurfelSite> sites;
};

struct ShaderLook;

/// What can change without a new BVH.
struct Look {
  Vector<std::uint32_t> part_materials;
  Vector<Material> materials;
  Vector<Light> lights;
  Vector<TextureImage> textures;
  std::shared_ptr<const PanoramaImage> panorama = std::make_shared<PanoramaImage>();
  Environment environment;
  Occlusion occlusion;
  Transport transport;
  Vector<Emitter> emitters;
  Vector<float> emitter_cdf;
  std::shared_ptr<const SurfelLayout> surfels = std::make_shared<SurfelLayout>();
  GroundGrid ground_grid;
  std::shared_ptr<const ShaderLook> shaders;  ///< Null unless a material has a user's shader.
};

/// What drawing this takes.
Features features_of(const Geometry& geometry, const Look& look, const ImageSettings& image);

/// Tells a renderer's view of a look what is to be drawn.
void set_image(SceneView& scene, const Look& look, const ImageSettings& image);

/// Whether anything is see-through.
bool has_layers(const Look& look);

inline std::size_t texels_made(const Vector<MipmapStep>& round) {
  if (round.empty()) return 0;
  const MipmapStep& last = round.back();
  return last.first_index + static_cast<std::size_t>(last.to.width) * last.to.height;
}

/// Where each texture and its mipmaps go in one array of texels.
struct TextureLayout {
  explicit TextureLayout(const Vector<TextureImage>& images = {});

  Vector<Texture> textures;
  Vector<TextureLevel> levels;
  Vector<float> srgb_table;
  std::size_t texel_count = 0;

  /// The mipmap levels of all textures, in rounds that each need only the rounds before.
  Vector<Vector<MipmapStep>> rounds;
};

}  // namespace shadecast
