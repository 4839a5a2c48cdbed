#include "import/ply/ply_records.h"

#include <bit>
#include <cmath>
#include <glm/packing.hpp>

namespace shadecast {
namespace {

constexpr std::string_view truncated =
    "the file ends here, so it is truncated; fetch or export it again";

}  // namespace

void PlyRecords::read(const PlyElement& element, std::size_t number) {
  element_ = &element;
  number_ = number;
  if (is_text() && !text_.next_word()) fail(truncated);
  values_.clear();
  starts_.clear();
  for (const PlyProperty& property : element.properties) {
    starts_.push_back(values_.size());
    const std::size_t size = property.count_type ? read_list_size(*property.count_type) : 1;
    for (std::size_t i = 0; i < size; ++i) values_.push_back(read_value(property.type));
  }
  starts_.push_back(values_.size());
  if (is_text() && !text_.at_line_end() && !text_.rest_of_line().starts_with('#')) {
    source_.repair("skipped data",
                   fmt::format("element {} has undeclared values", excerpt(element.name)));
  }
}

void PlyRecords::finish() {
  const std::string_view rest = trimmed(is_text() ? text_.remainder() : rest_);
  if (rest.find_first_not_of('\0') == std::string_view::npos) return;
  const std::string_view file = source_.file().bytes;
  if (!is_text() && file.substr(0, file.size() - header_.body.size()).ends_with("\r\n")) {
    source_.fail(
        "the binary data is longer than the header says, as happens when line ends are converted "
        "to CRLF; copy the file again in binary mode");
  }
  source_.repair("skipped data", "there is more after the last record that the header counts");
}

void PlyRecords::fail(std::string_view message) const {
  const std::string record =
      fmt::format("{} {} of {}", excerpt(element_->name), number_ + 1, element_->count);
  if (is_text()) text_.fail("{}: {}", record, message);
  source_.fail("{}: {}", record, message);
}

double PlyRecords::read_value(PlyType type) {
  return is_text() ? text_.number() : read_binary(type);
}

double PlyRecords::read_binary(PlyType type) {
  if (rest_.size() < type.size) fail(truncated);
  const bool big = header_.encoding == PlyEncoding::big_endian;
  std::uint64_t bits = 0;
  for (int i = 0; i < type.size; ++i) {
    bits = bits << 8 | static_cast<std::uint8_t>(rest_[big ? i : type.size - 1 - i]);
  }
  rest_.remove_prefix(type.size);

  if (type.kind == PlyType::Kind::unsigned_integer) return static_cast<double>(bits);
  if (type.kind == PlyType::Kind::signed_integer) {
    const int spare = 64 - 8 * type.size;  // Shifting there and back extends the sign.
    return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
  }
  if (type.size == 8) return std::bit_cast<double>(bits);
  const auto low = static_cast<std::uint32_t>(bits);
  return type.size == 4 ? std::bit_cast<float>(low) : glm::unpackHalf2x16(low).x;
}

std::size_t PlyRecords::read_list_size(PlyType type) {
  const double size = read_value(type);
  if (!(size >= 0) || size != std::floor(size)) {
    fail(fmt::format("a list cannot have {} values; export the file again", size));
  }
  if (size > static_cast<double>((is_text() ? text_.remainder() : rest_).size())) {
    fail(
        fmt::format("a list of {} values does not fit in the file, which is truncated or damaged; "
                    "fetch or export it again",
                    size));
  }
  return static_cast<std::size_t>(size);
}

}  // namespace shadecast
