#include "shaderlab/typed/conversions.h"

#include <algorithm>
#include <cmath>

#include "io/error.h"

namespace shadecast::shaderlab {
namespace {

/// Of a value that is copied number by number: as many as the uniforms may hold.
constexpr double max_copied = 16384;

/// Down to vectors, or to scalars.
void split(const Expression& value, bool to_scalars, Expressions& parts) {
  const Type& type = value.type;
  if (type.scalars() > max_copied) {
    throw Error("the program's arrays hold more than {} numbers", max_copied);
  }
  if (to_scalars ? type.is_scalar() : type.is_vector()) return parts.push_back(value);
  if (type.structure != nullptr && !type.is_array()) {
    for (const Member& member : type.structure->members) {
      split(member_of(value, member), to_scalars, parts);
    }
    return;
  }
  if (!type.is_array() && !type.is_numeric()) throw Error("a {} holds no numbers", type.name());
  const int count = type.is_array() ? type.lengths[0] : type.rows > 0 ? type.rows : type.columns;
  for (int i = 0; i < count; ++i) split(element_of(value, std::to_string(i)), to_scalars, parts);
}

/// A value of `type` whose parts get what `source(parameters)` lists, or all get its only entry.
Expression filled(Output& out, const Type& type, const Expressions& arguments, bool by_scalars,
                  const std::function<Expressions(const Expressions&)>& source) {
  return out.call(type, arguments, [&](const Expressions& parameters) {
    Expressions targets;
    split({type, "r"}, by_scalars, targets);
    const Expressions values = source(parameters);
    std::string body = out.declare(type, "r") + "; ";
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const Expression& value = values.at(values.size() == 1 ? 0 : i);
      body += fmt::format("{} = {}; ", targets[i].text, convert(out, value, targets[i].type).text);
    }
    return body + "return r;";
  });
}

Expression from_scalars(Output& out, const Type& type, const Expressions& arguments) {
  return filled(out, type, arguments, true, [](const Expressions& parameters) {
    Expressions all;
    for (const Expression& parameter : parameters) split(parameter, true, all);
    return all;
  });
}

int base_cost(Base from, Base to) {
  if (from == to) return 0;
  if (to == Base::half || to == Base::real) {
    return from >= Base::half ? 1 : to == Base::real ? lossless_cost - 1 : lossless_cost;
  }
  return from < Base::half && to != Base::boolean ? 2 : to == Base::sint ? 5 : 6;
}

Expression convert_vector(Output& out, Expression value, const Type& to) {
  if (value.type.columns > to.columns) {
    value.text += "." + std::string("xyzw", to.columns);
    value.type.columns = to.columns;
  }
  const Type same_size = value.type.with_base(to.base);
  const auto cast_to = [&](const Type& type, const Expression& from) {
    return fmt::format("(({}){})", out.spell(type), from.text);
  };
  if (value.type.is_real() && !to.is_real()) {
    // glslang and spirv-opt would fold a number out of range as C++ does. Neither folds this max.
    const auto body = [&](const Expressions&) {
      return fmt::format("return ({})max(p0, p0);", out.spell(same_size));
    };
    value.text = out.call(same_size, {value}, body).text;
    value.folds = false;
  } else if (!value.type.is_same(same_size)) {
    value.text = cast_to(same_size, value);
  }
  if (same_size.columns < to.columns) value.text = cast_to(to, value);
  if (value.value && !to.is_real()) {
    value.value = to.base == Base::boolean ? *value.value != 0.0 : std::trunc(*value.value);
  }
  return {to, value.text, value.folds, to.is_scalar() ? value.value : std::nullopt};
}

}  // namespace

Expression element_of(const Expression& array, const std::string& index) {
  const Type& type = array.type;
  Expression element{type.element(), array.text, array.folds, {}, array.variable};
  if (!type.is_array() && type.is_boxed()) element.text += ".rows";
  if (!type.is_scalar()) element.text += "[" + index + "]";
  return element;
}

Expression member_of(const Expression& structure, const Member& member) {
  return {member.type, structure.text + "." + member.name, false, {}, structure.variable};
}

Expressions scalars_of(const Expression& value) {
  Expressions all;
  split(value, true, all);
  return all;
}

