#pragma once

#include "shaderlab/typed/conversions.h"

// HLSL's operators, on operands that are first given one type. Each throws for types that HLSL
// does not take.

namespace shadecast::shaderlab {

/// The type that operands meet in: the highest base from `least` up, and the smallest shape that is
/// not a scalar.
Type common_type(const Expressions& operands, Base least);

/// Converts each operand to `type`, and puts it for its {0}, {1} or {2} in `pattern`. That works on
/// vectors, and gives one of `result`; a matrix goes through it row by row.
Expression by_element(Output& out, std::string_view pattern, Expressions operands, const Type& type,
                      Base result);

Expression unary(Output& out, std::string_view op, const Expression& value);
Expression binary(Output& out, std::string_view op, const Expression& a, const Expression& b);
/// `test ? a : b`. As with && and ||, HLSL works out every operand.
Expression choose(Output& out, const Expression& test, const Expression& a, const Expression& b);
/// `op` is empty for "=", and "+" for "+=".
Expression assign(Output& out, std::string_view op, const Expression& target,
                  const Expression& value);
/// "++" or "--".
Expression step(Output& out, std::string_view op, const Expression& target, bool gives_old_value);
/// Notes that `target` is written to. Throws if it cannot be.
void mark_written(const Expression& target);

Expression subscript(Output& out, const Expression& array, const Expression& index);
/// A struct's member, or a swizzle.
Expression select_field(Output& out, const Expression& value, std::string_view name);

}  // namespace shadecast::shaderlab
