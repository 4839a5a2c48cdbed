#include "import/molecule/xyz.h"

#include <algorithm>

#include "import/common/text_reader.h"
#include "import/molecule/molecule.h"
#include "import/points/point_table.h"

// A molecule is a count, a title, and a line for each atom. The title may be blank or look like an
// atom, and point clouds may begin with a count as well, so no single line settles what a file is.

namespace shadecast {
namespace {

using Words = std::vector<std::string_view>;

/// Those of the next line that has any. None at the end of the file.
void read_words(TextReader& text, Words& words) {
  words.clear();
  if (!text.next_word()) return;
  while (!text.at_line_end()) words.push_back(text.word());
}

Words peek_words(TextReader text) {
  Words words;
  read_words(text, words);
  return words;
}

bool is_numeric(std::string_view word) { return to_number(word) || has_decimal_comma(word); }

bool looks_like_atom(const Words& words) {
  return words.size() >= 4 && std::all_of(words.begin() + 1, words.begin() + 4, is_numeric);
}

bool is_count(const Words& words) { return words.size() == 1 && to_count(words[0]); }

/// Whether more than `count` lines come before the next frame.
bool has_more_lines(TextReader text, std::size_t count) {
  Words words;
  for (std::size_t lines = 0; lines <= count; ++lines) {
    read_words(text, words);
    if (words.empty() || is_count(words)) return false;
  }
  return true;
}

struct AtomColumns {
  std::size_t element = 0;
  std::size_t position = 1;
  std::size_t size = 4;
};

/// Extended XYZ lists its columns in the title, as "Properties=species:S:1:pos:R:3".
std::optional<AtomColumns> declared_columns(std::string_view title, const TextReader& text) {
  constexpr std::string_view key = "properties=";
  std::string list = lower_case(title);
  if (!contains(list, key)) return {};
  list.erase(0, list.find(key) + key.size());
  list = unquoted(TextReader(list, "").word());
  std::replace(list.begin(), list.end(), ':', ' ');

  std::optional<std::size_t> element, position;
  std::size_t column = 0;
  for (TextReader fields(list, ""); !fields.at_line_end();) {
    const std::string_view name = fields.word();
    fields.word();  // The type.
    const std::size_t width = to_count(fields.word()).value_or(0);
    if (width == 0 || width > text.remainder().size()) text.fail_on(list, "name:type:columns");
    if (name == "species" || (name == "z" && !element)) element = column;
    if (name == "pos" && width == 3) position = column;
    column += width;
  }
  if (!element || !position) text.fail("Properties needs species and pos; export the file again");
  return AtomColumns{*element, *position, column};
}

int element_of_symbol(std::string_view word) {
  const std::optional<std::size_t> number = to_count(word);
  if (!number) return atomic_number_of_label(word);
  return *number <= heaviest_element ? static_cast<int>(*number) : 0;
}

/// Without a count, the atoms go on to the end of the file.
void read_atoms(Source& source, TextReader& text, const AtomColumns& columns,
                std::optional<std::size_t> count, bool has_trailer = false) {
  Molecule molecule(source);
  Words words;
  for (std::size_t atoms = 0; count ? atoms < *count : text.next_word(); ++atoms) {
    read_words(text, words);
    if (words.size() < columns.size) {
      text.fail_on({}, fmt::format("{} columns for atom {}", columns.size, atoms + 1));
    }
    glm::dvec3 position;
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view word = words[columns.position + axis];
      const std::optional<double> number = to_number(word);
      if (!number) text.fail_on(word, "a number");
      position[axis] = *number;
    }
    molecule.add(element_of_symbol(words[columns.element]), words[columns.element], position);
  }

  read_words(text, words);
  if (is_count(words)) {
    source.repair("skipped frames", "only the first is drawn");
  } else if (looks_like_atom(words) && atomic_number(words[0]) != 0) {
    text.fail("there are more atoms than the first line counts; correct the count");
  } else if (!words.empty() && !has_trailer) {
    source.repair("skipped data", "there is more after the last atom");
  }
  std::move(molecule).finish();
}

/// `text` is after the line with the count. False if points follow instead.
bool read_counted_molecule(Source& source, TextReader& text, std::size_t count) {
  text.skip_line();
  const bool blank_title = text.at_line_end();
  // QM9's title holds properties, and frequencies and formulas follow its atoms.
  const bool is_qm9 = !blank_title && TextReader(text).word() == "gdb";
  const bool has_title =
      is_qm9 || !looks_like_atom(peek_words(text)) || has_more_lines(text, count);
  std::optional<AtomColumns> declared;
  if (has_title && text.next_word()) declared = declared_columns(text.rest_of_line(), text);

  const Words first = peek_words(text);
  const bool has_symbol = !first.empty() && atomic_number_of_label(first[0]) != 0;
  const bool has_label = looks_like_atom(first) && !is_numeric(first[0]);
  // With forces or velocities there are seven columns. Six are a position and a colour.
  const bool has_number = (has_title || blank_title) && (first.size() == 4 || first.size() == 7) &&
                          to_count(first[0]) && element_of_symbol(first[0]) != 0;
  if (!declared && !has_symbol && !has_label && !has_number) return false;
  read_atoms(source, text, declared.value_or(AtomColumns()), count, is_qm9);
  return true;
}

}  // namespace

void import_xyz(Source& source) {
  TextReader text(source.file().bytes, source.name());
  const Words first = peek_words(text);
  if (looks_like_atom(first) && atomic_number(first[0]) != 0) {
    return read_atoms(source, text, {}, std::nullopt);
  }
  text.next_word();
  const std::optional<std::size_t> count = to_count(text.word());
  if (is_count(first) && count && read_counted_molecule(source, text, *count)) return;
  read_point_table(source);
}

}  // namespace shadecast
