#include "shaderlab/typed/type.h"

#include <fmt/core.h>

#include <algorithm>

namespace shadecast::shaderlab {
namespace {

/// The first five are in the order of `Base`.
constexpr std::pair<std::string_view, Base> base_names[] = {
    {"bool", Base::boolean},    {"int", Base::sint},      {"uint", Base::uint},
    {"half", Base::half},       {"float", Base::real},    {"fixed", Base::half},
    {"double", Base::real},     {"dword", Base::uint},    {"min16float", Base::half},
    {"min10float", Base::half}, {"min16int", Base::sint}, {"min12int", Base::sint},
    {"min16uint", Base::uint}};

bool is_size(char c) { return c >= '1' && c <= '4'; }

}  // namespace

Type Type::element() const {
  if (!is_array()) return {base, rows > 0 ? columns : 1};
  Type inner = *this;
  inner.lengths.erase(inner.lengths.begin());
  return inner;
}

double Type::scalars() const {
  double count = structure != nullptr ? structure->scalars : columns * std::max(rows, 1);
  for (const int length : lengths) count *= length;
  return count;
}

bool Type::is_same(const Type& other) const {
  Type same = other;
  if (is_real() && other.is_real()) same.base = base;
  return same == *this;
}

std::string Type::name() const {
  std::string text = structure != nullptr ? structure->name
                     : base == Base::none ? "void"
                     : base == Base::resource
                         ? "resource"
                         : std::string(base_names[static_cast<int>(base)].first);
  if (rows > 0) text += fmt::format("{}x", rows);
  if (rows > 0 || columns > 1) text += std::to_string(columns);
  for (const int length : lengths) text += fmt::format("[{}]", length);
  return text;
}

bool Structure::has(std::string_view member) const {
  return std::ranges::count(members, member, &Member::name) > 0;
}

std::optional<Type> numeric_type(std::string_view word) {
  for (const auto& [name, base] : base_names) {
    if (!word.starts_with(name)) continue;
    const std::string_view size = word.substr(name.size());
    if (size.empty()) return Type{base};
    if (size.size() == 1 && is_size(size[0])) return Type{base, size[0] - '0'};
    if (size.size() == 3 && is_size(size[0]) && size[1] == 'x' && is_size(size[2])) {
      return Type{base, size[2] - '0', size[0] - '0'};
    }
  }
  return std::nullopt;
}

}  // namespace shadecast::shaderlab
