#pragma once

#include <array>
#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <vector>

#include "asset/animation.h"
#include "asset/bounds.h"
#include "asset/provenance.h"
#include "io/error.h"
#include "kernel/material/material.h"

namespace shadecast {

/// Triangles or points of one material, in the mesh's own space.
///
/// Each optional array is empty or as long as `positions`, and indices are in range. Values may be
/// non-finite and normals may be zero: `repair` mends those for every format alike.
struct Mesh {
  std::vector<glm::dvec3> positions;  ///< Doubles, so that survey coordinates keep their detail.
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> tangents;  ///< Bitangent = w * cross(normal, tangent), along +v.
  UvSets uvs;                       ///< The origin is at the bottom left.
  std::vector<glm::vec4> colors;    ///< 0..1, straight alpha.
  bool srgb_colors = true;          ///< False for glTF, whose colours are linear.
  bool translucent_colors = false;  ///< Set by `repair`: some alpha is below 1.
  bool computed_tangents = false;   ///< Set by `repair`: they are not the file's.

  bool flat = false;  ///< Where normals are missing, the format prescribes the faces' own.
  std::vector<glm::uvec3> triangles;  ///< Counter-clockwise from the front.
  bool points = false;                ///< Each position is a sphere, and there are no triangles.
  std::vector<float> radii;           ///< Of points. Empty means "from their spacing".

  /// Set by `repair` where stray points or invisible surfaces lie outside it. It may be empty.
  std::optional<Bounds> core;

  int material = -1;      ///< Into `Asset::materials`; -1 is the default material.
  Rig rig;                ///< `pose` applies and removes it.
  bool deformed = false;  ///< By a clip, which may also collapse a part of it for a while.
  std::vector<glm::dvec3> next_positions;  ///< In the next frame, if they differ.
};

/// (x, y, z) to (x, z, -y).
inline glm::dmat4 z_up_to_y_up() { return glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0); }

/// A mesh placed in the asset's space. Each is one part in the id pass.
struct Instance {
  std::size_t mesh = 0;
  glm::dmat4 transform{1.0};
  bool joins_previous = false;  ///< In the file the two are one object, of several materials.

  /// Animated files hide a part by scaling it to nothing.
  bool is_hidden() const {
    const glm::dmat3 m(transform);
    const glm::dvec3 zero(0.0);
    return glm::cross(m[0], m[1]) == zero && glm::cross(m[1], m[2]) == zero &&
           glm::cross(m[2], m[0]) == zero;
  }
};

/// A material as a file gives it, before the scene's colour space and `--model` apply.
struct SourceMaterial {
  std::string name;
  Material values;                 ///< Its maps index `Asset::images`. Numbers are finite.
  bool srgb_colors = true;         ///< Of the factors. Colour textures are always sRGB.
  std::optional<float> shininess;  ///< Absent means the model's default.
  /// The format has no alpha mode, so blend if the colour texture turns out to have alpha below 1.
  bool alpha_from_texture = false;
  bool takes_vertex_colors = true;  ///< Unity's stock shaders do not.
  bool normal_map_is_bump = false;  ///< While it is imported: the map may hold heights instead.
  /// What glass leaves of white light over the distance, which is in scene units.
  glm::vec3 attenuation_color{1.0f};
  float attenuation_distance = 1.0f;
};

/// What is done to an image after it is decoded, in this order. Unity's materials ask for these.
struct TexelChanges {
  std::optional<float> bumpiness;  ///< Its greys are heights, and become a normal map.
  bool flips_green = false;
  bool drops_alpha = false;
  bool alpha_from_gray = false;
  bool decodes_srgb = false;        ///< Of a map of numbers.
  std::optional<float> smoothness;  ///< Alpha times this is smoothness, and becomes roughness.

  auto operator<=>(const TexelChanges&) const = default;
};

/// An image file that stays encoded until a material in use needs it.
struct SourceImage {
  std::string name;
  Blob file;
  TexelChanges changes;
};

/// Something in a file that was mended or skipped. `--strict` makes each an error.
struct Repair {
  std::string kind;    ///< A fixed phrase to filter by, such as "missing texture".
  std::string detail;  ///< Such as the texture's name, or a count.

  bool operator==(const Repair&) const = default;
};

[[noreturn]] inline void refuse_repair(std::string_view name, const Repair& repair) {
  throw Error("{}: {}: {}; mend the file, or leave out --strict", name, repair.kind, repair.detail);
}

struct Atom {
  std::uint32_t chain : 31;  ///< Numbered in the order of first appearance.
  std::uint32_t is_water : 1;
};

/// A time in a clip.
struct Moment {
  std::string clip;
  double seconds = 0.0;
};

/// What an importer makes of a file.
struct Asset {
  std::vector<Mesh> meshes;
  std::vector<Instance> instances;
  std::vector<SourceMaterial> materials;
  std::vector<SourceImage> images;
  std::vector<Repair> repairs;
  /// The turn to +Y up, and the scale to metres, that the importer has put into the instances.
  glm::dmat4 from_file{1.0};
  Stamp file;  ///< Its own, if it came from one.
  Provenance others;

  std::shared_ptr<const Animation> animation;  ///< Null unless clips were asked for and found.
  std::vector<Atom> atoms;  ///< Of a structure's one mesh, if its file has residues and chains.
  /// Whether each object that shows it has choices to make, before it can be repaired.
  bool has_choices() const { return animation || !atoms.empty(); }

  // What was chosen.
  std::optional<Moment> moment;
  std::vector<glm::dmat4> next_transforms;  ///< Of each instance, if there is a next frame.
  std::size_t hidden_water = 0;
};

}  // namespace shadecast
