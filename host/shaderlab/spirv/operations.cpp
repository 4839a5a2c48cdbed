#include "shaderlab/spirv/operations.h"

#include <algorithm>

#include "io/error.h"
#include "shaderlab/spirv/patterns.h"

namespace shadecast::shaderlab {
namespace {

using Id = ScalarCode::Id;

class Operation {
 public:
  Operation(Values& values, const Instruction& in)
      : values_(values), code_(values.code), in_(in), first_(in.op == spv::OpExtInst ? 4 : 2) {}

  Scalars result() {
    switch (in_.op) {
      case spv::OpExtInst: return extended();
      case spv::OpCopyObject: return operand(0);
      case spv::OpSampledImage: return {};
      case spv::OpCompositeConstruct:
      case spv::OpConstantComposite: return joined(in_.words.size() - first_);
      case spv::OpCompositeExtract: return slice(operand(0), offset_in(0, 3), size());
      case spv::OpCompositeInsert: return inserted();
      case spv::OpVectorShuffle: return shuffled();
      case spv::OpVectorExtractDynamic: return {select(code_, operand(0), operand(1).at(0))};
      case spv::OpBitcast: return bit_cast();
      case spv::OpAny: return {fold(false, "$0 | $1", operand(0))};
      case spv::OpAll: return {fold(false, "$0 & $1", operand(0))};
      case spv::OpDot: return {dot(operand(0), operand(1))};
      case spv::OpTranspose: return transposed(operand(0), columns(0));
      case spv::OpVectorTimesMatrix: return product(operand(0), operand(1), operand(0).size());
      case spv::OpOuterProduct: return product(operand(0), operand(1), 1);
      case spv::OpMatrixTimesVector:
      case spv::OpMatrixTimesMatrix: return product(operand(0), operand(1), columns(0));
      case spv::OpDPdx:
      case spv::OpDPdxFine:
      case spv::OpDPdxCoarse: return derivative(operand(0), 1);
      case spv::OpDPdy:
      case spv::OpDPdyFine:
      case spv::OpDPdyCoarse: return derivative(operand(0), 2);
      case spv::OpFwidth:
        return map("fabsf($0) + fabsf($1)", {derivative(operand(0), 1), derivative(operand(0), 2)});
      case spv::OpImageSampleImplicitLod:
      case spv::OpImageSampleExplicitLod: return sampled();
      default: return by_pattern(core_patterns, in_.op, "SPIR-V");
    }
  }

 private:
  const Scalars& operand(std::size_t i) const { return values_.scalars.at(in_[first_ + i]); }
  SpirvId type_of(std::size_t i) const { return values_.types.at(in_[first_ + i]); }
  std::size_t columns(std::size_t i) const { return values_.module.type(type_of(i)).count; }
  std::size_t size() const { return values_.module.type(in_[0]).scalars; }
  bool is_real(std::size_t i = 0) const {
    return values_.module.scalar_type(in_[0], i).op == spv::OpTypeFloat;
  }

  /// A single scalar stands for a whole vector of it.
  Scalars map(std::string_view expression, const std::vector<Scalars>& operands) {
    std::size_t count = 0;
    for (const Scalars& each : operands) count = std::max(count, each.size());
    Scalars result;
    for (std::size_t i = 0; i < count; ++i) {
      std::vector<ScalarCode::Use> uses;
      uses.reserve(operands.size());
      for (const Scalars& each : operands) uses.emplace_back(each.at(each.size() == 1 ? 0 : i));
      result.push_back(code_.compute(is_real(i), expression, std::move(uses)));
    }
    return result;
  }

  Scalars by_pattern(std::span<const Pattern> patterns, unsigned code, std::string_view set) {
    const auto found = std::ranges::find(patterns, code, &Pattern::code);
    if (found == patterns.end()) {
      throw Error("the program uses an operation that is not supported ({} number {})", set, code);
    }
    std::vector<Scalars> operands;
    for (std::size_t i = 0; first_ + i < in_.words.size(); ++i) operands.push_back(operand(i));
    return map(found->expression, operands);
  }

  Id fold(bool real, std::string_view expression, const Scalars& terms) {
    Id result = terms.at(0);
    for (std::size_t i = 1; i < terms.size(); ++i) {
      result = code_.compute(real, expression, {result, terms[i]});
    }
    return result;
  }

