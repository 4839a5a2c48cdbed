#include "asset/atoms.h"

#include <algorithm>

#include "asset/vertices.h"

namespace shadecast {
namespace {

/// Steps of the golden angle keep the hues of any number of chains apart.
glm::vec4 chain_color(std::uint32_t chain) {
  const double hue = 0.58 + 0.381966 * chain;
  const glm::dvec3 wave = glm::cos(6.283185307 * (hue - glm::dvec3(0.0, 1.0, 2.0) / 3.0));
  return {0.62 + 0.3 * wave, 1.0};
}

}  // namespace

Asset with_atoms_chosen(const Asset& asset, bool shows_water, bool colors_chains) {
  Asset copy = asset;
  const std::vector<Atom> atoms = std::exchange(copy.atoms, {});
  Mesh& mesh = copy.meshes[0];
  for (std::size_t i = 0; colors_chains && i < atoms.size(); ++i) {
    if (atoms[i].is_water == 0) mesh.colors[i] = chain_color(atoms[i].chain);
  }
  if (!shows_water && std::ranges::any_of(atoms, [](Atom atom) { return atom.is_water == 0; })) {
    keep_vertices(mesh, [&](std::size_t i) { return atoms[i].is_water == 0; });
    copy.hidden_water = atoms.size() - mesh.positions.size();
  }
  return copy;
}

}  // namespace shadecast
