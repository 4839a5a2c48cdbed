#pragma once

#include <deque>

#include "shaderlab/typed/output.h"

namespace shadecast::shaderlab {

struct Parameter {
  Type type;
  bool is_written = false;  ///< `out` or `inout`.
  bool is_read = true;
  std::optional<Expression> fallback;
};

struct Function {
  std::string emitted_name;
  Type result;
  std::vector<Parameter> parameters;  ///< A method's first is its struct.
  bool is_ours = false;               ///< It is from one of our includes.
  bool is_defined = false;
};

/// What each name stands for, at one place in a program.
class Scope {
 public:
  /// The variables that are declared while it lives end with it.
  class Block {
   public:
    explicit Block(Scope& scope) : scope_(scope) { scope.blocks_.emplace_back(); }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() { scope_.blocks_.pop_back(); }

   private:
    Scope& scope_;
  };

  Variable& add_variable(const std::string& name, Variable variable);
  /// In a method, a member of its struct.
  void add_alias(const std::string& name, Expression meaning);
  /// Null if there is none.
  const Expression* variable(std::string_view name) const;

  /// The overload that takes the arguments best, or null. With `lossless`, it must take them whole.
  /// Among equals, our includes get ours and the user gets the user's.
  const Function* overload(const std::string& name, const Expressions& arguments, bool is_ours,
                           bool lossless) const;

  std::map<std::string, Type, std::less<>> types;
  std::deque<Structure> structures;
  std::multimap<std::string, Function> functions;  ///< A method is under `method_name`.

 private:
  std::deque<Variable> variables_;
  std::vector<std::map<std::string, Expression, std::less<>>> blocks_{1};
};

inline std::string method_name(const Structure& owner, const std::string& name) {
  return owner.emitted_name + "." + name;
}

/// Converts the arguments on their way in and out, and adds those that have defaults.
Expression call_function(Output& out, const Function& function, Expressions arguments);

}  // namespace shadecast::shaderlab
