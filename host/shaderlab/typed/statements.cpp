#include "shaderlab/typed/conversions.h"
#include "shaderlab/typed/program.h"

namespace shadecast::shaderlab {

std::string TypedProgram::block() {
  const Scope::Block scope(scope_);
  std::string text = " {";
  for (in_.expect("{"); !in_.accept("}");) text += statement();
  return text + "}";
}

std::string TypedProgram::statement() {
  const Cursor::Nesting nesting(in_);
  // Attributes, such as [unroll], are only advice.
  while (in_.peek() == "[") in_.skip_group("[", "]");
  const std::string place = in_.line_directive();
  return place + bare_statement();
}

/// The body of a branch or a loop.
std::string TypedProgram::substatement() {
  const Scope::Block scope(scope_);
  return " {" + statement() + "}";
}

std::string TypedProgram::test() {
  const Expression value = read_.expression();
  if (value.type.scalars() != 1.0) {
    throw Error("a condition is one number, and this is a {}; use any() or all()",
                value.type.name());
  }
  return convert(out_, value, {Base::boolean}).text;
}

std::string TypedProgram::bare_statement() {
  const auto test_in_brackets = [&] {
    in_.expect("(");
    const std::string text = test();
    in_.expect(")");
    return "(" + text + ")";
  };
  if (in_.peek() == "{") return block();
  if (in_.accept("for")) return for_loop();
  if (in_.peek() == "if" || in_.peek() == "while") {
    std::string text = in_.word();
    const bool branches = text == "if";
    text += test_in_brackets();
    text += substatement();
    return branches && in_.accept("else") ? text + " else" + substatement() : text;
  }
  if (in_.accept("switch")) {
    in_.expect("(");
    const std::string chosen = convert(out_, read_.expression(), {Base::sint}).text;
    in_.expect(")");
    return fmt::format("switch ({}){}", chosen, block());
  }
  if (in_.peek() == "case" || in_.peek() == "default") {
    const std::string label =
        in_.word() == "case" ? fmt::format("case {}", read_.constant()) : "default";
    in_.expect(":");
    return label + ":";
  }
  std::string text;
  if (in_.accept("do")) {
    text = "do" + substatement();
    in_.expect("while");
    text += " while" + test_in_brackets();
  } else if (in_.accept("return")) {
    text = in_.peek() == ";" ? "" : convert(out_, read_.expression(), result_).text;
    text = result_.base == Base::none && !text.empty() ? text + "; return" : "return " + text;
  } else if (in_.peek() == "break" || in_.peek() == "continue" || in_.peek() == "discard") {
    text = in_.word();
  } else {
    return simple_statement();
  }
  in_.expect(";");
  return text + ";";
}

/// A declaration, an expression or nothing.
std::string TypedProgram::simple_statement() {
  if (in_.accept(";")) return "";
  if (in_.accept("typedef")) {
    type_definition();
    return "";
  }
  const Qualifiers kind = qualifiers();
  if (in_.peek().is_word() && (in_.peek(1).is_word() || (read_.at_type() && in_.peek(1) == "<"))) {
    const Type type = declared_type();
    return variables(kind, type, false);
  }
  const std::string text = read_.expression().text;
  in_.expect(";");
  return text + ";";
}

/// In HLSL a loop's variable lives on to the end of the block around the loop.
std::string TypedProgram::for_loop() {
  in_.expect("(");
  std::string text = simple_statement();
  text += "for (; " + (in_.peek() == ";" ? "" : test());
  in_.expect(";");
  text += "; " + (in_.peek() == ")" ? "" : read_.expression().text);
  in_.expect(")");
  return text + ")" + substatement();
}

}  // namespace shadecast::shaderlab
