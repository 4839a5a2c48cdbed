#include "shaderlab/typed/scope.h"

#include "io/error.h"
#include "shaderlab/typed/operators.h"

namespace shadecast::shaderlab {
namespace {

std::optional<int> call_cost(const Function& function, const Expressions& arguments,
                             bool lossless) {
  const std::vector<Parameter>& parameters = function.parameters;
  const std::size_t count = arguments.size();
  if (count > parameters.size() || (count < parameters.size() && !parameters[count].fallback)) {
    return std::nullopt;
  }
  int total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Type &given = arguments[i].type, &wanted = parameters[i].type;
    const std::optional<int> cost =
        parameters[i].is_read ? conversion_cost(given, wanted) : conversion_cost(wanted, given);
    if (!cost || (lossless && *cost > lossless_cost)) return std::nullopt;
    total += *cost;
  }
  return total;
}

std::string call_text(const Function& function, const Expressions& arguments) {
  std::string list;
  for (const Expression& argument : arguments) list += (list.empty() ? "" : ", ") + argument.text;
  return fmt::format("{}({})", function.emitted_name, list);
}

/// For variables of other types than the parameters that write to them.
Expression call_through_copies(Output& out, const Function& function,
                               const Expressions& arguments) {
  std::vector<std::string> qualifiers;
  for (const Parameter& parameter : function.parameters) {
    qualifiers.emplace_back(parameter.is_written ? "inout" : "");
  }
  const bool returns = function.result.base != Base::none;
  const auto body = [&](Expressions p) {
    std::string before, after;
    for (std::size_t i = 0; i < p.size(); ++i) {
      const Parameter& parameter = function.parameters[i];
      if (!parameter.is_written) continue;
      const Expression copy{parameter.type, fmt::format("copy{}", i)};
      before += out.declare(copy.type, copy.text) +
                (parameter.is_read ? " = " + convert(out, p[i], copy.type).text : "") + "; ";
      after += assign(out, "", p[i], copy).text + "; ";
      p[i] = copy;
    }
    if (returns) before += out.declare(function.result, "r") + " = ";
    return fmt::format("{}{}; {}{}", before, call_text(function, p), after,
                       returns ? "return r;" : "");
  };
  return out.call(function.result, arguments, body, qualifiers);
}

}  // namespace

Variable& Scope::add_variable(const std::string& name, Variable variable) {
  Variable& added = variables_.emplace_back(std::move(variable));
  add_alias(name, {added.type, added.text, false, added.value, &added});
  return added;
}

void Scope::add_alias(const std::string& name, Expression meaning) {
  blocks_.back()[name] = std::move(meaning);
}

const Expression* Scope::variable(std::string_view name) const {
  for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
    if (const auto found = block->find(name); found != block->end()) return &found->second;
  }
  return nullptr;
}

const Function* Scope::overload(const std::string& name, const Expressions& arguments, bool is_ours,
                                bool lossless) const {
  const Function* best = nullptr;
  int least = 0;
  for (auto [entry, end] = functions.equal_range(name); entry != end; ++entry) {
    const Function& function = entry->second;
    const std::optional<int> cost = call_cost(function, arguments, lossless);
    if (!cost) continue;
    // The side outweighs a difference of precision, since our includes have only floats.
    const int weighed = 2 * *cost + (function.is_ours == is_ours ? 0 : 2 * lossless_cost - 1);
    if (best != nullptr && weighed >= least) continue;
    best = &function;
    least = weighed;
  }
  return best;
}

Expression call_function(Output& out, const Function& function, Expressions arguments) {
  bool copies = false;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    if (i == arguments.size()) {
      if (!parameter.fallback) throw Error("a parameter after one with a default has none");
      arguments.push_back(*parameter.fallback);
    }
    if (parameter.is_written) {
      mark_written(arguments[i]);
      // The whole matrix comes back, which would undo what the function itself wrote to it.
      if (arguments[i].matrix && arguments[i].matrix->variable->is_global && !function.is_ours) {
        throw Error("a swizzle of a global matrix cannot be an out argument; use a local copy");
      }
      copies |= arguments[i].matrix || !arguments[i].type.is_same(parameter.type);
    } else {
      arguments[i] = convert(out, arguments[i], parameter.type);
    }
  }
  if (copies) return call_through_copies(out, function, arguments);
  return {function.result, call_text(function, arguments)};
}

}  // namespace shadecast::shaderlab
