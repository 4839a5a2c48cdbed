#include "import/molecule/pdb.h"

#include "import/common/model_names.h"
#include "import/common/text_reader.h"
#include "import/molecule/molecule.h"

// Columns are those of the wwPDB's format, version 3.3. They are read here because gemmi's reader
// takes a damaged coordinate for 0, and a left-justified "CA" for calcium.

namespace shadecast {
namespace {

/// Counted from 1 and inclusive, as in the specification.
std::string_view columns(std::string_view line, std::size_t first, std::size_t last) {
  return trimmed(line.substr(std::min(first - 1, line.size()), last - first + 1));
}

/// CHARMM's names for ions, and their symbols.
constexpr std::pair<std::string_view, std::string_view> charmm_ions[] = {
    {"LIT", "Li"}, {"SOD", "Na"}, {"POT", "K"},  {"RUB", "Rb"}, {"CES", "Cs"},
    {"CAL", "Ca"}, {"BAR", "Ba"}, {"CAD", "Cd"}, {"CLA", "Cl"}};

int element_of(std::string_view line) {
  if (const int stated = atomic_number(columns(line, 77, 78))) return stated;

  // Simulation programs leave that column out, and do not all align the names.
  std::string_view name = columns(line, 13, 16);
  const bool is_whole_residue = name == columns(line, 18, 21);
  for (const auto& [ion, symbol] : charmm_ions) {
    if (is_whole_residue && name == ion) return atomic_number(symbol);
  }
  const bool is_ion =
      is_whole_residue && atomic_number(name.substr(0, name.find_first_of("+-0123456789"))) != 0;
  // A name starts in column 13 if its symbol has two letters, or if it is long, like "HG21".
  const bool starts_early = line.starts_with("HETATM") && line[12] != ' ' && name.size() < 4;
  if (!name.empty() && is_digit(name[0])) name.remove_prefix(1);
  return is_ion || (starts_early && !is_digit(line[12])) ? atomic_number_of_label(name)
                                                         : atomic_number(name.substr(0, 1));
}

glm::dvec3 position_of(std::string_view line, const TextReader& text) {
  constexpr std::size_t first_column = 31;
  constexpr std::size_t width = 8;
  if (line.size() < first_column + 3 * width - 1)
    text.fail_on({}, "the coordinates in columns 31 to 54");
  glm::dvec3 position;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t first = first_column + axis * width;
    const std::string_view field = columns(line, first, first + width - 1);
    const std::optional<double> number = to_number(field);
    if (!number) {
      text.fail_on(field,
                   fmt::format("a coordinate in columns {} to {}", first, first + width - 1));
    }
    position[axis] = *number;
  }
  return position;
}

bool has_more_atoms(const TextReader& text) {
  return contains(text.remainder(), "ATOM ") || contains(text.remainder(), "HETATM");
}

}  // namespace

void import_pdb(Source& source) {
  TextReader text(source.file().bytes, source.name());
  Molecule molecule(source);
  // Only files from the archive and files of models can be relied on to mark their end.
  bool expects_end = false;
  // An assembly's models are the copies that make it up, and not alternatives.
  const bool is_assembly = format_extension(source.path()) == ".pdb1";
  int copy = 0;
  for (; text.next_word(); text.skip_line()) {
    const std::string_view line = text.rest_of_line();
    if (line.starts_with("ATOM") || line.starts_with("HETATM")) {
      const glm::dvec3 position = position_of(line, text);
      molecule.add(element_of(line), columns(line, 13, 16), position);
      // Simulation programs name a segment instead. Each copy in an assembly has its own chains.
      const std::string_view chain = columns(line, 22, 22);
      molecule.place_in(columns(line, 18, 21),
                        fmt::format("{} {}", copy, chain.empty() ? columns(line, 73, 76) : chain));
    } else if (is_assembly && line.starts_with("END")) {
      ++copy;
      expects_end = false;
    } else if (!is_assembly && !molecule.empty() &&
               (line.starts_with("MODEL") || line.starts_with("ENDMDL") ||
                columns(line, 1, 6) == "END")) {
      if (has_more_atoms(text)) source.repair("skipped models", "only the first is drawn");
      expects_end = false;
      break;
    } else if (line.starts_with("REVDAT") || line.starts_with("MODEL")) {
      expects_end = true;
    } else if (is_binary(columns(line, 1, 6))) {
      text.fail_on(line, "a record");
    }
  }
  if (expects_end) text.fail_on({}, "an END or ENDMDL record");
  if (molecule.empty()) source.fail("there is nothing to draw: no ATOM or HETATM records");
  std::move(molecule).finish();
}

}  // namespace shadecast
