#include "import/molecule/cif_syntax.h"

#include <gemmi/cif.hpp>

#include "io/error.h"

namespace shadecast {
namespace {

namespace pegtl = tao::pegtl;
namespace rules = gemmi::cif::rules;

template <class Rule>
struct Action : pegtl::nothing<Rule> {};

template <>
struct Action<rules::loop_tag> {
  template <class Input>
  static void apply(const Input& in, CifListener& listener) {
    listener.add_loop_tag(in.string_view());
  }
};

template <>
struct Action<rules::loop_value> {
  template <class Input>
  static void apply(const Input& in, CifListener& listener) {
    listener.add_loop_value(in.string_view(), in.iterator().line);
  }
};

template <>
struct Action<rules::loop_end> {
  template <class Input>
  static void apply(const Input& in, CifListener& listener) {
    listener.end_loop(in.iterator().line);
  }
};

template <>
struct Action<rules::item_tag> {
  template <class Input>
  static void apply(const Input& in, CifListener& listener) {
    listener.add_item_tag(in.string_view());
  }
};

template <>
struct Action<rules::item_value> {
  template <class Input>
  static void apply(const Input& in, CifListener& listener) {
    listener.add_item_value(in.string_view());
  }
};

template <>
struct Action<rules::datablock> {
  template <class Input>
  static void apply(const Input& in, CifListener& listener) {
    listener.end_block(in.iterator().line);
  }
};

}  // namespace

void parse_cif(std::string_view text, const std::string& name, CifListener& listener) {
  try {
    pegtl::memory_input<> input(text.data(), text.size(), name);
    pegtl::parse<rules::file, Action, gemmi::cif::Errors>(input, listener);
  } catch (const pegtl::parse_error& error) {
    throw Error("{}; the file is truncated or is not mmCIF, so fetch it again", error.what());
  }
}

}  // namespace shadecast