  Id dot(const Scalars& a, const Scalars& b) {
    return fold(true, "$0 + $1", map("$0 * $1", {a, b}));
  }
  Scalars length(const Scalars& v) { return map("sqrtf($0)", {{dot(v, v)}}); }

  static Scalars slice(const Scalars& all, std::size_t first, std::size_t count,
                       std::size_t step = 1) {
    Scalars part(count);
    for (std::size_t i = 0; i < count; ++i) part[i] = all.at(first + i * step);
    return part;
  }

  Scalars joined(std::size_t count) const {
    Scalars all;
    for (std::size_t i = 0; i < count; ++i)
      all.insert(all.end(), operand(i).begin(), operand(i).end());
    return all;
  }

  /// Where the indices from word `first_index` on lead to in an operand.
  std::uint32_t offset_in(std::size_t composite, std::size_t first_index) const {
    std::uint32_t offset = 0;
    SpirvId type = type_of(composite);
    for (std::size_t i = first_index; i < in_.words.size(); ++i) {
      type = values_.module.member(type, in_[i], offset);
    }
    return offset;
  }

  Scalars inserted() const {
    Scalars all = operand(1);
    std::size_t at = offset_in(1, 4);
    for (const Id scalar : operand(0)) all.at(at++) = scalar;
    return all;
  }

  Scalars shuffled() {
    const Scalars both = joined(2);
    Scalars picked;
    // A component that nothing reads has the number 0xffffffff.
    for (std::size_t i = 4; i < in_.words.size(); ++i)
      picked.push_back(both.at(in_[i] == ~0U ? 0 : in_[i]));
    return picked;
  }

  Scalars bit_cast() {
    if (code_.is_real(operand(0).at(0)) == is_real()) return operand(0);
    return map(is_real() ? "as_float($0)" : "as_bits($0)", {operand(0)});
  }

  static Scalars transposed(const Scalars& matrix, std::size_t columns) {
    const std::size_t rows = matrix.size() / columns;
    Scalars result(matrix.size());
    for (std::size_t i = 0; i < matrix.size(); ++i)
      result[i] = matrix[i % columns * rows + i / columns];
    return result;
  }

  /// `a` has `inner` columns, and `b` as many rows.
  Scalars product(const Scalars& a, const Scalars& b, std::size_t inner) {
    const std::size_t rows = a.size() / inner;
    Scalars result;
    for (std::size_t i = 0; i < size(); ++i) {
      result.push_back(dot(slice(a, i % rows, inner, rows), slice(b, i / rows * inner, inner)));
    }
    return result;
  }

  /// Laplace's expansion along the first column.
  Id determinant(const Scalars& matrix, std::size_t side) {
    if (side == 1) return matrix.at(0);
    Scalars terms;
    for (std::size_t row = 0; row < side; ++row) {
      Scalars minor;
      for (std::size_t i = side; i < matrix.size(); ++i) {
        if (i % side != row) minor.push_back(matrix[i]);
      }
      terms.push_back(code_.compute(true, row % 2 == 0 ? "$0 * $1" : "-$0 * $1",
                                    {matrix[row], determinant(minor, side - 1)}));
    }
    return fold(true, "$0 + $1", terms);
  }

  Scalars derivative(const Scalars& v, int lane) {
    Scalars result;
    for (const Id id : v) result.push_back(code_.compute(true, "$0 - $1", {{id, lane}, {id, 0}}));
    return result;
  }

  Scalars extended() {
    const Scalars& a = operand(0);
    const auto turn = [](const Scalars& v, std::size_t by) {
      return Scalars{v.at(by), v.at((by + 1) % 3), v.at((by + 2) % 3)};
    };
    switch (in_[3]) {
      case GLSLstd450Length: return length(a);
      case GLSLstd450Distance: return length(map("$0 - $1", {a, operand(1)}));
      case GLSLstd450Normalize: return map("$0 * $1", {a, map("1.0f / $0", {length(a)})});
      case GLSLstd450Determinant: return {determinant(a, columns(0))};
      case GLSLstd450Cross:
        return map("$0 * $1 - $2 * $3",
                   {turn(a, 1), turn(operand(1), 2), turn(a, 2), turn(operand(1), 1)});
      case GLSLstd450Reflect:
        return map("$0 - 2.0f * $2 * $1", {a, operand(1), {dot(a, operand(1))}});
      case GLSLstd450FaceForward:
        return map("$1 < 0.0f ? $0 : -$0", {a, {dot(operand(1), operand(2))}});
      case GLSLstd450Refract: {
        const Scalars cosine{dot(a, operand(1))}, ratio{operand(2).at(0)};
        const Scalars k = map("1.0f - $0 * $0 * (1.0f - $1 * $1)", {ratio, cosine});
        return map("$4 < 0.0f ? 0.0f : $2 * $0 - ($2 * $3 + sqrtf($4)) * $1",
                   {a, operand(1), ratio, cosine, k});
      }
      case GLSLstd450Pow:
        // Unity's compiler multiplies out a fixed exponent, so there a negative base has a power.
        if (code_.is_literal(operand(1).at(0))) return map("powf($0, $1)", {a, operand(1)});
        [[fallthrough]];
      default: return by_pattern(extended_patterns, in_[3], "GLSL.std.450");
    }
  }

