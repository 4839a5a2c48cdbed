#pragma once

#include <span>
#include <vector>

#include "import/ply/ply_header.h"

namespace shadecast {

/// Reads the body of a PLY file one record at a time, in any encoding, as doubles.
class PlyRecords {
 public:
  PlyRecords(Source& source, const PlyHeader& header, TextReader& text)
      : source_(source), header_(header), text_(text), rest_(header.body) {}

  /// Reads record `number`, counted from 0.
  void read(const PlyElement& element, std::size_t number);

  /// The argument is the property's place in its element.
  double scalar(std::size_t property) const { return values_[starts_[property]]; }
  std::span<const double> list(std::size_t property) const {
    return {values_.data() + starts_[property], values_.data() + starts_[property + 1]};
  }

  /// Reports whatever follows the last record.
  void finish();

  /// Names the current record, and its line if it has one.
  [[noreturn]] void fail(std::string_view message) const;

 private:
  double read_value(PlyType type);
  double read_binary(PlyType type);
  std::size_t read_list_size(PlyType type);
  bool is_text() const { return header_.encoding == PlyEncoding::ascii; }

  Source& source_;
  const PlyHeader& header_;
  TextReader& text_;
  std::string_view rest_;  ///< Of a binary body.
  const PlyElement* element_ = nullptr;
  std::size_t number_ = 0;
  std::vector<double> values_;
  std::vector<std::size_t> starts_;
};

}  // namespace shadecast
