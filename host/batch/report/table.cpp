#include "batch/report/table.h"

#include <fmt/ranges.h>

#include <set>

#include "scene/read/option_text.h"

namespace shadecast {
namespace {

constexpr std::string_view first_columns =
    "name,status,triangles,spheres,views,blank_views,coverage,";

/// The columns of `AssetCounts`. Those that begin with "num_" have TRELLIS.2's names.
constexpr std::pair<const char*, std::uint64_t AssetCounts::*> count_columns[] = {
    {"parts", &AssetCounts::parts},
    {"materials", &AssetCounts::materials},
    {"textures", &AssetCounts::textures},
    {"num_vertices", &AssetCounts::vertices},
    {"num_basecolor_tex", &AssetCounts::color_maps},
    {"num_metallic_tex", &AssetCounts::metallic_maps},
    {"num_roughness_tex", &AssetCounts::roughness_maps},
    {"num_alpha_tex", &AssetCounts::alpha_maps},
    {"num_normal_tex", &AssetCounts::normal_maps}};

/// A spreadsheet takes some text for a formula, a number or a date, unless an apostrophe comes
/// first. So that it can be undone, text that begins with an apostrophe gets another.
std::string text_cell(std::string_view text) {
  const bool is_numeric = text.find_first_of("0123456789") == 0 &&
                          text.find_first_not_of("0123456789.,:/- eE") == std::string_view::npos;
  std::string cell = is_numeric || text.find_first_of("=+-@\t\r'") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

AssetTable::AssetTable(Path path) : path_(std::move(path)), text_(first_columns) {
  if (lower_extension(path_) != ".csv") throw UsageError("--table: the name must end in .csv");
  if (exists(path_) && file_size(path_) > 0 && !read_file(path_).bytes.starts_with(first_columns)) {
    throw Error(
        "{}: this is not a table that report wrote, so it is not replaced; choose another name",
        path_.string());
  }
  for (const auto& [name, member] : count_columns) text_ += fmt::format("{},", name);
  text_ += "num_faces,repairs,cause\n";
}

void AssetTable::add(const Entry& entry) {
  constexpr const char* states[] = {"finished", "failed", "unfinished"};
  const Record record = entry.record.value_or(Record());
  const auto known = [](bool is_known, auto value) {
    return is_known ? fmt::format("{}", value) : "";
  };
  const bool drawn = entry.record.has_value();
  std::vector<std::string> cells{text_cell(entry.name), states[static_cast<int>(entry.state)]};
  for (const std::uint64_t count :
       {record.triangles, record.spheres, record.views, entry.blank_views})
    cells.push_back(known(drawn, count));
  cells.push_back(
      known(entry.coverage.has_value(), static_cast<float>(entry.coverage.value_or(0.0))));
  for (const auto& [name, member] : count_columns)
    cells.push_back(
        known(record.counts.has_value(), record.counts.value_or(AssetCounts()).*member));
  cells.push_back(known(drawn, record.triangles));
  std::set<std::string> kinds;
  for (const Repair& repair : record.repairs) kinds.insert(repair.kind);
  cells.push_back(text_cell(fmt::format("{}", fmt::join(kinds, "; "))));
  cells.push_back(text_cell(entry.cause));
  text_ += fmt::format("{}\n", fmt::join(cells, ","));
}

void AssetTable::write() const {
  make_folder(path_.parent_path());
  write_file(path_, text_);
}

}  // namespace shadecast
