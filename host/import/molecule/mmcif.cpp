#include "import/molecule/mmcif.h"

#include <algorithm>
#include <array>
#include <utility>

#include "import/common/words.h"
#include "import/molecule/cif_syntax.h"
#include "import/molecule/molecule.h"

namespace shadecast {
namespace {

/// Takes atoms from the `_atom_site` category as it passes.
class AtomSites : public CifListener {
 public:
  explicit AtomSites(Source& source) : source_(source), molecule_(source) {}

  void add_loop_tag(std::string_view tag) override { loop_fields_.push_back(field_for(tag)); }

  void add_loop_value(std::string_view value, std::size_t line) override {
    row_[loop_fields_[column_]] = value;
    if (++column_ < loop_fields_.size()) return;
    column_ = 0;
    end_row(line);
  }

  void end_loop(std::size_t line) override {
    if (column_ != 0) {
      throw Error(
          "{}:{}: a table stops in the middle of a row, so the file is truncated or "
          "damaged; fetch it again",
          source_.name(), line);
    }
    loop_fields_.clear();
  }

  // A structure of one atom has no loop.
  void add_item_tag(std::string_view tag) override { item_field_ = field_for(tag); }
  void add_item_value(std::string_view value) override { lone_row_[item_field_] = value; }

  /// Later blocks hold other structures, or dictionaries.
  void end_block(std::size_t line) override {
    row_ = std::exchange(lone_row_, {});
    end_row(line);
    done_ = !molecule_.empty();
  }

  void finish() && {
    if (molecule_.empty()) {
      source_.fail(
          "there is nothing to draw: no _atom_site.Cartn_x. The file is truncated, or is a "
          "small-molecule CIF, which has to be converted to XYZ or PDB");
    }
    if (skipped_models_) source_.repair("skipped models", "only the first is drawn");
    std::move(molecule_).finish();
  }

 private:
  enum Field : std::uint8_t {
    x,
    y,
    z,
    symbol,
    label,
    model,
    residue,
    chain,
    authors_chain,
    unused
  };
  using Row = std::array<std::string_view, unused + 1>;

  static Field field_for(std::string_view tag) {
    constexpr std::string_view tags[] = {
        "_atom_site.cartn_x",       "_atom_site.cartn_y",       "_atom_site.cartn_z",
        "_atom_site.type_symbol",   "_atom_site.label_atom_id", "_atom_site.pdbx_pdb_model_num",
        "_atom_site.label_comp_id", "_atom_site.label_asym_id", "_atom_site.auth_asym_id"};
    const auto matches = [&](std::string_view known) { return is_keyword(tag, known); };
    return static_cast<Field>(std::find_if(tags, tags + unused, matches) - tags);
  }

  double coordinate(std::string_view value, std::size_t line) const {
    // The standard uncertainty may follow in brackets.
    const std::optional<double> number = to_number(unquoted(value).substr(0, value.find('(')));
    if (number) return *number;
    throw Error("{}:{}: the coordinate {} {}; correct it or export the file again", source_.name(),
                line, excerpt(value),
                has_decimal_comma(value) ? "has a decimal comma" : "is not a number");
  }

  void end_row(std::size_t line) {
    const Row row = std::exchange(row_, {});
    if (row[x].empty()) return;
    if (molecule_.empty()) first_model_ = row[model];
    if (done_ || row[model] != first_model_) {
      skipped_models_ = true;
      return;
    }
    const std::string_view name = unquoted(row[symbol].empty() ? row[label] : row[symbol]);
    molecule_.add(atomic_number_of_label(row[symbol].empty() ? name.substr(0, 1) : name), name,
                  {coordinate(row[x], line), coordinate(row[y], line), coordinate(row[z], line)});
    // The author's chains are those of the PDB format, where a ligand belongs to its protein's.
    molecule_.place_in(unquoted(row[residue]),
                       row[row[authors_chain].empty() ? chain : authors_chain]);
  }

  Source& source_;
  Molecule molecule_;
  std::vector<Field> loop_fields_;
  std::size_t column_ = 0;
  Field item_field_ = unused;
  Row row_;
  Row lone_row_;
  std::string_view first_model_;
  bool done_ = false;
  bool skipped_models_ = false;
};

}  // namespace

void import_mmcif(Source& source) {
  std::string_view text = without_byte_order_mark(source.file().bytes);
  // The grammar knows lines by their line feeds.
  std::string converted;
  if (!contains(text, "\n")) {
    converted = text;
    std::replace(converted.begin(), converted.end(), '\r', '\n');
    text = converted;
  }
  AtomSites atoms(source);
  parse_cif(text, source.name(), atoms);
  std::move(atoms).finish();
}

}  // namespace shadecast
