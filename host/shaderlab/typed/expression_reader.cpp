#include "shaderlab/typed/expression_reader.h"

#include <algorithm>
#include <charconv>

#include "shaderlab/typed/intrinsics.h"
#include "shaderlab/typed/operators.h"
#include "shaderlab/typed/unknown_names.h"

namespace shadecast::shaderlab {
namespace {

/// From the loosest to the tightest, with a space on either side of each.
constexpr std::string_view precedences[] = {
    " || ", " && ", " | ", " ^ ", " & ", " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};

bool is_listed(const Token& token, std::string_view list) {
  return token.kind == Token::Kind::symbol &&
         list.find(fmt::format(" {} ", token.text)) != std::string_view::npos;
}

/// Types that may be declared, and that only our own includes may use.
bool is_resource(std::string_view word) {
  constexpr std::string_view names =
      " AppendStructuredBuffer Buffer ByteAddressBuffer ConsumeStructuredBuffer InputPatch "
      "LineStream OutputPatch PointStream RWBuffer RWByteAddressBuffer RWStructuredBuffer "
      "RWTexture1D RWTexture2D RWTexture2DArray RWTexture3D SamplerComparisonState SamplerState "
      "StructuredBuffer Texture1D Texture1DArray Texture2DArray Texture2DMS Texture2DMSArray "
      "TextureCubeArray TriangleStream samplerRECT ";
  return names.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

std::string list_of(const Expressions& all, bool types) {
  std::string list;
  for (const Expression& each : all) {
    list += (list.empty() ? "" : ", ") + (types ? each.type.name() : each.text);
  }
  return list;
}

}  // namespace

bool ExpressionReader::at_type(std::size_t ahead) const {
  const std::string_view word = in_.peek(ahead).text;
  if (!in_.peek(ahead).is_word()) return false;
  // A variable may have the name of a type, as in `float3 half`.
  if (scope_.variable(word) != nullptr && !in_.peek(ahead + 1).is_word()) return false;
  return numeric_type(word) || scope_.types.contains(word) || is_resource(word) || word == "void" ||
         word == "vector" || word == "matrix" || word == "unsigned";
}

Type ExpressionReader::type() {
  const Cursor::Nesting nesting(in_);
  if (!in_.peek().is_word()) in_.expected("a type");
  const std::string word = in_.word();
  if (word == "void") return {};
  if (word == "unsigned") return type().with_base(Base::uint);
  if (word == "vector" || word == "matrix") {
    Type sized{Base::real, 4, word == "matrix" ? 4 : 0};
    if (!in_.accept("<")) return sized;
    const Type element = type();
    const auto size = [&] {
      in_.expect(",");
      const std::optional<Type> vector = numeric_type("int" + std::string(in_.peek().text));
      if (!vector || in_.at_end() || !element.is_scalar()) in_.expected("a size from 1 to 4");
      in_.take();
      return vector->columns;
    };
    if (sized.rows > 0) sized.rows = size();
    sized.columns = size();
    in_.expect(">");
    return sized.with_base(element.base);
  }
  if (const std::optional<Type> numeric = numeric_type(word)) return *numeric;
  const auto named = scope_.types.find(word);
  if (named == scope_.types.end() && !is_resource(word)) throw Error("{}", unknown_name(word));
  // Every texture gives four floats.
  if (in_.peek() == "<") in_.skip_group("<", ">");
  return named != scope_.types.end() ? named->second : Type{Base::resource};
}

Expression ExpressionReader::expression() {
  Cursor::Nesting nesting(in_);
  Expression value = assignment();
  for (; in_.accept(","); nesting.deepen()) {
    const Expression next = assignment();
    // To glslang a list of constants is a constant, whatever comes first.
    value = {next.type, value.folds ? next.text : fmt::format("({}, {})", value.text, next.text),
             value.folds && next.folds};
  }
  return value;
}

Expression ExpressionReader::assignment() {
  const Cursor::Nesting nesting(in_);
  Expression target = conditional();
  if (!is_listed(in_.peek(), " = += -= *= /= %= &= |= ^= <<= >>= ")) return target;
  const std::string_view op = in_.take().text;
  return assign(out_, op.substr(0, op.size() - 1), target, assignment());
}

int ExpressionReader::constant() {
  const Expression value = conditional();
  if (!value.value || !(std::abs(*value.value) < 0x1p31)) {
    throw Error("this must be a whole number that follows from constants by + - * / % << >>");
  }
  return static_cast<int>(*value.value);
}

Expression ExpressionReader::conditional() {
  Expression test = operation(0);
  if (!in_.accept("?")) return test;
  const Expression first = expression();
  in_.expect(":");
  return choose(out_, test, first, assignment());
}

Expression ExpressionReader::operation(std::size_t min_precedence) {
  Cursor::Nesting nesting(in_);
  for (Expression value = prefixed();; nesting.deepen()) {
    const auto* level = std::ranges::find_if(
        precedences, [&](std::string_view list) { return is_listed(in_.peek(), list); });
    const auto precedence = static_cast<std::size_t>(level - precedences);
    if (level == std::end(precedences) || precedence < min_precedence) return value;
    const std::string_view op = in_.take().text;
    value = binary(out_, op, value, operation(precedence + 1));
  }
}

Expression ExpressionReader::prefixed() {
  const Cursor::Nesting nesting(in_);
  if (is_listed(in_.peek(), " + - ! ~ ++ -- ")) {
    const std::string_view op = in_.take().text;
    return op.size() == 1 ? unary(out_, op, prefixed()) : step(out_, op, prefixed(), false);
  }
  const std::size_t start = in_.position;
  if (in_.accept("(")) {
    in_.accept("const") || in_.accept("struct");
    if (at_type()) {
      const Type to = type();
      if (in_.accept(")")) return cast(out_, prefixed(), to);
    }
    in_.position = start;
  }
  return postfixed();
}

Expression ExpressionReader::postfixed() {
  Cursor::Nesting nesting(in_);
  for (Expression value = primary();; nesting.deepen()) {
    if (in_.accept("[")) {
      value = element(value, expression());
      in_.expect("]");
    } else if (in_.accept(".")) {
      const std::string name = in_.word();
      value = in_.peek() == "(" ? method_call(value, name) : select_field(out_, value, name);
    } else if (is_listed(in_.peek(), " ++ -- ")) {
      value = step(out_, in_.take().text, value, true);
    } else {
      return value;
    }
  }
}

/// A texture has a method for its subscript.
Expression ExpressionReader::element(const Expression& value, const Expression& index) {
  const Structure* owner = value.type.is_array() ? nullptr : value.type.structure;
  const Function* method = owner == nullptr
                               ? nullptr
                               : scope_.overload(method_name(*owner, "shadecast_subscript"),
                                                 {value, index}, true, false);
  return method != nullptr ? call_function(out_, *method, {value, index})
                           : subscript(out_, value, index);
}

Expression ExpressionReader::primary() {
  if (in_.peek().kind == Token::Kind::number) return literal();
  if (in_.accept("(")) {
    Expression inner = expression();
    in_.expect(")");
    return inner;
  }
  if (at_type()) {
    const Type made = type();
    return construct(out_, made, arguments());
  }
  if (!in_.peek().is_word()) in_.expected("a value");
  const std::string name = in_.word();
  if (name == "true" || name == "false") return {{Base::boolean}, name, true, name == "true"};
  if (in_.peek() == "(") return call(name, name, {});
  const Expression* variable = scope_.variable(name);
  if (variable == nullptr) throw Error("{}", unknown_name(name));
  if (variable->type.base == Base::resource && !in_.is_ours()) {
    throw Error("the type of the resource {} is not supported", name);
  }
  return *variable;
}

Expression ExpressionReader::literal() {
  const std::string text = lower(in_.take().text);
  const bool hexadecimal = text.starts_with("0x");
  // The preprocessor splits 1.xx after the point.
  const bool swizzled = text.ends_with('.') && in_.peek().is_word();
  const char *first = text.data(), *end = first + text.size() - (swizzled ? 1 : 0);
  const auto suffix = [&](const std::from_chars_result& read, std::string_view letters) {
    const std::string_view rest(read.ptr, end);
    if (read.ec != std::errc() || rest.find_first_not_of(letters) != std::string_view::npos) {
      throw Error("'{}' is not a number that HLSL can hold", text);
    }
    return rest;
  };
  if (!hexadecimal && !swizzled && text.find_first_of(".efh") != std::string::npos) {
    double value = 0.0;
    suffix(std::from_chars(first, end, value), "fhl");
    // It takes the precision of what it meets.
    return {{Base::half}, fmt::format("({:.17e})", value), true, value};
  }
  std::uint32_t value = 0;
  const int radix = hexadecimal ? 16 : text[0] == '0' ? 8 : 10;
  const bool is_unsigned =
      suffix(std::from_chars(first + (hexadecimal ? 2 : 0), end, value, radix), "ul").find('u') !=
          std::string_view::npos ||
      value > INT32_MAX;
  const Expression number{{is_unsigned ? Base::uint : Base::sint},
                          fmt::format("({}{})", value, is_unsigned ? "u" : ""),
                          true,
                          value};
  return swizzled ? select_field(out_, number, in_.word()) : number;
}

Expressions ExpressionReader::arguments() {
  Expressions all;
  in_.expect("(");
  if (in_.accept(")")) return all;
  do {
    all.push_back(assignment());
  } while (in_.accept(","));
  in_.expect(")");
  return all;
}

/// `key` is the name in the scope, and `given` may hold the object of a method.
Expression ExpressionReader::call(const std::string& name, const std::string& key,
                                  Expressions given) {
  const Expression* self = given.empty() ? scope_.variable("this") : nullptr;
  if (self != nullptr && self->type.structure != nullptr &&
      scope_.functions.contains(method_name(*self->type.structure, name))) {
    return method_call(*self, name);
  }
  const bool is_method = !given.empty(), is_ours = in_.is_ours();
  const auto is_builtin = [&](std::size_t count) {
    return !is_method && is_intrinsic(name, count);
  };
  if (!scope_.functions.contains(key) && !is_builtin(1) && !is_builtin(2) && !is_builtin(3)) {
    if (is_method) throw Error("the method {} is not supported here", name);
    throw Error("{}", unknown_name(name));
  }
  const Expressions written = arguments();
  given.insert(given.end(), written.begin(), written.end());
  const bool builtin = is_builtin(given.size());
  if (builtin && is_ours) return call_intrinsic(out_, name, given);
  if (const Function* function = scope_.overload(key, given, is_ours, builtin)) {
    return call_function(out_, *function, std::move(given));
  }
  if (builtin) return call_intrinsic(out_, name, given);
  throw Error("no function {} takes ({})", name, list_of(written, true));
}

Expression ExpressionReader::method_call(const Expression& object, const std::string& name) {
  if (object.type.base == Base::resource) {
    if (!in_.is_ours()) throw Error("the method {} is not supported here", name);
    return {{Base::real, 4},
            fmt::format("{}.{}({})", object.text, name, list_of(arguments(), false))};
  }
  if (object.type.structure == nullptr) throw Error("a {} has no methods", object.type.name());
  return call(name, method_name(*object.type.structure, name), {object});
}

}  // namespace shadecast::shaderlab
