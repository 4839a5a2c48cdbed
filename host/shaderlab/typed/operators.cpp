#include "shaderlab/typed/operators.h"

#include <algorithm>
#include <cmath>

#include "io/error.h"

namespace shadecast::shaderlab {
namespace {

bool is_among(std::string_view op, std::initializer_list<std::string_view> all) {
  return std::ranges::count(all, op) > 0;
}

std::string substituted(std::string_view pattern, const Expressions& operands) {
  std::string text = "(";
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '{') {
      text += pattern[i];
    } else {
      text += operands.at(pattern[i + 1] - '0').text;
      i += 2;
    }
  }
  return text + ")";
}

std::optional<double> constant_result(std::string_view op, double a, double b, bool is_real) {
  const auto whole = [&](double x) { return is_real ? x : std::trunc(x); };
  if (op == "+") return a + b;
  if (op == "-") return a - b;
  if (op == "*") return a * b;
  if (op == "/") return whole(a / b);
  if (op == "%") return std::fmod(a, b);
  if (op == "<<") return a * std::exp2(b);
  if (op == ">>") return std::floor(a / std::exp2(b));
  return std::nullopt;
}

Expression vector_swizzle(Output& out, const Expression& value, std::string_view name) {
  const std::string_view letters = std::string_view("xyzw").find(name[0]) < 4 ? "xyzw" : "rgba";
  const std::string_view known = letters.substr(0, value.type.columns);
  if (name.size() > 4 || name.find_first_not_of(known) != std::string_view::npos) {
    throw Error("a {} has no component '{}'", value.type.name(), name);
  }
  const Type type{value.type.base, static_cast<int>(name.size())};
  if (value.type.is_scalar()) return type.is_scalar() ? value : convert(out, value, type);
  return {type, fmt::format("{}.{}", value.text, name), value.folds, {}, value.variable};
}

/// "_m01_m10" counts from 0, and "_12_21" from 1.
Expression matrix_swizzle(Output& out, const Expression& matrix, std::string_view name) {
  const bool from_zero = name.starts_with("_m");
  const std::size_t size = from_zero ? 4 : 3;
  std::vector<std::pair<std::string, std::string>> places;
  for (std::string_view rest = name; !rest.empty(); rest.remove_prefix(size)) {
    const auto index = [&](std::size_t back, int count) {
      const int i = rest.size() < size ? -1 : rest[size - back] - (from_zero ? '0' : '1');
      if (i < 0 || i >= count || places.size() == 4 || !rest.starts_with(from_zero ? "_m" : "_")) {
        throw Error("a {} has no component '{}'", matrix.type.name(), name);
      }
      return std::to_string(i);
    };
    places.emplace_back(index(2, matrix.type.rows), index(1, matrix.type.columns));
  }
  const auto picked = [places](const Expression& from) {
    Expressions all;
    for (const auto& [row, column] : places) {
      all.push_back(element_of(element_of(from, row), column));
    }
    return all;
  };
  if (places.size() == 1) return picked(matrix)[0];
  const Type type{matrix.type.base, static_cast<int>(places.size())};
  Expression result = out.call(type, {matrix}, [&](const Expressions& p) {
    return fmt::format("return {};", construct(out, type, picked(p[0])).text);
  });
  result.matrix = std::make_shared<const Expression>(matrix);
  result.same_part = [&out, swizzle = std::string(name)](const Expression& other) {
    return matrix_swizzle(out, other, swizzle);
  };
  result.store = [&out, matrix, picked, type](const Expression& value) {
    mark_written(matrix);
    const auto body = [&](const Expressions& p) {
      const Expressions targets = picked(p[0]), sources = scalars_of(p[1]);
      std::string text;
      for (std::size_t i = 0; i < targets.size(); ++i) {
        text += fmt::format("{} = {}; ", targets[i].text, sources[i].text);
      }
      return text + "return p1;";
    };
    return out.call(type, {matrix, value}, body, {"inout"});
  };
  return result;
}

}  // namespace

Type common_type(const Expressions& operands, Base least) {
  Type common{least};
  for (const Expression& operand : operands) {
    const Type& type = operand.type;
    if (!type.is_numeric()) throw Error("this takes numbers, and is given a {}", type.name());
    const Base base = std::max(common.base, type.base);
    const bool both_many = common.scalars() > 1 && type.scalars() > 1;
    if (both_many && type.is_matrix() == common.is_matrix()) {
      common = {base, std::min(common.columns, type.columns), std::min(common.rows, type.rows)};
    } else if (both_many ? type.scalars() < common.scalars()
                         : common.scalars() == 1 && !type.is_scalar()) {
      common = type;
    }
    common.base = base;
  }
  return common;
}

Expression by_element(Output& out, std::string_view pattern, Expressions operands, const Type& type,
                      Base result) {
  for (Expression& operand : operands) operand = convert(out, operand, type);
  const Type gives = type.with_base(result);
  if (type.is_matrix()) {
    return by_rows(out, gives, operands, [&](Expressions rows, const std::string& row) {
      for (Expression& matrix : rows) matrix = element_of(matrix, row);
      return Expression{gives.element(), substituted(pattern, rows)};
    });
  }
  const bool uses_each_once = std::ranges::count(pattern, '{') == std::ssize(operands);
  const bool skips = pattern.find("&&") != pattern.npos || pattern.find("||") != pattern.npos;
  if (uses_each_once && !skips && !std::ranges::all_of(operands, &Expression::folds)) {
    return {gives, substituted(pattern, operands)};
  }
  return out.call(gives, operands, [&](const Expressions& parameters) {
    return fmt::format("return {};", substituted(pattern, parameters));
  });
}

