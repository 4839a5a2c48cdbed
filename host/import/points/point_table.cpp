#include "import/points/point_table.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "import/common/color_range.h"
#include "import/common/text_reader.h"
#include "import/points/color_columns.h"

namespace shadecast {
namespace {

using Fields = std::vector<std::string_view>;
using Triple = std::array<std::size_t, 3>;

bool is_comment(std::string_view line) {
  return line.starts_with('#') || line.starts_with("//") || line.starts_with('%');
}

/// A blank stands for any run of blanks. In "1,5 2,5 3,5" the commas are decimal ones.
char separator_of(std::string_view line) {
  if (contains(line, ";")) return ';';
  TextReader words(line, "");
  while (!words.at_line_end()) {
    if (has_decimal_comma(words.word())) return ' ';
  }
  return contains(line, ",") ? ',' : ' ';
}

/// `line` is trimmed. Spreadsheets quote fields and pad rows with empty ones.
void split(std::string_view line, char separator, Fields& fields) {
  fields.clear();
  for (std::size_t at = 0; at < line.size(); ++at) {
    while (is_blank(line[at])) ++at;
    const std::size_t start = at;
    for (bool quoted = false; at < line.size(); ++at) {
      if (line[at] == '"') quoted = !quoted;
      if (!quoted && (separator == ' ' ? is_blank(line[at]) : line[at] == separator)) break;
    }
    const std::string_view field = line.substr(start, at - start);
    fields.push_back(separator == ' ' && field[0] != '"' ? field : unquoted(field));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

struct TableColumns {
  std::size_t size = 3;
  Triple position{0, 1, 2};
  std::optional<Triple> color;
  std::optional<std::size_t> radius;
};

/// For a line of names such as "//X,Y,Z" or "x [m];y [m];z [m]".
std::optional<TableColumns> named_columns(std::string_view line) {
  const std::string lower =
      lower_case(trimmed(line.substr(std::min(line.find_first_not_of("#/%"), line.size()))));
  Fields names;
  const char separator = separator_of(lower);
  // Between tabs, a name such as "point id" is one column.
  const bool tabbed = contains(lower, "\ty") || contains(lower, "\tnorth");
  split(lower, separator == ' ' && tabbed ? '\t' : separator, names);
  std::erase_if(names, [](auto name) { return name.starts_with('(') || name.starts_with('['); });
  for (std::string_view& name : names) name = name.substr(0, name.find_first_of(" \t(["));

  const auto find = [&](std::string_view name) -> std::optional<std::size_t> {
    const std::size_t place = std::find(names.begin(), names.end(), name) - names.begin();
    return place < names.size() ? std::optional(place) : std::nullopt;
  };
  const auto find_three = [&](auto first, auto second, auto third) -> std::optional<Triple> {
    const auto a = find(first), b = find(second), c = find(third);
    return a && b && c ? std::optional(Triple{*a, *b, *c}) : std::nullopt;
  };
  std::optional<Triple> position;
  for (const auto& [x, y] :
       {std::pair{"x", "y"}, {"easting", "northing"}, {"east", "north"}, {"e", "n"}}) {
    for (const char* z : {"z", "elevation", "elev", "height", "altitude", "alt", "up", "h"}) {
      if (!position) position = find_three(x, y, z);
    }
  }
  if (!position) return {};
  TableColumns columns{names.size(), *position, find_three("r", "g", "b"), find("radius")};
  if (!columns.color) columns.color = find_three("red", "green", "blue");
  if (!columns.color) columns.color = find_three("rf", "gf", "bf");
  return columns;
}

/// What comes before the first point.
struct Heading {
  char separator = ' ';
  std::size_t fields = 0;  ///< Of the first point.
  std::optional<TableColumns> names;
  std::optional<std::size_t> count;
};

bool has_position(const Fields& fields, const Triple& position) {
  // Two suffice, so that a fault in the first point is reported and not taken for a title.
  return std::count_if(position.begin(), position.end(), [&](std::size_t i) {
           return i < fields.size() && (to_number(fields[i]) || has_decimal_comma(fields[i]));
         }) >= 2;
}

/// For a comment that may have been meant as a point, such as a spreadsheet's "#N/A,1,2".
void report_if_row(Source& source, std::string_view line, const Fields& fields, std::size_t width) {
  constexpr std::size_t max_reported = 10;
  const auto is_data = [](std::string_view field) {
    return field.starts_with('#') || to_number(field);
  };
  if (fields.size() == width && !line.starts_with("# ") &&
      source.asset.repairs.size() < max_reported && std::ranges::count_if(fields, is_data) >= 3) {
    source.repair("skipped row", excerpt(line));
  }
}

/// Whether a line that starts like a comment is a point, as one is whose id is "#12".
bool is_row(const Fields& fields, const TableColumns& columns) {
  return fields.size() == columns.size && fields[0].find_first_not_of("#/%") != std::string::npos &&
         std::ranges::all_of(columns.position,
                             [&](std::size_t i) { return to_number(fields[i]).has_value(); });
}

/// Leaves `text` at the first point.
Heading read_heading(Source& source, TextReader& text) {
  constexpr int max_titles = 100;
  Heading heading;
  std::optional<TableColumns> commented;
  Fields fields;
  std::string_view unknown_names;  // The last line that may name the columns in other words.
  std::size_t unknown_count = 0;
  for (int titles = 0; titles < max_titles && text.next_word(); text.skip_line()) {
    const char* start = text.position();
    const std::string_view line = text.rest_of_line();
    heading.separator = separator_of(line);
    split(line, heading.separator, fields);
    heading.fields = fields.size();
    if (!heading.names && commented && is_comment(line) && is_row(fields, *commented))
      heading.names = commented;
    if (is_comment(line) && !(heading.names && is_row(fields, *heading.names))) {
      if (const auto names = named_columns(line)) commented = names;
      if (heading.names || heading.separator != ' ')
        report_if_row(source, line, fields, fields.size());
      // Between blanks, names cannot be told from prose.
      if (heading.separator != ' ') {
        unknown_names = line;
        unknown_count = fields.size();
      }
    } else if (has_position(fields, heading.names.value_or(TableColumns()).position)) {
      // A comment that does not fit the rows is prose, such as "# units of x y z are metres".
      if (!heading.names && commented && commented->size == fields.size())
        heading.names = commented;
      if (!heading.names && unknown_count == fields.size()) {
        source.repair("guessed columns",
                      fmt::format("{} does not name x, y and z, so the first three are used",
                                  excerpt(unknown_names)));
      }
      text.seek(start);
      return heading;
    } else if (fields.size() == 1 && to_count(fields[0])) {
      heading.count = to_count(fields[0]);
    } else if (const auto names = named_columns(line)) {
      heading.names = names;
    } else if (is_binary(line)) {
      text.fail_on(line, "a point");
    } else if (!fields.empty()) {
      ++titles;
      unknown_names = line;
      unknown_count = fields.size();
      source.repair("skipped title", excerpt(line));
    }
  }
  source.fail(R"(there is nothing to draw: no line is a point, "x y z", or an atom, "C x y z")");
}

/// False at the end of the file.
bool next_row(Source& source, TextReader& text, const Heading& heading, Fields& fields) {
  while (text.next_word()) {
    const std::string_view line = text.rest_of_line();
    split(line, heading.separator, fields);
    if (is_comment(line) && !(heading.names && is_row(fields, *heading.names))) {
      report_if_row(source, line, fields, heading.names ? heading.names->size : heading.fields);
      continue;
    }
    if (!fields.empty()) return true;
  }
  return false;
}

/// The first rows, as numbers. It takes a copy of the reader.
PointSample sample_rows(Source& source, TextReader text, const Heading& heading) {
  constexpr std::size_t max_rows = 10'000;
  constexpr std::size_t max_columns = 16;
  PointSample sample;
  Fields fields;
  while (sample.size() < max_rows && next_row(source, text, heading, fields)) {
    fields.resize(std::min(heading.fields, max_columns));
    std::vector<double>& row = sample.emplace_back();
    for (const std::string_view field : fields) row.push_back(to_number(field).value_or(NAN));
  }
  return sample;
}

TableColumns guess_columns(Source& source, const TextReader& text, const Heading& heading) {
  TableColumns columns;
  if (const auto red = guess_color_column(source, sample_rows(source, text, heading))) {
    columns.color = Triple{*red, *red + 1, *red + 2};
  }
  return columns;
}

double number_in(const Fields& fields, std::size_t column, const TextReader& text) {
  if (column >= fields.size()) text.fail_on({}, fmt::format("column {}", column + 1));
  const std::optional<double> number = to_number(fields[column]);
  if (!number) text.fail_on(fields[column], "a number");
  return *number;
}

glm::dvec3 numbers_in(const Fields& fields, const Triple& columns, const TextReader& text) {
  return {number_in(fields, columns[0], text), number_in(fields, columns[1], text),
          number_in(fields, columns[2], text)};
}

}  // namespace

void read_point_table(Source& source) {
  TextReader text(source.file().bytes, source.name());
  const Heading heading = read_heading(source, text);
  source.limits().spheres.require(heading.count.value_or(0), source.name());
  const TableColumns columns =
      heading.names ? *heading.names : guess_columns(source, text, heading);

  // A column too many or too few puts every other in doubt. Only a spreadsheet's can be empty.
  const std::size_t width = heading.names ? columns.size : heading.fields;
  const bool may_be_short = heading.names && heading.separator != ' ';

  Mesh mesh{.points = true};
  for (Fields fields; next_row(source, text, heading, fields);) {
    source.limits().spheres.require(mesh.positions.size() + 1, source.name());
    mesh.positions.push_back(numbers_in(fields, columns.position, text));
    if (columns.color) mesh.colors.emplace_back(numbers_in(fields, *columns.color, text), 1);
    if (columns.radius) {
      mesh.radii.push_back(static_cast<float>(number_in(fields, *columns.radius, text)));
    }
    if (fields.size() > width || (fields.size() < width && !may_be_short)) {
      text.fail(
          "this point has {} columns instead of {}, so the file is truncated or damaged, or "
          "has decimal commas; export it again",
          fields.size(), width);
    }
  }
  const std::size_t found = mesh.positions.size();
  if (heading.count > found) {
    source.fail("the file announces {} points but has {}, so it is truncated; fetch it again",
                heading.count.value_or(0), found);
  }
  normalize_colors(mesh.colors);
  source.add_part(std::move(mesh));
}

}  // namespace shadecast
