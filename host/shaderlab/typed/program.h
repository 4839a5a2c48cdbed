#pragma once

#include "shaderlab/typed/expression_reader.h"

namespace shadecast::shaderlab {

/// A program, with the type of every expression worked out by HLSL's rules.
///
/// glslang gets many of those rules wrong: conversions, overloads, operators on matrices, the scope
/// of a loop's variable, and what it folds. So it is given a program in which every conversion is
/// written out, the operands of each operation have one type, and no two things have one name.
class TypedProgram {
 public:
  /// Takes preprocessed text. A mistake in a function is thrown only when that is needed.
  explicit TypedProgram(std::string source);
  TypedProgram(const TypedProgram&) = delete;
  TypedProgram& operator=(const TypedProgram&) = delete;

  /// The last that is defined with that name. Throws if there is none.
  const Function& function(const std::string& name) const;
  /// What glslang is to compile for an entry point.
  std::string text_for(const Function& entry) { return out_.text_for(entry.emitted_name); }

 private:
  struct Qualifiers {
    bool is_static = false;
    bool is_const = false;
    bool is_uniform = false;
    bool is_in = false;
    bool is_out = false;
    std::string interpolation;
  };

  // Declarations.
  void global();
  Qualifiers qualifiers();
  Type declared_type();
  Type structure();
  void type_definition();
  Type with_lengths(Type type);
  std::string semantic();
  void list_items(Expressions& items);
  std::string initial_value(const Qualifiers& kind, Variable& variable);
  /// Returns the statements for those in a function.
  std::string variables(const Qualifiers& kind, const Type& type, bool is_global);
  void declare_function(const Type& result, const Structure* owner);
  std::string parameter(Function& function);
  Function& register_function(const std::string& key, Function function);

  // Statements.
  std::string block();
  std::string statement();
  std::string bare_statement();
  std::string substatement();
  std::string simple_statement();
  std::string test();
  std::string for_loop();

  std::string source_;
  Cursor in_;
  Scope scope_;
  Output out_;
  ExpressionReader read_{in_, scope_, out_};
  Type result_;  ///< Of the function that is being read.
};

}  // namespace shadecast::shaderlab
