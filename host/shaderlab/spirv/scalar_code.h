#pragma once

#include <functional>
#include <string>
#include <vector>

namespace shadecast::shaderlab {

/// The body of a C function, as statements over floats and unsigned integers.
///
/// Each variable exists in three lanes: at the hit, one pixel to the right, and one pixel up.
/// Derivatives are differences between lanes, and branches follow lane 0. Only the lanes of only
/// the statements that an effect depends on are printed.
///
/// In a pattern, $0 to $9 stand for the operands, $t for the target and $l for the lane.
class ScalarCode {
 public:
  using Id = int;

  struct Use {
    static constexpr int own_lane = -1;

    Use(Id id, int lane = own_lane) : id(id), lane(lane) {}

    Id id;
    int lane;
  };

  /// Which input or uniform a variable was read from.
  struct Origin {
    std::string name;
    int index = 0;
    std::vector<Id> coordinates;  ///< Of a lookup in a texture.
  };

  Id literal(float value);
  Id literal(unsigned value);
  /// It starts as zero. With a size, it is an array.
  Id variable(bool real, unsigned size = 0);
  /// A new variable that is set to an expression.
  Id compute(bool real, std::string_view expression, std::vector<Use> operands);
  /// A statement that changes `target` and nothing else.
  void assign(Id target, std::string statement, std::vector<Use> operands);
  /// Sets `target` before all other statements.
  void initialize(Id target, const std::string& expression);
  /// A statement that always stays.
  void effect(std::string statement, std::vector<Use> operands = {});

  bool is_real(Id id) const { return variables_.at(id).real; }
  bool is_literal(Id id) const { return !variables_.at(id).literal.empty(); }
  double value_of_literal(Id id) const { return variables_.at(id).value; }
  void set_origin(Id id, Origin origin) { variables_.at(id).origin = std::move(origin); }
  const Origin& origin(Id id) const { return variables_.at(id).origin; }
  std::size_t size() const { return variables_.size(); }

  /// For each variable, one bit for each lane that an effect depends on.
  std::vector<unsigned> live_lanes() const;
  std::string print() const;
  /// For each variable, whether it is worked out from one of the `sources`.
  std::vector<bool> following_from(std::vector<Id> sources) const;

  /// Each variable's value where it follows from its origins by + - * / < > alone, else NaN.
  std::vector<double> evaluate(const std::function<double(const Origin&)>& value_of) const;

 private:
  static constexpr Id no_target = -1;

  struct Variable {
    bool real;
    unsigned size = 0;
    std::string literal;
    double value = 0.0;
    Origin origin;
  };

  struct Statement {
    Id target;
    std::string pattern;
    std::vector<Use> operands;
  };

  Id add(Variable variable);
  std::string name(Use use, int lane) const;
  std::string fill(const Statement& statement, int lane) const;

  std::vector<Variable> variables_;
  std::vector<Statement> prologue_;
  std::vector<Statement> statements_;
};

}  // namespace shadecast::shaderlab