std::optional<int> conversion_cost(const Type& from, const Type& to) {
  if (!from.is_numeric() || !to.is_numeric()) {
    return from.is_same(to) ? std::optional(0) : std::nullopt;
  }
  constexpr int spread = 30, cut = 1000;
  const int cost = base_cost(from.base, to.base);
  const int lost = static_cast<int>(from.scalars() - to.scalars());
  if (from.rows == to.rows && from.columns == to.columns) return cost;
  if (from.scalars() == 1) return cost + spread;
  if (to.scalars() == 1) return cost + cut + spread * lost;
  if (from.is_matrix() == to.is_matrix()) {
    if (to.rows > from.rows || to.columns > from.columns) return std::nullopt;
    return cost + cut + spread * lost;
  }
  if (lost == 0) return cost + spread;
  const Type& matrix = from.is_matrix() ? from : to;
  if (lost < 0 || (matrix.rows > 1 && matrix.columns > 1)) return std::nullopt;
  return cost + cut + spread * lost;
}

Expression convert(Output& out, const Expression& value, const Type& to) {
  const Type& from = value.type;
  if (from.is_same(to)) return {to, value.text, value.folds, value.value};
  if (!conversion_cost(from, to)) {
    throw Error("cannot convert from {} to {}", from.name(), to.name());
  }
  if (from.is_vector() && to.is_vector()) return convert_vector(out, value, to);
  if (from.is_matrix() && to.is_matrix() && from.scalars() > 1) {
    return by_rows(out, to, {value}, [](const Expressions& p, const std::string& row) {
      return element_of(p[0], row);
    });
  }
  return from_scalars(out, to, {value});
}

Expression cast(Output& out, const Expression& value, const Type& to) {
  if (to.base == Base::none) return {to, value.text};
  if (value.type.is_same(to) || (value.type.is_numeric() && to.is_numeric())) {
    return convert(out, value, to);
  }
  if (value.type.is_scalar()) {
    return filled(out, to, {value}, false, [](const Expressions& p) { return p; });
  }
  if (value.type.scalars() < to.scalars()) {
    throw Error("cannot convert from {} to {}", value.type.name(), to.name());
  }
  return from_scalars(out, to, {value});
}

Expression construct(Output& out, const Type& type, const Expressions& arguments) {
  double count = 0.0;
  for (const Expression& argument : arguments) count += argument.type.scalars();
  // As in Cg, one argument is cast.
  if (arguments.size() == 1 && type.is_numeric()) return cast(out, arguments[0], type);
  if (count != type.scalars()) {
    throw Error("a {} takes {} numbers, and {} are given", type.name(), type.scalars(), count);
  }
  const bool in_order = std::ranges::all_of(arguments, [&](const Expression& argument) {
    const Type& part = argument.type;
    return part.is_vector() &&
           (type.is_vector() || part.columns == type.columns || arguments.size() == count);
  });
  if (!type.is_numeric() || type.is_boxed() || !in_order) return from_scalars(out, type, arguments);
  Expression result{type, "", true};
  for (const Expression& argument : arguments) {
    const Expression part = convert(out, argument, argument.type.with_base(type.base));
    result.text += (result.text.empty() ? out.spell(type) + "(" : ", ") + part.text;
    result.folds &= part.folds;
  }
  result.text += ")";
  return result;
}

std::string initializer(Output& out, const Type& type, const Expressions& items) {
  if (!type.is_array()) return construct(out, type, items).text;
  const Type element = type.element();
  std::string text;
  Expressions group;
  double count = 0.0, elements = 0.0;
  for (Expressions pending(items.rbegin(), items.rend()); !pending.empty();) {
    const Expression item = std::move(pending.back());
    pending.pop_back();
    if (count + item.type.scalars() > element.scalars() && !item.type.is_scalar()) {
      const Expressions parts = scalars_of(item);
      pending.insert(pending.end(), parts.rbegin(), parts.rend());
      continue;
    }
    group.push_back(item);
    count += item.type.scalars();
    if (count < element.scalars()) continue;
    text += (text.empty() ? "" : ", ") + initializer(out, element, group);
    group.clear();
    count = 0.0;
    ++elements;
  }
  if (elements != type.lengths[0] || !group.empty()) {
    throw Error("a {} takes {} numbers, and {} are given", type.name(), type.scalars(),
                elements * element.scalars() + count);
  }
  return "{" + text + "}";
}

Expression by_rows(Output& out, const Type& result, const Expressions& arguments,
                   const std::function<Expression(const Expressions&, const std::string&)>& row) {
  return filled(out, result, arguments, false, [&](const Expressions& parameters) {
    Expressions rows;
    for (int i = 0; i < result.rows; ++i) rows.push_back(row(parameters, std::to_string(i)));
    return rows;
  });
}

}  // namespace shadecast::shaderlab
