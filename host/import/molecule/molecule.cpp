#include "import/molecule/molecule.h"

#include <algorithm>
#include <cstdint>
#include <gemmi/elem.hpp>
#include <iterator>

#include "import/common/words.h"

namespace shadecast {
namespace {

/// Jmol's version of the CPK colours, by atomic number. The first is for everything else.
constexpr std::uint32_t element_colors[] = {
    0xFF1493, 0xFFFFFF, 0xD9FFFF, 0xCC80FF, 0xC2FF00, 0xFFB5B5, 0x909090, 0x3050F8,  // to N
    0xFF0D0D, 0x90E050, 0xB3E3F5, 0xAB5CF2, 0x8AFF00, 0xBFA6A6, 0xF0C8A0, 0xFF8000,  // to P
    0xFFFF30, 0x1FF01F, 0x80D1E3, 0x8F40D4, 0x3DFF00, 0xE6E6E6, 0xBFC2C7, 0xA6A6AB,  // to V
    0x8A99C7, 0x9C7AC7, 0xE06633, 0xF090A0, 0x50D050, 0xC88033, 0x7D80B0, 0xC28F8F,  // to Ga
    0x668F8F, 0xBD80E3, 0xFFA100, 0xA62929, 0x5CB8D1, 0x702EB0, 0x00FF00, 0x94FFFF,  // to Y
    0x94E0E0, 0x73C2C9, 0x54B5B5, 0x3B9E9E, 0x248F8F, 0x0A7D8C, 0x006985, 0xC0C0C0,  // to Ag
    0xFFD98F, 0xA67573, 0x668080, 0x9E63B5, 0xD47A00, 0x940094, 0x429EB0, 0x57178F,  // to Cs
    0x00C900, 0x70D4FF, 0xFFFFC7, 0xD9FFC7, 0xC7FFC7, 0xA3FFC7, 0x8FFFC7, 0x61FFC7,  // to Eu
    0x45FFC7, 0x30FFC7, 0x1FFFC7, 0x00FF9C, 0x00E675, 0x00D452, 0x00BF38, 0x00AB24,  // to Lu
    0x4DC2FF, 0x4DA6FF, 0x2194D6, 0x267DAB, 0x266696, 0x175487, 0xD0D0E0, 0xFFD123,  // to Au
    0xB8B8D0, 0xA6544D, 0x575961, 0x9E4FB5, 0xAB5C00, 0x754F45, 0x428296, 0x420066,  // to Fr
    0x007D00, 0x70ABFA, 0x00BAFF, 0x00A1FF, 0x008FFF, 0x0080FF, 0x006BFF, 0x545CF2,  // to Am
    0x785CE3, 0x8A4FE3, 0xA136D4, 0xB31FD4, 0xB31FBA, 0xB30DA6, 0xBD0D87, 0xC70066,  // to Lr
};

glm::vec4 element_color(std::size_t element) {
  const std::uint32_t rgb = element_colors[element < std::size(element_colors) ? element : 0];
  return glm::vec4(rgb >> 16, rgb >> 8 & 0xFF, rgb & 0xFF, 0xFF) / 255.0f;
}

bool is_letter(char c) { return lower_case(c) >= 'a' && lower_case(c) <= 'z'; }

}  // namespace

int atomic_number(std::string_view symbol) {
  if (symbol.empty() || symbol.size() > 2 ||
      !std::all_of(symbol.begin(), symbol.end(), is_letter)) {
    return 0;
  }
  const gemmi::El element = gemmi::find_element(std::string(symbol).c_str());
  return gemmi::is_hydrogen(element) ? 1 : static_cast<int>(element);
}

int atomic_number_of_label(std::string_view label) {
  const int two_letters = atomic_number(label.substr(0, 2));
  return two_letters != 0 ? two_letters : atomic_number(label.substr(0, 1));
}

void Molecule::add(int element, std::string_view label, glm::dvec3 position) {
  source_.limits().spheres.require(mesh_.positions.size() + 1, source_.name());
  constexpr int max_reported = 10;
  if (element == 0 && unknown_ < max_reported) {
    ++unknown_;
    source_.repair("unknown element", fmt::format("{} is drawn in pink", excerpt(label)));
  }
  mesh_.positions.push_back(position);
  mesh_.radii.push_back(gemmi::vdw_radius(static_cast<gemmi::El>(element)));
  mesh_.colors.push_back(element_color(element));
}

void Molecule::place_in(std::string_view residue, std::string_view chain) {
  // The archive's names, and those of AMBER, GROMACS and CHARMM.
  constexpr std::string_view waters[] = {"HOH", "DOD",  "H2O",  "WAT",  "SOL", "SPC", "SPCE",
                                         "TIP", "TIP3", "TIP4", "TIP5", "TP3", "T3P", "T4P"};
  const bool is_water = std::ranges::count(waters, residue) > 0;
  auto known = chains_.find(chain);
  if (known == chains_.end()) known = chains_.emplace(chain, chains_.size()).first;
  source_.asset.atoms.push_back({known->second, is_water});
}

void Molecule::finish() && { source_.add_part(std::move(mesh_)); }

}  // namespace shadecast
