#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace shadecast {

/// Hears the parts of a CIF file in order. Values keep their quotation marks.
class CifListener {
 public:
  virtual ~CifListener() = default;

  virtual void add_loop_tag(std::string_view tag) = 0;
  virtual void add_loop_value(std::string_view value, std::size_t line) = 0;
  virtual void end_loop(std::size_t line) = 0;
  virtual void add_item_tag(std::string_view tag) = 0;
  virtual void add_item_value(std::string_view value) = 0;
  virtual void end_block(std::size_t line) = 0;
};

/// Runs gemmi's grammar without its Document, which would keep a string for every value: some 700
/// bytes an atom. Lines must end in LF or CRLF.
void parse_cif(std::string_view text, const std::string& name, CifListener& listener);

}  // namespace shadecast
