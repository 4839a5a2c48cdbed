#pragma once

#include "shaderlab/typed/output.h"

// HLSL's conversions and constructors, written out. Each throws where HLSL has none.

namespace shadecast::shaderlab {

/// `array[index]`, for a vector and a matrix too.
Expression element_of(const Expression& array, const std::string& index);
Expression member_of(const Expression& structure, const Member& member);
/// Every number in a value, in order. The value's text is repeated in each.
Expressions scalars_of(const Expression& value);

/// How far an implicit conversion strays from its value, for choosing among overloads. Absent if
/// there is none.
std::optional<int> conversion_cost(const Type& from, const Type& to);
/// Conversions that keep a value's shape and size cost no more than this.
inline constexpr int lossless_cost = 4;

Expression convert(Output& out, const Expression& value, const Type& to);
/// `(to)value`, which also fills a struct with a number.
Expression cast(Output& out, const Expression& value, const Type& to);
/// `type(arguments)`.
Expression construct(Output& out, const Type& type, const Expressions& arguments);
/// The text after "=" for a list in braces, whose inner braces HLSL ignores.
std::string initializer(Output& out, const Type& type, const Expressions& items);

/// A matrix whose row `i` is what `row(parameters, i)` makes of the arguments.
Expression by_rows(Output& out, const Type& result, const Expressions& arguments,
                   const std::function<Expression(const Expressions&, const std::string&)>& row);

}  // namespace shadecast::shaderlab
