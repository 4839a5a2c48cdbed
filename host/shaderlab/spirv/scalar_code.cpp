#include "shaderlab/spirv/scalar_code.h"

#include <bit>
#include <cmath>
#include <optional>

#include "io/error.h"

namespace shadecast::shaderlab {
namespace {

constexpr int lane_count = 3;

/// Compilers take minutes past this.
constexpr std::size_t max_statements = 200'000;

void require_room(std::size_t count) {
  if (count >= max_statements) {
    throw Error("with its functions inlined the program has more than {} operations",
                max_statements);
  }
}

}  // namespace

ScalarCode::Id ScalarCode::add(Variable variable) {
  require_room(variables_.size());
  variables_.push_back(std::move(variable));
  return static_cast<Id>(variables_.size()) - 1;
}

ScalarCode::Id ScalarCode::literal(float value) {
  // Nine digits give back the same float.
  return add({true, 0,
              std::isfinite(value) ? fmt::format("({:.8e}f)", value)
                                   : fmt::format("as_float({}u)", std::bit_cast<unsigned>(value)),
              value});
}

ScalarCode::Id ScalarCode::literal(unsigned value) {
  return add({false, 0, fmt::format("{}u", value), static_cast<double>(value)});
}

ScalarCode::Id ScalarCode::variable(bool real, unsigned size) { return add({real, size}); }

ScalarCode::Id ScalarCode::compute(bool real, std::string_view expression,
                                   std::vector<Use> operands) {
  const Id target = variable(real);
  assign(target, fmt::format("$t = {};", expression), std::move(operands));
  return target;
}

void ScalarCode::assign(Id target, std::string statement, std::vector<Use> operands) {
  require_room(statements_.size());
  statements_.push_back({target, std::move(statement), std::move(operands)});
}

void ScalarCode::initialize(Id target, const std::string& expression) {
  prologue_.push_back({target, "$t = " + expression + ";"});
}

void ScalarCode::effect(std::string statement, std::vector<Use> operands) {
  assign(no_target, std::move(statement), std::move(operands));
}

std::vector<unsigned> ScalarCode::live_lanes() const {
  std::vector<std::vector<const Statement*>> writers(variables_.size());
  std::vector<unsigned> live(variables_.size());
  std::vector<Use> pending;
  const auto need = [&](const Statement& statement, int lane) {
    for (const Use& use : statement.operands) {
      pending.emplace_back(use.id, use.lane == Use::own_lane ? lane : use.lane);
    }
  };
  for (const Statement& statement : statements_) {
    statement.target == no_target ? need(statement, 0)
                                  : writers[statement.target].push_back(&statement);
  }
  while (!pending.empty()) {
    const Use use = pending.back();
    pending.pop_back();
    if ((live[use.id] >> use.lane & 1U) != 0) continue;
    live[use.id] |= 1U << use.lane;
    for (const Statement* writer : writers[use.id]) need(*writer, use.lane);
  }
  return live;
}

std::vector<bool> ScalarCode::following_from(std::vector<Id> sources) const {
  std::vector<std::vector<Id>> readers(variables_.size());
  for (const Statement& statement : statements_) {
    if (statement.target == no_target) continue;
    for (const Use& use : statement.operands) readers[use.id].push_back(statement.target);
  }
  std::vector<bool> follows(variables_.size());
  while (!sources.empty()) {
    const Id id = sources.back();
    sources.pop_back();
    if (!follows[id]) sources.insert(sources.end(), readers[id].begin(), readers[id].end());
    follows[id] = true;
  }
  return follows;
}

std::string ScalarCode::name(Use use, int lane) const {
  if (is_literal(use.id)) return variables_[use.id].literal;
  return fmt::format("{}{}", "vru"[use.lane == Use::own_lane ? lane : use.lane], use.id);
}

std::string ScalarCode::fill(const Statement& statement, int lane) const {
  std::string line = "  ";
  const std::string& pattern = statement.pattern;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '$') {
      line += pattern[i];
    } else if (pattern[++i] == 'l') {
      line += std::to_string(lane);
    } else {
      line += name(pattern[i] == 't' ? statement.target : statement.operands.at(pattern[i] - '0'),
                   lane);
    }
  }
  return line + '\n';
}

std::string ScalarCode::print() const {
  const std::vector<unsigned> live = live_lanes();
  std::string text;
  // All declarations come first, since C++ lets no goto pass one.
  for (Id id = 0; id < std::ssize(variables_); ++id) {
    const Variable& variable = variables_[id];
    for (int lane = 0; lane < lane_count && !is_literal(id); ++lane) {
      if ((live[id] >> lane & 1U) == 0) continue;
      text += fmt::format("  {} {}{};\n", variable.real ? "float" : "unsigned", name(id, lane),
                          variable.size > 0 ? fmt::format("[{}] = {{0}}", variable.size) : " = 0");
    }
  }
  for (const auto* list : {&prologue_, &statements_}) {
    for (const Statement& statement : *list) {
      const unsigned lanes = statement.target == no_target ? 1U : live[statement.target];
      for (int lane = 0; lane < lane_count; ++lane) {
        if ((lanes >> lane & 1U) != 0) text += fill(statement, lane);
      }
    }
  }
  return text;
}

std::vector<double> ScalarCode::evaluate(
    const std::function<double(const Origin&)>& value_of) const {
  std::vector<std::optional<double>> known(variables_.size());
  const auto value = [&](Id id) {
    if (is_literal(id)) return variables_[id].value;
    return origin(id).name.empty() ? known[id].value_or(NAN) : value_of(origin(id));
  };
  const auto result = [&](const Statement& statement) -> double {
    const std::string& pattern = statement.pattern;
    const auto operand = [&](int i) { return value(statement.operands[i].id); };
    if (pattern == "$t = $0;") return operand(0);
    if (pattern == "$t = -$0;") return -operand(0);
    if (pattern == "$t = $0 + $1;") return operand(0) + operand(1);
    if (pattern == "$t = $0 - $1;") return operand(0) - operand(1);
    if (pattern == "$t = $0 * $1;") return operand(0) * operand(1);
    if (pattern == "$t = $0 / $1;") return operand(0) / operand(1);
    const bool less = pattern == "$t = $0 < $1;" || pattern == "$t = $0 <= $1;";
    if (less || pattern == "$t = $0 > $1;" || pattern == "$t = $0 >= $1;") {
      const double gap = operand(0) - operand(1);
      return std::abs(gap) > 0.0 ? static_cast<double>((gap < 0.0) == less) : NAN;
    }
    return pattern == "$t = $0 * $1 + $2;" ? operand(0) * operand(1) + operand(2) : NAN;
  };
  // A variable that gets two values has none. The second sweep carries that out of loops.
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (const Statement& statement : statements_) {
      if (statement.target == no_target) continue;
      std::optional<double>& target = known[statement.target];
      const double next = result(statement);
      target = !target || *target == next ? next : NAN;
    }
  }
  std::vector<double> values(variables_.size());
  for (Id id = 0; id < std::ssize(values); ++id) values[id] = value(id);
  return values;
}

}  // namespace shadecast::shaderlab
