#pragma once

#include <functional>
#include <map>
#include <memory>

#include "shaderlab/hlsl/hlsl_error.h"
#include "shaderlab/typed/type.h"

namespace shadecast::shaderlab {

struct Variable {
  Type type;
  std::string text;  ///< What stands for it.
  std::optional<double> value;
  bool is_written = false;
  bool is_global = false;
};

/// An expression's type, and HLSL for it that may stand as any operand.
struct Expression {
  Type type;
  std::string text;
  bool folds = false;            ///< It has no variable, so glslang would work it out itself.
  std::optional<double> value;   ///< Of a constant scalar, for lengths and case labels.
  Variable* variable = nullptr;  ///< What assigning to it would change; null if nothing may.
  // For a swizzle of a matrix, which glslang cannot assign to.
  std::shared_ptr<const Expression> matrix;
  std::function<Expression(const Expression&)> same_part;  ///< Of another matrix.
  std::function<Expression(const Expression&)> store;      ///< Takes a value of `type`.
};

using Expressions = std::vector<Expression>;

/// The declarations of the program that glslang gets, in order. Each has a name that no other has.
class Output {
 public:
  struct Piece {
    std::string name;
    std::string text;
    std::optional<HlslError> error;  ///< It counts only if the piece is needed.
    /// Statements that give a global its first value. glslang takes a call outside any function
    /// for one from the function before it.
    std::string start;
  };

  std::string new_name(std::string_view written);
  void add(Piece piece) { pieces_.push_back(std::move(piece)); }
  /// A uniform gets a copy if the program turns out to assign to it.
  void add_uniform(std::string_view written, const Variable& variable);

  /// Without the lengths of an array.
  std::string spell(const Type& type);
  std::string declare(const Type& type, std::string_view name);

  /// A call of a function whose statements `body` makes from its parameters. So each argument is
  /// worked out once, and glslang folds nothing. `qualifiers` may give each parameter's, as "out".
  Expression call(const Type& result, const Expressions& arguments,
                  const std::function<std::string(const Expressions&)>& body,
                  const std::vector<std::string>& qualifiers = {});

  /// The pieces that `entry` needs. Throws the first error among them.
  std::string text_for(const std::string& entry);

 private:
  struct Uniform {
    std::size_t piece;
    std::string name;
    const Variable* variable;
  };

  std::vector<Piece> pieces_;
  std::vector<Uniform> uniforms_;
  std::map<std::string, std::string> helpers_;  ///< The name for each text.
  int names_ = 0;
};

}  // namespace shadecast::shaderlab