Expression unary(Output& out, std::string_view op, const Expression& value) {
  Type type = common_type({value}, Base::sint);
  if (op == "+") return convert(out, value, type);
  if (op == "!") type.base = Base::boolean;
  if (op == "~" && type.is_real()) throw Error("~ takes integers, and is given a {}", type.name());
  const bool negates = op == "-";
  Expression result =
      negates && value.folds && value.type == type && type.is_scalar() && type.base != Base::uint
          ? Expression{type, fmt::format("(-{})", value.text), true}
          : by_element(out, fmt::format("{}{{0}}", op), {value}, type, type.base);
  if (negates && value.value) result.value = -*value.value;
  return result;
}

Expression binary(Output& out, std::string_view op, const Expression& a, const Expression& b) {
  Type type = common_type({a, b}, Base::sint);
  const bool logical = op == "&&" || op == "||", shifts = op == "<<" || op == ">>";
  if ((shifts || is_among(op, {"&", "|", "^"})) && type.is_real()) {
    throw Error("{} takes integers, and is given a {}", op, type.name());
  }
  if (logical) type.base = Base::boolean;
  if (shifts) type.base = std::max(a.type.base, Base::sint);
  const bool compares = is_among(op, {"==", "!=", "<", ">", "<=", ">="});
  // A shift takes five bits of its count. SPIR-V leaves a larger one open.
  const std::string right =
      shifts ? fmt::format("({{1}} & ({})31)", out.spell({type.base, type.columns})) : "{1}";
  Expression result = by_element(out, fmt::format("{{0}} {} {}", op, right), {a, b}, type,
                                 compares ? Base::boolean : type.base);
  if (a.value && b.value) result.value = constant_result(op, *a.value, *b.value, type.is_real());
  return result;
}

Expression choose(Output& out, const Expression& test, const Expression& a, const Expression& b) {
  Type type = a.type;
  if (a.type.is_numeric()) {
    type = common_type({test, a, b}, Base::boolean);
    type.base = std::max(a.type.base, b.type.base);
  }
  const Type tests = test.type.is_scalar() ? Type{Base::boolean} : type.with_base(Base::boolean);
  const Expressions operands{convert(out, test, tests), convert(out, a, type),
                             convert(out, b, type)};
  if (type.is_matrix()) {
    return by_rows(out, type, operands, [&](const Expressions& p, const std::string& row) {
      return choose(out, element_of(p[0], row), element_of(p[1], row), element_of(p[2], row));
    });
  }
  return out.call(type, operands, [&](const Expressions&) {
    return type.is_numeric() ? "return p0 ? p1 : p2;" : "if (p0) p2 = p1; return p2;";
  });
}

void mark_written(const Expression& target) {
  if (target.matrix) return mark_written(*target.matrix);
  if (target.variable == nullptr) throw Error("only a variable can be given a value");
  target.variable->is_written = true;
}

Expression assign(Output& out, std::string_view op, const Expression& target,
                  const Expression& value) {
  const Type& type = target.type;
  if (target.store && op.empty()) return target.store(convert(out, value, type));
  mark_written(target);
  const bool is_plain = !target.store && type.is_real() && type.is_vector();
  if (op.empty() || (is_plain && is_among(op, {"+", "-", "*", "/"}))) {
    return {type, fmt::format("({} {}= {})", target.text, op, convert(out, value, type).text)};
  }
  const auto body = [&](const Expressions& p) {
    return fmt::format("return {};", assign(out, "", p[0], binary(out, op, p[0], p[1])).text);
  };
  return out.call(type, {target, value}, body, {"inout"});
}

Expression step(Output& out, std::string_view op, const Expression& target, bool gives_old_value) {
  mark_written(target);
  const auto body = [&](const Expressions& p) {
    return fmt::format("{} = {}; {}; return {};", out.declare(target.type, "old"), p[0].text,
                       assign(out, op.substr(1), p[0], {{Base::sint}, "1", true}).text,
                       gives_old_value ? "old" : p[0].text);
  };
  return out.call(target.type, {target}, body, {"inout"});
}

Expression subscript(Output& out, const Expression& array, const Expression& index) {
  if (!array.type.is_array() && !array.type.is_numeric()) {
    throw Error("a {} has no elements", array.type.name());
  }
  const Expression at = convert(out, index, {Base::sint});
  if (array.variable != nullptr) return element_of(array, at.text);
  // glslang cannot follow a variable index into every kind of value that is not stored.
  return out.call(array.type.element(), {array, at}, [](const Expressions& p) {
    return fmt::format("return {};", element_of(p[0], p[1].text).text);
  });
}

Expression select_field(Output& out, const Expression& value, std::string_view name) {
  const Type& type = value.type;
  if (type.is_matrix()) return matrix_swizzle(out, value, name);
  if (type.is_vector()) return vector_swizzle(out, value, name);
  if (type.structure != nullptr && !type.is_array()) {
    const std::vector<Member>& members = type.structure->members;
    const auto member = std::ranges::find(members, name, &Member::name);
    if (member != members.end()) return member_of(value, *member);
  }
  throw Error("'{}' is not a member of {}", name, type.name());
}

}  // namespace shadecast::shaderlab
