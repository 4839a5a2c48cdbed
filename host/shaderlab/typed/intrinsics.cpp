#include "shaderlab/typed/intrinsics.h"

#include <algorithm>

#include "io/error.h"
#include "shaderlab/typed/operators.h"

namespace shadecast::shaderlab {
namespace {

/// Its arguments and its result have one shape.
struct Plain {
  std::string_view names;  ///< With a space on either side of each.
  std::size_t arguments;
  Base least = Base::half;
  std::string_view pattern;  ///< Empty for the function of that name.
  std::optional<Base> result;
};

constexpr Plain plain_intrinsics[] = {
    {" acos asin atan ceil cos cosh ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees exp "
     "exp2 floor frac fwidth log log10 log2 radians round rsqrt saturate sin sinh sqrt tan tanh "
     "trunc ",
     1},
    {" atan2 pow step ", 2},
    {" lerp smoothstep ", 3},
    {" min max ", 2, Base::sint},
    {" clamp ", 3, Base::sint, "min(max({0}, {1}), {2})"},
    {" mad fma ", 3, Base::sint, "{0} * {1} + {2}"},
    {" rcp ", 1, Base::half, "1.0 / {0}"},
    {" fmod ", 2, Base::half, "{0} % {1}"},
    {" ldexp ", 2, Base::half, "{0} * exp2({1})"},
    {" isnan isinf ", 1, Base::half, "", Base::boolean},
    {" isfinite ", 1, Base::half, "!isnan({0}) && !isinf({0})", Base::boolean},
    {" reflect ", 2},
    {" faceforward ", 3}};

Expression returning(Output& out, const Type& type, const Expressions& arguments,
                     const std::function<Expression(const Expressions&)>& result) {
  return out.call(type, arguments, [&](const Expressions& parameters) {
    return fmt::format("return {};", convert(out, result(parameters), type).text);
  });
}

Expression joined(Output& out, std::string_view op, const Expressions& terms) {
  Expression all = terms[0];
  for (std::size_t i = 1; i < terms.size(); ++i) all = binary(out, op, all, terms[i]);
  return all;
}

/// With these types for its arguments.
Expression with_body(Output& out, const Type& result, Expressions arguments,
                     const std::vector<Type>& types, const std::string& body) {
  for (std::size_t i = 0; i < types.size(); ++i)
    arguments[i] = convert(out, arguments[i], types[i]);
  return out.call(result, arguments, [&](const Expressions&) { return body; });
}

Expression dot_product(Output& out, const Expressions& a) {
  const Type type = common_type(a, Base::sint);
  if (type.is_real() && type.is_vector() && !type.is_scalar()) {
    return with_body(out, {type.base}, a, {type, type}, "return dot(p0, p1);");
  }
  return returning(out, {type.base}, {binary(out, "*", a[0], a[1])},
                   [&](const Expressions& p) { return joined(out, "+", scalars_of(p[0])); });
}

/// With two arguments, of their difference.
Expression length_of(Output& out, const Expressions& a) {
  const Type type = common_type(a, Base::half);
  if (type.is_matrix()) throw Error("a {} has no length", type.name());
  return with_body(out, {type.base}, a, std::vector(a.size(), type),
                   a.size() == 1 ? "return length(p0);" : "return length(p0 - p1);");
}

Expression unit_length(Output& out, const Expressions& a) {
  const Type type = common_type(a, Base::half);
  return by_element(out, type.is_scalar() ? "{0} / abs({0})" : "normalize({0})", a, type,
                    type.base);
}

/// A vector is a row on the left, and a column on the right. The longer inner side is cut.
Expression matrix_product(Output& out, const Expressions& arguments) {
  const Type &a = arguments[0].type, &b = arguments[1].type;
  const Base base = common_type(arguments, Base::sint).base;
  if (a.is_scalar() || b.is_scalar()) return binary(out, "*", arguments[0], arguments[1]);
  if (a.is_vector() && b.is_vector()) return dot_product(out, arguments);
  const int inner = std::min(a.columns, b.is_matrix() ? b.rows : b.columns);
  const int rows = std::max(a.rows, 1), columns = b.is_matrix() ? b.columns : 1;
  const Type left{base, inner, a.rows};
  const Type right = b.is_matrix() ? Type{base, columns, inner} : Type{base, inner};
  const Type result = !a.is_matrix()   ? Type{base, columns}
                      : !b.is_matrix() ? Type{base, rows}
                                       : Type{base, columns, rows};
  const Expressions sized{convert(out, arguments[0], left), convert(out, arguments[1], right)};
  if (!left.is_boxed() && !right.is_boxed() && !(sized[0].folds && sized[1].folds)) {
    return {result, fmt::format("mul({}, {})", sized[0].text, sized[1].text)};
  }
  return returning(out, result, sized, [&](const Expressions& p) {
    const Expressions x = scalars_of(p[0]), y = scalars_of(p[1]);
    Expressions sums;
    for (int i = 0; i < rows * columns; ++i) {
      Expressions terms;
      for (int k = 0; k < inner; ++k) {
        terms.push_back(binary(out, "*", x[i / columns * inner + k], y[k * columns + i % columns]));
      }
      sums.push_back(joined(out, "+", terms));
    }
    return construct(out, result, sums);
  });
}

const Type& matrix_argument(const Expressions& a) {
  if (!a[0].type.is_matrix()) throw Error("this takes a matrix, not a {}", a[0].type.name());
  return a[0].type;
}

Expression transposed_matrix(Output& out, const Expressions& a) {
  const Type& type = matrix_argument(a);
  const Type result{type.base, type.rows, type.columns};
  return returning(out, result, a, [&](const Expressions& p) {
    if (!type.is_boxed()) return Expression{result, "transpose(p0)"};
    const Expressions from = scalars_of(p[0]);
    Expressions to;
    for (int i = 0; i < std::ssize(from); ++i) {
      to.push_back(from[i % type.rows * type.columns + i / type.rows]);
    }
    return construct(out, result, to);
  });
}

Expression determinant_of(Output& out, const Expressions& a) {
  const Type type = matrix_argument(a).with_base(Base::real);
  if (type.rows != type.columns) throw Error("a {} has no determinant", a[0].type.name());
  if (type.rows == 1) return convert(out, a[0], {Base::real});
  return with_body(out, {Base::real}, a, {type}, "return determinant(p0);");
}

Expression any_or_all(Output& out, const Expressions& a, std::string_view op) {
  const Type tests = common_type(a, Base::boolean).with_base(Base::boolean);
  return returning(out, {Base::boolean}, {convert(out, a[0], tests)},
                   [&](const Expressions& p) { return joined(out, op, scalars_of(p[0])); });
}

Expression clip_below_zero(Output& out, const Expressions& a) {
  return out.call({}, {any_or_all(out, {binary(out, "<", a[0], {{Base::sint}, "0", true})}, "||")},
                  [](const Expressions&) { return "if (p0) discard;"; });
}

Expression reinterpreted(Output& out, const Expressions& a, Base to) {
  const Type type = common_type(a, Base::sint);
  if (type.is_real() == (to == Base::real)) return convert(out, a[0], type.with_base(to));
  return by_element(out, fmt::format("as{}({{0}})", Type{to}.name()), a, type, to);
}

Expression sign_of(Output& out, const Expressions& a) {
  const Type type = common_type(a, Base::sint);
  const std::string zero = fmt::format("({})0", out.spell({type.base, type.columns}));
  return by_element(out,
                    fmt::format("({0})({{0}} > {1}) - ({0})({{0}} < {1})",
                                out.spell({Base::sint, type.columns}), zero),
                    a, type, Base::sint);
}

Expression absolute_value(Output& out, const Expressions& a) {
  const Type type = common_type(a, Base::sint);
  return by_element(out, type.base == Base::uint ? "{0}" : "abs({0})", a, type, type.base);
}

/// Gives `result`, and stores the `others` in the further arguments. All are patterns.
Expression with_outputs(Output& out, Expressions a, std::string_view result,
                        const std::vector<std::string_view>& others) {
  const Type type = common_type({a[0]}, Base::half);
  for (std::size_t i = 1; i < a.size(); ++i) mark_written(a[i]);
  const auto body = [&](const Expressions& p) {
    const auto of = [&](std::string_view pattern) {
      return by_element(out, pattern, {p[0]}, type, type.base);
    };
    std::string text;
    for (std::size_t i = 1; i < p.size(); ++i) {
      text += assign(out, "", p[i], of(others[i - 1])).text + "; ";
    }
    return text + fmt::format("return {};", of(result).text);
  };
  return out.call(type, a, body, {"", "out", "out"});
}

struct Special {
  std::string_view name;
  std::size_t arguments;
  Expression (*call)(Output&, const Expressions&);
};

using Arguments = const Expressions&;

constexpr Special special_intrinsics[] = {
    {"abs", 1, absolute_value},
    {"clip", 1, clip_below_zero},
    {"determinant", 1, determinant_of},
    {"distance", 2, length_of},
    {"dot", 2, dot_product},
    {"length", 1, length_of},
    {"mul", 2, matrix_product},
    {"normalize", 1, unit_length},
    {"sign", 1, sign_of},
    {"transpose", 1, transposed_matrix},
    {"all", 1, [](Output& out, Arguments a) { return any_or_all(out, a, "&&"); }},
    {"any", 1, [](Output& out, Arguments a) { return any_or_all(out, a, "||"); }},
    {"asfloat", 1, [](Output& out, Arguments a) { return reinterpreted(out, a, Base::real); }},
    {"asint", 1, [](Output& out, Arguments a) { return reinterpreted(out, a, Base::sint); }},
    {"asuint", 1, [](Output& out, Arguments a) { return reinterpreted(out, a, Base::uint); }},
    {"modf", 2,
     [](Output& out, Arguments a) {
       return with_outputs(out, a, "{0} - trunc({0})", {"trunc({0})"});
     }},
    {"sincos", 3,
     [](Output& out, Arguments a) {
       return with_outputs(out, a, "{0}", {"sin({0})", "cos({0})"});
     }},
    {"cross", 2,
     [](Output& out, Arguments a) {
       const Type type{Base::real, 3};
       return by_element(out, "cross({0}, {1})", a, type, type.base);
     }},
    {"refract", 3,
     [](Output& out, Arguments a) {
       const Type type = common_type({a[0], a[1]}, Base::half);
       return with_body(out, type, a, {type, type, {Base::real}}, "return refract(p0, p1, p2);");
     }},
    {"dst", 2,
     [](Output& out, Arguments a) {
       const Type type{Base::real, 4};
       return with_body(out, type, a, {type, type}, "return float4(1.0, p0.y * p1.y, p0.z, p1.w);");
     }},
    {"lit", 3, [](Output& out, Arguments a) {
       return with_body(out, {Base::real, 4}, a, std::vector<Type>(3, {Base::real}),
                        "return float4(1.0, max(p0, 0.0), "
                        "min(p0, p1) < 0.0 ? 0.0 : pow(max(p1, 0.0), p2), 1.0);");
     }}};

const Plain* find_plain(std::string_view name, std::size_t arguments) {
  const auto* found = std::ranges::find_if(plain_intrinsics, [&](const Plain& plain) {
    return plain.arguments == arguments &&
           plain.names.find(fmt::format(" {} ", name)) != std::string_view::npos;
  });
  return found != std::end(plain_intrinsics) ? found : nullptr;
}

const Special* find_special(std::string_view name, std::size_t arguments) {
  const auto* found = std::ranges::find(special_intrinsics, name, &Special::name);
  return found != std::end(special_intrinsics) && found->arguments == arguments ? found : nullptr;
}

}  // namespace

bool is_intrinsic(std::string_view name, std::size_t arguments) {
  return find_plain(name, arguments) != nullptr || find_special(name, arguments) != nullptr;
}

Expression call_intrinsic(Output& out, std::string_view name, const Expressions& arguments) {
  if (const Special* special = find_special(name, arguments.size())) {
    return special->call(out, arguments);
  }
  const Plain& plain = *find_plain(name, arguments.size());
  const Type type = common_type(arguments, plain.least);
  std::string pattern(plain.pattern);
  if (pattern.empty()) {
    pattern = fmt::format("{}({})", name,
                          std::string_view("{0}, {1}, {2}").substr(0, 5 * arguments.size() - 2));
  }
  return by_element(out, pattern, arguments, type, plain.result.value_or(type.base));
}

}  // namespace shadecast::shaderlab
