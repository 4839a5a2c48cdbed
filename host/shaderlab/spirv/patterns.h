#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <spirv/unified1/spirv.hpp>
#include <string_view>

// The C for operations that work on each component alone. Integers and booleans are unsigned.

namespace shadecast::shaderlab {

struct Pattern {
  unsigned code;
  std::string_view expression;
};

inline constexpr Pattern core_patterns[] = {
    {spv::OpFNegate, "-$0"},
    {spv::OpFAdd, "$0 + $1"},
    {spv::OpFSub, "$0 - $1"},
    {spv::OpFMul, "$0 * $1"},
    {spv::OpFDiv, "$0 / $1"},
    {spv::OpFRem, "fmodf($0, $1)"},
    {spv::OpVectorTimesScalar, "$0 * $1"},
    {spv::OpMatrixTimesScalar, "$0 * $1"},
    {spv::OpSNegate, "0u - $0"},
    {spv::OpIAdd, "$0 + $1"},
    {spv::OpISub, "$0 - $1"},
    {spv::OpIMul, "$0 * $1"},
    {spv::OpUDiv, "quotient($0, $1)"},
    {spv::OpSDiv, "signed_quotient($0, $1)"},
    {spv::OpUMod, "modulus($0, $1)"},
    {spv::OpSRem, "signed_modulus($0, $1)"},
    {spv::OpShiftLeftLogical, "$0 << ($1 & 31u)"},
    {spv::OpShiftRightLogical, "$0 >> ($1 & 31u)"},
    {spv::OpShiftRightArithmetic, "(unsigned)((int)$0 >> ($1 & 31u))"},
    {spv::OpBitwiseAnd, "$0 & $1"},
    {spv::OpBitwiseOr, "$0 | $1"},
    {spv::OpBitwiseXor, "$0 ^ $1"},
    {spv::OpNot, "~$0"},
    {spv::OpConvertFToU, "to_unsigned($0)"},
    {spv::OpConvertFToS, "to_signed($0)"},
    {spv::OpConvertSToF, "(float)(int)$0"},
    {spv::OpConvertUToF, "(float)$0"},
    {spv::OpFConvert, "$0"},
    {spv::OpIsNan, "$0 != $0"},
    {spv::OpIsInf, "fabsf($0) > 3.40282347e38f"},
    {spv::OpLogicalEqual, "$0 == $1"},
    {spv::OpLogicalNotEqual, "$0 != $1"},
    {spv::OpLogicalOr, "$0 | $1"},
    {spv::OpLogicalAnd, "$0 & $1"},
    {spv::OpLogicalNot, "!$0"},
    {spv::OpSelect, "$0 ? $1 : $2"},
    {spv::OpIEqual, "$0 == $1"},
    {spv::OpINotEqual, "$0 != $1"},
    {spv::OpUGreaterThan, "$0 > $1"},
    {spv::OpUGreaterThanEqual, "$0 >= $1"},
    {spv::OpULessThan, "$0 < $1"},
    {spv::OpULessThanEqual, "$0 <= $1"},
    {spv::OpSGreaterThan, "(int)$0 > (int)$1"},
    {spv::OpSGreaterThanEqual, "(int)$0 >= (int)$1"},
    {spv::OpSLessThan, "(int)$0 < (int)$1"},
    {spv::OpSLessThanEqual, "(int)$0 <= (int)$1"},
    {spv::OpFOrdEqual, "$0 == $1"},
    {spv::OpFOrdNotEqual, "$0 < $1 || $0 > $1"},
    {spv::OpFUnordNotEqual, "$0 != $1"},
    {spv::OpFOrdLessThan, "$0 < $1"},
    {spv::OpFOrdLessThanEqual, "$0 <= $1"},
    {spv::OpFOrdGreaterThan, "$0 > $1"},
    {spv::OpFOrdGreaterThanEqual, "$0 >= $1"}};

inline constexpr Pattern extended_patterns[] = {
    {GLSLstd450Round, "rintf($0)"},
    {GLSLstd450RoundEven, "rintf($0)"},
    {GLSLstd450Trunc, "truncf($0)"},
    {GLSLstd450FAbs, "fabsf($0)"},
    {GLSLstd450SAbs, "magnitude($0)"},
    {GLSLstd450FSign, "(float)(($0 > 0.0f) - ($0 < 0.0f))"},
    {GLSLstd450SSign, "(unsigned)(((int)$0 > 0) - ((int)$0 < 0))"},
    {GLSLstd450Floor, "floorf($0)"},
    {GLSLstd450Ceil, "ceilf($0)"},
    {GLSLstd450Fract, "$0 - floorf($0)"},
    {GLSLstd450Radians, "$0 * (PI / 180.0f)"},
    {GLSLstd450Degrees, "$0 * (180.0f / PI)"},
    {GLSLstd450Sin, "sinf($0)"},
    {GLSLstd450Cos, "cosf($0)"},
    {GLSLstd450Tan, "tanf($0)"},
    {GLSLstd450Asin, "asinf($0)"},
    {GLSLstd450Acos, "acosf($0)"},
    {GLSLstd450Atan, "atanf($0)"},
    {GLSLstd450Sinh, "sinhf($0)"},
    {GLSLstd450Cosh, "coshf($0)"},
    {GLSLstd450Tanh, "tanhf($0)"},
    {GLSLstd450Atan2, "atan2f($0, $1)"},
    {GLSLstd450Pow, "power($0, $1)"},
    {GLSLstd450Exp, "expf($0)"},
    {GLSLstd450Log, "logf($0)"},
    {GLSLstd450Exp2, "exp2f($0)"},
    {GLSLstd450Log2, "log2f($0)"},
    {GLSLstd450Sqrt, "sqrtf($0)"},
    {GLSLstd450InverseSqrt, "1.0f / sqrtf($0)"},
    {GLSLstd450NMin, "min_number($0, $1)"},
    {GLSLstd450UMin, "$0 < $1 ? $0 : $1"},
    {GLSLstd450SMin, "(int)$0 < (int)$1 ? $0 : $1"},
    {GLSLstd450NMax, "max_number($0, $1)"},
    {GLSLstd450UMax, "$0 > $1 ? $0 : $1"},
    {GLSLstd450SMax, "(int)$0 > (int)$1 ? $0 : $1"},
    {GLSLstd450NClamp, "min_number(max_number($0, $1), $2)"},
    {GLSLstd450UClamp, "$0 > $2 ? $2 : $0 < $1 ? $1 : $0"},
    {GLSLstd450SClamp, "(int)$0 > (int)$2 ? $2 : (int)$0 < (int)$1 ? $1 : $0"},
    {GLSLstd450FMix, "mix($0, $1, $2)"},
    {GLSLstd450Step, "(float)($1 >= $0)"},
    {GLSLstd450SmoothStep, "smooth_step($0, $1, $2)"},
    {GLSLstd450Fma, "$0 * $1 + $2"}};

}  // namespace shadecast::shaderlab
