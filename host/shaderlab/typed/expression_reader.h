#pragma once

#include "shaderlab/typed/cursor.h"
#include "shaderlab/typed/scope.h"

namespace shadecast::shaderlab {

/// Reads HLSL's expressions and the names of its types.
class ExpressionReader {
 public:
  ExpressionReader(Cursor& in, Scope& scope, Output& out) : in_(in), scope_(scope), out_(out) {}

  /// With the comma operator.
  Expression expression();
  /// Without it.
  Expression assignment();
  /// An expression that must be a whole number which is known now.
  int constant();

  /// Whether a type starts so many tokens ahead.
  bool at_type(std::size_t ahead = 0) const;
  Type type();

 private:
  Expression conditional();
  Expression operation(std::size_t min_precedence);
  Expression prefixed();
  Expression postfixed();
  Expression element(const Expression& value, const Expression& index);
  Expression primary();
  Expression literal();
  Expressions arguments();
  Expression call(const std::string& name, const std::string& key, Expressions given);
  Expression method_call(const Expression& object, const std::string& name);

  Cursor& in_;
  Scope& scope_;
  Output& out_;
};

}  // namespace shadecast::shaderlab