  /// HLSLSupport.cginc passes (u, v, sampler) for a texture, and (x, y, z, sampler) for a cube map.
  /// With 0 for that sampler it means the surroundings, and with 1 the main light's shadow.
  /// (0, sampler) asks for a texture's size.
  Scalars sampled() {
    const Scalars& at = operand(1);
    const std::uint32_t mask = in_.words.size() > 4 ? in_[4] : 0;
    if (mask > spv::ImageOperandsGradMask || at.size() < 2)
      throw Error("this kind of texture lookup is not supported");
    if (at.size() == 4 && code_.is_literal(at[3]) && code_.value_of_literal(at[3]) == 1.0) {
      const Id shadow = code_.compute(true, "c->reach->shadow", {});
      code_.set_origin(shadow, {"shadecast_shadow", 0, at});
      return Scalars(4, shadow);
    }
    const Id color = code_.variable(true, 4);
    if (at.size() == 2) {
      code_.assign(color, "keep(texture_size(c->job, $0), $t);", {at[1]});
    } else if (at.size() == 4 && !code_.is_literal(at[3])) {
      code_.assign(color, "keep(sample_cube(c->job, $3, $0, $1, $2, $4), $t);",
                   {at[0], at[1], at[2], at[3], operand(3).at(0)});
    } else if (at.size() == 4) {
      code_.assign(color, "keep(sample_surroundings(c->job, c->view, $0, $1, $2, $3), $t);",
                   {at[0], at[1], at[2], operand(3).at(0)});
    } else {
      code_.assign(color, "keep(sample_texture(c->job, $2, $0, $1, $3), $t);",
                   {at[0], at[1], at[2], mipmap_level(at, mask)});
    }
    Scalars channels(4);
    for (int i = 0; i < 4; ++i) {
      channels[i] = code_.compute(true, fmt::format("$0[{}]", i), {color});
      code_.set_origin(channels[i], {texel_origin(code_.origin(at.back()).name), i, at});
    }
    return channels;
  }

  Id mipmap_level(const Scalars& at, std::uint32_t mask) {
    if (mask == spv::ImageOperandsLodMask) return operand(3).at(0);
    const bool given = mask == spv::ImageOperandsGradMask;
    const Scalars right = given ? operand(3) : derivative(at, 1),
                  up = given ? operand(4) : derivative(at, 2);
    const Id level = code_.compute(true, "level_for(c->job, $0, $1, $2, $3, $4)",
                                   {at[2], right.at(0), right.at(1), up.at(0), up.at(1)});
    return mask == spv::ImageOperandsBiasMask
               ? code_.compute(true, "$0 + $1", {level, operand(3).at(0)})
               : level;
  }

  Values& values_;
  ScalarCode& code_;
  const Instruction& in_;
  std::size_t first_;  ///< The word of the first operand.
};

}  // namespace

Scalars compute_operation(Values& values, const Instruction& in) {
  return Operation(values, in).result();
}

ScalarCode::Id select(ScalarCode& code, const Scalars& choices, ScalarCode::Id index) {
  Id chosen = choices.at(0);
  for (std::size_t i = 1; i < choices.size(); ++i) {
    if (code.is_real(choices[i]) != code.is_real(choices[0])) continue;
    chosen = code.compute(code.is_real(chosen), fmt::format("$0 == {}u ? $1 : $2", i),
                          {index, choices[i], chosen});
  }
  return chosen;
}

}  // namespace shadecast::shaderlab
