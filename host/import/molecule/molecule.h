#pragma once

#include <string_view>

#include "import/common/source.h"

namespace shadecast {

/// The atomic number for a symbol in any letter case, or 0. Deuterium counts as hydrogen.
int atomic_number(std::string_view symbol);

/// Likewise for a label that begins with a symbol, such as "C12", "Fe3+" or "OW".
int atomic_number_of_label(std::string_view label);

inline constexpr int heaviest_element = 118;

/// Collects atoms as spheres with van der Waals radii, in ångströms, and element colours.
class Molecule {
 public:
  explicit Molecule(Source& source) : source_(source) {}

  /// `element` is an atomic number. If it is 0, `label` is reported as unknown.
  void add(int element, std::string_view label, glm::dvec3 position);

  /// Says where the atom that was added last belongs. Call it for every atom or for none.
  void place_in(std::string_view residue, std::string_view chain);

  bool empty() const { return mesh_.positions.empty(); }

  /// Hands the atoms to the asset.
  void finish() &&;

 private:
  Source& source_;
  Mesh mesh_{.points = true};
  std::map<std::string, std::uint32_t, std::less<>> chains_;
  int unknown_ = 0;
};

}  // namespace shadecast
